//! What the keyboard's action key risks in a field, and the icon that does the same.

use super::control::{labels_beside, of_touch, own_labels, read};
use super::layout::{LARGEST_PANEL, LARGEST_ROW, Surroundings};
use super::meaning::{Answer, Meaning};
use super::{Risk, gravest};
use crate::screen::{Node, WindowKind};

/// A message box has icons for emoji, files and the camera before its Send.
const MOST_BUTTONS: usize = 5;

/// What the keyboard's action key in this field risks.
pub fn of_submit(field: &Node) -> Option<Risk> {
    let names = names(field)?;
    by_button(field).or_else(|| by_names(&names)).or_else(|| by_keyboard(field))
}

/// An icon with no label that follows a message field on its line is its Send.
pub fn of_icon_after(icon: &Node) -> Option<Risk> {
    let line = icon.ancestors().take(3).take_while(|it| it.subtree().len() <= LARGEST_ROW).last()?;
    let before = Surroundings::of(icon, line.position()..icon.position()).controls;
    let field = before.iter().rfind(|it| it.is_editable() && it.is_level_with(icon))?;
    takes_message(field).then_some(Risk::Contact)
}

/// Whether it is a field for something that other people will read.
pub fn takes_message(node: &Node) -> bool {
    node.is_editable() && names(node).is_some_and(|names| by_names(&names) == Some(Risk::Contact))
}

/// What its id, hint and labels say, unless it is a search field.
fn names(field: &Node) -> Option<Vec<Meaning>> {
    let id = Meaning { is_doubtful: false, ..Meaning::of_id(field.widget().bare_id()) };
    let mut names = vec![id, Meaning::of_text(field.hint()), Meaning::of_text(field.desc())];
    names.extend(read(&Surroundings::inside(field).labels));
    if names.iter().any(|name| name.is_search) {
        return None;
    }
    names.extend(read(&labels_beside(field)));
    Some(names)
}

fn by_names(names: &[Meaning]) -> Option<Risk> {
    gravest(names.iter().flat_map(|name| [name.as_field, name.risk.filter(|_| !name.is_doubtful)]).flatten())
}

/// A keyboard that is in the dump names its action key, which comes last.
fn by_keyboard(field: &Node) -> Option<Risk> {
    let key = field
        .screen()
        .nodes()
        .filter(|it| it.window().kind == WindowKind::Keyboard && it.has_label())
        .last()?;
    let meanings = read(&[key]);
    // Turkish "Ara" is "Search" there.
    gravest(meanings.iter().filter(|it| field.is_focused() && !it.is_search).filter_map(|it| it.risk))
}

/// The key does what the field's own button does, which follows it in its line, form or dialog.
fn by_button(field: &Node) -> Option<Risk> {
    let is_form = |outer: &Node| outer.subtree().len() <= LARGEST_PANEL && !outer.is_list();
    let end = match field.ancestors().take_while(is_form).last() {
        Some(form) => form.subtree().end,
        None => field.parent()?.subtree().end.min(field.subtree().end + LARGEST_PANEL),
    };
    let controls = Surroundings::of(field, field.subtree().end..end).controls;
    let buttons = controls.iter().filter(|it| !it.is_editable() && !it.is_checkable());
    for button in buttons.take(MOST_BUTTONS) {
        if let Some(risk) = of_touch(button) {
            return Some(risk);
        }
        let is_named = |it: &Node| {
            it.text().chars().any(char::is_alphabetic)
                && Meaning::of_text(it.text()).answer != Some(Answer::No)
        };
        // The form ends with a harmless button, such as "Save".
        if own_labels(button).iter().any(is_named) {
            return None;
        }
    }
    None
}

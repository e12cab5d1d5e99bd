//! What the keyboard's action key risks in a field.

use super::control::{labels_beside, of_touch, own_labels, read};
use super::layout::{LARGEST_PANEL, Surroundings};
use super::meaning::{Answer, Meaning};
use super::{Risk, gravest};
use crate::screen::Node;

/// A message box has icons for emoji, files and the camera before its Send.
const MOST_BUTTONS: usize = 5;

/// What the keyboard's action key in this field risks.
pub fn of_submit(field: &Node) -> Option<Risk> {
    let id = Meaning::of_id(field.widget().bare_id());
    let mut names = vec![Meaning::of_text(field.hint()), Meaning::of_text(field.desc())];
    names.extend(read(&Surroundings::inside(field).labels));
    if id.is_search || names.iter().any(|name| name.is_search) {
        return None;
    }
    names.extend(read(&labels_beside(field)));
    let by_name = names.iter().flat_map(|name| [name.as_field, name.risk.filter(|_| !name.is_doubtful)]);
    by_button(field).or_else(|| gravest(by_name.chain([id.as_field, id.risk]).flatten()))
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

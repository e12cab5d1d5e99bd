//! What stays of a page as its data changes, and when two screens are alike enough to be one page.

use std::hash::{BuildHasher, Hash};

use fnv::FnvBuildHasher;
use rustc_hash::FxHashMap;

use super::place::{Place, app_nodes, is_list};
use super::{Node, Screen};

/// Two outlines that share this much of their parts are of one page.
pub const LEAST_LIKENESS: f32 = 0.55;
const LONGEST_LABEL: usize = 40;
/// With no more parts than this outside its list, a page is the list, title and all.
const FEW_PARTS: usize = 2;

/// Stands for a text or a widget. A stored map holds these, and not what the app showed.
pub type Digest = u32;

/// Changes a text of the screen before it is cut or hashed.
pub type Censor = fn(&str) -> String;

/// Digests are stored, so the hash is one that no update of a library changes.
pub fn digest(value: impl Hash) -> Digest {
    let hash = FnvBuildHasher::default().hash_one(value);
    ((hash ^ (hash >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as Digest
}

/// The front window without its data.
pub struct Outline {
    /// A dialog, a menu or a sheet.
    pub is_popup: bool,
    pub heading: String,
    /// The widgets outside its lists, sorted.
    pub parts: Vec<Digest>,
}

/// The nearest list around a widget, and the row of it that holds the widget.
#[derive(Clone, Copy)]
pub struct ListPosition {
    pub list: usize,
    pub row: usize,
}

/// Which of the app's widgets are lists, rows and namesakes. The vectors go by position.
pub struct Structure<'a> {
    pub screen: &'a Screen,
    /// Of the id and the class.
    pub names: Vec<Digest>,
    pub list_positions: Vec<Option<ListPosition>>,
    pub are_lists: Vec<bool>,
    pub namesakes: FxHashMap<Digest, usize>,
}

/// A page with a snackbar, a keyboard or other rows is still that page.
pub fn look_alike(a: &Screen, b: &Screen) -> bool {
    let outline = |screen| Structure::of(screen).outline(str::to_owned);
    let have_like_outlines = || {
        let (a, b) = (outline(a), outline(b));
        a.is_popup == b.is_popup && likeness(&a.parts, &b.parts) >= LEAST_LIKENESS
    };
    a.shows_app() && b.shows_app() && (Place::of(a) == Place::of(b) || have_like_outlines())
}

/// Whether the window in front is a dialog, a menu or a sheet.
pub fn shows_popup(screen: &Screen) -> bool {
    let (window, display) = (screen.front().map(|window| window.bounds).unwrap_or_default(), screen.bounds());
    window.width() * 10 < display.width() * 9 || window.top * 8 > display.height()
}

/// Of the parts in either sorted list, the share that is in both.
pub fn likeness(a: &[Digest], b: &[Digest]) -> f32 {
    let (mut in_a, mut in_b, mut both) = (0, 0, 0);
    while in_a < a.len() && in_b < b.len() {
        let (from_a, from_b) = (a[in_a], b[in_b]);
        both += usize::from(from_a == from_b);
        in_a += usize::from(from_a <= from_b);
        in_b += usize::from(from_b <= from_a);
    }
    let either = a.len() + b.len() - both;
    if either == 0 { 1.0 } else { both as f32 / either as f32 }
}

impl<'a> Structure<'a> {
    pub fn of(screen: &'a Screen) -> Self {
        let mut structure = Self {
            screen,
            names: Vec::new(),
            list_positions: Vec::new(),
            are_lists: Vec::new(),
            namesakes: FxHashMap::default(),
        };
        for node in app_nodes(screen) {
            let list_position = node.parent().map(|parent| parent.position()).and_then(|parent| {
                let own = ListPosition { list: parent, row: node.position() };
                if structure.are_lists[parent] { Some(own) } else { structure.list_positions[parent] }
            });
            let name = digest((node.id(), node.class()));
            *structure.namesakes.entry(name).or_default() += 1;
            structure.names.push(name);
            structure.list_positions.push(list_position);
            structure.are_lists.push(is_list(&node));
        }
        structure
    }

    pub fn outline(&self, censor: Censor) -> Outline {
        let (front, is_popup) = (self.screen.front(), shows_popup(self.screen));
        let (outside, inside): (Vec<Node>, Vec<Node>) = app_nodes(self.screen)
            .take(front.map_or(0, |window| window.nodes.end))
            .partition(|node| self.list_positions[node.position()].is_none());
        let label = |node| without_digits(&caption(node, censor));
        let says = |node: &&Node| !node.is_editable() && node.text().chars().any(char::is_alphabetic);
        let mut heading = outside.iter().find(|node| says(node) && !(is_popup && node.is_clickable()));
        let mut parts = Vec::new();
        for node in &outside {
            let name = self.names[node.position()];
            if node.is_clickable()
                && !node.is_editable()
                && (node.id().is_empty() || self.namesakes[&name] > 1)
            {
                parts.push(digest((name, label(node))));
            } else if self.are_lists[node.position()]
                || node.is_editable()
                || !node.id().is_empty() && (node.is_clickable() || node.subtree().len() == 1)
            {
                parts.push(name);
            }
        }
        if heading.is_none() && is_popup {
            parts.extend(inside.iter().filter(says).map(|item| digest(label(item))));
        } else if heading.is_none() && parts.len() <= FEW_PARTS {
            heading = inside.iter().find(says);
        }
        parts.sort_unstable();
        parts.dedup();
        let heading = heading.map(|node| without_digits(&shorten(node.text(), censor))).unwrap_or_default();
        Outline { is_popup, heading, parts }
    }
}

/// What it says, or else what the first text or description inside it does. A field says its placeholder.
pub fn caption(node: &Node, censor: Censor) -> String {
    let says = |node: &Node| {
        if node.is_editable() {
            return shorten(node.hint(), censor);
        }
        // A bare switch says ON or OFF.
        let is_bare =
            node.is_checkable() && ["on", "off"].iter().any(|it| node.text().eq_ignore_ascii_case(it));
        if is_bare { String::new() } else { shorten(node.text(), censor) }
    };
    let within = || std::iter::once(node.clone()).chain(node.descendants());
    let text = within().map(|node| says(&node)).find(|text| !text.is_empty());
    text.or_else(|| within().find(|node| !node.desc().is_empty()).map(|node| shorten(node.desc(), censor)))
        .unwrap_or_default()
}

pub fn without_digits(text: &str) -> String {
    text.replace(|letter: char| letter.is_ascii_digit(), "").trim().to_owned()
}

fn shorten(text: &str, censor: Censor) -> String {
    if text.is_empty() { String::new() } else { censor(text).chars().take(LONGEST_LABEL).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::sketch::sketch;

    #[test]
    fn a_page_looks_like_itself_with_one_more_button_and_not_like_one_with_other_buttons() {
        let page = |buttons: &str| {
            let buttons: String = buttons.split(' ').map(|it| format!("\n  View clickable @{it}")).collect();
            sketch(&format!("Frame [0,0][1000,2000]{buttons}"))
        };
        assert!(look_alike(&page("Up Find Sort"), &page("Up Find Sort Undo")));
        assert!(!look_alike(&page("Up Find Sort"), &page("Up Forward Flag")));
    }
}

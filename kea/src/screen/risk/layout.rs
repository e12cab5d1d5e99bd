//! Which widgets of a screen belong together.

use std::ops::Range;

use crate::screen::Node;

/// A container with more widgets is not a row or a button.
pub const LARGEST_ROW: usize = 24;
/// A container with more widgets is not a dialog or a form.
pub const LARGEST_PANEL: usize = 80;

impl Node {
    /// Whether it acts on a touch itself.
    pub(super) fn is_control(&self) -> bool {
        self.is_clickable() || self.is_long_clickable() || self.is_checkable() || self.is_editable()
    }

    /// A list that fits the screen is not scrollable, and its rows need not be clickable.
    pub(super) fn is_list(&self) -> bool {
        let class = self.class();
        class.ends_with("List")
            || ["ListView", "RecyclerView", "GridView"].iter().any(|it| class.ends_with(it))
    }

    pub(super) fn has_label(&self) -> bool {
        !(self.is_editable() || self.text().is_empty() && self.desc().is_empty())
    }

    pub(super) fn holds(&self, other: &Node) -> bool {
        self.subtree().contains(&other.position())
    }

    pub(super) fn is_level_with(&self, other: &Node) -> bool {
        self.bounds().top < other.bounds().bottom && other.bounds().top < self.bounds().bottom
    }
}

/// What lies around one widget.
#[derive(Default)]
pub struct Surroundings {
    /// Texts and described pictures that are part of no other control and of no other list.
    pub labels: Vec<Node>,
    pub controls: Vec<Node>,
}

impl Surroundings {
    /// Among `positions`, without `centre` and the widgets that hold it.
    pub fn of(centre: &Node, positions: Range<usize>) -> Self {
        let (mut around, mut position) = (Self::default(), positions.start);
        while position < positions.end {
            let node = centre.screen().node(position);
            position += 1;
            if node == *centre || node.is_list() && !node.holds(centre) {
                position = node.subtree().end;
            } else if node.holds(centre) {
                continue;
            } else if node.is_control() {
                position = node.subtree().end;
                around.controls.push(node);
            } else if node.has_label() {
                around.labels.push(node);
            }
        }
        around
    }

    pub fn inside(node: &Node) -> Self {
        Self::of(node, node.position() + 1..node.subtree().end)
    }
}

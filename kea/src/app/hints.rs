//! Placeholders, where the dump gives them as a field's text and says nothing more.

use rustc_hash::FxHashSet;

use crate::screen::{Flag, Node, Screen, Widget};

/// What fields have shown while they were known to be empty.
#[derive(Default)]
pub struct Hints {
    /// `(id, text)`.
    known: FxHashSet<(String, String)>,
    /// The latest dump, and what was made of it.
    latest: Option<(Screen, Screen)>,
}

impl Hints {
    /// `field` has just been cleared.
    pub fn learn(&mut self, field: &Node) {
        if self.known.insert((field.id().to_owned(), field.text().to_owned())) {
            self.latest = None;
        }
    }

    /// The dump, with known placeholders moved from the text to the hint.
    pub fn apply(&mut self, dump: Screen) -> Screen {
        if self.known.is_empty() {
            return dump;
        }
        if let Some((_, mended)) = self.latest.as_ref().filter(|(latest, _)| latest.is_same_dump(&dump)) {
            return mended.clone();
        }
        let mended = dump.with_widgets(|widget: &mut Widget| {
            if widget.flags.has(Flag::Editable)
                && self.known.contains(&(widget.id.clone(), widget.text.clone()))
            {
                widget.hint = std::mem::take(&mut widget.text);
            }
        });
        self.latest = Some((dump, mended.clone()));
        mended
    }
}

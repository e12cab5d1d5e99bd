//! What the initializers did when they ran on the data as it was found.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::app::Record;
use crate::draw::{Choice, Draw};
use crate::screen::outline::look_alike;
use crate::screen::{Action, Flag, Screen};

#[derive(Default)]
pub struct Recording {
    pub actions: Vec<Action>,
    /// The one before each action.
    pub screens: Vec<Screen>,
    /// One for each initializer.
    pub parts: Vec<Part>,
    /// Whether a start from the saved data has led to where they ended.
    pub is_proven: bool,
}

pub struct Part {
    pub actions: Range<usize>,
    pub draws: Vec<Choice>,
    pub end: Screen,
    /// Whether its code, on the saved data, fails or does its work a second time.
    pub is_for_first_start: bool,
}

impl Recording {
    pub fn add(&mut self, records: &[Record], drawn: &[Draw], end: Screen) {
        let first = self.actions.len();
        for record in records {
            if let Record::Acted { action, before, .. } = record {
                self.actions.push(action.clone());
                self.screens.push(before.screen.clone());
            }
        }
        let draws = drawn.iter().map(|draw| draw.choice.clone()).collect();
        self.parts.push(Part { actions: first..self.actions.len(), draws, end, is_for_first_start: false });
    }

    pub fn has_actions(&self) -> bool {
        !self.actions.is_empty()
    }

    /// The screen before each action, and then the last.
    pub fn all_screens(&self) -> impl Iterator<Item = &Screen> {
        self.screens.iter().chain(self.parts.last().map(|part| &part.end))
    }

    /// How many of the actions the saved data holds, if the app starts on `first`: those that led to the screen which
    /// is most like it, or all if none is like it.
    pub fn held_by(&self, first: &Screen) -> usize {
        let shown = contents(first);
        let alike = self.all_screens().enumerate().filter(|(_, screen)| is_same_page(screen, first));
        let nearest = alike.max_by_key(|(_, screen)| {
            std::cmp::Reverse(contents(screen).symmetric_difference(&shown).count())
        });
        nearest.map_or(self.actions.len(), |(position, _)| position)
    }
}

/// A permission prompt is no page of the app, and is known by all that it shows.
pub fn is_same_page(a: &Screen, b: &Screen) -> bool {
    look_alike(a, b) || contents(a) == contents(b)
}

/// What its widgets say, wherever they lie and whichever has the focus. Equal ones are numbered.
pub fn contents(screen: &Screen) -> FxHashSet<([&str; 3], [bool; 2], usize)> {
    let mut contents = FxHashSet::default();
    for widget in screen.content() {
        let words = [&widget.id, &widget.text, &widget.desc].map(String::as_str);
        let states = [Flag::Checked, Flag::Selected].map(|flag| widget.flags.has(flag));
        let mut number = 0;
        while words != [""; 3] && !contents.insert((words, states, number)) {
            number += 1;
        }
    }
    contents
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::Key;
    use crate::screen::sketch::sketch;

    #[test]
    fn the_data_holds_what_led_to_the_last_screen_that_is_most_like_the_first() {
        let list = |time: &str, rows: usize| {
            sketch(&format!(
                "Frame\n  Text #clock '{time}'\n  List #list{}",
                "\n    Row #row 'Milk'".repeat(rows)
            ))
        };
        let page = |name: &str| sketch(&format!("Frame\n  Button #{name}"));
        let screens = vec![
            page("welcome"),
            list("9:41", 1),
            page("editor"),
            list("9:41", 2),
            page("menu"),
            list("9:41", 2),
        ];
        let part =
            Part { actions: 0..6, draws: Vec::new(), end: page("settings"), is_for_first_start: false };
        let actions = vec![Action::Press { key: Key::Back }; 6];
        let recording = Recording { actions, screens, parts: vec![part], is_proven: false };
        let firsts = [page("welcome"), list("9:42", 1), list("9:42", 2), page("settings"), page("news")];
        assert_eq!(firsts.map(|first| recording.held_by(&first)), [0, 1, 5, 6, 6]);
    }
}

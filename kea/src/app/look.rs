//! What counts as a change of the screen.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use crate::screen::place::{Place, hash_of};
use crate::screen::{Flag, Screen, Widget};

/// More widgets than this in motion are a page that moves, not a spinner.
const MOST_RESTLESS_AT_ONCE: usize = 3;
const MOST_REMEMBERED: usize = 1024;

/// Equal for two screens that differ only in ways that no input causes: system bars, digits, spinners.
///
/// Leaving digits out keeps a clock from passing for a reaction. An input that changes only digits is then
/// waited for like one that changes nothing, and its result is still seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    /// The widgets and their places.
    pub layout: u64,
    words: u64,
}

/// Widgets that have been seen to move or spin for ever.
#[derive(Default)]
pub struct Restless(FxHashSet<u64>);

impl Restless {
    pub fn look_of(&self, screen: &Screen) -> Look {
        let (mut layout, mut words) = (FxHasher::default(), FxHasher::default());
        (screen.orientation(), screen.has_keyboard()).hash(&mut layout);
        for widget in screen.content() {
            let identity = identity(widget);
            layout.write_u64(identity);
            if !widget.flags.has(Flag::Progress) && !self.0.contains(&identity) {
                place(widget).hash(&mut layout);
                hash_words(widget, &mut words);
            }
        }
        Look { layout: layout.finish(), words: words.finish() }
    }

    /// Learns from two screens between which the app changed of its own accord, again.
    pub fn learn_motion(&mut self, before: &Screen, after: &Screen) {
        if before.content().map(identity).eq(after.content().map(identity)) {
            let moved: Vec<&Widget> =
                before.content().zip(after.content()).filter(|(a, b)| a != b).map(|(a, _)| a).collect();
            // A widget with no id shares its identity with too many others.
            if moved.len() <= MOST_RESTLESS_AT_ONCE {
                moved
                    .into_iter()
                    .filter(|widget| !widget.id.is_empty())
                    .for_each(|widget| self.add(identity(widget)));
            }
        }
    }

    /// Whether it shows a spinner that may yet go away.
    pub fn is_loading(&self, screen: &Screen) -> bool {
        spinners(screen).any(|spinner| !self.0.contains(&spinner))
    }

    pub fn learn_endless_spinners(&mut self, screen: &Screen) {
        spinners(screen).for_each(|spinner| self.add(spinner));
    }

    /// A spinner that has gone by itself was only slow.
    pub fn forget_ended_spinners(&mut self, before: &Screen, after: &Screen) {
        if !has_spinner(after) {
            for spinner in spinners(before) {
                self.0.remove(&spinner);
            }
        }
    }

    fn add(&mut self, key: u64) {
        if self.0.len() < MOST_REMEMBERED {
            self.0.insert(key);
        }
    }
}

pub fn has_spinner(screen: &Screen) -> bool {
    screen.content().any(|widget| widget.flags.has(Flag::Progress))
}

/// Spinners often have no id, so each is known by its page too.
fn spinners(screen: &Screen) -> impl Iterator<Item = u64> {
    let place = if has_spinner(screen) { Place::of(screen) } else { None };
    let spinners = screen.content().filter(|widget| widget.flags.has(Flag::Progress));
    spinners.map(move |widget| hash_of((identity(widget), place)))
}

/// Whether something outside the page's lists has gone, and nothing has come.
pub fn has_only_lost_widgets(before: &Screen, after: &Screen) -> bool {
    let named = |widget: &Widget| hash_of((identity(widget), &widget.text));
    let earlier: FxHashSet<u64> = before.content().map(named).collect();
    after.content().count() < before.content().count()
        && after.content().all(|widget| earlier.contains(&named(widget)))
        && Place::of(before) != Place::of(after)
}

fn identity(widget: &Widget) -> u64 {
    let mut hasher = FxHasher::default();
    (&widget.id, &widget.class).hash(&mut hasher);
    hasher.finish()
}

/// A label grows and shrinks with its digits.
fn place(widget: &Widget) -> (i32, i32, i32, i32) {
    let bounds = widget.bounds;
    let has_digits = widget.text.bytes().any(|byte| byte.is_ascii_digit());
    if has_digits {
        (0, bounds.top, 0, bounds.bottom)
    } else {
        (bounds.left, bounds.top, bounds.right, bounds.bottom)
    }
}

fn hash_words(widget: &Widget, hasher: &mut FxHasher) {
    widget.flags.hash(hasher);
    if widget.flags.has(Flag::Editable) {
        return widget.text.hash(hasher);
    }
    for text in [&widget.text, &widget.desc] {
        text.as_bytes()
            .split(u8::is_ascii_digit)
            .filter(|run| !run.is_empty())
            .for_each(|run| hasher.write(run));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::sketch::sketch;

    #[test]
    fn clocks_and_bars_are_no_change_but_words_flags_and_typed_digits_are() {
        let look = |widgets: &str, bar: &str| {
            Restless::default().look_of(&sketch(&format!("Frame\n  {widgets}\nBar {bar}")))
        };
        assert_eq!(look("Text '9:59'", "'wifi'"), look("Text '10:00'", "'offline'"));
        assert_ne!(look("Text 'a'", ""), look("Text 'b'", ""));
        assert_ne!(look("Switch", ""), look("Switch checked", ""));
        assert_ne!(look("Field editable '1'", ""), look("Field editable '2'", ""));
    }

    #[test]
    fn an_endless_spinner_is_ignored_on_its_own_page_and_until_it_ends() {
        let [inbox, trash] =
            ["inbox", "trash"].map(|page| sketch(&format!("Frame #{page}\n  Spinner progress")));
        let mut restless = Restless::default();
        restless.learn_endless_spinners(&inbox);
        assert_eq!([&inbox, &trash].map(|page| restless.is_loading(page)), [false, true]);
        restless.forget_ended_spinners(&inbox, &sketch("Frame #inbox"));
        assert!(restless.is_loading(&inbox));
    }

    #[test]
    fn a_label_that_keeps_changing_stops_counting() {
        let [one, two] =
            ["Loading.", "Loading.."].map(|dots| sketch(&format!("Frame\n  Text #wait '{dots}'")));
        let mut restless = Restless::default();
        assert_ne!(restless.look_of(&one), restless.look_of(&two));
        restless.learn_motion(&one, &two);
        assert_eq!(restless.look_of(&one), restless.look_of(&two));
    }
}

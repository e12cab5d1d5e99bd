//! Noticing a device that accepts every input and does nothing. Whatever is checked on it seems to hold.

use crate::app::Record;
use crate::engine::outcome::Performed;
use crate::screen::place::{Place, exact_hash};
use crate::screen::{Action, Key, Screen};
use crate::trace::Step;

/// An app that ignores this many steps in a row is rare enough to spend a reset on finding out.
const STEPS_TO_DOUBT: u32 = 30;
/// At the end of a run there is no later chance.
const STEPS_TO_DOUBT_AT_THE_END: u32 = 5;
/// A turn or a trip that did not happen counts as this many.
const UNDONE_STEPS: u32 = 10;
/// The first may only have come late.
const BACKS_TO_GIVE_UP: u32 = 2;

#[derive(Default)]
pub struct Responsiveness {
    ignored_steps: u32,
    ignored_backs: u32,
}

impl Responsiveness {
    pub fn observe(&mut self, performed: &Performed) {
        let is_undone = performed.circumstances.undone.is_some();
        let differs = |screen: &Screen| {
            let before = &performed.before;
            !screen.is_same_dump(before)
                && (screen.orientation() != before.orientation() || exact_hash(screen) != exact_hash(before))
        };
        let had_effect = |record: &Record| match record {
            Record::Acted { action: Action::Background | Action::KillInBackground, .. } if !is_undone => true,
            Record::Acted { before, .. } => differs(&before.screen),
            _ => false,
        };
        match &performed.taken.step {
            Step::Act(Action::Restart) => self.ignored_backs = 0,
            _ if Place::of(&performed.before) != Place::of(&performed.after.screen) => self.ignored_backs = 0,
            Step::Act(Action::Press { key: Key::Back }) if !differs(&performed.after.screen) => {
                self.ignored_backs += 1
            }
            _ => {}
        }
        if differs(&performed.after.screen) || performed.records.iter().any(had_effect) {
            self.ignored_steps = 0;
        } else if performed.inputs > 0 {
            self.ignored_steps += if is_undone { UNDONE_STEPS } else { 1 };
        }
    }

    /// Whether Back does not leave this page.
    pub fn ignores_back(&self) -> bool {
        self.ignored_backs >= BACKS_TO_GIVE_UP
    }

    /// Whether to find out now. The count then starts again.
    pub fn take_doubt(&mut self, is_at_the_end: bool) -> bool {
        let is_doubted =
            self.ignored_steps >= if is_at_the_end { STEPS_TO_DOUBT_AT_THE_END } else { STEPS_TO_DOUBT };
        if is_doubted {
            self.ignored_steps = 0;
        }
        is_doubted
    }
}

//! Noticing a device that accepts every input and does nothing. Whatever is checked on it seems to hold.

use crate::app::Record;
use crate::engine::outcome::Performed;
use crate::screen::place::exact_hash;
use crate::screen::{Action, Screen};

/// An app that ignores this many steps in a row is rare enough to spend a reset on finding out.
const STEPS_TO_DOUBT: u32 = 30;
/// At the end of a run there is no later chance.
const STEPS_TO_DOUBT_AT_THE_END: u32 = 5;
/// A turn or a trip that did not happen counts as this many.
const UNDONE_STEPS: u32 = 10;

#[derive(Default)]
pub struct Responsiveness {
    ignored_steps: u32,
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
        if differs(&performed.after.screen) || performed.records.iter().any(had_effect) {
            self.ignored_steps = 0;
        } else if performed.inputs > 0 {
            self.ignored_steps += if is_undone { UNDONE_STEPS } else { 1 };
        }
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

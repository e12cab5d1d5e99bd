//! Looking at a step's screens for long enough to know which invariants they break.

use super::executor::{Executor, require_whole};
use crate::app::{Circumstances, Pace, Record, Watch};
use crate::engine::judge::Excuse;
use crate::engine::outcome::{Abort, Failure, Nature};
use crate::screen::Screen;

impl Executor {
    /// Invariants are believed only of a page that has loaded, and a violation must outlast a patient look.
    pub(super) fn check_invariants(
        &self,
        screen: Screen,
        pace: Pace,
    ) -> Result<(Screen, Vec<Failure>), Abort> {
        if self.predicates().invariants().next().is_none() || !screen.shows_app() {
            return Ok((screen, Vec::new()));
        }
        let first = self.app.lock().settle_loaded(pace, Watch::Brief)?;
        let suspected = self.predicates().broken_invariants(&first, true);
        if suspected.is_empty() {
            return Ok((first, suspected));
        }
        let (began, reading) = {
            let session = self.app.lock();
            (session.now(), session.load_times.reading())
        };
        let mut screen = self.app.lock().settle(Pace::Quiet)?;
        let mut broken = self.predicates().broken_invariants(&screen, true);
        while !broken.is_empty() {
            let mut session = self.app.lock();
            let Some(time) = session.load_times.still_to_pass(Watch::Patient) else { break };
            screen = session.look_again(time)?;
            drop(session);
            broken = self.predicates().broken_invariants(&screen, true);
        }
        if broken.is_empty()
            && let Some(reading) = reading
        {
            let mut session = self.app.lock();
            // A notice that has gone was no less wrong for that, and leaving the app mends nothing.
            if session.load_times.has_passing_notice(&reading) || !screen.shows_app() {
                return require_whole(&first).map(|()| (screen, suspected));
            }
            let waited = session.since(began);
            session.load_times.learn(reading.later(waited));
            drop(session);
            suspected.iter().try_for_each(|failure| self.run.excuse(failure, &Excuse::StillLoading))?;
        }
        if !broken.is_empty() {
            require_whole(&screen)?;
        }
        Ok((screen, broken))
    }

    /// The invariants broken by the screens that a check passed through.
    pub(super) fn glimpsed_invariants(
        &self,
        records: &[Record],
        circumstances: &Circumstances,
    ) -> Vec<Failure> {
        let screens = records.iter().filter_map(|record| match record {
            Record::Acted { before, .. } => Some(&before.screen),
            _ => None,
        });
        let loaded = screens.zip(&circumstances.were_loaded).skip(1);
        let believed = loaded.filter(|(screen, was_loaded)| **was_loaded && screen.lacks().is_none());
        let broken = believed.flat_map(|(screen, _)| self.predicates().broken_invariants(screen, false));
        let nature = if self.app.lock().is_timeless() { Nature::Assertion } else { Nature::Glimpsed };
        broken.map(|failure| Failure { nature, ..failure }).collect()
    }
}

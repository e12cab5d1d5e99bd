//! Taking dumps, and telling all that follows the screen of them.

use std::time::Duration;

use super::{Halt, Session};
use crate::device::{Dump, Wait};
use crate::screen::Screen;

/// Two dumps closer together than a frame would agree in the middle of any animation.
const SHORTEST_DUMP_INTERVAL: Duration = Duration::from_millis(17);
/// A device that waits cannot be interrupted, and tells of no crash or toast meanwhile.
const LONGEST_WATCH: Duration = Duration::from_millis(500);
/// A device that waits looks at least this often.
const LONGEST_PAUSE: Duration = Duration::from_millis(250);

impl Session {
    /// Takes one dump.
    pub fn look(&mut self) -> Result<Screen, Halt> {
        self.take_dump(self.has_virtual_clock())
    }

    /// The same as [`look_again`](Self::look_again), for a page that will be watched for all of `left` anyway. Slow
    /// dumps are spaced ever wider, and a change then counts as having come at the latest time that it can have.
    pub(super) fn look_later(&mut self, left: Duration) -> Result<Screen, Halt> {
        if !self.settler.are_dumps_slow() {
            return self.look_again(left);
        }
        self.driver.wait(left.min(self.settler.time_unchanged(self.now())))?;
        self.take_dump(true)
    }

    fn take_dump(&mut self, is_timed: bool) -> Result<Screen, Halt> {
        self.pause_between_dumps()?;
        let began = self.now();
        let screen = self.driver.dump()?;
        Ok(self.note(Dump { screen, began, ended: self.now() }, is_timed))
    }

    /// Takes the next dump that may differ. A virtual clock is let run for up to `within` to get one.
    pub fn look_again(&mut self, within: Duration) -> Result<Screen, Halt> {
        if self.has_virtual_clock() {
            self.may_go_on()?;
            self.driver.wait(within)?;
        }
        self.await_change(within)
    }

    /// Lets a device that can do so wait for up to `within`. Any other gives its screen at once.
    pub(super) fn await_change(&mut self, within: Duration) -> Result<Screen, Halt> {
        if self.last_dump_began.is_none() || self.reacts_at_once() {
            return self.look();
        }
        self.pause_between_dumps()?;
        let dumps = self.driver.watch(Wait { within: within.min(LONGEST_WATCH), until_still: false })?;
        self.note_watched(dumps).map_or_else(|| self.look(), Ok)
    }

    /// Gives the last one's screen.
    pub(super) fn note_watched(&mut self, dumps: Vec<Dump>) -> Option<Screen> {
        let mut last = None;
        for dump in dumps {
            // After a pause, it was the change that made the device look.
            let is_paused = self.settler.is_older_than(SHORTEST_DUMP_INTERVAL, dump.began);
            let is_timed = is_paused && !self.settler.is_older_than(LONGEST_PAUSE, dump.began);
            last = Some(self.note(dump, is_timed));
        }
        last
    }

    fn pause_between_dumps(&mut self) -> Result<(), Halt> {
        self.may_go_on()?;
        if !self.has_virtual_clock() {
            let pause = match self.last_dump_began {
                Some(previous) => SHORTEST_DUMP_INTERVAL.saturating_sub(self.since(previous)),
                None => self.settler.time_to_first_dump(self.now()),
            };
            self.driver.wait(pause)?;
        }
        Ok(())
    }

    /// `is_timed` says that a change came as the dump began, and not just at some time since the previous one.
    fn note(&mut self, Dump { screen, began, ended }: Dump, is_timed: bool) -> Screen {
        let screen = self.hints.apply(screen);
        self.last_dump_began = Some(began);
        self.settler.saw(screen.clone(), began, ended);
        if let Some(time) = &mut self.virtual_time {
            time.saw(&screen, began);
        }
        if !self.is_timeless() {
            let shown_at = if self.driver.info().dump_waits_for_idle { ended } else { began };
            self.load_times.saw(&screen, shown_at, is_timed);
        }
        if let Some(package) = self.whereabouts.cover(&screen) {
            self.circumstances.covered_by = Some(package);
        }
        screen
    }
}

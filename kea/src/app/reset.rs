//! Ending the app's life at a reset, and saving its data.

use super::{Halt, Pace, Session};
use crate::device::{CrashSearch, Snapshot};

impl Session {
    /// Stops the app, erases its data if `clears`, and forgets what its last life left behind.
    pub fn end_app(&mut self, clears: bool) -> Result<(), Halt> {
        self.may_go_on()?;
        self.undo_controls()?;
        if clears { self.driver.clear() } else { self.driver.stop() }?;
        self.forget_last_life()
    }

    /// The same, with a copy of its data put back.
    pub fn restore_app(&mut self, which: Snapshot) -> Result<(), Halt> {
        self.may_go_on()?;
        self.undo_controls()?;
        self.driver.restore(which)?;
        self.forget_last_life()
    }

    /// Saves what the initializers have done. An app writes out its preferences and drafts as it leaves the screen,
    /// and a forced stop gives it no time to.
    pub fn save_app(&mut self) -> Result<(), Halt> {
        self.go_home()?;
        self.settle(Pace::Quiet)?;
        self.disturb();
        Ok(self.driver.save(Snapshot::Initialized)?)
    }

    fn forget_last_life(&mut self) -> Result<(), Halt> {
        self.turn_upright()?;
        self.disturb();
        self.learn_home()?;
        self.has_crashed(CrashSearch::UpToNow)?;
        self.take_crashes();
        Ok(())
    }
}

//! Ending the app's life at a reset.

use super::{Halt, Session};
use crate::device::CrashSearch;

impl Session {
    /// Stops the app, erases its data if `clears`, and forgets what its last life left behind.
    pub fn end_app(&mut self, clears: bool) -> Result<(), Halt> {
        self.may_go_on()?;
        if clears { self.driver.clear() } else { self.driver.stop() }?;
        self.turn_upright()?;
        self.disturb();
        self.learn_home()?;
        self.has_crashed(CrashSearch::UpToNow)?;
        self.take_crashes();
        Ok(())
    }
}

//! Screenshots that their dump describes. Secrets are covered by what the dump says, and it was taken earlier.

use super::Session;
use crate::device::Image;
use crate::screen::Screen;
use crate::trace::secrets::{self, Sight};

impl Session {
    /// A secure window refuses screenshots; the report then draws the widgets.
    pub fn screenshot_of(&mut self, screen: &Screen) -> Option<Image> {
        self.driver.screenshot().ok().filter(|_| self.has_kept_secrets_in_place(screen))
    }

    fn has_kept_secrets_in_place(&mut self, earlier: &Screen) -> bool {
        let is_last_dump = self.last_screen().is_some_and(|last| last.is_same_dump(earlier));
        if !secrets::are_known() || is_last_dump && self.reacts_at_once() {
            return true;
        }
        let areas = |screen: &Screen| Sight::of(screen).private_areas();
        self.driver.dump().is_ok_and(|now| areas(&now) == areas(earlier))
    }
}

//! The display service's made-up sensor readings and its rotation lock, and what the windows ask of it.

use super::Release;
use super::system::System;
use crate::{Input, Quirk};

const POSTURE: &str = "display/posture";
const LOCK: &str = "display/rotation_lock";
const FOCUSED_WINDOW: &str = "57";
/// The window manager's numbers for a window that says nothing, and for one that turns unless the lock is on.
const UNSPECIFIED: u32 = 0;
const AUTO_ROTATION_RESTRICTED: u32 = 8;

/// The settings of a phone that is held upright, with its rotation locked.
pub(super) fn as_sold() -> [(String, String); 2] {
    [(POSTURE.into(), "0".into()), (LOCK.into(), "1".into())]
}

impl System {
    /// `-motion,N` or `-rotationlock,N`. Neither says what came of it.
    pub(super) fn inject_motion(&self, request: &str) -> String {
        if self.release == Release::V5 {
            return "dms.hidumper.supportdebug false\n".into();
        }
        let mut phone = self.device.phone();
        match request.split_once(',') {
            Some(("-rotationlock", is_on @ ("0" | "1"))) => {
                drop(phone.settings.insert(LOCK.into(), is_on.into()))
            }
            Some(("-motion", posture @ ("0" | "1" | "2" | "3"))) => {
                phone.settings.insert(POSTURE.into(), posture.into());
                let is_locked = phone.settings[LOCK] == "1";
                drop(phone);
                let offset = if self.device.spec.has(Quirk::TurnedPanel) { 3 } else { 0 };
                if !is_locked {
                    self.device.input(Input::Rotate((posture.as_bytes()[0] - b'0' + offset) % 4));
                }
            }
            _ => {}
        }
        "\n".into()
    }

    /// The part of the window manager's dumps that tells of the focus and of orientations.
    pub(super) fn windows(&self, request: &[&str]) -> String {
        let phone = self.device.phone();
        let turns = !phone.is_locked() && phone.front().is_some_and(|app| !app.page.portrait_only);
        match request {
            ["-a"] => format!("Focus window: {FOCUSED_WINDOW}\nAll Focus window: \n"),
            ["-w", FOCUSED_WINDOW] => {
                let orientation = if turns { AUTO_ROTATION_RESTRICTED } else { UNSPECIFIED };
                format!("WinId: {FOCUSED_WINDOW}\nType: 1\nMode: 1\nFlag: 0\nOrientation: {orientation}\n")
            }
            _ => String::new(),
        }
    }
}

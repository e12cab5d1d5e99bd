//! Turning the display, by telling the display service that the device's body has turned.
//!
//! No command tells whether the user's rotation lock is on. So kea lifts it only once it has proved to be: a window that
//! follows the sensor unless the lock is on has not turned.

use std::time::Duration;

use super::display::Display;
use super::shell::Shell;
use crate::device::Fault;
use crate::device::change::Change;
use crate::device::clock::SharedClock;
use crate::device::journal::Journal;
use crate::screen::Orientation;

/// Settings are put back in the order of their names, so the display is upright before it is locked.
const POSTURE: &str = "display posture";
const LOCK: &str = "display rotation lock";
/// A turn takes about a second.
const TURN_PAUSE: Duration = Duration::from_millis(1500);
const LOOKS_AT_A_TURN: usize = 2;

/// What the focused window asks of the display, by the window manager's numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Policy {
    Fixed,
    FollowsSensor,
    FollowsSensorUnlessLocked,
    /// On a phone that means upright, and on a tablet that it turns.
    LeftToDevice,
}

impl Policy {
    fn of_focused_window(shell: &Shell) -> Result<Self, Fault> {
        let ask = |request: &str, key: &str| -> Result<Option<u32>, Fault> {
            let output = shell.text(&format!("hidumper -s WindowManagerService -a '{request}'"))?;
            Ok(output.lines().find_map(|line| line.strip_prefix(key)?.trim().parse().ok()))
        };
        let Some(window) = ask("-a", "Focus window:")? else { return Ok(Self::LeftToDevice) };
        Ok(match ask(&format!("-w {window}"), "Orientation:")? {
            Some(1..=4 | 6 | 7 | 9..=11) => Self::Fixed,
            Some(5) => Self::FollowsSensor,
            Some(8 | 13..=17) => Self::FollowsSensorUnlessLocked,
            _ => Self::LeftToDevice,
        })
    }
}

/// What has been learned of how one device turns.
pub(super) struct Rotation {
    /// The quarter turns of the body that make the picture wide: 0 on some unfolded screens, and otherwise 1.
    wide_posture: u8,
    /// The policies under which the display has been seen to turn.
    proven: Vec<Policy>,
    stays_upright_by_default: bool,
    is_lock_lifted: bool,
}

/// What a turn acts on.
pub(super) struct Device<'a> {
    pub(super) shell: &'a Shell,
    pub(super) display: &'a mut Display,
    pub(super) journal: &'a mut Journal,
    pub(super) clock: &'a SharedClock,
}

impl Rotation {
    pub(super) fn new() -> Self {
        Self { wide_posture: 1, proven: Vec::new(), stays_upright_by_default: false, is_lock_lifted: false }
    }

    pub(super) fn turn(&mut self, to: Orientation, mut device: Device) -> Result<(), Fault> {
        // Every reset turns back, whatever is in front.
        if to == Orientation::Portrait {
            return device.pose(1 - self.wide_posture);
        }
        let policy = Policy::of_focused_window(device.shell)?;
        if self.proven.contains(&policy) || device.display.last().is_some_and(|last| last.orientation() == to)
        {
            return device.pose(self.wide_posture);
        }
        let may_turn =
            policy != Policy::Fixed && !(policy == Policy::LeftToDevice && self.stays_upright_by_default);
        if may_turn {
            if self.widens(&mut device)? || self.widens_unlocked(policy, &mut device)? {
                self.proven.push(policy);
                return Ok(());
            }
            self.stays_upright_by_default |= policy == Policy::LeftToDevice;
            device.pose(1 - self.wide_posture)?;
        }
        Err(Fault::Unsupported(
            "the display did not rotate; the window in front keeps one orientation".to_owned(),
        ))
    }

    /// Tries each posture, until a dump shows a wide screen.
    fn widens(&mut self, device: &mut Device) -> Result<bool, Fault> {
        for posture in [self.wide_posture, 1 - self.wide_posture] {
            device.pose(posture)?;
            for _ in 0..LOOKS_AT_A_TURN {
                device.clock.sleep(TURN_PAUSE);
                if device.display.dump(device.shell)?.orientation() == Orientation::Landscape {
                    self.wide_posture = posture;
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn widens_unlocked(&mut self, policy: Policy, device: &mut Device) -> Result<bool, Fault> {
        if policy != Policy::FollowsSensorUnlessLocked || self.is_lock_lifted {
            return Ok(false);
        }
        device.change(LOCK, "1", "0")?;
        self.is_lock_lifted = true;
        self.widens(device)
    }

    /// After a reboot, the lock may be on again.
    pub(super) fn forget_lock(&mut self) {
        self.proven.retain(|policy| *policy != Policy::FollowsSensorUnlessLocked);
        self.is_lock_lifted = false;
    }
}

impl Device<'_> {
    /// The sensor's reading cannot be asked for. It replaces kea's when the device next moves.
    fn pose(&mut self, quarter_turns: u8) -> Result<(), Fault> {
        self.change(POSTURE, "0", &quarter_turns.to_string())
    }

    fn change(&mut self, name: &str, before: &str, value: &str) -> Result<(), Fault> {
        self.journal.record([Change::Setting {
            name: name.to_owned(),
            user: 0,
            before: before.to_owned(),
        }])?;
        set(self.shell, name, value)
    }
}

/// Gives one of the journal's settings a value. The service answers nothing, whatever came of it.
pub(super) fn set(shell: &Shell, name: &str, value: &str) -> Result<(), Fault> {
    let request = match (name, value.parse::<u8>()) {
        (POSTURE, Ok(turns)) => format!("-motion,{turns}"),
        (LOCK, Ok(is_on)) => format!("-rotationlock,{is_on}"),
        _ => return Err(Fault::Unsupported("HarmonyOS has no such setting".to_owned())),
    };
    shell.text(&format!("hidumper -s DisplayManagerService -a {request}")).map(drop)
}

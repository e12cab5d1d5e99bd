//! Reading the screen, and getting past a dark or locked one.

use std::time::Duration;

use super::input;
use super::layout::parse_layout;
use super::program::FILE_PREFIX;
use super::shell::{QUICK, Shell, brief};
use crate::device::clock::SharedClock;
use crate::device::{Fault, Image};
use crate::screen::start::id;
use crate::screen::{Screen, WindowKind};

pub(super) const POWER_STATE: &str = "hidumper -s PowerManagerService -a -s";
pub(super) const DUMP_SAVED: &str = "DumpLayout saved to";
/// uitest finds no windows for a moment while one page gives way to another.
const DUMP_TRIES: u32 = 8;
/// A window whose root uitest could not read has no bundle. One that stays so is believed.
const NAMELESS_TRIES: u32 = 3;

/// The screen of one device. uitest fails if two dumps overlap, which `&mut self` rules out.
pub(super) struct Display {
    app: Option<String>,
    clock: SharedClock,
    last: Option<(String, Screen)>,
}

impl Display {
    pub(super) fn new(app: Option<String>, clock: SharedClock) -> Self {
        Self { app, clock, last: None }
    }

    pub(super) fn last(&self) -> Option<&Screen> {
        self.last.as_ref().map(|(_, screen)| screen)
    }

    pub(super) fn dump(&mut self, shell: &Shell) -> Result<Screen, Fault> {
        let started = self.clock.now();
        let (mut tries, mut nameless) = (0, 0);
        loop {
            tries += 1;
            let read = self.read(&shell.text(&dump_command())?);
            nameless += u32::from(read.as_ref().is_ok_and(has_nameless_front));
            match read {
                Ok(screen)
                    if has_nameless_front(&screen) && nameless < NAMELESS_TRIES && tries < DUMP_TRIES => {}
                Ok(screen) => return Ok(screen),
                Err(cause) if tries == DUMP_TRIES || self.clock.since(started) > QUICK => {
                    return Err(Fault::Lost(format!("cannot read the screen of {}: {cause}", shell.serial)));
                }
                Err(_) => self.clock.sleep(Duration::from_millis(50) * tries),
            }
        }
    }

    /// The screen in `output`, which ends with that of [`dump_command`].
    pub(super) fn read(&mut self, output: &str) -> Result<Screen, String> {
        let saved = output.split_once(DUMP_SAVED).and_then(|(_, rest)| rest.split_once('\n'));
        let (_, json) = saved.ok_or_else(|| brief(output))?;
        if let Some((_, screen)) = self.last.as_ref().filter(|(last, _)| last == json) {
            return Ok(screen.clone());
        }
        let screen = parse_layout(json, self.app.as_deref())?;
        // uitest leaves out a window that it fails to read, and still reports success.
        if screen.windows().iter().all(|window| matches!(window.kind, WindowKind::Bar | WindowKind::Keyboard))
        {
            return Err("the layout has only the system's bars".to_owned());
        }
        self.last = Some((json.to_owned(), screen.clone()));
        Ok(screen)
    }

    /// Wakes the screen and swipes a lock screen away. An error means that it is not usable yet.
    pub(super) fn wake(&mut self, shell: &Shell) -> Result<Screen, Fault> {
        if is_asleep(&shell.text(&format!("power-shell wakeup; {POWER_STATE}"))?) {
            return Err(Fault::Lost(format!("the screen of {} does not wake", shell.serial)));
        }
        let is_locked = |screen: &Screen| -> Result<bool, Fault> {
            Ok(!screen.windows().iter().any(|window| window.kind == WindowKind::App)
                && (shows_lock(screen) || says_locked(&shell.text("hidumper -s ScreenlockService -a -all")?)))
        };
        let mut screen = self.dump(shell)?;
        if is_locked(&screen)? {
            let (from, to) = (screen.bounds().at(0.5, 0.8), screen.bounds().at(0.5, 0.2));
            shell.text(&input::swipe("swipe", from, to, Duration::from_millis(300)))?;
            screen = self.dump(shell)?;
            if is_locked(&screen)? {
                return Err(locked(shell));
            }
        }
        Ok(screen)
    }
}

fn has_nameless_front(screen: &Screen) -> bool {
    screen.nodes().next().is_some_and(|root| root.package().is_empty())
}

/// uitest writes a layout only to a file.
pub(super) fn dump_command() -> String {
    let file = format!("{FILE_PREFIX}layout.json");
    format!("uitest dumpLayout -p {file} && cat {file}; rm -f {file}")
}

pub(super) fn shows_lock(screen: &Screen) -> bool {
    screen.front().is_some_and(|window| window.kind == WindowKind::Foreign)
        && screen.has(id("ScreenLockRootComponent"))
}

pub(super) fn locked(shell: &Shell) -> Fault {
    Fault::Lost(format!("{} is locked; unlock it, and remove its password for unattended runs", shell.serial))
}

fn says_locked(output: &str) -> bool {
    output.lines().any(|line| {
        line.split_once("screenLocked").is_some_and(|(_, rest)| rest.trim_start().starts_with("true"))
    })
}

/// Whether `output` holds a power state in which the screen takes no input.
pub(super) fn is_asleep(output: &str) -> bool {
    let state = output.split_once("Current State:").and_then(|(_, rest)| rest.split_whitespace().next());
    state.is_some_and(|state| !matches!(state, "AWAKE" | "DIM"))
}

pub(super) fn screenshot(shell: &Shell) -> Result<Image, Fault> {
    // The first is much the faster, but needs developer mode.
    let ways: [(_, _, _, &[u8]); 2] = [
        ("snapshot_display -f", "jpeg", "jpg", b"\xff\xd8\xff"),
        ("uitest screenCap -p", "png", "png", b"\x89PNG"),
    ];
    let mut said = String::new();
    for (tool, suffix, extension, magic) in ways {
        let file = format!("{FILE_PREFIX}screen.{suffix}");
        let (mut bytes, _) =
            shell.bytes(&format!("rm -f {file}; {tool} {file}; cat {file}; rm -f {file}"), QUICK)?;
        match bytes.windows(magic.len()).position(|window| window == magic) {
            Some(start) => return Ok(Image { bytes: bytes.split_off(start), extension }),
            None => said = brief(&String::from_utf8_lossy(&bytes)),
        }
    }
    Err(Fault::Unsupported(format!("{} gives no screenshot: {said}", shell.serial)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs the corpus"]
    fn the_power_state_is_the_current_one_and_not_its_history() {
        let awake = super::super::samples::corpus_text("hidumper_power.txt");
        assert!(!is_asleep(&awake));
        assert!(is_asleep(&awake.replace("Current State: AWAKE", "Current State: SLEEP")));
    }
}

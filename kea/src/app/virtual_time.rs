//! How much time to let pass on a device whose clock stands still between requests.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::look::{Look, Restless};
use super::settle::Pace;
use crate::screen::{Flag, Screen, WindowKind};

/// Long enough for a debounce or a delayed post, and shorter than a snackbar stays.
const USUAL_CALM: Duration = Duration::from_secs(1);
/// This many changes with no input between them are an animation.
const CHANGES_THAT_NEVER_END: u32 = 4;
const MOST_LAYOUTS: usize = 4096;

/// It touches no device and reads no clock.
pub struct VirtualTime {
    calm: Duration,
    wait_timeout: Duration,
    restless: Restless,
    /// Layouts with nothing to touch that have stayed however long kea waited.
    dead_ends: FxHashSet<u64>,
    latest: Option<(Screen, Look)>,
    disturbed_at: Instant,
    changed_at: Instant,
    changes: u32,
}

impl VirtualTime {
    pub fn new(reaction_time: Option<Duration>, wait_timeout: Duration, now: Instant) -> Self {
        Self {
            calm: reaction_time.unwrap_or(USUAL_CALM),
            wait_timeout,
            restless: Restless::default(),
            dead_ends: FxHashSet::default(),
            latest: None,
            disturbed_at: now,
            changed_at: now,
            changes: 0,
        }
    }

    pub fn disturbed(&mut self, now: Instant) {
        (self.disturbed_at, self.changed_at, self.changes) = (now, now, 0);
    }

    pub fn saw(&mut self, screen: &Screen, now: Instant) {
        if self.latest.as_ref().is_some_and(|(latest, _)| latest.is_same_dump(screen)) {
            return;
        }
        let mut look = self.restless.look_of(screen);
        if let Some((previous, _)) = self.latest.as_ref().filter(|(_, previous)| *previous != look) {
            (self.changed_at, self.changes) = (now, self.changes + 1);
            if self.changes >= CHANGES_THAT_NEVER_END {
                self.restless.learn_motion(previous, screen);
                look = self.restless.look_of(screen);
            }
        }
        self.latest = Some((screen.clone(), look));
    }

    /// `None` if `screen`, the latest, can be believed at this pace.
    pub fn still_to_pass(&mut self, screen: &Screen, pace: Pace, now: Instant) -> Option<Duration> {
        let layout = self.latest.as_ref()?.1.layout;
        // No input leaves a splash screen; only time does.
        let is_splash = has_nothing_to_touch(screen) && !self.dead_ends.contains(&layout);
        let is_loading = pace == Pace::Quiet && self.restless.is_loading(screen);
        let patience = self.wait_timeout.max(self.calm).saturating_sub(now - self.disturbed_at);
        if patience.is_zero() {
            if is_loading {
                self.restless.learn_endless_spinners(screen);
            }
            if is_splash && self.changed_at == self.disturbed_at && self.dead_ends.len() < MOST_LAYOUTS {
                self.dead_ends.insert(layout);
            }
            return None;
        }
        if is_splash || is_loading {
            return Some(patience);
        }
        let until_calm = self.calm.saturating_sub(now - self.changed_at);
        (pace == Pace::Quiet && !until_calm.is_zero()).then_some(until_calm.min(patience))
    }
}

fn has_nothing_to_touch(screen: &Screen) -> bool {
    let ways = [Flag::Clickable, Flag::LongClickable, Flag::Editable, Flag::Scrollable, Flag::Checkable];
    let Some(front) = screen.front().filter(|window| window.kind == WindowKind::App) else { return false };
    !screen.content().take(front.nodes.end).any(|widget| ways.iter().any(|way| widget.flags.has(*way)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::sketch::sketch;

    /// The milliseconds that pass after each of two inputs, if the screen stays as it is.
    fn waits(widgets: &str, pace: Pace) -> [u128; 2] {
        let (screen, mut now) = (sketch(&format!("Frame\n  {widgets}")), Instant::now());
        let mut time = VirtualTime::new(None, Duration::from_secs(5), now);
        [(); 2].map(|()| {
            let began = now;
            time.disturbed(now);
            time.saw(&screen, now);
            while let Some(wait) = time.still_to_pass(&screen, pace, now) {
                now += wait;
            }
            (now - began).as_millis()
        })
    }

    #[test]
    fn only_judging_lets_time_pass_on_an_ordinary_screen() {
        assert_eq!(waits("Button clickable", Pace::Quick), [0, 0]);
        assert_eq!(waits("Button clickable", Pace::Still), [0, 0]);
        assert_eq!(waits("Button clickable", Pace::Quiet), [1000, 1000]);
    }

    #[test]
    fn a_screen_with_nothing_to_touch_is_waited_for_once() {
        assert_eq!(waits("Text 'About'", Pace::Quick), [5000, 0]);
    }
}

//! One device as properties and the engine use it: waiting for screens and widgets, and keeping the record.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::hints::Hints;
use super::reactions::Reactions;
use super::settle::Settler;
use super::virtual_time::VirtualTime;
use super::{Deed, Halt, Pace, Shot};
use crate::device::{Crash, CrashSearch, Driver, Fault, Input};
use crate::draw::Source;
use crate::screen::{Key, Label, Node, Screen, Selector, nearest};

/// Two dumps closer together than a frame would agree in the middle of any animation.
const SHORTEST_DUMP_INTERVAL: Duration = Duration::from_millis(17);
/// A check that loops must not fill the memory before it is stopped.
const MOST_DEEDS: usize = 1000;
const MOST_FILMED_LOG_LINES: usize = 200;

#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub wait_timeout: Duration,
    /// `None` is learned.
    pub reaction_time: Option<Duration>,
}

pub struct Session {
    pub(crate) driver: Box<dyn Driver>,
    pub(crate) settler: Settler,
    pub(crate) timing: Timing,
    pub(crate) source: Source,
    /// When the user code that is running must stop.
    pub(crate) deadline: Option<Instant>,
    /// Whether each action keeps a screenshot and its log lines.
    pub(crate) is_filming: bool,
    /// Whether the display has been turned from how the run found it.
    pub(crate) is_turned: bool,
    pub(crate) inputs_sent: u64,
    pub(super) hints: Hints,
    /// `None` on a device whose time passes by itself.
    virtual_time: Option<VirtualTime>,
    stop: Arc<AtomicBool>,
    deeds: Vec<Deed>,
    crashes: Vec<Crash>,
    log: Vec<String>,
    last_dump_began: Option<Instant>,
}

impl Session {
    pub fn new(driver: Box<dyn Driver>, timing: Timing, stop: Arc<AtomicBool>) -> Self {
        let is_virtual = driver.info().has_virtual_clock;
        // Under a virtual clock the first dump shows all that an input causes, until more time is let pass.
        let reaction_time = if is_virtual { Some(Duration::ZERO) } else { timing.reaction_time };
        let reactions = Reactions::new(reaction_time, timing.wait_timeout);
        Self {
            virtual_time: is_virtual
                .then(|| VirtualTime::new(timing.reaction_time, timing.wait_timeout, driver.now())),
            settler: Settler::new(
                reactions,
                timing.wait_timeout,
                driver.info().dump_waits_for_idle,
                driver.now(),
            ),
            driver,
            timing,
            source: Source::new(&[], 0),
            deadline: None,
            is_filming: false,
            is_turned: false,
            inputs_sent: 0,
            hints: Hints::default(),
            stop,
            deeds: Vec::new(),
            crashes: Vec::new(),
            log: Vec::new(),
            last_dump_began: None,
        }
    }

    pub fn may_go_on(&self) -> Result<(), Halt> {
        if self.stop.load(Ordering::Relaxed) {
            return Err(Halt::Interrupted);
        }
        if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            Err(Halt::Overdue)
        } else {
            Ok(())
        }
    }

    /// Takes one dump.
    pub fn look(&mut self) -> Result<Screen, Halt> {
        self.may_go_on()?;
        if let Some(previous) = self.last_dump_began
            && !self.has_virtual_clock()
        {
            self.driver.wait(SHORTEST_DUMP_INTERVAL.saturating_sub(self.since(previous)))?;
        }
        let began = self.now();
        let screen = self.hints.apply(self.driver.dump()?);
        self.last_dump_began = Some(began);
        self.settler.saw(screen.clone(), began, self.driver.now());
        if let Some(time) = &mut self.virtual_time {
            time.saw(&screen, began);
        }
        Ok(screen)
    }

    /// Takes the next dump that may differ. A virtual clock is let run for up to `within` to get one.
    pub fn look_again(&mut self, within: Duration) -> Result<Screen, Halt> {
        if self.has_virtual_clock() {
            self.may_go_on()?;
            self.driver.wait(within)?;
        }
        self.look()
    }

    /// The time on the device. Only `check_timeout` goes by the host's.
    pub fn now(&self) -> Instant {
        self.driver.now()
    }

    pub fn since(&self, earlier: Instant) -> Duration {
        self.now().saturating_duration_since(earlier)
    }

    pub fn has_virtual_clock(&self) -> bool {
        self.virtual_time.is_some()
    }

    /// Whether nothing ever comes later than the first dump after an input.
    pub fn is_timeless(&self) -> bool {
        self.settler.is_immediate() && !self.has_virtual_clock()
    }

    /// The screen, once it can be believed at this pace. That may be the last dump.
    pub fn settle(&mut self, pace: Pace) -> Result<Screen, Halt> {
        self.may_go_on()?;
        // There a dump is free, and tells of a need that an earlier call passed over.
        if self.has_virtual_clock() {
            self.look()?;
        }
        loop {
            let is_settled = self.settler.is_settled(pace);
            let Some(screen) = self.settler.screen().filter(|_| is_settled).cloned() else {
                self.look()?;
                continue;
            };
            let (pace, now) = (if self.settler.is_careful() { Pace::Quiet } else { pace }, self.now());
            match self.virtual_time.as_mut().and_then(|time| time.still_to_pass(&screen, pace, now)) {
                Some(time) => self.look_again(time)?,
                None => return Ok(screen),
            };
        }
    }

    /// The settled screen for user code. If that has been busy or asleep, the last dump is too old.
    pub(super) fn read(&mut self) -> Result<Screen, Halt> {
        self.refresh_if_old()?;
        self.settle(Pace::Quiet)
    }

    fn refresh_if_old(&mut self) -> Result<(), Halt> {
        if self.settler.is_older_than(SHORTEST_DUMP_INTERVAL * 6, self.now()) {
            self.look()?;
        }
        Ok(())
    }

    /// Dumps until `answer` gives one for a still screen, or `within` has passed. Also returns the last screen.
    pub fn wait_for<T>(
        &mut self,
        within: Duration,
        mut answer: impl FnMut(&Screen) -> Option<T>,
    ) -> Result<(Option<T>, Screen), Halt> {
        let began = self.now();
        self.refresh_if_old()?;
        loop {
            let is_last_try = self.since(began) >= within;
            let screen = self.settle(Pace::Still)?;
            let found = answer(&screen);
            if found.is_some() || is_last_try {
                return Ok((found, screen));
            }
            if !screen.shows_app() && self.has_crashed(CrashSearch::Arrived)? {
                return Err(Halt::Crashed);
            }
            self.look_again(within.saturating_sub(self.since(began)))?;
        }
    }

    /// Waits for the first match.
    pub(super) fn find(&mut self, selector: &Selector, within: Duration) -> Result<Node, Halt> {
        let (found, screen) = self.wait_for(within, |screen| screen.find(selector))?;
        found.ok_or_else(|| Halt::Missing(describe_missing(selector, &screen)))
    }

    /// Waits until the first match can be touched. Closes a keyboard that stays in the way, as a person would.
    pub(super) fn find_exposed(&mut self, selector: &Selector, within: Duration) -> Result<Node, Halt> {
        let is_under_keyboard =
            |screen: &Screen| screen.find(selector).is_some_and(|node| node.is_under_keyboard());
        let node = self.find(selector, within)?;
        if node.exposed().is_some() {
            return Ok(node);
        }
        if is_under_keyboard(&self.settle(Pace::Quiet)?) {
            self.send(Input::Key(Key::Back))?;
        }
        match self.wait_for(within, |screen| screen.find(selector).filter(|node| node.exposed().is_some()))? {
            (Some(node), _) => Ok(node),
            (None, screen) if screen.has(selector) => {
                Err(Halt::Missing(format!("{selector} is there, but covered or scrolled out of sight")))
            }
            (None, screen) => Err(Halt::Missing(describe_missing(selector, &screen))),
        }
    }

    pub(super) fn send(&mut self, input: Input) -> Result<(), Halt> {
        self.may_go_on()?;
        let sent = self.driver.send(&input);
        // The input arrived, if the app went on to need something.
        if matches!(sent, Ok(()) | Err(Fault::Lacking(_))) {
            self.inputs_sent += 1;
            self.expect_reaction(true);
        }
        Ok(sent?)
    }

    /// Something other than an input may have changed the screen.
    pub fn disturb(&mut self) {
        self.expect_reaction(false);
    }

    fn expect_reaction(&mut self, is_input: bool) {
        let now = self.now();
        self.settler.sent(now, is_input);
        self.last_dump_began = None;
        if let Some(time) = &mut self.virtual_time {
            time.disturbed(now);
        }
    }

    /// Whether a crash is waiting to be taken.
    pub fn has_crashed(&mut self, search: CrashSearch) -> Result<bool, Fault> {
        self.crashes.extend(self.driver.take_crashes(search)?);
        Ok(!self.crashes.is_empty())
    }

    pub fn take_crashes(&mut self) -> Vec<Crash> {
        std::mem::take(&mut self.crashes)
    }

    pub(super) fn record(&mut self, deed: Deed) {
        if self.deeds.len() < MOST_DEEDS {
            self.deeds.push(deed);
        }
    }

    pub fn take_deeds(&mut self) -> Vec<Deed> {
        std::mem::take(&mut self.deeds)
    }

    /// The device's log since the previous call.
    pub fn take_log(&mut self) -> Vec<String> {
        let mut lines = std::mem::take(&mut self.log);
        lines.extend(self.driver.take_log());
        lines
    }

    /// `screen`, with a screenshot and the latest log lines while filming.
    pub fn shoot(&mut self, screen: Screen) -> Shot {
        if !self.is_filming {
            return Shot { screen, image: None, log: Vec::new() };
        }
        // A secure window refuses screenshots; the report then draws the widgets.
        let image = self.driver.screenshot().ok();
        let mut latest: VecDeque<String> = self.driver.take_log().into();
        self.log.extend(latest.iter().cloned());
        latest.drain(..latest.len().saturating_sub(MOST_FILMED_LOG_LINES));
        Shot { screen, image, log: latest.into() }
    }
}

pub(super) fn describe_missing(selector: &Selector, screen: &Screen) -> String {
    let near = nearest(selector, screen.content().flat_map(Label::all_of));
    let place = if screen.shows_app() { "on screen" } else { "on screen, and the app is not in front" };
    match near.as_slice() {
        [] => format!("{selector} is not {place}"),
        near => format!("{selector} is not {place}; nearest: {}", near.join(", ")),
    }
}

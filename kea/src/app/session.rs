//! One device as properties and the engine use it: waiting for screens and widgets, and keeping the record.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::hints::Hints;
use super::reactions::Reactions;
use super::settle::Settler;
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
    stop: Arc<AtomicBool>,
    deeds: Vec<Deed>,
    crashes: Vec<Crash>,
    log: Vec<String>,
    last_dump_began: Option<Instant>,
}

impl Session {
    pub fn new(driver: Box<dyn Driver>, timing: Timing, stop: Arc<AtomicBool>) -> Self {
        let reactions = Reactions::new(timing.reaction_time, timing.wait_timeout);
        Self {
            settler: Settler::new(
                reactions,
                timing.wait_timeout,
                driver.info().dump_waits_for_idle,
                Instant::now(),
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
        if let Some(previous) = self.last_dump_began {
            std::thread::sleep(SHORTEST_DUMP_INTERVAL.saturating_sub(previous.elapsed()));
        }
        let began = Instant::now();
        let screen = self.hints.apply(self.driver.dump()?);
        self.last_dump_began = Some(began);
        self.settler.saw(screen.clone(), began, Instant::now());
        Ok(screen)
    }

    /// The screen, once it can be believed at this pace. That may be the last dump.
    pub fn settle(&mut self, pace: Pace) -> Result<Screen, Halt> {
        self.may_go_on()?;
        loop {
            let is_settled = self.settler.is_settled(pace);
            match self.settler.screen() {
                Some(screen) if is_settled => return Ok(screen.clone()),
                _ => self.look()?,
            };
        }
    }

    /// The settled screen for user code. If that has been busy or asleep, the last dump is too old.
    pub(super) fn read(&mut self) -> Result<Screen, Halt> {
        self.refresh_if_old()?;
        self.settle(Pace::Quiet)
    }

    fn refresh_if_old(&mut self) -> Result<(), Halt> {
        if self.settler.is_older_than(SHORTEST_DUMP_INTERVAL * 6, Instant::now()) {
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
        let began = Instant::now();
        self.refresh_if_old()?;
        loop {
            let is_last_try = began.elapsed() >= within;
            let screen = self.settle(Pace::Still)?;
            let found = answer(&screen);
            if found.is_some() || is_last_try {
                return Ok((found, screen));
            }
            if !screen.shows_app() && self.has_crashed(CrashSearch::Arrived)? {
                return Err(Halt::Crashed);
            }
            self.look()?;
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
        self.driver.send(&input)?;
        self.inputs_sent += 1;
        self.settler.sent(Instant::now(), true);
        self.last_dump_began = None;
        Ok(())
    }

    /// Something other than an input may have changed the screen.
    pub fn disturb(&mut self) {
        self.settler.sent(Instant::now(), false);
        self.last_dump_began = None;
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

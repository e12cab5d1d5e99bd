//! Finds the app's crashes.
//!
//! The system's fault reports are the truth, but listing them costs a round trip. hilog is free but drops
//! lines. So the log, and the app leaving the screen, only say when to look.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::faultlog::{self, belongs_to};
use super::hilog::Hilog;
use super::shell::Shell;
use crate::device::clock::SharedClock;
use crate::device::{Crash, CrashKind, CrashSearch, Fault};
use crate::probe::quote;

/// How long after a crash its report may appear.
const REPORT_DELAY: Duration = Duration::from_secs(5);
/// The time between two looks: after a sign of trouble, and otherwise.
const WATCHFUL_GAP: Duration = Duration::from_millis(500);
const IDLE_GAP: Duration = Duration::from_secs(10);
/// Without the option that older systems lack, two crashes in one second share a name.
const LIST_OPTIONS: [&str; 2] = ["-l -LogSuffixWithMs", "-l"];

/// What the last command meant for the app, which tells whether its absence is odd.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Intent {
    Start,
    Stay,
    MayLeave,
    Stop,
}

pub(super) struct Crashes {
    app: String,
    pub(super) log: Hilog,
    /// `None` if this device does not list its reports.
    list_options: Option<&'static str>,
    known: HashSet<String>,
    /// The pids of uncaught errors that one source has told of, so that the other does not repeat them.
    told_by_report: HashSet<String>,
    told_by_log: HashSet<String>,
    /// Found, but not yet handed over because a later command failed.
    found: Vec<Crash>,
    clock: SharedClock,
    next_look: Instant,
    watchful_until: Instant,
    intent: Intent,
    was_in_front: bool,
    /// Since when the app is oddly absent. If its process is gone too, a report may be on its way.
    vanished: Option<Instant>,
}

impl Crashes {
    /// Reports that exist already are not findings.
    pub(super) fn watch(shell: &Shell, app: &str, clock: SharedClock) -> Result<Self, Fault> {
        let now = clock.now();
        let mut crashes = Self {
            app: app.to_owned(),
            log: Hilog::new(app),
            list_options: None,
            known: HashSet::new(),
            told_by_report: HashSet::new(),
            told_by_log: HashSet::new(),
            found: Vec::new(),
            clock,
            next_look: now + IDLE_GAP,
            watchful_until: now,
            intent: Intent::Stop,
            was_in_front: false,
            vanished: None,
        };
        for options in LIST_OPTIONS {
            if let Some(reports) = faultlog::listed(&faultlogger(shell, options)?) {
                crashes.known = reports.iter().map(|report| report.name.to_owned()).collect();
                crashes.list_options = Some(options);
                break;
            }
        }
        crashes.log.start(shell)?;
        Ok(crashes)
    }

    pub(super) fn reads_reports(&self) -> bool {
        self.list_options.is_some()
    }

    /// Something happened that a crash would explain.
    pub(super) fn suspect(&mut self) {
        self.next_look = self.clock.now();
        self.watchful_until = self.next_look + REPORT_DELAY;
    }

    pub(super) fn intend(&mut self, intent: Intent) {
        self.intent = intent;
        // An app that crashes as it starts is never seen in front.
        if intent == Intent::Start {
            self.vanished = Some(self.clock.now());
        }
    }

    /// Notes whether a dump showed the app.
    pub(super) fn saw(&mut self, in_front: bool) {
        if in_front {
            self.vanished = None;
        } else if self.was_in_front && self.intent != Intent::Stop {
            self.suspect();
            self.vanished = (self.intent != Intent::MayLeave).then(|| self.clock.now());
        }
        self.was_in_front = in_front && self.intent != Intent::Stop;
    }

    pub(super) fn take(&mut self, shell: &Shell, search: CrashSearch) -> Result<Vec<Crash>, Fault> {
        if std::mem::take(&mut self.log.received().hinted) {
            self.suspect();
        }
        if search == CrashSearch::UpToNow || self.clock.now() >= self.next_look {
            self.look(shell)?;
        }
        if search == CrashSearch::UpToNow {
            let awaits_report = self.found.is_empty() && self.reads_reports();
            let died = match self.vanished.take() {
                Some(when)
                    if awaits_report
                        && shell.text(&format!("pidof {}", quote(&self.app)))?.trim().is_empty() =>
                {
                    Some(when)
                }
                _ => None,
            };
            let started = self.clock.now();
            while (self.found.is_empty() && died.is_some_and(|when| self.clock.since(when) < REPORT_DELAY))
                || (!self.log.received().errors.is_empty() && self.clock.since(started) < REPORT_DELAY)
            {
                self.clock.sleep(WATCHFUL_GAP / 2);
                self.look(shell)?;
            }
        }
        if !self.found.is_empty() {
            self.vanished = None;
        }
        Ok(std::mem::take(&mut self.found))
    }

    fn look(&mut self, shell: &Shell) -> Result<(), Fault> {
        if !self.log.is_running() {
            self.log.start(shell)?;
        }
        let asked = self.clock.now();
        self.read_new_reports(shell)?;
        self.log.received().errors.retain_mut(|error| {
            if self.told_by_report.remove(&error.pid) {
                return false;
            }
            let is_overdue = *error.first_seen.get_or_insert(asked) + REPORT_DELAY <= asked;
            if is_overdue {
                self.told_by_log.insert(error.pid.clone());
                self.found.push(faultlog::crash(CrashKind::Exception, &self.app, &error.text));
            }
            !is_overdue
        });
        self.next_look = self.clock.now() + if asked < self.watchful_until { WATCHFUL_GAP } else { IDLE_GAP };
        Ok(())
    }

    fn read_new_reports(&mut self, shell: &Shell) -> Result<(), Fault> {
        let Some(options) = self.list_options else { return Ok(()) };
        let listing = faultlogger(shell, options)?;
        let reports = faultlog::listed(&listing)
            .ok_or_else(|| Fault::Lost(format!("{} has stopped listing its fault reports", shell.serial)))?;
        for report in reports.iter().filter(|report| belongs_to(report.module, &self.app)) {
            if self.known.contains(report.name) {
                continue;
            }
            let text = faultlogger(shell, &format!("-f {}", report.name))?;
            self.known.insert(report.name.to_owned());
            if let Some(pid) = faultlog::field(&text, "Pid")
                && report.kind == CrashKind::Exception
            {
                if self.told_by_log.remove(pid) {
                    continue;
                }
                self.told_by_report.insert(pid.to_owned());
            }
            self.found.push(faultlog::crash(report.kind, report.module, &text));
        }
        Ok(())
    }
}

fn faultlogger(shell: &Shell, options: &str) -> Result<String, Fault> {
    shell.text(&format!("hidumper -s 1201 -a {}", quote(&format!("-p Faultlogger {options}"))))
}

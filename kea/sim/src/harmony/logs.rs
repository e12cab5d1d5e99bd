//! What the phone writes down: hilog's buffer and the fault reports, on a clock of their own.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::fault_log::{Incident, Report};
use super::{Release, cost};
use crate::clock::Clock;
use crate::device::Device;
use crate::net::lock;
use crate::phone::Happening;
use crate::{Crash, Profile, Quirk};

const BUFFER_LINES: usize = 4000;
const REPORTS_PER_APP: usize = 10;
const DAY_MS: u64 = 86_400_000;
/// 2025-01-01 00:00, and the time on the status bar when the phone starts, on 15 January.
const NEW_YEAR: u64 = 1_735_689_600_000;
const START: u64 = NEW_YEAR + 14 * DAY_MS + (9 * 60 + 41) * 60_000;
const FOUNDATION: (u32, &str) = (1204, "foundation");

/// Milliseconds since 1970. The phone's zone is UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Time(pub u64);

impl Time {
    fn month_and_day(self) -> (u64, u64) {
        let (mut month, mut day) = (1, (self.0 + 365 * DAY_MS - NEW_YEAR) / DAY_MS % 365);
        for length in [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30] {
            if day < length {
                break;
            }
            (month, day) = (month + 1, day - length);
        }
        (month, day + 1)
    }

    /// `01-15 09:41:00.000`
    pub fn stamp(self) -> String {
        let ((month, day), second) = (self.month_and_day(), self.0 / 1000);
        let (hour, minute) = (second / 3600 % 24, second / 60 % 60);
        format!("{month:02}-{day:02} {hour:02}:{minute:02}:{:02}.{:03}", second % 60, self.0 % 1000)
    }

    /// `20250115094100`
    pub fn digits(self) -> String {
        "2025".chars().chain(self.stamp().chars().filter(char::is_ascii_digit).take(10)).collect()
    }
}

pub(super) struct Line {
    pub time: Time,
    pub pid: u32,
    pub level: char,
    /// With its type before it, as in `A03D00`.
    pub domain: &'static str,
    pub process: String,
    pub tag: &'static str,
    pub text: String,
}

pub(super) struct Book {
    pub lines: VecDeque<Line>,
    /// How many lines there have ever been.
    pub written: usize,
    /// Goes up when every reader is to end.
    pub epoch: u32,
    reports: Vec<(Instant, Report)>,
    clock: u64,
}

pub(super) struct Logs {
    profile: Profile,
    quirks: Vec<Quirk>,
    release: Release,
    clock: Clock,
    started: Instant,
    book: Mutex<Book>,
    grown: Condvar,
}

impl Logs {
    /// A shared phone has old faults, of the app under test too.
    pub fn new(device: &Device, release: Release) -> Self {
        let (profile, clock, bundle) =
            (device.spec.profile, device.clock.clone(), &*device.app.manifest().package);
        let quirks = device.spec.quirks.clone();
        let book = Book { lines: VecDeque::new(), written: 0, epoch: 0, reports: Vec::new(), clock: START };
        let logs = Self {
            profile,
            quirks,
            release,
            started: clock.now(),
            clock,
            book: book.into(),
            grown: Condvar::new(),
        };
        // The phone was booted in December, so its oldest line has the latest date.
        let booted = Time(NEW_YEAR - DAY_MS);
        logs.write(booted, (0, ""), 'I', ("I00000", "HiLog"), "========Zeroth log of type: init");
        let stale = Crash::java("TypeError", "Cannot read property width of undefined");
        let native = Crash::native("libweather.so", "DecodeForecast");
        for (ago, bundle, crash) in [
            (2 * DAY_MS, "com.example.weather", Some(&native)),
            (DAY_MS, bundle, None),
            (90_417, bundle, Some(&stale)),
        ] {
            logs.file(&Incident { time: Time(START - ago), bundle, pid: 2817, crash }, Duration::ZERO);
        }
        let complaint = "[LoadImgsbyResolution] Can't find resolution in config file";
        logs.write(logs.now(), (1197, "render_service"), 'E', ("C01406", "OHOS::RS"), complaint);
        logs
    }

    pub fn book(&self) -> MutexGuard<'_, Book> {
        lock(&self.book)
    }

    /// Never the same twice, so that the names made from it differ.
    pub fn now(&self) -> Time {
        let mut book = self.book();
        book.clock = (book.clock + 1)
            .max(START + self.profile.scale(self.clock.since(self.started)).as_millis() as u64);
        Time(book.clock)
    }

    /// On `instant`, each input and each start of an app takes a second.
    pub fn tick(&self) {
        if self.profile == Profile::Instant {
            self.book().clock += 1000;
        }
    }

    pub fn clear(&self) {
        self.book().lines.clear();
    }

    pub fn end_readers(&self) {
        self.book().epoch += 1;
        self.grown.notify_all();
    }

    /// Waits a moment for there to be more than `seen` lines.
    pub fn wait(&self, seen: usize, epoch: u32) -> MutexGuard<'_, Book> {
        let unchanged = |book: &mut Book| book.written == seen && book.epoch == epoch;
        let waited = self.grown.wait_timeout_while(self.book(), Duration::from_millis(250), unchanged);
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    /// The reports that have been written by now, oldest first.
    pub fn reports(&self) -> Vec<Report> {
        let now = self.clock.now();
        self.book().reports.iter().filter(|(due, _)| *due <= now).map(|(_, report)| report.clone()).collect()
    }

    fn write(
        &self,
        time: Time,
        (pid, process): (u32, &str),
        level: char,
        (domain, tag): (&'static str, &'static str),
        message: &str,
    ) {
        let mut book = self.book();
        for text in message.lines() {
            if book.lines.len() == BUFFER_LINES {
                book.lines.pop_front();
            }
            let (process, text) = (process.into(), text.into());
            book.lines.push_back(Line { time, pid, level, domain, process, tag, text });
            book.written += 1;
        }
        self.grown.notify_all();
    }

    fn file(&self, incident: &Incident, delay: Duration) {
        if let Some(notice) = incident.notice() {
            let source = (incident.pid, &*incident.process());
            self.write(incident.time, source, 'E', ("C01317", "AppKit"), &notice);
        }
        let report = incident.report(self.release, &self.quirks);
        let alike = |(_, other): &(_, Report)| (other.kind, &other.module) == (report.kind, &report.module);
        let reports = &mut self.book().reports;
        if reports.iter().filter(|other| alike(other)).count() >= REPORTS_PER_APP
            && let Some(oldest) = reports.iter().position(alike)
        {
            reports.remove(oldest);
        }
        reports.push((self.clock.now() + delay, report));
    }

    pub fn record(&self, happening: &Happening) {
        if matches!(happening, Happening::Started { .. }) {
            self.tick();
        }
        let time = self.now();
        let system = |text: String| self.write(time, FOUNDATION, 'I', ("C01311", "AppMS"), &text);
        let app = |source, level, text: &str| self.write(time, source, level, ("A03D00", "JSAPP"), text);
        let delay = self.profile.scale(cost::FAULT_REPORT);
        match *happening {
            Happening::Started { package, pid, .. } => system(format!("start process {package}, pid:{pid}")),
            Happening::ForceStopped { package, .. } => system(format!("kill application {package}")),
            Happening::Died { package, pid } => system(format!("process died {package}, pid:{pid}")),
            Happening::Crashed { package, pid, crash, .. } => {
                self.file(&Incident { time, bundle: package, pid, crash: Some(crash) }, delay);
            }
            Happening::NotResponding { package, pid, .. } => {
                self.file(&Incident { time, bundle: package, pid, crash: None }, delay);
            }
            Happening::Caught { package, pid, exception } => {
                app((pid, package), 'E', &super::fault_log::script_error(exception));
            }
            Happening::Logged { package, pid, message } => app((pid, package), 'I', message),
        }
    }
}

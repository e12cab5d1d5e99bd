//! Watches the device's log for crashes, and keeps the app's last lines. It never clears the log, which is the user's.
//!
//! A stream brings lines as they come. Where it matters that none is still on its way, the log is read again from
//! the last point that is dealt with. Both readings report into one place, which drops what it has seen.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use encoding_rs::UTF_8;

use super::adb::{Adb, Follower};
use super::crashes::{Line, LogRules, Owner, Reader, Report, reports_in};
use super::own_lines::OwnLines;
use crate::device::clock::SharedClock;
use crate::device::{Crash, CrashSearch, Fault};
use crate::probe::{Framer, quote};

/// Shows where the log ends, and which reports at its end are old.
pub const TAIL: &str = "logcat -d -v threadtime -t 300";

const MOST_LINES: usize = 2000;
/// An entry of the log holds 4068 bytes.
const LONGEST_LINE: usize = 4200;
const MOST_MARKS: usize = 4000;
const MOST_WAITING_CRASHES: usize = 200;
const TOMBSTONE_WITHIN: Duration = Duration::from_secs(5);
const REREAD_EVERY: Duration = Duration::from_millis(200);
const RESTART_EVERY: Duration = Duration::from_secs(2);

pub struct Watcher {
    log: Arc<Mutex<Log>>,
    stream: Option<Follower>,
    restarted: Option<Instant>,
    clock: SharedClock,
}

#[derive(Default)]
struct Log {
    owner: Owner,
    rules: LogRules,
    reader: Reader,
    own: OwnLines,
    /// Every report that began before this stamp is dealt with.
    dealt_with: Option<String>,
    /// The stamp of the stream's last line.
    streamed: String,
    /// Whether a new stream is still repeating lines.
    repeating: bool,
    marks: VecDeque<String>,
    crashes: Vec<Crash>,
    /// Each with the pid that logged it, which may be another app's.
    logged_errors: Vec<(String, Crash)>,
    lines: VecDeque<String>,
}

impl Watcher {
    /// `tail` is the output of [`TAIL`].
    pub fn start(
        adb: &Adb,
        owner: Owner,
        user: u32,
        rules: LogRules,
        tail: &str,
        clock: SharedClock,
    ) -> Result<Self, Fault> {
        let dealt_with = last_stamp(tail);
        let marks = reports_in(tail, &rules).into_iter().flat_map(|report| report.marks).collect();
        let log = Log {
            own: OwnLines::new(owner.clone(), user),
            owner,
            rules,
            streamed: dealt_with.clone().unwrap_or_default(),
            dealt_with,
            marks,
            ..Log::default()
        };
        let mut watcher = Self { log: Arc::new(Mutex::new(log)), stream: None, restarted: None, clock };
        watcher.restart(adb)?;
        Ok(watcher)
    }

    pub fn restart(&mut self, adb: &Adb) -> Result<(), Fault> {
        self.stream = None;
        let system = adb.shell(&OwnLines::system_command())?.output;
        let command = {
            let mut log = lock(&self.log);
            log.own.learn_system(&system);
            (log.reader, log.repeating) = (Reader::default(), true);
            log.command("")
        };
        let (log, mut framer) = (self.log.clone(), Framer::new(Some("\n"), UTF_8));
        self.stream = Some(adb.follow(&command, move |bytes| {
            framer.push(bytes);
            let mut log = lock(&log);
            while let Some(line) = framer.next_piece() {
                log.read(&line[..line.floor_char_boundary(LONGEST_LINE)]);
            }
            if !bytes.is_empty() {
                log.collect();
            }
        })?);
        Ok(())
    }

    /// Counts these processes as the app's.
    pub fn adopt(&mut self, pids: &[String]) {
        let mut log = lock(&self.log);
        for pid in pids {
            let earlier = log.own.adopt(pid);
            log.keep(earlier);
        }
    }

    /// `own_pids` asks the device for the app's processes.
    pub fn take_crashes(
        &mut self,
        adb: &Adb,
        search: CrashSearch,
        own_pids: impl FnOnce() -> Result<Vec<String>, Fault>,
    ) -> Result<Vec<Crash>, Fault> {
        if search == CrashSearch::UpToNow {
            self.reread(adb)?;
        }
        if self.stream.as_ref().is_some_and(|stream| !stream.has_ended()) {
            lock(&self.log).collect();
        } else if self.restarted.is_none_or(|last| last.elapsed() >= RESTART_EVERY) {
            self.restarted = Some(Instant::now());
            self.restart(adb)?;
        }
        let errors = std::mem::take(&mut lock(&self.log).logged_errors);
        let pids = if errors.is_empty() { Vec::new() } else { own_pids()? };
        let own_errors = errors.into_iter().filter(|(pid, _)| pids.contains(pid)).map(|(_, crash)| crash);
        Ok(std::mem::take(&mut lock(&self.log).crashes).into_iter().chain(own_errors).collect())
    }

    pub fn take_lines(&mut self) -> Vec<String> {
        lock(&self.log).lines.drain(..).collect()
    }

    fn reread(&mut self, adb: &Adb) -> Result<(), Fault> {
        let command = lock(&self.log).command(" -d");
        let began = self.clock.now();
        loop {
            let text = read_whole(adb, &command)?;
            let mut log = lock(&self.log);
            let reports = reports_in(&text, &log.rules);
            let is_awaited = |report: &Report| report.is_unfinished() && !log.has_seen(report);
            if self.clock.since(began) >= TOMBSTONE_WITHIN || !reports.iter().any(is_awaited) {
                reports.into_iter().for_each(|report| log.accept(report));
                log.dealt_with = last_stamp(&text).or(log.dealt_with.take());
                return Ok(());
            }
            drop(log);
            self.clock.sleep(REREAD_EVERY);
        }
    }
}

/// A busy log daemon drops a reader now and then.
pub fn read_whole(adb: &Adb, command: &str) -> Result<String, Fault> {
    let first = adb.shell(command)?;
    let read = if first.status == 0 { first } else { adb.shell(command)? };
    match read.status {
        0 => Ok(read.output),
        _ => Err(adb.lost(command, read.output.lines().last().unwrap_or("it printed nothing"))),
    }
}

impl Log {
    fn command(&self, options: &str) -> String {
        let from = self.dealt_with.as_ref().map(|stamp| format!(" -T {}", quote(stamp))).unwrap_or_default();
        format!("logcat{options} -v threadtime{from}")
    }

    fn read(&mut self, text: &str) {
        let Some(line) = Line::parse(text) else { return };
        self.reader.read(&line, &self.rules);
        self.repeating &= line.stamp <= self.streamed.as_str();
        if self.repeating {
            return;
        }
        line.stamp.clone_into(&mut self.streamed);
        let own = self.own.read(&line);
        self.keep(own);
    }

    fn keep(&mut self, lines: Vec<String>) {
        lines.into_iter().for_each(|line| push_bounded(&mut self.lines, line, MOST_LINES));
    }

    fn collect(&mut self) {
        self.reader.take_ended().into_iter().for_each(|report| self.accept(report));
        if !self.repeating {
            let oldest_open = self.reader.open().iter().map(|report| &report.stamp).min();
            self.dealt_with = Some(oldest_open.unwrap_or(&self.streamed).clone());
        }
    }

    fn has_seen(&self, report: &Report) -> bool {
        report.marks.iter().any(|mark| self.marks.contains(mark))
    }

    fn accept(&mut self, report: Report) {
        if let Some(error) = report.logged_error(&self.owner) {
            if !self.has_seen(&report) && self.logged_errors.len() < MOST_WAITING_CRASHES {
                self.logged_errors.push(error);
            }
        } else {
            let Some(crash) = report.crash_of(&self.owner) else { return };
            let is_news = self.crashes.iter().all(|waiting| waiting.signature != crash.signature);
            if !self.has_seen(&report) && (is_news || self.crashes.len() < MOST_WAITING_CRASHES) {
                self.crashes.push(crash);
            }
        }
        for mark in report.marks {
            if !self.marks.contains(&mark) {
                push_bounded(&mut self.marks, mark, MOST_MARKS);
            }
        }
    }
}

fn push_bounded(queue: &mut VecDeque<String>, text: String, most: usize) {
    if queue.len() >= most {
        queue.pop_front();
    }
    queue.push_back(text);
}

fn last_stamp(log: &str) -> Option<String> {
    log.lines().rev().find_map(Line::parse).map(|line| line.stamp.to_owned())
}

fn lock(log: &Mutex<Log>) -> MutexGuard<'_, Log> {
    log.lock().unwrap_or_else(PoisonError::into_inner)
}

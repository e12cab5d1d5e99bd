//! Follows the device's log on a thread, and keeps the app's lines and the system's about the app.

use std::collections::VecDeque;
use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use super::faultlog::belongs_to;
use super::shell::{QUICK, Shell};
use super::wire::Channel;
use crate::device::Fault;
use crate::device::own_log::{Strays, names_package};
use crate::probe::{Framer, Patterns, quote};

/// If nobody takes them, the oldest lines go.
const KEPT_LINES: usize = 20_000;
const LONGEST_LINE: usize = 8 << 10;
const ERROR_LINES: usize = 200;
/// The length of `MM-DD hh:mm:ss.mmm`.
const STAMP_LENGTH: usize = 18;
/// The length of `MM-DD`.
const DAY_LENGTH: usize = 5;
/// A phone keeps only this much of the end of a process's name.
const PROCESS_NAME_LENGTH: usize = 30;
/// Those of the services for bundles, abilities, starting processes, faults and windows.
const SYSTEM_DOMAINS: [&str; 5] = ["C011", "C013", "C02C", "C02D", "C042"];
const FAULT_WORDS: &str = "(?i-u)(cpp|js)_?crash|(app|sys)_?freeze|THREAD_BLOCK|INPUT_BLOCK|LIFECYCLE_TIMEOUT|sanitizer|faultlog|DfxSignalHandler";

/// An uncaught ArkTS error, as the dying app logged it.
pub(super) struct LoggedError {
    pub(super) pid: String,
    pub(super) text: String,
    /// When the search for crashes first met it.
    pub(super) first_seen: Option<Instant>,
}

#[derive(Default)]
pub(super) struct Received {
    pub(super) lines: VecDeque<String>,
    pub(super) errors: Vec<LoggedError>,
    /// Whether a line has named the app together with a fault.
    pub(super) hinted: bool,
    last_stamp: Option<String>,
    /// The app's. OpenHarmony's lines do not name their process.
    pids: Vec<String>,
    strays: Strays,
}

pub(super) struct Hilog {
    app: String,
    /// Whether the device's lines name their process, as a phone's do.
    names_processes: bool,
    received: Arc<Mutex<Received>>,
    stream: Option<(TcpStream, JoinHandle<()>)>,
}

impl Hilog {
    pub(super) fn new(app: &str) -> Self {
        Self { app: app.to_owned(), names_processes: false, received: Arc::default(), stream: None }
    }

    pub(super) fn received(&self) -> MutexGuard<'_, Received> {
        self.received.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn is_running(&self) -> bool {
        self.stream.as_ref().is_some_and(|(_, thread)| !thread.is_finished())
    }

    /// Follows from now or, after a break, from the last line that was received.
    pub(super) fn start(&mut self, shell: &Shell) -> Result<(), Fault> {
        self.stop();
        // hilog replays its whole buffer first. A reboot may have set the clock back.
        let tail = shell.text("hilog -z 1")?;
        self.names_processes |= tail.lines().filter_map(parse).any(|line| !line.process().is_empty());
        let newest = tail.lines().rev().find_map(parse).map_or("", |line| line.stamp);
        let since = self.received().last_stamp.as_deref().map_or(newest, |last| last.min(newest)).to_owned();
        self.received().last_stamp = Some(since.clone());
        let replay = Replay::new(&since, newest);

        let broken = |error| shell.broken(&error);
        let mut channel = shell.open("hilog", QUICK).map_err(broken)?;
        let socket = channel.make_endless().map_err(broken)?;
        let (app, received) = (self.app.clone(), Arc::clone(&self.received));
        let thread = thread::Builder::new().name("kea-hilog".to_owned());
        self.stream =
            Some((socket, thread.spawn(move || follow(channel, replay, &app, &received)).map_err(broken)?));
        Ok(())
    }

    pub(super) fn learn_pids(&self, shell: &Shell) -> Result<(), Fault> {
        if self.names_processes {
            return Ok(());
        }
        let found = shell.text(&format!("pidof {}", quote(&self.app)))?;
        self.received().adopt(found.split_whitespace().filter(|word| word.parse::<u32>().is_ok()));
        Ok(())
    }

    pub(super) fn stop(&mut self) {
        if let Some((socket, thread)) = self.stream.take() {
            let _ = socket.shutdown(Shutdown::Both);
            let _ = thread.join();
        }
    }
}

impl Drop for Hilog {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Finds where the lines that are wanted begin in hilog's buffer.
///
/// A stamp has no year, and the buffer keeps lines from the boot, so an old line may bear a later date.
struct Replay {
    since: String,
    /// A stamp from the end of the buffer; empty if the buffer was.
    newest: String,
    reached_newest: bool,
    is_over: bool,
}

impl Replay {
    fn new(since: &str, newest: &str) -> Self {
        Self {
            since: since.to_owned(),
            newest: newest.to_owned(),
            reached_newest: newest.is_empty(),
            is_over: false,
        }
    }

    fn is_wanted(&mut self, line: &str) -> bool {
        if !self.is_over
            && let Some(Line { stamp, .. }) = parse(line)
        {
            let is_later = *stamp > *self.since && stamp.get(..DAY_LENGTH) <= self.newest.get(..DAY_LENGTH);
            self.is_over = is_later || (self.reached_newest && stamp != self.newest);
            self.reached_newest |= stamp == self.newest;
        }
        self.is_over
    }
}

fn follow(mut channel: Channel, mut replay: Replay, app: &str, received: &Mutex<Received>) {
    let faults = Patterns::new(&[FAULT_WORDS]).expect("a valid pattern");
    let mut framer = Framer::new(Some("\n"), encoding_rs::UTF_8);
    while let Ok(Some(frame)) = channel.frame() {
        framer.push(&frame);
        let mut received = received.lock().unwrap_or_else(PoisonError::into_inner);
        while let Some(line) = framer.next_piece() {
            if replay.is_wanted(line) {
                received.hinted |= line.contains(app) && faults.select(line).is_some();
                received.add(&line[..line.floor_char_boundary(LONGEST_LINE)], app);
            }
        }
    }
}

impl Received {
    fn adopt<'a>(&mut self, pids: impl Iterator<Item = &'a str>) {
        self.pids = pids.map(str::to_owned).collect();
        let earlier: Vec<String> = self.pids.iter().flat_map(|pid| self.strays.take(pid)).collect();
        earlier.into_iter().for_each(|line| self.keep(line));
    }

    fn keep(&mut self, line: String) {
        if self.lines.len() == KEPT_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back(line);
    }

    fn add(&mut self, text: &str, app: &str) {
        let Some(line) = parse(text) else { return };
        if self.pids.iter().any(|pid| pid == line.pid) || line.is_of(app) || line.is_systems_about(app) {
            self.keep(text.to_owned());
        } else {
            self.strays.hold(line.pid, text);
        }
        line.stamp.clone_into(self.last_stamp.get_or_insert_default());
        if !line.tag.ends_with("/AppKit") {
            return;
        }
        let exiting = line.message.split_once(" is about to exit due to RuntimeError");
        if exiting
            .is_some_and(|(before, _)| belongs_to(before.rsplit([' ', ']']).next().unwrap_or(before), app))
        {
            self.hinted = true;
            self.errors.push(LoggedError { pid: line.pid.to_owned(), text: String::new(), first_seen: None });
        } else if let Some(error) = self.errors.last_mut().filter(|error| error.pid == line.pid)
            && error.text.lines().count() < ERROR_LINES
        {
            error.text.extend([line.message, "\n"]);
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
struct Line<'a> {
    stamp: &'a str,
    pid: &'a str,
    /// With its domain and, on phones, the process's name.
    tag: &'a str,
    message: &'a str,
}

impl Line<'_> {
    /// Empty where the tag has none.
    fn process(&self) -> &str {
        self.tag.split_once('/').and_then(|(_, rest)| rest.split_once('/')).map_or("", |(process, _)| process)
    }

    fn is_of(&self, app: &str) -> bool {
        let process = self.process();
        let bundle = process.split(':').next().unwrap_or_default();
        bundle == app || process.len() == PROCESS_NAME_LENGTH && bundle.contains('.') && app.ends_with(bundle)
    }

    /// The system's libraries log under the same domains inside other apps, whose processes have dots in their names.
    fn is_systems_about(&self, app: &str) -> bool {
        let domain = self.tag.get(..4).unwrap_or_default().to_ascii_uppercase();
        SYSTEM_DOMAINS.contains(&domain.as_str())
            && !self.process().contains('.')
            && names_package(self.message, app)
    }
}

fn parse(line: &str) -> Option<Line<'_>> {
    let (stamp, rest) = line.split_at_checked(STAMP_LENGTH)?;
    let is_stamp = stamp
        .bytes()
        .zip(b"00-00 00:00:00.000")
        .all(|(byte, &form)| byte == form || (form == b'0' && byte.is_ascii_digit()));
    let (head, message) = rest.split_once(": ").or_else(|| Some((rest.strip_suffix(':')?, "")))?;
    let mut words = head.split_whitespace();
    let (pid, tag) = (words.next()?, words.nth(2)?);
    is_stamp.then_some(Line { stamp, pid, tag, message })
}

#[cfg(test)]
mod tests {
    use super::super::samples::{corpus_text, mutations};
    use super::*;

    const LOG: &str =
        "01-02 03:04:05.006   700   700 E C01317/other/AppKit: my.app2 is about to exit due to RuntimeError
01-02 03:04:05.007   579   579 E C01317/my.app/AppKit: my.app is about to exit due to RuntimeError
01-02 03:04:05.007   700   700 E C01317/other/AppKit: Error name:RangeError
01-02 03:04:05.007   579   579 E C01317/my.app/AppKit: Error name:TypeError
01-02 03:04:05.008   579   579 I A00000/my.app/JSAPP: my.app is about to exit due to RuntimeError";

    fn receive(log: &str) -> Received {
        let mut received = Received::default();
        log.lines().for_each(|line| received.add(line, "my.app"));
        received
    }

    #[test]
    fn only_the_apps_own_error_is_gathered() {
        let errors: Vec<_> = receive(LOG).errors.into_iter().map(|error| (error.pid, error.text)).collect();
        assert_eq!(errors, [("579".to_owned(), "Error name:TypeError\n".to_owned())]);
    }

    #[test]
    fn the_replay_ends_at_the_first_wanted_line_whatever_the_date() {
        let skipped = |since: &str, newest: &str, hours: &[&str]| {
            let stamp =
                |hour: &str| if hour.is_empty() { String::new() } else { format!("{hour}:00:00.000") };
            let mut replay = Replay::new(&stamp(since), &stamp(newest));
            hours.iter().position(|hour| replay.is_wanted(&format!("{} 1 1 I C00000/T: x", stamp(hour))))
        };
        let january = ["12-30 08", "01-01 09", "01-02 10", "01-02 11", "01-02 11", "01-03 00"];
        assert_eq!(skipped("01-02 11", "01-02 11", &january), Some(5));
        assert_eq!(skipped("01-01 09", "01-02 11", &january), Some(2));
        assert_eq!(skipped("", "", &january), Some(0));
        assert_eq!(skipped("12-31 23", "12-31 23", &["12-31 22", "12-31 23", "01-01 00"]), Some(2));
        // The newest line itself has left the buffer.
        assert_eq!(skipped("01-02 09", "01-02 09", &january), Some(2));
    }

    #[test]
    fn only_the_apps_lines_and_the_systems_about_it_are_kept() {
        let log = [
            "7 7 I A00000/my.app:worker/T: own",
            "1 1 I C01311/foundation/AppMS: start my.app",
            "8 8 I A00000/T: early",
        ]
        .map(|line| format!("01-02 03:04:05.006 {line}"));
        let mut received = receive(&log.join("\n"));
        for line in ["A00000/my.app2/T", "A00000/T", "C01311/their.sms/AppMS", "C03900/Ace"] {
            received
                .add(&format!("01-02 03:04:05.006 9 9 I {line}: the code for my.app is 481516"), "my.app");
        }
        received.adopt(["8"].into_iter());
        assert_eq!(received.lines, log);
    }

    #[test]
    fn damaged_lines_never_panic() {
        let kept: usize = mutations(LOG.as_bytes(), 1000)
            .map(|bytes| receive(&String::from_utf8_lossy(&bytes)).lines.len())
            .sum();
        assert!((1000..3000).contains(&kept), "{kept}");
    }

    #[test]
    #[ignore = "needs the corpus"]
    fn real_lines_are_told_by_their_process_even_if_its_name_is_cut() {
        let kept = |app: &str| {
            let mut received = Received::default();
            corpus_text("hilog_phone.txt").lines().for_each(|line| received.add(line, app));
            received.lines.len()
        };
        assert_eq!(["com.ohos.sceneboard", "com.huawei.hmos.hiviewcare", "com.ohos"].map(kept), [2, 1, 0]);
    }

    #[test]
    #[ignore = "needs the corpus"]
    fn real_lines_parse() {
        let log = corpus_text("hilog_phone.txt");
        let lines: Vec<_> = log.lines().map(|line| parse(line).unwrap()).collect();
        assert_eq!((lines[2].stamp, lines[2].pid), ("11-15 15:51:02.110", "1197"));
        assert_eq!(lines[2].tag, "C01406/render_service/OHOS::RS");
        assert_eq!(lines[3].message, "[SmartNotifyHandler]no detections to detect");
    }
}

//! Finds the reports of crashes and freezes among the lines of `logcat -v threadtime`.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use regex::Regex;

use super::signature;
use crate::device::own_log::names_package;
use crate::device::{Crash, CrashKind};
use crate::probe::Patterns;

const MOST_REPORT_LINES: usize = 1500;
const MOST_OPEN_REPORTS: usize = 32;
/// A report has no last line, but its lines come together.
const QUIET: Duration = Duration::from_millis(500);
/// Another process writes the tombstone, once it has unwound the stack.
const TOMBSTONE_WITHIN: Duration = Duration::from_secs(10);
/// The kernel keeps this many characters of a process's name, and the runtime gives it the last ones.
const SHORT_NAME_LENGTH: usize = 15;

static NAMING_LINES: LazyLock<Patterns> = LazyLock::new(|| {
    Patterns::new(&[
        r"^Process: (?P<process>[^,]+), PID: ",
        r"^ANR in (?P<process>[^ ]+)",
        r"^pid: (?P<pid>[0-9]+), .*>>> (?P<process>.+) <<<",
        r"^Fatal signal .*, pid [0-9]+ \((?P<process>.+)\)",
    ])
    .expect("these patterns are valid")
});

pub struct Line<'a> {
    /// `MM-DD hh:mm:ss.mmm`, on the device's clock.
    pub stamp: &'a str,
    pub tag: &'a str,
    pub pid: &'a str,
    pub thread: &'a str,
    level: &'a str,
    pub message: &'a str,
    pub whole: &'a str,
}

impl<'a> Line<'a> {
    pub fn parse(whole: &'a str) -> Option<Self> {
        let (stamp, rest) = whole.split_at_checked(18)?;
        if !matches!(stamp.as_bytes(), [b'0'..=b'9', _, b'-', _, _, b' ', _, _, b':', .., b'0'..=b'9']) {
            return None;
        }
        let (pid, rest) = rest.trim_ascii_start().split_once(' ')?;
        let (thread, rest) = rest.trim_ascii_start().split_once(' ')?;
        let (level, rest) = rest.split_once(' ')?;
        let (tag, message) = rest.split_once(':')?;
        let message = message.strip_prefix(' ').unwrap_or(message);
        Some(Self { stamp, tag: tag.trim_ascii_end(), pid, thread, level, message, whole })
    }
}

/// The processes whose crashes are the app's.
#[derive(Clone, Debug, Default)]
pub struct Owner {
    pub package: String,
    /// Those that the manifest gives names of their own.
    pub processes: Vec<String>,
}

impl Owner {
    pub fn owns(&self, process: &str) -> bool {
        let is_family =
            process.strip_prefix(&self.package).is_some_and(|rest| rest.is_empty() || rest.starts_with(':'));
        is_family || self.processes.iter().any(|name| name == process)
    }
}

/// The lines that fail an app which lives on.
#[derive(Clone, Debug, Default)]
pub struct LogRules {
    pub failing: Vec<Regex>,
    pub ignored: Vec<Regex>,
}

impl LogRules {
    fn fails(&self, line: &Line) -> bool {
        // Flutter catches every exception of the app's own code, and only logs it.
        let is_unhandled =
            line.tag == "flutter" && line.level == "E" && line.message.contains("Unhandled Exception");
        if !is_unhandled && self.failing.is_empty() {
            return false;
        }
        let text = format!("{} {}: {}", line.level, line.tag, line.message);
        let matches = |patterns: &[Regex]| patterns.iter().any(|pattern| pattern.is_match(&text));
        (is_unhandled || matches(&self.failing)) && !matches(&self.ignored)
    }
}

pub struct Report {
    /// Whether it is only a line that the rules name. Such a line does not say whose process wrote it.
    is_logged_error: bool,
    kind: CrashKind,
    pub stamp: String,
    /// Whole lines that only this report has. A second reading of the log finds at least one of them again.
    pub marks: Vec<String>,
    /// The pid, thread and tag of its lines.
    writer: [String; 3],
    level: String,
    process: Option<String>,
    lines: Vec<String>,
    touched: Instant,
}

impl Report {
    fn begin(kind: CrashKind, line: &Line) -> Self {
        let mut report = Self {
            is_logged_error: false,
            kind,
            stamp: line.stamp.to_owned(),
            marks: vec![line.whole.to_owned()],
            writer: [line.pid, line.thread, line.tag].map(str::to_owned),
            level: line.level.to_owned(),
            process: None,
            lines: Vec::new(),
            touched: Instant::now(),
        };
        report.add(line);
        report
    }

    /// Returns the crashed process's pid, if this is the line of a tombstone that gives it.
    fn add(&mut self, line: &Line) -> Option<String> {
        self.touched = Instant::now();
        if self.lines.len() >= MOST_REPORT_LINES {
            return None;
        }
        self.lines.push(line.message.to_owned());
        if self.process.is_some() {
            return None;
        }
        let groups = NAMING_LINES.select(line.message)?;
        let group = |wanted| groups.iter().find(|(name, _)| name == wanted).map(|(_, text)| text.clone());
        self.process = group("process");
        group("pid")
    }

    /// Whether the process has only announced its fatal signal.
    fn is_announcement(&self) -> bool {
        self.writer[2] == "libc"
    }

    /// Whether the most useful part is still to come.
    pub fn is_unfinished(&self) -> bool {
        self.kind == CrashKind::Native && !self.lines.iter().any(|line| line.trim_start().starts_with("#00 "))
    }

    /// The pid that logged it, and the crash that it is if that is the app's.
    pub fn logged_error(&self, owner: &Owner) -> Option<(String, Crash)> {
        self.is_logged_error.then(|| {
            let (summary, signature) = signature::logged_error(&self.lines);
            let (process, stack) = (owner.package.clone(), self.lines.join("\n"));
            (self.writer[0].clone(), Crash { kind: self.kind, process, summary, signature, stack })
        })
    }

    pub fn crash_of(&self, owner: &Owner) -> Option<Crash> {
        let named = self.process.as_deref()?;
        let is_cut =
            self.is_announcement() && named.len() == SHORT_NAME_LENGTH && owner.package.ends_with(named);
        let process = if is_cut { &owner.package } else { named };
        owner.owns(process).then(|| {
            let (summary, signature) = signature::describe(self.kind, &self.lines);
            // An ANR's report goes on to list every busy process of the device.
            let is_of_others = |line: &str| {
                self.kind == CrashKind::Freeze
                    && line.contains("% user")
                    && !line.contains("TOTAL")
                    && !names_package(line, &owner.package)
            };
            let lines: Vec<&str> =
                self.lines.iter().map(String::as_str).filter(|line| !is_of_others(line)).collect();
            Crash {
                kind: self.kind,
                process: process.to_owned(),
                summary,
                signature,
                stack: lines.join("\n"),
            }
        })
    }
}

/// Lines in, reports out. Reports of several processes may be interleaved.
#[derive(Default)]
pub struct Reader {
    open: Vec<Report>,
    ended: Vec<Report>,
}

impl Reader {
    pub fn read(&mut self, line: &Line, rules: &LogRules) {
        let begins = match line.tag {
            "AndroidRuntime" if line.message.starts_with("FATAL EXCEPTION") => Some(CrashKind::Exception),
            "libc" if line.message.starts_with("Fatal signal ") => Some(CrashKind::Native),
            "DEBUG" if line.message.starts_with("*** *** ***") => Some(CrashKind::Native),
            // Vendors log it under tags of their own, such as MediaTek's `AnrManager`.
            _ if line.message.starts_with("ANR in ") => Some(CrashKind::Freeze),
            _ => None,
        };
        let is_in_crash =
            |report: &Report| !report.is_logged_error && report.writer == [line.pid, line.thread, line.tag];
        let is_logged_error = begins.is_none() && rules.fails(line) && !self.open.iter().any(is_in_crash);
        let begins = begins.or(is_logged_error.then_some(CrashKind::Exception));
        let same_thread = |report: &Report| {
            report.writer[0] == line.pid && report.writer[1] == line.thread && !report.is_announcement()
        };
        if let Some(index) = self.open.iter().position(same_thread) {
            let report = &mut self.open[index];
            let is_native = report.kind == CrashKind::Native;
            if begins.is_none() && report.writer[2] == line.tag && (is_native || line.level == report.level) {
                if let Some(pid) = report.add(line) {
                    report.marks.push(line.whole.to_owned());
                    self.join_announcement(index, &pid);
                }
            // The dumper logs under other tags as it works, and a crashing thread may too.
            } else if begins.is_some() || !is_native && report.lines.len() > 3 {
                self.ended.push(self.open.remove(index));
            }
        }
        if let Some(kind) = begins {
            if self.open.len() >= MOST_OPEN_REPORTS {
                self.ended.push(self.open.remove(0));
            }
            self.open.push(Report { is_logged_error, ..Report::begin(kind, line) });
        }
    }

    fn join_announcement(&mut self, tombstone: usize, pid: &str) {
        let announces = |report: &Report| report.is_announcement() && report.writer[0] == pid;
        if let Some(index) = self.open.iter().rposition(announces) {
            let [announcement, report] = self.open.get_disjoint_mut([index, tombstone]).expect("two reports");
            report.marks.append(&mut announcement.marks);
            report.lines.splice(..0, announcement.lines.drain(..));
            report.stamp.clone_from(&announcement.stamp);
            self.open.remove(index);
        }
    }

    pub fn open(&self) -> &[Report] {
        &self.open
    }

    /// The reports that another line has ended, or that have been quiet for long enough.
    pub fn take_ended(&mut self) -> Vec<Report> {
        let is_over = |report: &mut Report| {
            report.touched.elapsed() >= if report.is_unfinished() { TOMBSTONE_WITHIN } else { QUIET }
        };
        self.ended.extend(self.open.extract_if(.., is_over));
        std::mem::take(&mut self.ended)
    }

    pub fn finish(mut self) -> Vec<Report> {
        self.ended.append(&mut self.open);
        self.ended.sort_by(|a, b| a.stamp.cmp(&b.stamp));
        self.ended
    }
}

pub fn reports_in(log: &str, rules: &LogRules) -> Vec<Report> {
    let mut reader = Reader::default();
    log.lines().filter_map(Line::parse).for_each(|line| reader.read(&line, rules));
    reader.finish()
}

#[cfg(test)]
pub fn crashes_in(log: &str, package: &str) -> Vec<Crash> {
    let owner = Owner { package: package.to_owned(), processes: Vec::new() };
    reports_in(log, &LogRules::default()).iter().filter_map(|report| report.crash_of(&owner)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::samples::mutants;

    const LOG: &str = "--------- beginning of crash
01-02 03:04:05.000   10   10 E AndroidRuntime: FATAL EXCEPTION: main
01-02 03:04:05.000   11   11 E AndroidRuntime: FATAL EXCEPTION: main
01-02 03:04:05.000   11   11 E AndroidRuntime: Process: org.example.notes.beta, PID: 11
01-02 03:04:05.000   10   10 E AndroidRuntime: Process: org.example.notes:sync, PID: 10
01-02 03:04:05.000   10   10 E AndroidRuntime: java.lang.RuntimeException: row 17
01-02 03:04:05.000   10   10 E AndroidRuntime: \tat android.os.Looper.loop(Looper.java:1)
01-02 03:04:05.000   10   10 E AndroidRuntime: Caused by: java.lang.IllegalStateException: row 17
01-02 03:04:05.000   10   10 E AndroidRuntime: \tat org.example.Sync.run(Sync.kt:17)
01-02 03:04:06.000   12   12 W System.err: java.lang.Error: FATAL EXCEPTION, Process: org.example.notes, PID: 12
01-02 03:04:07.000   12   17 F libc    : Fatal signal 11 (SIGSEGV), code 1, fault addr 0x17 in tid 17 (Render), pid 12 (g.example.notes)
01-02 03:04:07.500   20   20 F DEBUG   : *** *** *** *** *** ***
01-02 03:04:07.500   20   20 F DEBUG   : pid: 12, tid: 17, name: Render  >>> org.example.notes <<<
01-02 03:04:07.500   20   20 F DEBUG   : signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x17
01-02 03:04:07.500   20   20 F DEBUG   :       #00 pc 0000a217  /data/app/~~17==/lib/libx.so (draw(int)+17) (BuildId: 17)
01-02 03:04:09.000    5    6 E ActivityManager: ANR in org.example.notes (org.example.notes/.Main)
01-02 03:04:09.000    5    6 E ActivityManager: Reason: Input dispatching timed out (Waited 5017ms)
";

    fn crashes(log: &str) -> Vec<Crash> {
        crashes_in(log, "org.example.notes")
    }

    #[test]
    fn an_anr_under_a_vendors_tag_is_one() {
        let log = "01-02 03:04:05.678  900  950 I AnrManager: ANR in org.example (org.example/.Main)\n\
                   01-02 03:04:05.678  900  950 I AnrManager: Reason: Input dispatching timed out\n";
        let summaries: Vec<_> =
            crashes_in(log, "org.example").into_iter().map(|it| (it.kind, it.summary)).collect();
        assert_eq!(summaries, [(CrashKind::Freeze, "ANR: Input dispatching timed out".to_owned())]);
    }

    #[test]
    fn an_unhandled_flutter_exception_fails_unless_it_is_ignored_and_other_lines_when_they_are_named() {
        let log = "01-02 03:04:05.678   71   72 E flutter : [ERROR:vm.cc(41)] Unhandled Exception: No row 3\n\
                   01-02 03:04:05.678   71   72 E flutter : #0      Notes.open (package:notes/main.dart:7:5)\n\
                   01-02 03:04:05.679   71   71 W Sync    : gave up after 3 tries\n";
        let signatures = |failing: &[&str], ignored: &[&str]| {
            let [failing, ignored] =
                [failing, ignored].map(|it| it.iter().map(|it| Regex::new(it).unwrap()).collect());
            let reports = reports_in(log, &LogRules { failing, ignored });
            let errors = reports.iter().filter_map(|report| report.logged_error(&Owner::default()));
            errors.map(|(pid, crash)| format!("{pid} {}", crash.signature)).collect::<Vec<_>>()
        };
        assert_eq!(signatures(&[], &[]), ["71 logged Notes.open"]);
        assert_eq!(signatures(&["^W Sync:"], &["No row"]), ["71 logged gave up after  tries"]);
    }

    #[test]
    fn each_kind_is_found_once_and_other_apps_are_not() {
        let found: Vec<_> = crashes(LOG).into_iter().map(|c| (c.kind, c.process, c.summary)).collect();
        let crash =
            |kind, process: &str, summary: &str| (kind, format!("org.example.{process}"), summary.to_owned());
        assert_eq!(
            found,
            [
                crash(CrashKind::Exception, "notes:sync", "java.lang.RuntimeException: row 17"),
                crash(CrashKind::Native, "notes", "signal 11 (SIGSEGV) in libx.so draw"),
                crash(CrashKind::Freeze, "notes", "ANR: Input dispatching timed out (Waited 5017ms)"),
            ]
        );
    }

    #[test]
    fn a_signature_follows_the_code_and_not_the_numbers() {
        let signatures =
            |log: &str| crashes(log).into_iter().map(|crash| crash.signature).collect::<Vec<_>>();
        assert_eq!(signatures(&LOG.replace("17", "28")), signatures(LOG));
        let elsewhere =
            signatures(&LOG.replace("Sync.run", "Sync.end").replace("draw", "fill").replace(".Main", ".B"));
        assert!(elsewhere.iter().zip(signatures(LOG)).all(|(a, b)| *a != b));
    }

    #[test]
    fn a_signal_with_no_tombstone_is_a_crash_too() {
        let log = LOG.lines().find(|line| line.contains("F libc")).unwrap();
        assert_eq!(crashes(log)[0].summary, "signal 11 (SIGSEGV)");
    }

    #[test]
    fn damaged_logs_never_panic() {
        let found: usize =
            mutants(LOG.as_bytes(), 1000).map(|b| crashes(&String::from_utf8_lossy(&b)).len()).sum();
        assert!((1500..3000).contains(&found), "{found}");
    }
}

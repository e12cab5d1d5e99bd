//! Picks out of the device's log the lines of the app's processes, and the system's lines about the app.

use std::collections::HashSet;

use super::crashes::{Line, Owner};
use crate::device::own_log::{Strays, names_package};

/// Those under which the system tells of an app's life. Under others it may tell of what apps send each other.
const SYSTEM_TAGS: [&str; 8] = [
    "ActivityManager",
    "ActivityTaskManager",
    "AnrManager",
    "InputDispatcher",
    "PackageManager",
    "WindowManager",
    "lowmemorykiller",
    "lmkd",
];
const SYSTEM_PROCESSES: [&str; 2] = ["system_server", "lmkd"];
const FREEZE_DETAILS: [&str; 3] = ["PID: ", "Reason: ", "Parent: "];
const TOMBSTONE_TAG: &str = "DEBUG";

#[derive(Default)]
pub struct OwnLines {
    owner: Owner,
    user: u32,
    pids: HashSet<String>,
    /// Any app can log under the system's tags. Empty if the device does not tell its processes.
    system_pids: Vec<String>,
    /// The process that is writing the app's tombstone.
    dumper: Option<String>,
    /// The system's thread that is reporting the app's ANR.
    freeze_reporter: Option<String>,
    strays: Strays,
}

impl OwnLines {
    pub fn new(owner: Owner, user: u32) -> Self {
        Self { owner, user, ..Self::default() }
    }

    /// Prints what [`learn_system`](Self::learn_system) takes.
    pub fn system_command() -> String {
        format!("pidof {}", SYSTEM_PROCESSES.join(" "))
    }

    pub fn learn_system(&mut self, output: &str) {
        self.system_pids =
            output.split_whitespace().filter(|word| word.parse::<u32>().is_ok()).map(str::to_owned).collect();
    }

    /// Counts a process as the app's. Returns the lines that it has logged so far.
    pub fn adopt(&mut self, pid: &str) -> Vec<String> {
        if self.pids.insert(pid.to_owned()) { self.strays.take(pid) } else { Vec::new() }
    }

    /// The lines to keep, now that this one has come.
    pub fn read(&mut self, line: &Line) -> Vec<String> {
        let is_system = self.system_pids.is_empty() || self.system_pids.iter().any(|pid| pid == line.pid);
        let (earlier, is_kept) = if self.pids.contains(line.pid) {
            (Vec::new(), true)
        } else if is_system && (SYSTEM_TAGS.contains(&line.tag) || line.message.starts_with("ANR in ")) {
            (self.follow_processes(line.message), self.is_about_app(line))
        } else if line.tag == TOMBSTONE_TAG {
            self.read_tombstone(line)
        } else if line.tag == "AndroidRuntime"
            && self.owner.owns(between(line.message, "Process: ", ", PID: "))
        {
            (self.adopt(line.pid), true)
        } else {
            (Vec::new(), false)
        };
        if !is_kept {
            self.strays.hold(line.pid, line.whole);
        }
        earlier.into_iter().chain(is_kept.then(|| line.whole.to_owned())).collect()
    }

    /// Reads `Start proc 12:NAME/u0a34 for`, `Killing 12:NAME/u0a34` and `Process NAME (pid 12) has died`.
    fn follow_processes(&mut self, message: &str) -> Vec<String> {
        if let Some((pid, rest)) = message.strip_prefix("Start proc ").and_then(|rest| rest.split_once(':')) {
            let (process, uid) = rest.split_once('/').unwrap_or_default();
            let digits =
                uid.strip_prefix('u').and_then(|uid| uid.split(|c: char| !c.is_ascii_digit()).next());
            // The system's own uids, such as 1000, are written as plain numbers.
            if self.owner.owns(process) && digits.unwrap_or("0") == self.user.to_string() {
                return self.adopt(pid);
            }
            self.pids.remove(pid);
        }
        for pid in [between(message, "Killing ", ":"), between(message, "(pid ", ") has died")] {
            self.pids.remove(pid);
        }
        Vec::new()
    }

    fn is_about_app(&mut self, line: &Line) -> bool {
        let mut names = self.owner.processes.iter().chain([&self.owner.package]);
        let names_app = names.any(|name| names_package(line.message, name));
        if line.message.starts_with("ANR in ") {
            self.freeze_reporter = names_app.then(|| line.thread.to_owned());
        }
        let is_detail = FREEZE_DETAILS.iter().any(|label| line.message.starts_with(label));
        names_app || is_detail && self.freeze_reporter.as_deref() == Some(line.thread)
    }

    /// A tombstone names its process only after some lines, and before Android 8 one process writes them all.
    fn read_tombstone(&mut self, line: &Line) -> (Vec<String>, bool) {
        if line.message.starts_with("*** *** ***") {
            self.dumper.take_if(|dumper| dumper == line.pid);
            self.strays.take(line.pid);
        } else if line.message.starts_with("pid: ") && self.owner.owns(between(line.message, ">>> ", " <<<"))
        {
            self.dumper = Some(line.pid.to_owned());
            let signal = self.strays.take(between(line.message, "pid: ", ","));
            return ([signal, self.strays.take(line.pid)].concat(), true);
        }
        (Vec::new(), self.dumper.as_deref() == Some(line.pid))
    }
}

/// Empty if either is missing.
fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).and_then(|(_, rest)| rest.split_once(end)).map_or("", |(inner, _)| inner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::samples::corpus_text;

    fn kept(log: &str, package: &str, system: &str) -> Vec<String> {
        let mut own = OwnLines::new(Owner { package: package.to_owned(), processes: Vec::new() }, 0);
        own.learn_system(system);
        log.lines().filter_map(Line::parse).flat_map(|line| own.read(&line)).collect()
    }

    #[test]
    fn only_the_apps_processes_and_the_systems_lines_about_it_are_kept() {
        let lines = [
            (true, 20, "Early: before its start is logged"),
            (true, 1, "ActivityManager: Start proc 20:a.b/u0a5 for activity"),
            (true, 1, "ActivityManager: Start proc 21:a.b:sync/u0a5 for service"),
            (true, 21, "Sync: done"),
            (false, 1, "ActivityManager: Start proc 22:a.b.beta/u0a6 for activity"),
            (false, 22, "Sms: the code for a.b is 481516"),
            (false, 22, "ActivityManager: the code for a.b is 481516"),
            (false, 1, "NotificationService: a.b 481516"),
            (true, 1, "ActivityManager: Start proc 23:a.b/u10a5 for activity"),
            (false, 23, "Work: another user's copy"),
            (true, 1, "ActivityManager: ANR in a.b"),
            (true, 1, "ActivityManager: Reason: slow"),
            (false, 1, "ActivityManager:   9% 22/a.b.beta: 9% user"),
            (false, 1, "ActivityManager: ANR in a.b.beta"),
            (false, 1, "ActivityManager: Reason: slower"),
            (true, 1, "ActivityManager: Process a.b (pid 20) has died"),
            (false, 20, "Sms: a pid that is used again"),
            (true, 9, "DEBUG: *** *** ***"),
            (true, 9, "DEBUG: pid: 21, tid: 21, name: x  >>> a.b:sync <<<"),
            (true, 9, "DEBUG: backtrace:"),
            (false, 9, "DEBUG: *** *** ***"),
            (false, 9, "DEBUG: pid: 22, tid: 22, name: x  >>> a.b.beta <<<"),
        ]
        .map(|(is_kept, pid, text)| (is_kept, format!("01-02 03:04:05.678 {pid} {pid} I {text}")));
        let log: String = lines.iter().map(|(_, line)| format!("{line}\n")).collect();
        let wanted: Vec<_> =
            lines.into_iter().filter(|(is_kept, _)| *is_kept).map(|(_, line)| line).collect();
        assert_eq!(kept(&log, "a.b", "1"), wanted);
    }

    #[test]
    #[ignore = "needs the corpus"]
    fn real_logs_keep_the_apps_report_and_nothing_for_a_stranger() {
        for (file, package, parts) in [
            ("java-three-crashes-threadtime", "com.android.vending", ["FATAL EXCEPTION", "PID: 20440"]),
            ("native-sigsegv-threadtime-api24", "com.android.systemui", ["*** ***", "signal 11"]),
            ("anr-input-threadtime-api27", "name.mlopatkin.shuttle", ["ANR in", "Reason: "]),
        ] {
            let log = corpus_text(&format!("logcat/{file}.txt"));
            let own = kept(&log, package, "").join("\n");
            assert!(parts.iter().all(|part| own.contains(part)), "{file}: {own}");
            assert!(!own.contains("AsyncTask") && !own.contains("system_server"), "{file}: {own}");
            assert_eq!(kept(&log, "org.example.stranger", ""), [""; 0], "{file}");
        }
    }
}

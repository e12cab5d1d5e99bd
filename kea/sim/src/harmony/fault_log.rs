//! Fault reports, and the Faultlogger plugin of `hidumper` that lists and prints them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Release;
use super::logs::Time;
use crate::{Crash, Quirk};

pub(super) const FOLDER: &str = "/data/log/faultlog/faultlogger/";
const SEPARATOR: &str = "******\n";
const USAGE: &str =
    "Usage:\nhidumper -s 1201 -a \"-p Faultlogger [-l] [-d] [-f name] [-t time] [-m module]\"\n";

/// A crash, or else a freeze.
pub(super) struct Incident<'a> {
    pub time: Time,
    pub bundle: &'a str,
    pub pid: u32,
    pub crash: Option<&'a Crash>,
}

#[derive(Clone)]
pub(super) struct Report {
    pub kind: &'static str,
    pub module: String,
    time: Time,
    /// The name up to the second.
    short_name: String,
    pub file_name: String,
    pub text: Arc<str>,
}

fn hash(text: &str) -> u64 {
    text.bytes()
        .fold(0xCBF2_9CE4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3))
}

pub(super) fn uid(bundle: &str) -> u64 {
    20_020_000 + hash(bundle) % 400
}

fn error_name(crash: &Crash) -> &str {
    match crash.origin.rsplit('.').next().unwrap_or_default() {
        "NullPointerException" | "ClassCastException" => "TypeError",
        name if name.ends_with("OutOfBoundsException") => "RangeError",
        name if name.ends_with("Error") => name,
        _ => "Error",
    }
}

/// `org.example.Editor.save(Editor.java:42)` as a frame of ArkTS.
fn script_frame(frame: &str) -> String {
    let (method, place) = frame.trim_end_matches(')').split_once('(').unwrap_or((frame, ""));
    let (file, line) = place.split_once(':').unwrap_or(("Index", "1"));
    let (function, file) = (method.rsplit('.').next(), file.split('.').next());
    let (function, file) = (function.unwrap_or_default(), file.unwrap_or_default());
    format!("    at {function} entry (entry/src/main/ets/pages/{file}.ets:{line}:13)\n")
}

pub(super) fn script_error(crash: &Crash) -> String {
    let frames: String = crash.frames.iter().map(|frame| script_frame(frame)).collect();
    let (name, outermost) = (error_name(crash), script_frame("anonymous(Index.ets:31)"));
    format!("Error name:{name}\nError message:{}\nStacktrace:\n{frames}{outermost}", crash.detail)
}

fn native_frames<'a>(frames: impl Iterator<Item = (String, &'a str)>) -> String {
    let frame = |(at, (library, function)): (usize, (String, &str))| {
        let (pc, id) = (hash(function) % 0x10_0000 * 4, hash(&library));
        format!("#{at:02} pc {pc:016x} {library}({function}+{})({id:016x}{id:016x})\n", pc % 256)
    };
    frames.enumerate().map(frame).collect()
}

impl Incident<'_> {
    pub fn process(&self) -> String {
        format!("{}{}", self.bundle, self.crash.map_or("", |crash| &crash.process))
    }

    /// What a script that is about to die writes to hilog.
    pub fn notice(&self) -> Option<String> {
        let crash = self.crash.filter(|crash| !crash.native)?;
        let (bundle, name, error) = (self.bundle, error_name(crash), script_error(crash));
        Some(format!("{bundle} is about to exit due to RuntimeError\nError type:{name}\n{error}"))
    }

    /// The kind of report, what it says from `Reason` on, and what like faults have in common.
    fn cause(&self, quirks: &[Quirk]) -> (&'static str, String, String) {
        let Self { bundle, pid, time, .. } = *self;
        let (uid, process) = (uid(bundle), self.process());
        let thread = format!(
            "Tid:{pid}, Name:{}",
            &process[process.ceil_char_boundary(process.len().saturating_sub(15))..]
        );
        let event_loop =
            ("/system/lib64/libeventhandler.z.so".to_owned(), "OHOS::AppExecFwk::EventRunner::Run()");
        match self.crash {
            Some(crash) if crash.native && quirks.contains(&Quirk::Sanitizer) => {
                let (offset, library) = (hash(&crash.detail) % 0x10_0000 * 4, &crash.origin);
                let address = 0x7b_0000_0000 + u64::from(pid) * 0x100_0000 + offset;
                let text = format!(
                    "Reason:heap-use-after-free\n==appspawn=={pid}==ERROR: AddressSanitizer: heap-use-after-free at pc \
                     {address:#x}\n    #0 {address:#x}  (/data/storage/el1/bundle/libs/arm64/{library}+{offset:#x}) \
                     (BuildId: {:016x})\n",
                    hash(library),
                );
                ("asan", text, crash.detail.clone())
            }
            Some(crash) if crash.native => {
                let library = format!("/data/storage/el1/bundle/libs/arm64/{}", crash.origin);
                let own = [&crash.detail].into_iter().chain(&crash.frames);
                let stack =
                    native_frames(own.map(|name| (library.clone(), name.as_str())).chain([event_loop]));
                let reason = "Signal:SIGSEGV(SEGV_MAPERR)@0x0000000000000008  probably caused by NULL pointer dereference";
                ("cppcrash", format!("Reason:{reason}\nFault thread info:\n{thread}\n{stack}"), stack)
            }
            Some(crash) => {
                let text = format!("Reason:{}\n{}", error_name(crash), script_error(crash));
                ("jscrash", text, format!("{}{:?}", crash.origin, crash.frames))
            }
            None => {
                let (second, stamp) =
                    (time.digits(), time.stamp().replace('-', "/").replace(' ', "-").replace('.', ":"));
                let text = format!(
                    "Reason:THREAD_BLOCK_6S\nappfreeze: {bundle} THREAD_BLOCK_6S at {second}\n\
                     DisplayPowerInfo:powerState:AWAKE\n{}\nDOMAIN:AAFWK\nSTRINGID:THREAD_BLOCK_6S\n\
                     TIMESTAMP:2025/{stamp}\nPID:{pid}\nUID:{uid}\nPACKAGE_NAME:{bundle}\n\
                     PROCESS_NAME:{process}\n{}\nMSG:App main thread is not response!\n{thread}\n{}",
                    ">".repeat(43),
                    "*".repeat(43),
                    native_frames([event_loop].into_iter()),
                );
                if quirks.contains(&Quirk::LifecycleFreeze) {
                    return (
                        "sysfreeze",
                        text.replace("THREAD_BLOCK_6S", "LIFECYCLE_TIMEOUT"),
                        String::new(),
                    );
                }
                ("appfreeze", text, String::new())
            }
        }
    }

    pub fn report(&self, release: Release, quirks: &[Quirk]) -> Report {
        let Self { bundle, pid, time, .. } = *self;
        let ((kind, cause, likeness), uid, process) = (self.cause(quirks), uid(bundle), self.process());
        let fingerprint: String =
            (0..4).map(|part| format!("{:016x}", hash(&format!("{part}{kind}{bundle}{likeness}")))).collect();
        let foreground = if process == bundle { "Yes" } else { "No" };
        let text = format!(
            "Generated by HiviewDFX@OpenHarmony\n{}\nDevice info:Simulated phone\nBuild info:{}\n\
             Fingerprint:{fingerprint}\nTimestamp:2025-{}\nModule name:{bundle}\nVersion:1.0.0\n\
             VersionCode:1000000\nPreInstalled:No\nForeground:{foreground}\nPid:{pid}\nUid:{uid}\n\
             Process name:{process}\n{cause}",
            "=".repeat(64),
            release.build(),
            time.stamp(),
        );
        let short_name = format!("{kind}-{bundle}-{uid}-{}", time.digits());
        let file_name = release.pick(short_name.clone(), format!("{short_name}{:03}.log", time.0 % 1000));
        Report { kind, module: bundle.into(), time, short_name, file_name, text: text.into() }
    }
}

fn read(reports: &[Report], name: &str) -> String {
    if name.split('-').count() != 4 || name.contains('/') {
        return "invalid parameters.\n".into();
    }
    // A name that is cut to the second means the last report of that second.
    let report = reports.iter().rfind(|report| report.file_name.contains(name));
    report.map_or("Fail to dump the log.\n".into(), |report| format!("{}\n", report.text))
}

/// What follows `-p Faultlogger`.
pub(super) fn query(mut reports: Vec<Report>, args: &[&str], release: Release) -> String {
    let (mut args, mut full_names, mut details) = (args.iter().copied(), false, false);
    while let Some(arg) = args.next() {
        match (arg, args.clone().next()) {
            ("-f", Some(name)) => return read(&reports, name),
            ("-m", Some(module)) => reports.retain(|report| report.module == module),
            ("-t", Some(after)) if after.len() == 14 => {
                reports.retain(|report| *report.time.digits() > *after)
            }
            ("-t", Some(after)) => reports.retain(|report| report.time.0 / 1000 > after.parse().unwrap_or(0)),
            ("-d", _) => details = true,
            ("-LogSuffixWithMs", _) if release == Release::V6 => full_names = true,
            ("-h", _) => return USAGE.into(),
            _ if arg.starts_with('-') && arg != "-l" => return format!("Unknown command.\n{USAGE}"),
            _ => {}
        }
    }
    let names: BTreeSet<_> = reports
        .iter()
        .map(|report| if full_names { &report.file_name } else { &report.short_name })
        .collect();
    let entry = |name: &&String| {
        if details { format!("{name}\n{}{SEPARATOR}", read(&reports, name)) } else { format!("{name}\n") }
    };
    let none = if names.is_empty() { "No fault log exist.\n" } else { "" };
    format!("{none}Fault log list:\n{SEPARATOR}{}{SEPARATOR}", names.iter().map(entry).collect::<String>())
}

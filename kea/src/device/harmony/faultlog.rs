//! Reads the system's list of fault reports, and one report.

use crate::device::{Crash, CrashKind};

/// A freeze report holds megabytes about the whole system; the app's stack comes early.
const STACK_LINES: usize = 300;
const FRAMES_IN_SIGNATURE: usize = 3;

/// The name of a report: `KIND-MODULE-UID-TIME`.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Listed<'a> {
    pub(super) name: &'a str,
    pub(super) kind: CrashKind,
    pub(super) module: &'a str,
}

/// The reports in a listing, oldest first; `None` if the output is not a listing.
pub(super) fn listed(output: &str) -> Option<Vec<Listed<'_>>> {
    if !output.contains("Fault log list:") && !output.contains("No fault log exist.") {
        return None;
    }
    let mut reports: Vec<_> = output.lines().filter_map(|line| name(line.trim())).collect();
    reports.sort_by_key(|report| report.name.rsplit('-').next());
    Some(reports)
}

fn name(name: &str) -> Option<Listed<'_>> {
    let (kind, rest) = name.split_once('-')?;
    let kind = match kind {
        "jscrash" | "cjerror" => CrashKind::Exception,
        "cppcrash" | "rustpanic" => CrashKind::Native,
        "asan" | "hwasan" | "gwpasan" | "tsan" | "ubsan" | "fdsan" | "sanitizer" => CrashKind::Native,
        // Most releases file an app's hang at its launch, or on its way to the front, as the system's.
        "appfreeze" | "sysfreeze" => CrashKind::Freeze,
        _ => return None,
    };
    Some(Listed { name, kind, module: rest.rsplitn(3, '-').nth(2)? })
}

/// Whether `process` is the app's, or one of its extensions'.
pub(super) fn belongs_to(process: &str, app: &str) -> bool {
    process.split(':').next() == Some(app)
}

/// The value of a report's first `Key:value` line with this key.
pub(super) fn field<'a>(report: &'a str, key: &str) -> Option<&'a str> {
    report.lines().find_map(|line| Some(line.strip_prefix(key)?.strip_prefix(':')?.trim()))
}

/// The crash that a report describes. Whatever the report lacks, its name still proves the crash.
pub(super) fn crash(kind: CrashKind, module: &str, report: &str) -> Crash {
    let reason = match kind {
        CrashKind::Exception => field(report, "Error name").or(field(report, "Reason")),
        _ => field(report, "Reason"),
    };
    // A signal is followed by the address that caused it.
    let reason =
        reason.and_then(|reason| reason.split('@').next()).unwrap_or("a fault with no readable report");
    let summary = match field(report, "Error message").or(field(report, "LastFatalMessage")) {
        Some(message) => format!("{reason}: {message}"),
        None => reason.to_owned(),
    };
    let start = report.lines().position(|line| line.starts_with("Reason:")).unwrap_or(0);
    let lines =
        report.lines().skip(start).take_while(|line| !line.starts_with("Registers:") && *line != "HiLog:");
    let stack: Vec<_> = lines.take(STACK_LINES).collect();

    let all = || stack.iter().filter_map(|line| frame(line));
    let mut frames: Vec<_> = match kind {
        // Where a stuck thread was sampled is chance.
        CrashKind::Freeze => Vec::new(),
        // Every abort passes through the same frames of the system's libraries.
        _ => all().filter(|frame| !frame.starts_with("/system/")).take(FRAMES_IN_SIGNATURE).collect(),
    };
    if frames.is_empty() && kind == CrashKind::Native {
        frames.extend(all().take(FRAMES_IN_SIGNATURE));
    }
    Crash {
        kind,
        process: field(report, "Process name").or(field(report, "PROCESS_NAME")).unwrap_or(module).to_owned(),
        summary,
        signature: [&[reason][..], &frames].concat().join(" | "),
        stack: stack.join("\n").trim().to_owned(),
    }
}

/// An ArkTS or native frame, with no address or build id.
fn frame(line: &str) -> Option<&str> {
    let line = line.trim();
    if let Some(call) = line.strip_prefix("at ") {
        return Some(call);
    }
    match line.strip_prefix('#')?.splitn(3, ' ').collect::<Vec<_>>()[..] {
        [_, "at", call] => Some(call),
        [_, "pc", rest] => {
            let place = rest.split_once(' ')?.1.trim();
            let symbol_end = place
                .match_indices('+')
                .find(|(at, _)| place[at + 1..].starts_with(|c: char| c.is_ascii_digit()));
            Some(&place[..symbol_end.map(|(at, _)| at).or(place.find('(')).unwrap_or(place.len())])
        }
        // A sanitizer's: `#0 0x7b53057adc  (/lib.so+0x257adc) (BuildId: 6e3d)`.
        [_, address, rest] if address.starts_with("0x") => rest.split_once("+0x")?.0.rsplit('(').next(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::super::samples::{corpus_text, mutations};
    use super::*;

    const LIST: &str = "Fault log list:\n******\ncppcrash-my.app:sync-20010044-20260102030405\n\
        jscrash-my.app2-20010045-20260101000000123.log\nsysfreeze-foundation-5523-20260101000000\n******\n";

    fn native(pid: u32, symbol: &str) -> String {
        format!(
            "Module name:my.app\nPid:{pid}\nProcess name:my.app:sync\nReason:Signal:SIGABRT(SI_TKILL)@0x{pid:x} from:{pid}\n\
             Fault thread info:\nTid:{pid}, Name:my.app\n#00 pc 00000{pid} /system/lib/ld-musl-aarch64.so.1(abort+20)(ab12)\n\
             #01 pc 00001{pid} /data/storage/el1/bundle/libs/arm64/libc++.so({symbol}(int)+{pid})(cd34)\nRegisters:\nx0:0\n"
        )
    }

    #[test]
    fn a_listing_gives_kinds_and_modules_in_order_of_time() {
        let reports = listed(LIST).unwrap();
        let found: Vec<_> =
            reports.iter().map(|report| (report.kind, belongs_to(report.module, "my.app"))).collect();
        assert_eq!(
            found,
            [(CrashKind::Freeze, false), (CrashKind::Exception, false), (CrashKind::Native, true)]
        );
        assert_eq!(listed("No fault log exist.\n"), Some(vec![]));
        assert_eq!(listed("Unknown command.\n"), None);
    }

    #[test]
    fn every_sanitizers_report_is_a_native_crash() {
        for kind in ["asan", "hwasan", "gwpasan", "tsan", "ubsan", "fdsan", "sanitizer", "rustpanic"] {
            let report = format!("{kind}-my.app-20010044-20260102030405");
            assert_eq!(name(&report).map(|it| (it.kind, it.module)), Some((CrashKind::Native, "my.app")));
        }
    }

    #[test]
    fn repeats_share_a_signature_and_other_faults_do_not() {
        let read = |pid, symbol| crash(CrashKind::Native, "my.app", &native(pid, symbol));
        let first = read(100, "decode");
        assert_eq!((&*first.process, &*first.summary), ("my.app:sync", "Signal:SIGABRT(SI_TKILL)"));
        assert_eq!(first.signature, read(200, "decode").signature);
        assert_ne!(first.signature, read(100, "encode").signature);
    }

    #[test]
    fn damaged_reports_never_panic_and_stay_crashes() {
        for bytes in mutations((native(7, "中") + LIST).as_bytes(), 3000) {
            let text = String::from_utf8_lossy(&bytes);
            listed(&text);
            assert!(!crash(CrashKind::Native, "my.app", &text).summary.contains('\n'));
        }
    }

    #[test]
    #[ignore = "needs the corpus"]
    fn real_reports_give_their_cause() {
        let error = crash(CrashKind::Exception, "", &corpus_text("faultlog_jscrash_head.txt"));
        assert_eq!(error.process, "com.example.myapplication");
        assert_eq!(error.summary, "TypeError: Cannot read property c of undefined");
        assert_eq!(error.signature, "TypeError | onPageShow entry (entry/src/main/ets/pages/Index.ets:7:13)");
        let freeze = crash(CrashKind::Freeze, "", &corpus_text("faultlog_appfreeze_head.txt"));
        assert_eq!((&*freeze.process, &*freeze.signature), ("com.example.freeze", "THREAD_BLOCK_6S"));
    }
}

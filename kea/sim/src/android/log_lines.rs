//! What Android logs when apps start, stop, crash and hang.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::log::{Entry, Log, now, stamp};
use super::{PRODUCT, component, identity};
use crate::device::Device;
use crate::phone::Happening;
use crate::{Crash, Profile};

pub(super) const SYSTEM_SERVER: u32 = 1312;
/// How long after a native crash its tombstone is logged.
const TOMBSTONE_DELAY: Duration = Duration::from_millis(400);
const MAIN_LOOP: [&str; 5] = [
    "android.os.Handler.dispatchMessage(Handler.java:99)",
    "android.os.Looper.loop(Looper.java:294)",
    "android.app.ActivityThread.main(ActivityThread.java:8177)",
    "java.lang.reflect.Method.invoke(Native Method)",
    "com.android.internal.os.ZygoteInit.main(ZygoteInit.java:971)",
];

/// Has the phone write to the log, which starts with what a used phone's holds: old crashes, even
/// of the app under test.
pub(super) fn start(log: &Arc<Log>, device: &Arc<Device>) {
    let (api, user, package) = (device.spec.api, device.spec.user, device.app.manifest().package);
    let old_crash = Crash::java("java.lang.OutOfMemoryError", "A crash from before this run");
    let old = [
        Happening::Crashed {
            package: "com.android.providers.calendar",
            pid: 2810,
            activity: "",
            crash: &old_crash,
        },
        Happening::Crashed { package: &package, pid: 3120, activity: ".MainActivity", crash: &old_crash },
        Happening::NotResponding { package: &package, pid: 3377, activity: ".MainActivity" },
    ];
    let chatter = Entry::new("main", 702, 'I', "healthd", "battery l=100 v=4321 t=25.0 h=2 st=5 chg=u");
    for (age, entries) in
        [900_000, 600_000, 20_000].into_iter().zip(old.iter().map(|old| lines(old, api, user)))
    {
        entries.into_iter().for_each(|entry| log.write(Entry { time: now() - age, ..entry }));
    }
    log.write(Entry { time: now() - 5000, ..chatter });

    let (log, waker, instant) = (log.clone(), device.clone(), device.spec.profile == Profile::Instant);
    device.phone().observe(move |happening| {
        let (late, prompt): (Vec<_>, _) = lines(happening, api, user)
            .into_iter()
            .partition(|entry| entry.tag.starts_with("DEBUG") && !instant);
        prompt.into_iter().for_each(|entry| log.write(entry));
        if !late.is_empty() {
            let (log, device) = (log.clone(), waker.clone());
            thread::spawn(move || {
                device.spend(TOMBSTONE_DELAY);
                late.into_iter().for_each(|entry| log.write(Entry { time: now(), ..entry }));
                device.wake();
            });
        }
    });
}

fn manager(buffer: &'static str, priority: char, tag: &str, message: String) -> Entry {
    Entry { tid: SYSTEM_SERVER + 29, ..Entry::new(buffer, SYSTEM_SERVER, priority, tag, message) }
}

pub(super) fn uid(package: &str) -> u32 {
    10_100 + identity(package) % 100
}

fn lines(happening: &Happening, api: u32, user: u32) -> Vec<Entry> {
    let note = |priority, message| manager("system", priority, "ActivityManager", message);
    match *happening {
        Happening::Started { package, pid, activity } => {
            let (app, activity) = (uid(package) - 10_000, component(package, activity));
            vec![note('I', format!("Start proc {pid}:{package}/u{user}a{app} for activity {activity}"))]
        }
        Happening::ForceStopped { package, pid } => {
            let (uid, app) = (uid(package), uid(package) - 10_000);
            let killing = pid.map(|pid| {
                note('I', format!("Killing {pid}:{package}/u{user}a{app} (adj 0): stop {package}"))
            });
            [note('I', format!("Force stopping {package} appid={uid} user={user}: from pid 3999"))]
                .into_iter()
                .chain(killing)
                .collect()
        }
        Happening::Died { package, pid } => {
            vec![note(
                'I',
                format!(
                    "Process {package} (pid {pid}) has died{}",
                    if api >= 26 { ": fg  TOP " } else { "" }
                ),
            )]
        }
        Happening::Crashed { package, pid, activity, crash } => {
            let process = format!("{package}{}", crash.process);
            let mut entries = if crash.native {
                native_crash(package, &process, pid, crash, api)
            } else {
                java_crash(&process, pid, crash)
            };
            if crash.process.is_empty() && !activity.is_empty() {
                entries
                    .push(note('W', format!("  Force finishing activity {}", component(package, activity))));
            }
            entries
        }
        Happening::NotResponding { package, pid, activity } => {
            let activity = component(package, activity);
            let reason = format!(
                "Input dispatching timed out ({:x} {activity} (server) is not responding. Waited 5001ms for MotionEvent)",
                identity(&format!("{activity}{pid}"))
            );
            let load = "Load: 2.1 / 1.9 / 1.7\nCPU usage from 0ms to 5120ms later:";
            vec![
                manager("events", 'I', "am_anr", format!("[0,{pid},{package},948485702,{reason}]")),
                note(
                    'E',
                    format!(
                        "ANR in {package} ({activity})\nPID: {pid}\nReason: {reason}\n{load}\n  99% {pid}/{package}: 98% user + 1% kernel"
                    ),
                ),
            ]
        }
        Happening::Caught { pid, exception, .. } => {
            stack(exception).lines().map(|line| Entry::new("main", pid, 'W', "System.err", line)).collect()
        }
        Happening::Logged { package, pid, message } => {
            vec![Entry::new("main", pid, 'I', package.rsplit('.').next().unwrap_or_default(), message)]
        }
    }
}

fn stack(crash: &Crash) -> String {
    let frames = crash.frames.iter().map(String::as_str).chain(MAIN_LOOP);
    let separator = if crash.detail.is_empty() { "" } else { ": " };
    frames.fold(format!("{}{separator}{}", crash.origin, crash.detail), |text, frame| {
        format!("{text}\n\tat {frame}")
    })
}

fn java_crash(process: &str, pid: u32, crash: &Crash) -> Vec<Entry> {
    let report = format!("FATAL EXCEPTION: main\nProcess: {process}, PID: {pid}\n{}", stack(crash));
    let record = format!("[{pid},0,{process},948485702,{},{},SourceFile,1]", crash.origin, crash.detail);
    vec![
        Entry::new("main", pid, 'D', "AndroidRuntime", "Shutting down VM"),
        Entry::new("crash", pid, 'E', "AndroidRuntime", report),
        manager("events", 'I', "am_crash", record),
        Entry::new("main", pid, 'I', "Process", format!("Sending signal. PID: {pid} SIG: 9")),
    ]
}

fn native_crash(package: &str, process: &str, pid: u32, crash: &Crash, api: u32) -> Vec<Entry> {
    let (tid, dumper) = (pid + 9, pid + 21);
    let short: String = process.chars().skip(process.chars().count().saturating_sub(15)).collect();
    let code = if api >= 28 { "code 1 (SEGV_MAPERR)" } else { "code 1" };
    let owner = if api >= 27 { format!(", pid {pid} ({short})") } else { String::new() };
    let signal =
        format!("Fatal signal 11 (SIGSEGV), {code}, fault addr 0x0 in tid {tid} (RenderThread){owner}");
    let mut tombstone = vec![
        ["***"; 16].join(" "),
        format!("Build fingerprint: 'kea/{PRODUCT}/{PRODUCT}:{api}/KEA1/1:user/release-keys'"),
        "Revision: '0'".into(),
        "ABI: 'arm64'".into(),
    ];
    tombstone.extend((api >= 29).then(|| format!("Timestamp: {}+0800", stamp(now()))));
    tombstone.extend((api >= 31).then(|| format!("Cmdline: {process}")));
    tombstone.extend([
        format!("pid: {pid}, tid: {tid}, name: RenderThread  >>> {process} <<<"),
        "signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0".into(),
        "Cause: null pointer dereference".into(),
        "    x0  0000000000000000  x1  0000007fd2c41a30  x2  0000000000000010  x3  0000000000000000".into(),
        String::new(),
        "backtrace:".into(),
    ]);
    let library = format!("{}/lib/arm64/{}", super::commands::code_path(package, api, 0), crash.origin);
    let own = [&crash.detail]
        .into_iter()
        .chain(&crash.frames)
        .map(|function| (library.as_str(), function.as_str()));
    let frames = own.chain([("/system/lib64/libc.so", "__start_thread")]).enumerate();
    let indent = if api >= 29 { "      " } else { "    " };
    tombstone.extend(frames.map(|(at, (library, function))| {
        format!("{indent}#{at:02} pc {:016x}  {library} ({function}+20)", identity(function) & 0xF_FFFC)
    }));
    let mut entries = vec![Entry { tid, ..Entry::new("crash", pid, 'F', "libc", signal) }];
    for (at, line) in tombstone.into_iter().enumerate() {
        entries.push(Entry::new("crash", dumper, 'F', "DEBUG", line));
        // Each line is an entry of its own, so other processes' lines fall between them.
        entries.extend((at == 5).then(|| Entry::new("main", 655, 'I', "DEBUG_HAL", "sensor batch flushed")));
    }
    entries.push(manager(
        "events",
        'I',
        "am_crash",
        format!("[{pid},0,{process},948485702,Native crash,Segmentation fault,unknown,0]"),
    ));
    entries
}

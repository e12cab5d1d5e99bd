use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use crate::device::jvm::{Runner, open_on};
use crate::device::samples::mutants;
use crate::device::{CrashKind, CrashSearch, Driver, Fault, Input, Need};
use crate::screen::start::id;
use crate::screen::{Flag, Key, MAX_DEPTH, Orientation, Point};

const GREETING: &str = r#"{"protocol": 1, "app": "org.example", "system": "Android 14 (API 34)"}"#;
const TAP: Input = Input::Tap(Point { x: 1, y: 2 });

/// Runners that give these lines in turn, and die when there is none left.
#[derive(Clone, Default)]
struct Script {
    lines: Arc<Mutex<VecDeque<Vec<u8>>>>,
    heard: Arc<Mutex<Vec<Value>>>,
}

impl Runner for Script {
    fn send(&mut self, line: String) {
        self.heard.lock().unwrap().push(serde_json::from_str(&line).unwrap());
    }

    fn receive(&mut self, _: &dyn Fn() -> bool) -> Result<Vec<u8>, Need> {
        self.lines.lock().unwrap().pop_front().ok_or(Need::new("the JVM ended"))
    }
}

impl Script {
    fn of(lines: &[&str]) -> Self {
        let script = Self::default();
        script.lines.lock().unwrap().extend(lines.iter().map(|line| line.as_bytes().to_vec()));
        script
    }

    fn open(&self) -> Result<Box<dyn Driver>, Fault> {
        let script = self.clone();
        open_on("jvm", Arc::new(move || Ok(Box::new(script.clone()))), &|| false)
    }

    fn heard(&self) -> Value {
        self.heard.lock().unwrap().clone().into()
    }
}

fn reply_with(root: &str) -> String {
    format!(
        r#"{{"elapsed": 250, "screen": {{"width": 20, "height": 10, "landscape": true, "activity": "org.example.Main",
            "windows": [{{"kind": "app", "package": "org.example", "bounds": [0, 0, 20, 10], "root": {root}}}]}}}}"#
    )
}

fn page() -> String {
    reply_with(
        r#"{"class": "Frame", "children": [{"id": "a:id/query", "text": "😀", "hint": "Find", "flags": ["editable", "new"]},
            {"id": "a:id/spinner", "bounds": [1, 2, 3, 4], "flags": ["progress"]}]}"#,
    )
}

#[test]
fn a_reply_brings_the_screen_and_moves_the_clock() {
    let script = Script::of(&[GREETING, &page(), r#"{"elapsed": 0, "log": ["a line"]}"#]);
    let mut driver = script.open().unwrap();
    let began = driver.now();
    driver.send(&Input::Key(Key::VolumeUp)).unwrap();
    let screen = driver.dump().unwrap();
    let [query, spinner] = ["query", "spinner"].map(|name| screen.find(id(name)).unwrap());
    assert_eq!((query.text(), query.hint(), query.is_editable()), ("😀", "Find", true));
    assert!(spinner.widget().flags.has(Flag::Progress) && spinner.position() == 2);
    assert_eq!((screen.orientation(), screen.shows_app()), (Orientation::Landscape, true));
    assert_eq!(driver.now() - began, Duration::from_millis(250));

    driver.wait(Duration::from_secs(2)).unwrap();
    assert!(driver.now() - began > Duration::from_millis(250), "a wait always moves the clock");
    assert!(driver.dump().unwrap().is_same_dump(&screen));
    assert_eq!(driver.take_log(), ["a line"]);
    assert_eq!(script.heard(), json!([{"do": "key", "key": "volume_up"}, {"do": "wait", "ms": 2000}]));
}

#[test]
fn crashes_are_described_as_on_a_phone() {
    let stack = "java.lang.RuntimeException: row 17\n\tat android.os.Looper.loop(Looper.java:1)\n\
        Caused by: java.lang.IllegalStateException: row 17\n\tat org.example.Sync.run(Sync.kt:17)";
    let events = json!({"events": [{"kind": "crash", "stack": stack},
        {"kind": "anr", "reason": "Input dispatching timed out (Waited 5017ms)", "stack": "\tat a.B.c(B.java:1)"}]});
    let mut driver = Script::of(&[GREETING, &page(), &events.to_string()]).open().unwrap();
    driver.launch().and_then(|()| driver.send(&TAP)).unwrap();
    let [crash, anr] = driver.take_crashes(CrashSearch::Arrived).unwrap().try_into().unwrap();
    assert_eq!(crash.summary, "java.lang.RuntimeException: row 17");
    assert_eq!(crash.signature, "java.lang.IllegalStateException org.example.Sync.run org.example.Sync.run");
    assert_eq!(
        (anr.kind, &*anr.signature),
        (CrashKind::Freeze, "ANR org.example/.Main Input dispatching timed out")
    );
    assert!(anr.stack.contains("a.B.c"));
}

#[test]
fn a_need_stops_everything_until_the_app_is_stopped_and_hides_the_crash_after_it() {
    let events =
        r#"{"events": [{"kind": "unsupported", "need": "libx.so"}, {"kind": "crash", "stack": "Error"}]}"#;
    let script = Script::of(&[GREETING, &page(), events, "{}"]);
    let mut driver = script.open().unwrap();
    driver.launch().unwrap();
    let fault = driver.send(&TAP).unwrap_err();
    assert_eq!(fault.to_string(), "libx.so (at org.example.Main)");
    assert_eq!((driver.dump().err(), driver.launch().err()), (Some(fault.clone()), Some(fault)));
    assert_eq!(driver.take_crashes(CrashSearch::UpToNow), Ok(Vec::new()));
    assert!(driver.stop().is_ok() && driver.dump().is_ok());
    assert_eq!(script.heard().as_array().unwrap().len(), 3);
}

#[test]
fn a_spent_runner_is_replaced_at_the_next_clear() {
    let script = Script::of(&[GREETING, r#"{"spent": true}"#, "{}", GREETING, &page()]);
    let mut driver = script.open().unwrap();
    assert_eq!((driver.launch(), driver.stop(), driver.clear()), (Ok(()), Ok(()), Ok(())));
    assert!(driver.dump().unwrap().has(id("query")));
    assert_eq!(script.heard(), json!([{"do": "launch"}, {"do": "stop"}, {"do": "dump"}]));
}

#[test]
fn a_bad_greeting_ends_the_run_with_its_reason() {
    let refusal = |lines: &[&str]| Script::of(lines).open().err().unwrap().to_string();
    assert!(
        refusal(&[r#"{"protocol": 1, "refused": "no launcher activity"}"#]).contains("no launcher activity")
    );
    assert!(refusal(&[r#"{"protocol": 2}"#]).contains("speaks protocol 2"));
    assert!(refusal(&["Picked up options"]).contains("cannot read"));
    assert!(refusal(&[]).contains("did not start: the JVM ended"));
}

#[test]
fn depth_is_kept_up_to_the_limit() {
    let nodes_at = |depth: usize| {
        let root = format!("{}{{}}{}", r#"{"children": ["#.repeat(depth - 1), "]}".repeat(depth - 1));
        Script::of(&[GREETING, &reply_with(&root)]).open()?.dump().map(|screen| screen.nodes().count())
    };
    assert_eq!(nodes_at(MAX_DEPTH), Ok(MAX_DEPTH));
    for depth in [MAX_DEPTH + 1, 1_000_000] {
        assert!(matches!(nodes_at(depth), Err(Fault::Lacking(need)) if need.stack.contains("levels deep")));
    }
}

#[test]
fn damaged_replies_never_panic() {
    let is_read = |line: &Vec<u8>| {
        let script = Script::of(&[GREETING]);
        script.lines.lock().unwrap().push_back(line.clone());
        script.open().unwrap().dump().is_ok()
    };
    assert!((1..1000).contains(&mutants(page().as_bytes(), 1000).filter(is_read).count()));
}

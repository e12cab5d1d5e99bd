//! Feeds a recorder by hand. Events are written as they are stored, so this also pins their format.

use std::fs;
use std::path::PathBuf;

use kea::internal::engine::event::Sink;
use kea::internal::report::{Recorder, Summary};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Markup, quotes, terminal commands, a bidi override and characters that XML cannot hold.
pub const HOSTILE: &str = "</script><img src=x onerror=alert(1)><!-- ]]> \"'&amp; \\N %0A \x1b[2J\x00\x07\r\u{9b}\u{202e}\u{ffff} 笔记";
/// How people should see it.
pub const HOSTILE_START: &str =
    "</script><img src=x onerror=alert(1)><!-- ]]> \"'&amp; \\N %0A \\u{1b}[2J\\u{0}";

pub struct Script {
    pub recorder: Recorder,
    pub output: TempDir,
    steps: u64,
    findings: usize,
}

/// `base`, with the fields of `changes` in place of its own.
pub fn with(mut base: Value, changes: Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

pub fn bounds(left: i32, top: i32, right: i32, bottom: i32) -> Value {
    json!({"left": left, "top": top, "right": right, "bottom": bottom})
}

/// A screen with a title and a button.
pub fn view(title: &str, image: Option<&str>) -> Value {
    let node = |depth, class, id, text, bounds, flags: &[&str]| json!({"depth": depth, "class": class, "id": id, "text": text, "desc": "", "bounds": bounds, "flags": flags});
    json!({"image": image, "display": bounds(0, 0, 1080, 2400), "nodes": [
        node(0, "android.widget.FrameLayout", "", "", bounds(0, 0, 1080, 2400), &[]),
        node(1, "android.widget.TextView", "app:id/title", title, bounds(40, 100, 1040, 240), &[]),
        node(1, "android.widget.Button", "app:id/add", "Add", bounds(700, 2100, 1040, 2300), &["clickable"]),
    ]})
}

impl Script {
    /// Names that begin with `kea::` are watches, and with `always` invariants. A `-` before one unselects it.
    pub fn start(tests: &[&str], changes: Value) -> Self {
        let output = tempfile::tempdir().unwrap();
        let recorder = Recorder::create_quiet(output.path()).unwrap();
        let script = Self { recorder, output, steps: 0, findings: 0 };
        let describe = |marked: &&str| {
            let name = marked.trim_start_matches('-');
            let kinds = [("kea::", "watch"), ("always", "invariant"), ("", "property")];
            let kind = kinds.iter().find(|(start, _)| name.starts_with(start)).unwrap().1;
            let location = (kind != "watch").then(|| json!({"file": "tests/notes.rs", "line": 10}));
            json!({"name": name, "kind": kind, "selected": name == *marked, "location": location})
        };
        let start = json!({"event": "started", "seed": 7, "policy": "random", "command": "cargo kea --seed 7",
            "unix_seconds": 1_700_000_000, "strict": false, "utg": false,
            "tests": tests.iter().map(describe).collect::<Vec<_>>()});
        script.emit(with(start, changes));
        script
    }

    pub fn emit(&self, event: Value) {
        self.recorder.emit(serde_json::from_value(event).unwrap()).unwrap();
    }

    pub fn device(&self, changes: Value) {
        let device = json!({"event": "device", "device": 0, "serial": "serial", "model": "Phone", "system": "Android 14",
            "mode": "agent", "app": "org.example.notes", "activities": ["app.List", "app.Editor", "app.About"]});
        self.emit(with(device, changes));
    }

    pub fn screen(&self, id: &str, changes: Value) {
        let screen = json!({"event": "new_screen", "id": id, "seconds": self.steps, "activity": "app.List", "title": id,
            "display": bounds(0, 0, 1080, 2400), "widgets": ["id(\"add\")", "id(\"menu\")"]});
        self.emit(with(screen, changes));
    }

    pub fn step(&mut self, changes: Value) {
        self.steps += 1;
        let step = json!({"event": "step", "device": 0, "number": self.steps, "seconds": self.steps,
            "text": "Tap \"Add\"", "inputs": 1, "invariants_checked": true});
        self.emit(with(step, changes));
    }

    pub fn check(&mut self, test: usize, outcome: Value) {
        self.step(json!({"text": "Check", "enabled": [test], "check": {"test": test, "outcome": outcome}}));
    }

    pub fn found(&mut self, test: usize, changes: Value) -> usize {
        let finding = json!({"event": "found", "id": self.findings, "test": test, "device": 0,
            "signature": "tests/notes.rs:12", "message": "the query is lost",
            "location": {"file": "tests/notes.rs", "line": 12},
            "source": {"first_line": 11, "lines": ["fn search(app: &App) {", "    assert!(kept);", "}"]},
            "first_event": self.steps, "first_seconds": self.steps,
            "steps": ["Tap \"Add\"", "Press Back", "Tap \"Search\"", "Check search"], "view": view("Search", None)});
        self.emit(with(finding, changes));
        self.findings += 1;
        self.findings - 1
    }

    pub fn confirmed(&self, finding: usize, changes: Value) {
        let confirmation = json!({"event": "confirmed", "finding": finding, "message": "the query \"a\" is lost",
            "steps": ["Tap \"Search\"", "Check search"], "rust": "Steps::new().click(text(\"Search\"))",
            "shrink_replays": 9, "replays": 3, "reproduced": 3, "remarks": [], "file": "kea-regressions/search.yml",
            "film": []});
        self.emit(with(confirmation, changes));
    }

    pub fn end(&self, error: Option<&str>) -> Summary {
        self.emit(json!({"event": "finished", "explore_seconds": self.steps, "error": error}));
        self.recorder.finish().unwrap()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.recorder.folder().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn result(&self) -> Value {
        serde_json::from_str(&self.read("result.json")).unwrap()
    }
}

pub fn frame(step: usize, text: &str, changes: Value) -> Value {
    let frame = json!({"step": step, "text": text, "target": bounds(700, 2100, 1040, 2300),
        "before": view(&format!("Before {step}"), None), "after": view(&format!("After {step}"), None),
        "draws": [], "notes": [], "log": []});
    with(frame, changes)
}

/// A run, cut short, with [`HOSTILE`] wherever an app or a user can put text.
pub fn hostile_run() -> (Script, Summary) {
    let text = HOSTILE;
    let names = [text, "kea::no_crash", "blocked", "unexplained"];
    let mut script =
        Script::start(&names, json!({"utg": true, "command": text, "policy": text, "seed": u64::MAX}));
    script.device(json!({"serial": text, "model": text, "app": text, "activities": [text]}));
    script.emit(json!({"event": "replayed", "file": text, "test": 0, "outcome": {"stale": text}}));
    script.screen(text, json!({"activity": text, "widgets": [text], "image": text}));
    script.screen("other", json!({"image": "constructor"}));
    script.step(json!({"text": text, "from": text, "to": "other", "details": [text]}));
    (0..3).for_each(|_| script.check(2, json!({"blocked": text})));
    let source = json!({"first_line": 1, "lines": [text]});
    let location = json!({"file": text, "line": 1});
    let finding =
        script.found(0, json!({"message": text, "screen": text, "source": source, "location": location}));
    let details = json!({"before": view(text, None), "after": view(text, None), "draws": [text], "notes": [text], "log": [text]});
    let film = [frame(0, text, details.clone()), frame(1, text, details)];
    script.confirmed(
        finding,
        json!({"message": text, "steps": [text, text], "rust": text, "remarks": [text], "file": text, "film": film}),
    );
    script.found(1, json!({"message": text, "stack": text, "location": null, "known": text, "steps": []}));
    script.emit(json!({"event": "explained", "test": 3, "reason": text}));
    script.emit(json!({"event": "learned", "main_paths": text}));
    script.emit(json!({"event": "notice", "level": "warning", "text": text}));
    let summary = script.end(Some(text));
    (script, summary)
}

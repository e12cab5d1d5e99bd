//! What a recorder prints.

use serde_json::{Value, json};

use super::*;

/// What a short run with one failure prints.
fn printed(live: bool, color: bool, annotate: bool) -> String {
    let output = tempfile::tempdir().unwrap();
    let terminal = output.path().join("terminal");
    let progress = Progress::new(Box::new(fs::File::create(&terminal).unwrap()), live, color);
    let recorder = Recorder::showing(output.path(), progress, annotate).unwrap();
    let test = |name, line| json!({"name": name, "kind": "property", "selected": true, "location": {"file": "a,b.rs", "line": line}});
    let events: [Value; 7] = [
        json!({"event": "started", "seed": 7, "policy": "random", "command": "", "unix_seconds": 0, "event_limit": 100,
            "seconds_limit": 3600, "strict": false, "utg": false, "tests": [test("notes::search", 10), test("rare", 30)]}),
        json!({"event": "step", "device": 0, "number": 1, "seconds": 0.5, "text": "", "inputs": 1, "invariants_checked": true}),
        json!({"event": "found", "id": 0, "test": 0, "device": 0, "signature": "", "message": "100% \x1b[2J\n::warning::x",
            "location": {"file": "a,b.rs", "line": 12}, "first_event": 1, "first_seconds": 0.5, "steps": ["a", "b"]}),
        json!({"event": "shrinking", "finding": 0, "replays": 4, "steps": 2}),
        json!({"event": "confirmed", "finding": 0, "message": "", "steps": ["b"], "rust": "", "shrink_replays": 4,
            "replays": 3, "reproduced": 3, "remarks": [], "film": []}),
        json!({"event": "notice", "level": "warning", "text": "one\n::error::two"}),
        json!({"event": "finished", "explore_seconds": 0.5}),
    ];
    for event in events {
        recorder.emit(serde_json::from_value(event).unwrap()).unwrap();
    }
    recorder.finish().unwrap();
    recorder.finish().unwrap();
    fs::read_to_string(terminal).unwrap()
}

#[test]
fn a_log_gets_plain_lines() {
    let expected = r"    Starting seed 7, random policy
     Failure notes::search at event 1: 100% \u{1b}[2J
   Confirmed notes::search: 1 step, shrunk from 2; reproduced 3 of 3
     Warning one
             \u{3a}:error::two
";
    assert_eq!(printed(false, false, false), expected);
}

#[test]
fn a_terminal_gets_a_live_line_and_no_escapes_without_color() {
    let plain = printed(true, false, false);
    assert!(
        plain.contains("\r   Exploring 1/100 events, 0 screens, 0 checks, 0 failures, 49 s left\r "),
        "{plain:?}"
    );
    assert!(plain.contains("\r   Shrinking 2 steps after 4 replays: notes::search\r "));
    assert!(!plain.contains('\x1b'));
    assert!(printed(true, true, false).contains("\x1b[1;31m     Failure\x1b[0m"));
}

#[test]
fn github_gets_one_annotation_for_each_problem() {
    let printed = printed(false, false, true);
    let commands: Vec<_> = printed.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    assert_eq!(commands.len(), 2, "{printed}");
    assert!(
        commands[0]
            .starts_with(r"::error file=a%2Cb.rs,line=12,title=notes%3A%3Asearch::100%25 \u{1b}[2J%0A")
    );
    assert_eq!(
        commands[1],
        "::warning file=a%2Cb.rs,line=30,title=rare::never checked: its precondition never held"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_named_and_fails_the_run() {
    let output = tempfile::tempdir().unwrap();
    let recorder = Recorder::create_quiet(output.path()).unwrap();
    lock(&recorder.state).journal.redirect("/dev/full");
    let end = serde_json::from_value(json!({"event": "finished", "explore_seconds": 0})).unwrap();
    let error = recorder.emit(end).unwrap_err().to_string();
    assert!(error.contains("steps.jsonl") && error.contains("Free some space"), "{error}");
    assert_eq!(recorder.summary().error(), Some(error.as_str()));
}

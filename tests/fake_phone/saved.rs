//! Saved failures that must replay, and ones that must be called stale.

use std::fs;

use kea::internal::settings::{Reset, Settings};
use kea::prelude::*;
use serde_json::{Value, json};

use crate::app::{Mishap, Quirks};
use crate::{Ended, checking, exploring, run, saving};

fn replay(functions: &[&str], saved: &Value, settings: Settings) -> Ended {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, saved.to_string()).unwrap();
    run(functions, Quirks::default(), Settings { replay: vec![file.path().into()], ..settings })
}

#[kea::property]
fn draws_twice(app: &App) {
    let [_, second] = [app.draw(0..100), app.draw(0..100)];
    assert!(second != 77);
    app.draw(0..100);
}

#[test]
fn a_file_whose_values_go_to_other_draws_is_stale() {
    for (draws, outcome) in [
        (json!([1, 77]), "failed"),
        (json!([1, 2]), "passed"),
        (json!([77]), "stale"),
        (json!(["a", 2]), "stale"),
    ] {
        let saved = json!({"format": 1, "test": "saved::draws_twice", "source": "assert!(second != 77);",
            "steps": [{"do": "check", "property": "saved::draws_twice", "draws": draws}]});
        assert_eq!(
            replay(&["draws_twice"], &saved, checking(1)).result["saved"][0]["outcome"],
            outcome,
            "{draws}"
        );
    }
}

#[test]
fn a_file_that_needs_another_reset_names_it() {
    let saved = json!({"format": 1, "test": "kea::no_crash", "reset": "clear",
        "steps": [{"do": "click", "target": "id(\"welcome\")"}]});
    let ended = replay(&[], &saved, Settings { reset: Some(Reset::Restart), ..checking(1) });
    let error = ended.summary.error().unwrap();
    assert!(error.contains("found under `reset: clear`") && !error.contains("delete it"), "{error}");
}

#[kea::initializer]
fn logs_in(app: &App) {
    app.find(id("query")).set_text(secret("test"));
    crate::verdicts::save(app, "For test only");
    crate::verdicts::save(app, "Another");
}

#[kea::invariant]
fn latest_is_never_open(s: &Screen) {
    assert!(!s.has(id("heading").text("Latest")));
}

#[kea::invariant]
fn own_note_is_never_open(s: &Screen) {
    assert!(!s.has(id("heading").text_starts_with("For")));
}

#[test]
fn a_step_whose_target_holds_the_password_replays() {
    for name in ["latest_is_never_open", "own_note_is_never_open"] {
        let folder = tempfile::tempdir().unwrap();
        let found = run(&["logs_in", name], Quirks::default(), saving(folder.path(), exploring(150)));
        let text = fs::read_to_string(found.failure(name)["file"].as_str().unwrap()).unwrap();
        assert!(!text.contains("For test"), "{text}");
        let replayed = replay(&["logs_in", name], &serde_json::from_str(&text).unwrap(), exploring(1));
        assert_eq!(replayed.result["saved"][0]["outcome"], "failed");
    }
}

#[test]
fn a_saved_failure_goes_before_the_same_judge() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let name = "verdicts::saved_note_is_listed";
    fs::write(
        &file,
        json!({"format": 1, "test": name, "steps": [{"do": "check", "property": name}]}).to_string(),
    )
    .unwrap();
    for (mishap, verdict) in [(Mishap::Dialog, "passed"), (Mishap::Closes, "failed")] {
        let quirks = Quirks { on_save: Some((1, mishap)), ..Quirks::default() };
        let settings = Settings { replay: vec![file.path().into()], ..checking(1) };
        run(&["saved_note_is_listed"], quirks, settings).has_verdict(name, verdict);
    }
}

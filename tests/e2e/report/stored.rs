//! Rebuilding and merging.

use std::fs;
use std::path::Path;

use kea::internal::device::Image;
use kea::internal::engine::event::Sink;
use kea::internal::report::{Verdict, merge, rebuild};
use kea_support::script::{Script, hostile_run};
use serde_json::{Value, json};

fn result_in(folder: &Path) -> Value {
    serde_json::from_slice(&fs::read(folder.join("result.json")).unwrap()).unwrap()
}

#[test]
fn rebuilding_gives_the_same_files() {
    let (script, _) = hostile_run();
    let names = ["result.json", "junit.xml", "utg.dot", "report.html"];
    let live = names.map(|name| script.read(name));
    names.iter().for_each(|name| fs::remove_file(script.path(name)).unwrap());
    rebuild(script.output.path().join("latest")).unwrap();
    assert!(live == names.map(|name| script.read(name)));
}

#[test]
fn a_run_of_format_1_still_opens() {
    let output = tempfile::tempdir().unwrap();
    // Merging reads the sample without writing in it.
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/report/format-1");
    let summary = merge(&[sample], output.path()).unwrap();
    let result = result_in(summary.folder());
    assert_eq!(result["complete"], true);
    assert_eq!(summary.test("search_survives_rotation").unwrap().verdict, Verdict::Failed);
    assert_eq!(result["properties"][1]["failures"][0]["reproduced"], 3);
    assert_eq!(result["saved"].as_array().unwrap().len(), 4);
    assert!(fs::read_to_string(summary.report_path()).unwrap().contains("data:image/jpeg;base64,"));
}

#[test]
fn a_run_killed_at_any_byte_keeps_its_findings_and_never_passes() {
    let mut script = Script::start(&["search"], json!({}));
    script.check(0, json!("passed"));
    script.found(0, json!({"message": "笔记 is lost"}));
    script.end(None);
    let log = script.read("steps.jsonl");
    let (header_end, finding_end) = (log.find('\n').unwrap(), log.trim_end().rfind('\n').unwrap());
    let within_a_character = log.find('笔').unwrap() + 1;
    for length in (header_end..log.len() - 1).step_by(53).chain([within_a_character, finding_end]) {
        fs::write(script.path("steps.jsonl"), &log.as_bytes()[..length]).unwrap();
        let summary = rebuild(script.recorder.folder()).unwrap();
        assert!(summary.error().unwrap().contains("killed"));
        let failed = summary.test("search").is_some_and(|test| test.verdict == Verdict::Failed);
        assert_eq!(failed, length >= finding_end, "cut at {length}");
    }
}

#[test]
fn a_log_saved_by_a_windows_editor_reads_the_same() {
    let (script, _) = hostile_run();
    let live = script.result();
    let saved = format!("\u{feff}{}\r\n", script.read("steps.jsonl").replace('\n', "\r\n"));
    fs::write(script.path("steps.jsonl"), saved).unwrap();
    rebuild(script.recorder.folder()).unwrap();
    assert_eq!(script.result(), live);
}

#[test]
fn a_log_that_cannot_be_read_is_named_and_the_reports_are_kept() {
    let script = Script::start(&["search"], json!({}));
    script.end(None);
    let (log, result) = (script.read("steps.jsonl"), script.result());
    for (content, cause) in [
        (log.replacen("\"format\":1", "\"format\":2", 1), "steps.jsonl has format 2"),
        (log.replacen("\"seed\"", "seed", 1), "steps.jsonl is damaged at line 2"),
        (String::new(), "steps.jsonl is damaged at line 1"),
    ] {
        fs::write(script.path("steps.jsonl"), content).unwrap();
        let error = rebuild(script.recorder.folder()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        let into = script.output.path().join("merged");
        assert!(merge(&[script.recorder.folder()], &into).is_err() && !into.exists());
    }
    assert_eq!(script.result(), result);
    assert!(rebuild(script.output.path()).unwrap_err().to_string().contains("is not the folder of a run"));
}

#[test]
fn merging_joins_tests_by_name_and_failures_by_signature() {
    let mut first = Script::start(&["search", "rare"], json!({"strict": true}));
    first.screen("Notes", json!({}));
    first.check(0, json!("violated"));
    first.found(0, json!({}));
    first.end(None);
    let mut second = Script::start(&["rare", "tags", "search"], json!({"seed": 8}));
    let image = second.recorder.store_image(&Image { bytes: b"pixels".into(), extension: "jpg" }).unwrap();
    second.screen("Notes", json!({"image": image}));
    second.check(0, json!("passed"));
    second.found(1, json!({}));
    let finding = second.found(2, json!({}));
    second.confirmed(finding, json!({}));
    second.end(None);

    let output = tempfile::tempdir().unwrap();
    let folders = [first.recorder.folder(), second.recorder.folder(), &first.output.path().join("latest")];
    let merged = merge(&folders, output.path()).unwrap();
    let verdicts: Vec<_> = merged.tests().iter().map(|test| (test.name.as_str(), test.verdict)).collect();
    assert_eq!(verdicts, [("search", Verdict::Failed), ("rare", Verdict::Passed), ("tags", Verdict::Failed)]);
    let result = result_in(&output.path().join("latest"));
    assert_eq!(
        (&result["events"], &result["screens"], &result["complete"]),
        (&json!(2), &json!(1), &json!(true))
    );
    let failures = result["properties"][0]["failures"].as_array().unwrap();
    assert_eq!(
        (failures.len(), &failures[0]["shrunk_steps"], &failures[0]["occurrences"]),
        (1, &json!(2), &json!(2))
    );
    assert!(merged.folder().join("screenshots").join(image).is_file());

    let again = merge(&[merged.folder(), second.recorder.folder()], output.path()).unwrap();
    assert_eq!(result_in(again.folder()), result);
}

#[test]
fn merging_hides_neither_a_killed_run_nor_a_failure_that_another_run_knew() {
    let mut knowing = Script::start(&["search"], json!({}));
    knowing.found(0, json!({"known": "ticket 12", "steps": []}));
    knowing.end(None);
    let mut killed = Script::start(&["search"], json!({}));
    killed.found(0, json!({}));
    let merged =
        merge(&[killed.recorder.folder(), knowing.recorder.folder()], knowing.output.path()).unwrap();
    assert!(merged.error().unwrap().contains("killed"));
    assert_eq!(merged.tests()[0].verdict, Verdict::Failed);
}

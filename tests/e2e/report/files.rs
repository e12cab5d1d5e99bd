//! What a recorder leaves on disk.

use std::collections::HashSet;
use std::process::Command;
use std::{env, fs, thread};

use kea::internal::device::Image;
use kea::internal::engine::event::Sink;
use kea::internal::report::{Recorder, Shown};
use kea_support::script::{HOSTILE, HOSTILE_START, Script, hostile_run, with};
use serde_json::json;

#[test]
fn the_result_has_the_fields_of_the_contract() {
    let mut script = Script::start(&["search"], json!({}));
    script.check(0, json!("passed"));
    script.check(0, json!("violated"));
    let finding = script.found(0, json!({}));
    script.confirmed(finding, json!({}));
    script.end(None);
    let result = script.result();
    let property = &result["properties"][0];
    for (found, promised) in [
        (&result, json!({"format": 1, "seed": 7, "events": 2, "explore_seconds": 2.0, "complete": true})),
        (property, json!({"name": "search", "verdict": "failed", "enabled": 2, "checks": 2})),
        (
            &property["failures"][0],
            json!({"message": "the query \"a\" is lost", "first_event": 2, "first_seconds": 2.0, "steps": 4,
                "shrunk_steps": 2, "replays": 3, "reproduced": 3, "file": "kea-regressions/search.yml"}),
        ),
    ] {
        assert_eq!(found, &with(found.clone(), promised));
    }
    assert!(!script.path("utg.dot").exists());
}

#[test]
fn runs_that_start_together_get_a_folder_each() {
    let output = tempfile::tempdir().unwrap();
    fs::write(output.path().join("mine.txt"), "keep").unwrap();
    let create = || Recorder::create_quiet(output.path()).unwrap().folder().canonicalize().unwrap();
    let folders: HashSet<_> =
        thread::scope(|scope| [(); 8].map(|()| scope.spawn(create)).map(|run| run.join().unwrap())).into();
    assert_eq!(folders.len(), 8);
    let latest = || output.path().join("latest").canonicalize().unwrap();
    assert!(folders.contains(&latest()));
    assert_eq!(create(), latest());
    assert_eq!(fs::read_to_string(output.path().join("mine.txt")).unwrap(), "keep");
}

#[test]
fn a_file_called_latest_is_left_alone() {
    let output = tempfile::tempdir().unwrap();
    fs::write(output.path().join("latest"), "keep").unwrap();
    Recorder::create_quiet(output.path()).unwrap();
    assert_eq!(fs::read_to_string(output.path().join("latest")).unwrap(), "keep");
}

#[test]
fn an_unwritable_folder_is_named_with_its_cure() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let output = file.path().join("output");
    let error = Recorder::create_quiet(&output).err().unwrap().to_string();
    assert!(error.contains(output.to_str().unwrap()) && error.contains("`output_dir`"), "{error}");
}

#[test]
fn findings_outlive_the_loss_of_the_folder() {
    let mut script = Script::start(&["search"], json!({}));
    script.found(0, json!({}));
    fs::remove_dir_all(script.output.path()).unwrap();
    assert!(script.recorder.finish().unwrap_err().to_string().contains("result.json"));
    assert!(script.recorder.summary().tests()[0].fails());
}

#[test]
fn a_screenshot_is_stored_once_and_linked_if_too_large_to_embed() {
    let script = Script::start(&[], json!({}));
    let store =
        |bytes: &[u8]| script.recorder.store_image(&Image { bytes: bytes.into(), extension: "png" }).unwrap();
    let (small, large) = (store(b"small"), store(&vec![0; 8 << 20]));
    assert_eq!(store(b"small"), small);
    assert_eq!(fs::read_dir(script.path("screenshots")).unwrap().count(), 2);
    for (id, image) in [("a", &small), ("b", &small), ("c", &large)] {
        script.screen(id, json!({"image": image}));
    }
    script.end(None);
    let page = script.read("report.html");
    assert_eq!(page.matches("data:image/png;base64,c21hbGw=").count(), 1);
    assert!(page.contains(&format!("\"screenshots/{large}\"")));
}

#[test]
fn the_graph_marks_failures_and_counts_transitions() {
    let mut script = Script::start(&["search"], json!({"utg": true}));
    script.screen("Notes", json!({}));
    script.screen("Search", json!({}));
    for (from, to) in [("Notes", "Search"), ("Search", "Search"), ("Notes", "Search")] {
        script.step(json!({"from": from, "to": to}));
    }
    script.found(0, json!({"screen": "Search"}));
    script.end(None);
    let expected = r#"  s0 [label="Notes\napp.List"];
  s1 [label="Search\napp.List\nfailed: search", color=red, penwidth=2];
  s0 -> s1 [label="Tap \"Add\" (2)"];
}
"#;
    assert!(script.read("utg.dot").ends_with(expected), "{}", script.read("utg.dot"));
}

#[test]
fn hostile_text_stays_text() {
    let (script, summary) = hostile_run();
    let mut terminal = format!("{}{}", summary.closing_text(), summary.error().unwrap());
    for test in summary.tests() {
        let (Shown::Ok(text) | Shown::Ignored(text) | Shown::Failed(text)) = &test.shown;
        terminal += text;
    }
    assert!(terminal.contains(HOSTILE_START));
    for text in [terminal, script.read("junit.xml"), script.read("utg.dot")] {
        let is_raw = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}' || c == '\u{ffff}';
        assert_eq!(text.chars().find(|&c| is_raw(c)), None);
    }
    assert!(script.read("utg.dot").contains(r#"]]> \"'&amp;amp; \\N"#));
    let page = script.read("report.html");
    assert_eq!((page.matches("</script").count(), page.matches("<img").count()), (2, 0));
    assert_eq!(script.result()["properties"][0]["failures"][0]["message"], HOSTILE);
}

#[test]
#[ignore = "needs xmllint, and the schema in KEA_JUNIT_XSD: see .ci/web"]
fn junit_is_valid_by_the_schema() {
    let schema = env::var("KEA_JUNIT_XSD").expect("set KEA_JUNIT_XSD to what `.ci/web schema` prints");
    let xmllint = |script: &Script, arguments: &[&str]| {
        let output = Command::new("xmllint").args(arguments).arg(script.path("junit.xml")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let mut plain = Script::start(&["search", "rare"], json!({}));
    plain.check(0, json!("passed"));
    plain.end(None);
    let (hostile, _) = hostile_run();
    for script in [&plain, &hostile] {
        xmllint(script, &["--noout", "--nonet", "--schema", &schema]);
    }
    assert_eq!(xmllint(&plain, &["--xpath", "string(//testcase[skipped]/@name)"]).trim(), "rare");
    assert!(xmllint(&hostile, &["--xpath", "string(//failure/@message)"]).starts_with(HOSTILE_START));
}

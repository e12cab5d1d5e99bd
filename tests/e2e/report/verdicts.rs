use kea::internal::report::{Shown, Summary, Verdict};
use kea_support::script::Script;
use serde_json::json;

fn judged<'a>(summary: &'a Summary, name: &str) -> (Verdict, &'a Shown) {
    let test = summary.test(name).unwrap();
    (test.verdict, &test.shown)
}

#[track_caller]
fn failure_text<'a>(summary: &'a Summary, name: &str, verdict: Verdict) -> &'a str {
    match judged(summary, name) {
        (found, Shown::Failed(text)) if found == verdict => text,
        other => panic!("{name} is {other:?}"),
    }
}

#[test]
fn each_kind_of_test_counts_its_own_checks() {
    let mut script = Script::start(&["search", "always_sane", "kea::no_crash"], json!({}));
    script.step(json!({"enabled": [0], "invariants_checked": false}));
    script.check(0, json!("passed"));
    script.check(0, json!("discarded"));
    let summary = script.end(None);
    assert_eq!(judged(&summary, "search"), (Verdict::Passed, &Shown::Ok("1 check".into())));
    assert_eq!(judged(&summary, "always_sane").1, &Shown::Ok("2 checks".into()));
    assert_eq!(judged(&summary, "kea::no_crash").1, &Shown::Ok("3 checks".into()));
    let counts = summary.test("search").unwrap().counts;
    assert_eq!((counts.enabled, counts.discarded), (3, 1));
    assert!(summary.passed());
}

#[test]
fn a_failure_is_told_in_full() {
    let mut script = Script::start(&["search"], json!({}));
    script.check(0, json!("violated"));
    let finding = script.found(0, json!({}));
    script.confirmed(finding, json!({"remarks": ["shrinking ran out of time"]}));
    script.emit(json!({"event": "repeated", "finding": finding}));
    let summary = script.end(None);
    let expected = r#"the query "a" is lost
  at tests/notes.rs:12
    11 | fn search(app: &App) {
  > 12 |     assert!(kept);
    13 | }

From a fresh start (2 steps, shrunk from 4; reproduced 3 of 3):
  1. Tap "Search"
  2. Check search

As Rust:
    Steps::new().click(text("Search"))

Note: shrinking ran out of time
Found at event 1, after 1.0 s, with seed 7; seen 2 times.
Saved. To run it again: cargo kea replay kea-regressions/search.yml
"#;
    assert_eq!(failure_text(&summary, "search", Verdict::Failed), expected);
    assert!(summary.closing_text().contains("Seed 7. To repeat the run: cargo kea --seed 7\n"));
    assert!(summary.closing_text().ends_with(&format!("{}\n", script.path("report.html").display())));
}

#[test]
fn a_failure_that_does_not_recur_still_fails_and_says_so() {
    let mut script = Script::start(&["search"], json!({}));
    let finding = script.found(0, json!({}));
    script.confirmed(finding, json!({"reproduced": 0}));
    assert!(failure_text(&script.end(None), "search", Verdict::Failed).contains("did not happen again"));
}

#[test]
fn a_violation_with_no_finding_is_neither_a_failure_nor_a_check() {
    let mut script = Script::start(&["search"], json!({}));
    script.check(0, json!("violated"));
    assert_eq!(judged(&script.end(None), "search").0, Verdict::NeverChecked);
}

#[test]
fn an_unchecked_test_is_ignored_unless_the_run_is_strict() {
    for strict in [false, true] {
        let mut script = Script::start(&["search", "rare", "rotation"], json!({"strict": strict}));
        script.check(0, json!("passed"));
        script.check(2, json!({"unsupported": "this device cannot rotate"}));
        script.emit(json!({"event": "explained", "test": 1, "reason": "no screen had id(\"tag\")"}));
        let summary = script.end(None);
        assert_eq!(summary.passed(), !strict);
        for (name, verdict, reason) in [
            ("rare", Verdict::NeverChecked, "never checked: no screen had id(\"tag\")"),
            ("rotation", Verdict::Unsupported, "unsupported: this device cannot rotate"),
        ] {
            if strict {
                assert!(failure_text(&summary, name, verdict).starts_with(reason));
            } else {
                assert_eq!(judged(&summary, name), (verdict, &Shown::Ignored(reason.into())));
            }
        }
    }
}

#[test]
fn the_watches_alone_do_not_pass_a_run_with_properties() {
    let mut script = Script::start(&["rare", "-unselected", "kea::no_crash"], json!({}));
    script.check(1, json!("passed"));
    let summary = script.end(None);
    assert!(failure_text(&summary, "rare", Verdict::NeverChecked).contains("its precondition never held"));
    assert!(summary.test("unselected").is_none());
}

#[test]
fn a_run_of_watches_passes_only_if_it_took_a_step() {
    assert!(!Script::start(&["kea::no_crash"], json!({})).end(None).passed());
    let mut script = Script::start(&["-search", "kea::no_crash"], json!({}));
    script.step(json!({}));
    assert!(script.end(None).passed());
}

#[test]
fn three_tries_that_were_all_blocked_make_a_test_broken() {
    let mut script = Script::start(&["fine", "thrice", "twice", "also_discarded"], json!({}));
    script.check(0, json!("passed"));
    for test in [1, 1, 1, 2, 2, 3, 3, 3] {
        script.check(test, json!({"blocked": "id(\"serach\"); nearest: id(\"search\")"}));
    }
    script.check(1, json!("interrupted"));
    script.check(3, json!("discarded"));
    let summary = script.end(None);
    assert!(failure_text(&summary, "thrice", Verdict::Broken).contains("nearest: id(\"search\")"));
    assert_eq!(judged(&summary, "twice").0, Verdict::NeverChecked);
    assert_eq!(judged(&summary, "also_discarded").0, Verdict::Broken);
}

#[test]
fn a_known_failure_excuses_itself_alone() {
    let mut script = Script::start(&["search"], json!({}));
    script.found(0, json!({"known": "ticket 12"}));
    let summary = script.end(None);
    let note = Shown::Ok("1 check; known failure: ticket 12".into());
    assert_eq!(judged(&summary, "search"), (Verdict::KnownFailure, &note));
    assert!(summary.passed() && summary.closing_text().contains("ticket 12"));
    script.found(0, json!({"signature": "tests/notes.rs:20"}));
    assert!(failure_text(&script.end(None), "search", Verdict::Failed).contains("Failure 2 of 2"));
}

#[test]
fn a_crash_fails_the_run_whatever_the_filter() {
    let mut script = Script::start(&["search", "-kea::no_crash", "-kea::no_anr"], json!({}));
    script.check(0, json!("passed"));
    script.found(1, json!({"location": null, "stack": "java.lang.Error\n\tat Editor.save"}));
    let summary = script.end(None);
    assert!(failure_text(&summary, "kea::no_crash", Verdict::Failed).contains("at Editor.save"));
    assert!(!summary.passed() && summary.test("kea::no_anr").is_none());
}

#[test]
fn a_saved_failure_that_passes_is_a_check_and_a_stale_one_is_not() {
    let script = Script::start(&["mended", "known", "stale", "kea::no_crash"], json!({}));
    for (test, outcome) in
        [json!("passed"), json!("no_longer_fails"), json!({"stale": "no Add"})].iter().enumerate()
    {
        script.emit(
            json!({"event": "replayed", "file": format!("{test}.yml"), "test": test, "outcome": outcome}),
        );
    }
    let summary = script.end(None);
    let checks: Vec<_> = summary.tests().iter().map(|test| test.counts.checks).collect();
    assert_eq!(checks, [1, 1, 0, 2]);
    assert!(summary.closing_text().contains("1.yml is marked as known, but no longer fails"));
    assert!(summary.closing_text().contains("2.yml is stale: no Add"));
}

#[test]
fn a_run_that_was_cut_short_fails() {
    let script = Script::start(&["search", "kea::no_crash"], json!({}));
    let summary = script.end(Some("the device went offline"));
    assert_eq!(summary.error(), Some("the device went offline"));
    assert!(failure_text(&summary, "kea::no_crash", Verdict::NeverChecked).contains("went offline"));

    let mut script = Script::start(&["search"], json!({}));
    script.check(0, json!("passed"));
    assert!(!script.recorder.finish().unwrap().passed());
    assert_eq!(script.result()["complete"], false);
    assert!(script.read("junit.xml").contains("<error type=\"incomplete\""));
}

#[test]
fn the_last_lines_count_what_fails_the_run_apart_from_what_is_known() {
    let counted = |script: Script, error| {
        let summary = script.end(error);
        let line =
            summary.closing_text().lines().find_map(|line| line.split_once(" property check")).unwrap();
        line.1.split_once(", ").unwrap().1.to_owned()
    };
    let passing = |changes| {
        let mut script = Script::start(&["search", "tags"], changes);
        script.check(0, json!("passed"));
        script
    };
    assert_eq!(counted(passing(json!({})), None), "0 failures.");
    assert_eq!(counted(passing(json!({"strict": true})), None), "1 unchecked test.");
    assert_eq!(
        counted(passing(json!({})), Some("unplugged")),
        "1 unchecked test before the run was cut short."
    );

    let mut broken = passing(json!({}));
    (0..3).for_each(|_| broken.check(1, json!({"blocked": "id(\"tag\")"})));
    assert_eq!(counted(broken, None), "1 broken test.");

    for (has_new_one, expected) in [(false, "1 known failure."), (true, "1 failure, 1 known failure.")] {
        let mut script = passing(json!({}));
        script.found(0, json!({"known": "issue 7"}));
        if has_new_one {
            script.found(1, json!({}));
        }
        assert_eq!(counted(script, None), expected);
    }
}

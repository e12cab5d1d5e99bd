//! A check that did not happen is no pass, and a failure that does not recur is still a failure.

use std::time::Duration;

use kea::internal::settings::{Reset, Settings};
use kea::prelude::*;

use crate::app::{Mishap, Quirks};
use crate::{checking, exploring, run};

pub fn save(app: &App, title: &str) {
    app.find(id("add")).click();
    app.find(id("body")).set_text(title);
    app.find(id("save")).click();
}

#[kea::property(when = |s| s.has(id("add")))]
fn saved_note_opens(app: &App) {
    let title = app.draw(words());
    save(app, &title);
    app.find(id("title").text(&title)).click();
    app.expect(id("heading")).to_have_text(&title);
    app.press(Key::Back);
}

#[kea::property(when = |s| s.has(id("add")))]
fn saved_note_is_listed(app: &App) {
    let title = app.draw(words());
    save(app, &title);
    app.expect(id("title")).to_have_text(&title);
}

#[test]
fn a_target_that_only_some_checks_find_is_a_finding() {
    run(&["saved_note_opens"], Quirks::default(), checking(10)).passes();
    let ended =
        run(&["saved_note_opens"], Quirks { keeps_only_first_note: true, ..Quirks::default() }, checking(10));
    let failure = ended.failure("saved_note_opens");
    assert_eq!([&failure["shrunk_steps"], &failure["reproduced"]], [2, 3], "{failure:#}");
}

#[test]
fn a_miss_before_the_first_completed_check_is_not_forgotten() {
    let quirks = Quirks { on_save: Some((1, Mishap::LosesText)), ..Quirks::default() };
    assert_eq!(run(&["saved_note_opens"], quirks, checking(5)).failure("saved_note_opens")["first_event"], 1);
}

#[test]
fn an_exploring_input_that_lands_late_is_not_blamed_on_the_next_check() {
    let stalling = |stalls_at_input| Quirks { stalls_at_input, ..Quirks::default() };
    let runs = (10..50).map(|input| run(&["saved_note_is_listed"], stalling(input), exploring(30)));
    let excuses: usize = runs.map(|ended| ended.passes().log.matches("had landed late").count()).sum();
    assert!(excuses > 0);
}

#[kea::property]
fn is_misspelt(app: &App) {
    app.assume(app.draw(booleans()));
    app.find(id("ad")).click();
}

#[test]
fn a_misspelt_id_behind_an_assumption_is_broken() {
    let ended = run(&["is_misspelt"], Quirks::default(), checking(12));
    assert!(
        ended.has_verdict("is_misspelt", "broken").test("is_misspelt")["reason"].to_string().contains("ad")
    );
}

#[test]
fn what_goes_wrong_once_fails_as_flaky() {
    for mishap in [Mishap::Closes, Mishap::LosesText] {
        let ended = run(
            &["saved_note_is_listed"],
            Quirks { on_save: Some((3, mishap)), ..Quirks::default() },
            checking(6),
        );
        assert_eq!(ended.failure("saved_note_is_listed")["reproduced"], 0);
        assert!(ended.log.contains("It is flaky"));
    }
}

#[kea::property]
fn survives_a_turn(app: &App) {
    app.rotate(Orientation::Landscape);
    app.rotate(Orientation::Portrait);
}

#[kea::property]
fn survives_a_trip(app: &App) {
    app.background();
}

#[test]
fn a_turn_that_did_not_happen_is_no_check() {
    let ended =
        run(&["survives_a_turn"], Quirks { is_locked_upright: true, ..Quirks::default() }, checking(10));
    assert_eq!(ended.has_verdict("survives_a_turn", "unsupported").summary.error(), None);
}

#[test]
fn a_phone_that_takes_inputs_and_does_nothing_fails_the_run() {
    let frozen = Quirks { freezes_after_inputs: 6, ..Quirks::default() };
    for functions in [&["survives_a_turn", "survives_a_trip"][..], &[]] {
        run(functions, Quirks::default(), checking(25)).passes();
        let ended = run(functions, frozen, checking(25));
        assert!(ended.summary.error().unwrap().contains("accepts inputs and does nothing"));
        assert!(functions.iter().all(|name| ended.test(name)["checks"].as_u64().unwrap() <= 6));
    }
}

#[derive(Default)]
struct Titles(Vec<String>);

#[kea::property(when = |s| s.has(id("add")))]
fn is_counted(app: &App, titles: &mut Titles) {
    titles.0.push(app.draw(words()));
    save(app, titles.0.last().unwrap());
    app.expect(id("title")).to_have_count(titles.0.len() + 1);
}

#[kea::property]
fn always_fails(app: &App) {
    assert!(app.screen().count(id("title")) < 3);
}

#[test]
fn under_restart_a_model_outlives_the_replays_of_another_failure() {
    let settings = Settings { reset: Some(Reset::Restart), ..checking(14) };
    let ended = run(&["is_counted", "always_fails"], Quirks::default(), settings);
    ended.has_verdict("always_fails", "failed").has_verdict("is_counted", "passed");
}

#[kea::property]
fn spoils_its_model(app: &App, _: &mut Titles) {
    app.assume(false);
}

#[kea::invariant]
fn needs_the_model(_: &Screen, _: &Titles) {}

#[test]
fn an_invariant_whose_model_is_not_trusted_is_not_counted_as_checked() {
    let ended = run(&["spoils_its_model", "needs_the_model"], Quirks::default(), checking(5));
    ended.has_verdict("needs_the_model", "never_checked");
}

#[test]
fn the_last_lines_name_the_limit_and_say_whether_screens_were_still_new() {
    let closing = |settings| run(&[], Quirks::default(), settings).summary.closing_text().to_owned();
    assert!(closing(exploring(1)).contains("at `count` (1 event), and was still finding new screens"));
    let timed = closing(Settings { count: None, timeout: Some(Duration::from_secs(120)), ..exploring(0) });
    assert!(timed.contains("at `timeout`") && timed.contains("found no new screen in its last"), "{timed}");
}

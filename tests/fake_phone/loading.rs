//! Pages that finish late, with no spinner to say so.

use kea::internal::settings::{Reset, Settings};
use kea::prelude::*;

use crate::app::Quirks;
use crate::verdicts::save;
use crate::{checking, exploring, run};

#[kea::property(when = |s| s.has(id("add")))]
fn deleted_note_is_gone(app: &App) {
    let title = app.draw(words());
    save(app, &title);
    app.find(id("title").text(&title)).click();
    app.find(id("delete")).click();
    app.expect(id("title").text(&title)).to_be_gone();
}

#[kea::property(when = |s| s.has(id("add")))]
fn deletion_is_undone(app: &App) {
    let title = app.draw(words());
    save(app, &title);
    app.find(text(&title)).click();
    app.find(id("delete")).click();
    app.expect(text(&title)).to_be_gone();
    app.find(id("undo")).click();
    app.expect(text(&title)).to_exist();
}

#[test]
fn absence_is_believed_only_of_a_page_that_has_loaded() {
    for rows_after in [700, 2000] {
        let late = Quirks { rows_after, ..Quirks::default() };
        run(&["deleted_note_is_gone"], late, checking(8)).passes();
        let ended = run(&["deleted_note_is_gone"], Quirks { never_deletes: true, ..late }, checking(8));
        let failure = ended.failure("deleted_note_is_gone");
        assert_eq!([&failure["shrunk_steps"], &failure["reproduced"]], [1, 3]);
        assert_eq!(ended.test("deleted_note_is_gone")["violated"], 8, "no later check was hasty");
    }
}

#[test]
fn a_long_look_that_outlasts_a_snackbar_is_not_held_against_the_app() {
    let ended = run(&["deletion_is_undone"], Quirks { undo_for: 1500, ..Quirks::default() }, checking(20));
    assert!(ended.passes().test("deletion_is_undone")["checks"].as_u64().unwrap() >= 15);
}

#[kea::property(when = |s| s.has(id("query")))]
fn search_follows_the_query(app: &App) {
    let query = app.draw(words());
    app.find(id("query")).set_text(&query);
    assert!(app.screen().has(text(format!("about {query}"))));
}

#[test]
fn a_debounce_is_learned() {
    // The second is longer than kea looks without cause, so it is learned from the violation.
    for (results_after, excuses) in [(800, 0), (3000, 1)] {
        let settings = Settings { reset: Some(Reset::Restart), ..checking(50) };
        let ended =
            run(&["search_follows_the_query"], Quirks { results_after, ..Quirks::default() }, settings);
        assert_eq!(ended.passes().excuses(), excuses);
        assert_eq!(ended.test("search_follows_the_query")["checks"], 50 - excuses);
    }
}

#[kea::invariant]
fn badge_counts_the_rows(s: &Screen) {
    assert!(
        s.find(id("badge")).is_none_or(|badge| badge.text() == format!("{} notes", s.count(id("title"))))
    );
}

#[test]
fn a_violation_must_outlast_a_patient_look() {
    let functions = ["badge_counts_the_rows", "saved_note_opens"];
    let late = run(&functions, Quirks { badge_after: 1000, ..Quirks::default() }, exploring(40));
    assert!(late.passes().excuses() <= 2, "it learns the wait");
    let never = run(&functions, Quirks { badge_after: 600_000, ..Quirks::default() }, exploring(40));
    never.has_verdict("badge_counts_the_rows", "failed");
}

#[kea::invariant]
fn has_no_row_called_latest(s: &Screen) {
    assert!(!s.has(id("title").text("Latest")));
}

#[test]
fn an_invariant_sees_rows_that_come_late() {
    let ended =
        run(&["has_no_row_called_latest"], Quirks { rows_after: 700, ..Quirks::default() }, exploring(1));
    ended.has_verdict("has_no_row_called_latest", "failed");
}

#[test]
fn quick_pages_stay_quick() {
    let seconds = |count| run(&["search_follows_the_query"], Quirks::default(), checking(count)).seconds();
    let each = (seconds(60) - seconds(20)) / 40.0;
    assert!(each < 0.7, "a reaction and one calm wait take 0.6 s of the fake clock, and this took {each}");
}

#[test]
fn a_button_that_slides_is_tapped_where_it_stops() {
    let ended = run(&["saved_note_is_listed"], Quirks { slides_for: 600, ..Quirks::default() }, checking(10));
    assert_eq!(ended.passes().test("saved_note_is_listed")["checks"], 10);
}

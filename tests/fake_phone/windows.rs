//! Windows that are not the app's.

use kea::prelude::*;

use crate::app::{Mishap, Quirks};
use crate::verdicts::save;
use crate::{checking, run};

#[kea::initializer]
fn writes_a_first_note(app: &App) {
    save(app, "first");
}

#[test]
fn a_dialog_that_takes_a_tap_interrupts_the_check_unless_it_always_does() {
    let on = |nth| Quirks { on_save: Some((nth, Mishap::Dialog)), ..Quirks::default() };
    assert_eq!(run(&["saved_note_is_listed"], on(2), checking(5)).passes().excuses(), 1);
    run(&["saved_note_is_listed"], on(0), checking(1)).has_verdict("saved_note_is_listed", "failed");
}

#[test]
fn an_alert_about_the_system_and_a_list_of_suggestions_are_closed_in_initializers_and_checks() {
    let alert = Quirks { has_alert_at_launch: true, ..Quirks::default() };
    for quirks in [alert, Quirks { suggests_while_typing: true, ..Quirks::default() }] {
        let ended = run(&["writes_a_first_note", "saved_note_is_listed"], quirks, checking(3));
        assert_eq!(ended.passes().test("saved_note_is_listed")["checks"], 3);
    }
}

//! Deaths and hangs of which the log says nothing.

use crate::app::{Mishap, Quirks};
use crate::{checking, exploring, run};

#[test]
fn the_process_and_the_dialog_prove_a_crash_and_it_is_shrunk() {
    for (mishap, test) in [(Mishap::Dies, "no_crash"), (Mishap::Hangs, "no_anr")] {
        let quirks = Quirks { on_save: Some((0, mishap)), ..Quirks::default() };
        let explored = run(&[], quirks, exploring(60));
        let failure = explored.failure(test);
        assert_eq!([&failure["shrunk_steps"], &failure["reproduced"]], [2, 3], "{failure:#}");
        let checked = run(&["saved_note_is_listed"], quirks, checking(2));
        checked.has_verdict(test, "failed").has_verdict("saved_note_is_listed", "never_checked");
    }
}

#[test]
fn an_app_that_closes_its_window_has_not_crashed() {
    run(&[], Quirks { on_save: Some((0, Mishap::Closes)), ..Quirks::default() }, exploring(60)).passes();
}

#[test]
fn a_watch_that_the_device_cannot_keep_is_no_pass() {
    let ended = run(&[], Quirks { hides_freezes: true, ..Quirks::default() }, exploring(5));
    ended.has_verdict("no_anr", "unsupported").has_verdict("no_crash", "passed");
}

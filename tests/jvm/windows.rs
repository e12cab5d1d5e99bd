//! Dialogs, popups, focus and the keyboard.

use kea::internal::device::Input;
use kea::internal::screen::Point;
use kea::prelude::*;

use crate::lab::Lab;

crate::cases!(
    a_dialog_takes_the_focus_and_pauses_nothing,
    back_and_a_touch_outside_cancel_a_dialog,
    only_a_focusable_popup_takes_the_focus_and_back,
    the_focus_follows_the_activity_in_front,
    a_dialog_of_the_application_has_a_bad_token,
    the_action_key_sends_the_fields_own_action,
);

fn tap_far_corner(lab: &mut Lab) -> &mut Lab {
    let display = lab.screen().bounds();
    lab.send(Input::Tap(Point { x: display.width() - 50, y: display.height() - 300 }))
}

fn a_dialog_takes_the_focus_and_pauses_nothing() {
    let mut lab = Lab::after(&[]);
    assert_eq!(lab.run("dialog").said(), ["Main1.focus(false)"]);
    let mut said = lab.tap(text("YES")).said();
    said.sort();
    assert_eq!(said, ["Main1.focus(true)", "yes"]);
    assert!(!lab.screen().has(text("Sure?")));
}

fn back_and_a_touch_outside_cancel_a_dialog() {
    let mut lab = Lab::after(&["dialog"]);
    lab.press(Key::Back).says("cancelled").run("dialog");
    tap_far_corner(&mut lab).says("cancelled").shows("Main1");
}

fn only_a_focusable_popup_takes_the_focus_and_back() {
    let mut lab = Lab::after(&["start A"]);
    assert_eq!(lab.run("popup true").said(), ["A1.focus(false)"]);
    lab.tap(text("POPUP")).says("popup").press(Key::Back).says("dismissed").run("popup true");
    tap_far_corner(&mut lab).says("dismissed");
    assert_eq!(lab.run("popup false").said(), [""; 0]);
    tap_far_corner(&mut lab).tap(text("POPUP")).says("popup");
    assert!(!lab.press(Key::Back).shows("Main1").screen().has(text("POPUP")));
}

fn the_focus_follows_the_activity_in_front() {
    let mut lab = Lab::installed();
    lab.launch().says_among(&["focus"], "Main1.focus(true)");
    lab.run("start A").says_among(&["focus"], "Main1.focus(false) A1.focus(true)");
    lab.press(Key::Home).says_among(&["focus"], "A1.focus(false)");
}

fn a_dialog_of_the_application_has_a_bad_token() {
    let crash = Lab::after(&["tokenless"]).crash();
    assert!(crash.summary.contains("BadTokenException"), "{crash:?}");
    assert!(crash.summary.contains("token null is not valid; is your activity running?"), "{crash:?}");
}

/// `EditorInfo.IME_ACTION_SEND` is 4.
fn the_action_key_sends_the_fields_own_action() {
    let mut lab = Lab::after(&[]);
    lab.tap(desc("query")).send(Input::TypeText { field: None, text: "né".to_owned() });
    lab.press(Key::Search).says("Main1.action(4,né)");
}

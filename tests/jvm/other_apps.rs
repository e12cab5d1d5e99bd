//! The permission prompt, and the stand-ins for other apps.

use kea::prelude::*;

use crate::lab::Lab;

crate::cases!(
    a_permission_that_is_allowed_lasts_until_a_clear,
    a_permission_that_is_refused_twice_is_asked_for_no_more,
    a_chooser_covers_the_app_until_back,
    an_intent_that_nobody_handles_is_not_found,
    the_camera_returns_a_thumbnail_or_is_cancelled,
    the_file_picker_returns_a_document_that_can_be_read,
);

/// `PERMISSION_GRANTED` is 0, and `PERMISSION_DENIED` is -1.
fn a_permission_that_is_allowed_lasts_until_a_clear() {
    let mut lab = Lab::after(&[]);
    lab.run("other check").says("permission=-1 rationale=false");
    lab.run("other contacts").says("Main1.pause");
    lab.tap(id("permission_allow_button")).says("Main1.permissions[0] Main1.resume").driver().stop().unwrap();
    lab.launch().forget().run("other check").says("permission=0 rationale=false").driver().clear().unwrap();
    lab.launch().forget().run("other check").says("permission=-1 rationale=false");
}

/// From Android 11, a second refusal means "do not ask again".
fn a_permission_that_is_refused_twice_is_asked_for_no_more() {
    let mut lab = Lab::after(&[]);
    for rationale in ["rationale=true", "rationale=false"] {
        lab.run("other contacts")
            .tap(text("Don’t allow"))
            .says_among(&["permissions"], "Main1.permissions[-1]");
        lab.run("other check").says_among(&["rationale"], rationale);
    }
    lab.run("other contacts").says_among(&["permissions"], "Main1.permissions[-1]").shows("Main1");
}

fn a_chooser_covers_the_app_until_back() {
    let mut lab = Lab::after(&["other share"]);
    assert!(!lab.screen().shows_app());
    lab.press(Key::Back).says_among(&["resume"], "Main1.resume").shows("Main1");
}

fn an_intent_that_nobody_handles_is_not_found() {
    Lab::after(&[]).run("other nobody").says("ActivityNotFoundException");
}

/// `RESULT_OK` is -1.
fn the_camera_returns_a_thumbnail_or_is_cancelled() {
    let mut lab = Lab::after(&["other camera"]);
    lab.press(Key::Back).says_among(&["result"], "Main1.result(8,0)");
    lab.run("other camera").tap(text("Shutter")).tap(text("Done"));
    lab.says_among(&["result", "thumbnail"], "Main1.result(8,-1) thumbnail=true");
}

fn the_file_picker_returns_a_document_that_can_be_read() {
    let mut lab = Lab::after(&["other open"]);
    lab.tap(text_contains(".jpg")).says_among(&["result", "content"], "Main1.result(8,-1) content=true");
}

//! ActivityDiary #176: a long press on an activity edits another one.

use kea::prelude::*;

#[kea::property(when = |s| s.has(text("Activity Diary")) && s.has(id("select_card_view")) && !s.has(text("Settings")))]
fn long_press_edits_that_activity(app: &App) {
    let card = app.pick(app.find(id("select_card_view")).all());
    let name = card.child(id("activity_name")).text();
    card.long_click();
    app.expect(id("edit_activity_name")).to_have_text(&name);
}

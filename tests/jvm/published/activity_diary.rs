//! ActivityDiary #176: a long press on an activity edits another one.

use kea::prelude::*;

/// The drawer and a snackbar may lie over the cards. A search has a bug of its own: it keeps a deleted one.
fn shows_cards(s: &Screen) -> bool {
    s.has(text("Activity Diary"))
        && s.has(id("select_card_view"))
        && !s.has(text("Settings"))
        && !s.has(id("snackbar_text"))
        && !s.has(id("search_src_text"))
}

#[kea::property(when = shows_cards)]
fn long_press_edits_that_activity(app: &App) {
    let card = app.pick(app.find(id("select_card_view")).all());
    let name = card.child(id("activity_name")).text();
    card.long_click();
    app.expect(id("edit_activity_name")).to_have_text(&name);
}

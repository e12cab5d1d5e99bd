//! Play NotePad #103: after the label that filters the list is deleted, new notes are hidden.

use kea::prelude::*;

/// Keeps the explorer near the list, since the editors and the settings are large.
pub const CONFIG: &str = r#"
avoid: ['id_starts_with("main:")', 'desc("menu")', 'text("Search note")']
policy: random
weights: {check: 0.9}
shrink_timeout: 150
"#;

fn shows_notes(s: &Screen) -> bool {
    s.has(id("main:add")) && s.has(text("Search note"))
}

/// The drawer's entry for each label lies between these two.
fn labels(app: &App) -> Vec<String> {
    let texts: Vec<String> = app.screen().nodes().map(|node| node.text().to_owned()).collect();
    let after_head = texts.into_iter().skip_while(|text| text != "Edit").skip(1);
    after_head.take_while(|text| text != "Create new label").filter(|text| !text.is_empty()).collect()
}

#[kea::property(when = shows_notes)]
fn created_label_is_listed(app: &App) {
    let name = app.draw(word());
    app.find(desc("menu")).click();
    app.assume(app.screen().has(text("Create new label")));
    app.find(text("Create new label")).click();
    app.find(editable(true)).set_text(&name);
    app.press(Key::Search);
    app.find(desc("back")).click();
    app.find(desc("menu")).click();
    app.expect(text(&name)).to_exist();
    app.swipe(Direction::Left);
}

#[kea::property(when = shows_notes)]
fn chosen_label_is_marked(app: &App) {
    app.find(desc("menu")).click();
    let name = app.pick(labels(app));
    app.find(text(&name)).click();
    app.find(desc("menu")).click();
    app.expect(selected(true).containing(text(&name))).to_exist();
    app.swipe(Direction::Left);
}

#[kea::property(when = shows_notes)]
fn deleted_label_is_gone(app: &App) {
    app.find(desc("menu")).click();
    let name = app.pick(labels(app));
    app.find(text("Edit")).click();
    let row = app.find(editable(true).text(&name));
    row.click();
    row.child(desc("add")).click();
    app.expect(text(&name)).to_be_gone();
    app.find(desc("back")).click();
}

#[kea::property(when = shows_notes, weight = 2)]
fn new_note_is_listed_unless_a_filter_is_on(app: &App) {
    app.find(desc("menu")).click();
    let drawer = app.screen();
    app.swipe(Direction::Left);
    app.assume(!drawer.has(selected(true)) || drawer.has(selected(true).containing(text("Notes"))));
    let title = app.draw(words());
    app.find(id("main:add")).click();
    app.find(id("detail:title")).set_text(&title);
    // The app saves a moment after the typing, and looking at the screen lets that pass.
    assert!(app.screen().has(text(&title)));
    app.find(id("detail:back")).click();
    app.expect(text(&title)).to_exist();
}

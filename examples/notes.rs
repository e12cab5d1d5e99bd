//! Properties of the simulator's notes app. They hold whatever the explorer has done before.
//!
//! `cargo test --test notes` checks the correct app. To see them fail:
//! `KEA_DEVICE=sim:notes KEA_COUNT=2000 cargo test --test notes`.

use kea::prelude::*;

kea::main!();

fn menu_item(label: &str) -> Selector {
    id("menu_item").text(label)
}

fn up() -> Selector {
    desc("Navigate up")
}

/// Android's dump shows every emoji as `..`, so only plain words are sure to name one row.
fn plain(row: Selector) -> Selector {
    row.text_matches("#?[A-Za-z0-9 ]+")
}

fn pick_text(app: &App, among: Selector) -> String {
    app.pick(app.screen().all(among).iter().map(|node| node.text().to_owned()))
}

/// The 12 of `12 notes`.
fn count(app: &App) -> usize {
    let label = app.find(id("count")).text();
    label.split(' ').next().and_then(|number| number.parse().ok()).expect("the toolbar shows a count")
}

#[track_caller]
fn expect_count(app: &App, count: usize, noun: &str) {
    app.expect(id("count")).to_have_text(format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
}

fn switch_setting(name: &str) -> Steps {
    Steps::new().click(desc("More options")).click(menu_item("Settings")).click(text(name)).click(up())
}

#[kea::initializer]
fn skip_welcome(app: &App) {
    if app.screen().has(id("done")) {
        app.find(id("done")).click();
    }
}

#[kea::main_path]
fn note_info() -> Steps {
    Steps::new().click(id("add")).click(desc("More options")).click(menu_item("Info"))
}

#[kea::invariant]
fn no_raw_null(s: &Screen) {
    let is_typed = |node: &Node| node.is_editable() || node.is_checkable();
    let typed_earlier = s.all(id_matches("title|preview"));
    for node in s.all(text("null")) {
        assert!(is_typed(&node) || typed_earlier.contains(&node), "{node:?} shows a raw null");
    }
}

#[kea::main_path]
fn locked_note_on_a_large_card() -> Steps {
    switch_setting("Large cards")
        .long_click(id("title"))
        .click(menu_item("Lock"))
        .set_text(id("password"), "sesame")
        .click(text("OK"))
}

#[kea::invariant]
fn locked_notes_show_no_text(s: &Screen) {
    assert!(!s.has(id("lock_icon").sibling(id("preview"))), "a locked note shows its text");
}

#[kea::property(when = |s| s.has(id("add")))]
fn new_note_is_counted(app: &App) {
    let before = count(app);
    app.find(id("add")).click();
    app.find(id("body")).set_text(app.draw(words()));
    app.find(up()).click();
    expect_count(app, before + 1, "note");
}

#[kea::main_path]
fn sorted_by_title() -> Steps {
    Steps::new().click(id("sort")).click(text("Title"))
}

#[kea::property(when = |s| s.has(id("list")) && s.has(plain(id("title"))))]
fn deleted_note_is_gone(app: &App) {
    let (title, before) = (pick_text(app, plain(id("title"))), count(app));
    app.find(id("title").text(&title)).long_click();
    app.find(menu_item("Delete")).click();
    expect_count(app, before - 1, "note");
    app.expect(id("title").text(&title)).to_be_gone();
}

#[kea::main_path]
fn note_in_the_trash() -> Steps {
    Steps::new()
        .long_click(id("title"))
        .click(menu_item("Delete"))
        .click(desc("More options"))
        .click(menu_item("Trash"))
}

#[kea::property(when = |s| s.has(id("trash_list")) && s.has(plain(id("title"))))]
fn restored_note_leaves_the_trash(app: &App) {
    let (title, before) = (pick_text(app, plain(id("title"))), count(app));
    app.find(id("title").text(&title)).click();
    app.find(id("button1").text("Restore")).click();
    expect_count(app, before - 1, "note");
}

#[kea::property(when = |s| s.has(id("list")) && s.has(plain(id("title"))))]
fn search_ignores_case(app: &App) {
    let title = pick_text(app, plain(id("title")));
    app.find(id("search")).click();
    app.find(id("query")).set_text(title.to_uppercase());
    app.expect(id("results")).to_exist();
    app.find(up()).click();
}

#[kea::main_path]
fn search() -> Steps {
    Steps::new().click(id("search"))
}

#[kea::property(when = |s| s.has(id("query")) && !s.has(text("Settings")))]
fn search_survives_rotation(app: &App) {
    let query = app.draw(words());
    app.find(id("query")).set_text(&query);
    app.rotate(Orientation::Landscape);
    app.rotate(Orientation::Portrait);
    app.expect(id("query")).to_have_text(&query);
}

#[kea::main_path]
fn editor() -> Steps {
    Steps::new().click(id("add"))
}

#[kea::property(when = |s| s.has(id("body")))]
fn draft_survives_the_background(app: &App) {
    let draft = app.draw(words());
    app.find(id("body")).set_text(&draft);
    app.background();
    app.expect(id("body")).to_have_text(&draft);
}

#[kea::property(when = |s| s.has(id("body")))]
fn words_are_counted(app: &App) {
    let gap = " ".repeat(app.draw(1..4));
    app.find(id("body")).set_text(format!("two{gap}words"));
    app.expect(id("body")).to_have_text(format!("two{gap}words"));
    app.expect(id("word_count")).to_have_text("2 words");
}

#[kea::main_path]
fn checklist_with_ticked_items_last() -> Steps {
    switch_setting("Ticked items last").click(id("title")).click(id("toggle_checklist")).click(id("item"))
}

#[kea::property(when = |s| s.has(id("checklist")) && s.has(plain(id("item")).checked(false)))]
fn ticked_item_is_ticked(app: &App) {
    let item = id("item").text(pick_text(app, plain(id("item")).checked(false)));
    // Two items may say the same, so all of them have to be in sight.
    let progress = app.find(id("progress")).text();
    app.assume(progress.ends_with(&format!(" of {} done", app.find(id("item")).count())));
    let ticked = app.find(item.clone().checked(true)).count();
    app.find(item.clone().checked(false)).click();
    app.expect(item.checked(true)).to_have_count(ticked + 1);
}

#[kea::main_path]
fn tags_of_a_deleted_note() -> Steps {
    Steps::new()
        .click(id("add"))
        .set_text(id("body"), "#recipes #travel #work #workout")
        .click(up())
        .long_click(id("title"))
        .click(menu_item("Delete"))
        .click(id("nav_tags"))
}

#[kea::property(when = |s| s.has(plain(id("tag_name"))))]
fn tag_counts_its_notes(app: &App) {
    let tag = id("tag_name").text(pick_text(app, plain(id("tag_name"))));
    let promised = app.find(tag.clone().sibling(id("tag_count"))).text();
    app.find(tag).click();
    app.expect(id("tagged_list")).to_exist();
    app.expect(id("count")).to_have_text(promised);
    app.find(up()).click();
}

#[kea::main_path]
fn tags() -> Steps {
    Steps::new().click(id("nav_tags"))
}

#[kea::property(when = |s| s.has(plain(id("tag_name"))))]
fn removing_a_tag_keeps_the_others(app: &App) {
    let (tag, before) = (pick_text(app, plain(id("tag_name"))), count(app));
    app.find(id("tag_name").text(tag)).long_click();
    app.find(menu_item("Remove tag")).click();
    expect_count(app, before - 1, "tag");
}

#[kea::main_path]
fn sharing_a_new_note() -> Steps {
    Steps::new().click(id("add")).click(desc("More options")).click(menu_item("Share"))
}

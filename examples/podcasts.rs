//! Properties of the simulator's podcast player. Like most Compose apps it has no ids, so widgets are found by
//! what they say and by what is next to them.
//!
//! To see them fail: `KEA_DEVICE=sim:podcasts KEA_COUNT=2000 cargo test --test podcasts`.

use kea::prelude::*;

kea::main!(config = "examples/podcasts.yml");

fn field(label: &str) -> Selector {
    text(label).editable(false).right(editable(true))
}

fn any_text() -> Selector {
    text_matches(".+")
}

fn episode() -> Selector {
    text_matches(r".* #\d+")
}

fn dequeue() -> Selector {
    desc_matches("Remove .* from queue")
}

fn speed() -> Selector {
    desc("Playback speed").child(any_text())
}

fn timer() -> Selector {
    text_starts_with("Stops in")
}

fn pick_text(app: &App, among: Selector) -> String {
    app.pick(app.screen().all(among).iter().map(|node| node.text().to_owned()))
}

fn skip_to_next_episode(app: &App) {
    let playing = app.find(episode()).text();
    app.find(desc("Next episode")).click();
    app.expect(text(playing)).to_be_gone();
}

fn go_to(destination: &str, steps: Steps) -> Steps {
    steps.click(desc("Open navigation menu")).click(text(destination))
}

fn play() -> Steps {
    Steps::new().click(text("Deep Field")).click(text("Play latest"))
}

#[kea::main_path]
fn queue_with_a_download() -> Steps {
    go_to("Settings", Steps::new())
        .click(text("Add downloads to the queue").right(checkable(true)))
        .press(Key::Back)
        .click(text("Deep Field"))
        .click(desc("Add to queue"))
        .click(desc("Download"))
        .click(desc("Open queue"))
}

#[kea::invariant]
fn nothing_is_queued_twice(s: &Screen) {
    for button in s.all(dequeue()) {
        assert_eq!(s.count(desc(button.desc())), 1, "an episode is queued twice");
    }
}

#[kea::main_path]
fn feed_form() -> Steps {
    Steps::new().click(desc("Add a feed"))
}

#[kea::property(when = |s| s.has(field("Address")) && s.has(field("Name")) && !s.has(checked(true)))]
fn new_feed_has_its_name(app: &App) {
    let name = app.pick(["Morning news", "Rock & Roll", "Mum's garden", "一席"]);
    app.find(field("Address")).set_text("radio.example/feed.xml");
    app.find(field("Name")).set_text(name);
    app.find(clickable(true).enabled(true).containing(text("Save"))).click();
    app.expect(desc("Back").right(any_text())).to_have_text(name);
}

#[kea::main_path]
fn playing_faster() -> Steps {
    play().click(desc("Playback speed"))
}

#[kea::property(when = |s| s.has(speed()) && !s.has(speed().text("1.0×")))]
fn next_episode_keeps_the_speed(app: &App) {
    let before = app.find(speed()).text();
    skip_to_next_episode(app);
    app.expect(speed()).to_have_text(before);
}

#[kea::main_path]
fn playing_with_a_sleep_timer() -> Steps {
    play().click(desc("Sleep timer")).set_text(field("Minutes"), "15").click(text("Start"))
}

#[kea::property(when = |s| s.has(desc("Next episode")) && s.has(timer()))]
fn next_episode_keeps_the_sleep_timer(app: &App) {
    skip_to_next_episode(app);
    app.expect(timer()).to_exist();
}

#[kea::main_path]
fn queue_after_unsubscribing() -> Steps {
    let steps = Steps::new()
        .click(text("Deep Field"))
        .click(desc("Add to queue"))
        .click(desc("More"))
        .click(text("Unsubscribe"))
        .click(text("Confirm"));
    go_to("Queue", steps)
}

#[kea::property(when = |s| s.has(dequeue().sibling(episode())))]
fn queued_episode_plays(app: &App) {
    let title = pick_text(app, dequeue().sibling(episode()));
    app.find(text(title)).click();
    app.expect(desc("Pause")).to_exist();
    app.find(desc("Back")).click();
}

//! Properties of the simulator's file manager, which share a model of what is on the disk.
//!
//! Only the properties may change the files, so `files.yml` keeps the explorer off the widgets that do.
//! To see them fail: `KEA_DEVICE=sim:files KEA_COUNT=2000 cargo test --test files`.

use std::collections::BTreeMap;

use kea::prelude::*;

kea::main!(config = "examples/files.yml");

/// Only a few, so that names meet again.
const NAMES: [&str; 4] = ["draft", "draft 2", "tax", "tax return"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    File,
    Folder,
}

/// Every path that is not hidden.
struct Disk(BTreeMap<String, Kind>);

impl Default for Disk {
    fn default() -> Self {
        let folders = ["", "/Documents", "/Download", "/Music", "/Pictures"].map(|path| (path, Kind::Folder));
        let files = [
            "/Documents/budget.csv",
            "/Documents/letter.txt",
            "/Download/manual.pdf",
            "/Pictures/beach.jpg",
            "/todo.txt",
        ];
        let all = folders.into_iter().chain(files.map(|path| (path, Kind::File)));
        Self(all.map(|(path, kind)| (format!("/sdcard{path}"), kind)).collect())
    }
}

impl Disk {
    fn has(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    fn names_in(&self, folder: &str) -> Vec<&str> {
        let split = self.0.keys().filter_map(|path| path.rsplit_once('/'));
        split.filter(|(parent, _)| *parent == folder).map(|(_, name)| name).collect()
    }

    fn remove(&mut self, top: &str) -> Vec<(String, Kind)> {
        self.0.extract_if(.., |path, _| is_within(path, top)).collect()
    }

    fn relocate(&mut self, from: &str, to: &str) {
        let moved = self.remove(from);
        self.0.extend(moved.into_iter().map(|(path, kind)| (path.replacen(from, to, 1), kind)));
    }
}

fn is_within(path: &str, top: &str) -> bool {
    path == top || path.starts_with(&format!("{top}/"))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn menu_item(label: &str) -> Selector {
    id("menu_item").text(label)
}

fn entry() -> Selector {
    id("name").text_matches(r"[^.].*")
}

/// The folder on show, if the model knows it.
fn folder(s: &Screen, disk: &Disk) -> Option<String> {
    s.find(id("path")).map(|path| path.text().to_owned()).filter(|path| disk.has(path))
}

fn pick_text(app: &App, among: Selector) -> String {
    app.pick(app.screen().all(among).iter().map(|node| node.text().to_owned()))
}

fn here(app: &App) -> String {
    app.find(id("path")).text()
}

/// Picks an entry in sight, and chooses from its menu. Returns its name.
fn act_on_any(app: &App, action: &str) -> String {
    let name = pick_text(app, entry());
    app.find(id("name").text(&name)).long_click();
    app.find(menu_item(action)).click();
    name
}

fn free_name(app: &App, disk: &Disk, folder: &str) -> &'static str {
    app.pick(NAMES.into_iter().filter(|name| !disk.has(&format!("{folder}/{name}"))))
}

fn submit_name(app: &App, name: &str) {
    app.find(id("name_input")).set_text(name);
    app.find(text("OK")).click();
}

#[track_caller]
fn expect_listing(app: &App, disk: &Disk, folder: &str) {
    let names = disk.names_in(folder);
    app.expect(id("item_count")).to_have_text(counted(names.len(), "item"));
    for shown in app.screen().all(entry()) {
        assert!(names.contains(&shown.text()), "{folder} lists {:?}, but holds {names:?}", shown.text());
    }
}

#[kea::initializer]
fn allow_storage(app: &App) {
    if app.screen().has(id("permission_allow_button")) {
        app.find(id("permission_allow_button")).click();
    }
}

#[kea::main_path]
fn with_the_recycle_bin() -> Steps {
    Steps::new()
        .click(desc("More options"))
        .click(menu_item("Settings"))
        .click(text("Use the recycle bin"))
        .click(desc("Navigate up"))
        .click(text("Music"))
        .check("created_entry_is_listed")
        .check("only_the_deleted_entry_goes")
}

#[kea::property(when = |s, disk| folder(s, disk).is_some())]
fn created_entry_is_listed(app: &App, disk: &mut Disk) {
    let folder = here(app);
    let name = free_name(app, disk, &folder);
    let (label, kind) =
        if app.draw(booleans()) { ("New folder", Kind::Folder) } else { ("New file", Kind::File) };
    app.find(id("fab")).click();
    app.find(menu_item(label)).click();
    submit_name(app, name);
    disk.0.insert(format!("{folder}/{name}"), kind);
    expect_listing(app, disk, &folder);
}

#[kea::property(when = |s, disk| folder(s, disk).is_some() && s.has(entry()))]
fn renamed_entry_has_its_new_name(app: &App, disk: &mut Disk) {
    let folder = here(app);
    let new = free_name(app, disk, &folder);
    let old = act_on_any(app, "Rename");
    submit_name(app, new);
    disk.relocate(&format!("{folder}/{old}"), &format!("{folder}/{new}"));
    expect_listing(app, disk, &folder);
}

#[kea::property(when = |s, disk| folder(s, disk).is_some() && s.count(entry()) > 1)]
fn taken_name_is_refused(app: &App, disk: &mut Disk) {
    let folder = here(app);
    let old = act_on_any(app, "Rename");
    submit_name(app, app.pick(disk.names_in(&folder).into_iter().filter(|name| *name != old)));
    app.expect(id("textinput_error")).to_exist();
    app.find(text("Cancel")).click();
}

#[kea::property(when = |s, disk| folder(s, disk).is_some() && s.has(entry()))]
fn only_the_deleted_entry_goes(app: &App, disk: &mut Disk) {
    let folder = here(app);
    let name = act_on_any(app, "Delete");
    app.find(id("button1")).click();
    disk.remove(&format!("{folder}/{name}"));
    expect_listing(app, disk, &folder);
}

#[kea::property(when = |s, disk| folder(s, disk).is_some() && s.has(entry()))]
fn moved_entry_leaves_its_folder(app: &App, disk: &mut Disk) {
    let folder = here(app);
    let name = pick_text(app, entry());
    let from = format!("{folder}/{name}");
    let folders = disk.0.iter().filter(|(_, kind)| **kind == Kind::Folder).map(|(path, _)| path.clone());
    let to = app.pick(folders.filter(|to| !is_within(to, &from) && !disk.has(&format!("{to}/{name}"))));
    app.find(id("name").text(&name)).long_click();
    app.find(menu_item("Move")).click();
    app.find(id("destinations")).scroll_to(id("destination").text(&to));
    app.find(id("destination").text(&to)).click();
    disk.relocate(&from, &format!("{to}/{name}"));
    expect_listing(app, disk, &folder);
}

#[kea::property(when = |s, disk| folder(s, disk).is_some())]
fn folder_lists_what_it_holds(app: &App, disk: &mut Disk) {
    expect_listing(app, disk, &here(app));
}

#[kea::main_path]
fn second_search_after_a_change() -> Steps {
    Steps::new()
        .click(id("search"))
        .set_text(id("search_src_text"), "t")
        .click(desc("Navigate up"))
        .check("created_entry_is_listed")
        .click(id("search"))
}

#[kea::property(when = |s, _disk| s.has(id("search_src_text")))]
fn search_finds_what_exists(app: &App, disk: &mut Disk) {
    let query = app.pick(["t", "a", "ra"]);
    let matches =
        |path: &&String| path.rsplit('/').next().is_some_and(|name| name.to_lowercase().contains(query));
    let expected = disk.0.keys().filter(|path| *path != "/sdcard").filter(matches).count();
    app.find(id("search_src_text")).set_text(query);
    app.expect(id("search_src_text")).to_have_text(query);
    app.expect(id("result_count")).to_have_text(counted(expected, "result"));
}

#[kea::main_path]
fn favourites_in_folders() -> Steps {
    let mark = |steps: Steps, (folder, file)| {
        let marked = steps.click(text(folder)).long_click(text(file)).click(menu_item("Add to favourites"));
        marked.click(desc("Navigate up"))
    };
    [("Documents", "letter.txt"), ("Download", "manual.pdf"), ("Pictures", "beach.jpg")]
        .into_iter()
        .fold(Steps::new(), mark)
        .check("renamed_entry_has_its_new_name")
        .check("renamed_entry_has_its_new_name")
        .click(id("tab_favourites"))
}

#[kea::property(when = |s, _disk| s.has(id("favourite_path")))]
fn favourites_exist(app: &App, disk: &mut Disk) {
    for favourite in app.screen().all(id("favourite_path")) {
        let path = favourite.text();
        assert!(disk.has(path) || path.contains("/."), "the favourite {path} does not exist");
    }
}

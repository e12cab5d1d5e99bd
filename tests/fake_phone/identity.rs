//! A known mark covers one failure, however like it the next one is.

use std::cell::Cell;
use std::fs;

use kea::prelude::*;

use crate::app::Quirks;
use crate::{checking, run, saving};

/// Whether the note was saved, and whether one was then deleted.
fn save_and_delete(app: &App) -> [bool; 2] {
    let rows = Cell::new(app.find(id("title")).count());
    let has_changed = || rows.replace(app.find(id("title")).count()) != rows.get();
    crate::verdicts::save(app, "one");
    crate::verdicts::save(app, "two");
    let is_saved = has_changed() && app.find(text("two")).exists();
    app.find(id("title")).click();
    app.find(id("delete")).click();
    [is_saved, has_changed()]
}

fn require(holds: bool, what: &str) {
    assert!(holds, "it is not {what}");
}

#[kea::property(when = |s| s.has(id("add")))]
fn by_equal_lines(app: &App) {
    let [holds, then] = save_and_delete(app);
    assert!(holds);
    let holds = then;
    assert!(holds);
}

#[kea::property(when = |s| s.has(id("add")))]
fn by_a_helper(app: &App) {
    let [is_saved, is_deleted] = save_and_delete(app);
    require(is_saved, "saved");
    require(is_deleted, "deleted");
}

#[kea::property(when = |s| s.has(id("add")))]
fn by_errors(app: &App) -> Result<(), &'static str> {
    let [is_saved, is_deleted] = save_and_delete(app);
    is_saved.then_some(()).ok_or("not saved")?;
    is_deleted.then_some(()).ok_or("not deleted")
}

#[test]
fn a_mark_does_not_cover_another_assertion() {
    let first = Quirks { keeps_only_first_note: true, ..Quirks::default() };
    for name in ["by_equal_lines", "by_a_helper", "by_errors"] {
        let folder = tempfile::tempdir().unwrap();
        let settings = saving(folder.path(), checking(1));
        let file = run(&[name], first, settings.clone()).failure(name)["file"].as_str().unwrap().to_owned();
        fs::write(&file, fs::read_to_string(&file).unwrap().replace("\"known\": null", "\"known\": true"))
            .unwrap();
        run(&[name], first, settings.clone()).has_verdict(name, "known_failure");
        run(&[name], Quirks { never_deletes: true, ..Quirks::default() }, settings)
            .has_verdict(name, "failed");
    }
}

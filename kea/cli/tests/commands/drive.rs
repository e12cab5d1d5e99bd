//! `cargo kea drive`. That its recordings compile is tested in `.ci/installed`.

use std::net::TcpStream;

use kea_support::browser::browse;

use crate::python;
use crate::session::Session;
use crate::support::{User, phones};

#[test]
fn lines_from_a_file_act_print_the_screen_and_are_recorded() {
    let lines = "\u{feff}tap Skip\r\n# a comment\r\n\r\ntap id('add')\r\nmark\r\ntype id(\"body\") two  words\r\n\
        rotate landscape\r\npath editor\r\nproperty keeps_the_draft";
    User::new()
        .run_with_input("drive -d sim:notes", lines)
        .exits(0)
        .says("id(\"body\")  // EditText text=\"two  words\"")
        .says("fn to_editor() -> Steps {\n    Steps::new()\n        .click(id(\"done\"))\n        .click(id(\"add\"))\n}")
        .says("#[kea::property(when = |s| s.has(id(\"body\")))]\nfn keeps_the_draft(app: &App) {\n")
        .says("    app.find(id(\"body\")).set_text(\"two  words\");\n    app.rotate(Orientation::Landscape);\n");
}

#[test]
fn an_expectation_is_recorded_whether_or_not_it_holds() {
    let lines = "tap skip\ntap Search\nmark\ntype id('query') milk\nexpect 'Search your notes' milk\n\
        rotate landscape\nexpect id('query') milk\nexpect-gone Groceries\ncode search_stays";
    User::new()
        .run_with_input("drive -d sim:notes", lines)
        .exits(101)
        .says("Recorded app.expect(id(\"query\")).to_have_text(\"milk\"), which holds.")
        .says("which fails: it has \"\"")
        .says("use kea::prelude::*;\n\n#[kea::main_path]\nfn to_search_stays()")
        .says("    let typed = app.draw(words());\n    app.find(id(\"query\")).set_text(&typed);\n")
        .says(".to_have_text(&typed);\n    app.expect(text(\"Groceries\")).to_be_gone();\n}");
}

#[test]
fn undo_and_rewind_take_the_app_and_the_recording_back() {
    let session = Session::start(User::new(), "-d sim:notes");
    let user = &session.user;
    user.run("drive undo").exits(1).says("the recording is empty");
    for line in ["tap Skip", "mark", "long-press Groceries", "tap Delete"] {
        user.run(&format!("drive {line}")).exits(0);
    }
    user.run("inspect").exits(0).says("11 notes");
    user.run("drive undo").exits(0).says("text=\"Delete\"");
    user.run("drive code").says("long_click").omits("Delete\")).click");
    user.run("drive rewind").exits(0).says("12 notes");
    user.run("drive code").says(".click(id(\"done\"))").omits("long_click");
    user.run("inspect --json --select 'id(\"count\")'").exits(0).says("\"text\": \"12 notes\"");
    user.run("inspect --select 'id(\"cont\")'").exits(1).says("id(\"count\")");
}

#[test]
fn a_step_that_the_guard_forbids_is_not_taken_again_and_its_recording_is_shown() {
    User::new()
        .run_with_input("drive -d sim:notes --avoid 'id(\"sort\")'", "tap Skip\ntap Sort\ntap Title\nundo")
        .exits(1)
        .says(".text(\"Title\")).click();")
        .says("Its step 2 cannot be taken again");
}

#[test]
fn a_main_path_and_a_saved_failure_bring_the_app_to_their_screen() {
    let user = User::new();
    user.run_with_input("drive --demo", "follow large_card")
        .exits(101)
        .says("Tap \"Large cards\"")
        .says("locked_notes_show_no_text fails");
    user.run_with_input("drive --demo", "follow nowhere").exits(1).says("no main path is named `nowhere`");
    user.write("kea-regressions/deleted.json", include_str!("saved_format_2.json"));
    user.run_with_input("drive --demo", "replay delet\npath")
        .exits(101)
        .says("deleted_note_is_gone fails")
        .says(".click(id(\"sort\"))");
}

#[test]
fn a_missing_widget_a_crash_and_a_password_are_told_apart() {
    let user = User::new();
    user.run_with_input("drive -d sim:notes", "tap Skp\npath")
        .exits(1)
        .says("nearest: text(\"Skip\")")
        .omits(".click(");
    let crash = "tap Skip\ntap New note\ntap More options\ntap Share";
    user.run_with_input("drive -d sim:notes", crash).exits(101).says("kea::no_crash fails");
    let lock = "tap Skip\nlong-press Groceries\ntap Lock\ntype id(\"password\") tr0ub4dor\npath";
    user.run_with_input("drive -d sim:notes", lock)
        .exits(0)
        .omits("tr0ub4dor")
        .says("std::env::var(\"APP_PASSWORD\")");
    let stand_in = r#"{"do": "type_text", "text": "<secret>"}"#;
    user.run_with_input("drive -d sim:notes", stand_in).exits(1).says("type it yourself");
    user.write("mine.png", "mine").run_with_input("drive -d sim:notes", "screenshot mine.png").exits(1);
    assert_eq!(user.read("mine.png"), "mine");
}

#[test]
fn a_session_outlives_its_command_and_answers_only_with_its_token() {
    let phone = phones(&["notes"]);
    let session = Session::start(User::with_phones(&phone), "-a org.example.notes");
    let token = session.address.split_once("?token=").unwrap().1;
    for target in ["/command", "/command?token=", &format!("/command?token={}", &token[1..])] {
        assert!(session.post(target, "tap Skip").starts_with("HTTP/1.0 403"), "{target}");
    }
    let user = &session.user;
    user.run("drive screen").exits(0).says("Welcome to Notes");
    user.run("drive tap Skip").exits(0).says("12 notes");
    user.run("drive tap 'New note'").exits(0);
    user.run("drive type Title \"it's \\\"mine\\\"\"").exits(0).says(r#"text="it's \"mine\"""#);
    user.run("drive -d sim:shop screen").exits(2).says("drive quit");
    user.run("drive").exits(2).says("already has a session");
    user.run("drive quit").exits(0);
    assert!(TcpStream::connect(session.address.split('/').nth(2).unwrap()).is_err());
    user.run("drive quit").exits(0).says("no session");
}

#[test]
fn a_device_that_cannot_be_opened_leaves_no_session() {
    let user = User::new();
    let ran = user.run("drive -d sim:nots screen").exits(2).says("choose from notes");
    assert_eq!(ran.stderr.matches("choose from notes").count(), 1, "{}", ran.stderr);
    user.run("drive quit").says("no session");
}

#[test]
fn check_runs_a_property_or_names_the_clause_that_is_false() {
    let user = User::new();
    user.run_with_input("drive --demo", "check search_survives")
        .exits(1)
        .says("clause 1 of 2, `s.has(id(\"query\"))`, is false");
    let lines = "tap Search\ncheck search_survives";
    user.run_with_input("drive --demo", lines).exits(101).says("search_survives_rotation fails: expected");
    user.run_with_input("drive --demo -d sim:notes+fixed", lines)
        .exits(0)
        .says("search_survives_rotation holds");
}

#[test]
#[ignore = "needs Python"]
fn check_runs_a_python_property() {
    let user = python::user_with(&[("search.py", python::SEARCH)]);
    let lines = "tap Skip\ncheck survives\nproperties\ntap Search\ncheck survives";
    user.run_with_input("drive -f search.py -d sim:notes", lines)
        .exits(101)
        .says("survives does not apply here: clause 1 of ")
        .says("survives fails");
    user.run_with_input("drive -f search.py -d sim:notes+fixed", "tap Skip\ntap Search\ncheck survives")
        .exits(0)
        .says("survives holds");
}

#[test]
#[ignore = "needs Python"]
fn a_check_after_an_edit_runs_the_new_code_on_the_same_screen() {
    let session =
        Session::start(python::user_with(&[("search.py", python::SEARCH)]), "-f search.py -d sim:notes");
    let user = &session.user;
    let edit = |from: &str, to: &str| user.write("search.py", &user.read("search.py").replace(from, to));
    user.run("drive tap Skip").exits(0);
    user.run("drive tap Search").exits(0);
    user.run("drive check survives").exits(101).omits("built the properties");
    edit("assert ", "assert ( ");
    user.run("drive check survives").exits(1).says("search.py");
    user.run("drive find 'id(\"query\")'").exits(0);
    edit("assert ( ", "assert True or ");
    user.run("drive check survives").exits(0).says("built the properties again").says("survives holds");
    assert_eq!(user.run("drive path").stdout.matches(".check(").count(), 1);
}

#[test]
#[ignore = "needs Chromium and Node: see .ci/web"]
fn the_page_lists_properties_and_checks_one() {
    let session = Session::start(User::new(), "--demo");
    session.user.run("drive tap Search").exits(0);
    browse("checksByButton", &session.address, "");
}

#[test]
#[ignore = "needs Chromium and Node: see .ci/web"]
fn the_page_shows_selectors_and_acts() {
    let session = Session::start(User::new(), "-d sim:notes");
    browse("drivesByPointer", &session.address, "");
    session.user.run("drive screen").exits(0).says("text=\"from the page\"");
}

#[test]
fn a_button_of_a_row_with_no_ids_is_named_by_that_row() {
    User::new()
        .run_with_input("drive -d sim:podcasts", "tap Deep Field\ntap Download")
        .exits(0)
        .says("Tap \"Download\" in the row \"Deep Field #");
}

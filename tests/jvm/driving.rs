//! `drive` and `export`, with an APK.

use std::fs;

use serde_json::json;

use crate::apks;
use crate::terminal::Terminal;

crate::cases!(
    a_step_that_the_device_cannot_take_is_undone_and_loses_no_recording,
    an_exported_script_ends_in_the_crash_of_its_failure,
);

const FLAGS: &str = "-d jvm -a lab.apk";

fn terminal() -> Terminal {
    let terminal = Terminal::new();
    fs::copy(apks::built("lab"), terminal.path("lab.apk")).unwrap();
    terminal
}

fn a_step_that_the_device_cannot_take_is_undone_and_loses_no_recording() {
    let user = terminal();
    user.types(&format!("cargo kea drive {FLAGS} type query kept")).says("text=\"kept\"");
    user.types("cargo kea drive screenshot now.jpg").says("Saved the image/jpeg");
    user.types("cargo kea drive type command native").says("unsupported: ").says("`undo`");
    user.types("cargo kea drive path").says(".set_text(id(\"edit\"), \"kept\")");
    user.types("cargo kea drive undo").says("text=\"kept\"");
}

fn an_exported_script_ends_in_the_crash_of_its_failure() {
    let user = terminal();
    let steps = [json!({"do": "set_text", "target": "desc(\"command\")", "text": "throw"})];
    let saved = json!({"format": 1, "test": "kea::no_crash", "steps": steps});
    fs::write(user.path("crash.json"), saved.to_string()).unwrap();
    user.types(&format!("cargo kea export crash.json --as adb {FLAGS} >bug.sh")).says("replays it first");
    user.runs_script("bug.sh", FLAGS).says("The failure shows. It crashes");
}

//! The exports of each of the demo's failures, given to the programs that they are for.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use kea_sim::{Input, Received, Simulator};
use kea_support::adb::AdbServer;
use serde_json::{Value, json};

use crate::support::{Ran, User, demo, phones};

/// Each of the demo's failures: its test, and its file.
fn failures() -> Vec<(String, PathBuf)> {
    let (user, _) = demo();
    let file = |failure: &Value| user.path("output/latest").join(failure["copy"].as_str().unwrap());
    let with_test = |file: PathBuf| (read(&file)["test"].as_str().unwrap().to_owned(), file);
    let all: Vec<_> = user.failures().iter().map(file).map(with_test).collect();
    assert_eq!(all.len(), 12);
    all
}

fn read(file: &PathBuf) -> Value {
    serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()
}

fn export(user: &User, file: &PathBuf, format: &str) -> String {
    user.run(&format!("export {file:?} --as {format}")).exits(0).stdout
}

/// For each failure, a phone whose app has the bug and one whose app is mended, on a real adb server.
struct Bench {
    server: AdbServer,
    user: User,
    /// The test, its exported file, whether the app has the bug, and the phone's serial.
    trials: Vec<(String, PathBuf, bool, String)>,
    _phones: Vec<Simulator>,
}

impl Bench {
    fn new(format: &str, extension: &str) -> Self {
        let (server, user, mut trials, mut all) = (AdbServer::start(), User::new(), Vec::new(), Vec::new());
        for (number, (test, file)) in failures().into_iter().enumerate() {
            let name = format!("{number}.{extension}");
            user.write(&name, &export(&user, &file, format));
            for (spec, has_bug) in [("notes", true), ("notes+fixed", false)] {
                // It expects the number that the screen before showed, and that is the number which the mend changes.
                if test == "tag_counts_its_notes" && !has_bug {
                    continue;
                }
                let phone = phones(&[spec]);
                trials.push((test.clone(), user.path(&name), has_bug, server.connect(&phone)));
                all.push(phone);
            }
        }
        Self { server, user, trials, _phones: all }
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.user.path("")).stdin(Stdio::null()).env_remove("ADB_SERVER_SOCKET");
        command.env("ANDROID_ADB_SERVER_PORT", self.server.port().to_string()).env("SECRET_1", "mine");
        command
    }
}

#[test]
#[ignore = "needs adb and shellcheck"]
fn each_adb_script_ends_in_its_failure_and_not_on_the_mended_app() {
    let bench = &Bench::new("adb", "sh");
    // A script need not call each of its functions.
    Ran::of(
        Command::new("shellcheck")
            .arg("--exclude=SC2317,SC2329")
            .args(bench.trials.iter().map(|trial| &trial.1)),
    )
    .exits(0);
    std::thread::scope(|scope| {
        for (_, script, has_bug, serial) in &bench.trials {
            scope.spawn(move || {
                let ran = Ran::of(bench.command("sh").arg(script).env("ANDROID_SERIAL", serial));
                if *has_bug { ran.exits(1).says("The failure shows") } else { ran.exits(0) }
            });
        }
    });
}

#[test]
#[ignore = "needs adb, a JDK and Maven"]
fn maestro_runs_each_flow_to_its_failure_and_passes_the_mended_app() {
    let bench = Bench::new("maestro", "yaml");
    let mut maestro = bench.command("java");
    maestro
        .args(["-XX:TieredStopAtLevel=1", "-cp", maestro_jars()])
        .arg(format!("-Duser.home={}", bench.user.path("").display()));
    maestro.arg(format!("{MAESTRO}/RunFlow.java"));
    for (_, flow, _, serial) in &bench.trials {
        maestro.arg(serial).arg(flow);
    }
    let said = Ran::of(&mut maestro).exits(0).stdout;
    for (test, flow, has_bug, serial) in &bench.trials {
        let ending = said.lines().find_map(|line| line.strip_prefix(&format!("{serial} "))).unwrap();
        let flow = std::fs::read_to_string(flow).unwrap();
        let expected = if *has_bug { "Assertion is false" } else { "passed" };
        assert!(ending.contains(expected), "{test}: {ending}\n{flow}");
    }
}

const MAESTRO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/maestro");

fn maestro_jars() -> &'static str {
    static JARS: OnceLock<String> = OnceLock::new();
    JARS.get_or_init(|| {
        let list = tempfile::NamedTempFile::new().unwrap();
        let goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath";
        let output = format!("-Dmdep.outputFile={}", list.path().display());
        Ran::of(Command::new("mvn").args(["--batch-mode", "--quiet", goal, &output, "--file", MAESTRO]))
            .exits(0);
        std::fs::read_to_string(list.path()).unwrap()
    })
}

#[test]
fn each_bug_text_has_the_version_the_device_and_steps_in_plain_words() {
    let user = User::new();
    for (test, file) in failures() {
        let text = export(&user, &file, "text");
        for part in
            ["org.example.notes, version 1.0", "Android 14", "- Tap \"Skip\"", "## Expected", "## Got"]
        {
            assert!(text.contains(part), "no {part} in:\n{text}");
        }
        assert_eq!(
            test == "kea::no_crash",
            text.contains("## The log\n") && text.contains("\n        at "),
            "{text}"
        );
        let told = text.split("## What kea reported").next().unwrap();
        assert!(!told.contains("id(") && !told.contains("class("), "{text}");
        assert_eq!(text.contains("Check "), text.contains("   - "), "a check hides its actions:\n{text}");
        if test == "words_are_counted" {
            assert!(text.contains("should show \"2 words\" in place of \"") && text.contains("  "), "{text}");
        }
        assert_eq!(text.contains("<secret"), text.contains("stands for a password"), "{text}");
    }
}

#[test]
fn a_failure_is_found_by_a_part_of_its_tests_name() {
    let user = User::new();
    user.run("export gone").exits(2).says("no run here has saved a failure");
    user.write("kea-regressions/note_is_gone.json", include_str!("saved_format_2.json"));
    user.run("export gone").exits(0).says("Running plan");
    user.run("replay gone").exits(101).says("to be gone");
    user.run("export search").exits(2).says("kea-regressions/note_is_gone.json");
    user.write("kea-regressions/tag_is_gone.json", include_str!("saved_format_2.json"));
    user.run("export gone").exits(2).says("fits several").says("tag_is_gone.json");
}

/// Never write the sample anew: users have such files.
#[test]
fn a_file_of_format_2_still_exports_and_replays() {
    let user = User::new();
    user.write("f.json", include_str!("saved_format_2.json"));
    user.run("export f.json").exits(0).says("   - Long-press \"Running plan\"").omits("replays it first");
    user.run("replay f.json").exits(101).says("to be gone");
}

#[test]
fn a_file_of_format_1_or_with_edited_steps_is_replayed_to_learn_its_words() {
    let user = User::new();
    let (_, file) = failures().into_iter().find(|(test, _)| test == "kea::no_crash").unwrap();
    let mut saved = read(&file);
    saved["steps"].as_array_mut().unwrap().insert(0, json!({"do": "click", "target": "id(\"nav_notes\")"}));
    user.write("edited.json", &saved.to_string());
    saved.as_object_mut().unwrap().remove("by_hand");
    saved["format"] = 1.into();
    user.write("old.json", &saved.to_string());
    for name in ["edited.json", "old.json"] {
        let before = user.read(name);
        user.run(&format!("export {name}")).exits(0).says("replays it first").says("Tap \"Share\"");
        assert_eq!(user.read(name), before);
    }
    user.run("export old.json -d sim:notes+fixed").exits(1).says("nothing to export");
    user.write("empty.json", "").run("export empty.json").exits(2).says("empty.json");
}

#[test]
#[ignore = "needs adb"]
fn an_apps_text_stays_text_in_a_script_and_data_is_kept_unless_asked() {
    let hostile = "a'b\"; touch planted $(touch planted) `touch planted` %d";
    let (user, server, phone) = (User::new(), AdbServer::start(), phones(&["notes"]));
    let (_, file) = failures().into_iter().find(|(test, _)| test == "draft_survives_the_background").unwrap();
    let mut saved = read(&file);
    saved["steps"]
        .as_array_mut()
        .unwrap()
        .insert(1, json!({"do": "set_text", "target": "id(\"note_title\")", "text": hostile}));
    user.write("f.json", &saved.to_string());
    user.write("f.sh", &user.run("export f.json --as adb --shrink-timeout 0").exits(0).stdout);
    let mut script = Command::new("sh");
    script.arg("f.sh").current_dir(user.path("")).env("ANDROID_SERIAL", server.connect(&phone));
    Ran::of(script.env("ANDROID_ADB_SERVER_PORT", server.port().to_string())).exits(1).says("touch planted");
    assert!(!user.path("planted").exists());
    let typed = |it: Received| if let Input::Type(text) = it.input { Some(text) } else { None };
    let typed: String = phone.input_log().into_iter().filter_map(typed).collect();
    assert!(typed.starts_with(hostile), "{typed}");
    // The welcome pages stay skipped.
    let first_screen = || User::with_phones(&phone).run("inspect -a org.example.notes").exits(0);
    Ran::of(&mut script).exits(1);
    first_screen().omits("Welcome");
    user.write("f.sh", &user.read("f.sh").replace("\nlaunch\n", "\nlaunch; exit\n"));
    Ran::of(script.arg("--clear")).exits(0);
    first_screen().says("Welcome");
}

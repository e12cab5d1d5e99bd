//! Parts of the property language that the example suites do not show.

use kea_sim::Simulator;
use kea_support::program::{Project, run};

crate::cases!(
    a_model_is_not_trusted_after_a_check_stops_midway,
    the_shell_answers_and_shows_in_the_trace,
    hints_and_emoji_raise_no_false_alarm,
    a_reset_hook_removes_what_clearing_leaves,
    avoided_widgets_are_never_touched_and_idle_rules_are_named,
    built_in_properties_are_opted_into_by_name,
    a_main_path_that_no_longer_runs_is_named_with_its_step,
    nothing_outside_the_app_is_tapped,
);

fn steps_of(project: &Project) -> String {
    let log = std::fs::read_to_string(project.path("output/latest/steps.jsonl")).unwrap();
    let events = log.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let lines = events.filter(|event| event["event"] == "step").flat_map(|step| {
        let details = step["details"].as_array().cloned().unwrap_or_default();
        let touched = step["touched"].as_array().cloned().unwrap_or_default();
        let details = details.into_iter().chain(touched.into_iter().map(|pair| pair[1].clone()));
        [step["text"].clone()].into_iter().chain(details).map(|line| format!("{}\n", line.as_str().unwrap()))
    });
    lines.collect()
}

mod midway {
    use kea::prelude::*;

    #[derive(Default)]
    struct Ledger {
        is_half_updated: bool,
    }

    #[kea::property]
    fn may_stop(app: &App, ledger: &mut Ledger) {
        ledger.is_half_updated = true;
        app.assume(app.draw(booleans()));
        ledger.is_half_updated = false;
    }

    #[kea::property(when = |_, ledger: &Ledger| ledger.is_half_updated)]
    fn sees_the_damage(_: &App) {
        panic!("a half-updated model was trusted");
    }

    #[kea::property]
    fn reads(_: &App, ledger: &Ledger) {
        assert!(!ledger.is_half_updated);
    }
}

fn a_model_is_not_trusted_after_a_check_stops_midway() {
    let ended = run("midway", "--count 60 -n 6");
    ended.exits(0).has_verdict("reads", "passed").has_verdict("sees_the_damage", "never_checked");
    assert!(ended.test("may_stop")["discarded"].as_u64().unwrap() > 2, "{}", ended.test("may_stop"));
}

mod shelling {
    use std::time::Duration;

    use kea::prelude::*;
    use kea::probe::quote;

    #[kea::property(max_checks = 3)]
    fn shell(app: &App) {
        let text = format!("<{}>", app.draw(awkward_text()));
        let ran = app.shell(format!("echo {}; exit 3", quote(&text)));
        assert_eq!((ran.output.trim_end(), ran.status), (text.as_str(), 3));
    }

    #[kea::property(max_checks = 1)]
    fn spawn(app: &App) -> Result<(), kea::probe::Error> {
        // HarmonyOS echoes the input, so the answer has to differ from it.
        let mut shell = app.spawn("read word; echo \"got $word\"");
        shell.input("ping\n")?;
        shell.expect("got ping", Duration::from_secs(60)).map(drop)
    }
}

fn the_shell_answers_and_shows_in_the_trace() {
    for system in ["android", "harmonyos"] {
        let project = Project::new();
        project.run("shelling", &format!("--count 15 --strict --system {system}")).exits(0);
        let steps = steps_of(&project);
        assert!(steps.contains("; exit 3 (status 3)\n") && steps.contains("spawn: read word"), "{steps}");
    }
}

mod typing {
    use kea::prelude::*;

    kea_support::skip_welcome!();

    #[kea::property(when = |s| s.has(id("search")))]
    fn reads_back(app: &App) {
        app.find(id("search")).click();
        app.expect(id("query")).to_have_text("");
        for text in [app.draw(awkward_text()), String::new()] {
            app.find(id("query")).set_text(&text);
            app.expect(id("query")).to_have_text(&text);
            assert_eq!(app.find(id("query")).text(), text);
        }
        app.find(desc("Navigate up")).click();
    }
}

fn hints_and_emoji_raise_no_false_alarm() {
    for device in ["fixed --count 70", "fixed+api=23 --count 8", "fixed --agent off --count 8"] {
        let project = Project::new().with_config("weights: {check: 1}");
        project.run("typing", &format!("-d sim:notes+{device}")).exits(0).has_verdict("reads_back", "passed");
        assert!(!device.ends_with("70") || steps_of(&project).contains('😀'));
    }
}

mod tidying {
    use kea::prelude::*;

    #[kea::on_reset]
    fn remove_the_export(app: &App) {
        app.shell("rm -f /sdcard/export.txt");
    }

    #[kea::initializer]
    fn starts_clean(app: &App) {
        assert_ne!(app.shell("ls /sdcard/export.txt").status, 0);
    }

    #[kea::property]
    fn exports(app: &App) {
        assert_eq!(app.shell("echo notes > /sdcard/export.txt && ls /sdcard/export.txt").status, 0);
    }
}

fn a_reset_hook_removes_what_clearing_leaves() {
    run("tidying", "--count 20 -n 4").exits(0).has_verdict("exports", "passed");
}

mod bare {
    use kea::prelude::*;

    kea_support::skip_welcome!();
}

fn avoided_widgets_are_never_touched_and_idle_rules_are_named() {
    let explore = |config: &str| {
        let project = Project::new().with_config(config);
        let ended = project.run("bare", "--count 60 -n 4");
        ended.exits(0);
        (steps_of(&project), ended)
    };
    let (free, _) = explore("texts: [quince]\nweights: {set_text: 20, rotate: 3}");
    assert!(["id(\"row\")", "Rotate", "\"quince\""].iter().all(|step| free.contains(step)), "{free}");
    let (kept_off, ended) = explore("avoid: ['id(\"row\")', 'text(\"Log out\")']\nweights: {rotate: 0}");
    assert!(!["id(\"row\")", "Rotate"].iter().any(|step| kept_off.contains(step)), "{kept_off}");
    ended.says(r#"never matched: text("Log out")"#);
    assert_eq!(ended.output().matches("never matched").count(), 1);
}

mod with_typed_text {
    use kea::prelude::*;

    kea_support::skip_welcome!();

    #[kea::main_path]
    fn a_search() -> Steps {
        Steps::new().click(id("search")).set_text(id("query"), "tea")
    }

    #[kea::main_path]
    fn a_draft() -> Steps {
        Steps::new().click(id("add")).set_text(id("body"), "tea")
    }
}

fn built_in_properties_are_opted_into_by_name() {
    let explore = |variant: &str| {
        run("with_typed_text", &format!("-d sim:notes+{variant} --builtins all -p guided --count 8"))
    };
    explore("fixed").exits(0).has_verdict("kea::state_survives_rotation", "passed");
    explore("bug=search-lost-on-rotation")
        .has_verdict("kea::state_survives_rotation", "failed")
        .says("before rotation");
    explore("bug=draft-lost-in-background").has_verdict("kea::state_survives_background", "failed");
    run("bare", "--builtins rotation").exits(2).says("state_survives_rotation");
}

mod outdated {
    use kea::prelude::*;

    kea_support::skip_welcome!();

    #[kea::main_path]
    fn old_way() -> Steps {
        Steps::new().click(id("add")).click(text("Attach"))
    }

    #[kea::main_path]
    fn to_settings() -> Steps {
        Steps::new().click(desc("More options")).click(text("Settings"))
    }

    #[kea::property(when = |s| s.has(text("Large cards")))]
    fn in_settings(app: &App) {
        app.expect(text("Sync")).to_exist();
    }
}

fn a_main_path_that_no_longer_runs_is_named_with_its_step() {
    let ended = run("outdated", "-p guided --count 6");
    ended.exits(0).has_verdict("in_settings", "passed").says("`old_way`").says(r#"Step 2, Tap "Attach""#);
}

fn nothing_outside_the_app_is_tapped() {
    let simulator = Simulator::start(&"files+fixed".parse().unwrap()).unwrap();
    let project = Project::new().with_config("weights: {back: 6}");
    project.start_on(&simulator, "bare", "--count 80 -n 30").wait().exits(0);
    let steps = steps_of(&project);
    assert!(steps.contains("Return to the app") && steps.contains("allow"), "{steps}");
    let log = std::fs::read_to_string(project.path("output/latest/steps.jsonl")).unwrap();
    let outside =
        log.lines().filter(|line| line.contains(r#""event":"step""#) && line.contains(r#""from":null"#));
    let is_harmless = |line: &&str| {
        ["Return to the app", "Press Back", "permission_"].iter().any(|step| line.contains(step))
    };
    assert_eq!(outside.filter(|line| !is_harmless(line)).collect::<Vec<_>>(), [""; 0]);
}

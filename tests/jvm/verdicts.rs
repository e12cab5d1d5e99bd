//! What a whole run makes of the app's faults and of the device's.

use crate::{apks, lab};
use kea_support::program::Project;

crate::cases!(
    what_the_device_lacks_is_listed_and_is_neither_a_finding_nor_a_pass,
    state_that_is_lost_in_process_death_is_found_and_replays,
    an_initializer_whose_work_is_not_stored_runs_at_each_reset,
);

mod needs {
    use kea::prelude::*;

    fn run(app: &App, script: &str) {
        app.find(desc("command")).set_text(script);
        app.screen();
    }

    #[kea::property]
    fn calls_a_native_method(app: &App) {
        run(app, "native");
    }

    #[kea::property]
    fn shows_a_web_page(app: &App) {
        run(app, "start A");
        run(app, "web");
    }

    #[kea::property]
    fn trusts_a_made_up_answer(app: &App) {
        run(app, "made_up");
    }

    #[kea::property]
    fn uses_the_shell(app: &App) {
        app.shell("true");
    }
}

mod faults {
    use kea::prelude::*;

    #[kea::property(when = |s| s.has(desc("query")))]
    fn the_query_survives_process_death(app: &App) {
        app.find(desc("query")).set_text("kept");
        app.kill_in_background();
        app.expect(desc("query")).to_have_text("kept");
    }

    /// The field has no id, so Android does not save it.
    #[kea::property(when = |s| s.has(desc("command")))]
    fn the_command_survives_process_death(app: &App) {
        app.find(desc("command")).set_text("lost");
        app.kill_in_background();
        app.expect(desc("command")).to_have_text("lost");
    }
}

mod prepared {
    use kea::prelude::*;

    #[kea::initializer]
    fn fill_in(app: &App) {
        app.find(desc("query")).set_text("ready");
    }

    #[kea::property]
    fn starts_prepared(app: &App) {
        app.expect(desc("query")).to_have_text("ready");
    }
}

fn an_initializer_whose_work_is_not_stored_runs_at_each_reset() {
    let project = Project::new().with_config("weights: {check: 1}");
    let ended = lab::start(&project, &apks::built("lab"), "prepared", "--count 3 -n 1").wait();
    ended
        .exits(0)
        .has_verdict("starts_prepared", "passed")
        .says("`reset: snapshot`")
        .says("initializers anew");
}

fn what_the_device_lacks_is_listed_and_is_neither_a_finding_nor_a_pass() {
    let project = Project::new();
    let ended = lab::start(&project, &apks::built("lab"), "needs", "--count 40").wait();
    let listed = ended.result["unsupported"].as_array().unwrap_or_else(|| panic!("{}", ended.output()));
    for (property, need, place) in [
        ("calls_a_native_method", "native", "kea.lab.Commands"),
        ("shows_a_web_page", "WebView", "kea.lab.Activities$A"),
        ("trusts_a_made_up_answer", "getApplicationRestrictions", "kea.lab.Commands.trustMadeUpAnswer"),
        ("uses_the_shell", "app.shell", ""),
    ] {
        ended.has_verdict(property, "unsupported");
        let has =
            |entry: &serde_json::Value, field: &str, part| entry[field].as_str().unwrap().contains(part);
        assert!(
            listed.iter().any(|it| has(it, "need", need) && has(it, "where", place)),
            "{need}: {listed:#?}"
        );
    }
    assert!(ended.tests().iter().all(|test| test["verdict"] != "failed"), "{}", ended.output());
    assert!(ended.result["unmodelled"].to_string().contains("getApplicationRestrictions"));
    assert!(project.saved().is_empty());
}

fn state_that_is_lost_in_process_death_is_found_and_replays() {
    let (project, apk) = (Project::new(), apks::built("lab"));
    let ended = lab::start(&project, &apk, "faults", "--count 12").wait();
    ended.exits(101).has_verdict("the_query_survives_process_death", "passed");
    ended.has_verdict("the_command_survives_process_death", "failed").says("reproduced 3 of 3");
    let replay = format!("--replay {}", project.saved()[0].strip_prefix(project.path("")).unwrap().display());
    lab::start(&project, &apk, "faults", &replay)
        .wait()
        .has_verdict("the_command_survives_process_death", "failed");
}

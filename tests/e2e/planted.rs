//! The catalogue of planted bugs is true to the apps and their suites.

use std::sync::{Arc, Mutex};

use kea::internal::engine::event::CheckOutcome;
use kea_sim::Spec;
use kea_support::planted::{self as catalogue, Bug, Kind};
use kea_support::suites::{Ran, Trial};

/// Takes a bug's shortest steps, as the only main path of `guided`.
fn take_steps(bug: &Bug, device: &str, system: &str) -> Ran {
    let count = bug.minimum().to_string();
    let variables =
        [("KEA_DEVICE", device), ("KEA_SYSTEM", system), ("KEA_POLICY", "guided"), ("KEA_COUNT", &count)];
    let mut trial = Trial::of_app(bug.app, &variables);
    trial.suite.main_paths.truncate(1);
    let steps = bug.steps.iter().map(|step| serde_json::from_value(step.to_json()).unwrap());
    trial.suite.main_paths[0].steps = steps.collect();
    trial.settings.shrink_timeout = Default::default();
    trial.until = Box::new(|_, _| true);
    trial.run()
}

fn steps_reveal_each_bug(app: &str, system: &str) {
    for bug in catalogue::of(app) {
        let planted = take_steps(bug, &bug.device(), system);
        let at_the_last_step = planted.findings().any(|(test, finding)| {
            bug.explains(test, &finding.message) && finding.steps.len() == bug.minimum()
        });
        let warnings: Vec<_> = planted.warnings().collect();
        assert!(at_the_last_step, "{} did not show. {warnings:?}\n{}", bug.name, planted.failures());

        let correct = take_steps(bug, &format!("sim:{app}+fixed"), system);
        assert_eq!(correct.failures(), "", "the steps of {} fail on the correct app", bug.name);
        // The correct app may have nothing for the last step to check.
        let last = format!("Step {},", bug.minimum());
        let blocked =
            correct.warnings().find(|text| text.contains("no longer runs") && !text.contains(&last));
        assert_eq!(blocked, None, "{}", bug.name);
    }
}

#[test]
fn the_steps_of_each_bug_in_notes_reveal_it() {
    steps_reveal_each_bug("notes", "android");
}

#[test]
fn the_steps_of_each_bug_in_files_reveal_it() {
    steps_reveal_each_bug("files", "android");
}

#[test]
fn the_steps_of_each_bug_in_shop_reveal_it() {
    steps_reveal_each_bug("shop", "harmonyos");
}

#[test]
fn the_steps_of_each_bug_in_podcasts_reveal_it() {
    steps_reveal_each_bug("podcasts", "android");
}

#[test]
fn the_catalogue_and_the_manual_list_exactly_the_bugs_that_the_apps_have() {
    let manual = include_str!("../../docs/apps.md");
    for app in catalogue::APPS {
        let refusal = format!("{app}+bug=?").parse::<Spec>().unwrap_err().to_string();
        let listed = refusal.split("its bugs are ").nth(1).and_then(|rest| rest.split(';').next()).unwrap();
        let mut planted: Vec<_> = listed.split(", ").collect();
        let mut catalogued: Vec<_> = catalogue::of(app).map(|bug| bug.name).collect();
        planted.sort_unstable();
        catalogued.sort_unstable();
        assert_eq!(planted, catalogued);
    }
    for bug in catalogue::all() {
        let dagger = if bug.needs_setting_and_data { " †" } else { "" };
        let row = format!("| `{}`{dagger} | {} |", bug.name, bug.minimum());
        assert!(manual.contains(&row), "docs/apps.md lacks {row}");
    }
}

#[test]
fn there_are_enough_bugs_of_each_sort_for_a_benchmark() {
    assert!(catalogue::all().count() >= 24);
    assert!(catalogue::all().filter(|bug| bug.is_deep()).count() >= 10);
    assert!(catalogue::all().filter(|bug| bug.needs_setting_and_data).count() >= 4);
    for kind in [Kind::Crash, Kind::NativeCrash, Kind::SubProcessCrash, Kind::Anr] {
        assert!(catalogue::all().any(|bug| bug.kind == kind), "no {kind:?}");
    }
}

#[test]
fn a_flaky_bug_shows_after_some_resets_and_not_after_others() {
    let bug = catalogue::named("search-lost-on-rotation");
    let device = format!("{}+flaky", bug.device());
    let mut trial =
        Trial::of_app("notes", &[("KEA_DEVICE", &device), ("KEA_POLICY", "guided"), ("KEA_COUNT", "60")]);
    trial.suite.main_paths.retain(|path| path.declared.name == "search");
    trial.settings.shrink_timeout = Default::default();
    let ran = trial.run();
    assert!(ran.checks().any(|(test, outcome)| test == bug.test && *outcome == CheckOutcome::Passed));
    assert!(ran.findings().any(|(test, finding)| bug.explains(test, &finding.message)));
}

#[test]
#[ignore = "needs minutes"]
fn guided_finds_every_bug_that_has_a_main_path_within_300_events() {
    let mut missed = Vec::new();
    let each_seed = |app| kea_support::seeds::share(2, 20).map(move |seed| (app, seed));
    for (app, seed) in catalogue::APPS.into_iter().flat_map(each_seed) {
        let unfound: Vec<_> = catalogue::of(app).filter(|bug| bug.has_main_path).collect();
        let unfound = Arc::new(Mutex::new(unfound));
        let (device, number) = (format!("sim:{app}"), seed.to_string());
        let variables =
            [("KEA_DEVICE", &*device), ("KEA_SEED", &number), ("KEA_POLICY", "guided"), ("KEA_COUNT", "300")];
        let mut trial = Trial::of_app(app, &variables);
        trial.settings.shrink_timeout = Default::default();
        let watched = unfound.clone();
        trial.until = Box::new(move |test, message| {
            let mut unfound = watched.lock().unwrap();
            unfound.retain(|bug| !bug.explains(test, message));
            unfound.is_empty()
        });
        trial.run();
        missed.extend(unfound.lock().unwrap().iter().map(|bug| (bug.name, seed)));
    }
    assert_eq!(missed, [], "these bugs were missed under these seeds");
}

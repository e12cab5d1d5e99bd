//! Android's own samples, from the npm package `android-apidemos`.

use std::path::Path;

use kea_support::program::Project;
use libtest_mimic::Trial;

use crate::{lab, listed_app_case};

const EVENTS: u64 = 200;

pub fn cases() -> Vec<Trial> {
    let name = "api_demos::smoke_reaches_many_screens_and_a_seed_repeats_its_steps";
    vec![listed_app_case(name.to_owned(), "npm-ApiDemos-debug.apk", smoke_twice)]
}

fn smoke_twice(apk: &Path) {
    let projects = [Project::new(), Project::new()];
    let arguments = format!("--builtins all --count {EVENTS} --shrink-timeout 0");
    for project in &projects {
        let ended = lab::start(project, apk, "none", &arguments).wait();
        let count = |field: &str| ended.result[field].as_u64().unwrap_or_default();
        assert_eq!(count("events"), EVENTS, "{}", ended.output());
        assert!(count("screens") >= 12 && count("activities_reached") >= 8, "{}", ended.output());
        assert!(count("unsupported_events") * 20 < EVENTS, "{}", ended.output());
    }
    assert_eq!(projects[0].walk(), projects[1].walk());
}

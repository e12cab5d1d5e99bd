//! Android's own samples, from the npm package `android-apidemos`.

use std::env;
use std::path::PathBuf;

use crate::lab;
use crate::program::Project;

crate::cases!(smoke_reaches_many_screens_and_a_seed_repeats_its_steps,);

const EVENTS: u64 = 200;

pub fn apk() -> Option<PathBuf> {
    Some(std::path::absolute(env::var_os("KEA_APKS")?).ok()?.join("npm-ApiDemos-debug.apk"))
}

fn smoke_reaches_many_screens_and_a_seed_repeats_its_steps() {
    let projects = [Project::new(), Project::new()];
    let arguments = format!("--builtins all --count {EVENTS} --shrink-timeout 0");
    for project in &projects {
        let ended = lab::start(project, &apk().unwrap(), "none", &arguments).wait();
        let count = |field: &str| ended.result[field].as_u64().unwrap_or_default();
        assert_eq!(count("events"), EVENTS, "{}", ended.output());
        assert!(count("screens") >= 12 && count("activities_reached") >= 8, "{}", ended.output());
        assert!(count("unsupported_events") * 20 < EVENTS, "{}", ended.output());
    }
    assert_eq!(projects[0].walk(), projects[1].walk());
}

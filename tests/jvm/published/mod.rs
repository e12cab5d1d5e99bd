//! Published bugs of other people's apps.

mod activity_diary;
mod crashes;
mod play_notepad;
mod simple_task;

use std::path::Path;

use kea_support::program::{Ended, Project};
use libtest_mimic::Trial;

use crate::{lab, listed_app_case};

const ADAPTIVE: &str = "policy: adaptive\nevent_count: 300";

pub fn cases() -> Vec<Trial> {
    let diary = ("activity_diary", "long_press_edits_that_activity");
    let tasks = ("simple_task", "typed_task_survives_rotation");
    let notes = ("play_notepad", "new_note_is_listed_unless_a_filter_is_on");
    vec![
        found("play_notepad_103", "ldmdroid-playnotepad.apk", notes, play_notepad::CONFIG),
        found("activity_diary_176", "kea-activitydiary-1.2.5.apk", diary, ADAPTIVE),
        fixed("activity_diary_176", "kea-activitydiary-1.3.1.apk", diary),
        found("simple_task_843", "kea-simpletask-10.0.7.apk", tasks, ADAPTIVE),
        fixed("simple_task_843", "kea-simpletask-10.3.0.apk", tasks),
        crashes("notepad", "recdroid-9.notepad_debug.apk", "column 'cursor_position' does not exist"),
        crashes("transistor", "recdroid-17.transistor-v1.2.3_debug.apk", "StationFetcher.doInBackground"),
        crashes(
            "photo_manager",
            "themis-APhotoManager-0.6.4.180314-debug-116.apk",
            "Error inflating class de.k3b.android.widgets.EditTextPreferenceWithSummary",
        ),
        crashes("diary_picture", "kea-activitydiary-1.1.8.apk", "position (0) too small"),
    ]
}

type Property = (&'static str, &'static str);

fn explore(apk: &Path, suite: &str, config: &str) -> Ended {
    // That flag lets the file win over the variables that every `Project` sets.
    let project = Project::new().with_config(config);
    lab::start(&project, apk, suite, "--count 100 -load_config").wait()
}

fn found(bug: &str, apk: &'static str, (suite, property): Property, config: &'static str) -> Trial {
    listed_app_case(format!("published::{bug}_is_found_and_replays"), apk, move |apk| {
        let ended = explore(apk, suite, config);
        let failure = ended.has_verdict(property, "failed").failure(property);
        assert_eq!((&failure["reproduced"], &failure["replays"]), (&3.into(), &3.into()), "{failure}");
        let (found, shrunk) = (failure["steps"].as_u64(), failure["shrunk_steps"].as_u64());
        assert!(shrunk < found || shrunk.is_some_and(|steps| steps <= 2), "{}", ended.output());
    })
}

fn fixed(bug: &str, apk: &'static str, (suite, property): Property) -> Trial {
    listed_app_case(format!("published::{bug}_passes_once_it_is_fixed"), apk, move |apk| {
        explore(apk, suite, ADAPTIVE).has_verdict(property, "passed");
    })
}

fn crashes(suite: &'static str, apk: &'static str, published: &'static str) -> Trial {
    listed_app_case(format!("published::{suite}_crashes_by_its_written_steps"), apk, move |apk| {
        let arguments = "--policy guided --grant-perm --count 10 --shrink-timeout 0";
        lab::start(&Project::new(), apk, suite, arguments)
            .wait()
            .has_verdict("kea::no_crash", "failed")
            .says(published);
    })
}

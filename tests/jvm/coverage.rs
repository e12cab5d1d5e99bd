//! What the device sees of the app's own code.

use kea::prelude::*;
use kea_support::program::Project;

use crate::apks;
use crate::lab::{self, Lab};

crate::cases!(
    equal_inputs_run_equal_paths_and_only_the_apps_code_counts,
    what_typed_text_is_compared_with_is_told,
    two_jobs_report_one_coverage,
);

fn equal_inputs_run_equal_paths_and_only_the_apps_code_counts() {
    let mut lab = Lab::with(|_| {});
    let code = lab.driver().code().unwrap().clone();
    assert!(code.classes.iter().all(|class| class.class.starts_with("kea.lab.")));
    lab.run("task").driver().take_reached();
    let [first, other, again] = ["count", "task", "count"].map(|it| lab.run(it).driver().take_reached());
    assert!(!first.blocks.is_empty() && again.blocks.is_empty());
    assert!(first.path == again.path && first.path != other.path);
    let methods = code.classes.iter().flat_map(|class| &class.methods);
    let owners: Vec<_> = methods.flat_map(|method| method.blocks.iter().map(|_| &method.signature)).collect();
    assert!(first.blocks.iter().any(|block| owners[*block as usize].starts_with("count(")));
}

fn what_typed_text_is_compared_with_is_told() {
    let mut lab = Lab::with(|_| {});
    for (typed, told) in [("word", &["sesame"][..]), ("77", &["4710", "4711", "4712"])] {
        lab.try_fill("query", typed).unwrap();
        assert_eq!(lab.press(Key::Search).driver().take_compared(), told);
    }
}

fn two_jobs_report_one_coverage() {
    let project = Project::new();
    let ended = lab::start(&project, &apks::built("lab"), "prepared", "--jobs 2 --count 200").wait();
    assert_eq!(ended.result["runs"][0]["devices"].as_array().unwrap().len(), 2, "{}", ended.output());
    let count = |name: &str| ended.result["coverage"][name].as_u64().unwrap() as usize;
    assert!(10 < count("covered") && count("covered") < count("methods"));
    let lcov = std::fs::read_to_string(project.path("output/latest/lcov.info")).unwrap();
    assert!(lcov.contains("SF:kea/lab/LabActivity.java\n"), "{lcov}");
    assert!(lcov.contains("FNDA:1,LabActivity.onResume()V") && lcov.contains("FNDA:0,Commands.spin()V"));
    assert!(!lcov.contains("Lambda."));
}

//! Launch modes, flags and results, as "Tasks and the back stack" and the reference of `Intent` give them.

use kea::prelude::*;

use crate::lab::Lab;

crate::cases!(
    standard_makes_an_instance_each_time,
    single_top_reuses_only_the_top_instance,
    single_task_clears_what_is_above_it_in_the_task_of_its_affinity,
    single_instance_is_alone_in_its_task,
    new_task_follows_the_affinity,
    multiple_task_makes_a_task_each_time,
    clear_top_makes_a_standard_activity_anew,
    clear_top_with_single_top_keeps_the_instance,
    the_single_top_flag_acts_as_the_launch_mode,
    clear_task_needs_new_task,
    reorder_to_front_moves_the_instance_unless_clear_top_is_set,
    no_history_is_finished_once_the_user_has_left_it,
    a_result_arrives_before_the_caller_resumes,
    a_result_reaches_a_caller_that_was_made_anew,
    new_task_cancels_the_result_at_once,
    forward_result_passes_the_duty_on,
    an_undeclared_activity_is_not_found,
);

fn task(lab: &mut Lab) -> u32 {
    lab.forget().run("task").said().iter().find_map(|line| line.parse().ok()).unwrap()
}

fn standard_makes_an_instance_each_time() {
    Lab::after(&["start A", "start A", "start B"]).backs_through("B1 A2 A1 Main1");
}

fn single_top_reuses_only_the_top_instance() {
    let mut lab = Lab::after(&["start Top"]);
    lab.run("start Top").says("Top1.pause Top1.intent Top1.resume");
    lab.run("start A").run("start Top").backs_through("Top2 A1 Top1 Main1");
}

fn single_task_clears_what_is_above_it_in_the_task_of_its_affinity() {
    let mut lab = Lab::after(&[]);
    assert_eq!(task(&mut lab), task(lab.run("start Task")));
    lab.run("start A").run("start B").forget().run("start Task");
    lab.says_among(
        &["intent", "create", "resume", "destroy"],
        "A1.destroy Task1.intent Task1.resume B1.destroy",
    );
    lab.backs_through("Task1 Main1");
}

fn single_instance_is_alone_in_its_task() {
    let mut lab = Lab::after(&[]);
    let first = task(&mut lab);
    assert_ne!(task(lab.run("start Alone")), first);
    assert_eq!(task(lab.run("start A")), first);
    lab.run("start Alone")
        .says_among(&["intent", "create"], "Alone1.intent")
        .backs_through("Alone1 A1 Main1");
}

fn new_task_follows_the_affinity() {
    let mut lab = Lab::after(&[]);
    let first = task(&mut lab);
    assert_eq!(task(lab.run("start A NEW_TASK")), first);
    assert_eq!(task(lab.run("start Apart")), first);
    let second = task(lab.press(Key::Back).run("start Apart NEW_TASK"));
    assert_ne!(second, first);
    assert_eq!(task(lab.run("start B")), second);
    // A task that is running for the activity comes to the front as it was left.
    lab.press(Key::Home).launch().shows("A1").run("start Apart NEW_TASK").backs_through("B1 Apart2 A1 Main1");
}

fn multiple_task_makes_a_task_each_time() {
    let mut lab = Lab::after(&[]);
    assert_ne!(task(&mut lab), task(lab.run("start A NEW_TASK MULTIPLE_TASK")));
}

fn clear_top_makes_a_standard_activity_anew() {
    Lab::after(&["start A", "start B", "start A CLEAR_TOP"]).backs_through("A2 Main1");
    Lab::after(&["start A", "start Main CLEAR_TOP"]).backs_through("Main2");
}

fn clear_top_with_single_top_keeps_the_instance() {
    let mut lab = Lab::after(&["start A", "start B"]);
    lab.run("start A CLEAR_TOP SINGLE_TOP")
        .says_among(&["intent", "create"], "A1.intent")
        .backs_through("A1 Main1");
}

fn the_single_top_flag_acts_as_the_launch_mode() {
    Lab::after(&["start A"]).run("start A SINGLE_TOP").says("A1.pause A1.intent A1.resume");
}

fn clear_task_needs_new_task() {
    Lab::after(&["start A", "start B NEW_TASK CLEAR_TASK"]).backs_through("B1");
    Lab::after(&["start A", "start B CLEAR_TASK"]).backs_through("B1 A1 Main1");
}

fn reorder_to_front_moves_the_instance_unless_clear_top_is_set() {
    let mut lab = Lab::after(&["start A", "start B"]);
    lab.run("start A REORDER_TO_FRONT")
        .says_among(&["intent", "create"], "A1.intent")
        .backs_through("A1 B1 Main1");
    drop(lab);
    Lab::after(&["start A", "start B", "start A REORDER_TO_FRONT CLEAR_TOP"]).backs_through("A2 Main1");
}

fn no_history_is_finished_once_the_user_has_left_it() {
    Lab::after(&["start A NO_HISTORY", "start B"]).backs_through("B1 Main1");
    Lab::after(&["start Fleeting"]).press(Key::Home).launch().backs_through("Main1");
}

fn a_result_arrives_before_the_caller_resumes() {
    let mut lab = Lab::after(&["ask A"]);
    lab.run("answer 42; finish").says_among(&["result", "resume"], "Main1.result(7,42) Main1.resume");
    // `RESULT_CANCELED` is 0.
    lab.run("ask B").press(Key::Back).says_among(&["result"], "Main1.result(7,0)");
}

fn a_result_reaches_a_caller_that_was_made_anew() {
    let mut lab = Lab::after(&["ask A"]);
    lab.rotate(Orientation::Landscape).run("answer 42; finish").says_among(&["result"], "Main2.result(7,42)");
}

fn new_task_cancels_the_result_at_once() {
    let mut lab = Lab::after(&[]);
    lab.run("ask Apart NEW_TASK").shows("Apart1").run("answer 42; finish");
    lab.says_among(&["result"], "Main1.result(7,0)");
}

fn forward_result_passes_the_duty_on() {
    let mut lab = Lab::after(&["ask A", "start B FORWARD_RESULT; answer 1; finish"]);
    lab.run("answer 42; finish").says_among(&["result"], "Main1.result(7,42)").shows("Main1");
    let crash = lab.run("ask A FORWARD_RESULT").crash();
    assert!(crash.summary.contains("FORWARD_RESULT_FLAG used while also requesting a result"), "{crash:?}");
}

fn an_undeclared_activity_is_not_found() {
    let crash = Lab::after(&["start Missing"]).crash();
    assert!(crash.summary.contains("ActivityNotFoundException"), "{crash:?}");
}

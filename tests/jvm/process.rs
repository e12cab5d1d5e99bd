//! The app's process: its death, its time and its crashes.

use std::time::{Duration, Instant};

use kea::internal::device::{CrashKind, Fault, Snapshot};
use kea::prelude::*;

use crate::lab::Lab;

crate::cases!(
    a_spinning_main_thread_is_an_anr,
    a_main_thread_that_is_blocked_for_long_is_an_anr,
    a_crash_on_any_thread_has_its_stack_and_ends_the_process,
    after_a_kill_each_activity_returns_from_its_saved_state_when_it_is_shown,
    a_kill_spares_an_app_that_can_be_seen,
    a_stop_ends_statics_threads_and_tasks_and_only_a_clear_ends_data,
    a_restore_brings_back_the_data_as_it_was_saved,
    an_hour_passes_exactly_and_at_once,
);

fn a_spinning_main_thread_is_an_anr() {
    let mut lab = Lab::after(&["spin"]);
    let crash = lab.crash();
    assert!(crash.kind == CrashKind::Freeze && crash.stack.contains("kea.lab.Commands.spin"), "{crash:?}");
    lab.launch().shows("Main1");
}

/// Android waits 5 s for an input to be handled.
fn a_main_thread_that_is_blocked_for_long_is_an_anr() {
    let mut lab = Lab::after(&[]);
    lab.run("block 4000").says("").shows("Main1");
    let crash = lab.run("block 60000").crash();
    assert!(crash.kind == CrashKind::Freeze && crash.stack.contains("kea.lab.Commands.run"), "{crash:?}");
}

fn a_crash_on_any_thread_has_its_stack_and_ends_the_process() {
    for (script, caller) in [("throw", "android.os.Looper.loop"), ("throw_on_thread", "java.lang.Thread.run")]
    {
        let mut lab = Lab::after(&["count", script]);
        let crash = lab.crash();
        assert_eq!((crash.kind, crash.process.as_str()), (CrashKind::Exception, "kea.lab"));
        assert_eq!(crash.summary, "java.lang.IllegalStateException: asked to");
        assert!(crash.stack.contains("at kea.lab.Commands.fail(Commands.java:"), "{}", crash.stack);
        assert!(crash.stack.contains(caller), "{}", crash.stack);
        lab.launch().run("count").says_among(&["memory"], "memory=1 disk=2");
    }
}

fn after_a_kill_each_activity_returns_from_its_saved_state_when_it_is_shown() {
    let mut lab = Lab::after(&["count", "start A", "ask A"]);
    lab.try_fill("query", "kept").unwrap();
    lab.press(Key::Home).forget().driver().kill_in_background().unwrap();
    lab.says("").launch().says("A1.create(A2) A1.start A1.restore A1.resume");
    assert_eq!(lab.find(desc("query")).text(), "kept");
    lab.run("count").says("memory=1 disk=2");
    lab.run("answer 42; finish").says_among(&["create", "result"], "A2.create(A1) A2.result(7,42)");
    lab.press(Key::Back).says_among(&["create"], "Main1.create(Main1)");
}

fn a_kill_spares_an_app_that_can_be_seen() {
    let mut lab = Lab::after(&["count"]);
    assert!(matches!(lab.driver().kill_in_background(), Err(Fault::Unsupported(_))));
    lab.run("count").says("memory=2 disk=2");
}

fn a_stop_ends_statics_threads_and_tasks_and_only_a_clear_ends_data() {
    let mut lab = Lab::after(&["start A", "count; tick"]);
    lab.wait(25).says("tick tick").driver().stop().unwrap();
    lab.says("").launch().says("Main1.create Main1.start Main1.resume");
    lab.wait(25).run("count").says("memory=1 disk=2").driver().clear().unwrap();
    lab.launch().forget().run("count").says("memory=1 disk=1");
}

fn a_restore_brings_back_the_data_as_it_was_saved() {
    let mut lab = Lab::after(&["count", "count"]);
    lab.driver().save(Snapshot::Initialized).unwrap();
    for (which, count) in [(Snapshot::Initialized, 3), (Snapshot::Found, 1), (Snapshot::Initialized, 3)] {
        lab.driver().restore(which).unwrap();
        lab.launch().forget().run("count").says(&format!("memory=1 disk={count}"));
    }
}

fn an_hour_passes_exactly_and_at_once() {
    let (mut lab, began) = (Lab::after(&["later 3600000"]), Instant::now());
    lab.wait(3590).says("").wait(10).says("uptime+3600000 wall+3600000");
    assert!(began.elapsed() < Duration::from_secs(120));
}

//! Gathering what the judge needs to know about a failure.

use crate::app::{Circumstances, Pace, Watch};
use crate::engine::judge::Evidence;
use crate::engine::outcome::{Failure, Nature};
use crate::engine::worker::Worker;

/// What is known now. Watching and replaying teach how long pages take, so ask afterwards.
pub fn evidence(
    worker: &Worker,
    failure: &Failure,
    circumstances: &Circumstances,
    has_recurred: bool,
) -> Evidence {
    let session = worker.executor.app.lock();
    Evidence {
        nature: failure.nature,
        has_recurred,
        covered_by: circumstances.covered_by.clone(),
        was_read_early: circumstances.readings.iter().any(|reading| session.load_times.was_early(reading)),
        followed_late_input: false,
        was_device_frozen: false,
    }
}

/// Watches the screen of a failed check with no further input, in case it was not final.
pub fn watch_patiently(worker: &Worker) {
    // After a fault there is no evidence, and the next reset meets it again.
    worker.executor.app.lock().settle_loaded(Pace::Quiet, Watch::Patient).ok();
}

/// A check whose last input had no effect may have met a frozen app or a frozen device. Gives the app's freeze in
/// place of the check's failure if one is logged, and says whether the device ignores even the Home key.
pub fn rule_out_freezes(worker: &Worker, failures: Vec<Failure>) -> (Vec<Failure>, bool) {
    if failures.iter().all(|failure| !matches!(failure.nature, Nature::Assertion | Nature::Missing)) {
        return (failures, false);
    }
    watch_patiently(worker);
    // Under a virtual clock a freeze is known as soon as the input returns.
    if worker.info.has_virtual_clock || worker.executor.app.lock().has_reacted() {
        return (failures, false);
    }
    let home = worker.executor.app.lock().go_home();
    match worker.executor.await_freeze() {
        Ok(crashes) if !crashes.is_empty() => (crashes, false),
        // A fault here is as much cause for doubt as silence is.
        looked => (failures, looked.is_err() || !matches!(home, Ok(Some(_)))),
    }
}

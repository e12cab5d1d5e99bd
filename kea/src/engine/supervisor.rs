//! Runs a thread for each device, and outlives any of them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::event::{DeviceReady, Event, Finding, Level, RunEnd};
use super::executor::Executor;
use super::explorer::Explorer;
use super::judge::declaration;
use super::ledger::Run;
use super::outcome::{Abort, Origin};
use super::worker::{Clock, Worker};
use crate::app::{App, Session, Timing};
use crate::device::Choice;
use crate::property::{Busy, Heartbeat};
use crate::settings::{AppSource, Reset};
use crate::trace::secrets::mask;

const USUAL_WAIT_TIMEOUT: Duration = Duration::from_secs(5);
const WATCH_INTERVAL: Duration = Duration::from_millis(100);
/// User code that calls kea stops by itself at once. This long after, it is not going to.
const GRACE: Duration = Duration::from_secs(3);
const INTERRUPTED: &str = "the run was interrupted";

/// What the supervisor can see of a device's thread.
#[derive(Clone, Default)]
struct Post {
    heartbeat: Heartbeat,
    app: Arc<OnceLock<App>>,
}

/// Explores on every device until the run is over, and says how it ended.
pub fn supervise(run: &Arc<Run>, devices: Vec<Choice>) -> RunEnd {
    let (sender, receiver) = mpsc::channel();
    let names: Vec<String> = devices.iter().map(|device| device.name().to_string()).collect();
    let posts: Vec<Post> = devices.iter().map(|_| Post::default()).collect();
    for (device, (choice, post)) in devices.into_iter().zip(posts.clone()).enumerate() {
        let (run, sender) = (run.clone(), sender.clone());
        std::thread::spawn(move || {
            let worked = catch_unwind(AssertUnwindSafe(|| work(&run, device, choice.clone(), &post)));
            let result = worked
                .unwrap_or_else(|_| Err(Abort::Fatal("kea itself panicked; please report it".to_owned())));
            let closed = close(&run, &post);
            drop((post, choice, run));
            sender.send((device, result.and(closed))).ok();
        });
    }
    let mut results: Vec<Option<Result<(), Abort>>> = posts.iter().map(|_| None).collect();
    let (mut stopped_at, mut stuck) = (None, None);
    while results.iter().any(Option::is_none) {
        match receiver.recv_timeout(WATCH_INTERVAL) {
            Ok((device, result)) => {
                if let (Err(Abort::Fatal(why) | Abort::Lost(why)), true) = (&result, posts.len() > 1) {
                    run.notice(Level::Warning, format!("{} is out of this run: {why}", names[device])).ok();
                }
                results[device].get_or_insert(result);
            }
            Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {}
        }
        if run.stop.load(Ordering::Relaxed) {
            stopped_at.get_or_insert_with(Instant::now);
        }
        for (device, post) in posts.iter().enumerate() {
            let Some(busy) = post.heartbeat.busy().filter(|_| results[device].is_none()) else { continue };
            let is_overdue = busy.since.elapsed().saturating_sub(GRACE) > run.settings.check_timeout;
            if is_overdue || stopped_at.is_some_and(|at| at.elapsed() > GRACE) {
                // A thread cannot be killed. It is left behind, and ends with the process.
                run.stop.store(true, Ordering::Relaxed);
                stuck = stuck.or(is_overdue.then(|| report_stuck(run, device, busy)));
                results[device] = Some(close(run, post).and(Err(Abort::Interrupted)));
            }
        }
    }
    let explained = run.explain_gaps();
    let errors: Vec<Abort> = results.into_iter().flatten().filter_map(Result::err).collect();
    let is_cut_short =
        errors.len() == posts.len() || errors.iter().any(|error| matches!(error, Abort::Interrupted));
    let error =
        errors.into_iter().filter(|_| is_cut_short).chain(explained.err()).next().map(|abort| match abort {
            Abort::Fatal(why) | Abort::Lost(why) => why,
            Abort::Lacking(need) => format!("unsupported: {need}"),
            Abort::Interrupted => INTERRUPTED.to_owned(),
        });
    RunEnd { explore_seconds: run.ledger().explore_seconds, error: stuck.or(error).map(|why| mask(&why)) }
}

fn work(run: &Arc<Run>, device: usize, choice: Choice, post: &Post) -> Result<(), Abort> {
    let settings = &run.settings;
    let is_instant = choice.is_instant();
    let timing = Timing {
        wait_timeout: settings.wait_timeout.unwrap_or(if is_instant {
            Duration::ZERO
        } else {
            USUAL_WAIT_TIMEOUT
        }),
        reaction_time: settings.reaction_time.or(is_instant.then_some(Duration::ZERO)),
    };
    let is_users_own = matches!(settings.app, Some(AppSource::Installed(_))) && !choice.is_simulated();
    let clears = settings.reset.map_or(!is_users_own, |reset| reset == Reset::Clear);
    let give_up = || run.stop.load(Ordering::Relaxed);
    let opened = choice.open(settings, &|text| drop(run.notice(Level::Info, text)), &give_up);
    let driver = opened.map_err(|fault| if give_up() { Abort::Interrupted } else { fault.into() })?;
    let info = driver.info().clone();
    let app = post.app.get_or_init(|| App::new(Session::new(driver, timing, run.stop.clone())));
    run.emit(Event::Device(DeviceReady {
        device,
        serial: info.serial.clone(),
        model: info.model.clone(),
        system: info.system.clone(),
        mode: info.mode.clone(),
        app: info.app.clone(),
        activities: info.activities.clone(),
    }))?;
    info.advice.iter().try_for_each(|advice| run.notice(Level::Warning, advice))?;
    let executor = Executor::new(run.clone(), app.clone(), post.heartbeat.clone(), clears);
    let mut worker =
        Worker { run: run.clone(), device, info, executor, clock: Clock::default(), has_started_app: false };
    let explored = worker.replay_regressions().and_then(|()| match settings.replay.is_empty() {
        true => Explorer::new(&mut worker)?.explore(),
        false => Ok(()),
    });
    explored.and(worker.flush_log())
}

fn close(run: &Run, post: &Post) -> Result<(), Abort> {
    let left_changed = post.app.get().map(|app| app.lock().driver.close()).unwrap_or_default();
    left_changed.iter().try_for_each(|problem| run.notice(Level::Warning, problem))
}

/// Fails the test whose code never returned, and gives the reason for ending the run.
fn report_stuck(run: &Run, device: usize, busy: Busy) -> String {
    let message = run.overdue_message(busy.function);
    if let Some(test) = busy.test {
        let (mut ledger, signature) = (run.ledger(), "stuck".to_owned());
        let id = ledger.findings.len();
        ledger.findings.insert(Origin { test, signature: signature.clone() }, id);
        let finding = Finding {
            id,
            test,
            device,
            signature,
            message: message.clone(),
            location: declaration(&run.suite.tests[test]),
            source: None,
            stack: None,
            first_event: ledger.events_done + 1,
            first_seconds: ledger.explore_seconds,
            steps: Vec::new(),
            screen: None,
            view: None,
            file: None,
            known: None,
        };
        run.emit(Event::Found(Box::new(finding))).ok();
    }
    message
}

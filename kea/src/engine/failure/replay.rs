//! Taking written steps again, from a reset.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::app::{Circumstances, Pace, RecentActions, Shot};
use crate::device::Need;
use crate::engine::execute::Manner;
use crate::engine::identity::Origin;
use crate::engine::outcome::{Abort, Failure, Outcome, Performed};
use crate::engine::worker::Worker;
use crate::property::Body;
use crate::screen::Screen;
use crate::trace::{Author, Step, Trail, secrets};

/// A background process may die a moment after the input that doomed it.
const CRASH_WAIT: Duration = Duration::from_secs(1);
/// A notice is outwaited once on each page, and a replay passes few pages that have one.
const MOST_RETRIES: usize = 3;

/// Gives the step to take on a screen in place of the one at a position, or none to leave it out.
pub type Adapter<'a> = &'a dyn Fn(usize, &Screen) -> Option<(Step, Author)>;

#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub steps: &'a Trail,
    /// The replay ends at a failure of this test,
    pub test: usize,
    /// and only at one with this signature, if there is one.
    pub signature: Option<&'a str>,
    /// Whether a check that misses its target fails.
    pub counts_missed_target: bool,
    /// How long a step waits for its target or its precondition.
    pub within: Duration,
    /// Whether to go on past a step that cannot be taken.
    pub skips_obstacles: bool,
    /// Whether to scroll in search of a target that is missing, as it may be on a smaller screen.
    pub scrolls: bool,
    pub adapter: Option<Adapter<'a>>,
    /// Whether the last step waits long enough to put its result beyond doubt.
    pub is_careful: bool,
    pub is_filmed: bool,
}

impl<'a> Plan<'a> {
    pub fn to_reproduce(origin: &'a Origin, steps: &'a Trail, within: Duration) -> Self {
        Self {
            signature: Some(&origin.signature),
            counts_missed_target: true,
            ..Self::to_fail(origin.test, steps, within)
        }
    }

    pub fn to_fail(test: usize, steps: &'a Trail, within: Duration) -> Self {
        Self {
            steps,
            test,
            signature: None,
            counts_missed_target: false,
            within,
            skips_obstacles: false,
            scrolls: false,
            adapter: None,
            is_careful: false,
            is_filmed: false,
        }
    }

    fn wants(&self, failure: &Failure) -> bool {
        failure.origin.test == self.test
            && self.signature.is_none_or(|wanted| wanted == failure.origin.signature)
    }
}

pub struct Replay {
    /// The screen after the reset.
    pub start: Shot,
    /// The steps that were taken, up to the failure, each with its position in the plan.
    pub performed: Vec<(usize, Performed)>,
    pub failure: Option<Failure>,
    /// The first step that could not be taken: its position in the plan, and why.
    pub obstacle: Option<(usize, String)>,
    /// The first step that the guard refused: which, why, and the cure. It is an obstacle too.
    pub refusal: Option<String>,
    /// What the device lacked, and at which step. The replay ended there, and shows no fix.
    pub unmet: Option<(Need, String)>,
    /// Those that led to the last step, if it is a check, whether or not it could then begin.
    pub actions_before_last: RecentActions,
    has_outwaited_notice: bool,
}

impl Replay {
    pub fn steps(&self) -> Trail {
        self.performed
            .iter()
            .map(|(_, performed)| (performed.taken.step.clone(), performed.taken.author))
            .collect()
    }

    /// Those of its last step.
    pub fn circumstances(&self) -> Circumstances {
        self.performed.last().map(|(_, performed)| performed.circumstances.clone()).unwrap_or_default()
    }

    pub fn end(&self) -> &Shot {
        self.performed.last().map_or(&self.start, |(_, performed)| &performed.after)
    }
}

/// A device fault decides nothing: the replay starts again.
pub fn replay(worker: &mut Worker, plan: Plan) -> Result<Replay, Abort> {
    let mut retries = 0;
    loop {
        let replay = worker.despite_faults(|worker| {
            let replay = replay_once(worker, plan);
            let mut session = worker.executor.app.lock();
            session.is_filming = false;
            session.set_careful(false);
            replay
        });
        worker.flush_log()?;
        let replay = replay?;
        if replay.failure.is_some() || !replay.has_outwaited_notice || retries == MOST_RETRIES {
            return Ok(replay);
        }
        retries += 1;
    }
}

fn replay_once(worker: &mut Worker, plan: Plan) -> Result<Replay, Abort> {
    let failure = worker.reset()?.into_iter().find(|failure| plan.wants(failure));
    worker.flush_log()?;
    let start = {
        let mut session = worker.executor.app.lock();
        session.is_filming = plan.is_filmed;
        let screen = session.settle(Pace::Still)?;
        session.shoot(screen)
    };
    let mut replay = Replay {
        start,
        performed: Vec::new(),
        failure,
        obstacle: None,
        refusal: None,
        unmet: None,
        actions_before_last: RecentActions::default(),
        has_outwaited_notice: false,
    };
    match take_steps(worker, plan, &mut replay) {
        Err(Abort::Lacking(need)) => replay.unmet = Some((*need, "Wait".to_owned())),
        other => other?,
    }
    Ok(replay)
}

fn take_steps(worker: &mut Worker, plan: Plan, replay: &mut Replay) -> Result<(), Abort> {
    // More time proves nothing about a crash, and a virtual clock lets one replay with its very timing.
    let keeps_timing = worker.info.has_virtual_clock
        && matches!(worker.run.suite.tests[plan.test].body, Body::NoAnr | Body::NoCrash);
    for position in 0..plan.steps.len() {
        if replay.failure.is_some() || replay.obstacle.is_some() && !plan.skips_obstacles {
            break;
        }
        let Some((step, author)) = step_to_take(worker, plan, position)? else { continue };
        if step.lacks_a_secret() {
            let why =
                "it types a secret that this run does not know. Type it in an initializer or a main path";
            replay.obstacle.get_or_insert((position, why.to_owned()));
            continue;
        }
        if plan.scrolls
            && let Step::Act(action) = &step
        {
            worker.executor.bring_into_sight(action, plan.within)?;
        }
        let is_last = position + 1 == plan.steps.len();
        worker.executor.app.lock().set_careful(plan.is_careful && is_last && !keeps_timing);
        // A value that the step has not recorded is the same in every replay.
        let performed = worker.executor.perform(&step, author, Manner::Following(plan.within), 0)?;
        replay.has_outwaited_notice |= performed.circumstances.has_outwaited_notice;
        if let Outcome::Refused(why) = &performed.outcome {
            replay.refusal.get_or_insert(format!("step {} is refused: {why}", position + 1));
        }
        let missed_target = if plan.counts_missed_target { performed.missed_target.as_ref() } else { None };
        replay.failure =
            performed.failures.iter().chain(missed_target).find(|failure| plan.wants(failure)).cloned();
        if let Some(unmet) = &performed.unmet {
            replay.unmet = Some((unmet.need.clone(), step.to_string()));
            replay.performed.push((position, performed));
            return Ok(());
        }
        // An earlier check that stops midway may have done so when it was recorded, and its inputs count.
        let has_run =
            matches!(step, Step::Check { .. }) && !matches!(performed.outcome, Outcome::NotEnabled(_));
        if is_last {
            replay.actions_before_last.clone_from(&performed.circumstances.actions_before);
        }
        let may_be_stopped = replay.failure.is_none() && (is_last || !has_run);
        let obstacle = if may_be_stopped { performed.outcome.obstacle() } else { None };
        replay.obstacle = replay.obstacle.take().or(obstacle.map(|why| (position, why.to_owned())));
        if obstacle.is_none() || performed.inputs > 0 {
            replay.performed.push((position, performed));
        }
    }
    let late = match worker.run.suite.tests[plan.test].body {
        Body::NoAnr if replay.failure.is_none() => worker.executor.await_freeze()?,
        Body::NoCrash if replay.failure.is_none() => worker.executor.await_crashes(CRASH_WAIT)?,
        _ => Vec::new(),
    };
    replay.failure = replay.failure.take().or(late.into_iter().find(|failure| plan.wants(failure)));
    Ok(())
}

fn step_to_take(worker: &mut Worker, plan: Plan, position: usize) -> Result<Option<(Step, Author)>, Abort> {
    let written = &plan.steps[position];
    let Some(adapt) = plan.adapter else {
        return Ok(Some((unmasked(worker, written)?, plan.steps.author(position))));
    };
    let screen = worker.executor.app.lock().settle(Pace::Still)?;
    if let Some(same) = adapt(position, &screen).filter(|(step, _)| step == written) {
        return Ok(Some(same));
    }
    // The screen may not have finished loading.
    let screen = worker.executor.app.lock().settle(Pace::Quiet)?;
    Ok(adapt(position, &worker.executor.limits(&screen)?.open_screen()))
}

/// Only after the reset are the initializers' secrets known. Any other in a target is read off the screen.
fn unmasked(worker: &Worker, written: &Step) -> Result<Step, Abort> {
    let step = written.map_texts(&secrets::reveal);
    let Step::Act(action) = &step else { return Ok(step) };
    let Some(target) = action.target().filter(|it| it.literals().into_iter().any(secrets::has_stand_in))
    else {
        return Ok(step);
    };
    let screen = worker.executor.app.lock().settle(Pace::Quiet)?;
    let shown: BTreeSet<&String> = screen.content().flat_map(|it| [&it.text, &it.desc, &it.hint]).collect();
    let as_shown = |masked: &str| {
        let mut fitting: Vec<&String> =
            shown.iter().copied().filter(|it| secrets::could_be(masked, it)).collect();
        if fitting.len() > 1 {
            fitting.retain(|it| secrets::mask(it) == masked);
        }
        if let [only] = fitting[..] { only.clone() } else { masked.to_owned() }
    };
    Ok(Step::Act(action.with_target(target.map_texts(&as_shown))))
}

//! Taking written steps again, from a reset.

use std::time::Duration;

use super::executor::Manner;
use super::outcome::{Abort, Failure, Origin, Outcome, Performed};
use super::worker::Worker;
use crate::app::{Pace, Shot};
use crate::device::Need;
use crate::property::Body;
use crate::screen::Screen;
use crate::trace::Step;

/// A background process may die a moment after the input that doomed it.
const CRASH_WAIT: Duration = Duration::from_secs(1);

/// Gives the step to take on a screen in place of the one at a position, or none to leave it out.
pub type Adapter<'a> = &'a dyn Fn(usize, &Screen) -> Option<Step>;

#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub steps: &'a [Step],
    /// The replay ends at a failure of this test,
    pub test: usize,
    /// and only at one with this signature, if there is one.
    pub signature: Option<&'a str>,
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
    pub fn to_reproduce(origin: &'a Origin, steps: &'a [Step], within: Duration) -> Self {
        Self { signature: Some(&origin.signature), ..Self::to_fail(origin.test, steps, within) }
    }

    pub fn to_fail(test: usize, steps: &'a [Step], within: Duration) -> Self {
        Self {
            steps,
            test,
            signature: None,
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
    /// What the device lacked, and at which step. The replay ended there, and shows no fix.
    pub unmet: Option<(Need, String)>,
}

impl Replay {
    pub fn steps(&self) -> Vec<Step> {
        self.performed.iter().map(|(_, performed)| performed.taken.step.clone()).collect()
    }

    pub fn end(&self) -> &Shot {
        self.performed.last().map_or(&self.start, |(_, performed)| &performed.after)
    }
}

impl Worker {
    /// A device fault decides nothing: the replay starts again.
    pub fn replay(&mut self, plan: Plan) -> Result<Replay, Abort> {
        let replay = self.despite_faults(|worker| {
            let replay = worker.replay_once(plan);
            let mut session = worker.executor.app.lock();
            session.is_filming = false;
            session.settler.set_careful(false);
            replay
        });
        // Under `reset: restart` the replay has changed the data that the models described.
        self.executor.forget_models();
        self.flush_log()?;
        replay
    }

    fn replay_once(&mut self, plan: Plan) -> Result<Replay, Abort> {
        self.executor.forget_models();
        let failure = self.reset()?.into_iter().find(|failure| plan.wants(failure));
        self.flush_log()?;
        let start = {
            let mut session = self.executor.app.lock();
            session.is_filming = plan.is_filmed;
            let screen = session.settle(Pace::Still)?;
            session.shoot(screen)
        };
        let mut replay = Replay { start, performed: Vec::new(), failure, obstacle: None, unmet: None };
        match self.take_steps(plan, &mut replay) {
            Err(Abort::Lacking(need)) => replay.unmet = Some((*need, "Wait".to_owned())),
            other => other?,
        }
        Ok(replay)
    }

    fn take_steps(&mut self, plan: Plan, replay: &mut Replay) -> Result<(), Abort> {
        // More time proves nothing about a crash, and a virtual clock lets one replay with its very timing.
        let keeps_timing = self.info.has_virtual_clock
            && matches!(self.run.suite.tests[plan.test].body, Body::NoAnr | Body::NoCrash);
        for position in 0..plan.steps.len() {
            if replay.failure.is_some() || replay.obstacle.is_some() && !plan.skips_obstacles {
                break;
            }
            let Some(step) = self.step_to_take(plan, position)? else { continue };
            if let (Step::Act(action), true) = (&step, plan.scrolls) {
                self.executor.bring_into_sight(action, plan.within)?;
            }
            let is_last = position + 1 == plan.steps.len();
            self.executor.app.lock().settler.set_careful(plan.is_careful && is_last && !keeps_timing);
            // A value that the step has not recorded is the same in every replay.
            let performed = self.executor.perform(&step, Manner::Following(plan.within), 0)?;
            replay.failure = performed.failures.iter().find(|failure| plan.wants(failure)).cloned();
            if let Some(unmet) = &performed.unmet {
                replay.unmet = Some((unmet.need.clone(), step.to_string()));
                replay.performed.push((position, performed));
                return Ok(());
            }
            // An earlier check that stops midway may have done so when it was recorded, and its inputs count.
            let has_run =
                matches!(step, Step::Check { .. }) && !matches!(performed.outcome, Outcome::NotEnabled(_));
            let obstacle =
                performed.outcome.obstacle().filter(|_| replay.failure.is_none() && (is_last || !has_run));
            replay.obstacle = replay.obstacle.take().or(obstacle.map(|why| (position, why.to_owned())));
            if obstacle.is_none() || performed.inputs > 0 {
                replay.performed.push((position, performed));
            }
        }
        let late = match self.run.suite.tests[plan.test].body {
            Body::NoAnr if replay.failure.is_none() => self.executor.await_freeze()?,
            Body::NoCrash if replay.failure.is_none() => self.executor.await_crashes(CRASH_WAIT)?,
            _ => Vec::new(),
        };
        replay.failure = replay.failure.take().or(late.into_iter().find(|failure| plan.wants(failure)));
        Ok(())
    }

    fn step_to_take(&self, plan: Plan, position: usize) -> Result<Option<Step>, Abort> {
        let written = &plan.steps[position];
        let Some(adapt) = plan.adapter else { return Ok(Some(written.clone())) };
        let mut session = self.executor.app.lock();
        match adapt(position, &session.settle(Pace::Still)?) {
            Some(step) if step == *written => Ok(Some(step)),
            // The screen may not have finished loading.
            _ => Ok(adapt(position, &session.settle(Pace::Quiet)?)),
        }
    }
}

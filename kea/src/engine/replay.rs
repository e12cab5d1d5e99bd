//! Taking written steps again, from a reset.

use std::time::Duration;

use super::executor::Manner;
use super::outcome::{Abort, Failure, Origin, Outcome, Performed};
use super::worker::Worker;
use crate::app::{Pace, Shot};
use crate::property::Body;
use crate::trace::Step;

/// A freeze is declared after 5 or 6 s, and logged once its stacks are collected.
const FREEZE_WAIT: Duration = Duration::from_secs(12);
/// A background process may die a moment after the input that doomed it.
const CRASH_WAIT: Duration = Duration::from_secs(1);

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
    /// Whether the last step waits long enough to put its result beyond doubt.
    pub is_careful: bool,
    pub is_filmed: bool,
}

impl<'a> Plan<'a> {
    pub fn to_reproduce(origin: &'a Origin, steps: &'a [Step], within: Duration) -> Self {
        let (test, signature) = (origin.test, Some(origin.signature.as_str()));
        Self { steps, test, signature, within, skips_obstacles: false, is_careful: false, is_filmed: false }
    }

    fn wants(&self, failure: &Failure) -> bool {
        failure.origin.test == self.test
            && self.signature.is_none_or(|wanted| wanted == failure.origin.signature)
    }
}

pub struct Replay {
    /// The screen after the reset.
    pub start: Shot,
    /// The steps that were taken, up to the failure.
    pub performed: Vec<Performed>,
    pub failure: Option<Failure>,
    /// The first step that could not be taken: its position in the plan, and why.
    pub obstacle: Option<(usize, String)>,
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
        let failure = self.executor.reset()?.into_iter().find(|failure| plan.wants(failure));
        let start = {
            let mut session = self.executor.app.lock();
            session.is_filming = plan.is_filmed;
            let screen = session.settle(Pace::Still)?;
            session.shoot(screen)
        };
        let mut replay = Replay { start, performed: Vec::new(), failure, obstacle: None };
        for (position, step) in plan.steps.iter().enumerate() {
            if replay.failure.is_some() {
                break;
            }
            self.executor.app.lock().settler.set_careful(plan.is_careful && position + 1 == plan.steps.len());
            // A value that the step has not recorded is the same in every replay.
            let performed = self.executor.perform(step, Manner::Following(plan.within), 0)?;
            replay.failure = performed.failures.iter().find(|failure| plan.wants(failure)).cloned();
            let obstacle = performed.outcome.obstacle().filter(|_| replay.failure.is_none());
            let obstacle = obstacle.map(|why| (position, why.to_owned()));
            // A check that stopped midway did the same when it was recorded, and its inputs count.
            let was_taken =
                performed.inputs > 0 || matches!(performed.outcome, Outcome::Done | Outcome::Violated);
            let is_blocked = obstacle.is_some() && (!was_taken || position + 1 == plan.steps.len());
            if was_taken || replay.failure.is_some() {
                replay.performed.push(performed);
            }
            if is_blocked {
                replay.obstacle = replay.obstacle.or(obstacle);
                if !plan.skips_obstacles {
                    break;
                }
            }
        }
        let late = match self.run.suite.tests[plan.test].body {
            Body::NoAnr if replay.failure.is_none() => self.executor.await_crashes(FREEZE_WAIT)?,
            Body::NoCrash if replay.failure.is_none() => self.executor.await_crashes(CRASH_WAIT)?,
            _ => Vec::new(),
        };
        replay.failure = replay.failure.or(late.into_iter().find(|failure| plan.wants(failure)));
        Ok(replay)
    }
}

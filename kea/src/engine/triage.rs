//! From a failure to a finding.

use super::event::{Confirmation, Event, Finding, Level};
use super::film;
use super::judge::declaration;
use super::outcome::{Abort, Failure, Nature, Taken};
use super::place::Place;
use super::replay::Plan;
use super::worker::Worker;
use crate::app::{Patience, Shot};
use crate::trace::Step;
use crate::trace::secrets::mask;

const CONFIRMING_REPLAYS: usize = 3;

/// A failure, with what was known at that moment.
pub struct Sighting {
    pub failure: Failure,
    /// The steps since the last reset.
    pub trail: Vec<Taken>,
    pub shot: Shot,
    pub event: u64,
    pub seconds: f64,
    /// The shortest waits that were trusted since the last reset.
    pub patience: Option<Patience>,
}

impl Worker {
    /// Counts the failure if it is known already. That leaves the device as it is.
    pub fn merge_repeat(&self, failure: &Failure) -> Result<bool, Abort> {
        let known = self.run.ledger().findings.get(&failure.origin).copied();
        known.map_or(Ok(false), |finding| self.run.emit(Event::Repeated { finding }).map(|()| true))
    }

    /// Replays a new failure and reports it. The caller must reset afterwards.
    pub fn triage(&mut self, sighting: Sighting) -> Result<(), Abort> {
        let steps: Vec<Step> = sighting.trail.iter().map(|taken| taken.step.clone()).collect();
        let origin = sighting.failure.origin.clone();
        if sighting.failure.nature == Nature::Overdue {
            return self.report(&sighting, &steps).map(drop);
        }
        let plan = Plan::to_reproduce(&origin, &steps, self.wait_timeout());
        let first = self.replay(Plan { is_careful: true, skips_obstacles: true, is_filmed: true, ..plan });
        let has_recurred = first.as_ref().is_ok_and(|replay| replay.failure.is_some());
        if let Some(doubt) = self.doubt(&sighting).filter(|_| !has_recurred) {
            let (name, message) = (&self.run.suite.tests[origin.test].name, &sighting.failure.message);
            self.run.notice(Level::Info, format!("not counted against {name}, since {doubt}: {message}"))?;
            return first.map(drop);
        }
        let Some(finding) = self.report(&sighting, &steps)? else { return first.map(drop) };
        let first = first?;
        let mut confirmation = Confirmation {
            finding,
            message: mask(&sighting.failure.message),
            steps: steps.iter().map(Step::to_string).collect(),
            rust: Step::to_main_path(&self.run.suite.tests[origin.test].name, &steps),
            replays: CONFIRMING_REPLAYS,
            reproduced: usize::from(has_recurred),
            film: film::frames(&first, &*self.run.sink)?,
            ..Confirmation::default()
        };
        for _ in 1..CONFIRMING_REPLAYS {
            confirmation.reproduced +=
                usize::from(self.replay(Plan { skips_obstacles: true, ..plan })?.failure.is_some());
        }
        self.run.emit(Event::Confirmed(Box::new(confirmation)))
    }

    /// Why a failure that does not recur under care is the device's doing, and not the app's.
    fn doubt(&self, sighting: &Sighting) -> Option<&'static str> {
        let was_hasty = |patience| self.executor.app.lock().settler.has_outlasted(patience);
        match sighting.failure.nature {
            Nature::Crash | Nature::Overdue => None,
            Nature::Glimpsed => Some("the screen had not settled"),
            Nature::Assertion if !sighting.shot.screen.shows_app() => {
                Some("something else had covered the app")
            }
            Nature::Assertion if sighting.patience.is_some_and(was_hasty) => {
                Some("the device reacted later than kea had waited, and it now waits longer")
            }
            Nature::Assertion => None,
        }
    }

    /// Gives the failure its number, unless another device has just done so.
    fn report(&self, sighting: &Sighting, steps: &[Step]) -> Result<Option<usize>, Abort> {
        let failure = &sighting.failure;
        let declared = declaration(&self.run.suite.tests[failure.origin.test]);
        let view = film::view(&sighting.shot, &*self.run.sink)?;
        // Held until the event is out, so that no repeat of it comes first.
        let mut ledger = self.run.ledger();
        if let Some(&finding) = ledger.findings.get(&failure.origin) {
            return self.run.emit(Event::Repeated { finding }).map(|()| None);
        }
        let id = ledger.findings.len();
        ledger.findings.insert(failure.origin.clone(), id);
        self.run.emit(Event::Found(Box::new(Finding {
            id,
            test: failure.origin.test,
            device: self.device,
            signature: failure.origin.signature.clone(),
            message: mask(&failure.message),
            location: failure.location.clone(),
            source: failure.location.as_ref().and_then(|at| film::excerpt(at, declared.as_ref())),
            stack: failure.stack.as_deref().map(mask),
            first_event: sighting.event,
            first_seconds: sighting.seconds,
            steps: steps.iter().map(Step::to_string).collect(),
            screen: Place::of(&sighting.shot.screen).map(|place| place.to_string()),
            view: Some(view),
            file: None,
            known: None,
        })))?;
        Ok(Some(id))
    }
}

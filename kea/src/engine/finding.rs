//! Numbering a failure and telling the report of it.

use std::path::Path;

use super::event::{Event, Finding};
use super::film;
use super::judge::declaration;
use super::outcome::{Abort, Failure, Nature};
use super::place::Place;
use super::worker::Worker;
use crate::app::{Patience, Shot};
use crate::trace::Step;
use crate::trace::secrets::mask;

/// A failure, with what was known at that moment.
pub struct Sighting {
    pub failure: Failure,
    /// The steps since the last reset.
    pub steps: Vec<Step>,
    pub shot: Shot,
    pub event: u64,
    pub seconds: f64,
    /// The shortest waits that were trusted since the last reset.
    pub patience: Option<Patience>,
    /// Whether the device had stopped answering any input, the app's or not.
    pub was_frozen: bool,
}

impl Worker {
    /// Counts the failure if it has been reported already. That leaves the device as it is.
    pub fn merge_repeat(&self, failure: &Failure) -> Result<bool, Abort> {
        let known = self.run.ledger().findings.get(&failure.origin).copied();
        known.map_or(Ok(false), |finding| self.run.emit(Event::Repeated { finding }).map(|()| true))
    }

    /// A check whose last input had no effect may have met a frozen app or a frozen device. Gives the app's freeze in
    /// place of the check's failure if one is logged, and says whether the device ignores even the Home key.
    pub fn rule_out_freezes(&self, failures: Vec<Failure>) -> (Vec<Failure>, bool) {
        let has_reacted = self.executor.app.lock().settler.has_reacted();
        // Under a virtual clock a freeze is known as soon as the input returns.
        if has_reacted
            || self.info.has_virtual_clock
            || failures.iter().all(|failure| failure.nature != Nature::Assertion)
        {
            return (failures, false);
        }
        let answers = self.executor.app.lock().answers_home();
        match self.executor.await_freeze() {
            Ok(crashes) if !crashes.is_empty() => (crashes, false),
            // A fault here is as much cause for doubt as silence is.
            looked => (failures, looked.is_err() || !answers.unwrap_or(false)),
        }
    }

    /// Gives the failure its number, unless it has one: another device may have just found it too.
    pub fn report(
        &self,
        sighting: &Sighting,
        file: Option<&Path>,
        known: Option<String>,
    ) -> Result<Option<usize>, Abort> {
        let failure = &sighting.failure;
        let declared = declaration(&self.run.suite.tests[failure.origin.test]);
        // A full disk costs the picture, not the finding.
        let view = film::view(&sighting.shot, &*self.run.sink).ok();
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
            source: failure
                .location
                .as_ref()
                .and_then(|at| film::excerpt(at, declared.as_ref(), self.run.suite.source)),
            stack: failure.stack.as_deref().map(mask),
            first_event: sighting.event,
            first_seconds: sighting.seconds,
            steps: sighting.steps.iter().map(Step::to_string).collect(),
            screen: Place::of(&sighting.shot.screen).map(|place| place.to_string()),
            view,
            file: file.map(|path| path.display().to_string()),
            known,
        })))?;
        Ok(Some(id))
    }
}

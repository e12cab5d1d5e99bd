//! From a new failure to a finding: save it, see that it recurs, shrink it, confirm it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::event::{Confirmation, Event, Level};
use super::film;
use super::finding::Sighting;
use super::outcome::{Abort, Nature, Origin, Outcome};
use super::place::{Place, exact_hash};
use super::replay::{Plan, Replay};
use super::shrink::{self, Link, Rig};
use super::worker::Worker;
use crate::app::Deed;
use crate::trace::secrets::mask;
use crate::trace::{Saved, Step};

const CONFIRMING_REPLAYS: usize = 3;
const UNDER_RESTART: &str = "Under `reset: restart` the app keeps its data, so these steps may need what earlier ones \
    left on this device; the saved file also has the steps as found. `reset: clear` erases the app's data before each \
    replay, and gives steps that fail on any device.";

/// One failure on its way through triage.
struct Case<'a> {
    worker: &'a mut Worker,
    origin: Origin,
    /// The simplest form so far, which is also what its file holds.
    saved: Saved,
    file: Option<PathBuf>,
    confirmation: Confirmation,
    /// When shrinking must stop.
    deadline: Option<Instant>,
    /// The message of the latest replay that failed.
    latest_message: String,
}

enum Stop {
    OutOfTime,
    Aborted(Abort),
}

impl Worker {
    /// Whatever stops it, the failure is reported in its simplest form so far. The caller must reset afterwards.
    pub fn triage(&mut self, sighting: &Sighting) -> Result<(), Abort> {
        let failure = &sighting.failure;
        if let Some((file, reason)) = self.run.regressions.known(failure, self) {
            return self.report(sighting, Some(&file), Some(reason)).map(drop);
        }
        // Replaying a property that never ends would hold up every later run.
        if failure.nature == Nature::Overdue {
            return self.report(sighting, None, None).map(drop);
        }
        let saved = self.run.regressions.describe(failure, &sighting.steps, self);
        let folder = self.run.settings.regressions.as_ref();
        let created =
            folder.map(|folder| saved.create_in(folder).map_err(|error| unsaved(folder, &error))).transpose();
        let mut case = Case {
            origin: failure.origin.clone(),
            saved,
            file: created.clone().unwrap_or_default(),
            confirmation: Confirmation::default(),
            deadline: Instant::now().checked_add(self.run.settings.shrink_timeout),
            latest_message: String::new(),
            worker: self,
        };
        case.handle(sighting).and(created.map(drop))
    }

    /// Why a failure, should it not recur under care, is the device's doing and not the app's.
    fn doubt(&self, sighting: &Sighting) -> Option<&'static str> {
        let was_hasty = |patience| self.executor.app.lock().settler.has_outlasted(patience);
        match sighting.failure.nature {
            Nature::Crash | Nature::Overdue => None,
            Nature::Glimpsed => Some("the screen had not settled"),
            Nature::Assertion if sighting.was_frozen => Some("the device had stopped answering"),
            Nature::Assertion if !sighting.shot.screen.shows_app() => {
                Some("something else had covered the app")
            }
            Nature::Assertion if sighting.patience.is_some_and(was_hasty) => {
                Some("the device reacted later than kea had waited, and it now waits longer")
            }
            Nature::Assertion => None,
        }
    }
}

fn unsaved(path: &std::path::Path, error: &std::io::Error) -> Abort {
    let path = path.display();
    Abort::Fatal(format!(
        "cannot save a failure in {path}: {error}. Make room, or set `regressions` to another folder or `off`"
    ))
}

impl Case<'_> {
    fn handle(&mut self, sighting: &Sighting) -> Result<(), Abort> {
        let shrinks = !self.worker.run.settings.shrink_timeout.is_zero();
        let may_be_hasty = sighting.failure.nature != Nature::Crash
            && !self.worker.executor.app.lock().settler.is_immediate();
        let needs_replay = shrinks || may_be_hasty || self.worker.doubt(sighting).is_some();
        let first = if needs_replay { self.replay_as_found(true) } else { Ok(None) };
        if let Some(doubt) = self.worker.doubt(sighting).filter(|_| !matches!(first, Ok(Some(_)))) {
            self.withdraw();
            let text =
                format!("not counted against {}, since {doubt}: {}", self.saved.test, self.saved.message);
            return self.worker.run.notice(Level::Info, text).and(first.map(drop));
        }
        let Some(finding) = self.worker.report(sighting, self.file.as_deref(), None)? else {
            self.withdraw();
            return first.map(drop);
        };
        self.confirmation.finding = finding;
        let finished = first.and_then(|first| if shrinks { self.shrink_and_confirm(first) } else { Ok(()) });
        let remark = match &finished {
            Ok(()) if !shrinks => Some("It is as it was found, since `shrink_timeout` is 0."),
            Ok(()) => None,
            Err(_) => Some("The run ended while this was being shrunk; these are the fewest steps so far."),
        };
        self.confirmation.remarks.extend(remark.map(str::to_owned));
        self.announce().and(finished)
    }

    /// Counts as a confirming replay until shrinking changes the steps.
    fn replay_as_found(&mut self, is_careful: bool) -> Result<Option<Replay>, Abort> {
        let plan = Plan::to_reproduce(&self.origin, &self.saved.steps, self.worker.wait_timeout());
        let replay = self.worker.replay(Plan { skips_obstacles: true, is_careful, ..plan })?;
        self.count(&replay);
        Ok(replay.failure.is_some().then_some(replay))
    }

    fn count(&mut self, replay: &Replay) {
        self.confirmation.replays += 1;
        self.confirmation.reproduced += usize::from(replay.failure.is_some());
        if let (None, Some((need, _))) = (&replay.failure, &replay.unmet) {
            let remark = mask(&format!("A replay did not run to its end. Unsupported: {need}."));
            if !self.confirmation.remarks.contains(&remark) {
                self.confirmation.remarks.push(remark);
            }
        }
    }

    fn shrink_and_confirm(&mut self, mut recurred: Option<Replay>) -> Result<(), Abort> {
        while recurred.is_none() && self.confirmation.replays < CONFIRMING_REPLAYS {
            recurred = self.replay_as_found(false)?;
        }
        let Some(replay) = recurred else {
            let remark = "It did not recur, so it is not shrunk. It may depend on timing, or on state that a reset leaves.";
            self.confirmation.remarks.push(remark.to_owned());
            return Ok(());
        };
        if self.confirmation.replays > 1 {
            self.confirmation.remarks.push("It does not recur every time, so fewer steps may do.".to_owned());
        }
        if !self.worker.executor.clears {
            self.saved.steps_as_found = self.saved.steps.clone();
            self.confirmation.remarks.push(UNDER_RESTART.to_owned());
        }
        self.confirmation.shrink_replays = self.confirmation.replays;
        let routes = self.worker.run.ledger().routes.clone();
        let found = self.links(&replay, |position| position);
        match self.keep(&found).and_then(|()| shrink::shrink(self, &routes, found)) {
            Ok(()) => {}
            Err(Stop::OutOfTime) => {
                self.confirmation.remarks.push("Shrinking stopped at `shrink_timeout`.".to_owned())
            }
            Err(Stop::Aborted(abort)) => return Err(abort),
        }
        self.confirm()
    }

    fn confirm(&mut self) -> Result<(), Abort> {
        (self.confirmation.replays, self.confirmation.reproduced) = (0, 0);
        while self.confirmation.replays < CONFIRMING_REPLAYS {
            let is_filmed = self.confirmation.reproduced == 0;
            let plan = Plan::to_reproduce(&self.origin, &self.saved.steps, self.worker.wait_timeout());
            let replay = self.worker.replay(Plan { is_filmed, is_careful: is_filmed, ..plan })?;
            self.count(&replay);
            if is_filmed && replay.failure.is_some() {
                self.confirmation.film = film::frames(&replay, &*self.worker.run.sink)?;
            }
        }
        Ok(())
    }

    fn announce(&mut self) -> Result<(), Abort> {
        // A failure that comes and goes is found again although it has a file.
        if let Some(twin) = self.worker.run.regressions.twin_of(&self.saved).filter(|_| self.file.is_some()) {
            self.withdraw();
            self.file = Some(twin);
        }
        self.worker.run.emit(Event::Confirmed(Box::new(Confirmation {
            message: mask(&self.saved.message),
            steps: self.saved.steps.iter().map(Step::to_string).collect(),
            rust: main_path(&self.saved),
            file: self.file.as_ref().map(|path| path.display().to_string()),
            ..std::mem::take(&mut self.confirmation)
        })))
    }

    /// Removes the file that this case made moments ago.
    fn withdraw(&mut self) {
        self.file.take().map(std::fs::remove_file);
    }

    fn links(&mut self, replay: &Replay, id_at: impl Fn(usize) -> usize) -> Vec<Link> {
        self.latest_message =
            replay.failure.as_ref().map(|failure| failure.message.clone()).unwrap_or_default();
        let links = replay.performed.iter().map(|(position, performed)| Link {
            id: id_at(*position),
            step: performed.taken.step.clone(),
            domains: performed.taken.domains.clone(),
            from: Place::of(&performed.before),
            to: Place::of(&performed.after.screen),
            changed_the_screen: exact_hash(&performed.before) != exact_hash(&performed.after.screen),
            before: performed.before.clone(),
            unfinished: (performed.outcome != Outcome::Done).then(|| {
                let acted = |deed: &Deed| {
                    if let Deed::Acted { action, .. } = deed { Some(action.clone()) } else { None }
                };
                performed.deeds.iter().filter_map(acted).collect()
            }),
        });
        links.collect()
    }
}

/// The way to where the failure shows, if that takes any steps. `guided` checks the property at its end by itself.
pub fn main_path(saved: &Saved) -> String {
    let is_own_check = |step: &Step| matches!(step, Step::Check { property, .. } if *property == saved.test);
    let way = saved
        .steps
        .split_last()
        .filter(|(last, _)| is_own_check(last))
        .map_or(&saved.steps[..], |(_, way)| way);
    if way.is_empty() { String::new() } else { Step::to_main_path(&saved.test, way) }
}

impl Rig for Case<'_> {
    type Stop = Stop;

    fn replay(&mut self, candidate: &[Link]) -> Result<Option<Vec<Link>>, Stop> {
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(Stop::OutOfTime);
        }
        let steps = shrink::steps_of(candidate);
        let adapter = |position: usize, screen: &_| shrink::adapt(&candidate[position], screen);
        // Most candidates miss a target somewhere, and waiting for each would cost more than the replay.
        let plan = Plan::to_reproduce(&self.origin, &steps, Duration::ZERO);
        let replay = self.worker.replay(Plan { skips_obstacles: true, adapter: Some(&adapter), ..plan });
        let replay = replay.map_err(Stop::Aborted)?;
        self.confirmation.shrink_replays += 1;
        Ok(replay.failure.is_some().then(|| self.links(&replay, |position| candidate[position].id)))
    }

    fn keep(&mut self, best: &[Link]) -> Result<(), Stop> {
        (self.saved.steps, self.saved.message) = (shrink::steps_of(best), self.latest_message.clone());
        // These steps have been replayed once.
        (self.confirmation.replays, self.confirmation.reproduced) = (1, 1);
        if let Some(file) = &self.file {
            self.saved.replace(file).map_err(|error| Stop::Aborted(unsaved(file, &error)))?;
        }
        let Confirmation { finding, shrink_replays: replays, .. } = self.confirmation;
        self.worker.run.emit(Event::Shrinking { finding, replays, steps: best.len() }).map_err(Stop::Aborted)
    }
}

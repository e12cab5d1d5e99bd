//! Saved failures: replayed before any exploring, and the record of which failures are known.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::event::{Confirmation, Event, Level, SavedOutcome, SavedReplay};
use super::film;
use super::finding::Sighting;
use super::outcome::{Abort, Failure, Nature};
use super::replay::{Plan, Replay};
use super::triage::main_path;
use super::worker::Worker;
use crate::property::Suite;
use crate::settings::Settings;
use crate::trace::secrets::mask;
use crate::trace::{Saved, Step};

#[derive(Default)]
pub struct Regressions {
    files: Vec<(PathBuf, Saved)>,
    /// How many have been replayed. A device holds this while it replays, and the others wait for what it learns.
    replayed: Mutex<usize>,
}

impl Regressions {
    /// Those that `replay` names, or else those in the `regressions` folder. The error names each bad file.
    pub fn load(settings: &Settings) -> Result<Self, String> {
        let paths = match &settings.regressions {
            Some(folder) if settings.replay.is_empty() => Saved::files_in(folder)?,
            _ => settings.replay.clone(),
        };
        let (mut files, mut problems) = (Vec::new(), Vec::new());
        for path in paths {
            match Saved::load(&path) {
                Ok(saved) => files.push((path, saved)),
                Err(problem) => problems.push(problem),
            }
        }
        if problems.is_empty() {
            Ok(Self { files, replayed: Mutex::new(0) })
        } else {
            Err(problems.join("\n"))
        }
    }

    /// The tests of `suite` that the files are failures of.
    pub fn tests_in(&self, suite: &Suite) -> Vec<usize> {
        self.files.iter().filter_map(|(_, saved)| test_of(saved, suite)).collect()
    }

    /// The first file that `suite` once failed, and for which it no longer has the test.
    pub fn orphan_of(&self, suite: &Suite) -> Option<(&Path, &str)> {
        let mut own = self.files.iter().filter(|(_, saved)| saved.suite == suite.name);
        own.find(|(_, saved)| test_of(saved, suite).is_none())
            .map(|(path, saved)| (path.as_path(), saved.test.as_str()))
    }

    pub(super) fn describe(&self, failure: &Failure, steps: &[Step], worker: &Worker) -> Saved {
        let suite = &worker.run.suite;
        Saved {
            test: suite.tests[failure.origin.test].name.clone(),
            suite: suite.name.to_owned(),
            app: worker.info.app.clone(),
            signature: failure.origin.signature.clone(),
            source: failure.location.as_ref().and_then(film::source_line),
            message: failure.message.clone(),
            steps: steps.to_vec(),
            ..Saved::default()
        }
    }

    /// The file that marks this very failure as known, and its reason.
    pub(super) fn known(&self, failure: &Failure, worker: &Worker) -> Option<(PathBuf, String)> {
        let mut marked = self
            .files
            .iter()
            .filter_map(|(path, saved)| Some((path, saved, saved.known.clone()?)))
            .peekable();
        marked.peek()?;
        let now = self.describe(failure, &[], worker);
        let is_same = |saved: &Saved| {
            // Lines move, so where there is a line its text decides.
            let is_same_place = match (&saved.source, &now.source) {
                (Some(then), Some(line)) => *then == mask(line),
                _ => saved.signature == now.signature,
            };
            is_same_place
                && saved.app == now.app
                && worker.run.suite.find(&saved.test) == Some(failure.origin.test)
        };
        marked.find(|(_, saved, _)| is_same(saved)).map(|(path, _, reason)| (path.clone(), reason))
    }

    /// A file that already holds these steps.
    pub(super) fn twin_of(&self, new: &Saved) -> Option<PathBuf> {
        let steps: Vec<Step> = new.steps.iter().map(Step::masked).collect();
        let is_twin = |old: &Saved| {
            (&old.test, &old.suite, &old.app, &old.steps) == (&new.test, &new.suite, &new.app, &steps)
        };
        self.files.iter().find(|(_, old)| is_twin(old)).map(|(path, _)| path.clone())
    }
}

/// Every suite has the built-in tests, but a failure of one replays only after the initializers that it had.
fn test_of(saved: &Saved, suite: &Suite) -> Option<usize> {
    let is_own = saved.suite == suite.name || saved.suite.is_empty();
    let is_its_test = |&test: &usize| {
        is_own || suite.tests[test].declared.is_some() && suite.tests[test].name == saved.test
    };
    suite.find(&saved.test).filter(is_its_test)
}

impl Worker {
    /// Replays the saved failures of the selected tests, unless another device has.
    pub fn replay_regressions(&mut self) -> Result<(), Abort> {
        let run = self.run.clone();
        let is_asked_for = !run.settings.replay.is_empty();
        let mut replayed = run.regressions.replayed.lock().unwrap_or_else(PoisonError::into_inner);
        let mut unanswered = Vec::new();
        while let Some((path, saved)) = run.regressions.files.get(*replayed) {
            let (file, test) = (path.display().to_string(), test_of(saved, &run.suite));
            let outcome = match test {
                None if saved.suite == run.suite.name => {
                    Some(SavedOutcome::Stale(format!("there is no test `{}`", saved.test)))
                }
                None => None,
                Some(test) if !run.suite.tests[test].is_selected => None,
                Some(_) if !is_asked_for && !saved.app.is_empty() && saved.app != self.info.app => {
                    run.notice(
                        Level::Info,
                        format!("{file} is not replayed: it is a failure of {}", saved.app),
                    )?;
                    None
                }
                Some(test) => self.replay_saved(path, saved.clone(), test)?,
            };
            if let Some(outcome) = outcome {
                unanswered.extend(match &outcome {
                    SavedOutcome::Stale(_) => {
                        Some(format!("{file} is stale, so it shows nothing. Mend its steps, or delete it"))
                    }
                    SavedOutcome::Unsupported(_) => Some(format!(
                        "{file} needs what {} lacks, so it shows nothing. Replay it on a phone or an emulator",
                        self.info.serial
                    )),
                    _ => None,
                });
                run.emit(Event::Replayed(SavedReplay { file, test, outcome }))?;
            }
            *replayed += 1;
        }
        match unanswered.into_iter().next() {
            Some(why) if is_asked_for => Err(Abort::Fatal(why)),
            _ => Ok(()),
        }
    }

    /// The outcome, unless it failed and that has been reported.
    fn replay_saved(
        &mut self,
        path: &Path,
        mut saved: Saved,
        test: usize,
    ) -> Result<Option<SavedOutcome>, Abort> {
        saved.reveal_secrets();
        let plan = Plan { scrolls: true, ..Plan::to_fail(test, &saved.steps, self.wait_timeout()) };
        let mut replay = self.replay(plan)?;
        if replay.failure.is_none() && !saved.steps_as_found.is_empty() {
            let long = self.replay(Plan { steps: &saved.steps_as_found, skips_obstacles: true, ..plan })?;
            replay = if long.failure.is_some() || long.unmet.is_some() { long } else { replay };
        }
        let crashes = replay.performed.iter().flat_map(|(_, performed)| &performed.failures);
        let crash = crashes
            .clone()
            .find(|failure| failure.nature == Nature::Crash && failure.origin.test != test)
            .cloned();
        if replay.failure.is_some() {
            // Once more, with care and for the pictures. Only a hasty first look is overruled by it.
            let patience = self.executor.app.lock().settler.take_least_patience();
            let steps = replay.steps();
            let again = self.replay(Plan { steps: &steps, is_careful: true, is_filmed: true, ..plan })?;
            let was_hasty =
                patience.is_some_and(|patience| self.executor.app.lock().settler.has_outlasted(patience));
            if again.failure.is_some() {
                return self.report_saved(path, &saved, &again, 2).map(|()| None);
            } else if !was_hasty && replay.end().screen.shows_app() {
                return self.report_saved(path, &saved, &replay, 1).map(|()| None);
            }
            replay = again;
        }
        if let Some(failure) =
            crash.clone().filter(|crash| !self.run.ledger().findings.contains_key(&crash.origin))
        {
            self.triage(&sighting_of(failure, &replay))?;
        }
        if let Some((need, step)) = &replay.unmet {
            self.report_need(need, step)?;
            return Ok(Some(SavedOutcome::Unsupported(mask(&need.to_string()))));
        }
        Ok(Some(match replay.obstacle {
            Some((position, why)) => {
                SavedOutcome::Stale(mask(&format!("step {} cannot be taken: {why}", position + 1)))
            }
            None if crash.is_some() => SavedOutcome::Stale("the app crashed on the way".to_owned()),
            None if saved.known.is_some() => SavedOutcome::NoLongerFails,
            None => SavedOutcome::Passed,
        }))
    }

    fn report_saved(
        &self,
        path: &Path,
        saved: &Saved,
        replay: &Replay,
        reproduced: usize,
    ) -> Result<(), Abort> {
        let Some(failure) = replay.failure.clone() else { return Ok(()) };
        let (file, test) = (path.display().to_string(), Some(failure.origin.test));
        self.run.emit(Event::Replayed(SavedReplay {
            file: file.clone(),
            test,
            outcome: SavedOutcome::Failed,
        }))?;
        let known = self.run.regressions.known(&failure, self).map(|(_, reason)| reason);
        let sighting = sighting_of(failure, replay);
        let Some(finding) = self.report(&sighting, Some(path), known.clone())? else { return Ok(()) };
        self.run.emit(Event::Confirmed(Box::new(Confirmation {
            finding,
            message: mask(&sighting.failure.message),
            steps: sighting.steps.iter().map(Step::to_string).collect(),
            rust: main_path(&Saved { steps: sighting.steps.clone(), ..saved.clone() }),
            replays: 2,
            reproduced,
            file: Some(file),
            known,
            film: film::frames(replay, &*self.run.sink)?,
            ..Confirmation::default()
        })))
    }
}

fn sighting_of(failure: Failure, replay: &Replay) -> Sighting {
    let (steps, shot) = (replay.steps(), replay.end().clone());
    Sighting { failure, steps, shot, event: 0, seconds: 0.0, patience: None, was_frozen: false }
}

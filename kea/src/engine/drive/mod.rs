//! One device, held open while a person or a program says what to do on it.

mod code;
mod command;
mod named;
mod properties;
mod recording;
mod reply;

use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use command::{Command, HELP, SessionCommand, is_selector};
pub use reply::{Reply, Shown, ShownWidget, Status};

use self::named::Named;
use self::recording::{Claim, Done, Recording};
use super::event::without_secrets;
use super::execute::Manner;
use super::failure::{Plan, film, replay};
use super::outcome::{Abort, Failure, Outcome};
use super::regressions::test_of;
use super::run::Run;
use super::worker::Worker;
use crate::app::{App, Pace};
use crate::device::{Choice, CrashKind, Need};
use crate::property::{Body, Heartbeat};
use crate::screen::place::hash_of;
use crate::screen::{Action, Screen};
use crate::trace::{Author, Saved, Step, Trail, secrets};

pub struct Console {
    worker: Worker,
    recording: Recording,
}

impl Console {
    /// Runs `work` on the opened device, and then puts the device back.
    pub fn with(run: &Arc<Run>, choice: Choice, work: impl FnOnce(&mut Self)) -> Result<(), String> {
        let app = OnceLock::new();
        let opened = Worker::open(run, 0, choice.clone(), &Heartbeat::default(), &app);
        let worked = opened.map(|worker| work(&mut Self { worker, recording: Recording::default() }));
        worked.and(run.close(app.get())).map_err(|abort| secrets::mask(&abort.to_string()))
    }

    /// Only a step by the user may touch what is avoided or not allowed.
    pub fn obey(&mut self, line: &str, author: Author) -> Reply {
        let reply = match Command::parse(line).map(|command| self.carry_out(command, author)) {
            Err(mistake) => Reply::refusal(mistake),
            Ok(Ok(reply)) => reply,
            Ok(Err(Abort::Lost(why))) => match self.worker.recover(&why, &mut 0) {
                Ok(()) => Reply::refusal(format!(
                    "{why}. The device is back; `screen` shows whether the step was taken"
                )),
                Err(abort) => Reply::refusal(abort.to_string()),
            },
            Ok(Err(Abort::Lacking(need))) => lacking(&need),
            Ok(Err(abort)) => Reply::refusal(abort.to_string()),
        };
        self.worker.flush_log().ok();
        Reply { text: secrets::mask(&reply.text), ..reply }
    }

    fn carry_out(&mut self, command: Command, author: Author) -> Result<Reply, Abort> {
        Ok(match command {
            Command::Take(Step::Act(action), Some(label)) => self.act_on_label(&action, label, author)?,
            Command::Take(step, _) => match step.map_texts(&secrets::reveal) {
                step if step.lacks_a_secret() => Reply::refusal(
                    "that step types a secret that this session does not know; type it yourself".into(),
                ),
                step => self.perform(&step, author)?,
            },
            Command::Expect(widget, claim) => self.expect(&widget, claim)?,
            Command::Check(name) => self.check(&name)?,
            Command::Screen => Reply::default().showing(&self.screen()?),
            Command::Find(widget) => Reply::of_matches(&widget, &self.screen()?),
            Command::Screenshot(_) => {
                let screen = self.screen()?;
                let image = self.app().lock().screenshot_of(&screen);
                let image = image.and_then(|it| without_secrets(it, &screen)).map(|it| it.to_address());
                Reply { image, ..Reply::default() }.showing(&screen)
            }
            Command::Wait(time) => {
                self.recording.add(Done::Wait(time), self.screen()?);
                self.app().lock().let_pass(time)?;
                self.conclude(Reply::default().recorded(), &self.worker.executor.take_crashes(true)?)?
            }
            Command::Reset => {
                self.recording = Recording::default();
                let failures = self.worker.reset()?;
                self.conclude(Reply::default(), &failures)?
            }
            Command::Follow(name) => self.follow(&name, author)?,
            Command::Replay(file) => self.replay_saved(Path::new(&file), author)?,
            Command::Properties => Reply::saying(properties::list(&self.worker, &self.screen()?)),
            Command::Mark => {
                self.recording.mark();
                Reply::saying("The main path ends here, and the property begins.".to_owned()).recorded()
            }
            Command::Print(form, name) => {
                // The app may be gone, and the recording must not go with it.
                let last = self.app().lock().last_screen().cloned();
                Reply::saying(code::print(
                    &self.recording,
                    form,
                    &name,
                    &last.map_or_else(|| self.screen(), Ok)?,
                ))
            }
            Command::Help => Reply::saying(HELP.to_owned()),
            Command::Session(command) => {
                Reply::refusal(format!("only `cargo kea` can carry out {command:?}"))
            }
        })
    }

    fn app(&self) -> &App {
        &self.worker.executor.app
    }

    /// A person may have touched the device since the last look.
    fn screen(&self) -> Result<Screen, Abort> {
        Ok(self.app().lock().fresh_screen(Pace::Still)?)
    }

    /// Waits as a locator does. Also gives the last screen.
    fn wait_for<T>(&self, answer: impl FnMut(&Screen) -> Option<T>) -> Result<(Option<T>, Screen), Abort> {
        self.screen()?;
        let within = self.worker.wait_timeout();
        Ok(self.app().lock().wait_for(within, answer)?)
    }

    /// The recording gets the selector that `inspect` gives for the widget.
    fn act_on_label(&mut self, action: &Action, label: String, author: Author) -> Result<Reply, Abort> {
        let find = if action.text().is_some() { named::field } else { named::to_touch };
        match self.wait_for(|screen| find(&label, screen))? {
            (Some(node), _) => self.perform(&Step::Act(action.with_target(node.selector())), author),
            (None, screen) if named::to_touch(&label, &screen).is_some() => {
                Ok(Reply::refusal(format!("{label:?} is the label of no text field")).showing(&screen))
            }
            (None, screen) => {
                Ok(Reply::refusal(Named::Label(label).describe_missing(&screen)).showing(&screen))
            }
        }
    }

    fn perform(&mut self, step: &Step, author: Author) -> Result<Reply, Abort> {
        self.screen()?;
        let manner = Manner::Following(self.worker.wait_timeout());
        // A check that is run again after an edit draws what it did before.
        let seed = hash_of((self.worker.run.settings.seed, self.recording.count()));
        let performed = self.worker.executor.perform(step, author, manner, seed)?;
        if let Some(unmet) = performed.unmet {
            // So that `undo` takes this step back, and not the one before.
            return Ok(lacking(&unmet.need).recorded());
        }
        let obstacle = performed.outcome.obstacle();
        let is_recorded = obstacle.is_none() || performed.inputs > 0;
        if is_recorded {
            self.recording.add(Done::Step(performed.taken.step.clone()), performed.before.clone());
        }
        let mut lines = film::details(&performed.records);
        if let (Step::Check { property, .. }, Outcome::Done) = (step, &performed.outcome) {
            lines.push(format!("{property} holds."));
        }
        lines.extend(obstacle.map(str::to_owned));
        let status = if obstacle.is_some() { Status::Refused } else { Status::Done };
        self.conclude(Reply { status, is_recorded, ..Reply::saying(lines.join("\n")) }, &performed.failures)
    }

    /// It is recorded even if it is false, since that may be the very bug that the property is for.
    fn expect(&mut self, widget: &Named, claim: Claim) -> Result<Reply, Abort> {
        let selector_on = |screen: &Screen| match (widget, &claim) {
            (Named::Label(label), Claim::HasText(_)) => named::field(label, screen).map(|it| it.selector()),
            _ => Some(widget.as_words(screen)),
        };
        let (held, screen) =
            self.wait_for(|screen| selector_on(screen).filter(|it| claim.holds(it, screen)))?;
        let Some(selector) = selector_on(&screen) else {
            return Ok(Reply::refusal(
                "no text field has that label. To expect a label of several words, put it in quotes"
                    .to_owned(),
            ));
        };
        let found = match screen.find(&selector) {
            _ if held.is_some() => None,
            None => Some(widget.describe_missing(&screen)),
            Some(_) if claim == Claim::IsGone => Some("it is on screen".to_owned()),
            Some(node) => Some(format!("it has {:?}", node.text())),
        };
        let done = Done::Expect(selector, claim);
        let call = done.to_call().unwrap_or_default();
        self.recording.add(done, screen);
        let reply = match found {
            None => Reply::saying(format!("Recorded {call}, which holds.")),
            Some(found) => Reply {
                status: Status::Failed,
                ..Reply::saying(format!("Recorded {call}, which fails: {found}"))
            },
        };
        Ok(reply.recorded())
    }

    fn check(&mut self, name: &str) -> Result<Reply, Abort> {
        let (run, screen) = (self.worker.run.clone(), self.screen()?);
        let names: Vec<&str> = run.suite.tests.iter().map(|test| test.name.as_str()).collect();
        let test = match properties::position_of(name, &names, "property") {
            Ok(test) => test,
            Err(why) => return Ok(Reply::refusal(why)),
        };
        let name = names[test].to_owned();
        let mut failures = match run.suite.tests[test].body {
            Body::Property(_) => {
                return match properties::unmet_clause(&self.worker, test, &screen) {
                    Some(why) => Ok(Reply::refusal(format!("{name} does not apply here: {why}"))),
                    None => self.perform(&Step::Check { property: name, draws: Vec::new() }, Author::Kea),
                };
            }
            Body::Invariant(_) => self.worker.executor.predicates().broken_invariants(&screen, true),
            Body::NoCrash | Body::NoAnr => self.worker.executor.take_crashes(true)?,
        };
        failures.retain(|failure| failure.origin.test == test);
        let verdict = if failures.is_empty() { format!("{name} holds.") } else { String::new() };
        self.conclude(Reply::saying(verdict), &failures)
    }

    fn follow(&mut self, name: &str, author: Author) -> Result<Reply, Abort> {
        let run = self.worker.run.clone();
        let names: Vec<&str> = run.suite.main_paths.iter().map(|path| path.declared.name).collect();
        match properties::position_of(name, &names, "main path") {
            Ok(path) => {
                let steps = run.suite.main_paths[path].steps.iter().map(|step| (step.clone(), author));
                self.take_from_a_reset(&steps.collect(), run.suite.watcher_of(CrashKind::Exception))
            }
            Err(why) => Ok(Reply::refusal(why)),
        }
    }

    fn replay_saved(&mut self, file: &Path, author: Author) -> Result<Reply, Abort> {
        let saved = match Saved::load(file) {
            Ok(saved) => saved,
            Err(why) => return Ok(Reply::refusal(why)),
        };
        let Some(test) = test_of(&saved, &self.worker.run.suite) else {
            return Ok(Reply::refusal(format!(
                "it is a failure of `{}`, which this session lacks",
                saved.test
            )));
        };
        let guarded = || saved.steps.iter().map(|step| (step.clone(), Author::Kea)).collect();
        let steps: Trail = if author == Author::User { saved.steps.clone() } else { guarded() };
        self.take_from_a_reset(&steps, test)
    }

    /// They become the recording. It stops where `test` fails.
    fn take_from_a_reset(&mut self, steps: &Trail, test: usize) -> Result<Reply, Abort> {
        self.recording = Recording::default();
        let plan = Plan { scrolls: true, ..Plan::to_fail(test, steps, self.worker.wait_timeout()) };
        let replayed = replay(&mut self.worker, plan)?;
        if let Some((need, _)) = replayed.unmet {
            return Err(Abort::Lacking(Box::new(need)));
        }
        let mut lines = Vec::new();
        for (_, performed) in &replayed.performed {
            self.recording.add(Done::Step(performed.taken.step.clone()), performed.before.clone());
            lines.extend(film::details(&performed.records));
        }
        let obstacle = replayed.obstacle.as_ref();
        lines.extend(obstacle.map(|(position, why)| format!("Step {} cannot be taken: {why}", position + 1)));
        let status = if obstacle.is_some() { Status::Refused } else { Status::Done };
        let last =
            replayed.performed.last().map(|(_, performed)| &performed.failures[..]).unwrap_or_default();
        let failures = if last.is_empty() { replayed.failure.as_slice() } else { last };
        self.conclude(Reply { status, ..Reply::saying(lines.join("\n")).recorded() }, failures)
    }

    fn conclude(&self, mut reply: Reply, failures: &[Failure]) -> Result<Reply, Abort> {
        for Failure { origin, message, location, stack, .. } in failures {
            reply.status = Status::Failed;
            reply.text += &format!("\n{} fails: {message}", self.worker.run.suite.tests[origin.test].name);
            reply.text.extend(location.iter().map(|at| format!("\n  at {}:{}", at.file, at.line)));
            reply.text.extend(stack.iter().map(|stack| format!("\n{stack}")));
        }
        reply.text = reply.text.trim_start().to_owned();
        Ok(reply.showing(&self.screen()?))
    }
}

fn lacking(need: &Need) -> Reply {
    Reply::refusal(format!("unsupported: {need}. The app has been stopped; go on with `undo` or `reset`"))
}

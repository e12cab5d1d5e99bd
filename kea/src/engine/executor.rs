//! Takes steps on one device and says what each came to, in the same way for exploring and for replaying.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::judge::{self, Judge};
use super::ledger::Run;
use super::outcome::{Abort, Failure, Nature, Origin, Outcome, Performed, Taken, Unmet};
use crate::app::{App, Deed, Halt, Pace, Shot};
use crate::device::{Capability, CrashSearch, Fault, Need};
use crate::draw::{Choice, Draw, Source};
use crate::property::{Heartbeat, Hook, Models, Stopped};
use crate::screen::{Action, Key, Screen, WindowKind};
use crate::trace::{Step, secrets};

/// A freeze is declared after 5 or 6 s, and logged once its stacks are collected.
const FREEZE_WAIT: Duration = Duration::from_secs(12);

pub struct Executor {
    pub app: App,
    /// Whether a reset erases the app's data, so that a replay starts from the same state each time.
    pub clears: bool,
    run: Arc<Run>,
    models: Models,
    heartbeat: Heartbeat,
}

#[derive(Clone, Copy, Debug)]
pub enum Manner {
    /// The step was chosen on the last screen: act at once, and settle quickly.
    Exploring,
    /// The step was written down earlier: wait this long for its target.
    Following(Duration),
}

impl Executor {
    pub fn new(run: Arc<Run>, app: App, heartbeat: Heartbeat, clears: bool) -> Self {
        Self { app, clears, run, models: Models::default(), heartbeat }
    }

    pub fn judge(&self) -> Judge<'_> {
        Judge { suite: &self.run.suite, models: &self.models, heartbeat: &self.heartbeat }
    }

    pub fn forget_models(&mut self) {
        self.models = Models::default();
    }

    /// Starts the app afresh and runs the initializers. Returns what fails before any step is taken.
    pub fn reset(&mut self) -> Result<Vec<Failure>, Abort> {
        {
            let mut session = self.app.lock();
            session.may_go_on()?;
            if self.clears { session.driver.clear() } else { session.driver.stop() }?;
            session.turn_upright()?;
            session.disturb();
            // Whatever the last life of the app left in the log has been dealt with.
            session.has_crashed(CrashSearch::UpToNow)?;
            session.take_crashes();
            session.settler.take_least_patience();
            // The same values in every run, so that saved failures replay.
            session.source = Source::new(&[], 0);
        }
        if self.clears {
            self.forget_models()
        } else {
            self.models.forget_distrusted()
        }
        let run = self.run.clone();
        run.suite.reset_hooks.iter().try_for_each(|hook| self.run_hook("reset hook", hook))?;
        let launched = self.app.lock().launch();
        let initialized = match launched {
            Ok(()) => run.suite.initializers.iter().try_for_each(|hook| self.run_hook("initializer", hook)),
            Err(Halt::Crashed) => Ok(()),
            Err(halt) => return Err(halt.into()),
        };
        // What an app puts off until just after its start would otherwise be blamed on the first steps.
        let pace = if self.app.lock().has_virtual_clock() { Pace::Quiet } else { Pace::Still };
        let screen = self.app.lock().settle(pace)?;
        let crashes = self.take_crashes(initialized.is_err() || !screen.shows_app())?;
        self.app.lock().take_deeds();
        if crashes.is_empty() {
            initialized?;
            // A first screen that lacks something does not keep the app from being explored.
            return if screen.lacks().is_some() {
                Ok(Vec::new())
            } else {
                Ok(self.check_invariants(screen)?.1)
            };
        }
        Ok(crashes)
    }

    /// `seed` gives the values that the step has not recorded.
    pub fn perform(&mut self, step: &Step, manner: Manner, seed: u64) -> Result<Performed, Abort> {
        let (settled, inputs_before) = {
            let mut session = self.app.lock();
            let pace = match (step, manner) {
                (Step::Check { .. }, _) => Pace::Quiet,
                (Step::Act(_), Manner::Exploring) => Pace::Quick,
                (Step::Act(_), Manner::Following(_)) => Pace::Still,
            };
            session.source =
                Source::new(if let Step::Check { draws, .. } = step { draws } else { &[] }, seed);
            (session.settle(pace), session.inputs_sent)
        };
        let came_while_waiting = settled.is_err();
        let before = settled.as_ref().ok().cloned().or_else(|| self.app.lock().settler.screen().cloned());
        let performed =
            settled.map_err(Abort::from).and_then(|it| self.take_and_judge(step, manner, it, inputs_before));
        match (performed, before) {
            (Err(Abort::Lacking(need)), Some(before)) => {
                self.unsupported(step, Unmet { need: *need, came_while_waiting }, before, inputs_before)
            }
            (other, _) => other,
        }
    }

    /// Nothing that the step saw counts, except a crash that came before the need.
    fn unsupported(
        &self,
        step: &Step,
        unmet: Unmet,
        before: Screen,
        inputs_before: u64,
    ) -> Result<Performed, Abort> {
        let failures = self.take_crashes(true)?;
        let mut session = self.app.lock();
        Ok(Performed {
            taken: as_taken(step, session.source.take_drawn()),
            outcome: Outcome::Unsupported(unmet.need.to_string()),
            failures,
            deeds: session.take_deeds(),
            after: Shot { screen: before.clone(), image: None, log: Vec::new() },
            before,
            inputs: (session.inputs_sent - inputs_before) as u32,
            unmet: Some(unmet),
        })
    }

    fn take_and_judge(
        &mut self,
        step: &Step,
        manner: Manner,
        before: Screen,
        inputs_before: u64,
    ) -> Result<Performed, Abort> {
        let (mut outcome, violation, after) = match self.take(step, manner, &before) {
            // An app that hangs takes the dump down with it. That is its freeze, and no fault of the device.
            Err(Abort::Lost(_)) if self.app.lock().has_crashed(CrashSearch::UpToNow) == Ok(true) => {
                (Outcome::Crashed, None, before.clone())
            }
            taken => taken?,
        };

        let inputs = (self.app.lock().inputs_sent - inputs_before) as u32;
        let went_wrong = matches!(outcome, Outcome::Violated | Outcome::Crashed | Outcome::Missing(_));
        let has_alert = after.front().is_some_and(|window| window.kind == WindowKind::Alert);
        // Back often leaves the app. If it was a crash instead, the log's stream will say so in a moment.
        let may_leave =
            matches!((step, manner), (Step::Act(Action::Press { key: Key::Back }), Manner::Exploring));
        let has_vanished = before.shows_app() && !after.shows_app() && !may_leave;
        let mut failures = self.take_crashes(went_wrong || has_alert || has_vanished)?;
        let deeds = self.app.lock().take_deeds();
        if failures.is_empty() && violation.is_some() && was_covered_while_typing(&deeds) {
            return Err(Abort::Lost("another window covered the app while a check was typing".to_owned()));
        } else if failures.is_empty() {
            failures.extend(violation);
        } else if went_wrong {
            outcome = Outcome::Crashed;
        }

        let (after, broken) = match self.check_invariants(after.clone()) {
            // What has failed by now stands. The next look meets the need again.
            Err(Abort::Lacking(_)) if !failures.is_empty() => (after, Vec::new()),
            checked => checked?,
        };
        for failure in broken.into_iter().chain(self.glimpsed_invariants(&deeds)) {
            if failures.iter().all(|known| known.origin != failure.origin) {
                failures.push(failure);
            }
        }
        let mut session = self.app.lock();
        let taken = as_taken(step, session.source.take_drawn());
        Ok(Performed {
            taken,
            outcome,
            failures,
            deeds,
            before,
            after: session.shoot(after),
            inputs,
            unmet: None,
        })
    }

    /// Scrolls until the action's target shows. If it never does, the action itself says so.
    pub fn bring_into_sight(&self, action: &Action, within: Duration) -> Result<(), Abort> {
        let Some(target) = action.target() else { return Ok(()) };
        self.app.lock().search_lists_for(target, within).or_else(|halt| outcome_of(halt).map(drop))
    }

    /// The app's crashes, as failures. A log arrives late, so ask the device if there is cause for suspicion.
    pub fn take_crashes(&self, is_suspected: bool) -> Result<Vec<Failure>, Abort> {
        let mut session = self.app.lock();
        // On a device with no delays, asking each time is what makes a seed repeat exactly.
        let asks = is_suspected || session.settler.is_immediate();
        session.has_crashed(if asks { CrashSearch::UpToNow } else { CrashSearch::Arrived })?;
        let failures = session.take_crashes().into_iter().map(|crash| Failure {
            origin: Origin { test: self.run.suite.watcher_of(crash.kind), signature: crash.signature },
            message: format!("{}: {}", crash.process, crash.summary),
            location: None,
            stack: Some(crash.stack),
            nature: Nature::Crash,
        });
        Ok(failures.collect())
    }

    /// A freeze is logged seconds after the input that caused it.
    pub fn await_freeze(&self) -> Result<Vec<Failure>, Abort> {
        self.await_crashes(FREEZE_WAIT)
    }

    /// Watches for up to `within`.
    pub fn await_crashes(&self, within: Duration) -> Result<Vec<Failure>, Abort> {
        let began = self.app.lock().now();
        loop {
            let left = within.saturating_sub(self.app.lock().since(began));
            let is_last_try = left.is_zero() || self.app.lock().is_timeless();
            let crashes = self.take_crashes(is_last_try)?;
            if !crashes.is_empty() || is_last_try {
                return Ok(crashes);
            }
            self.app.lock().look_again(left)?;
        }
    }

    /// The outcome, the check's own failure, and the screen afterwards.
    fn take(
        &mut self,
        step: &Step,
        manner: Manner,
        before: &Screen,
    ) -> Result<(Outcome, Option<Failure>, Screen), Abort> {
        let (outcome, violation) = match step {
            Step::Act(action) => (self.act(action, manner, before)?, None),
            Step::Check { property, .. } => self.check(property, manner, before)?,
        };
        let is_overdue = violation.as_ref().is_some_and(|it| it.nature == Nature::Overdue);
        if matches!(outcome, Outcome::Violated | Outcome::Missing(_)) && !is_overdue {
            self.app.lock().settler.screen().map_or(Ok(()), require_whole)?;
        }
        let is_quick = matches!((step, manner), (Step::Act(_), Manner::Exploring));
        Ok((outcome, violation, self.app.lock().settle(if is_quick { Pace::Quick } else { Pace::Still })?))
    }

    fn act(&self, action: &Action, manner: Manner, screen: &Screen) -> Result<Outcome, Abort> {
        let mut session = self.app.lock();
        let result = match manner {
            Manner::Exploring => session.act_at_once(action, screen),
            Manner::Following(within) => session.act(action, within),
        };
        result.map_or_else(outcome_of, |()| Ok(Outcome::Done))
    }

    fn check(
        &mut self,
        name: &str,
        manner: Manner,
        screen: &Screen,
    ) -> Result<(Outcome, Option<Failure>), Abort> {
        let run = self.run.clone();
        let not_enabled = |why: String| Ok((Outcome::NotEnabled(why), None));
        let found = run.suite.find(name).and_then(|index| Some((index, run.suite.tests[index].property()?)));
        let Some((index, property)) = found else {
            return not_enabled(format!("there is no property `{name}`"));
        };
        let test = &run.suite.tests[index];
        if !self.models.are_trusted(&test.models) {
            return not_enabled("an earlier check stopped midway, so its model is not trusted".to_owned());
        }
        let clauses = property.when.clauses;
        let (began, mut screen) = (self.app.lock().now(), screen.clone());
        loop {
            let why = match self.judge().clauses_holding(index, &screen) {
                _ if !screen.shows_app() => "the app is not in front".to_owned(),
                Ok(holding) if holding < clauses.len() => format!("`{}` does not hold", clauses[holding]),
                Ok(_) => break,
                Err(failure) => return Ok((Outcome::Violated, Some(*failure))),
            };
            let mut session = self.app.lock();
            let left = match manner {
                Manner::Following(within) => within.saturating_sub(session.since(began)),
                Manner::Exploring => Duration::ZERO,
            };
            if left.is_zero() {
                return not_enabled(why);
            }
            session.look_again(left)?;
            screen = session.settle(Pace::Quiet)?;
        }
        if self.app.lock().driver.info().can(Capability::Toasts) {
            self.app.lock().driver.take_toast()?;
        }
        let Err(stopped) = self.run_user_code(test.function(), Some(index), property.body.run) else {
            return Ok((Outcome::Done, None));
        };
        self.models.distrust(&test.models);
        let own = |signature: &str, message, nature| Failure {
            origin: Origin { test: index, signature: signature.to_owned() },
            message,
            location: judge::declaration(test),
            stack: None,
            nature,
        };
        let failure = match stopped {
            Stopped::Halted(Halt::Violated { signature, message }) => {
                own(&signature, message, Nature::Assertion)
            }
            Stopped::Halted(Halt::Overdue) => {
                own("overdue", run.overdue_message(test.function()), Nature::Overdue)
            }
            Stopped::Halted(halt) => return Ok((outcome_of(halt)?, None)),
            failed => judge::failure(index, test, failed),
        };
        Ok((Outcome::Violated, Some(failure)))
    }

    fn run_hook(&self, role: &str, hook: &Hook) -> Result<(), Abort> {
        let declared = hook.declared;
        let why = match self.run_user_code(declared.name, None, hook.code.run) {
            Ok(()) => return Ok(()),
            Err(Stopped::Failed { message, place: Some((file, line)) }) => {
                format!("{message} ({file}:{line})")
            }
            Err(Stopped::Failed { message, place: None }) => message,
            Err(Stopped::Halted(Halt::Overdue)) => self.run.overdue_message(declared.name),
            Err(Stopped::Halted(halt)) => {
                outcome_of(halt)?.obstacle().unwrap_or("the app crashed").to_owned()
            }
        };
        Err(Abort::Fatal(format!(
            "the {role} `{}` ({}:{}) failed: {why}\nIt must succeed at the start and after every reset. Put a step \
             that is not always needed behind `if app.screen().has(...)`.",
            declared.name, declared.file, declared.line
        )))
    }

    fn run_user_code(
        &self,
        function: &'static str,
        test: Option<usize>,
        code: fn(&App, &Models) -> Result<(), String>,
    ) -> Result<(), Stopped> {
        self.app.lock().deadline = Instant::now().checked_add(self.run.settings.check_timeout);
        let result = self.heartbeat.guard(function, test, || code(&self.app, &self.models));
        self.app.lock().deadline = None;
        result
    }

    /// A screen that breaks an invariant is first given time to finish changing.
    fn check_invariants(&self, screen: Screen) -> Result<(Screen, Vec<Failure>), Abort> {
        if self.judge().broken_invariants(&screen, true).is_empty() {
            return Ok((screen, Vec::new()));
        }
        let screen = self.app.lock().settle(Pace::Quiet)?;
        let broken = self.judge().broken_invariants(&screen, true);
        if !broken.is_empty() {
            require_whole(&screen)?;
        }
        Ok((screen, broken))
    }

    /// The invariants broken by the screens that a check passed through.
    fn glimpsed_invariants(&self, deeds: &[Deed]) -> Vec<Failure> {
        let screens = deeds.iter().filter_map(|deed| match deed {
            Deed::Acted { before, .. } => Some(&before.screen),
            _ => None,
        });
        let broken = screens
            .skip(1)
            .filter(|screen| screen.lacks().is_none())
            .flat_map(|screen| self.judge().broken_invariants(screen, false));
        let nature = if self.app.lock().is_timeless() { Nature::Assertion } else { Nature::Glimpsed };
        broken.map(|failure| Failure { nature, ..failure }).collect()
    }
}

/// What seems wrong on a screen that the device shows only in part may be right on a phone.
fn require_whole(screen: &Screen) -> Result<(), Abort> {
    let Some(what) = screen.lacks() else { return Ok(()) };
    let at = screen.activity().unwrap_or_default().to_owned();
    Err(Abort::Lacking(Box::new(Need { at, ..Need::new(what) })))
}

fn outcome_of(halt: Halt) -> Result<Outcome, Abort> {
    match halt {
        Halt::Missing(why) => Ok(Outcome::Missing(why)),
        Halt::Fault(Fault::Unsupported(why)) => Ok(Outcome::Unsupported(why)),
        Halt::Discarded => Ok(Outcome::Discarded),
        Halt::Crashed => Ok(Outcome::Crashed),
        other => Err(other.into()),
    }
}

fn as_taken(step: &Step, drawn: Vec<Draw>) -> Taken {
    let recorded = drawn.iter().map(|draw| match (&draw.choice, draw.seed) {
        (Choice::Text(text), Some(seed)) if secrets::is_secret(text) => Choice::Secret { secret: seed },
        (choice, _) => choice.clone(),
    });
    let step = match step {
        Step::Check { property, .. } => Step::Check { property: property.clone(), draws: recorded.collect() },
        act => act.clone(),
    };
    let domains = drawn.into_iter().map(|draw| draw.domain).collect();
    Taken { step, domains }
}

/// Typing never leaves the app. A system dialog may have swallowed the text, and gone with the next Home or Back.
fn was_covered_while_typing(deeds: &[Deed]) -> bool {
    let acts = deeds.iter().filter_map(|deed| match deed {
        Deed::Acted { action, before, .. } => Some((action, &before.screen)),
        _ => None,
    });
    let is_covered =
        |screen: &Screen| screen.front().is_some_and(|window| window.kind == WindowKind::Foreign);
    (acts.clone().zip(acts.skip(1))).any(|((action, before), (_, after))| {
        action.text().is_some() && before.shows_app() && is_covered(after)
    })
}

//! Running the initializers on data that already holds some of their work.

use std::time::Duration;

use super::playback::Playback;
use super::recording::{Part, Recording, contents, is_same_page};
use crate::app::{App, Pace, Record, Session, Timing, Watch};
use crate::draw::Source;
use crate::engine::execute::executor::{Executor, outcome_of};
use crate::engine::outcome::{Abort, Failure};
use crate::property::Hook;
use crate::screen::{Action, Flag, Screen};
use crate::trace::secrets::is_secret;

pub enum Resumed {
    /// With what fails before any step is taken.
    Started(Vec<Failure>),
    /// An initializer has turned out to be only for the first start, and may have changed the data.
    Again,
    /// Why the saved data cannot stand for what the initializers do.
    Unfit(String),
}

impl Executor {
    pub(super) fn start_from_saved(&mut self, recording: &mut Recording) -> Result<Resumed, Abort> {
        // The reset has undone these, and the copy of the app's data does not hold them.
        for action in &recording.actions {
            if let Action::Control(control) = action
                && control.lasts()
            {
                self.app.lock().apply(control)?;
            }
        }
        let stopped = if self.launch()? { self.resume(recording)? } else { None };
        let (screen, crashes) = self.first_screen(stopped.is_some())?;
        self.app.lock().take_records();
        if let Some(crash) = crashes.first().filter(|_| !recording.is_proven) {
            return Ok(Resumed::Unfit(format!(
                "on the data that they left, the app crashed ({})",
                crash.message
            )));
        }
        if !crashes.is_empty() {
            return Ok(Resumed::Started(crashes));
        }
        if let Some(stopped) = stopped {
            return Ok(stopped);
        }
        recording.is_proven = true;
        self.check_first_screen(screen).map(Resumed::Started)
    }

    /// `None` once the app is where the initializers left it.
    fn resume(&mut self, recording: &mut Recording) -> Result<Option<Resumed>, Abort> {
        let (run, first) = (self.run.clone(), self.loaded_screen()?);
        let held = recording.held_by(&first);
        if held == 0 && !recording.is_proven {
            return Ok(Some(Resumed::Unfit("the app starts as it did before they ran".to_owned())));
        }
        for (position, hook) in run.suite.initializers.iter().enumerate() {
            if !self.copied_initializers.contains(&position)
                && let Some(stopped) = self.resume_one(hook, recording, position, held)?
            {
                return Ok(Some(stopped));
            }
        }
        if recording.is_proven {
            return Ok(None);
        }
        // What was typed a second time, or put in a model, may now be in the app twice. Any difference is a sign.
        let mut parts = run.suite.initializers.iter().zip(&recording.parts);
        let may_have_doubled = recording.actions[held..].iter().any(|action| action.text().is_some())
            || parts.any(|(hook, part)| has_models(hook) && part.actions.end > held.max(part.actions.start));
        let (last, then) = (self.loaded_screen()?, recording.all_screens().collect::<Vec<_>>());
        let end = then[recording.actions.len()];
        let is_there = if may_have_doubled {
            contents(then[held]) == contents(&first) && contents(end) == contents(&last)
        } else {
            // An action that led to no other page did something else.
            let only_navigated = then[held..].windows(2).all(|pair| !is_same_page(pair[0], pair[1]));
            contents(end) == contents(&last)
                || only_navigated && is_same_page(end, &last) && checked(end) == checked(&last)
        };
        Ok((!is_there)
            .then(|| Resumed::Unfit("on the data that they left, they end on another screen".to_owned())))
    }

    /// The data holds the work of the first `held` actions.
    fn resume_one(
        &mut self,
        hook: &Hook,
        recording: &mut Recording,
        position: usize,
        held: usize,
    ) -> Result<Option<Resumed>, Abort> {
        let Recording { actions, screens, parts, .. } = recording;
        let part = &mut parts[position];
        let (done, rest) = actions[part.actions.clone()]
            .split_at(held.clamp(part.actions.start, part.actions.end) - part.actions.start);
        let unfit = |what: &str| Ok(Some(Resumed::Unfit(format!("`{}` {what}", hook.declared.name))));
        if part.actions.start >= held {
            return match self.try_initializer(hook, part)? {
                Some(_) => Ok(None),
                None => unfit("fails on the data that they left"),
            };
        }
        if has_models(hook) {
            if !self.fill_models(
                hook,
                part,
                &actions[part.actions.clone()],
                &screens[part.actions.clone()],
            )? {
                return unfit("does not fill its models the same way twice");
            }
        } else if !part.is_for_first_start {
            let screen = self.app.lock().settle(Pace::Still)?;
            part.is_for_first_start =
                done.first().and_then(Action::target).is_some_and(|target| screen.has(target));
            if !part.is_for_first_start {
                let is_repeat = |action: &Action| {
                    done.iter()
                        .any(|old| old == action || old.target().is_some() && old.target() == action.target())
                };
                part.is_for_first_start =
                    self.try_initializer(hook, part)?.is_none_or(|taken| taken.iter().any(is_repeat));
                return Ok(part.is_for_first_start.then_some(Resumed::Again));
            }
        }
        for action in rest {
            let mut session = self.app.lock();
            let within = session.timing.wait_timeout;
            if let Err(halt) = session.act(action, within) {
                return outcome_of(halt)
                    .and_then(|_| unfit("cannot take its last steps on the data that they left"));
            }
        }
        Ok(None)
    }

    /// The actions that it took, or `None` if it failed.
    fn try_initializer(&self, hook: &Hook, part: &Part) -> Result<Option<Vec<Action>>, Abort> {
        self.app.lock().take_records();
        self.app.lock().source = Source::new(&part.draws, 0);
        match self.run_hook("initializer", hook) {
            Ok(()) => {}
            Err(Abort::Fatal(_)) => return Ok(None),
            Err(abort) => return Err(abort),
        }
        let actions = self.app.lock().take_records().into_iter().filter_map(|record| match record {
            Record::Acted { action, .. } => Some(action),
            _ => None,
        });
        Ok(Some(actions.collect()))
    }

    /// Runs it on the screens that it saw the first time. Returns whether it did the same as then.
    fn fill_models(
        &mut self,
        hook: &Hook,
        part: &Part,
        actions: &[Action],
        screens: &[Screen],
    ) -> Result<bool, Abort> {
        let playback = Playback::new(screens.iter().chain([&part.end]).cloned().collect(), self.app.clone());
        let timing = Timing { wait_timeout: Duration::ZERO, reaction_time: Some(Duration::ZERO) };
        let recorded = App::new(Session::new(Box::new(playback), timing, self.run.stop.clone()));
        let device = std::mem::replace(&mut self.app, recorded);
        let taken = self.try_initializer(hook, part);
        self.app = device;
        // A one-time code differs each time.
        let is_code = |text: &str| is_secret(text) || text.bytes().all(|byte| byte.is_ascii_digit());
        let is_same = |(new, old): (&Action, &Action)| {
            new == old || new.target() == old.target() && old.text().is_some_and(is_code)
        };
        Ok(taken?.is_some_and(|taken| taken.len() == actions.len() && taken.iter().zip(actions).all(is_same)))
    }

    fn loaded_screen(&self) -> Result<Screen, Abort> {
        Ok(self.app.lock().settle_loaded(Pace::Quiet, Watch::Long)?)
    }
}

fn has_models(hook: &Hook) -> bool {
    !(hook.code.models)().is_empty()
}

/// A switch that is pressed a second time is off again.
fn checked(screen: &Screen) -> Vec<&str> {
    screen
        .content()
        .filter(|widget| widget.flags.has(Flag::Checked))
        .map(|widget| widget.id.as_str())
        .collect()
}

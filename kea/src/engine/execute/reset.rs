//! Bringing the app to the state from which exploring and every replay begin.

use super::executor::{Executor, internal_error, outcome_of};
use crate::app::{Halt, Pace, Record};
use crate::draw::Source;
use crate::engine::outcome::{Abort, Failure};
use crate::property::{Hook, Models, Stopped};
use crate::trace::secrets;

impl Executor {
    /// Starts the app afresh and runs the initializers. Returns what fails before any step is taken.
    pub fn reset(&mut self) -> Result<Vec<Failure>, Abort> {
        self.app.lock().end_app(self.clears)?;
        // The same values in every run, so that saved failures replay.
        self.app.lock().begin_step(Source::new(&[], 0));
        // Models describe the app's data, and last as long as it does.
        if self.clears {
            self.models = Models::default();
        } else {
            self.models.forget_distrusted();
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
        let records = self.app.lock().take_records();
        name_secrets(&records);
        if crashes.is_empty() {
            initialized?;
            // A first screen that lacks something does not keep the app from being explored.
            return if screen.lacks().is_some() {
                Ok(Vec::new())
            } else {
                Ok(self.check_invariants(screen, pace)?.1)
            };
        }
        Ok(crashes)
    }

    fn run_hook(&self, role: &str, hook: &Hook) -> Result<(), Abort> {
        let declared = hook.declared;
        let why = match self.run_user_code(declared.name, None, hook.code.run) {
            Ok(()) => return Ok(()),
            Err(Stopped::Failed { message, place: Some((file, line)), .. }) => {
                format!("{message} ({file}:{line})")
            }
            Err(Stopped::Failed { message, place: None, .. }) => message,
            Err(Stopped::Internal(why)) => return Err(internal_error(declared.name, &why)),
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
}

/// A saved failure may look for what an initializer typed, and each reset types it again.
fn name_secrets(records: &[Record]) {
    let typed = records.iter().filter_map(|record| match record {
        Record::Acted { action, .. } => action.text(),
        _ => None,
    });
    for (number, text) in (1..).zip(typed.filter(|text| secrets::is_secret(text))) {
        secrets::name(&format!("initializer {number}"), text);
    }
}

//! The user's code that only reads the screen: preconditions and invariants.

use super::event::Location;
use super::outcome::{Failure, Nature, Origin};
use crate::property::{Body, Heartbeat, Models, Stopped, Suite, Test};
use crate::screen::Screen;

pub struct Judge<'a> {
    pub suite: &'a Suite,
    pub models: &'a Models,
    pub heartbeat: &'a Heartbeat,
}

impl Judge<'_> {
    /// How many of a property's clauses hold before the first that does not. A panic fails the property.
    pub fn clauses_holding(&self, test: usize, screen: &Screen) -> Result<usize, Box<Failure>> {
        let declared = &self.suite.tests[test];
        let Some(property) = declared.property() else { return Ok(0) };
        let holding = || Ok((property.when.holding)(screen, self.models));
        self.heartbeat.guard(declared.function(), Some(test), holding).map_err(|stopped| {
            let failure = failure(test, declared, stopped);
            Box::new(Failure {
                message: format!("its precondition panicked: {}", failure.message),
                ..failure
            })
        })
    }

    /// The selected invariants that `screen` breaks. In the middle of a check, models may be half updated.
    pub fn broken_invariants(&self, screen: &Screen, is_between_steps: bool) -> Vec<Failure> {
        let applies = |test: &Test| {
            test.is_selected
                && (test.models.is_empty() || is_between_steps && self.models.are_trusted(&test.models))
        };
        let tests =
            self.suite.tests.iter().enumerate().filter(|(_, test)| screen.shows_app() && applies(test));
        let broken = tests.filter_map(|(index, test)| {
            let Body::Invariant(code) = test.body else { return None };
            let stopped = self
                .heartbeat
                .guard(test.function(), Some(index), || (code.run)(screen, self.models))
                .err()?;
            Some(failure(index, test, stopped))
        });
        broken.collect()
    }
}

pub fn declaration(test: &Test) -> Option<Location> {
    test.declared.map(|declared| Location { file: declared.file.to_owned(), line: declared.line })
}

/// The failure of a test whose code panicked or returned an error.
pub fn failure(index: usize, test: &Test, stopped: Stopped) -> Failure {
    let (message, location) = match stopped {
        Stopped::Failed { message, place } => (message, place.map(|(file, line)| Location { file, line })),
        Stopped::Halted(halt) => (format!("it stopped with {halt:?}"), None),
    };
    let signature =
        location.as_ref().map_or("returned an error".to_owned(), |at| format!("{}:{}", at.file, at.line));
    Failure {
        origin: Origin { test: index, signature },
        message,
        location: location.or_else(|| declaration(test)),
        stack: None,
        nature: Nature::Assertion,
    }
}

//! What the attributes expand to, and what a loader makes while kea runs. Both last as long as the process.

use std::any::TypeId;
use std::fmt::Debug;

use super::Models;
use crate::app::App;
use crate::screen::Screen;
use crate::trace::Steps;

pub struct Registration {
    pub module_path: &'static str,
    pub name: &'static str,
    pub file: &'static str,
    pub line: u32,
    /// The reason given to `#[ignore]`, which may be empty.
    pub ignored: Option<&'static str>,
    pub role: Role,
}

inventory::collect!(Registration);

pub enum Role {
    Property(Property),
    Invariant(Code<Screen>),
    Initializer(Code<App>),
    /// One of several that were each written to run alone. It is left out if it misses a target.
    SpareInitializer(Code<App>),
    OnReset(Code<App>),
    MainPath(&'static (dyn Fn() -> Steps + Sync)),
}

pub struct Property {
    pub when: Precondition,
    pub body: Code<App>,
    pub weight: f64,
    pub max_checks: Option<u64>,
}

pub struct Precondition {
    /// The source of each operand of its top-level `&&`.
    pub clauses: &'static [&'static str],
    /// How many clauses hold before the first that does not.
    pub holding: &'static (dyn Fn(&Screen, &Models) -> usize + Sync),
}

pub type Function<Subject> = &'static (dyn Fn(&Subject, &Models) -> Result<(), String> + Sync);

pub struct Code<Subject: 'static> {
    pub run: Function<Subject>,
    pub models: fn() -> Vec<TypeId>,
}

/// What a function under one of kea's attributes may return.
#[diagnostic::on_unimplemented(message = "this function must return `()` or a `Result`, not `{Self}`")]
pub trait Returned {
    fn into_result(self) -> Result<(), String>;
}

impl Returned for () {
    fn into_result(self) -> Result<(), String> {
        Ok(())
    }
}

impl<T: Returned, E: Debug> Returned for Result<T, E> {
    fn into_result(self) -> Result<(), String> {
        self.map_err(|error| format!("Error: {error:?}"))?.into_result()
    }
}

impl Registration {
    /// Every registration in this program.
    pub fn all() -> Vec<&'static Self> {
        inventory::iter::<Self>().collect()
    }

    /// As libtest would name it: its module path without the crate.
    pub fn test_name(&self) -> String {
        match self.module_path.split_once("::") {
            Some((_, modules)) => format!("{modules}::{}", self.name),
            None => self.name.to_owned(),
        }
    }
}

use std::any::TypeId;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Code, Property, Registration, Role};
use crate::app::App;
use crate::device::CrashKind;
use crate::screen::Screen;
use crate::trace::{Step, secrets};

/// Everything that the user registered, in a fixed order.
pub struct Suite {
    /// The crate that declares most of it, which is the test target. Empty if it has only built-in tests.
    pub name: &'static str,
    /// Sorted by name. Everywhere else a test is its position here.
    pub tests: Vec<Test>,
    pub initializers: Vec<Hook>,
    pub reset_hooks: Vec<Hook>,
    pub main_paths: Vec<MainPath>,
    /// The text of its one file, in a program that runs where that file is not.
    pub source: Option<&'static str>,
}

pub struct Test {
    pub name: String,
    pub body: Body,
    /// `None` for what kea brings itself.
    pub declared: Option<&'static Registration>,
    pub models: Vec<TypeId>,
    /// Whether its verdict is wanted.
    pub is_selected: bool,
    /// Whether exploring runs it: it is selected, or keeps a selected one's model.
    pub runs: bool,
}

#[derive(Clone, Copy)]
pub enum Body {
    Property(&'static Property),
    Invariant(&'static Code<Screen>),
    NoCrash,
    NoAnr,
}

pub struct Hook {
    pub declared: &'static Registration,
    pub code: &'static Code<App>,
}

pub struct MainPath {
    pub declared: &'static Registration,
    pub steps: Vec<Step>,
}

impl Hook {
    pub fn is_spare(&self) -> bool {
        matches!(self.declared.role, Role::SpareInitializer(_))
    }
}

impl Test {
    fn new(name: String, body: Body, declared: Option<&'static Registration>) -> Self {
        let models = match body {
            Body::Property(property) => (property.body.models)(),
            Body::Invariant(code) => (code.models)(),
            Body::NoCrash | Body::NoAnr => Vec::new(),
        };
        Self { name, body, declared, models, is_selected: true, runs: true }
    }

    pub fn is_ignored(&self) -> bool {
        self.declared.is_some_and(|declared| declared.ignored.is_some())
    }

    /// The name of its function.
    pub fn function(&self) -> &'static str {
        self.declared.map_or("a built-in property", |declared| declared.name)
    }

    pub fn property(&self) -> Option<&'static Property> {
        if let Body::Property(property) = self.body { Some(property) } else { None }
    }
}

impl Suite {
    /// Every test starts selected. Main paths are built by [`Suite::build_main_paths`], since that runs user code.
    pub fn new(registrations: &[&'static Registration], builtins: &[(&str, &'static Property)]) -> Self {
        let mut registrations = registrations.to_vec();
        registrations.sort_by_key(|declared| (declared.file, declared.line, declared.module_path));
        let crates = registrations.iter().filter_map(|declared| declared.module_path.split("::").next());
        let name = crates.clone().max_by_key(|name| crates.clone().filter(|other| other == name).count());
        let mut tests = vec![
            Test::new("kea::no_crash".to_owned(), Body::NoCrash, None),
            Test::new("kea::no_anr".to_owned(), Body::NoAnr, None),
        ];
        tests.extend(
            builtins.iter().map(|(name, body)| Test::new(format!("kea::{name}"), Body::Property(body), None)),
        );
        let (mut initializers, mut reset_hooks, mut main_paths) = (Vec::new(), Vec::new(), Vec::new());
        for declared in registrations {
            let test = |body| Test::new(declared.test_name(), body, Some(declared));
            match &declared.role {
                Role::Property(property) => tests.push(test(Body::Property(property))),
                Role::Invariant(code) => tests.push(test(Body::Invariant(code))),
                _ if declared.ignored.is_some() => {}
                Role::Initializer(code) | Role::SpareInitializer(code) => {
                    initializers.push(Hook { declared, code })
                }
                Role::OnReset(code) => reset_hooks.push(Hook { declared, code }),
                Role::MainPath(_) => main_paths.push(MainPath { declared, steps: Vec::new() }),
            }
        }
        tests.sort_by(|a, b| a.name.cmp(&b.name));
        Self { name: name.unwrap_or_default(), tests, initializers, reset_hooks, main_paths, source: None }
    }

    /// Calls each main path's function, and gives the properties that it checks their full names.
    pub fn build_main_paths(&mut self) -> Result<(), String> {
        super::guard::install_hooks();
        for index in 0..self.main_paths.len() {
            let declared = self.main_paths[index].declared;
            let Role::MainPath(build) = declared.role else { continue };
            let place = format!("the main path `{}` at {}:{}", declared.name, declared.file, declared.line);
            let built = catch_unwind(AssertUnwindSafe(build)).map_err(|_| format!("{place} panicked"))?;
            let mut steps = built.0;
            for (number, step) in (1..).zip(&mut steps) {
                match step {
                    Step::Check { property, .. } => {
                        let found = self.find(property).filter(|&test| self.tests[test].property().is_some());
                        let test = found
                            .ok_or_else(|| format!("{place} checks `{property}`, which is no property"))?;
                        property.clone_from(&self.tests[test].name);
                    }
                    Step::Act(action) => {
                        action
                            .text()
                            .inspect(|text| secrets::name(&format!("{} {number}", declared.name), text));
                    }
                }
            }
            self.main_paths[index].steps = steps;
        }
        Ok(())
    }

    pub fn select(&mut self, is_wanted: impl Fn(&Test) -> bool) {
        for test in &mut self.tests {
            test.is_selected = is_wanted(test);
            test.runs = test.is_selected;
        }
        // A model is kept by every property that shares it, and those may need further models.
        loop {
            let needed: Vec<TypeId> =
                self.tests.iter().filter(|t| t.runs).flat_map(|t| t.models.clone()).collect();
            let keeps_model = |test: &&mut Test| {
                !test.runs
                    && !test.is_ignored()
                    && test.property().is_some()
                    && test.models.iter().any(|m| needed.contains(m))
            };
            let Some(keeper) = self.tests.iter_mut().find(keeps_model) else { return };
            keeper.runs = true;
        }
    }

    /// The test of this name, or else the only one whose function has it: a property may have changed modules.
    pub fn find(&self, name: &str) -> Option<usize> {
        fn function(name: &str) -> &str {
            name.rsplit("::").next().unwrap_or(name)
        }
        self.tests.iter().position(|test| test.name == name).or_else(|| {
            let mut alike =
                (0..self.tests.len()).filter(|&test| function(&self.tests[test].name) == function(name));
            let first = alike.next();
            if alike.next().is_none() { first } else { None }
        })
    }

    /// The built-in test that this kind of crash fails.
    pub fn watcher_of(&self, kind: CrashKind) -> usize {
        let watches = |test: &Test| match test.body {
            Body::NoAnr => kind == CrashKind::Freeze,
            Body::NoCrash => kind != CrashKind::Freeze,
            _ => false,
        };
        self.tests.iter().position(watches).expect("`Suite::new` adds both watchers")
    }
}

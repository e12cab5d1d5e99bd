//! The saved failures of a run, and the record of which failures are known.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::event::Location;
use super::identity::{self, Origin};
use super::outcome::Failure;
use crate::property::Suite;
use crate::settings::Settings;
use crate::trace::{Saved, Step};

#[derive(Default)]
pub struct Regressions {
    pub(super) files: Vec<(PathBuf, Saved)>,
    /// How many have been replayed. A device holds this while it replays, and the others wait for what it learns.
    pub(super) replayed: Mutex<usize>,
    /// The one failure that each marked file has turned out to cover in this run.
    covered: Mutex<FxHashMap<usize, Origin>>,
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
        if problems.is_empty() { Ok(Self { files, ..Self::default() }) } else { Err(problems.join("\n")) }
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

    /// The file that marks this very failure as known, and its reason. `now` is the failure as it would be saved.
    pub(super) fn known(&self, failure: &Failure, now: &Saved, suite: &Suite) -> Option<(PathBuf, String)> {
        let mut covered = self.covered.lock().unwrap_or_else(PoisonError::into_inner);
        let at = failure.location.as_ref();
        self.files.iter().enumerate().find_map(|(number, (path, saved))| {
            let reason = saved.known.clone()?;
            let is_same = saved.app == now.app
                && suite.find(&saved.test) == Some(failure.origin.test)
                && identity::is_as_saved(saved, now, at, &at.and_then(read_source).unwrap_or_default())
                && *covered.entry(number).or_insert_with(|| failure.origin.clone()) == failure.origin;
            is_same.then(|| (path.clone(), reason))
        })
    }

    /// A file that already holds these steps.
    pub(super) fn twin_of(&self, new: &Saved) -> Option<PathBuf> {
        let steps: Vec<Step> = new.steps.iter().map(Step::masked).collect();
        let is_twin = |old: &Saved| {
            (&old.test, &old.suite, &old.app) == (&new.test, &new.suite, &new.app) && *old.steps == steps
        };
        self.files.iter().find(|(_, old)| is_twin(old)).map(|(path, _)| path.clone())
    }
}

/// Every suite has the built-in tests, but a failure of one replays only after the initializers that it had.
pub(super) fn test_of(saved: &Saved, suite: &Suite) -> Option<usize> {
    let is_own = saved.suite == suite.name || saved.suite.is_empty();
    let is_its_test = |&test: &usize| {
        is_own || suite.tests[test].declared.is_some() && suite.tests[test].name == saved.test
    };
    suite.find(&saved.test).filter(is_its_test)
}

/// The compiler's paths are relative to the workspace, and tests run in their package.
pub(super) fn read_source(at: &Location) -> Option<String> {
    std::env::current_dir()
        .ok()?
        .ancestors()
        .find_map(|root| std::fs::read_to_string(root.join(&at.file)).ok())
}

pub(super) fn source_line(at: &Location) -> Option<String> {
    Some(read_source(at)?.lines().nth(at.line.checked_sub(1)? as usize)?.trim().to_owned())
}

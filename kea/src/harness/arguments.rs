//! libtest's command line, with several patterns and kea's settings beside it.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, CommandFactory, FromArgMatches};
use libtest_mimic::{Arguments, FormatSetting};

use crate::probe::quote;
use crate::property::{Suite, Test};
use crate::settings;

/// libtest's flags that libtest-mimic lacks and that change nothing here.
const ACCEPTED_AND_UNUSED: [&str; 3] = ["no-capture", "report-time", "exclude-should-panic"];

pub struct CommandLine {
    pub libtest: Arguments,
    pub matches: ArgMatches,
    patterns: Vec<String>,
}

/// A test as the command line leaves it.
pub struct Listed {
    pub name: String,
    pub is_filtered_out: bool,
    /// The reason given to `#[ignore]`, if it has one.
    pub ignored: Option<&'static str>,
}

impl CommandLine {
    /// Exits with 2 on a mistake, and with 0 after `--help`.
    pub fn parse() -> Self {
        let unused =
            ACCEPTED_AND_UNUSED.map(|name| Arg::new(name).long(name).action(ArgAction::SetTrue).hide(true));
        let command = Arguments::command()
            .mut_arg("filter", |filter| filter.action(ArgAction::Append).num_args(0..))
            .args(unused)
            .after_help(
                "One exploration checks all the selected properties. Each flag of kea's has a KEA_ variable.",
            );
        let matches =
            settings::augment(command).get_matches_from(settings::normalize_args(std::env::args_os()));
        let libtest = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        let patterns = matches.get_many::<String>("filter").into_iter().flatten().cloned().collect();
        Self { libtest, matches, patterns }
    }

    pub fn prints_json(&self) -> bool {
        self.libtest.format == Some(FormatSetting::Json)
    }

    /// Selects the suite's tests by name, by `#[ignore]`, by the files or folders in `sources`, and by `only`.
    pub fn select(&self, suite: &mut Suite, sources: &[PathBuf], only: Option<&[String]>) -> Vec<Listed> {
        let Arguments { exact, ignored, include_ignored, bench, .. } = self.libtest;
        let is_filtered_out = |test: &Test| {
            let matches =
                |pattern: &String| if exact { test.name == *pattern } else { test.name.contains(pattern) };
            !self.patterns.is_empty() && !self.patterns.iter().any(matches)
                || self.libtest.skip.iter().any(matches)
                || only.is_some_and(|names| !names.contains(&test.name))
                || ignored && !test.is_ignored()
                || test
                    .declared
                    .is_some_and(|declared| !sources.is_empty() && !is_under(declared.file, sources))
        };
        suite.select(|test| {
            !is_filtered_out(test)
                && !bench
                && (!test.is_ignored() || ignored || include_ignored || only.is_some())
        });
        let listed = suite.tests.iter().map(|test| Listed {
            name: test.name.clone(),
            is_filtered_out: is_filtered_out(test),
            ignored: test.declared.and_then(|declared| declared.ignored),
        });
        listed.collect()
    }

    /// The arguments that chose the tests, each after a space and quoted for a shell.
    pub fn selection_words(&self) -> String {
        let Arguments { exact, ignored, include_ignored, .. } = self.libtest;
        let switches = [("--exact", exact), ("--ignored", ignored), ("--include-ignored", include_ignored)];
        let switches = switches.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name.to_owned());
        let skips = self.libtest.skip.iter().map(|pattern| format!("--skip {}", quote(pattern)));
        let words = self.patterns.iter().map(|pattern| quote(pattern)).chain(skips).chain(switches);
        words.map(|word| format!(" {word}")).collect()
    }
}

/// `file` is as the compiler gave it: relative to a workspace root, which is at or above the working folder.
fn is_under(file: &str, sources: &[PathBuf]) -> bool {
    let here = std::env::current_dir().unwrap_or_default();
    let Some(file) = here.ancestors().find_map(|root| root.join(file).canonicalize().ok()) else {
        return sources.iter().any(|source| source.ends_with(Path::new(file)));
    };
    sources.iter().filter_map(|source| source.canonicalize().ok()).any(|source| file.starts_with(source))
}

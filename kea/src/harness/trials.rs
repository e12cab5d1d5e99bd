//! A run's verdicts, as libtest shows tests.

use std::process::ExitCode;

use libtest_mimic::{Arguments, Completion, Trial};

use super::arguments::{CommandLine, Listed};
use crate::report::{Shown, Summary};

/// Stands for the run itself, which fails when something cut it short.
const WHOLE_RUN: &str = "kea::run";

/// Prints the list or the results. Without a summary, nothing was selected to run.
pub fn show(command_line: &CommandLine, listing: &[Listed], summary: Option<&Summary>) -> ExitCode {
    let (mut trials, mut left_out) = (Vec::new(), Vec::new());
    for listed in listing {
        // A crash fails the run whatever the filter, so an unselected test may have a result.
        let result = summary.and_then(|summary| summary.test(&listed.name)).map(|test| test.shown.clone());
        if listed.is_filtered_out && result.is_none() {
            left_out.push(listed.name.clone());
        }
        let shown = result.unwrap_or(Shown::Ignored(listed.ignored.unwrap_or_default().to_owned()));
        trials.push(trial(&listed.name, shown));
    }
    if let Some(error) = summary.and_then(Summary::error) {
        trials.push(trial(WHOLE_RUN, Shown::Failed(error.to_string())));
    }
    // The choosing is done, in ways that libtest-mimic's one pattern cannot express.
    let arguments = Arguments {
        filter: None,
        skip: left_out,
        exact: true,
        ignored: false,
        test_threads: Some(1),
        ..command_line.libtest.clone()
    };
    libtest_mimic::run(&arguments, trials).exit_code()
}

/// libtest has no place for a word on a test that passed.
pub fn counts_of_passes(summary: &Summary) -> String {
    let width = summary.tests().iter().map(|test| test.name.len()).max().unwrap_or(0);
    let lines = summary.tests().iter().filter_map(|test| match &test.shown {
        Shown::Ok(note) => Some(format!("  {:width$}  ok, {note}\n", test.name)),
        _ => None,
    });
    lines.collect()
}

fn trial(name: &str, shown: Shown) -> Trial {
    Trial::ignorable_test(name, move || match shown {
        Shown::Ok(_) => Ok(Completion::Completed),
        Shown::Ignored(reason) if reason.is_empty() => Ok(Completion::ignored()),
        Shown::Ignored(reason) => Ok(Completion::ignored_with(reason)),
        Shown::Failed(text) => Err(text.into()),
    })
}

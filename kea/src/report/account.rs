//! A failure as text, for the terminal and for JUnit.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::fold::{Failure, Fold};
use super::store::FAILURES;
use super::text::{self, block, counted, line};
use crate::probe::quote;
use crate::settings::working_dir;
use crate::trace::Passage;

const MOST_STACK_LINES: usize = 40;
/// A failure that was not shrunk may have hundreds, and its last ones tell the most.
const MOST_STEPS: usize = 40;
const SOURCE_LINES_AROUND: u32 = 2;

/// The whole account of a test's failures.
pub fn of_failures(fold: &Fold, failures: &[(&Failure, u64)]) -> String {
    let mut out = String::new();
    for (position, &(failure, occurrences)) in failures.iter().enumerate() {
        if failures.len() > 1 {
            let gap = if position == 0 { "" } else { "\n" };
            let _ = writeln!(out, "{gap}Failure {} of {}:", position + 1, failures.len());
        }
        out += &block(&failure.message, 0);
        out += &source(failure);
        out += &stack(failure);
        out += &steps(failure);
        out += &circumstances(fold, failure, occurrences);
    }
    out
}

fn source(failure: &Failure) -> String {
    let Some(location) = &failure.location else { return String::new() };
    let width = location.line.saturating_add(SOURCE_LINES_AROUND).to_string().len();
    let mut out = format!("  at {}:{}\n", line(&location.file), location.line);
    if let Some(source) = &failure.source {
        for (number, code) in (u64::from(source.first_line)..).zip(&source.lines) {
            let distance = number.abs_diff(location.line.into());
            if distance <= SOURCE_LINES_AROUND.into() {
                let mark = if distance == 0 { '>' } else { ' ' };
                let _ = writeln!(out, "{}", format!("  {mark} {number:width$} | {}", line(code)).trim_end());
            }
        }
    }
    out
}

fn stack(failure: &Failure) -> String {
    let Some(stack) = &failure.stack else { return String::new() };
    let lines: Vec<_> = stack.lines().collect();
    let mut out = format!("\n{}", block(&lines[..lines.len().min(MOST_STACK_LINES)].join("\n"), 4));
    if lines.len() > MOST_STACK_LINES {
        let _ = writeln!(
            out,
            "    ... and {} in the report",
            counted(lines.len() - MOST_STACK_LINES, "more line")
        );
    }
    out
}

/// Such as `2 steps, shrunk from 31; reproduced 3 of 3`.
pub fn outcome(failure: &Failure) -> String {
    let shrunk = failure.steps.len() < failure.found_steps;
    let origin = if shrunk { format!(", shrunk from {}", failure.found_steps) } else { String::new() };
    format!("{}{origin}; {}", counted(failure.steps.len(), "step"), failure.reliability())
}

/// Its steps in plain words, or as they were stored if the run has no others.
pub fn passages(failure: &Failure) -> Vec<Passage> {
    let stored = |step: &String| Passage { check: Some(step.clone()), actions: Vec::new() };
    failure.by_hand().map_or_else(|| failure.steps.iter().map(stored).collect(), |it| it.steps.clone())
}

fn steps(failure: &Failure) -> String {
    let mut out = format!("\nFrom a fresh start ({}):\n", outcome(failure));
    let setup = failure.by_hand().into_iter().flat_map(|it| &it.setup);
    out.extend(setup.map(|it| format!("  First, in an initializer: {}\n", line(&it.words))));
    let width = failure.steps.len().to_string().len();
    let left_out = failure.steps.len().saturating_sub(MOST_STEPS);
    if left_out > 0 {
        let _ = writeln!(out, "  ... {} in the report, and then:", counted(left_out, "step"));
    }
    for (number, step) in (1..).zip(passages(failure)).skip(left_out) {
        let _ = writeln!(out, "  {number:width$}. {}", block(step.words(), width + 4).trim());
        out.extend(step.parts().map(|part| format!("  {:width$}  - {}\n", "", line(part))));
    }
    out.extend(failure.by_hand().into_iter().flat_map(|it| it.notes()).map(|note| block(&note, 2)));
    if left_out == 0 && !failure.rust.trim().is_empty() {
        let _ = write!(out, "\nAs Rust:\n{}", block(&failure.rust, 4));
    }
    out
}

fn circumstances(fold: &Fold, failure: &Failure, occurrences: u64) -> String {
    let mut out = String::from("\n");
    for remark in &failure.remarks {
        out += &block(&format!("Note: {remark}"), 0);
    }
    if let Some(why) = &failure.known {
        let _ = writeln!(out, "Known, so it does not fail the test: {}", line(why));
    }
    let found = match failure.first_event {
        0 => "Found before exploring".into(),
        event => format!("Found at event {event}, after {}", text::duration(failure.first_seconds)),
    };
    let seed = fold.runs[failure.run].start.seed;
    let repeats = if occurrences > 1 { format!("; seen {occurrences} times") } else { String::new() };
    let _ = writeln!(out, "{found}, with seed {seed}{repeats}.");
    if let Some(device) = device_of(fold, failure) {
        let _ = writeln!(out, "{}.", line(&device));
    }
    if let Some(command) = replay_command(fold, failure) {
        let saved = if failure.file.is_some() { "Saved. " } else { "" };
        let _ = writeln!(out, "{saved}To run it again: {}", line(&command));
    }
    if let Some(command) = command(fold, failure, "export").filter(|_| failure.by_hand().is_some()) {
        let _ = writeln!(out, "To hand it over: {} --as text", line(&command));
    }
    out
}

/// Such as `org.example.notes 1.2 on Pixel 8 (emulator-5554), Android 14 (API 34)`.
pub fn device_of(fold: &Fold, failure: &Failure) -> Option<String> {
    let it = fold.runs[failure.run].devices.iter().find(|it| it.device == failure.device)?;
    let version =
        if it.app_version.is_empty() { String::new() } else { format!(", version {},", it.app_version) };
    Some(format!("App {}{version} on {} ({}), {}", it.app, it.model, it.serial, it.system))
}

pub fn replay_command(fold: &Fold, failure: &Failure) -> Option<String> {
    let mut words = vec![command(fold, failure, "replay")?];
    words.extend_from_slice(&fold.runs[failure.run].start.replay_flags);
    Some(words.join(" "))
}

/// Its file is named from the working folder, so that the command holds on another machine.
fn command(fold: &Fold, failure: &Failure, verb: &str) -> Option<String> {
    let start = &fold.runs[failure.run].start;
    let (file, base) = match &failure.file {
        Some(file) => (PathBuf::from(file), PathBuf::from(&start.working_dir)),
        None => {
            (failure.saved.as_ref().map(|_| fold.folder.join(FAILURES).join(&failure.copy))?, working_dir())
        }
    };
    let file = file.strip_prefix(base).unwrap_or(Path::new(&file)).to_string_lossy();
    Some(format!("{} {verb} {}", start.program(), quote(&file)))
}

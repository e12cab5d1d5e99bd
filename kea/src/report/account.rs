//! A failure as text, for the terminal and for JUnit.

use std::fmt::Write;

use super::fold::{Failure, Fold};
use super::text::{self, block, counted, line};
use crate::probe::quote;

const MOST_STACK_LINES: usize = 40;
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

fn steps(failure: &Failure) -> String {
    let mut out = format!("\nFrom a fresh start ({}):\n", outcome(failure));
    let width = failure.steps.len().to_string().len();
    for (number, step) in (1..).zip(&failure.steps) {
        let _ = writeln!(out, "  {number:width$}. {}", block(step, width + 4).trim());
    }
    if !failure.rust.trim().is_empty() {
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
    if let Some(command) = replay_command(fold, failure) {
        let _ = writeln!(out, "Saved. To run it again: {}", line(&command));
    }
    out
}

pub fn replay_command(fold: &Fold, failure: &Failure) -> Option<String> {
    let file = failure.file.as_deref()?;
    let mut words = vec![format!("cargo kea replay {}", quote(file))];
    words.extend_from_slice(&fold.runs[failure.run].start.replay_flags);
    Some(words.join(" "))
}

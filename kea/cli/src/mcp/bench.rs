//! What the tools work on: one project, and its device while that is being driven.

use std::process::Command;

use clap::ValueEnum;
use kea::internal::engine::drive::{Reply, Status};
use kea::internal::export::Format;
use kea::internal::settings::Sources;
use kea::internal::trace::{Author, Saved};

use crate::drive::Held;
use crate::outcome::{Failure, Outcome, TEST_FAILED, shown_from};
use crate::suite::{self, BuildOptions};
use crate::{export, own, saved};

/// The verdicts come last, and an agent pays for every line.
const MOST_LINES: usize = 400;

pub struct Bench {
    build: BuildOptions,
    sources: Sources,
    held: Option<Held>,
}

impl Bench {
    pub fn new(build: BuildOptions, sources: Sources) -> Self {
        Self { build, sources, held: None }
    }

    pub fn release(&mut self) {
        self.held = None;
    }

    /// An agent is not the user, so the guard holds.
    pub fn obey(&mut self, line: &str) -> Outcome<Reply> {
        if !self.held.as_ref().is_some_and(Held::is_open) {
            self.release();
            let (held, first) = Held::open(&self.build.as_args(), &self.sources)?;
            self.held = Some(held);
            if first.status != Status::Done {
                return Ok(first);
            }
        }
        Ok(self.held.as_ref().map(|held| held.obey(line, Author::Kea)).unwrap_or_default())
    }

    pub fn explore(&mut self, pattern: Option<&str>, seconds: u32, count: Option<u32>) -> Outcome<Reply> {
        let mut sources = self.sources.clone();
        sources.flags.insert("timeout", vec![seconds.to_string()]);
        sources.flags.extend(count.map(|count| ("count", vec![count.to_string()])));
        if !suite::has_properties(&self.build, &sources)? {
            return self.finish(own::command(["smoke"], &sources)?);
        }
        // Anything else could be taken for a flag or a command.
        if pattern.is_some_and(|it| !it.chars().all(|c| c.is_alphanumeric() || "_:".contains(c))) {
            return Err(Failure::bad_input("a pattern is a part of a property's name"));
        }
        let mut command = own::command([], &sources)?;
        command.args(self.build.as_args()).args(pattern.into_iter().flat_map(|it| ["--", it]));
        self.finish(command)
    }

    pub fn replay(&mut self, file: &str) -> Outcome<Reply> {
        let mut command = own::command(["replay"], &self.sources)?;
        command.args(self.build.as_args()).args(["--", file]);
        self.finish(command)
    }

    fn finish(&mut self, mut command: Command) -> Outcome<Reply> {
        self.release();
        let output = command.output().map_err(Failure::other)?;
        let printed = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
        let lines: Vec<&str> = printed.lines().collect();
        let status = match output.status.code() {
            Some(0) => Status::Done,
            Some(code) if code == i32::from(TEST_FAILED) => Status::Failed,
            _ => Status::Refused,
        };
        Ok(Reply { status, ..Reply::saying(lines[lines.len().saturating_sub(MOST_LINES)..].join("\n")) })
    }

    pub fn failures(&self) -> Outcome<Reply> {
        let mut lines = Vec::new();
        for (title, files) in saved::folders(&self.sources)? {
            lines.push(format!("{title}: {}", files.len()));
            lines.extend(files.iter().map(|file| match Saved::load(file) {
                Ok(Saved { test, message, known, .. }) => {
                    let known = known.map(|why| format!(" (known: {why})")).unwrap_or_default();
                    format!("- {}: {test}{known}: {message}", shown_from(&self.sources.working_dir, file))
                }
                Err(problem) => format!("- {problem}"),
            }));
        }
        Ok(Reply::saying(lines.join("\n")))
    }

    pub fn export(&mut self, file: &str, format: &str) -> Outcome<Reply> {
        let format = Format::from_str(format, true)
            .map_err(|_| Failure::bad_input("the format is text, maestro or adb"))?;
        let file = saved::named(file, &self.sources)?;
        // It may have to replay the failure, on the same device.
        if Saved::load(&file).is_ok_and(|saved| saved.walkthrough().is_none()) {
            self.release();
        }
        export::render(&file, format, &self.sources).map(Reply::saying)
    }
}

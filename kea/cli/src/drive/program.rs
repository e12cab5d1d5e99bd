//! The properties' program, which holds the device, and the lines to and from it.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use kea::internal::engine::drive::Reply;
use kea::internal::harness::{ASK_FOR_VERSION, Order};
use kea::internal::settings::Sources;
use kea::internal::trace::Author;
use serde_json::json;

use crate::outcome::{Failure, Outcome, remark};
use crate::own;

/// Enough for the compiler's last few errors.
const MOST_KEPT_LINES: usize = 80;

pub struct Program {
    /// The same for as long as the properties are.
    pub version: String,
    process: Child,
    replies: Lines<BufReader<ChildStdout>>,
    /// Gives the last of what it printed.
    remarks: JoinHandle<Vec<String>>,
    is_heard: Arc<AtomicBool>,
}

impl Program {
    /// Builds the properties that `flags` choose. The device is opened at the first line. What the program prints is
    /// passed on from the start if it `is_heard`.
    pub fn build(flags: &[String], sources: &Sources, is_heard: bool) -> Outcome<Self> {
        let mut command = own::command(["drive", "--role=holder"], sources)?;
        command.args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = command.spawn().map_err(Failure::other)?;
        let (out, errors) = process.stdout.take().zip(process.stderr.take()).expect("both are piped");
        let is_heard = Arc::new(AtomicBool::new(is_heard));
        let passes_on = is_heard.clone();
        let remarks = thread::spawn(move || {
            let mut last = Vec::new();
            for line in BufReader::new(errors).split(b'\n').map_while(Result::ok) {
                let line = String::from_utf8_lossy(&line).into_owned();
                if passes_on.load(Ordering::Relaxed) {
                    remark(&line);
                }
                last.drain(..last.len().saturating_sub(MOST_KEPT_LINES));
                last.push(line);
            }
            last
        });
        let replies = BufReader::new(out).lines();
        let mut program = Self { version: String::new(), process, replies, remarks, is_heard };
        match program.ask(ASK_FOR_VERSION, Author::User) {
            Some(reply) => Ok(Self { version: reply.text, ..program }),
            None => Err(program.end()),
        }
    }

    /// Passes on what it prints from now on.
    pub fn listen(&self) {
        self.is_heard.store(true, Ordering::Relaxed);
    }

    /// `None` if it has ended.
    pub fn ask(&mut self, line: &str, author: Author) -> Option<Reply> {
        writeln!(self.process.stdin.as_ref()?, "{}", json!(Order { line: line.to_owned(), author })).ok()?;
        serde_json::from_str(&self.replies.next()?.ok()?).ok()
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.process.try_wait(), Ok(None))
    }

    /// Closing its input has it put the device back. Gives why it ended, should that have been its own doing.
    pub fn end(mut self) -> Failure {
        let status = self.process.wait().ok().and_then(|status| status.code()).filter(|code| *code != 0);
        let said = self.remarks.join().unwrap_or_default().join("\n");
        Failure::with_status(said, status.unwrap_or(1) as u8)
    }
}

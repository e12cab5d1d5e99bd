//! The program that runs the app, and the lines to and from it.

use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::process::{Ending, Process};
use super::sandbox::{Job, Sandbox};
use crate::device::{Fault, MAX_DUMP_BYTES, Need};

/// The runner declares an ANR long before. A cold JVM on a busy host takes much of this.
const REPLY_WITHIN: Duration = Duration::from_secs(120);
const ASK_EVERY: Duration = Duration::from_millis(100);
const EXIT_WITHIN: Duration = Duration::from_secs(5);

/// Speaks the protocol of `docs/protocol.md`. Dropping it ends it.
pub trait Runner: Send {
    fn send(&mut self, line: String);

    /// The next line, or why this runner will give no more.
    fn receive(&mut self, give_up: &dyn Fn() -> bool) -> Result<Vec<u8>, Need>;
}

/// Starts a runner, at first and whenever one must be replaced.
pub type StartRunner = Arc<dyn Fn() -> Result<Box<dyn Runner>, Fault> + Send + Sync>;

pub struct Sandboxed {
    process: Process,
    requests: Sender<String>,
    /// `None` is a line that is too long.
    replies: Receiver<Option<Vec<u8>>>,
    most_bytes: u64,
}

impl Sandboxed {
    pub fn start(sandbox: &Sandbox, job: &Job, debug: bool) -> Result<Self, Fault> {
        let pipe =
            || io::pipe().map_err(|error| Fault::Fatal(format!("cannot start the jvm device: {error}")));
        let ((stdin, mut to_runner), (from_runner, stdout)) = (pipe()?, pipe()?);
        let process = sandbox.spawn(job, Some((stdin.into(), stdout.into())), debug)?;
        // Threads do both, so that a runner that neither reads nor writes still meets the deadline.
        let ((requests, to_write), (read, replies)) = (mpsc::channel::<String>(), mpsc::sync_channel(0));
        thread::spawn(move || {
            to_write.iter().try_for_each(|line| to_runner.write_all((line + "\n").as_bytes()))
        });
        thread::spawn(move || read_lines(from_runner, &read));
        Ok(Self { process, requests, replies, most_bytes: job.most_bytes })
    }

    fn why_it_ended(&mut self) -> String {
        match self.process.wait(EXIT_WITHIN) {
            Some(Ending::OverMemory) => {
                format!("more memory than the {} MB of `jvm_memory`", self.most_bytes >> 20)
            }
            Some(Ending::TooManyProcesses) => "more processes than the sandbox allows".to_owned(),
            Some(Ending::Exited(status)) => format!("the JVM ended with {status}"),
            Some(Ending::Stopped) | None => "the JVM closed its output".to_owned(),
        }
    }
}

impl Runner for Sandboxed {
    fn send(&mut self, line: String) {
        self.requests.send(line).ok();
    }

    fn receive(&mut self, give_up: &dyn Fn() -> bool) -> Result<Vec<u8>, Need> {
        let began = Instant::now();
        let what = loop {
            match self.replies.recv_timeout(ASK_EVERY) {
                Ok(Some(line)) => return Ok(line),
                Ok(None) => break format!("a reply of more than {} MB", MAX_DUMP_BYTES >> 20),
                Err(RecvTimeoutError::Disconnected) => break self.why_it_ended(),
                Err(RecvTimeoutError::Timeout) if began.elapsed() >= REPLY_WITHIN || give_up() => {
                    break format!("the JVM gave no answer in {} s", REPLY_WITHIN.as_secs());
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        };
        Err(Need { what, at: String::new(), stack: self.process.tail().join("\n") })
    }
}

fn read_lines(from_runner: PipeReader, lines: &SyncSender<Option<Vec<u8>>>) {
    let mut reader = BufReader::with_capacity(1 << 16, from_runner);
    loop {
        let mut line = Vec::new();
        reader.by_ref().take(MAX_DUMP_BYTES as u64).read_until(b'\n', &mut line).ok();
        if line.len() == MAX_DUMP_BYTES {
            lines.send(None).ok();
            return;
        }
        if !line.ends_with(b"\n") || lines.send(Some(line)).is_err() {
            return;
        }
    }
}

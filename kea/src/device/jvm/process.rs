//! A child process that is watched while it runs, and that ends when kea does, however kea ends.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, PipeReader, Read};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

use super::memory;
use crate::device::Fault;
use crate::trace::secrets::mask;

const WATCH_EVERY: Duration = Duration::from_millis(20);
const MEASURE_EVERY: Duration = Duration::from_millis(200);
const MOST_PROCESSES: usize = 32;
const MOST_TAIL_LINES: usize = 60;
const LONGEST_TAIL_LINE: u64 = 2000;
const SAY_EVERY: Duration = Duration::from_secs(20);
/// A process that it left behind may hold the pipe open.
const LAST_WORDS_WITHIN: Duration = Duration::from_secs(2);

/// How slow work tells the user of itself, and learns that the run is ending.
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    pub say: &'a dyn Fn(String),
    pub give_up: &'a dyn Fn() -> bool,
    /// Whether what programs print for diagnosis is passed on.
    pub debug: bool,
}

impl Progress<'_> {
    pub fn may_go_on(self) -> Result<(), Fault> {
        if (self.give_up)() { Err(Fault::Fatal("the run was interrupted".to_owned())) } else { Ok(()) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(ExitStatus),
    OverMemory,
    TooManyProcesses,
    /// kea ended it.
    Stopped,
}

pub struct Process {
    /// Dropping it ends the process.
    keep_alive: Option<Sender<()>>,
    watcher: Option<JoinHandle<()>>,
    endings: Receiver<Ending>,
    ending: Option<Ending>,
    tail: Arc<Mutex<VecDeque<String>>>,
    /// Disconnects at the end of the diagnostics.
    tail_is_open: Receiver<()>,
}

impl Process {
    /// Its standard error becomes [`tail`](Self::tail), and so does its standard output unless `stdio` takes that.
    pub fn spawn(
        mut command: Command,
        stdio: Option<(Stdio, Stdio)>,
        most_bytes: Option<u64>,
        debug: bool,
    ) -> io::Result<Self> {
        let (diagnostics, writer) = io::pipe()?;
        let (stdin, stdout) = stdio.unwrap_or((Stdio::null(), writer.try_clone()?.into()));
        // A group of its own keeps Ctrl-C from it, so that the run ends in order.
        command.stdin(stdin).stdout(stdout).stderr(writer).process_group(0);
        die_with_parent(&mut command);
        let ((keep_alive, dropped), (spawned, outcome)) = (mpsc::channel(), mpsc::channel());
        let (ended, endings) = mpsc::channel();
        // The parent whose death kills it is the thread that spawned it, so that thread lives as long as it does.
        let watcher = thread::spawn(move || match command.spawn() {
            Ok(child) => {
                drop(command);
                spawned.send(Ok(())).ok();
                ended.send(watch(child, &dropped, most_bytes)).ok();
            }
            Err(error) => drop(spawned.send(Err(error))),
        });
        outcome.recv().map_err(io::Error::other)??;
        let (tail, (open, tail_is_open)) = (Arc::default(), mpsc::channel());
        let kept = Arc::clone(&tail);
        thread::spawn(move || {
            keep_tail(diagnostics, &kept, debug);
            drop(open);
        });
        Ok(Self {
            keep_alive: Some(keep_alive),
            watcher: Some(watcher),
            endings,
            ending: None,
            tail,
            tail_is_open,
        })
    }

    /// `None` if it still runs after `within`.
    pub fn wait(&mut self, within: Duration) -> Option<Ending> {
        if self.ending.is_none() {
            self.ending = self.endings.recv_timeout(within).ok();
        }
        self.ending
    }

    pub fn stop(&mut self) {
        self.keep_alive = None;
        self.watcher.take().map(JoinHandle::join);
    }

    /// Ends it, and gives the last lines of its diagnostics.
    pub fn tail(&mut self) -> Vec<String> {
        self.stop();
        self.tail_is_open.recv_timeout(LAST_WORDS_WITHIN).ok();
        self.tail.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    /// Waits for it to succeed. The inner error is what it said last, or why it was ended.
    pub fn finish(
        mut self,
        doing: &str,
        within: Duration,
        progress: Progress,
    ) -> Result<Result<(), Vec<String>>, Fault> {
        let (began, mut said) = (Instant::now(), Instant::now());
        let why = loop {
            match self.wait(MEASURE_EVERY) {
                Some(Ending::Exited(status)) if status.success() => return Ok(Ok(())),
                Some(Ending::Exited(status)) if status.code().is_some_and(|code| code < 128) => break None,
                Some(Ending::Exited(status)) => break Some(format!("it ended with {status}")),
                Some(_) => break Some("it took more memory or more processes than it may".to_owned()),
                None if began.elapsed() > within => {
                    break Some(format!("it did not finish in {} minutes", within.as_secs() / 60));
                }
                None => progress.may_go_on()?,
            }
            if said.elapsed() >= SAY_EVERY {
                (progress.say)(format!("still {doing}, after {} s", began.elapsed().as_secs()));
                said = Instant::now();
            }
        };
        Ok(Err(self.tail().into_iter().chain(why).collect()))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}

fn watch(mut child: Child, dropped: &Receiver<()>, most_bytes: Option<u64>) -> Ending {
    let mut measured = Instant::now();
    let ending = loop {
        if let Ok(Some(status)) = child.try_wait() {
            return Ending::Exited(status);
        }
        if dropped.recv_timeout(WATCH_EVERY) != Err(RecvTimeoutError::Timeout) {
            break Ending::Stopped;
        }
        if let Some(most_bytes) = most_bytes
            && measured.elapsed() >= MEASURE_EVERY
        {
            let usage = memory::usage_under(child.id());
            measured = Instant::now();
            if usage.resident_bytes > most_bytes {
                break Ending::OverMemory;
            } else if usage.processes > MOST_PROCESSES {
                break Ending::TooManyProcesses;
            }
        }
    };
    killpg(Pid::from_raw(child.id() as i32), Signal::SIGKILL).ok();
    child.wait().ok();
    ending
}

fn keep_tail(diagnostics: PipeReader, tail: &Mutex<VecDeque<String>>, debug: bool) {
    let (mut reader, mut bytes) = (BufReader::new(diagnostics), Vec::new());
    while reader.by_ref().take(LONGEST_TAIL_LINE).read_until(b'\n', &mut bytes).is_ok_and(|read| read > 0) {
        // The app writes here too, and must not command the user's terminal.
        let line =
            String::from_utf8_lossy(&bytes).trim_end().replace(|c: char| c.is_control() && c != '\t', " ");
        bytes.clear();
        if debug {
            eprintln!("jvm| {}", mask(&line).replace("##", "# #"));
        }
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        if tail.len() == MOST_TAIL_LINES {
            tail.pop_front();
        }
        tail.push_back(line);
    }
}

#[cfg(target_os = "linux")]
fn die_with_parent(command: &mut Command) {
    let kea = Pid::this();
    let tie = move || {
        nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?;
        // kea may have died before that call.
        if Pid::parent() == kea { Ok(()) } else { Err(io::ErrorKind::Interrupted.into()) }
    };
    // SAFETY: it makes only system calls, and allocates nothing.
    unsafe { command.pre_exec(tie) };
}

/// Nothing is run where there is no sandbox.
#[cfg(not(target_os = "linux"))]
fn die_with_parent(_: &mut Command) {}

/// The last `count` lines, for a message.
pub fn last_lines(lines: &[String], count: usize) -> String {
    let said: Vec<&str> = lines.iter().map(String::as_str).filter(|line| !line.is_empty()).collect();
    if said.is_empty() {
        return "it gave no reason".to_owned();
    }
    said[said.len().saturating_sub(count)..].join("\n")
}

//! Delivers input without ever blocking the caller.
//!
//! A program that prints as it reads stops reading when nobody takes its output, so a caller that waited
//! for a large write would deadlock. What the terminal cannot take at once goes to a thread instead.

use std::io::{self, ErrorKind, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::Error;
use super::terminal::{CTRL_D, Terminal};

/// The most that is ever unread in the terminal. Linux may drop what goes over 4095 bytes.
const PORTION: usize = 4000;

enum Job {
    Write(Vec<u8>),
    EndOfFile,
    Close,
}

struct Shared {
    terminal: Arc<Terminal>,
    /// Bytes handed to the thread and not yet written.
    backlog: AtomicUsize,
    stop: AtomicBool,
}

/// The sending side of a terminal.
pub(super) struct Input {
    shared: Arc<Shared>,
    writer: Option<(Sender<Job>, JoinHandle<io::Result<()>>)>,
    closed: bool,
}

impl Input {
    pub(super) fn new(terminal: Arc<Terminal>) -> Self {
        let shared = Shared { terminal, backlog: AtomicUsize::new(0), stop: AtomicBool::new(false) };
        Self { shared: Arc::new(shared), writer: None, closed: false }
    }

    pub(super) fn send(&mut self, mut bytes: &[u8]) -> Result<(), Error> {
        if self.closed {
            return Err(Error::InputClosed);
        }
        if bytes == [CTRL_D] {
            return self.queue(Job::EndOfFile, 1);
        }
        if self.backlog() == 0 && !self.shared.terminal.has_unread_input() {
            bytes = &bytes[self.shared.write_some(bytes)?..];
        }
        if bytes.is_empty() { Ok(()) } else { self.queue(Job::Write(bytes.to_vec()), bytes.len()) }
    }

    pub(super) fn close(&mut self) -> Result<(), Error> {
        if std::mem::replace(&mut self.closed, true) { Ok(()) } else { self.queue(Job::Close, 0) }
    }

    pub(super) fn backlog(&self) -> usize {
        self.shared.backlog.load(SeqCst)
    }

    fn queue(&mut self, job: Job, length: usize) -> Result<(), Error> {
        let (jobs, _) = match &mut self.writer {
            Some(writer) => writer,
            none => {
                let (jobs, queue) = channel();
                let shared = Arc::clone(&self.shared);
                let thread = thread::Builder::new().name("kea-probe-input".to_owned());
                none.insert((jobs, thread.spawn(move || shared.work(&queue))?))
            }
        };
        self.shared.backlog.fetch_add(length, SeqCst);
        jobs.send(job).map_err(|_| Error::InputClosed)
    }
}

impl Drop for Input {
    fn drop(&mut self) {
        self.shared.stop.store(true, SeqCst);
        if let Some((jobs, thread)) = self.writer.take() {
            drop(jobs);
            thread.thread().unpark();
            let _ = thread.join();
        }
    }
}

impl Shared {
    fn work(&self, jobs: &Receiver<Job>) -> io::Result<()> {
        for job in jobs {
            match job {
                Job::Write(bytes) => self.write_all(&bytes)?,
                Job::EndOfFile => self.end_of_file()?,
                // A terminal's end of file serves one read, so a closed input repeats it.
                Job::Close => {
                    while !self.stop.load(SeqCst) {
                        self.backlog.fetch_add(1, SeqCst);
                        self.end_of_file()?;
                        thread::park_timeout(Duration::from_millis(100));
                    }
                }
            }
        }
        Ok(())
    }

    fn end_of_file(&self) -> io::Result<()> {
        if self.wait_until_read() {
            self.terminal.prepare_for_end_of_file()?;
            (&self.terminal.master).write_all(&[CTRL_D])?;
            self.backlog.fetch_sub(1, SeqCst);
        }
        Ok(())
    }

    fn write_all(&self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() && self.wait_until_read() {
            let written = self.write_some(bytes)?;
            self.backlog.fetch_sub(written, SeqCst);
            bytes = &bytes[written..];
        }
        Ok(())
    }

    /// Waits until the program has read all that was written, for which there is no event; false if stopped.
    fn wait_until_read(&self) -> bool {
        let mut nap = Duration::from_micros(50);
        while !self.stop.load(SeqCst) {
            if !self.terminal.has_unread_input() {
                return true;
            }
            thread::park_timeout(nap);
            nap = (nap * 2).min(Duration::from_millis(10));
        }
        false
    }

    fn write_some(&self, bytes: &[u8]) -> io::Result<usize> {
        let bytes = &bytes[..bytes.len().min(PORTION)];
        self.terminal.prepare_for(bytes)?;
        match (&self.terminal.master).write(bytes) {
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => Ok(0),
            result => result,
        }
    }
}

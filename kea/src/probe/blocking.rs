//! The probe's blocking face.

use std::time::{Duration, Instant};

use tokio::runtime::{Builder, Runtime};

use super::{AsyncProbe, Error, Finished, Notification, Options, Output};

/// The most output that `finish` keeps.
const OUTPUT_LIMIT: usize = 64 << 20;

/// A probe for properties and other synchronous code. It works on any thread that is not running async
/// tasks; those use [`AsyncProbe`].
///
/// Dropping it kills the command and all that the command started.
#[derive(Debug)]
pub struct Probe {
    // Declared first, to be dropped while its runtime still exists.
    probe: AsyncProbe,
    separator: String,
    runtime: Runtime,
}

impl Probe {
    /// A probe with no command yet. Fails if the encoding is unknown.
    pub fn new(options: Options) -> Result<Self, Error> {
        Ok(Self {
            separator: options.separator.clone().unwrap_or_default(),
            probe: AsyncProbe::new(options)?,
            runtime: Builder::new_current_thread().enable_all().build()?,
        })
    }

    /// A probe with the default options that is already running `command`.
    pub fn spawn(command: &str) -> Result<Self, Error> {
        let mut probe = Self::new(Options::new())?;
        probe.start(command, &[])?;
        Ok(probe)
    }

    /// Runs `command` with `/bin/sh`. See [`AsyncProbe::start`].
    pub fn start(&mut self, command: &str, patterns: &[&str]) -> Result<(), Error> {
        let _context = self.runtime.enter();
        self.probe.start(command, patterns)
    }

    /// Sends `text` as given, with no newline added. See [`AsyncProbe::input`].
    pub fn input(&mut self, text: &str) -> Result<(), Error> {
        self.probe.input(text)
    }

    /// Ends the input: once the command has read what was sent, every read gives an end of file.
    pub fn close_input(&mut self) -> Result<(), Error> {
        self.probe.close_input()
    }

    /// Sends the signal with this number to the command's process group.
    pub fn signal(&mut self, number: i32) -> Result<(), Error> {
        self.probe.signal(number)
    }

    /// Waits for the next notification. The status is the last; after it, this is an error.
    pub fn receive(&mut self) -> Result<Notification, Error> {
        match self.probe.try_receive() {
            Some(notification) => Ok(notification),
            None => self.runtime.block_on(self.probe.receive()),
        }
    }

    /// The next notification, or `None` if there is none `within` this time.
    pub fn receive_within(&mut self, within: Duration) -> Result<Option<Notification>, Error> {
        match self.probe.try_receive() {
            Some(notification) => Ok(Some(notification)),
            None => self.runtime.block_on(self.probe.receive_within(within)),
        }
    }

    /// Skips output until `pattern` is found. See [`AsyncProbe::expect`].
    pub fn expect(&mut self, pattern: &str, within: Duration) -> Result<Output, Error> {
        self.runtime.block_on(self.probe.expect(pattern, within))
    }

    /// Waits for the command to end, and gives its status and the pieces still to be notified (at most
    /// 64 MiB), each followed by the separator.
    pub fn finish(&mut self, within: Duration) -> Result<Finished, Error> {
        let started = Instant::now();
        let mut output = String::new();
        loop {
            match self.receive_within(within.saturating_sub(started.elapsed()))? {
                Some(Notification::Status(status)) => return Ok(Finished { output, status }),
                Some(Notification::Output(piece)) => output.extend([piece.output(), &self.separator]),
                None => break,
            }
            if output.len() > OUTPUT_LIMIT {
                return Err(Error::TooMuchOutput(OUTPUT_LIMIT));
            }
            if started.elapsed() > within && !self.probe.has_ended() {
                break;
            }
        }
        let wanted = "the command to end".to_owned();
        Err(Error::Timeout { wanted, within, arrived: self.probe.arrived(output) })
    }
}

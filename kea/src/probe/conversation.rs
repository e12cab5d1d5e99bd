//! The probe's async face.

use std::fmt;
use std::time::Duration;

use encoding_rs::Encoding;
use nix::sys::signal::Signal;
use regex::Regex;

use super::patterns::compile;
use super::running::Running;
use super::{Error, Notification, Options, Output, Patterns};

/// A probe for async code. It needs a tokio runtime with I/O and time enabled.
///
/// Its futures can be cancelled without losing a notification. Dropping it kills the command and all
/// that the command started.
pub struct AsyncProbe {
    options: Options,
    encoding: &'static Encoding,
    running: Option<Running>,
    /// A dialogue expects one prompt again and again, and compiling it costs more than a round trip.
    last_expected: Option<Regex>,
}

impl AsyncProbe {
    /// A probe with no command yet. Fails if the encoding is unknown.
    pub fn new(options: Options) -> Result<Self, Error> {
        Ok(Self { encoding: options.find_encoding()?, options, running: None, last_expected: None })
    }

    /// Runs `command` with `/bin/sh`. Only pieces in which one of `patterns` is found are notified, or
    /// all if there are none.
    ///
    /// Fails while another command runs. What an ended command left unread is dropped.
    pub fn start(&mut self, command: &str, patterns: &[&str]) -> Result<(), Error> {
        let patterns = Patterns::new(patterns)?;
        if self.live().is_ok() {
            return Err(Error::Busy);
        }
        self.running = Some(Running::start(command, patterns, &self.options, self.encoding)?);
        Ok(())
    }

    /// Sends `text` as given, with no newline added. It never waits: what the command is not ready for is
    /// queued.
    ///
    /// Control characters are data, except that `"\u{4}"` (Ctrl-D) by itself is an end of file.
    pub fn input(&mut self, text: &str) -> Result<(), Error> {
        let encoding = self.encoding;
        let (bytes, _, lossy) = encoding.encode(text);
        if lossy && let Some(character) = text.chars().find(|c| encoding.encode(c.encode_utf8(&mut [0; 4])).2)
        {
            return Err(Error::Unencodable { character, encoding: encoding.name() });
        }
        self.live()?.input.send(&bytes)
    }

    /// Ends the input: once the command has read what was sent, every read gives an end of file.
    pub fn close_input(&mut self) -> Result<(), Error> {
        self.live()?.input.close()
    }

    /// How many bytes of input are queued, for a caller that has more and can wait.
    pub fn queued_input(&self) -> usize {
        self.running.as_ref().map_or(0, |running| running.input.backlog())
    }

    /// Sends the signal with this number to the command's process group.
    pub fn signal(&mut self, number: i32) -> Result<(), Error> {
        let signal = Signal::try_from(number).map_err(|_| Error::BadSignal(number))?;
        Ok(self.live()?.process.signal(signal)?)
    }

    /// Waits for the next notification. The status is the last; after it, this is an error.
    pub async fn receive(&mut self) -> Result<Notification, Error> {
        let notification = self.running.as_mut().ok_or(Error::NotRunning)?.next().await?;
        Ok(self.deliver(notification))
    }

    /// The next notification, or `None` if there is none `within` this time.
    pub async fn receive_within(&mut self, within: Duration) -> Result<Option<Notification>, Error> {
        tokio::time::timeout(within, self.receive()).await.ok().transpose()
    }

    /// Skips output until `pattern` is found, whatever the patterns given to `start`.
    ///
    /// With a separator, it gives the first whole piece that matches. With none, it gives the output up to
    /// the end of the match as soon as that has come, and the rest stays to be read. The error shows what
    /// did arrive.
    pub async fn expect(&mut self, pattern: &str, within: Duration) -> Result<Output, Error> {
        let regex = match &mut self.last_expected {
            Some(regex) if regex.as_str() == pattern => regex,
            other => other.insert(compile(pattern)?),
        };
        let running = self.running.as_mut().ok_or(Error::NotRunning)?;
        let mut skipped = String::new();
        if let Ok(found) = tokio::time::timeout(within, running.expect(regex, &mut skipped)).await
            && let Some(output) = found?
        {
            return Ok(output);
        }
        let wanted = match &self.options.separator {
            Some(separator) => format!("`{pattern}` in a piece that ends with {separator:?}"),
            None => format!("`{pattern}`"),
        };
        let arrived = running.arrived(skipped);
        Err(match running.status {
            Some(status) => Error::Ended { wanted, status, arrived },
            None => Error::Timeout { wanted, within, arrived },
        })
    }

    /// A notification that has already been read, to save an `await` for each of many small pieces. It
    /// reads nothing more.
    pub fn try_receive(&mut self) -> Option<Notification> {
        let notification = self.running.as_mut()?.ready()?;
        Some(self.deliver(notification))
    }

    pub(super) fn has_ended(&mut self) -> bool {
        self.live().is_err()
    }

    /// The end of `notified` and of the output that has been read since, for an error.
    pub(super) fn arrived(&self, notified: String) -> String {
        self.running.as_ref().map(|running| running.arrived(notified)).unwrap_or_default()
    }

    fn deliver(&mut self, notification: Notification) -> Notification {
        if let Notification::Status(_) = notification {
            self.running = None;
        }
        notification
    }

    fn live(&mut self) -> Result<&mut Running, Error> {
        let running = self.running.as_mut().ok_or(Error::NotRunning)?;
        if running.process.status()?.is_some() { Err(Error::NotRunning) } else { Ok(running) }
    }
}

impl fmt::Debug for AsyncProbe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AsyncProbe").field("options", &self.options).finish_non_exhaustive()
    }
}

//! Reads one of a command's streams into a framer, and knows when it has paused.

use std::io::{self, ErrorKind, Read};
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::Interest;
use tokio::io::unix::AsyncFd;
use tokio::time::Instant;

use super::terminal::Terminal;
use super::{Framer, Stream};

/// More than a terminal can hold. Past it, a process that left the session is still printing.
const LEFTOVER_LIMIT: usize = 1 << 20;

pub(super) struct Reader {
    pub(super) stream: Stream,
    pub(super) framer: Framer,
    terminal: AsyncFd<Arc<Terminal>>,
    /// When the first and the last bytes of the unfinished piece were read.
    first_read: Instant,
    last_read: Instant,
}

impl Reader {
    pub(super) fn new(stream: Stream, terminal: Arc<Terminal>, framer: Framer) -> io::Result<Self> {
        // SAFETY: a `Terminal` owns its master, and never closes or replaces it while it lives.
        let terminal = unsafe { AsyncFd::register_with_interest(terminal, Interest::READABLE) }?;
        let now = Instant::now();
        Ok(Self { stream, framer, terminal, first_read: now, last_read: now })
    }

    /// Reads what is there, up to a buffer's worth, and gives the number of bytes.
    pub(super) fn read_now(&mut self) -> io::Result<usize> {
        let mut buffer = [0; 4096];
        let length = match (&self.terminal.get_ref().master).read(&mut buffer) {
            Ok(length) => length,
            Err(error) if error.kind() == ErrorKind::WouldBlock => 0,
            // A terminal that has been hung up reports its end this way.
            Err(error) if error.raw_os_error() == Some(nix::libc::EIO) => 0,
            Err(error) => return Err(error),
        };
        if length > 0 {
            self.last_read = Instant::now();
            if self.framer.unfinished().is_empty() {
                self.first_read = self.last_read;
            }
            self.framer.push(&buffer[..length]);
        }
        Ok(length)
    }

    /// Ready when there may be something to read. The caller must then read until nothing is left.
    pub(super) fn poll_readable(&self, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let mut guard = ready!(self.terminal.poll_read_ready(context))?;
        // A hung-up terminal is ready for ever, and only the end of the process is left to wait for.
        if guard.ready().is_read_closed() {
            return Poll::Pending;
        }
        guard.clear_ready();
        Poll::Ready(Ok(()))
    }

    /// Reads what the ended command left behind.
    pub(super) fn finish(&mut self) -> io::Result<()> {
        let mut total = 0;
        while total < LEFTOVER_LIMIT
            && let length @ 1.. = self.read_now()?
        {
            total += length;
        }
        self.framer.finish();
        Ok(())
    }

    /// With no separator, when the unfinished text becomes a piece: after a pause of `timeout`, or after a
    /// while if it trickles with no such pause.
    pub(super) fn due(&self, timeout: Duration) -> Option<Instant> {
        if self.framer.unfinished().is_empty() {
            return None;
        }
        let longest_hold = timeout.saturating_mul(4).max(Duration::from_secs(2));
        Some(self.last_read.checked_add(timeout)?.min(self.first_read.checked_add(longest_hold)?))
    }

    /// Takes the next whole piece, if `select` wants it; pieces before that one are dropped.
    pub(super) fn next_selected<T>(&mut self, mut select: impl FnMut(&str) -> Option<T>) -> Option<T> {
        while let Some(piece) = self.framer.next_piece() {
            self.first_read = self.last_read;
            if let Some(selected) = select(piece) {
                return Some(selected);
            }
        }
        None
    }
}

//! One command, from its start until its status is taken.
//!
//! Nothing is read until a caller asks for output. That is what holds a program back for a slow reader,
//! and it leaves no state in a future, so every wait can be cancelled.

use std::future::{pending, poll_fn};
use std::io;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use encoding_rs::Encoding;
use regex::Regex;
use tokio::time::{Instant, sleep_until};

use super::error::tail;
use super::input::Input;
use super::patterns::add_groups;
use super::process::Process;
use super::reader::Reader;
use super::terminal::Terminal;
use super::{Framer, Notification, Options, Output, Patterns, Stream};

/// With no separator, how far back from the newest output an expected match may begin.
const EXPECT_WINDOW: usize = 64 << 10;

pub(super) struct Running {
    pub(super) process: Process,
    pub(super) input: Input,
    readers: Vec<Reader>,
    patterns: Patterns,
    /// The pause that ends a piece; `None` if a separator does.
    pause: Option<Duration>,
    /// Set once the command has ended and all its output is in the framers.
    pub(super) status: Option<i32>,
}

impl Running {
    pub(super) fn start(
        command: &str,
        patterns: Patterns,
        options: &Options,
        encoding: &'static Encoding,
    ) -> io::Result<Self> {
        let reader = |stream, terminal: &Arc<Terminal>| {
            Reader::new(stream, Arc::clone(terminal), Framer::new(options.separator.as_deref(), encoding))
        };
        let terminal = Arc::new(Terminal::open()?);
        let mut readers = vec![reader(Stream::Stdout, &terminal)?];
        let mut stderr = Arc::clone(&terminal);
        if options.separate_stderr {
            // Not a pipe: shells prompt only if stderr is a terminal.
            stderr = Arc::new(Terminal::open()?);
            readers.push(reader(Stream::Stderr, &stderr)?);
        }
        let mut process = Process::spawn(command, &terminal, &stderr)?;
        process.leaves_servers = options.leaves_servers;
        Ok(Self {
            process,
            input: Input::new(terminal),
            readers,
            patterns,
            pause: options.separator.is_none().then_some(options.timeout),
            status: None,
        })
    }

    /// A notification that needs no reading and no waiting.
    pub(super) fn ready(&mut self) -> Option<Notification> {
        let whole = self.readers.iter_mut().find_map(|reader| {
            let stream = reader.stream;
            reader.next_selected(|piece| select(&self.patterns, piece, stream))
        });
        whole.or(self.status.map(Notification::Status))
    }

    pub(super) async fn next(&mut self) -> io::Result<Notification> {
        loop {
            if let Some(notification) = self.ready() {
                return Ok(notification);
            }
            let due = |reader: &Reader, pause: Option<Duration>| reader.due(pause?);
            self.advance(self.readers.iter().filter_map(|reader| due(reader, self.pause)).min()).await?;
            for reader in &mut self.readers {
                if due(reader, self.pause).is_some_and(|due| due <= Instant::now()) {
                    let stream = reader.stream;
                    let found = reader.next_selected(|piece| select(&self.patterns, piece, stream));
                    let rest = reader.framer.unfinished().len();
                    let found = found.or_else(|| select(&self.patterns, reader.framer.take(rest), stream));
                    if let Some(notification) = found {
                        return Ok(notification);
                    }
                }
            }
        }
    }

    /// Waits for `regex`; `None` if the command ends first. `skipped` keeps the last whole pieces passed over.
    pub(super) async fn expect(&mut self, regex: &Regex, skipped: &mut String) -> io::Result<Option<Output>> {
        loop {
            for reader in &mut self.readers {
                let found = match self.pause {
                    Some(_) => take_through_match(reader, regex),
                    None => take_matching_piece(reader, regex, skipped),
                };
                if found.is_some() {
                    return Ok(found);
                }
            }
            if self.status.is_some() {
                return Ok(None);
            }
            self.advance(None).await?;
        }
    }

    /// The end of what an `expect` saw, for its error.
    pub(super) fn arrived(&self, mut skipped: String) -> String {
        skipped.extend(self.readers.iter().map(|reader| tail(reader.framer.unfinished())));
        tail(&skipped).to_owned()
    }

    /// Returns when output has been read, the command has ended, or it is `until` with nothing to read.
    async fn advance(&mut self, until: Option<Instant>) -> io::Result<()> {
        // Endless output must not starve the caller's timers and other tasks.
        tokio::task::coop::consume_budget().await;
        loop {
            let mut length = 0;
            for reader in &mut self.readers {
                length += reader.read_now()?;
            }
            let readers = &self.readers;
            let readable = poll_fn(|context| {
                readers
                    .iter()
                    .map(|reader| reader.poll_readable(context))
                    .find(Poll::is_ready)
                    .unwrap_or(Poll::Pending)
            });
            let alarm = async {
                match until {
                    Some(until) => sleep_until(until).await,
                    None => pending().await,
                }
            };
            // The end comes first, or a grandchild that never stops printing would hide it.
            tokio::select! {
                biased;
                status = self.process.wait() => {
                    let status = status?;
                    self.readers.iter_mut().try_for_each(Reader::finish)?;
                    self.status = Some(status);
                    return Ok(());
                }
                () = std::future::ready(()), if length > 0 => return Ok(()),
                readable = readable => readable?,
                () = alarm => return Ok(()),
            }
        }
    }
}

fn select(patterns: &Patterns, piece: &str, stream: Stream) -> Option<Notification> {
    let groups = patterns.select(piece)?;
    Some(Notification::Output(Output { text: piece.to_owned(), stream, groups }))
}

fn matched(regex: &Regex, haystack: &str, length: usize, stream: Stream) -> Output {
    let mut groups = Vec::new();
    add_groups(regex, haystack, &mut groups);
    Output { text: haystack[..length].to_owned(), stream, groups }
}

fn take_through_match(reader: &mut Reader, regex: &Regex) -> Option<Output> {
    let text = reader.framer.unfinished();
    let Some(found) = regex.find(text) else {
        reader.framer.take(text.floor_char_boundary(text.len().saturating_sub(EXPECT_WINDOW)));
        return None;
    };
    let output = matched(regex, text, found.end(), reader.stream);
    reader.framer.take(output.text.len());
    Some(output)
}

fn take_matching_piece(reader: &mut Reader, regex: &Regex, skipped: &mut String) -> Option<Output> {
    let stream = reader.stream;
    reader.next_selected(|piece| {
        if regex.is_match(piece) {
            return Some(matched(regex, piece, piece.len(), stream));
        }
        skipped.extend([tail(piece), "\n"]);
        if skipped.len() > EXPECT_WINDOW {
            *skipped = tail(skipped).to_owned();
        }
        None
    })
}

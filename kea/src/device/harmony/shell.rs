//! Commands on one device, through the hdc server's socket.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::time::Duration;

use regex::bytes::Regex;

use super::wire::Channel;
use crate::device::{Fault, MAX_DUMP_BYTES, ShellOutput};

/// The deadline of a command that normally takes under a second.
pub(super) const QUICK: Duration = Duration::from_secs(30);
/// A layout is the largest output that kea asks for.
const OUTPUT_LIMIT: usize = MAX_DUMP_BYTES;

pub(super) struct Shell {
    pub(super) server: SocketAddr,
    pub(super) serial: String,
    /// hdc drops a command's status, so each command ends by printing this and `$?`.
    marker: String,
    ending: Regex,
}

impl Shell {
    pub(super) fn new(server: SocketAddr, serial: &str) -> Self {
        let marker = format!("kea-{:08x}:", rand::random::<u32>());
        let ending = Regex::new(&format!(r"{marker}([0-9]{{1,3}})\r?\n")).expect("a valid pattern");
        Self { server, serial: serial.to_owned(), marker, ending }
    }

    /// What a quick command prints.
    pub(super) fn text(&self, command: &str) -> Result<String, Fault> {
        Ok(self.run(command, QUICK)?.output)
    }

    pub(super) fn run(&self, command: &str, within: Duration) -> Result<ShellOutput, Fault> {
        let (bytes, status) = self.bytes(command, within)?;
        Ok(ShellOutput { output: String::from_utf8_lossy(&bytes).into_owned(), status })
    }

    /// Runs `command` once, in one round trip. It must not end in `;`, `&` or a comment.
    pub(super) fn bytes(&self, command: &str, within: Duration) -> Result<(Vec<u8>, i32), Fault> {
        if command.contains('\0') {
            return Err(Fault::Unsupported("hdc cannot carry a NUL character to the device".to_owned()));
        }
        let lost = |error: io::Error| match error.kind() {
            ErrorKind::TimedOut => {
                let shown = if types_text(command) { "uitest uiInput" } else { command };
                let start: String = shown.chars().take(80).collect();
                Fault::Lost(format!("{} did not finish `{start}` within {within:?}", self.serial))
            }
            _ => self.broken(&error),
        };
        let mut channel = self.open(&format!("{command}; echo {}$?", self.marker), within).map_err(lost)?;
        let mut output = Vec::new();
        // The marker ends the wait, since a background job would keep the connection open.
        while let Some(frame) = channel.frame().map_err(lost)? {
            let unsearched = output.len().saturating_sub(self.marker.len() + 5);
            output.extend(frame);
            if let Some(ending) = self.ending.captures_at(&output, unsearched) {
                let status = ending[1].iter().fold(0, |status, digit| status * 10 + i32::from(digit - b'0'));
                let length = ending.get(0).map_or(0, |whole| whole.start());
                output.truncate(length);
                return Ok((output, status));
            }
            if output.len() > OUTPUT_LIMIT {
                let message = format!("a command on {} printed over {} MiB", self.serial, OUTPUT_LIMIT >> 20);
                return Err(Fault::Fatal(format!("{message}; send its output to a file on the device")));
            }
        }
        Err(refusal(&self.serial, &String::from_utf8_lossy(&output)).unwrap_or_else(|| {
            Fault::Lost(format!("the connection to {} was lost in the middle of a command", self.serial))
        }))
    }

    pub(super) fn open(&self, command: &str, within: Duration) -> io::Result<Channel> {
        Channel::open(self.server, &self.serial, &format!("shell {command}"), within)
    }

    pub(super) fn broken(&self, error: &io::Error) -> Fault {
        Fault::Lost(format!("lost {}: the hdc server at {} failed: {error}", self.serial, self.server))
    }
}

/// No message repeats such a command, or what it prints.
pub(super) fn types_text(command: &str) -> bool {
    command.contains("uiInput text ") || command.contains("uiInput inputText ")
}

/// The meaning of hdc's own `[Fail]` message, if `output` is one. The wording changes between versions.
pub(super) fn refusal(serial: &str, output: &str) -> Option<Fault> {
    let said = output.trim_start().strip_prefix("[Fail]")?.lines().next().unwrap_or_default().trim();
    Some(Fault::Lost(if ["E000002", "E000003", "nauthorized"].iter().any(|code| said.contains(code)) {
        format!("{serial} is unauthorized: unlock it, and accept the prompt to trust this computer")
    } else if said.contains("E000004") {
        format!("{serial} is still connecting")
    } else {
        format!("{serial} is not connected; check its cable and `hdc list targets -v` (hdc said: {said})")
    }))
}

/// A command's output as part of a message: on one line, short, and with no control characters.
pub(super) fn brief(output: &str) -> String {
    let words = output.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let line: String = words.flat_map(|word| word.chars().chain([' '])).take(400).collect();
    if line.is_empty() { "no output".to_owned() } else { line.trim_end().to_owned() }
}

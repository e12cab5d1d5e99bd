//! Commands on one device, through the hdc server's socket.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, SocketAddrV4};
use std::time::Duration;

use regex::bytes::Regex;

use super::wire::Channel;
use crate::device::{Fault, MAX_DUMP_BYTES, ShellOutput};

/// The deadline of a command that normally takes under a second.
pub(super) const QUICK: Duration = Duration::from_secs(30);
/// For the commands that tidy up after a fault. hdc itself gives up on a connection after 5 s.
pub(super) const TIDY_WITHIN: Duration = Duration::from_secs(8);
const STILL_CONNECTING: &str = "is still connecting";
/// How hdc's releases say that a device is not there.
const ABSENT: [&str; 6] =
    ["E001005", "E002106", "Not match target", "founded or connected", "session is dead", "need connect-key"];
/// A layout is the largest output that kea asks for.
const OUTPUT_LIMIT: usize = MAX_DUMP_BYTES;

pub(super) struct Shell {
    pub(super) server: SocketAddr,
    pub(super) serial: String,
    /// Each command begins by printing this and `$$`. hdc drops its status, so it ends by printing this and `$?`.
    marker: String,
    beginning: Regex,
    ending: Regex,
}

impl Shell {
    pub(super) fn new(server: SocketAddr, serial: &str) -> Self {
        let marker = format!("kea-{:08x}:", rand::random::<u32>());
        let pattern = |rest: &str| Regex::new(&format!(r"{marker}{rest}\r?\n")).expect("a valid pattern");
        let (beginning, ending) = (pattern("pid=([0-9]+)"), pattern("([0-9]{1,3})"));
        Self { server, serial: serial.to_owned(), marker, beginning, ending }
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
        let mut output = Vec::new();
        let status = self.read(command, within, &mut output);
        let beginning = self.beginning.captures(&output);
        let group = beginning.as_ref().map(|found| String::from_utf8_lossy(&found[1]).into_owned());
        output.drain(beginning.and_then(|found| found.get(0)).map_or(0..0, |whole| whole.range()));
        match status {
            Ok(Some(status)) => Ok((output, status)),
            Ok(None) => Err(refusal(&self.serial, &String::from_utf8_lossy(&output)).unwrap_or_else(|| {
                Fault::Lost(format!("the connection to {} was lost in the middle of a command", self.serial))
            })),
            Err(error) if error.kind() == ErrorKind::TimedOut => {
                self.kill(group);
                let shown = if types_text(command) { "uitest uiInput" } else { command };
                let start: String = shown.chars().take(80).collect();
                Err(Fault::Lost(format!("{} did not finish `{start}` within {within:?}", self.serial)))
            }
            Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                let message = format!("a command on {} printed over {} MiB", self.serial, OUTPUT_LIMIT >> 20);
                Err(Fault::Fatal(format!("{message}; send its output to a file on the device")))
            }
            Err(error) => Err(self.broken(&error)),
        }
    }

    /// Gives the command's status, or `None` if the connection ended first.
    fn read(&self, command: &str, within: Duration, output: &mut Vec<u8>) -> io::Result<Option<i32>> {
        let marker = &self.marker;
        let mut channel = self.open(&format!("echo {marker}pid=$$; {command}; echo {marker}$?"), within)?;
        // The marker ends the wait, since a background job would keep the connection open.
        while let Some(frame) = channel.frame()? {
            let unsearched = output.len().saturating_sub(self.marker.len() + 5);
            output.extend(frame);
            if let Some(ending) = self.ending.captures_at(output, unsearched) {
                let status = ending[1].iter().fold(0, |status, digit| status * 10 + i32::from(digit - b'0'));
                let length = ending.get(0).map_or(0, |whole| whole.start());
                output.truncate(length);
                return Ok(Some(status));
            }
            if output.len() > OUTPUT_LIMIT {
                return Err(ErrorKind::FileTooLarge.into());
            }
        }
        Ok(None)
    }

    /// When a client goes, hdc ends only the shell, and a hung `uitest` would block every later one. The shell leads
    /// a process group of its own.
    fn kill(&self, group: Option<String>) {
        if let Some(group) = group {
            let _ = self.read(&format!("kill -9 -- -{group}"), TIDY_WITHIN, &mut Vec::new());
        }
    }

    pub(super) fn open(&self, command: &str, within: Duration) -> io::Result<Channel> {
        Channel::open(self.server, &self.serial, &format!("shell {command}"), within)
    }

    pub(super) fn broken(&self, error: &io::Error) -> Fault {
        Fault::Lost(format!("lost {}: the hdc server at {} failed: {error}", self.serial, self.server))
    }
}

/// hdc reaches only IPv4 addresses, and names a device by its own.
pub(super) fn is_on_tcp(serial: &str) -> bool {
    serial.parse::<SocketAddrV4>().is_ok()
}

/// No message repeats such a command, or what it prints.
pub(super) fn types_text(command: &str) -> bool {
    command.contains("uiInput text ") || command.contains("uiInput inputText ")
}

/// The meaning of hdc's own `[Fail]` message, if `output` is one. The wording changes between versions.
pub(super) fn refusal(serial: &str, output: &str) -> Option<Fault> {
    let said = output.trim_start().strip_prefix("[Fail]")?.lines().next().unwrap_or_default().trim();
    let says = |signs: &[&str]| signs.iter().any(|sign| said.contains(sign));
    Some(Fault::Lost(if says(&["E000003"]) {
        format!(
            "{serial} is unauthorized, since its prompt was refused: run `hdc kill` to be asked again, and accept"
        )
    } else if says(&["E000002", "nauthorized"]) {
        format!("{serial} is unauthorized: unlock it, and accept the prompt to trust this computer")
    } else if says(&["E000004"]) {
        format!("{serial} {STILL_CONNECTING}")
    } else if says(&ABSENT) {
        let link = if is_on_tcp(serial) { "the network, its wireless debugging" } else { "its cable" };
        format!("{serial} is not connected; check {link} and `hdc list targets -v` (hdc said: {said})")
    } else {
        format!("hdc failed on {serial}: {said}")
    }))
}

/// hdc lists a device as connected before their handshake is over.
pub(super) fn is_still_connecting(fault: &Fault) -> bool {
    matches!(fault, Fault::Lost(why) if why.ends_with(STILL_CONNECTING))
}

/// A command's output as part of a message: on one line, short, and with no control characters.
pub(super) fn brief(output: &str) -> String {
    let words = output.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let line: String = words.flat_map(|word| word.chars().chain([' '])).take(400).collect();
    if line.is_empty() { "no output".to_owned() } else { line.trim_end().to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_failure_of_hdc_has_its_own_cure() {
        let gone = "[Fail][E001005] Device not found or connected";
        for (serial, output, cure) in [
            ("A", gone, "check its cable"),
            ("127.0.0.1:5555", gone, "check the network"),
            ("A", "[Fail][E000002]:The device unauthorized.\r\n", "accept the prompt"),
            ("A", "[Fail][E000003]:The device unauthorized.\r\n", "run `hdc kill`"),
            ("A", "[Fail]Something new", "hdc failed on A: Something new"),
        ] {
            let message = refusal(serial, output).unwrap().to_string();
            assert!(message.contains(cure), "{message}");
        }
    }
}

//! Building a command line, and running one to its end.

use std::time::Duration;

use super::{Error, Probe};

/// What a command printed, and how it ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finished {
    /// Its stdout and stderr.
    pub output: String,
    /// Its status, as a shell gives it.
    pub status: i32,
}

/// Quotes `text` so that a POSIX shell reads it as one word, unchanged.
///
/// No argument can hold a NUL, and the probe refuses a command that has one.
///
/// ```
/// assert_eq!(kea::probe::quote("it's $5"), r"'it'\''s $5'");
/// ```
pub fn quote(text: &str) -> String {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-./:,+@".contains(&byte);
    if !text.is_empty() && text.bytes().all(plain) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// Runs a shell command with no input, and kills it if it has not ended `within` this time.
///
/// A command that fails is not an error: look at its status.
pub fn run(command: &str, within: Duration) -> Result<Finished, Error> {
    Probe::spawn(&format!("exec </dev/null; {command}"))?.finish(within).map_err(|error| match error {
        Error::Timeout { within, arrived, .. } => {
            Error::Timeout { wanted: format!("`{command}` to end"), within, arrived }
        }
        other => other,
    })
}

//! What can go wrong with a probe.

use std::time::Duration;
use std::{fmt, io};

/// Why a probe could not do as it was asked.
#[non_exhaustive]
pub enum Error {
    /// A pattern is not a regular expression.
    #[non_exhaustive]
    BadPattern {
        /// The pattern as given.
        pattern: String,
        /// What is wrong with it.
        reason: String,
    },
    /// No usable encoding has this name.
    BadEncoding(String),
    /// No signal has this number.
    BadSignal(i32),
    /// The input holds a character that the encoding lacks. Nothing was sent.
    #[non_exhaustive]
    Unencodable {
        /// The first such character.
        character: char,
        /// The name of the encoding.
        encoding: &'static str,
    },
    /// A command is already running.
    Busy,
    /// No command is running.
    NotRunning,
    /// Input was sent after `close_input`.
    InputClosed,
    /// The time ran out.
    #[non_exhaustive]
    Timeout {
        /// What was waited for, in words.
        wanted: String,
        /// The time allowed.
        within: Duration,
        /// The end of the output that came meanwhile.
        arrived: String,
    },
    /// The command ended before the expected output came.
    #[non_exhaustive]
    Ended {
        /// What was waited for, in words.
        wanted: String,
        /// The command's status, as a shell gives it.
        status: i32,
        /// The end of the output that came meanwhile.
        arrived: String,
    },
    /// A command printed more than this many bytes, which is more than is kept in memory.
    TooMuchOutput(usize),
    /// The operating system refused something.
    Io(io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Output is shown escaped, so that a program cannot drive the user's terminal through a message.
        let shown = |arrived: &str| match arrived {
            "" => "nothing arrived".to_owned(),
            text => format!("what arrived: {text:?}"),
        };
        match self {
            Self::BadPattern { pattern, reason } => {
                write!(f, "the pattern `{pattern}` is not a valid regular expression: {reason}")
            }
            Self::BadEncoding(name) => {
                write!(f, "{name:?} is not an encoding that a terminal can use; try utf-8, gbk or latin-1")
            }
            Self::BadSignal(number) => {
                write!(f, "there is no signal {number}; give a number such as 2 (INT), 9 (KILL) or 15 (TERM)")
            }
            Self::Unencodable { character, encoding } => {
                write!(f, "the input holds {character:?}, which the encoding {encoding} cannot express")
            }
            Self::Busy => f.write_str("a command is still running; wait for its status, or signal it, first"),
            Self::NotRunning => f.write_str("no command is running: it has ended, or none was started"),
            Self::InputClosed => f.write_str("the command's input has been closed"),
            Self::Timeout { wanted, within, arrived } => {
                write!(f, "waited {within:?} for {wanted}; {}", shown(arrived))
            }
            Self::Ended { wanted, status, arrived } => {
                write!(
                    f,
                    "waited for {wanted}, but the command ended with status {status}; {}",
                    shown(arrived)
                )
            }
            Self::TooMuchOutput(limit) => {
                write!(f, "the command printed over {} MiB; read it in pieces with a probe", limit >> 20)
            }
            Self::Io(error) => write!(f, "cannot run the command on a pseudo-terminal: {error}"),
        }
    }
}

/// The same as `Display`, since properties mostly `unwrap` these.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// As much of the end of `text` as suits a message.
pub(super) fn tail(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(2000))..]
}

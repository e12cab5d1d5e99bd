//! What a probe reports.

use serde::ser::{Serialize, SerializeMap, Serializer};

/// A piece of output, or the end of the command.
///
/// It serializes as `{"output": ..., "stream": ..., "matched_NAME": ...}` or `{"status": ...}`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notification {
    /// The command printed something.
    Output(Output),
    /// The command ended: 127 if it was not found, 128 plus the number of a signal that ended it.
    Status(i32),
}

/// Where a command printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stream {
    /// Standard output, and standard error too unless that is kept separate.
    Stdout,
    /// Standard error.
    Stderr,
}

/// A piece of a command's output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    pub(super) text: String,
    pub(super) stream: Stream,
    pub(super) groups: Vec<(String, String)>,
}

impl Output {
    /// The text, without its separator.
    pub fn output(&self) -> &str {
        &self.text
    }

    /// The stream that it came on.
    pub fn stream(&self) -> Stream {
        self.stream
    }

    /// What the pattern's group `name` matched, if it took part in the match.
    pub fn matched(&self, name: &str) -> Option<&str> {
        self.groups.iter().find(|(group, _)| group == name).map(|(_, text)| text.as_str())
    }
}

impl Serialize for Notification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match self {
            Self::Status(status) => map.serialize_entry("status", status)?,
            Self::Output(output) => {
                map.serialize_entry("output", &output.text)?;
                map.serialize_entry("stream", &output.stream)?;
                for (name, text) in &output.groups {
                    map.serialize_entry(&format_args!("matched_{name}"), text)?;
                }
            }
        }
        map.end()
    }
}

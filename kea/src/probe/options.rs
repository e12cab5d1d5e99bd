//! The settings of a probe.

use std::time::Duration;

use encoding_rs::Encoding;

use super::Error;

/// How a probe cuts and decodes output.
#[derive(Clone, Debug)]
pub struct Options {
    pub(super) separator: Option<String>,
    pub(super) timeout: Duration,
    pub(super) separate_stderr: bool,
    /// Whether what the command started outlives its end.
    pub(super) leaves_servers: bool,
    encoding: String,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            separator: None,
            timeout: Duration::from_millis(500),
            separate_stderr: false,
            leaves_servers: false,
            encoding: "utf-8".to_owned(),
        }
    }
}

impl Options {
    /// No separator, a timeout of half a second, UTF-8, and stderr within stdout.
    pub fn new() -> Self {
        Self::default()
    }

    /// Notifies only whole pieces that end in `separator`, without it. An empty one means none.
    pub fn separator(mut self, separator: impl Into<String>) -> Self {
        self.separator = Some(separator.into()).filter(|separator| !separator.is_empty());
        self
    }

    /// With no separator, how long output must pause before it is notified.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// The encoding of both input and output, such as `gbk` or `latin-1`.
    pub fn encoding(mut self, name: impl Into<String>) -> Self {
        self.encoding = name.into();
        self
    }

    /// Reports stderr as a stream of its own. Its order relative to stdout is then lost.
    pub fn separate_stderr(mut self, separate: bool) -> Self {
        self.separate_stderr = separate;
        self
    }

    pub(super) fn find_encoding(&self) -> Result<&'static Encoding, Error> {
        // Python's spellings `latin-1` and `utf_8` are standard labels once their punctuation is gone.
        Encoding::for_label(self.encoding.as_bytes())
            .or_else(|| Encoding::for_label(self.encoding.replace(['-', '_'], "").as_bytes()))
            .filter(|encoding| encoding.output_encoding() == *encoding)
            .ok_or_else(|| Error::BadEncoding(self.encoding.clone()))
    }
}

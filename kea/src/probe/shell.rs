//! Building a command line, and running one to its end.

use std::time::Duration;

use super::{Error, Options, Probe};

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
    run_after("exec </dev/null", command, Options::new(), within)
}

/// Like [`run`], but what the command starts lives on. hdc's server makes no session of its own, so the end
/// of the terminal would otherwise be its end too.
pub(crate) fn start_server(command: &str, within: Duration) -> Result<Finished, Error> {
    let mut options = Options::new();
    options.leaves_servers = true;
    run_after("exec </dev/null; trap '' HUP", command, options, within)
}

fn run_after(prelude: &str, command: &str, options: Options, within: Duration) -> Result<Finished, Error> {
    let mut probe = Probe::new(options)?;
    probe.start(&format!("{prelude}; {command}"), &[])?;
    probe.finish(within).map_err(|error| match error {
        Error::Timeout { within, arrived, .. } => {
            Error::Timeout { wanted: format!("`{command}` to end"), within, arrived }
        }
        other => other,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_with_no_session_of_its_own_outlives_its_starter() {
        let folder = tempfile::tempdir().unwrap();
        let within = Duration::from_secs(60);
        let enter = format!("cd {} || exit", quote(folder.path().to_str().unwrap()));
        start_server(&format!("{enter}; mkfifo asked told; cat asked >told &"), within).unwrap();
        let reply = run(&format!("{enter}; echo alive >asked & cat told"), within).unwrap();
        assert_eq!(reply.output, "alive\n");
    }
}

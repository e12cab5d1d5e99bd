//! Waiting for a test program that others will follow.

use std::io;
use std::process::Command;

use kea::internal::harness::ending_signals;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use signal_hook::consts::SIGCHLD;
use signal_hook::iterator::Signals;

pub enum Ended {
    /// Its exit status, unless a signal killed it.
    With(Option<i32>),
    /// The user wants no more.
    Interrupted,
}

/// On a signal the program puts the device back and writes its reports, so this waits for it even then.
pub fn run(mut command: Command) -> io::Result<Ended> {
    let mut signals = Signals::new(ending_signals().into_iter().chain([SIGCHLD]))?;
    let mut child = command.spawn()?;
    let mut was_signalled = false;
    loop {
        if signals.wait().any(|signal| signal != SIGCHLD) {
            was_signalled = true;
            // A terminal's Ctrl-C has reached the program too, and a second one would kill it. SIGTERM never does.
            kill(Pid::from_raw(child.id().cast_signed()), Signal::SIGTERM)?;
        }
        if let Some(status) = child.try_wait()? {
            was_signalled |= signals.pending().any(|signal| signal != SIGCHLD);
            return Ok(if was_signalled { Ended::Interrupted } else { Ended::With(status.code()) });
        }
    }
}

#[cfg(test)]
mod tests {
    use nix::sys::signal::{SigHandler, signal};

    use super::*;

    #[test]
    fn each_ending_signal_is_passed_on_and_ends_the_whole_command() {
        // SAFETY: the default is no handler. The tests may themselves run under `nohup`.
        unsafe { signal(Signal::SIGHUP, SigHandler::SigDfl) }.unwrap();
        for name in ["HUP", "INT", "TERM"] {
            let folder = tempfile::tempdir().unwrap();
            let script = format!("sleep 60 & trap ': >ended; kill $!' TERM; kill -{name} $PPID; wait");
            let mut command = Command::new("sh");
            command.args(["-c", &script]).current_dir(&folder);
            assert!(matches!(run(command), Ok(Ended::Interrupted)), "{name}");
            assert!(folder.path().join("ended").exists(), "{name}");
        }
        assert!(matches!(run(Command::new("false")), Ok(Ended::With(Some(1)))));
    }
}

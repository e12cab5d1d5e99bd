//! Waiting for a test program that others will follow.

use std::io;
use std::process::Command;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tokio::signal::unix::{SignalKind, signal};

pub enum Ended {
    /// Its exit status, unless a signal killed it.
    With(Option<i32>),
    /// The user wants no more.
    Interrupted,
}

/// On a signal the program puts the device back and writes its reports, so this waits for it even then.
pub fn run(command: Command) -> io::Result<Ended> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let (mut interrupt, mut terminate) =
            (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
        let mut child = tokio::process::Command::from(command).spawn()?;
        let mut was_signalled = false;
        loop {
            tokio::select! {
                biased;
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
                status = child.wait() => {
                    return Ok(if was_signalled { Ended::Interrupted } else { Ended::With(status?.code()) });
                }
            }
            was_signalled = true;
            // A terminal's Ctrl-C has reached the program too, and a second one would kill it. SIGTERM never does.
            if let Some(id) = child.id() {
                let _ = kill(Pid::from_raw(id.cast_signed()), Signal::SIGTERM);
            }
        }
    })
}

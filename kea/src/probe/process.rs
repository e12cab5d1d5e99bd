//! A shell in a session of its own, and everything that it starts.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::{Duration, Instant};

use nix::errno::Errno;
use nix::libc;
use nix::sys::signal::{SigHandler, Signal, kill, killpg, signal};
use nix::unistd::{Pid, getsid, setsid, tcgetpgrp};
use tokio::process::{Child, Command};

use super::exec::in_place;
use super::terminal::Terminal;

pub(super) struct Process {
    child: Child,
    /// Also the id of the session and of its first process group.
    pid: Pid,
    terminal: Arc<Terminal>,
    status: Option<i32>,
    pub(super) leaves_servers: bool,
}

impl Process {
    pub(super) fn spawn(command: &str, terminal: &Arc<Terminal>, stderr: &Terminal) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        // `dumb` asks programs for no colours and no cursor movement.
        shell.args(["-c", "--", &in_place(command)]).env("TERM", "dumb");
        shell.stdin(terminal.slave.try_clone()?).stdout(terminal.slave.try_clone()?);
        shell.stderr(stderr.slave.try_clone()?);
        // SAFETY: the function makes only async-signal-safe calls, and does not allocate.
        unsafe { shell.pre_exec(take_terminal) };
        let child = shell.spawn()?;
        let pid = Pid::from_raw(child.id().expect("a child has an id until it is awaited").cast_signed());
        Ok(Self { child, pid, terminal: Arc::clone(terminal), status: None, leaves_servers: false })
    }

    /// Signals the command's process group, and the job that an interactive shell has in the foreground.
    pub(super) fn signal(&self, signal: Signal) -> io::Result<()> {
        if let Ok(job) = tcgetpgrp(&self.terminal.master)
            && job.as_raw() > 1
            && job != self.pid
        {
            // The job may just have ended.
            let _ = killpg(job, signal);
        }
        Ok(killpg(self.pid, signal)?)
    }

    /// The status, if the command has ended.
    pub(super) fn status(&mut self) -> io::Result<Option<i32>> {
        if self.status.is_none()
            && let Some(exit) = self.child.try_wait()?
        {
            self.ended(exit);
        }
        Ok(self.status)
    }

    pub(super) async fn wait(&mut self) -> io::Result<i32> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        let exit = self.child.wait().await?;
        Ok(self.ended(exit))
    }

    fn ended(&mut self, exit: ExitStatus) -> i32 {
        // Now, and not when the probe is dropped: by then the ids could belong to strangers.
        if !self.leaves_servers {
            self.kill_session();
        }
        *self.status.insert(exit.code().unwrap_or_else(|| 128 + exit.signal().unwrap_or(0)))
    }

    fn kill_session(&self) {
        let _ = self.signal(Signal::SIGKILL);
        // The background jobs of an interactive shell have groups of their own. Only /proc lists them.
        for entry in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
            if let Some(pid) =
                entry.file_name().to_str().and_then(|name| name.parse().ok()).map(Pid::from_raw)
                && getsid(Some(pid)) == Ok(self.pid)
            {
                // Its group as well, to catch what it has forked since the listing.
                let _ = killpg(pid, Signal::SIGKILL);
                let _ = kill(pid, Signal::SIGKILL);
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.status.is_some() {
            return;
        }
        self.kill_session();
        // Reap it here, as the runtime may never run again. One stuck in the kernel is left to tokio.
        let give_up = Instant::now() + Duration::from_secs(5);
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < give_up {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

/// Runs in the child: makes its stdin the controlling terminal, which password prompts open.
fn take_terminal() -> io::Result<()> {
    setsid()?;
    // SAFETY: this request takes an integer.
    Errno::result(unsafe { libc::ioctl(libc::STDIN_FILENO, libc::TIOCSCTTY as _, 0) })?;
    // A test run started with `&` or `nohup` ignores these, and a shell cannot trap what it inherits ignored.
    for inherited in [Signal::SIGHUP, Signal::SIGINT, Signal::SIGQUIT] {
        // SAFETY: the default action runs no code of ours.
        unsafe { signal(inherited, SigHandler::SigDfl) }?;
    }
    Ok(())
}

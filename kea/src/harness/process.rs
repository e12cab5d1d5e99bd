//! What belongs to the whole process: signals and standard output.

use std::io::Write;
use std::os::fd::OwnedFd;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use nix::libc::{_exit, c_int};
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};
use nix::unistd::{dup, dup2_stdout};

const ENDING_SIGNALS: [Signal; 3] = [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP];

static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static WAS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// While it lives, Ctrl-C and SIGTERM ask the run to end in order. A second Ctrl-C ends the process at once.
pub struct Signals(Vec<(Signal, SigAction)>);

extern "C" fn on_signal(number: c_int) {
    if number == Signal::SIGINT as c_int && WAS_INTERRUPTED.swap(true, Ordering::Relaxed) {
        // SAFETY: `_exit` may be called from a signal handler.
        unsafe { _exit(128 + number) }
    }
    STOP.store(true, Ordering::Relaxed);
}

impl Signals {
    pub fn catch() -> Self {
        STOP.store(false, Ordering::Relaxed);
        let action = SigAction::new(SigHandler::Handler(on_signal), SaFlags::SA_RESTART, SigSet::empty());
        // SAFETY: the handler touches only atomics, and `STOP` was initialised above.
        let catch = |signal| Some((signal, unsafe { sigaction(signal, &action) }.ok()?));
        let signals = Self(ENDING_SIGNALS.into_iter().filter_map(catch).collect());
        // `nohup` has asked for a hang-up to be ignored.
        let is_under_nohup = |(signal, usual): &&(Signal, SigAction)| {
            *signal == Signal::SIGHUP && matches!(usual.handler(), SigHandler::SigIgn)
        };
        signals.0.iter().filter(is_under_nohup).for_each(restore);
        signals
    }

    pub fn stop_flag(&self) -> Arc<AtomicBool> {
        STOP.clone()
    }
}

fn restore((signal, usual): &(Signal, SigAction)) {
    // SAFETY: this puts back the action that was in place before.
    unsafe { sigaction(*signal, usual) }.ok();
}

impl Drop for Signals {
    fn drop(&mut self) {
        self.0.iter().for_each(restore);
    }
}

/// While it lives, what is written to standard output goes to standard error.
pub struct DivertedStdout(Option<OwnedFd>);

pub fn divert_stdout() -> DivertedStdout {
    let original = dup(std::io::stdout()).ok();
    DivertedStdout(original.filter(|_| dup2_stdout(std::io::stderr()).is_ok()))
}

impl Drop for DivertedStdout {
    fn drop(&mut self) {
        std::io::stdout().flush().ok();
        if let Some(original) = &self.0 {
            dup2_stdout(original).ok();
        }
    }
}

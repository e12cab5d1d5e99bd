//! The one place where an unwind from user code becomes a value.

use std::backtrace::Backtrace;
use std::cell::{Cell, RefCell};
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, Once, PoisonError};
use std::time::{Duration, Instant};

use super::callers::helper_calls;
use crate::app::Halt;
use crate::trace::secrets;

#[derive(Debug)]
pub enum Stopped {
    Halted(Halt),
    /// A panic has a place, `(file, line)`; a returned error has none.
    Failed {
        message: String,
        place: Option<(String, u32)>,
        /// If the place is in a helper, the calls that led there.
        calls: Vec<String>,
    },
    /// kea's own code panicked under it.
    Internal(String),
}

impl Stopped {
    /// For code that knows better than a panic where it failed.
    pub fn unwind(self) -> ! {
        panic::resume_unwind(Box::new(self))
    }
}

/// Which user function a device's thread is in, so that another thread can name one that never returns.
#[derive(Clone, Default)]
pub struct Heartbeat(Arc<Mutex<Option<Busy>>>);

#[derive(Clone, Copy)]
pub struct Busy {
    pub since: Instant,
    pub function: &'static str,
    pub test: Option<usize>,
}

thread_local! {
    static BUSY: Cell<Option<Busy>> = const { Cell::new(None) };
    static PANIC: RefCell<Option<(String, u32, Backtrace)>> = const { RefCell::new(None) };
}

static EXITING: Mutex<Option<Busy>> = Mutex::new(None);

/// The user function that has called `std::process::exit`. Its thread is held there, so that the run can end in order.
/// No other thread can call `exit` after that.
pub fn exiting() -> Option<Busy> {
    *EXITING.lock().unwrap_or_else(PoisonError::into_inner)
}

extern "C" fn hold_exit() {
    let Some(busy) = BUSY.get() else { return };
    *EXITING.lock().unwrap_or_else(PoisonError::into_inner) = Some(busy);
    loop {
        std::thread::sleep(Duration::from_secs(60));
    }
}

impl Heartbeat {
    pub fn busy(&self) -> Option<Busy> {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs user code. Its panics are caught and not printed.
    pub fn guard<T>(
        &self,
        function: &'static str,
        test: Option<usize>,
        code: impl FnOnce() -> Result<T, String>,
    ) -> Result<T, Stopped> {
        install_hooks();
        self.set(Some(Busy { since: Instant::now(), function, test }));
        let result = panic::catch_unwind(AssertUnwindSafe(code));
        self.set(None);
        let panic = PANIC.take();
        let payload = match result {
            Ok(Ok(returned)) => return Ok(returned),
            Ok(Err(message)) => return Err(Stopped::Failed { message, place: None, calls: Vec::new() }),
            Err(payload) => match payload.downcast::<Halt>() {
                Ok(halt) => return Err(Stopped::Halted(*halt)),
                Err(payload) => payload,
            },
        };
        let payload = match payload.downcast::<Stopped>() {
            Ok(stopped) => return Err(*stopped),
            Err(payload) => payload,
        };
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let message =
            text.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or("it panicked").to_owned();
        Err(match panic {
            Some((file, line, _)) if is_keas_own(&file) => {
                Stopped::Internal(format!("{message} ({file}:{line})"))
            }
            Some((file, line, stack)) => {
                let calls =
                    helper_calls(&format!("{stack:#}"), function, line, hold_exit as *const () as usize);
                Stopped::Failed { message, place: Some((file, line)), calls }
            }
            None => Stopped::Failed { message, place: None, calls: Vec::new() },
        })
    }

    fn set(&self, busy: Option<Busy>) {
        BUSY.set(busy);
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = busy;
    }
}

fn is_keas_own(file: &str) -> bool {
    file!().strip_suffix("property/guard.rs").is_some_and(|sources| file.starts_with(sources))
}

/// For a panic outside [`Heartbeat::guard`]: in a main path, in a thread of the user's, or in kea.
fn print_masked(message: &str, at: Option<&panic::Location>) {
    let place = at.map(|at| format!(" at {at}")).unwrap_or_default();
    writeln!(std::io::stderr(), "a thread panicked{place}:\n{}", secrets::mask(message)).ok();
}

pub(super) fn install_hooks() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if BUSY.get().is_none() {
                return match info.payload_as_str().filter(|message| secrets::shows_in(message)) {
                    Some(message) => print_masked(message, info.location()),
                    None => usual(info),
                };
            }
            PANIC
                .set(info.location().map(|at| (at.file().to_owned(), at.line(), Backtrace::force_capture())));
        }));
        // SAFETY: the handler does not unwind, and reads only a thread-local value that has no destructor.
        unsafe { nix::libc::atexit(hold_exit) };
    });
}

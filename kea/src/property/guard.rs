//! The one place where an unwind from user code becomes a value.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, Once, PoisonError};
use std::time::Instant;

use crate::app::Halt;

#[derive(Debug)]
pub enum Stopped {
    Halted(Halt),
    /// A panic has a place, `(file, line)`; a returned error has none.
    Failed {
        message: String,
        place: Option<(String, u32)>,
    },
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
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
    static PANIC_PLACE: RefCell<Option<(String, u32)>> = const { RefCell::new(None) };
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
        install_hook();
        self.set(Some(Busy { since: Instant::now(), function, test }));
        IS_GUARDED.set(true);
        let result = panic::catch_unwind(AssertUnwindSafe(code));
        IS_GUARDED.set(false);
        self.set(None);
        let place = PANIC_PLACE.take();
        match result {
            Ok(returned) => returned.map_err(|message| Stopped::Failed { message, place: None }),
            Err(payload) => Err(match payload.downcast::<Halt>() {
                Ok(halt) => Stopped::Halted(*halt),
                Err(payload) => {
                    let text = payload.downcast_ref::<String>().map(String::as_str);
                    let text = text.or_else(|| payload.downcast_ref::<&str>().copied());
                    Stopped::Failed { message: text.unwrap_or("it panicked").to_owned(), place }
                }
            }),
        }
    }

    fn set(&self, busy: Option<Busy>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = busy;
    }
}

fn install_hook() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| match IS_GUARDED.get() {
            true => PANIC_PLACE.set(info.location().map(|place| (place.file().to_owned(), place.line()))),
            false => usual(info),
        }));
    });
}

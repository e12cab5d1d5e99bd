//! What the policies of a run's devices learn together.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use super::adaptive::Kept;

pub struct Knowledge {
    opened: Once,
    kept: Mutex<Kept>,
    /// Devices that have opened the map and not yet left.
    explorers: AtomicU64,
    model_calls: AtomicU64,
}

impl Default for Knowledge {
    fn default() -> Self {
        Self { opened: Once::new(), kept: Mutex::default(), explorers: 0.into(), model_calls: 0.into() }
    }
}

impl Knowledge {
    /// The first device to come reads the file, and is told what is wrong with it.
    pub(super) fn open_map(&self, file: Option<&Path>, app: &str) -> Option<String> {
        let mut problem = None;
        self.opened.call_once(|| (*self.map(), problem) = Kept::open(file, app));
        self.explorers.fetch_add(1, Ordering::Relaxed);
        problem
    }

    pub(super) fn map(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether this device is the last to stop exploring.
    pub(super) fn leave(&self) -> bool {
        self.explorers.fetch_sub(1, Ordering::Relaxed) == 1
    }

    /// The number of the call that is about to be made, from 1.
    pub(super) fn count_call(&self) -> u64 {
        self.model_calls.fetch_add(1, Ordering::Relaxed) + 1
    }
}

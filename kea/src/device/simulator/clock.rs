//! The clock for a simulated phone on which nothing takes time.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::device::clock::Clock;

/// A simulator that does not sleep answers within this, even on a busy host.
const ANSWERS_WITHIN: Duration = Duration::from_secs(5);

/// The host's time, and all that was not slept.
#[derive(Default)]
pub struct SkippingClock {
    skipped_micros: AtomicU64,
}

impl Clock for SkippingClock {
    fn now(&self) -> Instant {
        Instant::now() + Duration::from_micros(self.skipped_micros.load(Ordering::Relaxed))
    }

    fn sleep(&self, time: Duration) {
        self.skipped_micros.fetch_add(time.as_micros() as u64, Ordering::Relaxed);
    }

    fn deadline_for(&self, time: Duration) -> Duration {
        time.min(ANSWERS_WITHIN)
    }
}

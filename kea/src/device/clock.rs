//! The time by which a driver waits for its device.

use std::sync::Arc;
use std::time::{Duration, Instant};

pub type SharedClock = Arc<dyn Clock>;

pub trait Clock: Send + Sync {
    fn now(&self) -> Instant;

    fn sleep(&self, time: Duration);

    /// The real time to wait for an answer that may take the device `time`.
    fn deadline_for(&self, time: Duration) -> Duration {
        time
    }

    fn since(&self, earlier: Instant) -> Duration {
        self.now().saturating_duration_since(earlier)
    }
}

pub struct HostClock;

impl Clock for HostClock {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn sleep(&self, time: Duration) {
        std::thread::sleep(time);
    }
}

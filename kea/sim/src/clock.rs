//! A phone's time: the host's, or one that passes only when the phone is busy or is told to let it.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::net::lock;

#[derive(Clone)]
pub(crate) enum Clock {
    Host,
    Virtual(Arc<Mutex<Instant>>),
}

impl Clock {
    pub fn new(is_virtual: bool) -> Self {
        if is_virtual { Self::Virtual(Arc::new(Mutex::new(Instant::now()))) } else { Self::Host }
    }

    pub fn now(&self) -> Instant {
        match self {
            Self::Host => Instant::now(),
            Self::Virtual(now) => *lock(now),
        }
    }

    pub fn since(&self, earlier: Instant) -> Duration {
        self.now().saturating_duration_since(earlier)
    }

    pub fn is_virtual(&self) -> bool {
        matches!(self, Self::Virtual(_))
    }

    /// Moves a virtual clock on. The host's cannot be moved.
    pub fn skip(&self, time: Duration) {
        if let Self::Virtual(now) = self {
            *lock(now) += time;
        }
    }
}

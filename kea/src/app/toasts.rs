//! Toasts. On Android they show one after another, so an earlier step's may still be to come.

use std::time::Duration;

use super::{Halt, Pace, Session};
use crate::device::Capability;

/// A toast is no change of the screen, and so ends no wait.
const ASK_EVERY: Duration = Duration::from_millis(250);
/// A long toast shows for 3.5 s, and then the next one does.
const QUEUE_IS_EMPTY_AFTER: Duration = Duration::from_secs(4);
/// An app can have five toasts waiting.
const LONGEST_QUEUE: Duration = Duration::from_secs(24);

/// How a step stands with toasts.
#[derive(Default)]
pub struct Toasts {
    may_be_earlier: bool,
    are_read: bool,
}

impl Session {
    /// Whether this step has asked for a toast.
    pub fn has_read_toasts(&self) -> bool {
        self.toasts.are_read
    }

    /// Forgets the toasts so far, as a check begins.
    pub fn forget_toasts(&mut self) -> Result<(), Halt> {
        self.toasts.may_be_earlier = self.time_to_empty_queue()?.is_some();
        Ok(())
    }

    /// Waits until no earlier step's toast can come. Returns whether that took time.
    pub fn outwait_toasts(&mut self) -> Result<bool, Halt> {
        let (began, mut has_waited) = (self.now(), false);
        while let Some(left) = self.time_to_empty_queue()?.filter(|_| self.since(began) < LONGEST_QUEUE) {
            self.look_again(left)?;
            has_waited = true;
        }
        Ok(has_waited)
    }

    fn time_to_empty_queue(&mut self) -> Result<Option<Duration>, Halt> {
        if !self.driver.info().can(Capability::Toasts) {
            return Ok(None);
        }
        self.driver.take_toast()?;
        let last = if self.is_timeless() { None } else { self.driver.last_toast_time() };
        Ok(last.and_then(|last| QUEUE_IS_EMPTY_AFTER.checked_sub(self.since(last))))
    }

    /// A check that did not wait for the queue is discarded. Its property's next one will wait.
    pub(super) fn toast(&mut self) -> Result<Option<String>, Halt> {
        self.toasts.are_read = true;
        if self.toasts.may_be_earlier {
            return Err(Halt::Discarded);
        }
        let began = self.now();
        self.refresh_if_old()?;
        self.settle(Pace::Still)?;
        loop {
            let toast = self.driver.take_toast()?;
            if toast.is_some() || self.since(began) >= self.timing.wait_timeout {
                return Ok(toast);
            }
            self.look_again(ASK_EVERY)?;
        }
    }
}

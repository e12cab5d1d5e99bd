//! Toasts, and their queue.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::{Pending, Phone};
use crate::Quirk;

const SHOWS_FOR: Duration = Duration::from_secs(2);
const MOST_QUEUED: usize = 5;
const MOST_UNHEARD: usize = 64;

#[derive(Clone)]
pub(crate) struct Toast {
    pub package: String,
    pub text: String,
}

#[derive(Default)]
pub(crate) struct Toasts {
    /// The text of any app's last one.
    pub last: Option<String>,
    /// Those that kea's agent has yet to tell of, each with when it showed.
    pub unheard: VecDeque<(Instant, Toast)>,
    /// The first is showing.
    queue: VecDeque<Toast>,
}

impl Phone {
    pub(super) fn post_toast(&mut self, package: &str, text: String) {
        let toast = Toast { package: package.into(), text };
        if !self.quirks.contains(&Quirk::ToastQueue) {
            return self.show_toast(toast);
        }
        if self.toasts.queue.len() < MOST_QUEUED {
            self.toasts.queue.push_back(toast);
            if self.toasts.queue.len() == 1 {
                self.show_first_toast();
            }
        }
    }

    pub(super) fn show_next_toast(&mut self) {
        self.toasts.queue.pop_front();
        self.show_first_toast();
    }

    fn show_first_toast(&mut self) {
        if let Some(toast) = self.toasts.queue.front().cloned() {
            self.show_toast(toast);
            self.schedule_in(self.profile.scale(SHOWS_FOR), Pending::ToastGoes);
        }
    }

    fn show_toast(&mut self, toast: Toast) {
        self.toasts.last = Some(toast.text.clone());
        if self.toasts.unheard.len() == MOST_UNHEARD {
            self.toasts.unheard.pop_front();
        }
        self.toasts.unheard.push_back((self.clock.now(), toast));
    }
}

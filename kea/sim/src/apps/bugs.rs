//! Which of an app's planted bugs are on.

use std::marker::PhantomData;
use std::sync::{Arc, Mutex, PoisonError};

use crate::rng::Rng;

const FLAKY_PERCENT: u64 = 70;

/// The planted bugs of one app.
pub(super) trait Planted: Copy {
    /// What `bug=NAME` calls each, in the order of [`index`](Self::index).
    const NAMES: &[&str];

    fn index(self) -> usize;
}

/// Declares an app's `Bug`, each with its name.
macro_rules! planted {
    ($($(#[$doc:meta])* $bug:ident = $name:literal,)*) => {
        #[derive(Clone, Copy)]
        pub(super) enum Bug {
            $($(#[$doc])* $bug,)*
        }

        impl $crate::apps::bugs::Planted for Bug {
            const NAMES: &[&str] = &[$($name),*];

            fn index(self) -> usize {
                self as usize
            }
        }
    };
}
pub(super) use planted;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Choice {
    #[default]
    None,
    All,
    Only(usize),
}

#[derive(Clone)]
pub(super) struct Bugs<B> {
    choice: Choice,
    /// Shared by clones, so that clearing the app's data does not rewind it.
    luck: Option<Arc<Mutex<Rng>>>,
    dormant: bool,
    of: PhantomData<B>,
}

impl<B> Default for Bugs<B> {
    fn default() -> Self {
        Self::new(Choice::None, None)
    }
}

impl<B> Bugs<B> {
    pub fn new(choice: Choice, flaky_seed: Option<u64>) -> Self {
        let luck = flaky_seed.map(|seed| Arc::new(Mutex::new(Rng::new(seed))));
        Self { choice, luck, dormant: false, of: PhantomData }
    }

    /// Decides whether flaky bugs show until the next launch, as a race at start-up would.
    pub fn launch(&mut self) {
        self.dormant = self.luck.as_ref().is_some_and(|luck| {
            luck.lock().unwrap_or_else(PoisonError::into_inner).between(1, 100) > FLAKY_PERCENT
        });
    }
}

impl<B: Planted> Bugs<B> {
    pub fn has(&self, bug: B) -> bool {
        !self.dormant && (self.choice == Choice::All || self.choice == Choice::Only(bug.index()))
    }
}

#[cfg(test)]
mod tests {
    use super::{Bugs, Choice};

    planted! {
        First = "first",
        Second = "second",
    }

    #[test]
    fn one_bug_can_be_on_alone() {
        let bugs = Bugs::new(Choice::Only(1), None);
        assert!(!bugs.has(Bug::First) && bugs.has(Bug::Second));
    }

    #[test]
    fn a_flaky_bug_shows_in_seven_fresh_installs_of_ten() {
        let installed = Bugs::new(Choice::All, Some(0));
        let shows = |_: &u32| {
            let mut bugs = installed.clone();
            bugs.launch();
            bugs.has(Bug::First)
        };
        let shown = (0..1000).filter(shows).count();
        assert!((650..750).contains(&shown), "{shown} of 1000");
    }
}

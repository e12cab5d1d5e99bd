//! The last few actions, each with the screen that it was done on. One of them may yet land.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::screen::place::{Place, exact_hash, hash_of, widget_name};
use crate::screen::{Action, Key, Node, Screen};

const MOST_KEPT: usize = 8;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Effect {
    Nothing,
    /// This may be the late answer to an earlier input.
    WithinPlace,
    OtherPlace,
}

#[derive(Clone, Debug, Default)]
pub struct RecentActions {
    actions: VecDeque<(Action, Screen, Instant)>,
    /// What showed after the last of them.
    end: Option<Screen>,
}

impl RecentActions {
    pub fn add(&mut self, action: Action, before: Screen, at: Instant) {
        if self.actions.len() == MOST_KEPT {
            self.actions.pop_front();
        }
        self.actions.push_back((action, before, at));
    }

    pub fn ending_on(&self, end: &Screen) -> Self {
        Self { actions: self.actions.clone(), end: Some(end.clone()) }
    }

    /// Whether an action had less effect here than it has in `replayed`. None lands later than `longest_wait`.
    pub fn has_late_one(&self, replayed: &Self, longest_wait: Duration) -> bool {
        let Some((.., last_at)) = self.actions.back() else { return false };
        let replayed = replayed.effects();
        self.effects().iter().zip(&self.actions).any(|((done, effect), (.., at))| {
            let again = replayed.iter().rfind(|(other, _)| other == done);
            *last_at - *at < longest_wait && again.is_some_and(|(_, replayed)| replayed > effect)
        })
    }

    /// Each action with its place, and what had come of it by the next.
    fn effects(&self) -> Vec<((&Action, Option<Place>), Effect)> {
        let afters = self.actions.iter().skip(1).map(|(_, before, _)| before).chain(&self.end);
        let effects = self.actions.iter().zip(afters).map(|((action, before, _), after)| {
            let place = Place::of(before);
            let effect = if place != Place::of(after) {
                Effect::OtherPlace
            } else if exact_hash(before) != exact_hash(after) {
                Effect::WithinPlace
            } else {
                Effect::Nothing
            };
            ((action, place), effect)
        });
        effects.collect()
    }
}

/// Equal for touches of one widget on one page, and for Back there. The rows of a list count as one widget.
pub fn control_of(action: &Action, target: Option<&Node>, screen: &Screen) -> Option<u64> {
    if !matches!(action, Action::Click { .. } | Action::LongClick { .. } | Action::Press { key: Key::Back }) {
        return None;
    }
    Some(hash_of((std::mem::discriminant(action), Place::of(screen)?, target.map(widget_name))))
}

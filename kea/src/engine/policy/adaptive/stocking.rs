//! Filling a list, by repeating the steps that once added a row to it. Many bugs need a list that scrolls.

use std::collections::VecDeque;

use rand::seq::IndexedRandom;

use super::lessons::Attempt;
use super::locate::Here;
use super::map::PageId;
use super::operator::Operator;
use super::routes::offer_for;
use crate::engine::policy::{Move, Situation};
use crate::screen::{Action, Direction};
use crate::trace::Step;

/// Filling takes about 60 steps, so it is done only once in so many; more often while a precondition has never held.
const STEPS_BETWEEN: u64 = 900;
const STEPS_BETWEEN_WHILE_WAITING: u64 = 300;
/// Soon after a reset no filter hides the new rows, and a failure has few steps to shrink.
const FRESH_STEPS: u64 = 20;
const TRIES_FOR_A_NEW_TEXT: usize = 20;
const MOST_RECENT_STEPS: usize = 40;
/// A list that still grows after so many has rows that are too small to matter.
const MOST_ROUNDS: u32 = 24;
/// Rows that are added to a full screen, so that there is somewhere to scroll.
const ROUNDS_PAST_FULL: u32 = 6;

#[derive(Default)]
pub struct Stocking {
    /// The latest pages, each with its rows and the action that was taken on it.
    recent: VecDeque<(PageId, usize, Option<Action>)>,
    /// The shortest way that is known from a page back to it with one more row.
    recipe: Option<(PageId, Vec<Action>)>,
    work: Option<Work>,
    /// When a list was last filled.
    last_step: u64,
    /// Whether the last step scrolled a list that had just been filled.
    has_scrolled: bool,
}

struct Work {
    next: usize,
    rounds_left: u32,
    /// When the last round began.
    rows: Option<usize>,
    typed: Vec<String>,
}

impl Stocking {
    pub fn note_page(&mut self, here: &Here) {
        let earlier = self.recent.iter().rposition(|(page, ..)| *page == here.page);
        if let Some(earlier) = earlier.filter(|it| self.recent[*it].1 < here.view.rows)
            && let Some(actions) = self.without_detours(earlier)
            && actions.iter().any(|action| action.text().is_some())
            && self.recipe.as_ref().is_none_or(|(_, known)| actions.len() < known.len())
            && self.work.is_none()
            && !here.view.is_popup
        {
            self.recipe = Some((here.page, actions));
        }
        if self.recent.len() == MOST_RECENT_STEPS {
            self.recent.pop_front();
        }
        self.recent.push_back((here.page, here.view.rows, None));
    }

    /// Of each page's steps, those that type and the last. `None` if one of those is a check.
    fn without_detours(&self, first: usize) -> Option<Vec<Action>> {
        let mut kept: Vec<(PageId, Option<&Action>)> = Vec::new();
        let types =
            |action: Option<&Action>| action.and_then(Action::text).is_some_and(|text| !text.is_empty());
        for (page, _, action) in self.recent.range(first..) {
            let arrival = kept.iter().position(|(earlier, _)| earlier == page).unwrap_or(kept.len());
            let target = action.as_ref().filter(|it| it.text().is_some()).and_then(Action::target);
            let since = kept.split_off(arrival);
            kept.extend(
                since
                    .into_iter()
                    .filter(|(on, it)| on == page && types(*it) && it.and_then(Action::target) != target),
            );
            kept.push((*page, action.as_ref()));
        }
        kept.into_iter().map(|(_, action)| action.cloned()).collect()
    }

    pub fn note_step(&mut self, step: &Step) {
        if let (Some((.., action)), Step::Act(taken)) = (self.recent.back_mut(), step) {
            *action = Some(taken.clone());
        }
    }

    pub fn on_reset(&mut self) {
        *self = Self { recipe: self.recipe.take(), last_step: self.last_step, ..Self::default() };
    }

    fn is_due(&self, Operator { memory, situation, .. }: &Operator) -> bool {
        let is_waiting = situation.standings.iter().any(|standing| standing.tries == 0);
        let between = if is_waiting { STEPS_BETWEEN_WHILE_WAITING } else { STEPS_BETWEEN };
        memory.step - self.last_step >= between && memory.step - memory.reset_step <= FRESH_STEPS
    }

    pub fn next(&mut self, operator: &mut Operator) -> Option<(Move, Option<Attempt>)> {
        let (page, actions) = self.recipe.as_ref()?;
        let here = operator.here;
        if here.page == *page && self.is_due(operator) {
            self.last_step = operator.memory.step;
            self.work = Some(Work { next: 0, rounds_left: MOST_ROUNDS, rows: None, typed: Vec::new() });
        }
        if std::mem::take(&mut self.has_scrolled) {
            let (check, _) = here.checks.choose(operator.situation.rng)?;
            return operator.operate(*check);
        }
        let mut work = self.work.take()?;
        if work.next == 0 && work.rounds_left == 0 {
            let (Situation { screen, offers, typist, rng, .. }, up) =
                (&mut *operator.situation, Some(Direction::Up));
            let offer = offers.iter().position(|offer| offer.direction == up)?;
            let action = offers[offer].action(screen, typist, rng);
            self.has_scrolled = true;
            return Some(operator.take(offer, action));
        }
        if work.next == 0 {
            if Some(here.view.rows) <= work.rows {
                work.rounds_left = work.rounds_left.min(ROUNDS_PAST_FULL);
            }
            (work.rounds_left, work.rows) = (work.rounds_left - 1, Some(here.view.rows));
        }
        let known = &actions[work.next];
        let Some(offer) = offer_for(known, operator.situation.screen, operator.situation.offers) else {
            self.recipe = None;
            return None;
        };
        let situation = &mut *operator.situation;
        let action = match (known, &situation.offers[offer].node) {
            // The same text again may be refused as taken, and rows that look alike hide a mix-up.
            (Action::SetText { target, text }, Some(field)) => {
                let texts =
                    std::iter::repeat_with(|| situation.typist.fitting_text(field, false, situation.rng));
                let new =
                    texts.take(TRIES_FOR_A_NEW_TEXT).find(|it| !it.is_empty() && !work.typed.contains(it));
                work.typed.extend(new.clone());
                Action::SetText { target: target.clone(), text: new.unwrap_or_else(|| text.clone()) }
            }
            _ => known.clone(),
        };
        work.next = (work.next + 1) % actions.len();
        self.work = Some(work);
        Some(operator.take(offer, action))
    }
}

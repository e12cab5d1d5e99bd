//! Putting a plainer step in the place of one or more others.

use super::spans::LONGEST_POLISHED;
use super::{Link, Replayer, Shrinker};
use crate::engine::graph::BACK;
use crate::screen::place::is_list;
use crate::screen::{Action, Node};
use crate::trace::Step;

/// Opening an item, acting on it with a confirmation, and leaving it.
const LONGEST_DETOUR: usize = 4;

impl<R: Replayer> Shrinker<'_, R> {
    /// A list's row often has the same button as the page that it opens. Returns whether one would do.
    pub(super) fn act_without_a_detour(&mut self) -> Result<bool, R::Stop> {
        for start in self.positions_to_polish() {
            let ends = start + 2..self.best.len().min(start + LONGEST_DETOUR + 1);
            let first = &self.best[start];
            let Some(end) =
                ends.into_iter().find(|end| first.from.is_some() && self.best[*end].from == first.from)
            else {
                continue;
            };
            let step = self.best[start + 1..end].iter().find_map(|later| same_button_near(first, later));
            if let Some(step) = step
                && self.attempt_with(step, start..end)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Leaving a page through one of its rows needs whatever made that row, and Back does not.
    /// Returns whether any step is now Back.
    pub(super) fn leave_by_going_back(&mut self) -> Result<bool, R::Stop> {
        for position in self.positions_to_polish() {
            let link = &self.best[position];
            let is_on_a_row =
                target_of(link).is_some_and(|(_, node)| node.ancestors().any(|it| is_list(&it)));
            let may_go_back =
                link.from.zip(link.to).is_some_and(|(from, to)| self.graph.has_gone_back(from, to));
            if is_on_a_row && may_go_back && self.attempt_with(BACK, position..position + 1)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// All but the last step, if there are few enough.
    fn positions_to_polish(&self) -> std::ops::Range<usize> {
        0..if self.best.len() <= LONGEST_POLISHED { self.best.len().saturating_sub(1) } else { 0 }
    }

    fn attempt_with(&mut self, step: Step, span: std::ops::Range<usize>) -> Result<bool, R::Stop> {
        self.next_id += 1;
        let link =
            Link { id: self.next_id, step, to: self.best[span.end].from, ..self.best[span.start].clone() };
        self.attempt([&self.best[..span.start], &[link], &self.best[span.end..]].concat())
    }
}

fn target_of(link: &Link) -> Option<(&Action, Node)> {
    let Step::Act(action) = &link.step else { return None };
    Some((action, link.before.find(action.target()?)?))
}

/// `later`, on the widget nearest to the target of `first` that says the same as its own.
fn same_button_near(first: &Link, later: &Link) -> Option<Step> {
    let ((_, opener), (action, button)) = (target_of(first)?, target_of(later)?);
    let words = [button.text(), button.desc()].into_iter().find(|words| !words.is_empty())?;
    let is_same = |node: &Node| [node.text(), node.desc()].contains(&words) && node.is_clickable();
    let mut scopes = std::iter::once(opener.clone()).chain(opener.ancestors());
    let twin = scopes.find_map(|scope| scope.descendants().find(is_same))?;
    Some(Step::Act(action.with_target(twin.selector())))
}

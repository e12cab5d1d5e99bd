//! Cutting runs of steps that are no loop, and single steps.

use super::{Link, Replayer, Shrinker};
use crate::screen::outline::look_alike;
use crate::trace::Step;

/// In a longer trace, cutting step by step costs more replays than halving.
pub const LONGEST_POLISHED: usize = 16;

impl<R: Replayer> Shrinker<'_, R> {
    /// Returns whether anything was cut.
    pub(super) fn cut_spans(&mut self) -> Result<bool, R::Stop> {
        let length = self.best.len();
        let mut size = length / 2;
        while self.best.len() > LONGEST_POLISHED && size > 1 {
            self.cut_chunks(size)?;
            size /= 2;
        }
        let mut start = 0;
        while start + 1 < self.best.len() {
            let mut was_cut = false;
            for end in self.likely_ends(start) {
                was_cut = was_cut || self.cut(start..end)?;
            }
            start += usize::from(!was_cut);
        }
        Ok(self.best.len() < length)
    }

    /// Two equal actions may undo each other, as on a switch, so that neither can go alone.
    pub(super) fn cut_twins(&mut self) -> Result<bool, R::Stop> {
        let last = if self.best.len() <= LONGEST_POLISHED { self.best.len().saturating_sub(1) } else { 0 };
        for (first, second) in
            (0..last).flat_map(|first| (first + 1..last).map(move |second| (first, second)))
        {
            let (a, b) = (&self.best[first], &self.best[second]);
            let (ids, stays) = ([a.id, b.id], |link: &Link| link.from == link.to);
            if a.step == b.step
                && stays(a)
                && stays(b)
                && self.attempt_without(|link| ids.contains(&link.id))?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn cut_chunks(&mut self, size: usize) -> Result<(), R::Stop> {
        let mut start = 0;
        while start + size < self.best.len() {
            start += if self.cut(start..start + size)? { 0 } else { size };
        }
        Ok(())
    }

    /// Where a cut from `start` could end so that the next step still runs, furthest first.
    fn likely_ends(&self, start: usize) -> Vec<usize> {
        let here = &self.best[start];
        let ends = start + 1..self.best.len().min(start + LONGEST_POLISHED);
        ends.rev().filter(|&end| could_follow(here, &self.best[end], end == start + 1)).collect()
    }

    fn cut(&mut self, span: std::ops::Range<usize>) -> Result<bool, R::Stop> {
        self.attempt([&self.best[..span.start], &self.best[span.end..]].concat())
    }
}

/// Whether `next` may run on the screen on which `first` ran.
fn could_follow(first: &Link, next: &Link, is_neighbour: bool) -> bool {
    let target = if let Step::Act(action) = &next.step { action.target() } else { None };
    target.map_or(is_neighbour, |target| first.before.has(target)) || look_alike(&first.before, &next.before)
}

//! Ways between screens that exploring has seen, as short cuts for a failure's steps.

use super::{Link, Replayer, Shrinker};
use crate::screen::place::Place;
use crate::trace::Step;

/// A short cut mostly leaves out something that the failure needs, so few are worth a replay.
const MOST_TRIES: usize = 8;

struct ShortCut {
    span: std::ops::Range<usize>,
    route: Vec<(Step, Place)>,
}

impl<R: Replayer> Shrinker<'_, R> {
    /// Returns whether a shorter route was taken.
    pub(super) fn take_shorter_routes(&mut self) -> Result<bool, R::Stop> {
        for ShortCut { span, route } in self.short_cuts().into_iter().take(MOST_TRIES) {
            let mut previous = Link { to: self.best[span.start].from, ..self.best[span.start].clone() };
            let mut candidate = self.best[..span.start].to_vec();
            for (step, to) in route {
                self.next_id += 1;
                previous = Link { id: self.next_id, step, from: previous.to, to: Some(to), ..previous };
                candidate.push(previous.clone());
            }
            candidate.extend_from_slice(&self.best[span.end..]);
            if self.attempt(candidate)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Routes first, then checks that may do in one step what a detour did. Those that leave out least come first.
    fn short_cuts(&self) -> Vec<ShortCut> {
        let (mut routes, mut checks) = (Vec::new(), Vec::new());
        for length in 2..self.best.len().min(12) {
            for start in 0..self.best.len() - length {
                let span = start..start + length;
                let (Some(from), Some(to)) = (self.best[start].from, self.best[span.end].from) else {
                    continue;
                };
                // A longer span that holds a shorter one's detour offers nothing new.
                let is_covered = |cut: &ShortCut| span.start <= cut.span.start && cut.span.end <= span.end;
                let route = self.graph.shortest(from, to).filter(|route| (1..length).contains(&route.len()));
                if let Some(route) = route
                    && !routes.iter().any(is_covered)
                {
                    routes.push(ShortCut { span: span.clone(), route });
                }
                let by_check = self
                    .graph
                    .ways_out(from)
                    .filter(|(step, end)| matches!(step, Step::Check { .. }) && *end == to);
                checks.extend(by_check.map(|way| ShortCut { span: span.clone(), route: vec![way.clone()] }));
            }
        }
        routes.extend(checks);
        routes
    }
}

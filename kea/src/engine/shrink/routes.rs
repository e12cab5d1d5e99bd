//! Ways between screens that exploring has seen, as short cuts for a failure's steps.

use std::collections::{BTreeMap, VecDeque};

use super::{Link, Rig, Shrinker};
use crate::engine::place::Place;
use crate::screen::{Action, Key};
use crate::trace::Step;

pub const BACK: Step = Step::Act(Action::Press { key: Key::Back });
const MOST_WAYS_OUT: usize = 48;
const MOST_PLACES: usize = 1000;
/// A short cut mostly leaves out something that the failure needs, so few are worth a replay.
const MOST_TRIES: usize = 8;

#[derive(Clone, Default)]
pub struct Routes(BTreeMap<Place, Vec<(Step, Place)>>);

impl Routes {
    /// Keeps, for each pair of places, Back, one other action, and one check of each property.
    pub fn learn(&mut self, from: Place, step: &Step, to: Place) {
        if self.0.len() >= MOST_PLACES && !self.0.contains_key(&from) {
            return;
        }
        let ways = self.0.entry(from).or_default();
        let is_like = |(known, end): &(Step, Place)| match (known, step) {
            (Step::Check { property: a, .. }, Step::Check { property: b, .. }) => a == b && *end == to,
            (Step::Act(_), Step::Act(_)) => *end == to && (*known == BACK) == (*step == BACK),
            _ => false,
        };
        let goes_somewhere = from != to || matches!(step, Step::Check { .. });
        if goes_somewhere && ways.len() < MOST_WAYS_OUT && !ways.iter().any(is_like) {
            // Routes take the first way that they find, and Back needs no row to be there.
            ways.insert(if *step == BACK { 0 } else { ways.len() }, (step.clone(), to));
        }
    }

    pub(super) fn has_gone_back(&self, from: Place, to: Place) -> bool {
        self.ways_out(from).any(|(step, end)| *step == BACK && *end == to)
    }

    fn ways_out(&self, from: Place) -> impl Iterator<Item = &(Step, Place)> {
        self.0.get(&from).into_iter().flatten()
    }

    /// The fewest actions from one place to another, each with the place that it leads to.
    fn shortest(&self, from: Place, to: Place) -> Option<Vec<(Step, Place)>> {
        let (mut routes, mut open) = (BTreeMap::from([(from, Vec::new())]), VecDeque::from([from]));
        while let Some(place) = open.pop_front().filter(|_| !routes.contains_key(&to)) {
            for way in self.ways_out(place).filter(|(step, _)| matches!(step, Step::Act(_))) {
                if !routes.contains_key(&way.1) {
                    routes.insert(way.1, [routes[&place].as_slice(), std::slice::from_ref(way)].concat());
                    open.push_back(way.1);
                }
            }
        }
        routes.remove(&to)
    }
}

struct ShortCut {
    span: std::ops::Range<usize>,
    route: Vec<(Step, Place)>,
}

impl<R: Rig> Shrinker<'_, R> {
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
                let route = self.routes.shortest(from, to).filter(|route| (1..length).contains(&route.len()));
                if let Some(route) = route.filter(|_| !routes.iter().any(is_covered)) {
                    routes.push(ShortCut { span: span.clone(), route });
                }
                let by_check = self
                    .routes
                    .ways_out(from)
                    .filter(|(step, end)| matches!(step, Step::Check { .. }) && *end == to);
                checks.extend(by_check.map(|way| ShortCut { span: span.clone(), route: vec![way.clone()] }));
            }
        }
        routes.extend(checks);
        routes
    }
}

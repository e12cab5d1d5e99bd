//! The ways between the app's places that exploring has seen, on any device.

use std::collections::{BTreeMap, VecDeque};

use crate::screen::place::Place;
use crate::screen::{Action, Key};
use crate::trace::Step;

pub const BACK: Step = Step::Act(Action::Press { key: Key::Back });
const MOST_WAYS_OUT: usize = 48;
const MOST_PLACES: usize = 1000;

#[derive(Clone, Default)]
pub struct Graph(BTreeMap<Place, Vec<(Step, Place)>>);

impl Graph {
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

    pub fn has_gone_back(&self, from: Place, to: Place) -> bool {
        self.ways_out(from).any(|(step, end)| *step == BACK && *end == to)
    }

    pub fn ways_out(&self, from: Place) -> impl Iterator<Item = &(Step, Place)> {
        self.0.get(&from).into_iter().flatten()
    }

    /// The fewest actions from one place to another, each with the place that it leads to.
    pub fn shortest(&self, from: Place, to: Place) -> Option<Vec<(Step, Place)>> {
        let (mut routes, mut open) = (BTreeMap::from([(from, Vec::new())]), VecDeque::from([from]));
        while !routes.contains_key(&to)
            && let Some(place) = open.pop_front()
        {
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

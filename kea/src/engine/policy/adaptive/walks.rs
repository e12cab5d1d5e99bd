//! When to go on a walk, and its next step.

use std::time::Duration;

use super::lessons::Attempt;
use super::map::{ControlId, Map, Role};
use super::operator::Operator;
use super::planner::Planner;
use super::routes::{Walk, Way, offer_for};
use super::{Adaptive, Here};
use crate::engine::event::Level;
use crate::engine::policy::{Move, Situation, Standing};
use crate::trace::Step;

/// The end of a run goes to shortening routes: at most this share of it, and so many events for each route.
const CLOSING_SHARE: f64 = 0.15;
const CLOSING_EVENTS: u64 = 12;

type Chosen = (Move, Option<Attempt>);

impl Adaptive {
    /// Whether so little of the run is left that it is time to shorten the routes.
    pub(super) fn is_closing(&self, map: &Map, time_explored: Duration) -> bool {
        let open = map.routes.values().filter(|route| route.may_shorten()).count() as u64;
        let (settings, done) = (&self.run.settings, self.run.ledger().events_done.max(1) as f64);
        let by_count = settings.count.map(|count| count as f64);
        let by_time = settings.timeout.map(|it| done * it.as_secs_f64() / time_explored.as_secs_f64());
        let all = by_count.or(by_time).unwrap_or(f64::INFINITY);
        all - done <= (all * CLOSING_SHARE).min((open * CLOSING_EVENTS) as f64)
    }

    pub(super) fn run_walks(
        &mut self,
        map: &mut Map,
        here: &Here,
        situation: &mut Situation,
    ) -> Option<Chosen> {
        if let Some(chosen) = self.continue_walk(map, here, situation) {
            return Some(chosen);
        }
        let standings = situation.standings;
        let is_untried = |test: usize| standings.iter().any(|it| it.test == test && it.tries == 0);
        self.known_routes.retain(|walk| is_untried(walk.test));
        if !self.known_routes.is_empty() {
            // A route's end often enables several properties.
            if let Some((check, test)) = here.checks.iter().find(|(_, test)| is_untried(*test)) {
                self.known_routes.retain(|walk| walk.test != *test);
                return Operator { map, memory: &mut self.memory, here, situation }.operate(*check);
            }
            if !self.trail.is_empty() {
                return Some((Move::Reset, None));
            }
            self.walk = self.known_routes.pop();
            return self.run_walks(map, here, situation);
        }
        if !self.is_closing {
            return None;
        }
        let name = |standing: &Standing| &self.run.suite.tests[standing.test].name;
        let open = standings.iter().filter_map(|standing| {
            let route = map.routes.get(name(standing)).filter(|route| route.may_shorten())?;
            Some((route.walks(), standing.tries, standing.test, name(standing)))
        });
        let (.., test, name) = open.min()?;
        if !self.trail.is_empty() {
            return Some((Move::Reset, None));
        }
        self.walk = Some(Walk::to_shorten(map, test, name, self.check_keys[test]));
        self.continue_walk(map, here, situation)
    }

    /// `None` once it is over.
    fn continue_walk(&mut self, map: &mut Map, here: &Here, situation: &mut Situation) -> Option<Chosen> {
        let mut walk = self.walk.take()?;
        let mut operator = Operator { map, memory: &mut self.memory, here, situation };
        if let Some((check, _)) = here.checks.iter().find(|(_, test)| *test == walk.test) {
            return operator.operate(*check);
        }
        walk.steps_left = walk.steps_left.checked_sub(1)?;
        let chosen = match &mut walk.way {
            Way::Known(steps) => {
                let chosen = steps.pop_front().and_then(|step| match step {
                    Step::Act(action) => {
                        let offer = offer_for(&action, operator.situation.screen, operator.situation.offers)?;
                        Some(operator.take(offer, action))
                    }
                    Step::Check { property, .. } => {
                        let test = self.run.suite.find(&property)?;
                        operator.operate(here.checks.iter().find(|(_, enabled)| *enabled == test)?.0)
                    }
                });
                if chosen.is_none() {
                    let name = &self.run.suite.tests[walk.test].name;
                    operator.map.routes.remove(name);
                    let text =
                        format!("the map's route to {name} no longer leads there, so it is learned anew");
                    self.run.notice(Level::Info, text).ok();
                }
                chosen
            }
            Way::Planned { via } => {
                let (map, key) = (&*operator.map, self.check_keys[walk.test]);
                let is_goal = |id: ControlId| match *via {
                    Some(via) => id == via,
                    None => map.controls[id].role == Role::Check && map.controls[id].key == key,
                };
                let planner = Planner { map, memory: operator.memory, here: here.page };
                let plan = planner.search(&|id| f32::from(is_goal(id)), usize::MAX).plan?;
                let first = operator.field_before(plan.first, self.opened_step).unwrap_or(plan.first);
                via.take_if(|via| *via == first);
                operator.operate(first)
            }
        };
        self.walk = chosen.is_some().then_some(walk);
        chosen
    }
}

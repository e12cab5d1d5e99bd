//! Exploring along the user's main paths, and around them.
//!
//! Each path is first run whole, since most bugs fire on the plain path. Then, for ever shorter prefixes: follow the
//! prefix, wander, rejoin the path at its latest step that can be taken, finish it, and check. What draws values
//! may fail only for some, so it is repeated.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use rand::Rng as _;

use super::random::{Random, USUAL_RESTART_EVERY};
use super::{Move, Policy, Situation, Standing};
use crate::engine::event::Level;
use crate::engine::outcome::{Abort, Outcome, Performed};
use crate::engine::policy::Briefing;
use crate::engine::run::Run;
use crate::property::{MainPath, Test};
use crate::screen::{Action, Key, Screen};
use crate::trace::Step;

const LONGEST_WANDER: u32 = 12;
/// How often Back is pressed in search of the path.
const MOST_RETREATS: u32 = 3;
const MOST_CHECKS_AT_THE_END: usize = 5;
/// Once every test that a path is meant for has failed, it takes one turn in so many.
const ROUNDS_OF_REST: u32 = 8;

pub struct Guided {
    run: Arc<Run>,
    random: Random,
    /// Every path gets a turn before any gets its next.
    turns: VecDeque<Turn>,
    current: Option<(Turn, Phase)>,
    /// For each path and test, how often the test was the first check at the end of the path.
    first_checks: Vec<Vec<u32>>,
    /// For each test, the path that is most likely meant for it.
    own_paths: Vec<Option<usize>>,
    /// For each test, whether a check of it has drawn values.
    draws: Vec<bool>,
    /// Whether nothing has been done since the last reset.
    is_fresh: bool,
    is_following: bool,
}

#[derive(Clone, Copy)]
struct Turn {
    path: usize,
    /// How many steps to follow before wandering. `None` runs the path whole.
    prefix: Option<usize>,
    /// The prefix of the path's next turn that has one.
    next_prefix: usize,
    /// How many rounds in a row it has sat out.
    rests: u32,
}

enum Phase {
    Approach { next: usize },
    Wander { left: u32 },
    Rejoin { retreats: u32 },
    Finish { next: usize },
    Check { done: Vec<usize> },
}

impl Guided {
    pub fn new(briefing: &Briefing, random: Random) -> Result<Self, Abort> {
        let run = briefing.run.clone();
        let paths = run.suite.main_paths.len();
        if paths == 0 && briefing.number == 0 {
            run.notice(
                Level::Warning,
                "`guided` follows `#[kea::main_path]` functions and there is none, so it explores at random",
            )?;
        }
        let whole = |path: usize| Turn {
            path,
            prefix: None,
            next_prefix: run.suite.main_paths[path].steps.len(),
            rests: 0,
        };
        let mut turns: VecDeque<Turn> = (0..paths).map(whole).collect();
        turns.rotate_left(briefing.number % paths.max(1));
        let first_checks = vec![vec![0; run.suite.tests.len()]; paths];
        let own_path = |test: &Test| {
            let paths = run.suite.main_paths.iter().enumerate();
            let distances = paths.filter_map(|(number, path)| Some((distance(path, test)?, number)));
            if test.is_selected { distances.min().map(|(_, number)| number) } else { None }
        };
        let (own_paths, draws) =
            (run.suite.tests.iter().map(own_path).collect(), vec![false; run.suite.tests.len()]);
        Ok(Self {
            run,
            random,
            turns,
            current: None,
            first_checks,
            own_paths,
            draws,
            is_fresh: false,
            is_following: false,
        })
    }

    fn next_turn(&mut self) -> Option<Turn> {
        let has_failed = |test: usize| self.run.ledger().findings.keys().any(|origin| origin.test == test);
        loop {
            let turn = self.turns.pop_front()?;
            let mut own =
                (0..self.own_paths.len()).filter(|test| self.own_paths[*test] == Some(turn.path)).peekable();
            if own.peek().is_none() || !own.all(has_failed) || turn.rests + 1 >= ROUNDS_OF_REST {
                return Some(Turn { rests: 0, ..turn });
            }
            self.turns.push_back(Turn { rests: turn.rests + 1, ..turn });
        }
    }

    /// `None` ends the turn.
    fn advance(&mut self, turn: Turn, phase: &mut Phase, situation: &mut Situation) -> Option<Move> {
        let run = self.run.clone();
        let steps = &run.suite.main_paths[turn.path].steps;
        loop {
            *phase = match phase {
                Phase::Approach { next } if *next < turn.prefix.unwrap_or(steps.len()) => {
                    return Some(self.follow(steps, next));
                }
                Phase::Approach { .. } if turn.prefix.is_none() => Phase::Check { done: Vec::new() },
                Phase::Approach { .. } => {
                    Phase::Wander { left: situation.rng.random_range(1..=LONGEST_WANDER) }
                }
                Phase::Wander { left: 0 } => Phase::Rejoin { retreats: 0 },
                Phase::Wander { left } => {
                    *left -= 1;
                    return Some(self.random.next(situation));
                }
                Phase::Rejoin { retreats } => {
                    match steps.iter().rposition(|step| has_visible_target(step, situation.screen)) {
                        Some(next) => Phase::Finish { next },
                        None if *retreats < MOST_RETREATS && !situation.offers.is_empty() => {
                            *retreats += 1;
                            return Some(Move::Input(Action::Press { key: Key::Back }));
                        }
                        None => Phase::Check { done: Vec::new() },
                    }
                }
                Phase::Finish { next } if *next < steps.len() => return Some(self.follow(steps, next)),
                Phase::Finish { .. } => Phase::Check { done: Vec::new() },
                Phase::Check { done } => return self.check(turn.path, done, situation.standings),
            };
        }
    }

    fn follow(&mut self, steps: &[Step], next: &mut usize) -> Move {
        self.is_following = true;
        *next += 1;
        Move::Follow(steps[*next - 1].clone())
    }

    /// The first check changes what the path built, so the properties take turns at being first.
    fn check(&mut self, path: usize, done: &mut Vec<usize>, standings: &[Standing]) -> Option<Move> {
        let suite = &self.run.suite;
        let times = |test: usize| done.iter().filter(|other| **other == test).count();
        let may_repeat =
            |s: &Standing| self.own_paths[s.test] == Some(path) && self.draws[s.test] && s.violations == 0;
        let open = standings.iter().filter(|s| s.is_enabled() && (times(s.test) == 0 || may_repeat(s)));
        let rank = |s: &&Standing| {
            let distance = distance(&suite.main_paths[path], &suite.tests[s.test]).unwrap_or(u32::MAX);
            (
                s.violations > 0,
                self.own_paths[s.test] != Some(path),
                times(s.test),
                self.first_checks[path][s.test],
                distance,
            )
        };
        let test = open.min_by_key(rank)?.test;
        if done.len() >= MOST_CHECKS_AT_THE_END {
            return None;
        }
        self.first_checks[path][test] += u32::from(done.is_empty());
        done.push(test);
        Some(Move::Check(test))
    }

    /// After the whole path come its prefixes, longest first, and then the whole path again. A path with checks
    /// among its steps may go otherwise each time, so it is run whole between any two prefixes.
    fn end_turn(&mut self) {
        let Some((turn, _)) = self.current.take() else { return };
        let steps = &self.run.suite.main_paths[turn.path].steps;
        let varies = steps.iter().any(|step| matches!(step, Step::Check { .. }));
        self.turns.push_back(match turn.prefix {
            Some(done) if done == 0 || varies => Turn { prefix: None, ..turn },
            _ => Turn {
                prefix: Some(turn.next_prefix),
                next_prefix: turn.next_prefix.checked_sub(1).unwrap_or(steps.len()),
                ..turn
            },
        });
    }
}

/// A path is most likely meant for the test that it is named after, or else written nearest to, and rather above.
fn distance(path: &MainPath, test: &Test) -> Option<u32> {
    let (written, declared) = (path.declared, test.declared?);
    match written.name.strip_prefix("to_") {
        Some(name) if name == declared.name => Some(0),
        _ if declared.file != written.file => None,
        _ => Some(declared.line.abs_diff(written.line) * if declared.line < written.line { 4 } else { 1 }),
    }
}

impl Policy for Guided {
    fn next(&mut self, situation: &mut Situation) -> Move {
        self.is_following = false;
        if self.current.is_none() && self.is_fresh {
            self.current = self.turns.pop_front().map(|turn| (turn, Phase::Approach { next: 0 }));
        }
        self.is_fresh = false;
        let Some((turn, mut phase)) = self.current.take() else {
            return if self.turns.is_empty() { self.random.next(situation) } else { Move::Reset };
        };
        let chosen = self.advance(turn, &mut phase, situation);
        self.current = Some((turn, phase));
        chosen.unwrap_or(Move::Reset)
    }

    fn observe(&mut self, performed: &Performed, _time_explored: Duration) -> Result<(), Abort> {
        if let Step::Check { property, draws } = &performed.taken.step
            && let Some(test) = self.run.suite.find(property)
        {
            self.draws[test] |= !draws.is_empty();
        }
        let Some(why) = performed.outcome.obstacle() else { return Ok(()) };
        if !std::mem::take(&mut self.is_following) {
            return Ok(());
        }
        let Some((turn, phase)) = &mut self.current else { return Ok(()) };
        // Off the plain path a step may well be missing, and a discard is the luck of the draw.
        let (Phase::Approach { next }, None, false) =
            (&phase, turn.prefix, performed.outcome == Outcome::Discarded)
        else {
            *phase = Phase::Check { done: Vec::new() };
            return Ok(());
        };
        let declared = self.run.suite.main_paths[turn.path].declared;
        let (name, file, line, step) = (declared.name, declared.file, declared.line, &performed.taken.step);
        let text =
            format!("the main path `{name}` ({file}:{line}) no longer runs. Step {next}, {step}: {why}");
        self.current = None;
        self.run.notice(Level::Warning, text)
    }

    fn on_reset(&mut self) {
        self.end_turn();
        // The next turn comes first, so that `goes_on_outside` can see it.
        if let Some(turn) = self.next_turn() {
            self.turns.push_front(turn);
        }
        (self.is_fresh, self.is_following) = (true, false);
    }

    fn usual_restart_every(&self) -> Option<u64> {
        (self.turns.is_empty() && self.current.is_none()).then_some(USUAL_RESTART_EVERY)
    }

    fn goes_on_outside(&self, screen: &Screen) -> bool {
        let starting = if self.is_fresh { self.turns.front().map(|turn| (turn, 0)) } else { None };
        let upcoming = match &self.current {
            Some((turn, Phase::Approach { next })) if turn.prefix.is_none_or(|prefix| *next < prefix) => {
                Some((turn, *next))
            }
            Some((turn, Phase::Finish { next })) => Some((turn, *next)),
            _ => starting,
        };
        match upcoming.and_then(|(turn, next)| self.run.suite.main_paths[turn.path].steps.get(next)) {
            Some(step @ Step::Act(action)) => action.target().is_none() || has_visible_target(step, screen),
            _ => false,
        }
    }
}

fn has_visible_target(step: &Step, screen: &Screen) -> bool {
    let Step::Act(action) = step else { return false };
    action.target().and_then(|target| screen.find(target)).is_some_and(|node| node.exposed().is_some())
}

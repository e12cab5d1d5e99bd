//! Exploring along the user's main paths, and around them.
//!
//! Each path is first run whole, since most bugs fire on the plain path. Then, for ever shorter prefixes: follow the
//! prefix, wander, rejoin the path at its latest step that can be taken, finish it, and check.

use std::collections::VecDeque;
use std::sync::Arc;

use rand::Rng as _;

use super::random::{Random, USUAL_RESTART_EVERY};
use super::{Move, Policy, Situation, Standing};
use crate::engine::event::Level;
use crate::engine::ledger::Run;
use crate::engine::outcome::{Abort, Outcome, Performed};
use crate::engine::worker::Worker;
use crate::screen::{Action, Key, Screen};
use crate::trace::Step;

const LONGEST_WANDER: u32 = 12;
/// How often Back is pressed in search of the path.
const MOST_RETREATS: u32 = 3;
const MOST_CHECKS_AT_THE_END: usize = 4;

pub struct Guided {
    run: Arc<Run>,
    random: Random,
    /// Every path gets a turn before any gets its next.
    turns: VecDeque<Turn>,
    current: Option<(Turn, Phase)>,
    /// For each path and test, how often the test was the first check at the end of the path.
    first_checks: Vec<Vec<u32>>,
    /// Whether nothing has been done since the last reset.
    is_fresh: bool,
    is_following: bool,
}

#[derive(Clone, Copy)]
struct Turn {
    path: usize,
    /// How many steps to follow before wandering. `None` runs the path whole.
    prefix: Option<usize>,
}

enum Phase {
    Approach { next: usize },
    Wander { left: u32 },
    Rejoin { retreats: u32 },
    Finish { next: usize },
    Check { done: Vec<usize> },
}

impl Guided {
    pub fn new(worker: &Worker, random: Random) -> Result<Self, Abort> {
        let run = worker.run.clone();
        let paths = run.suite.main_paths.len();
        if paths == 0 && worker.device == 0 {
            run.notice(
                Level::Warning,
                "`guided` follows `#[kea::main_path]` functions and there is none, so it explores at random",
            )?;
        }
        let mut turns: VecDeque<Turn> = (0..paths).map(|path| Turn { path, prefix: None }).collect();
        turns.rotate_left(worker.device % paths.max(1));
        let first_checks = vec![vec![0; run.suite.tests.len()]; paths];
        Ok(Self { run, random, turns, current: None, first_checks, is_fresh: false, is_following: false })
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

    /// The first check changes what the path built, so the properties take turns at being first. A path is most
    /// likely meant for the property written nearest to it.
    fn check(&mut self, path: usize, done: &mut Vec<usize>, standings: &[Standing]) -> Option<Move> {
        let written = self.run.suite.main_paths[path].declared;
        let distance = |test: usize| match self.run.suite.tests[test].declared {
            Some(declared) if declared.name == written.name.trim_start_matches("to_") => 0,
            Some(declared) if declared.file == written.file => declared.line.abs_diff(written.line),
            _ => u32::MAX,
        };
        let open =
            standings.iter().filter(|standing| standing.is_enabled() && !done.contains(&standing.test));
        let rank = |s: &&Standing| (s.violations > 0, self.first_checks[path][s.test], distance(s.test));
        let test = open.min_by_key(rank).filter(|_| done.len() < MOST_CHECKS_AT_THE_END)?.test;
        self.first_checks[path][test] += u32::from(done.is_empty());
        done.push(test);
        Some(Move::Check(test))
    }

    /// After the whole path come its prefixes, longest first, and then the whole path again.
    fn end_turn(&mut self) {
        if let Some((Turn { path, prefix }, _)) = self.current.take() {
            let whole = self.run.suite.main_paths[path].steps.len();
            self.turns
                .push_back(Turn { path, prefix: prefix.map_or(Some(whole), |steps| steps.checked_sub(1)) });
        }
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

    fn observe(&mut self, performed: &Performed, worker: &Worker) -> Result<(), Abort> {
        let why = performed.outcome.obstacle().filter(|_| std::mem::take(&mut self.is_following));
        let (Some(why), Some((turn, phase))) = (why, &mut self.current) else { return Ok(()) };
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
        worker.run.notice(Level::Warning, text)
    }

    fn on_reset(&mut self) {
        self.end_turn();
        (self.is_fresh, self.is_following) = (true, false);
    }

    fn usual_restart_every(&self) -> Option<u64> {
        (self.turns.is_empty() && self.current.is_none()).then_some(USUAL_RESTART_EVERY)
    }

    fn goes_on_outside(&self, screen: &Screen) -> bool {
        let starting = self.turns.front().filter(|_| self.is_fresh).map(|turn| (turn, 0));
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

//! Deciding when the screen has finished reacting. A dump just after an input may show the old screen.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::look::{Look, Restless};
use super::reactions::{Patience, Reactions};
use crate::screen::Screen;

/// This many changes with no input between them are an animation, once they have gone on for `QUICK_MOTION_LIMIT`.
const CHANGES_THAT_NEVER_END: u32 = 4;
/// How much longer than its usual wait exploring lets a screen keep moving.
const QUICK_MOTION_LIMIT: Duration = Duration::from_secs(1);
/// A reaction slower than the quick wait is seen only if the wait is sometimes longer.
const IGNORED_INPUTS_PER_LONG_WAIT: u32 = 16;
/// So many inputs in a row with no reaction may be waiting behind a stall.
const SUSPECT_SILENCE: u32 = 3;
/// A dump that takes this long costs more than waiting for a transition to end.
const SLOW_DUMP: Duration = Duration::from_millis(300);
const TRANSITION: Duration = Duration::from_millis(400);
const MOST_REMEMBERED: usize = 16_384;

/// How sure one must be that the screen has settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// For exploring: it has reacted, or is unlikely to.
    Quick,
    /// For an action inside a check: it has reacted and is still, or is very unlikely to react.
    Still,
    /// For judging: no input is outstanding, nothing has changed for a while, and nothing is loading.
    Quiet,
}

struct LastInput {
    at: Instant,
    /// Launches and shell commands take their own time, which says nothing about taps.
    is_measured: bool,
    dumps: u32,
    changes: u32,
    first_changed_at: Instant,
    /// An earlier input was outstanding, so a change may be the reaction to that one.
    follows_outstanding: bool,
    control: Option<u64>,
    /// How many inputs just before it showed no reaction.
    silent_before: u32,
}

/// Follows inputs and dumps, and says when to stop dumping. It touches no device and reads no clock.
pub struct Settler {
    reactions: Reactions,
    restless: Restless,
    wait_timeout: Duration,
    dump_waits_for_idle: bool,
    /// Whether each layout, when it appeared, has always stayed for the next dump.
    stays: FxHashMap<u64, bool>,
    /// Whether each control has always changed the screen.
    reacts: FxHashMap<u64, bool>,
    next_control: Option<u64>,
    screen: Option<Screen>,
    look: Look,
    /// The moment that the latest dump shows.
    seen_at: Instant,
    dump_ended_at: Instant,
    changed_at: Instant,
    agreeing_dumps: u32,
    input: LastInput,
    ignored_inputs: u32,
    is_careful: bool,
}

impl Settler {
    pub fn new(
        reactions: Reactions,
        wait_timeout: Duration,
        dump_waits_for_idle: bool,
        now: Instant,
    ) -> Self {
        Self {
            reactions,
            restless: Restless::default(),
            wait_timeout,
            dump_waits_for_idle,
            stays: FxHashMap::default(),
            reacts: FxHashMap::default(),
            next_control: None,
            screen: None,
            look: Look::default(),
            seen_at: now,
            dump_ended_at: now,
            changed_at: now,
            agreeing_dumps: 0,
            input: LastInput {
                at: now,
                is_measured: false,
                dumps: 0,
                changes: 0,
                first_changed_at: now,
                follows_outstanding: false,
                control: None,
                silent_before: 0,
            },
            ignored_inputs: 0,
            is_careful: false,
        }
    }

    pub fn screen(&self) -> Option<&Screen> {
        self.screen.as_ref()
    }

    pub fn is_immediate(&self) -> bool {
        self.reactions.is_immediate()
    }

    pub fn is_older_than(&self, age: Duration, now: Instant) -> bool {
        now.saturating_duration_since(self.dump_ended_at) > age
    }

    pub fn is_careful(&self) -> bool {
        self.is_careful
    }

    pub fn set_careful(&mut self, is_careful: bool) {
        self.is_careful = is_careful;
    }

    /// Whether the screen has changed since the last input.
    pub fn has_reacted(&self) -> bool {
        self.input.changes > 0
    }

    pub fn saw_late_input(&mut self) {
        self.reactions.saw_late_input();
    }

    /// Whether it shows a spinner that may yet go away.
    pub fn is_loading(&self) -> bool {
        !self.is_immediate() && self.screen.as_ref().is_some_and(|screen| self.restless.is_loading(screen))
    }

    /// The next input is on this control, and will be compared with earlier ones on it.
    pub fn name_next_control(&mut self, control: u64) {
        self.next_control = Some(control);
    }

    pub fn sent(&mut self, at: Instant, is_measured: bool) {
        if let Some(control) = self.input.control {
            let has_reacted = self.has_reacted();
            remember(&mut self.reacts, control, has_reacted);
        }
        let control = self.next_control.take();
        let mut silent_before = 0;
        if self.input.is_measured && !self.has_reacted() {
            silent_before = self.input.silent_before + 1;
            self.ignored_inputs = self.ignored_inputs.wrapping_add(1);
            self.reactions.saw_no_reaction();
        }
        let follows_outstanding = is_measured && !self.is_reaction_over(self.reactions.patient().reaction);
        self.input = LastInput {
            at,
            is_measured,
            dumps: 0,
            changes: 0,
            first_changed_at: at,
            follows_outstanding,
            control,
            silent_before,
        };
    }

    /// A change seen so far may not be all that the last input causes.
    pub fn expect_more(&mut self) {
        self.input.follows_outstanding = true;
    }

    pub fn saw(&mut self, screen: Screen, began: Instant, ended: Instant) {
        let previous = self.screen.replace(screen.clone());
        let is_same_dump = previous.as_ref().is_some_and(|previous| previous.is_same_dump(&screen));
        let previously_seen_at = self.seen_at;
        self.seen_at = if self.dump_waits_for_idle { ended } else { began };
        self.dump_ended_at = ended;
        self.input.dumps += 1;
        if self.is_immediate() {
            self.input.changes += u32::from(!is_same_dump);
            return;
        }
        let look = if is_same_dump { self.look } else { self.restless.look_of(&screen) };
        if self.has_reacted() && self.agreeing_dumps == 0 {
            remember(&mut self.stays, self.look.layout, look == self.look);
        }
        if look == self.look {
            self.agreeing_dumps += 1;
            return;
        }
        match self.input.changes {
            // A dump that waits for idle hides how soon the reaction came.
            0 if self.input.is_measured && self.dump_waits_for_idle && self.input.dumps == 1 => {
                self.reactions.saw_reaction(Duration::ZERO);
            }
            0 if self.input.is_measured => self.reactions.saw_reaction(self.seen_at - self.input.at),
            // Only a gap that was watched is known: the change may have come right after the previous dump.
            1 if !self.input.follows_outstanding
                && !previous.iter().any(|old| self.restless.is_loading(old)) =>
            {
                self.reactions
                    .saw_later_change(previously_seen_at.saturating_duration_since(self.changed_at));
            }
            _ => {}
        }
        if !self.has_reacted() {
            self.input.first_changed_at = began;
        } else if let Some(previous) = &previous {
            self.restless.forget_ended_spinners(previous, &screen);
        }
        self.input.changes += 1;
        let is_endless = self.input.changes >= CHANGES_THAT_NEVER_END
            && began.saturating_duration_since(self.input.first_changed_at) >= QUICK_MOTION_LIMIT;
        if is_endless && let Some(previous) = &previous {
            self.restless.learn_motion(previous, &screen);
        }
        (self.look, self.changed_at, self.agreeing_dumps) = (self.restless.look_of(&screen), began, 0);
    }

    /// How long to wait for the reaction to the next input, before it is asked whether to wait longer.
    pub fn first_wait(&self) -> Duration {
        if self.is_immediate() { Duration::ZERO } else { self.reactions.quick() }
    }

    /// How long a dump can be put off, unless the screen changes, without delaying [`is_settled`](Self::is_settled).
    pub fn time_to_settle(&self, pace: Pace, now: Instant) -> Duration {
        let patience = self.patience();
        let mut due = match pace {
            Pace::Quick if self.has_reacted() => now,
            Pace::Quick => self.input.at + self.quick_wait(),
            _ if self.is_reaction_over(patience.reaction) => now,
            _ => self.input.at + patience.reaction,
        };
        if pace == Pace::Quiet || pace == Pace::Still && self.is_careful {
            let overdue = self.input.at + patience.reaction + self.wait_timeout;
            due = if self.is_loading() {
                overdue
            } else {
                overdue.min(due.max(self.changed_at + patience.calm))
            };
        }
        due.saturating_duration_since(now)
    }

    /// Whether dumps are so dear that it pays to take them later and fewer.
    pub fn are_dumps_slow(&self) -> bool {
        !self.is_immediate() && self.dump_time() >= SLOW_DUMP
    }

    /// How long to put off the first dump after an input, so that a slow one need not be repeated.
    pub fn time_to_first_dump(&self, now: Instant) -> Duration {
        if self.input.dumps > 0 || !self.are_dumps_slow() {
            return Duration::ZERO;
        }
        (self.input.at + TRANSITION).saturating_duration_since(now + self.dump_time() / 2)
    }

    /// How long the screen has been as it is.
    pub fn time_unchanged(&self, now: Instant) -> Duration {
        now.saturating_duration_since(self.changed_at.max(self.input.at))
    }

    /// Zero for a dump that waits for idle, since that shows the moment at which it ends.
    fn dump_time(&self) -> Duration {
        self.dump_ended_at.saturating_duration_since(self.seen_at)
    }

    fn quick_wait(&self) -> Duration {
        let is_time_to_learn = self.ignored_inputs % IGNORED_INPUTS_PER_LONG_WAIT == 1;
        if is_time_to_learn { self.reactions.patient().reaction } else { self.reactions.quick() }
    }

    fn patience(&self) -> Patience {
        let has_always_reacted = self.input.control.is_some_and(|it| self.reacts.get(&it) == Some(&true));
        let may_be_stalled = self.input.silent_before + 1 >= SUSPECT_SILENCE;
        let is_reaction_due = (has_always_reacted || may_be_stalled) && !self.has_reacted();
        if self.is_careful || is_reaction_due { self.reactions.careful() } else { self.reactions.patient() }
    }

    /// Whether the latest dump can be believed at this pace.
    pub fn is_settled(&mut self, pace: Pace) -> bool {
        if self.input.dumps == 0 || self.is_immediate() {
            return self.input.dumps > 0;
        }
        let waited = self.seen_at.saturating_duration_since(self.input.at);
        let stays = self.stays.get(&self.look.layout).copied();
        // A slow dump reads the screen about half-way through.
        let is_after_transition = self.are_dumps_slow() && waited + self.dump_time() / 2 >= TRANSITION;
        let is_still = self.agreeing_dumps > 0
            || self.dump_waits_for_idle
            || is_after_transition && stays.unwrap_or(pace == Pace::Quick) && !self.is_careful;
        if pace == Pace::Quick {
            let wait = self.quick_wait();
            if self.has_reacted() {
                return is_still || stays == Some(true) || waited >= wait + QUICK_MOTION_LIMIT;
            }
            // Reactions are timed by dumps, and so seem longer than they are by half of one.
            return waited + self.dump_time() / 2 >= wait;
        }
        let patience = self.patience();
        let is_overdue = waited >= patience.reaction + self.wait_timeout;
        let mut is_settled = is_still && self.is_reaction_over(patience.reaction);
        if (pace == Pace::Quiet || self.is_careful)
            && let Some(screen) = &self.screen
        {
            let is_calm = self.seen_at.saturating_duration_since(self.changed_at) >= patience.calm;
            is_settled &= is_calm && !self.restless.is_loading(screen);
            if is_overdue {
                self.restless.learn_endless_spinners(screen);
            }
        }
        is_settled || is_overdue
    }

    fn is_reaction_over(&self, wait: Duration) -> bool {
        self.has_reacted() && !self.input.follows_outstanding
            || self.seen_at.saturating_duration_since(self.input.at) >= wait
    }
}

fn remember(always: &mut FxHashMap<u64, bool>, key: u64, has_held: bool) {
    if always.len() >= MOST_REMEMBERED {
        always.clear();
    }
    *always.entry(key).or_insert(true) &= has_held;
}

#[cfg(test)]
#[path = "settle_tests.rs"]
mod tests;

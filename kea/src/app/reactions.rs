//! How long this device takes to react, learned as the run goes.

use std::collections::VecDeque;
use std::time::Duration;

/// The least that a check waits before it believes an unchanged screen, unless `reaction_time` is set.
const USUAL_REACTION: Duration = Duration::from_millis(400);
/// What is waited before anything is known, and in a careful replay.
const SLOWEST_EXPECTED: Duration = Duration::from_millis(3500);
/// An app that ignores its first inputs must not make the whole run crawl.
const MOST_BLIND_WAITS: u32 = 2;
/// One stall is forgotten after this many reactions.
const SAMPLES_KEPT: usize = 64;
/// Two stalls within this many reactions are the device's habit.
const SAMPLES_KEPT_FOR_STALLS: usize = 512;
/// A stall is this many times the median reaction.
const STALL_FACTOR: u32 = 4;
/// Stalls vary widely, and one that outlasts the wait is never measured.
const STALL_MARGIN: f64 = 2.5;

/// How long an unchanged screen is watched before it is believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patience {
    /// After an input.
    pub reaction: Duration,
    /// After a change, in case another follows.
    pub calm: Duration,
}

#[derive(Default)]
struct Samples(VecDeque<Duration>);

impl Samples {
    fn add(&mut self, sample: Duration) {
        if self.0.len() == SAMPLES_KEPT {
            self.0.pop_front();
        }
        self.0.push_back(sample);
    }

    fn slowest(&self) -> Duration {
        self.0.iter().copied().max().unwrap_or_default()
    }
}

/// The reactions that were far slower than usual.
#[derive(Default)]
struct Stalls {
    reactions: VecDeque<Duration>,
    /// The longest that a check must reckon with.
    expected: Duration,
}

impl Stalls {
    fn add(&mut self, reaction: Duration, slowest_of_late: Duration) {
        if self.reactions.len() == SAMPLES_KEPT_FOR_STALLS {
            self.reactions.pop_front();
        }
        self.reactions.push_back(reaction);
        let mut ranked = Vec::from(self.reactions.clone());
        let mut at_rank = |rank| *ranked.select_nth_unstable(rank).1;
        let (median, second_slowest) =
            (at_rank(self.reactions.len() / 2), at_rank(self.reactions.len().saturating_sub(2)));
        let stall = slowest_of_late.max(second_slowest);
        self.expected = if stall > USUAL_REACTION.max(median * STALL_FACTOR) {
            stall.mul_f64(STALL_MARGIN).min(SLOWEST_EXPECTED)
        } else {
            Duration::ZERO
        };
    }
}

pub struct Reactions {
    setting: Option<Duration>,
    longest_wait: Duration,
    first_changes: Samples,
    later_changes: Samples,
    stalls: Stalls,
    blind_waits: u32,
}

impl Reactions {
    pub fn new(reaction_time: Option<Duration>, wait_timeout: Duration) -> Self {
        Self {
            setting: reaction_time,
            longest_wait: wait_timeout.max(reaction_time.unwrap_or(USUAL_REACTION)),
            first_changes: Samples::default(),
            later_changes: Samples::default(),
            stalls: Stalls::default(),
            blind_waits: 0,
        }
    }

    /// Whether the first dump after an input shows all that the input will ever cause.
    pub fn is_immediate(&self) -> bool {
        self.setting == Some(Duration::ZERO)
    }

    pub fn saw_reaction(&mut self, after_input: Duration) {
        self.first_changes.add(after_input);
        self.later_changes.add(Duration::ZERO);
        self.stalls.add(after_input, self.first_changes.slowest());
    }

    /// An input has proved to land after the patient wait, nobody knows by how much.
    pub fn saw_late_input(&mut self) {
        self.saw_reaction(self.patient().reaction.mul_f64(STALL_MARGIN).min(SLOWEST_EXPECTED));
    }

    pub fn saw_later_change(&mut self, after_change: Duration) {
        self.later_changes.add(after_change);
    }

    pub fn saw_no_reaction(&mut self) {
        self.blind_waits = self.blind_waits.saturating_add(1);
    }

    /// The wait while exploring, where being wrong costs one stray input.
    pub fn quick(&self) -> Duration {
        let learned = self.slowest_reaction_times(1.0, 2.0);
        learned.clamp(self.least() / 3, self.patient().reaction)
    }

    /// The waits around and inside checks, where being wrong costs a false alarm.
    pub fn patient(&self) -> Patience {
        let bounded = |wait: Duration| wait.clamp(self.least(), self.longest_wait);
        let reaction = bounded(self.slowest_reaction_times(1.25, 3.0).max(self.stalls.expected));
        // A gap longer than the device's reactions is one page's own, and must not slow the others.
        Patience { reaction, calm: bounded(self.later_changes.slowest().mul_f64(1.25)).min(reaction) }
    }

    /// The waits that put a failure beyond doubt.
    pub fn careful(&self) -> Patience {
        let patient = self.patient();
        Patience { reaction: patient.reaction.max(SLOWEST_EXPECTED.min(self.longest_wait)), ..patient }
    }

    fn least(&self) -> Duration {
        self.setting.unwrap_or(USUAL_REACTION)
    }

    /// The fewer reactions seen, the wider the margin over the slowest of them.
    fn slowest_reaction_times(&self, factor: f64, margin: f64) -> Duration {
        match self.first_changes.0.len() {
            0 if self.setting.is_none() && self.blind_waits < MOST_BLIND_WAITS => SLOWEST_EXPECTED,
            0 => self.least(),
            seen => self.first_changes.slowest().mul_f64(factor + margin / seen as f64),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(reactions: impl IntoIterator<Item = u64>) -> Reactions {
        let mut learned = Reactions::new(None, Duration::from_secs(5));
        reactions.into_iter().for_each(|ms| learned.saw_reaction(Duration::from_millis(ms)));
        learned
    }

    #[test]
    fn a_fast_device_is_explored_quickly_and_still_checked_patiently() {
        let learned = after([150; 64]);
        assert!((150..160).contains(&learned.quick().as_millis()));
        assert_eq!(learned.patient().reaction, USUAL_REACTION);
    }

    #[test]
    fn a_slow_reaction_lengthens_every_wait_until_it_is_forgotten() {
        let hasty = after([100; 64]).patient();
        let learned = after([100; 64].into_iter().chain([2000]));
        assert!(learned.quick() >= Duration::from_secs(2) && learned.patient().reaction > hasty.reaction);
        assert_eq!(after([2000].into_iter().chain([100; 64])).patient(), hasty);
    }

    #[test]
    fn checks_stay_patient_with_a_device_that_stalls_again_and_exploring_does_not() {
        let learned = after([100; 20].into_iter().chain([1000, 1200]).chain([100; 100]));
        assert_eq!(learned.patient().reaction, Duration::from_millis(2500));
        assert!(learned.quick() < USUAL_REACTION);
        assert!(after([1000; 64]).patient().reaction < Duration::from_millis(1500), "slow is not erratic");
    }
}

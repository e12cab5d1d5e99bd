//! How long things take. The figures are modelled on published ones, not measured.

use std::time::Duration;

use crate::rng::Rng;

/// How fast the simulated phone is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profile {
    /// Nothing takes time, so a seeded run repeats exactly.
    #[default]
    Instant,
    /// The delays of an ordinary phone.
    Phone,
    /// `Phone`, but one reaction in ten takes up to 3 s.
    Slow,
}

/// The cost of each operation on `phone` and `slow`.
pub(crate) mod cost {
    use std::time::Duration;

    pub const AGENT_CALL: Duration = Duration::from_millis(10);
    pub const AGENT_DUMP: Duration = Duration::from_millis(60);
    pub const AGENT_SCREENSHOT: Duration = Duration::from_millis(100);
    pub const SHELL: Duration = Duration::from_millis(30);
    pub const DUMPSYS: Duration = Duration::from_millis(70);
    pub const INPUT: Duration = Duration::from_millis(60);
    pub const SCREENCAP: Duration = Duration::from_millis(300);
    pub const CLEAR: Duration = Duration::from_millis(330);
    pub const COLD_START: Duration = Duration::from_millis(530);
    pub const STOCK_DUMP: Duration = Duration::from_millis(2000);
    pub const ANR: Duration = Duration::from_secs(5);
}

const REACTION_MS: (u64, u64) = (30, 150);
const SLOW_REACTION_MS: (u64, u64) = (150, 3000);
const SLOW_ONE_IN: u64 = 10;

impl Profile {
    /// What `delay` comes to on this profile.
    pub(crate) fn scale(self, delay: Duration) -> Duration {
        if self == Self::Instant { Duration::ZERO } else { delay }
    }

    /// How long the app takes to react to one input.
    pub(crate) fn reaction(self, rng: &mut Rng) -> Duration {
        let slow = self == Self::Slow && rng.next().is_multiple_of(SLOW_ONE_IN);
        let (low, high) = if slow { SLOW_REACTION_MS } else { REACTION_MS };
        self.scale(Duration::from_millis(rng.between(low, high)))
    }

    /// The least mean time for an input whose result is seen: a call, a reaction and a dump.
    pub(crate) fn floor(self) -> Duration {
        let mean = |(low, high): (u64, u64)| (low + high) / 2;
        let reaction = match self {
            Self::Slow => (mean(REACTION_MS) * (SLOW_ONE_IN - 1) + mean(SLOW_REACTION_MS)) / SLOW_ONE_IN,
            _ => mean(REACTION_MS),
        };
        self.scale(cost::AGENT_CALL + Duration::from_millis(reaction) + cost::AGENT_DUMP)
    }
}

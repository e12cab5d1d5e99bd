use rand::Rng as _;
use rand::seq::IndexedRandom;

use super::{Move, Policy, Situation, Standing};

pub const USUAL_RESTART_EVERY: u64 = 100;

/// Checks an enabled property with a fixed probability, and else sends any input that the screen offers.
pub struct Random {
    check_probability: f64,
}

impl Random {
    pub fn new(check_probability: f64) -> Self {
        Self { check_probability: check_probability.clamp(0.0, 1.0) }
    }
}

impl Policy for Random {
    fn next(&mut self, situation: &mut Situation) -> Move {
        let enabled: Vec<&Standing> =
            situation.standings.iter().filter(|standing| standing.is_enabled()).collect();
        if (situation.rng.random_bool(self.check_probability) || situation.offers.is_empty())
            && let Ok(standing) = enabled.choose_weighted(situation.rng, |standing| standing.weight)
        {
            return Move::Check(standing.test);
        }
        match situation.offers.choose_weighted(situation.rng, |offer| offer.weight) {
            Ok(offer) => situation.take(offer),
            Err(_) => Move::Reset,
        }
    }

    fn usual_restart_every(&self) -> Option<u64> {
        Some(USUAL_RESTART_EVERY)
    }
}

//! A simulator in this process.

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use kea_sim::Simulator;
use kea_sim::Spec;

use crate::device::clock::{Clock, SharedClock};
use crate::settings::System;

pub fn start(spec: &str, system: System) -> Result<Simulator, String> {
    let spec = spec.parse::<Spec>().map_err(|error| error.to_string())?;
    Simulator::start(&spec.harmonyos(system == System::HarmonyOs)).map_err(|error| error.to_string())
}

/// The phone's own clock, which is the host's unless it is `virtual`.
pub fn own_clock(simulator: &Arc<Simulator>) -> SharedClock {
    simulator.clone()
}

impl Clock for Simulator {
    fn now(&self) -> Instant {
        self.phones()[0].now()
    }

    fn sleep(&self, time: Duration) {
        self.let_pass(time);
    }
}

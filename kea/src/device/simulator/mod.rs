//! The simulator behind `-d sim`. With the `sim` feature it is linked in; without it, `cargo-kea` serves it.

mod clock;
#[cfg(feature = "sim")]
mod linked;
#[cfg(not(feature = "sim"))]
mod served;

use std::sync::Arc;

#[cfg(feature = "sim")]
use linked as backend;
#[cfg(not(feature = "sim"))]
use served as backend;

pub use backend::Simulator;

use super::Fault;
use super::clock::SharedClock;
use crate::settings::System;

/// The path of the `cargo-kea` that started this program, which need not be on PATH.
pub const CARGO_KEA_VARIABLE: &str = "KEA_CARGO_KEA";

/// `spec` is what follows `sim:` in a device's name. A seed that it names wins over `seed`.
pub fn start(spec: &str, system: System, seed: u64) -> Result<Simulator, Fault> {
    let has_seed = spec.split('+').any(|option| option.trim().starts_with("seed="));
    let seeded = if has_seed { spec.to_owned() } else { format!("{spec}+seed={seed}") };
    backend::start(&seeded, system)
        .map_err(|cause| Fault::Fatal(format!("cannot simulate `sim:{spec}`: {cause}")))
}

pub fn clock_of(simulator: &Arc<Simulator>) -> SharedClock {
    if simulator.is_instant() {
        Arc::new(clock::SkippingClock::default())
    } else {
        backend::own_clock(simulator)
    }
}

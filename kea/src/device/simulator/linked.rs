//! A simulator in this process.

pub use kea_sim::Simulator;
use kea_sim::Spec;

use crate::settings::System;

pub fn start(spec: &str, system: System) -> Result<Simulator, String> {
    let spec = spec.parse::<Spec>().map_err(|error| error.to_string())?;
    Simulator::start(&spec.harmonyos(system == System::HarmonyOs)).map_err(|error| error.to_string())
}

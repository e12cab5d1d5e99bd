//! The one resolver of settings.

mod values;

pub use values::{AppSource, Avoid, DeviceChoice, EventKind, PolicyName, Reset, Settings, System, Weights};

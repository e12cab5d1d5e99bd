//! The Android driver, on simulated phones.

mod agent;
mod bad_input;
mod controls;
mod crashes;
mod data;
mod data_hungry;
mod driving;
mod exploring;
mod faults;
mod first_use;
pub mod lab;
mod leaving;
mod quirks;
mod waiting;

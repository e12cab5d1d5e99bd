//! The Android driver, on simulated phones.

mod bad_input;
mod crashes;
mod data;
mod driving;
mod faults;
mod first_use;
mod lab;
mod leaving;
mod quirks;

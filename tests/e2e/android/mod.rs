//! The Android driver, on simulated phones.

mod bad_input;
mod crashes;
mod driving;
mod faults;
mod lab;
mod leaving;

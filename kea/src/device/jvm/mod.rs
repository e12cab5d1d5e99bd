//! The `jvm` device: an APK on Android's framework code, on a JVM in a sandbox.

mod apk;
mod cache;
mod controls;
mod convert;
mod driver;
mod jdk;
mod memory;
mod ports;
mod process;
mod readiness;
mod runner;
mod sandbox;
mod start;
#[cfg(test)]
mod tests;
mod toolchain;

pub(super) use apk::choose as choose_apk;
pub use memory::usage_under;
pub use readiness::{Requirement, jvm_requirements};
pub use runner::{Runner, StartRunner};
pub(super) use start::{open, open_on};

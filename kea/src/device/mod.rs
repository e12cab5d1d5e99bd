//! Phones: finding them, holding them, and driving them.

mod driver;

pub use driver::{
    Capability, Crash, CrashKind, CrashSearch, DeviceInfo, Driver, Fault, Image, Input, ShellOutput,
};

//! The HarmonyOS face of the phone: hdc's server and program, and the tools behind its shell.

mod bundles;
mod commands;
mod fault_log;
mod files;
mod hap;
mod hidumper;
mod hilog;
mod layout;
mod logs;
mod nodes;
mod program;
mod rotation;
mod server;
mod system;
mod ui_input;
mod uitest;
mod wire;

pub use hap::write_hap;
pub(crate) use program::stand_in;
pub(crate) use server::serve;

const VERSION: &str = "Ver: 3.2.0b";

/// The versions of HarmonyOS whose tools differ enough to trip a driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Release {
    V5,
    V6,
}

impl Release {
    fn pick<T>(self, v5: T, v6: T) -> T {
        if self == Self::V5 { v5 } else { v6 }
    }

    fn build(self) -> &'static str {
        self.pick("SIM-AL00 5.0.0.150(C00E150R4P20)", "SIM-AL00 6.0.0.115(C00E115R4P11)")
    }
}

/// What each operation takes on `phone` and `slow`, besides the shell's round trip and the time
/// that a finger or key is down. `docs/simulator-harmonyos.md` says where each figure is from.
mod cost {
    use std::time::Duration;

    pub const SHELL: Duration = Duration::from_millis(100);
    pub const DUMP: Duration = Duration::from_millis(300);
    pub const SLOW_DUMP: Duration = Duration::from_millis(1100);
    pub const REFUSED_DUMP: Duration = Duration::from_secs(20);
    pub const UI_INPUT: Duration = Duration::from_millis(50);
    pub const SNAPSHOT: Duration = Duration::from_millis(150);
    pub const SCREEN_CAP: Duration = Duration::from_millis(600);
    pub const ABILITY_TOOL: Duration = Duration::from_millis(75);
    pub const HIDUMPER: Duration = Duration::from_millis(120);
    pub const CLEAN: Duration = Duration::from_millis(330);
    pub const INSTALL: Duration = Duration::from_millis(1000);
    /// From a fault until its report is listed.
    pub const FAULT_REPORT: Duration = Duration::from_millis(300);
}

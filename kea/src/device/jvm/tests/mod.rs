mod apk;
mod cache;
mod driver;
#[cfg(target_os = "linux")]
mod process;
#[cfg(target_os = "linux")]
mod sandbox;

use super::process::Progress;

const QUIET: Progress = Progress { say: &drop, give_up: &|| false, debug: false };

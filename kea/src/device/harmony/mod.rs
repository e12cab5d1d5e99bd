//! The HarmonyOS driver: hdc's socket, and the stock `uitest`, `aa`, `bm` and `hidumper` commands.

mod abilities;
mod bundle;
mod crashes;
mod display;
mod driver;
mod faultlog;
mod hilog;
mod identity;
mod input;
mod layout;
mod pinyin;
mod program;
mod rotation;
#[cfg(test)]
mod samples;
mod setup;
mod shell;
mod targets;
mod tree;
mod windows;
mod wire;

pub(super) use driver::open;
pub(super) use targets::{connect, list};

/// Reads a saved layout. The app is taken to be the one in front.
pub(super) fn parse_dump(json: &str) -> Result<crate::screen::Screen, String> {
    layout::parse_layout(json, None)
}

/// Whether these are the files of one app.
pub(super) fn check_files(files: &[std::path::PathBuf]) -> Result<(), super::Fault> {
    bundle::Bundle::of_files(files).map(drop).map_err(super::Fault::Fatal)
}

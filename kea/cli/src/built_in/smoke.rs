//! `cargo kea smoke`

use std::process::ExitCode;

use kea::internal::settings::{Origin, Sources};

use crate::outcome::{Outcome, TEST_FAILED};
use crate::settings;

/// Test any app with the built-in properties, with no Rust written
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo kea smoke -a com.example.app
  cargo kea smoke -d jvm -a app-debug.apk
  cargo kea smoke -a app-debug.apk -p adaptive -t 10m")]
pub struct Args {}

pub fn run(Args {}: Args, sources: &Sources) -> Outcome {
    let mut resolved = settings::read(sources)?;
    resolved.settings.properties.clear();
    // A file's list is meant to go beside the user's own properties.
    if matches!(resolved.origin("builtins"), Origin::Default | Origin::File { .. }) {
        resolved.settings.builtins = vec!["all".to_owned()];
    }
    let summary = super::explore("smoke", &[], &resolved)?;
    Ok(if summary.passed() { ExitCode::SUCCESS } else { TEST_FAILED.into() })
}

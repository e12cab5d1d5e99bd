//! `cargo kea export`

use std::io;
use std::path::Path;
use std::process::ExitCode;

use kea::internal::export::{self, Format};
use kea::internal::settings::Sources;
use kea::internal::trace::Saved;

use crate::outcome::{Failure, Outcome, print, remark};
use crate::{own, saved};

/// Print a saved failure for someone who has no kea
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo kea export kea-regressions/search.json --as text > bug.md
  cargo kea export search --as maestro > bug.yaml
  cargo kea export search --as adb > bug.sh")]
pub struct Args {
    /// A saved failure's file, or a part of the name of the test that failed
    #[arg(value_name = "FAILURE")]
    failure: String,
    /// What to print
    #[arg(long = "as", value_name = "FORMAT", default_value = "text")]
    format: Format,
}

pub fn run(args: &Args, sources: &Sources) -> Outcome {
    print(render(&saved::named(&args.failure, sources)?, args.format, sources)?.trim_end())?;
    Ok(ExitCode::SUCCESS)
}

pub fn render(file: &Path, format: Format, sources: &Sources) -> Outcome<String> {
    let mut saved = Saved::load(file).map_err(Failure::bad_input)?;
    if saved.walkthrough().is_none() {
        remark(format_args!("{} does not say what its steps do, so kea replays it first.", file.display()));
        saved = replayed(file, &saved.test, sources)?;
    }
    let walkthrough =
        saved.by_hand.as_ref().ok_or(Failure::other("update kea-test, which is older than this program"))?;
    export::render(&saved, walkthrough, format).map_err(Failure::bad_input)
}

/// The failure as a replay finds it now.
fn replayed(file: &Path, test: &str, sources: &Sources) -> Outcome<Saved> {
    let output = tempfile::tempdir().map_err(Failure::writing(&std::env::temp_dir()))?;
    let mut sources = sources.clone();
    sources.flags.insert("output_dir", vec![output.path().display().to_string()]);
    let mut replay = own::command(["replay"], &sources)?;
    replay.arg("--").arg(file).stdout(io::stderr()).status().map_err(Failure::other)?;
    let copies = Saved::files_in(&output.path().join("latest/failures")).map_err(Failure::other)?;
    let is_same = |saved: &Saved| saved.test.rsplit("::").next() == test.rsplit("::").next();
    copies.iter().filter_map(|copy| Saved::load(copy).ok()).find(is_same).ok_or_else(|| {
        Failure::other(format!(
            "{} did not fail in the replay above, so there is nothing to export. Give `export` the app and the device \
             that it failed on, with -a and -d",
            file.display()
        ))
    })
}

//! `cargo kea report`

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use kea::internal::report::{self, ReportError};
use kea::internal::settings::Sources;

use crate::outcome::{Failure, Outcome, print};
use crate::settings;

/// Rebuild a run's reports, or merge several runs into one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo kea report --open
  cargo kea report shard1/latest shard2/latest -o merged")]
pub struct Args {
    /// A run's folder, or an output folder for its latest run [default: the latest run]
    #[arg(value_name = "RUN")]
    runs: Vec<PathBuf>,
    /// Open the report in the browser
    #[arg(long)]
    open: bool,
}

pub fn run(args: Args, sources: &Sources) -> Outcome {
    let output_dir = settings::read(sources)?.settings.output_dir;
    let runs: Vec<PathBuf> = args.runs.iter().map(|run| run_folder(run, &output_dir)).collect();
    let latest = output_dir.join("latest");
    let summary = match &runs[..] {
        [] if !latest.exists() => {
            let cure = "run `cargo kea` first, or name a run's folder";
            return Err(Failure::bad_input(format!("there is no run in {}; {cure}", output_dir.display())));
        }
        [] => report::rebuild(latest),
        [run] => report::rebuild(run),
        several => report::merge(several, &output_dir),
    };
    let summary = summary.map_err(|error| match error {
        ReportError::Write { .. } => Failure::other(error),
        _ => Failure::bad_input(error),
    })?;
    for test in summary.tests() {
        print(format_args!("{:<13} {}", test.verdict.as_str(), test.name))?;
    }
    if let Some(error) = summary.error() {
        print(format_args!("The run was cut short: {error}"))?;
    }
    print(summary.closing_text().trim_end())?;
    if args.open {
        open(&summary.report_path())?;
    }
    Ok(ExitCode::SUCCESS)
}

fn run_folder(named: &Path, output_dir: &Path) -> PathBuf {
    let candidates = [named.join("latest"), named.to_owned(), output_dir.join(named)];
    candidates.into_iter().find(|folder| folder.is_dir()).unwrap_or_else(|| named.to_owned())
}

fn open(page: &Path) -> Outcome<()> {
    let default = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };
    let browser = std::env::var("BROWSER").ok().filter(|name| !name.is_empty()).unwrap_or(default.into());
    // An absolute path cannot be taken for an option.
    let page = std::path::absolute(page).unwrap_or_else(|_| page.to_owned());
    let cause = match Command::new(&browser).arg(&page).stdin(Stdio::null()).status() {
        Ok(status) if status.success() => return Ok(()),
        Ok(status) => status.to_string(),
        Err(error) => error.to_string(),
    };
    Err(Failure::other(format!(
        "`{browser}` did not open the report ({cause}); set BROWSER, or open it by hand"
    )))
}

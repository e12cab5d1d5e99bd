//! `cargo kea settings`

use std::process::ExitCode;

use kea::internal::settings::{self, Origin, Resolved, Sources};
use serde_json::Value;

use crate::outcome::{Outcome, print, remark};

const WIDEST_ALIGNED: usize = 48;

/// Print each setting, and where its value came from
#[derive(clap::Args)]
pub struct Args {
    /// Print {"KEY": {"value": ..., "from": ...}}
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, sources: &Sources) -> Outcome {
    let resolved = read(sources)?;
    if let Err(problems) = resolved.check() {
        problems.to_string().lines().for_each(|problem| remark(format_args!("warning: {problem}")));
    }
    if args.json {
        print(format_args!("{:#}", resolved.to_json()))?;
        return Ok(ExitCode::SUCCESS);
    }
    let rows: Vec<(&str, String, &Origin)> =
        resolved.rows().map(|(name, value, origin)| (name, plain(&value), origin)).collect();
    let widths = rows.iter().map(|(_, value, _)| value.chars().count());
    let width = widths.filter(|width| *width <= WIDEST_ALIGNED).max().unwrap_or_default();
    for (name, value, origin) in rows {
        print(format_args!("{name:<15} {value:<width$}  ({origin})"))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The settings, for a command that needs no app. Prints their warnings.
pub fn read(sources: &Sources) -> Outcome<Resolved> {
    let resolved = settings::read(sources)?;
    resolved.warnings.iter().for_each(|warning| remark(format_args!("warning: {warning}")));
    Ok(resolved)
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

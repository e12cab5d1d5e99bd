//! `cargo kea settings`

use std::process::ExitCode;

use kea::internal::device;
use kea::internal::settings::{self, Origin, Resolved, Settings, Sources};
use serde_json::Value;

use crate::outcome::{Failure, Outcome, print, remark};

const WIDEST_ALIGNED: usize = 48;

/// Print each setting, and where its value came from
#[derive(clap::Args)]
pub struct Args {
    /// Print {"KEY": {"value": ..., "from": ...}}
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, sources: &Sources) -> Outcome {
    let mut resolved = read(sources)?;
    if let Err(problems) = check(&resolved) {
        problems.message.lines().for_each(|problem| remark(format_args!("warning: {problem}")));
    }
    fill_in_for_simulators(&mut resolved.settings);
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

/// Whether a run can use these settings, and the files that they name.
pub fn check(resolved: &Resolved) -> Outcome<()> {
    resolved.check()?;
    device::check_settings(&resolved.settings).map_err(Failure::bad_input)
}

/// Some defaults differ on a simulator, which can be asked without touching any phone.
fn fill_in_for_simulators(settings: &mut Settings) {
    if !settings.device.is_only_simulators() {
        return;
    }
    let choices = device::choose(settings).unwrap_or_default();
    if let Some(slowest) = choices.iter().max_by_key(|choice| choice.waits(settings)) {
        let (wait_timeout, reaction_time) = slowest.waits(settings);
        settings.reset = settings.reset.or_else(|| {
            let mut driver = slowest.clone().open(settings, &drop, &|| false).ok()?;
            Some(device::choose_reset(&mut *driver, None, true).ok()?.reset)
        });
        (settings.wait_timeout, settings.reaction_time) = (Some(wait_timeout), reaction_time);
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

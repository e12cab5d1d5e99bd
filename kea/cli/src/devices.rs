//! `cargo kea devices`

use std::env;
use std::process::ExitCode;

use kea::internal::device::{self, Listed, Server};
use kea::internal::settings::{Origin, Sources, System};
use serde_json::{Value, json};

use crate::outcome::{Failure, Outcome, print, remark};
use crate::settings;

/// List the attached devices
///
/// `jvm` and `sim` are made for each run, and so are not listed.
///
/// Lists Android's devices, and HarmonyOS's too if hdc is here. `--system` lists one system's alone.
#[derive(clap::Args)]
pub struct Args {
    /// Print {"devices": [{"serial", "state", "model", "system"}]}
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, sources: &Sources) -> Outcome {
    let resolved = settings::read(sources)?;
    let mut systems = vec![resolved.settings.system];
    if *resolved.origin("system") == Origin::Default && systems == [System::Android] && has_hdc() {
        systems.push(System::HarmonyOs);
    }
    let mut found: Vec<(&str, Listed)> = Vec::new();
    let mut faults = Vec::new();
    for &system in &systems {
        match device::list(system) {
            Ok(listed) => found.extend(listed.into_iter().map(|device| (name_of(system), device))),
            Err(fault) => faults.push(fault.to_string()),
        }
    }
    if faults.len() == systems.len() {
        return Err(Failure::other(faults.join("\n")));
    }
    faults.iter().for_each(|fault| remark(format_args!("warning: {fault}")));

    if args.json {
        let entry = |(system, Listed { serial, state, model, .. }): &(&str, Listed)| json!({"serial": serial, "state": state.to_string(), "model": model, "system": system});
        print(format_args!("{:#}", json!({"devices": found.iter().map(entry).collect::<Value>()})))?;
    } else {
        let width = found.iter().map(|(_, device)| device.serial.len()).max().unwrap_or_default();
        for (system, Listed { serial, state, model, .. }) in &found {
            print(format!("{serial:<width$}  {state:<12}  {system:<9}  {model}").trim_end())?;
        }
    }
    found.iter().filter_map(|(_, device)| device.problem()).for_each(remark);
    if found.is_empty() {
        remark(
            "No device is attached. Connect a phone with USB debugging on, or start an emulator. With neither, \
             `-d jvm` runs an APK, and `-d sim` tries kea.",
        );
    }
    Ok(ExitCode::SUCCESS)
}

fn has_hdc() -> bool {
    env::var_os("OHOS_HDC_SERVER_PORT").is_some()
        || Server::find(System::HarmonyOs).and_then(|server| server.program()).is_ok()
}

pub fn name_of(system: System) -> &'static str {
    match system {
        System::Android => "android",
        System::HarmonyOs => "harmonyos",
    }
}

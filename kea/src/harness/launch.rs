//! One run, from resolved settings to a summary.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use super::process::Signals;
use crate::device;
use crate::engine::event::{Event, RunEnd, RunStart, Sink};
use crate::engine::{Regressions, Run, check_map, keep_starting_map, supervise};
use crate::property::Suite;
use crate::report::{Recorder, Summary};
use crate::settings::{AppSource, JVM, PolicyName, Repeat, Settings};

pub struct Request<'a> {
    pub suite: Suite,
    pub settings: Settings,
    /// The command that repeats the run, given what it depends on.
    pub command: &'a dyn Fn(&Repeat) -> String,
}

/// Explores, shows progress on standard error, and writes the reports.
///
/// An error here means that no run could begin or be recorded. What goes wrong in a run is in its summary.
pub fn run(Request { mut suite, mut settings, command }: Request) -> Result<Summary, String> {
    suite.build_main_paths()?;
    map_in_use(&settings).map_or(Ok(()), check_map)?;
    let regressions = Regressions::load(&settings)?;
    // Short enough to retype, and exact in any JSON reader.
    let seed = *settings.seed.get_or_insert_with(|| rand::random::<u32>().into());
    let recorder = Arc::new(Recorder::create(&settings.output_dir).map_err(|error| error.to_string())?);
    let signals = Signals::catch();
    let start = RunStart {
        seed,
        policy: format!("{:?}", settings.policy).to_lowercase(),
        command: command(&Repeat { seed, map: starting_map(&settings, recorder.folder())? }),
        replay_flags: replay_flags(&settings),
        unix_seconds: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
        event_limit: settings.count,
        seconds_limit: settings.timeout.map(|timeout| timeout.as_secs_f64()),
        // nextest shows a test that is ignored at run time as passed.
        strict: settings.strict || std::env::var_os("NEXTEST").is_some(),
        utg: settings.utg,
        tests: Vec::new(),
    };
    let devices = device::choose(&settings);
    let run = Arc::new(
        Run::new(settings, suite, seed, recorder.clone(), signals.stop_flag()).with_regressions(regressions),
    );
    run.begin(start).map_err(|error| error.to_string())?;
    let end = match devices {
        Ok(devices) => supervise(&run, devices),
        Err(fault) => RunEnd { explore_seconds: 0.0, error: Some(fault.to_string()) },
    };
    let ended = recorder.emit(Event::Finished(end)).map_err(|error| error.to_string());
    ended.and_then(|()| recorder.finish().map_err(|error| error.to_string())).or_else(|unwritten| {
        // The findings are still shown; a run that could not be recorded fails.
        let end = RunEnd { explore_seconds: 0.0, error: Some(unwritten.clone()) };
        recorder.emit(Event::Finished(end)).ok();
        Some(recorder.summary()).filter(|summary| summary.error().is_some()).ok_or(unwritten)
    })
}

/// A phone is found again by being attached, and the `jvm` device only by its settings.
fn replay_flags(settings: &Settings) -> Vec<String> {
    // No package holds a Python file.
    let python = crate::python::files_in(&settings.properties).is_ok_and(|files| !files.is_empty());
    let paths = settings.properties.iter().filter(|_| python);
    let mut flags: Vec<_> =
        paths.map(|path| format!("--properties={}", crate::probe::quote(&path.to_string_lossy()))).collect();
    let (true, Some(AppSource::Files(files))) = (settings.device.has_jvm(), &settings.app) else {
        return flags;
    };
    flags.push(format!("--device={JVM}"));
    for file in files.iter().map(|file| file.to_string_lossy()) {
        flags.push(format!("--app-path={}", crate::probe::quote(&file)));
    }
    flags.extend(settings.jvm_ports.iter().map(|port| format!("--jvm-ports={port}")));
    flags.extend(settings.grant_perm.then(|| "--grant-perm".to_owned()));
    flags
}

fn map_in_use(settings: &Settings) -> Option<&Path> {
    settings.map.as_deref().filter(|_| matches!(settings.policy, PolicyName::Adaptive | PolicyName::Llm))
}

/// The run changes its map, so repeating it takes a copy of the map as it is now.
fn starting_map(settings: &Settings, folder: &Path) -> Result<Option<String>, String> {
    let Some(map) = map_in_use(settings) else { return Ok(None) };
    let copy = keep_starting_map(map, folder).map_err(|error| {
        format!(
            "cannot write in {}: {error}. Make room, or set `output_dir` to another folder",
            folder.display()
        )
    })?;
    Ok(Some(copy.map_or("off".to_owned(), |copy| copy.display().to_string())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::DeviceChoice;

    #[test]
    fn a_failure_on_the_jvm_device_is_replayed_there() {
        let on = |device: &str| Settings {
            device: DeviceChoice::Named(vec![device.to_owned()]),
            app: Some(AppSource::Files(vec!["/my apps/a.apk".into()])),
            jvm_ports: vec![8080],
            ..Settings::default()
        };
        assert_eq!(
            replay_flags(&on(JVM)).join(" "),
            "--device=jvm --app-path='/my apps/a.apk' --jvm-ports=8080"
        );
        assert_eq!(replay_flags(&on("emulator-5554")), [""; 0]);
    }
}

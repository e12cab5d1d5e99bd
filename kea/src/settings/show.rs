//! Resolved settings as JSON, in the form that a file would give them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use super::parse::{NEVER, RESETS, WEIGHTS};
use super::values::{AppSource, Avoid, DeviceChoice, PolicyName, Reset, Settings};

pub fn name_in<T: PartialEq>(table: &[(&str, T)], value: T) -> Value {
    json!(table.iter().find(|(_, known)| *known == value).map(|(name, _)| name))
}

pub fn path(path: &Path) -> Value {
    json!(path.to_string_lossy())
}

pub fn paths(paths: &[PathBuf]) -> Value {
    paths.iter().map(|each| path(each)).collect()
}

pub fn path_or_off(given: &Option<PathBuf>) -> Value {
    given.as_deref().map_or(json!("off"), path)
}

pub fn patterns(patterns: &[regex::Regex]) -> Value {
    patterns.iter().map(regex::Regex::as_str).collect()
}

pub fn seconds(time: Duration) -> Value {
    if time.subsec_nanos() == 0 { json!(time.as_secs()) } else { json!(time.as_secs_f64()) }
}

pub fn app(settings: &Settings) -> Value {
    match &settings.app {
        None => Value::Null,
        Some(AppSource::Installed(package)) => json!(package),
        Some(AppSource::Files(files)) if files.len() == 1 => path(&files[0]),
        Some(AppSource::Files(files)) => paths(files),
    }
}

pub fn device(settings: &Settings) -> Value {
    match &settings.device {
        DeviceChoice::TheOnlyOne => Value::Null,
        DeviceChoice::All => json!("all"),
        DeviceChoice::Named(names) if names.len() == 1 => json!(names[0]),
        DeviceChoice::Named(names) => json!(names),
    }
}

pub fn restart_every(settings: &Settings) -> Value {
    match settings.restart_every {
        Some(NEVER) => json!("off"),
        None if !matches!(settings.policy, PolicyName::Adaptive | PolicyName::Llm) => json!(100),
        events => json!(events),
    }
}

/// With none given, only the device can tell.
pub fn reset(settings: &Settings) -> Value {
    settings.reset.map_or(Value::Null, |reset: Reset| name_in(&RESETS, reset))
}

pub fn avoid(settings: &Settings) -> Value {
    let rule = |rule: &Avoid| json!({"widget": rule.widget, "activity": rule.activity, "when": rule.when});
    settings.avoid.iter().map(rule).collect()
}

pub fn weights(settings: &Settings) -> Value {
    let weights = &settings.weights;
    WEIGHTS.iter().map(|(name, kind)| (*name, kind.map_or(weights.check, |kind| weights.of(kind)))).collect()
}

pub fn agent(settings: &Settings) -> Value {
    if settings.use_agent { json!(settings.agent.as_deref().map(path)) } else { json!("off") }
}

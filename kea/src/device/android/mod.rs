//! The Android driver.

use std::path::PathBuf;

use super::{Driver, Fault, Listed, Opening, Server};
use crate::screen::Screen;
use crate::settings::Settings;

/// Whether this host has u2.jar to give to a device that lacks it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AgentStatus {
    Off,
    Ready(PathBuf),
    /// The cause and the cure.
    Missing(String),
}

pub fn agent_status(_settings: &Settings, _fetch: bool) -> AgentStatus {
    AgentStatus::Missing("not built yet".into())
}

pub(super) fn list(_: &Server) -> Result<Vec<Listed>, Fault> {
    Err(Fault::Fatal("not built yet".into()))
}

pub(super) fn open(_: Opening) -> Result<Box<dyn Driver>, Fault> {
    Err(Fault::Fatal("not built yet".into()))
}

pub(super) fn parse_dump(_: &str) -> Result<Screen, String> {
    Err("not built yet".into())
}

//! The devices that a server has.

use std::fmt;

use super::{Fault, Server, android, harmony};
use crate::settings::System;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    pub serial: String,
    pub state: State,
    /// Empty if the server does not say.
    pub model: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    Ready,
    Offline,
    Unauthorized,
    /// The server's own words, such as `recovery` or `no permissions`.
    Other(String),
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ready => "ready",
            Self::Offline => "offline",
            Self::Unauthorized => "unauthorized",
            Self::Other(words) => words,
        })
    }
}

impl Listed {
    /// Why it cannot be used, and the cure. `None` if it is ready.
    pub fn problem(&self) -> Option<String> {
        let cure = match &self.state {
            State::Ready => return None,
            State::Offline => "wait until it has booted, or plug it in or connect to it again",
            State::Unauthorized => "unlock it, and allow USB debugging in the prompt on its screen",
            State::Other(words) if words.starts_with("no permissions") => {
                "give your user access to it with a udev rule, and plug it in again"
            }
            State::Other(_) => "start it normally, and wait until it has booted",
        };
        let is = if matches!(self.state, State::Other(_)) { "is listed as" } else { "is" };
        Some(format!("device {} {is} {}; {cure}", self.serial, self.state))
    }
}

/// The devices of the user's own server, which is started if it is local and not running.
pub fn list(system: System) -> Result<Vec<Listed>, Fault> {
    list_at(&Server::find(system)?)
}

/// The devices of this server, by serial.
pub fn list_at(server: &Server) -> Result<Vec<Listed>, Fault> {
    server.start_if_absent()?;
    let mut listed = match server.system {
        System::Android => android::list(server)?,
        System::HarmonyOs => harmony::list(server)?,
    };
    listed.sort_by(|a, b| a.serial.cmp(&b.serial));
    Ok(listed)
}

//! What kea changes on a device, and how each change is undone.

use std::fmt;

use super::adb::Adb;
use super::agent::Agent;
use super::outputs;
use crate::device::Fault;
use crate::device::journal::Journal;
use crate::probe::quote;

/// What `settings get` prints for a setting that was never set.
const UNSET: &str = "null";

/// Where the device itself notes the path of an app that kea installs, in case kea is killed before it can ask.
pub const INSTALL_NOTE: &str = "/data/local/tmp/kea-installed";

/// Its text is its key in the journal.
#[derive(Clone, Copy)]
pub enum Change<'a> {
    /// A namespace and a key, such as `system user_rotation`. The journal has the earlier value.
    Setting(&'a str),
    /// A package that was not there before. The journal has its path, which changes if anybody installs it again.
    /// During the install it has none, and [`INSTALL_NOTE`] will.
    App(&'a str),
    /// A package, and a permission that it did not have.
    Permission(&'a str, &'a str),
    File(&'a str),
    Agent,
}

impl fmt::Display for Change<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Setting(name) => write!(f, "setting {name}"),
            Self::App(package) => write!(f, "app {package}"),
            Self::Permission(package, permission) => write!(f, "permission {package} {permission}"),
            Self::File(path) => write!(f, "file {path}"),
            Self::Agent => f.write_str("agent"),
        }
    }
}

impl<'a> Change<'a> {
    pub fn entry(self, before: &str) -> (String, String) {
        (self.to_string(), before.to_owned())
    }

    fn parse(key: &'a str) -> Option<Self> {
        Some(match key.split_once(' ').unwrap_or((key, "")) {
            ("setting", name) => Self::Setting(name),
            ("app", package) => Self::App(package),
            ("permission", rest) => {
                rest.split_once(' ').map(|(package, name)| Self::Permission(package, name))?
            }
            ("file", path) => Self::File(path),
            ("agent", _) => Self::Agent,
            _ => return None,
        })
    }
}

/// Undoes what the journal lists. Returns what is left, which stays listed if a later run might do better.
pub fn undo(adb: &Adb, journal: &mut Journal, agent: &mut Agent) -> Vec<String> {
    let mut left = Vec::new();
    // Keys are sorted, so the agent is first: it is an open door, and it could turn the display again.
    let mut entries = journal.changes().clone().into_iter();
    while let Some((key, before)) = entries.next() {
        let undone = match Change::parse(&key) {
            Some(change) => undo_one(adb, change, &before, agent),
            None => Ok(Some("this version of kea does not know how".to_owned())),
        };
        match undone {
            Ok(refusal) => {
                left.extend(refusal.map(|cause| format!("could not undo the change to {key}: {cause}")));
                left.extend(journal.forget(&key).err().map(|fault| fault.to_string()));
            }
            Err(fault) => {
                let keys: Vec<_> = [key].into_iter().chain(entries.by_ref().map(|(key, _)| key)).collect();
                left.push(format!("{fault}. The next run on it will put back: {}", keys.join(", ")));
            }
        }
    }
    left
}

/// Returns the device's reason if it refuses.
fn undo_one(adb: &Adb, change: Change, before: &str, agent: &mut Agent) -> Result<Option<String>, Fault> {
    let run = |command: String| {
        adb.shell(&command).map(|ran| (ran.status != 0).then(|| ran.output.trim().to_owned()))
    };
    match change {
        Change::Agent => {
            let stopped = agent.stop(adb);
            // A device that is away cannot be told from an agent that has stopped.
            adb.shell("true")?;
            Ok((!stopped)
                .then(|| "it still runs, and listens with no authentication; reboot the device".to_owned()))
        }
        Change::Setting(name) => {
            let name = name.split(' ').map(quote).collect::<Vec<_>>().join(" ");
            if before != UNSET {
                return run(format!("settings put {name} {}", quote(before)));
            }
            // The system goes on with the last scale that it saw, even once the setting is deleted.
            if name.ends_with("_scale") {
                run(format!("settings put {name} 1"))?;
            }
            run(format!("settings delete {name}"))
        }
        Change::App(package) => {
            let installed = if before.is_empty() { noted_path(adb)? } else { Some(before.to_owned()) };
            if installed.is_none() || path_of(adb, package)? != installed {
                return Ok(None);
            }
            let ran = adb.shell(&format!("pm uninstall {}", quote(package)))?;
            Ok(outputs::refusal(&ran.output).map(str::to_owned))
        }
        // It may be a permission that could not be granted either.
        Change::Permission(package, name) => {
            run(format!("pm revoke {} {}", quote(package), quote(name))).map(|_| None)
        }
        Change::File(path) => run(format!("rm -f {}", quote(path))),
    }
}

fn noted_path(adb: &Adb) -> Result<Option<String>, Fault> {
    let note = adb.shell(&format!("cat {INSTALL_NOTE}"))?.output;
    Ok(outputs::packages(&note).next().map(str::to_owned))
}

/// Where the app's base APK is, if it is installed.
pub fn path_of(adb: &Adb, package: &str) -> Result<Option<String>, Fault> {
    let command = format!("pm path {}", quote(package));
    let ran = adb.shell(&command)?;
    match outputs::packages(&ran.output).next() {
        Some(path) => Ok(Some(path.to_owned())),
        // An app must never be taken for absent, and later uninstalled, because the question failed.
        None if ran.output.contains("service") || ran.output.contains("Could not access") => {
            Err(adb.lost(&command, ran.output.trim()))
        }
        None => Ok(None),
    }
}

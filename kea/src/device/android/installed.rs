//! One user's copy of an app. Left to themselves, some commands act on user 0 and some on every user.

use super::adb::Adb;
use super::outputs::{self, PackageDump};
use crate::device::Fault;
use crate::probe::quote;

#[derive(Clone)]
pub struct Installed {
    pub package: String,
    pub user: u32,
    pub api: u32,
}

/// The user in front.
pub fn current_user(adb: &Adb) -> Result<u32, Fault> {
    if let Ok(user) = adb.shell("am get-current-user")?.output.trim().parse() {
        return Ok(user);
    }
    // Android 6 lacks that command.
    Ok(outputs::front_user(&adb.shell("dumpsys activity activities")?.output).unwrap_or(0))
}

impl Installed {
    /// How `am` and `pm` are told of it.
    pub fn arguments(&self) -> String {
        format!("--user {} {}", self.user, quote(&self.package))
    }

    /// Prints what [`outputs::apk_path`] reads. Android 6's `pm path` knows only user 0.
    pub fn path_command(&self) -> String {
        format!("pm {} {}", if self.api < 24 { "list packages -f" } else { "path" }, self.arguments())
    }

    /// Where the app's base APK is, if it is installed.
    pub fn path(&self, adb: &Adb) -> Result<Option<String>, Fault> {
        let command = self.path_command();
        let ran = adb.shell(&command)?;
        let mut complaints = ran.output.lines().filter(|line| !line.starts_with("package:"));
        let has_failed = complaints
            .any(|line| ["service", "Could not access", "Exception"].iter().any(|it| line.contains(it)));
        match outputs::apk_path(&ran.output, &self.package) {
            Some(path) => Ok(Some(path.to_owned())),
            // An app must never be taken for absent, and later uninstalled, because the question failed.
            None if has_failed => Err(adb.lost(&command, ran.output.trim())),
            None => Ok(None),
        }
    }

    pub fn dump(&self, adb: &Adb) -> Result<PackageDump, Fault> {
        let parse = |options: &str| {
            let command = format!("dumpsys package {options}{}", quote(&self.package));
            let ran = adb.shell(&command)?;
            if ran.output.starts_with("Can't find service") {
                return Err(adb.lost(&command, ran.output.trim()));
            }
            Ok(PackageDump::parse(&ran.output, &self.package, self.user))
        };
        // Android 6 shows the categories of filters only if asked.
        let detailed = if self.api < 24 { Some(parse("-f ")?) } else { None };
        detailed.filter(|dump| !dump.activities.is_empty()).map_or_else(|| parse(""), Ok)
    }

    pub fn stop(&self, adb: &Adb) -> Result<(), Fault> {
        let command = format!("am force-stop {}", self.arguments());
        let ran = adb.shell(&command)?;
        if ran.status == 0 { Ok(()) } else { Err(adb.lost(&command, ran.output.trim())) }
    }
}

//! How each change to an Android device is noted and undone.

use std::sync::LazyLock;

use regex::Regex;

use super::adb::Adb;
use super::installed::Installed;
use super::snapshot::Snapshots;
use super::u2::U2;
use super::{controls, outputs, permissions};
use crate::device::Fault;
use crate::device::change::Change;
use crate::device::clock::Clock;
use crate::device::journal::Journal;
use crate::probe::quote;

/// What `settings get` prints for a setting that was never set.
const UNSET: &str = "null";

/// Where the device itself notes the path of an app that kea installs, in case kea is killed before it can ask.
pub const INSTALL_NOTE: &str = "/data/local/tmp/kea-installed";

static SETTING_WRITES: LazyLock<Regex> = LazyLock::new(|| {
    let user = r"(?:--user\s+(\S+)\s+)?";
    Regex::new(&format!(
        r#"\bsettings\s+{user}(?:put|delete)\s+{user}['"]?(system|secure|global)['"]?\s+['"]?([\w.:-]+)"#
    ))
    .expect("this pattern is valid")
});

/// `words` are those that follow `settings`.
pub fn settings_command(user: u32, words: &str) -> String {
    format!("settings --user {user} {words}")
}

/// Notes the settings that a user's shell command is about to put or delete.
pub fn note_settings_in(
    script: &str,
    adb: &Adb,
    current_user: u32,
    journal: &mut Journal,
) -> Result<(), Fault> {
    for write in SETTING_WRITES.captures_iter(script) {
        let named = write.get(1).or(write.get(2)).and_then(|user| user.as_str().parse().ok());
        // All users share the global table.
        let user = named.filter(|_| &write[3] != "global").unwrap_or(current_user);
        let name = format!("{} {}", &write[3], &write[4]);
        let ran = adb.shell(&settings_command(user, &format!("get {name}")))?;
        if ran.status == 0 && !ran.output.contains("Exception") {
            let before = ran.output.strip_suffix('\n').unwrap_or(&ran.output).to_owned();
            journal.record([Change::Setting { name, user, before }])?;
        }
    }
    Ok(())
}

/// Undoes what the journal lists, and returns what is left.
pub fn undo(adb: &Adb, api: u32, journal: &mut Journal, clock: &dyn Clock) -> Vec<String> {
    journal.undo(|change| undo_one(adb, api, change, clock))
}

pub fn undo_one(adb: &Adb, api: u32, change: &Change, clock: &dyn Clock) -> Result<(), Fault> {
    let refused =
        |cause: Option<&str>| cause.map_or(Ok(()), |cause| Err(Fault::Unsupported(cause.to_owned())));
    let run = |command: String| {
        let ran = adb.shell(&command)?;
        refused((ran.status != 0).then(|| ran.output.trim()))
    };
    let installed = |package: &str, user: &u32| Installed { package: package.to_owned(), user: *user, api };
    match change {
        Change::Agent => {
            let stopped = U2::new(clock).stop(adb);
            // A device that is away cannot be told from an agent that has stopped.
            adb.shell("true")?;
            refused(
                (!stopped).then_some("it still runs, and listens with no authentication; reboot the device"),
            )
        }
        Change::Data { package, user, first_install, is_copied } => {
            Snapshots::of(installed(package, user)).put_back(adb, Some(first_install), *is_copied)
        }
        Change::Permissions { package, user, before } => {
            let left = permissions::put_back(adb, &installed(package, user), before)?;
            let cause = format!("the device refused {}; set that in the app's settings", left.join(", "));
            refused((!left.is_empty()).then_some(&cause))
        }
        Change::Setting { name, user, before } => {
            let name = name.split(' ').map(quote).collect::<Vec<_>>().join(" ");
            if before != UNSET {
                return run(settings_command(*user, &format!("put {name} {}", quote(before))));
            }
            // The system goes on with the last scale that it saw, even once the setting is deleted.
            if name.ends_with("_scale") {
                run(settings_command(*user, &format!("put {name} 1")))?;
            }
            run(settings_command(*user, &format!("delete {name}")))
        }
        Change::App { package, user, mark } => {
            let app = installed(package, user);
            let path = if mark.is_some() { mark.clone() } else { noted_path(adb, package)? };
            if path.is_none() || app.path(adb)? != path {
                return Ok(());
            }
            refused(outputs::refusal(&adb.shell(&format!("pm uninstall {}", app.arguments()))?.output))
        }
        Change::File { path } => run(format!("rm -f {}", quote(path))),
        // One that the app has put something in stays.
        Change::Folder { path } => adb.shell(&format!("rmdir {}", quote(path))).map(drop),
        Change::Radio { name } => run(format!("svc {} enable", quote(name))),
        Change::NightMode { before } => run(format!("cmd uimode night {}", quote(before))),
        Change::Locales { package, user, before } => {
            run(controls::locales_command(&installed(package, user), before))
        }
        Change::ScreenTimeout => refused(Some("it is a change to a HarmonyOS device")),
    }
}

fn noted_path(adb: &Adb, package: &str) -> Result<Option<String>, Fault> {
    let note = adb.shell(&format!("cat {INSTALL_NOTE}"))?.output;
    Ok(outputs::apk_path(&note, package).map(str::to_owned))
}

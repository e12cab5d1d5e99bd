//! Installs APKs. They are pushed and then given to `pm`, which works on every level.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use super::adb::Adb;
use super::changes::INSTALL_NOTE;
use super::installed::Installed;
use super::outputs::refusal;
use crate::device::Fault;
use crate::device::change::Change;
use crate::device::journal::Journal;

/// Android 6 compiles the whole app as it installs, and some phones ask their owner first.
const INSTALL_WITHIN: Duration = Duration::from_secs(300);

pub struct Options {
    /// Grants all the app's permissions.
    pub grants: bool,
    /// Has the device write [`INSTALL_NOTE`].
    pub notes_path: bool,
    /// Lets an older version replace a newer one, whose data it may not understand.
    pub downgrades: bool,
}

/// Replaces an app that is there, and keeps its data.
pub fn install(
    adb: &Adb,
    journal: &mut Journal,
    files: &[PathBuf],
    app: &Installed,
    Options { grants, notes_path, downgrades }: Options,
) -> Result<(), Fault> {
    let pushed: Vec<_> = (0..files.len()).map(|index| format!("/data/local/tmp/kea-{index}.apk")).collect();
    journal.record(pushed.iter().map(|path| Change::file(path)))?;
    files.iter().zip(&pushed).try_for_each(|(local, remote)| adb.push(local, remote))?;
    let run = |command: String| {
        let ran = adb.shell_within(&command, INSTALL_WITHIN).map_err(|error| adb.lost(&command, error))?;
        match refusal(&ran.output) {
            None => Ok(ran.output),
            Some(reason) => Err(Fault::Fatal(format!(
                "device {} refused to install {}: {reason}. {}",
                adb.serial(),
                files[0].display(),
                cure(reason, &app.package)
            ))),
        }
    };
    let pm = |arguments: String| run(format!("pm {arguments}"));
    let commit = |arguments: String| {
        if !notes_path {
            return pm(arguments);
        }
        // The system finishes an install even if kea is killed, and so must this shell.
        run(format!("trap '' HUP; pm {arguments} && {} >{INSTALL_NOTE}", app.path_command()))
    };
    let options = format!(
        "-r -t{}{} --user {}",
        if downgrades { " -d" } else { "" },
        if grants { " -g" } else { "" },
        app.user
    );
    if let [only] = &pushed[..] {
        commit(format!("install {options} {only}"))?;
    } else {
        let sizes: Vec<u64> =
            files.iter().map(|file| fs::metadata(file).map_or(0, |about| about.len())).collect();
        let created = pm(format!("install-create {options} -S {}", sizes.iter().sum::<u64>()))?;
        let session: String =
            created.rsplit('[').next().unwrap_or_default().chars().take_while(char::is_ascii_digit).collect();
        let written = pushed.iter().zip(sizes).enumerate().try_for_each(|(index, (path, size))| {
            pm(format!("install-write -S {size} {session} {index}.apk {path}")).map(drop)
        });
        if written.is_err() {
            let _ = pm(format!("install-abandon {session}"));
        }
        written?;
        commit(format!("install-commit {session}"))?;
    }
    Ok(())
}

pub fn cure(reason: &str, package: &str) -> String {
    let has = |codes: &[&str]| codes.iter().any(|code| reason.contains(code));
    if has(&["UPDATE_INCOMPATIBLE", "VERSION_DOWNGRADE", "ALREADY_EXISTS", "INCONSISTENT_CERTIFICATES"]) {
        return format!(
            "The device has a copy that this one cannot replace, and kea never removes an app that it did not \
             install. Run `adb uninstall {package}`, which erases its data, or set `app_path: {package}` to test that copy"
        );
    }
    let cure = if has(&["USER_RESTRICTED", "CANCELED_BY_USER", "ABORTED"]) {
        "Turn on \"Install via USB\" in the developer options, and accept the prompt on the device"
    } else if has(&["VERIFICATION"]) {
        "Turn off \"Verify apps over USB\" in the developer options"
    } else if has(&["INSUFFICIENT_STORAGE", "not enough space"]) {
        "Free some storage on the device"
    } else if has(&["NO_MATCHING_ABIS", "CPU_ABI_INCOMPATIBLE"]) {
        "Build the app for this device's processor, or use another device"
    } else if has(&["OLDER_SDK"]) {
        "Use a device with a later Android, or lower the app's minSdk"
    } else if has(&["DEPRECATED_SDK_VERSION"]) {
        "Raise the app's targetSdk, or install it with `adb install --bypass-low-target-sdk-block` and name its package"
    } else if has(&["MISSING_SPLIT"]) {
        "List the base APK and all its splits in `app_path`"
    } else if has(&["NO_CERTIFICATES"]) {
        "Sign the APK; a debug build is signed already"
    } else if has(&["INVALID_APK", "PARSE_FAILED"]) {
        "Build or download the APK again"
    } else {
        "Install it by hand, and set `app_path` to its package"
    };
    cure.to_owned()
}

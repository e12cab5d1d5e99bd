//! The app under test, on the device.

use std::io::ErrorKind;
use std::thread;
use std::time::{Duration, Instant};

use super::adb::Adb;
use super::changes::{Change, path_of};
use super::manifest::Manifest;
use super::outputs::{self, PackageDump};
use crate::device::journal::Journal;
use crate::device::{Fault, unknown_app};
use crate::probe::quote;

const LAUNCH_WITHIN: Duration = Duration::from_secs(20);
const KILL_WITHIN: Duration = Duration::from_secs(10);
const KILL_EVERY: Duration = Duration::from_millis(250);
/// As a launcher does: NEW_TASK and RESET_TASK_IF_NEEDED. Any other intent would stack a second activity.
const AS_ICON: &str = "-a android.intent.action.MAIN -c android.intent.category.LAUNCHER -f 0x10200000";

pub struct Package {
    pub manifest: Manifest,
    /// For the device's shell.
    quoted: String,
    api: u32,
    launcher: String,
    /// What to grant again after the data is cleared.
    granted: Vec<String>,
}

impl Package {
    /// `manifest` is what the app's file said, if kea has the file.
    pub fn find(adb: &Adb, api: u32, name: &str, manifest: Option<Manifest>) -> Result<Self, Fault> {
        let Some(path) = path_of(adb, name)? else {
            let listed = adb.shell("pm list packages")?.output;
            let installed: Vec<_> = outputs::packages(&listed).map(str::to_owned).collect();
            return Err(unknown_app(name, &installed, adb.serial()));
        };
        // Only the manifest lists every activity and process. Older devices have no `unzip`.
        let unzipped =
            || Manifest::parse(&adb.exec(&format!("unzip -p {} AndroidManifest.xml", quote(&path))).ok()?);
        let manifest = manifest.or_else(unzipped).filter(|manifest| manifest.package == name);
        let manifest =
            manifest.unwrap_or_else(|| Manifest { package: name.to_owned(), ..Manifest::default() });
        let mut package =
            Self { manifest, quoted: quote(name), api, launcher: String::new(), granted: Vec::new() };
        if package.manifest.activities.is_empty() {
            package.manifest.activities = package.dump(adb)?.activities;
        }
        package.find_launcher(adb)?;
        Ok(package)
    }

    fn dump(&self, adb: &Adb) -> Result<PackageDump, Fault> {
        let parse = |options: &str| {
            let ran = adb.shell(&format!("dumpsys package {options}{}", self.quoted))?;
            Ok(PackageDump::parse(&ran.output, &self.manifest.package))
        };
        // Android 6 shows the categories of filters only if asked.
        let detailed = if self.api < 24 { Some(parse("-f ")?) } else { None };
        detailed.filter(|dump| !dump.activities.is_empty()).map_or_else(|| parse(""), Ok)
    }

    /// The device is asked first: an app can turn its launchers on and off as it runs.
    fn find_launcher(&mut self, adb: &Adb) -> Result<(), Fault> {
        let name = &self.manifest.package;
        let resolved = adb.shell(&format!("cmd package resolve-activity --brief {}", self.quoted))?.output;
        let candidates = match outputs::resolved(&resolved) {
            Some((owner, class)) if owner == name => vec![class],
            _ if !self.manifest.launchers.is_empty() => self.manifest.launchers.clone(),
            _ => self.dump(adb)?.launchers,
        };
        // LeakCanary adds an icon of its own to debug builds.
        self.launcher = candidates.into_iter().min_by_key(|class| class.contains("leakcanary")).ok_or_else(|| {
            Fault::Fatal(format!(
                "{name} has no launcher activity, so kea cannot start it; name an app that has an icon, and not \
                 its test APK or a library"
            ))
        })?;
        Ok(())
    }

    pub fn launch(&mut self, adb: &Adb) -> Result<(), Fault> {
        if self.start(adb)?.is_none() {
            return Ok(());
        }
        self.find_launcher(adb)?;
        self.start(adb)?.map_or(Ok(()), |error| {
            Err(Fault::Fatal(format!(
                "cannot start {}: {error} Check that it is installed and enabled, and that its icon opens it",
                self.manifest.package
            )))
        })
    }

    /// Returns why the activity was not started.
    fn start(&self, adb: &Adb) -> Result<Option<String>, Fault> {
        let component = quote(&format!("{}/{}", self.manifest.package, self.launcher));
        let command = format!("am start -W {AS_ICON} -n {component}");
        match adb.shell_within(&command, LAUNCH_WITHIN) {
            Ok(ran) => match outputs::start_error(&ran.output) {
                None if ran.status != 0 => Err(adb.lost(&command, ran.output.trim())),
                error => Ok(error.map(str::to_owned)),
            },
            // It waits for a first frame, which an app that crashes or freezes as it starts never draws.
            Err(error) if error.kind() == ErrorKind::TimedOut => adb.shell("true").map(|_| None),
            Err(error) => Err(adb.lost(&command, error)),
        }
    }

    pub fn stop(&self, adb: &Adb) -> Result<(), Fault> {
        let command = format!("am force-stop {}", self.quoted);
        let ran = adb.shell(&command)?;
        if ran.status == 0 { Ok(()) } else { Err(adb.lost(&command, ran.output.trim())) }
    }

    /// `am kill` silently spares a process until its activities have stopped, so it is repeated.
    pub fn kill_in_background(&self, adb: &Adb) -> Result<(), Fault> {
        let began = Instant::now();
        let why = loop {
            match adb.shell(&format!("am kill {0}; pidof {0}", self.quoted))?.status {
                0 if began.elapsed() < KILL_WITHIN => thread::sleep(KILL_EVERY),
                0 => break "Android keeps the app's process alive, as it does for a foreground service",
                1 => return Ok(()),
                _ => break "the device has no `pidof`, to tell whether the app's process was killed",
            }
        };
        Err(Fault::Unsupported(why.to_owned()))
    }

    pub fn clear(&self, adb: &Adb) -> Result<(), Fault> {
        let command = format!("pm clear {}", self.quoted);
        match outputs::refusal(&adb.shell(&command)?.output) {
            None => adb.shell_all(&self.grants(&self.granted)).map(drop),
            Some(reason) if reason.contains("SecurityException") || reason == "Failed" => {
                Err(Fault::Fatal(format!(
                    "device {} refused to clear the data of {} ({}); turn on \"Disable permission monitoring\" or \
                 \"USB debugging (Security settings)\" in its developer options, or set `reset: restart`",
                    adb.serial(),
                    self.manifest.package,
                    reason.lines().find(|line| line.contains("SecurityException")).unwrap_or(reason)
                )))
            }
            Some(reason) => Err(adb.lost(&command, reason)),
        }
    }

    /// Grants what the app asks for. The dump does not say which permissions can be granted, so each is tried.
    pub fn grant_permissions(&mut self, adb: &Adb, mut journal: Option<&mut Journal>) -> Result<(), Fault> {
        let PackageDump { wanted_permissions, runtime_permissions, .. } = self.dump(adb)?;
        let change = |name| Change::Permission(&self.manifest.package, name);
        if let Some(journal) = &mut journal {
            journal.record(wanted_permissions.iter().map(|name| change(name).entry("")))?;
        }
        self.granted = runtime_permissions;
        for (name, ran) in wanted_permissions.iter().zip(adb.shell_all(&self.grants(&wanted_permissions))?) {
            if ran.status == 0 && ran.output.trim().is_empty() {
                self.granted.push(name.clone());
            } else if let Some(journal) = &mut journal {
                journal.forget(&change(name).to_string())?;
            }
        }
        Ok(())
    }

    fn grants(&self, permissions: &[String]) -> Vec<String> {
        permissions.iter().map(|name| format!("pm grant {} {}", self.quoted, quote(name))).collect()
    }
}

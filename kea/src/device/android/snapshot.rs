//! Copies of a debuggable app's data, which never leave the device.

use std::time::Duration;

use super::adb::Adb;
use super::archives::{Folders, NOT_WHOLE, SUMS};
use super::installed::Installed;
use super::permissions;
use crate::device::change::{Change, Grants};
use crate::device::journal::Journal;
use crate::device::{Fault, ShellOutput, Snapshot};
use crate::probe::quote;

const COPY_WITHIN: Duration = Duration::from_secs(600);

pub struct Snapshots {
    app: Installed,
    folders: Folders,
    /// Holds a folder for each copy.
    store: String,
    /// For each copy.
    permissions: [Grants; 2],
}

impl Snapshots {
    pub fn of(app: Installed) -> Self {
        let Installed { package, user, .. } = &app;
        // With no option `run-as` means user 0, and on Android 6 it has no option.
        let option = if *user == 0 { String::new() } else { format!(" --user {user}") };
        let folders = Folders {
            run_as: format!("run-as {}{option}", quote(package)),
            protected: format!("/data/user_de/{user}/{package}"),
            external: format!("/storage/emulated/{user}/Android/data/{package}"),
        };
        let store = format!("/data/local/tmp/kea-data-{user}-{package}");
        Self { app, folders, store, permissions: Default::default() }
    }

    fn copy(&self, which: Snapshot) -> String {
        let name = match which {
            Snapshot::Found => "found",
            Snapshot::Initialized => "initialized",
        };
        format!("{}/{name}", self.store)
    }

    /// The file whose presence says that the copy was finished.
    fn mark(&self) -> String {
        quote(&format!("{}/{SUMS}", self.copy(Snapshot::Found)))
    }

    fn run(&self, adb: &Adb, doing: &str, script: &str) -> Result<ShellOutput, Fault> {
        adb.shell_within(script, COPY_WITHIN).map_err(|error| adb.lost(doing, error))
    }

    /// Why kea cannot get at the app's files, if it cannot.
    fn obstacle(&self, adb: &Adb) -> Result<Option<String>, Fault> {
        let said = adb.shell(&self.folders.trial())?.output;
        Ok(if said.lines().any(|line| line == "kea") {
            None
        } else if said.contains("not debuggable") {
            Some("it is not debuggable; a debug build would be".to_owned())
        } else {
            Some(format!("`run-as` does not work for it on this device ({})", first_line(&said)))
        })
    }

    pub fn save(&mut self, adb: &Adb, journal: &mut Journal, which: Snapshot) -> Result<(), Fault> {
        if let Some(obstacle) = self.obstacle(adb)? {
            return Err(Fault::Unsupported(obstacle));
        }
        self.app.stop(adb)?;
        let dump = self.app.dump(adb)?;
        self.permissions[which as usize] = dump.permissions;
        if which == Snapshot::Initialized {
            return self.copy_data(adb, which);
        }
        let change = |is_copied| Change::Data {
            package: self.app.package.clone(),
            user: self.app.user,
            first_install: dump.first_install.clone(),
            is_copied,
        };
        // Another machine's run, or one that could not put it back, has left the only good copy.
        match self.put_back(adb, None, false) {
            Ok(()) => {}
            Err(Fault::Unsupported(cause)) => return Err(Fault::Fatal(format!("{cause}. Run kea again"))),
            Err(fault) => return Err(fault),
        }
        journal.replace(change(false))?;
        self.copy_data(adb, which)?;
        journal.replace(change(true))
    }

    fn copy_data(&self, adb: &Adb, which: Snapshot) -> Result<(), Fault> {
        let ran = self.run(adb, "copy the app's data", &self.folders.save(&self.copy(which)))?;
        if ran.status == 0 {
            return Ok(());
        }
        adb.shell(&format!("rm -rf {}", quote(&self.copy(which))))?;
        Err(Fault::Unsupported(format!("its data could not be copied ({})", first_line(&ran.output))))
    }

    pub fn restore(&self, adb: &Adb, which: Snapshot) -> Result<(), Fault> {
        self.restore_data(adb, which)?;
        permissions::put_back(adb, &self.app, &self.permissions[which as usize]).map(drop)
    }

    fn restore_data(&self, adb: &Adb, which: Snapshot) -> Result<(), Fault> {
        self.app.stop(adb)?;
        let (package, serial, copy) = (&self.app.package, adb.serial(), self.copy(which));
        let ran = self.run(adb, "put the app's data back", &self.folders.restore(&copy))?;
        match ran.status {
            0 => Ok(()),
            NOT_WHOLE => {
                Err(Fault::Unsupported(format!("the copy of the data of {package} is damaged or gone")))
            }
            // The shell was killed by a signal.
            129.. => Err(adb.lost("put the app's data back", first_line(&ran.output))),
            _ => Err(Fault::Fatal(format!(
                "cannot put the data of {package} back on device {serial} ({}). Its copy is safe in {}. If the device \
                 is full, free some storage; then run kea again before you use the app",
                first_line(&ran.output),
                self.copy(Snapshot::Found)
            ))),
        }
    }

    /// Leaves the data as it was found, and then removes the copies. An unfinished copy is of data that nothing has
    /// touched since. One that must not be restored is left on the device under another name.
    pub fn put_back(&self, adb: &Adb, first_install: Option<&str>, is_copied: bool) -> Result<(), Fault> {
        let store = quote(&self.store);
        if !is_copied && adb.shell(&format!("[ -e {} ]", self.mark()))?.status != 0 {
            return adb.shell(&format!("rm -rf {store}")).map(drop);
        }
        let obstacle = match first_install {
            Some(time) if self.app.dump(adb)?.first_install != time => {
                Some("the app has been removed since".to_owned())
            }
            _ => self.obstacle(adb)?,
        };
        // That one only takes room which this one may need.
        adb.shell(&format!("rm -rf {}", quote(&self.copy(Snapshot::Initialized))))?;
        match obstacle
            .map_or_else(|| self.restore_data(adb, Snapshot::Found), |it| Err(Fault::Unsupported(it)))
        {
            Ok(()) => self
                .run(adb, "remove the copy", &format!("sync; rm -f {}; rm -rf {store}", self.mark()))
                .map(drop),
            Err(Fault::Unsupported(cause)) => {
                let aside = format!("{}-{:08x}", self.store, rand::random::<u32>());
                let is_kept = adb.shell(&format!("mv {store} {}", quote(&aside)))?.status == 0;
                let place = if is_kept {
                    format!(". The copy was not restored, and stays in {aside}")
                } else {
                    String::new()
                };
                Err(Fault::Unsupported(format!("{cause}{place}")))
            }
            Err(fault) => Err(fault),
        }
    }
}

fn first_line(output: &str) -> &str {
    output.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or("it printed nothing")
}

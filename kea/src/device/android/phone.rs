//! The driver itself.

use std::time::{Duration, Instant};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::adb::Adb;
use super::agent::Agent;
use super::logcat::Watcher;
use super::package::Package;
use super::root::Known;
use super::u2::U2;
use super::{changes, outputs, stock, warnings};
use crate::device::change::Change;
use crate::device::clock::SharedClock;
use crate::device::journal::Journal;
use crate::device::lease::Lease;
use crate::device::{
    Controls, Crash, CrashSearch, DeviceInfo, Driver, Dump, Fault, Image, Input, Server, ShellOutput,
    Snapshot, Wait,
};
use crate::probe::quote;
use crate::screen::{Node, Screen};

const JPEG_QUALITY: u32 = 70;
const PNG_START: &[u8] = b"\x89PNG\r\n\x1a\n";

/// What reads the screen and sends inputs.
pub enum Automation {
    Agent(Box<Agent>),
    U2(Box<U2>),
    Stock,
}

impl Automation {
    pub fn u2(&mut self) -> Result<&mut U2, Fault> {
        match self {
            Self::U2(u2) => Ok(u2),
            _ => Err(Fault::Unsupported("u2.jar is not in use".to_owned())),
        }
    }
}

pub struct Phone {
    pub adb: Adb,
    pub server: Server,
    pub info: DeviceInfo,
    pub api: u32,
    /// The user who was in front at the start.
    pub user: u32,
    /// Whether settings are left as the run sets them.
    pub keeps_settings: bool,
    pub clock: SharedClock,
    pub known: Known,
    pub long_press: Duration,
    pub automation: Automation,
    /// Whether something has failed since the agent was started.
    pub doubts_agent: bool,
    pub package: Option<Package>,
    pub watcher: Option<Watcher>,
    /// The bytes of the last XML dump, and their screen.
    pub last_dump: Option<(Vec<u8>, Screen)>,
    /// What steps have changed since the last reset, each with whether the journal lists it for that reason alone.
    pub controlled: Vec<(Change, bool)>,
    pub journal: Journal,
    pub lease: Option<Lease>,
    pub closed: bool,
}

impl Phone {
    /// Notes a failure, so that recovery starts the agent afresh.
    fn noting<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        work(self).inspect_err(|fault| self.doubts_agent |= matches!(fault, Fault::Lost(_)))
    }

    fn with_package(
        &mut self,
        work: impl FnOnce(&mut Package, &Adb) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        work(self.package.as_mut().ok_or_else(no_app)?, &self.adb)
    }

    fn note_settings_in(&mut self, script: &str) -> Result<(), Fault> {
        if self.keeps_settings {
            return Ok(());
        }
        changes::note_settings_in(script, &self.adb, self.user, &mut self.journal)
    }

    /// `None` where the agent cannot take one.
    fn agent_screenshot(&mut self) -> Result<Option<Image>, Fault> {
        let encoded = match &mut self.automation {
            Automation::Agent(agent) => agent.screenshot(&self.adb)?,
            Automation::U2(_) => {
                self.call("takeScreenshot", json!([1, JPEG_QUALITY]))?.as_str().map(|it| it.lines().collect())
            }
            Automation::Stock => None,
        };
        let bytes = encoded.and_then(|text| BASE64_STANDARD.decode(text).ok());
        let image = |bytes: Vec<u8>| Image {
            extension: if bytes.starts_with(PNG_START) { "png" } else { "jpg" },
            bytes,
        };
        Ok(bytes.filter(|bytes| !bytes.is_empty()).map(image))
    }
}

pub fn no_app() -> Fault {
    Fault::Unsupported("no app is named".to_owned())
}

fn before_any_warning(dumps: Vec<Dump>) -> Vec<Dump> {
    dumps.into_iter().take_while(|dump| !warnings::shows(&dump.screen)).collect()
}

impl Driver for Phone {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn now(&self) -> Instant {
        self.clock.now()
    }

    fn wait(&mut self, time: Duration) -> Result<(), Fault> {
        self.clock.sleep(time);
        Ok(())
    }

    fn dump(&mut self) -> Result<Screen, Fault> {
        self.noting(Self::read_past_warnings)
    }

    fn send(&mut self, input: &Input) -> Result<(), Fault> {
        self.noting(|phone| phone.send_input(input))
    }

    fn watch(&mut self, wait: Wait) -> Result<Vec<Dump>, Fault> {
        self.noting(|phone| match &mut phone.automation {
            // Only a dump retries a blank screen, and agrees to a warning.
            Automation::Agent(agent) if agent.screen().is_some_and(|screen| !warnings::shows(screen)) => {
                agent.watch(&phone.adb, wait).map(before_any_warning)
            }
            _ => Ok(Vec::new()),
        })
    }

    fn send_and_watch(&mut self, input: &Input, wait: Wait) -> Result<(Instant, Vec<Dump>), Fault> {
        let (at, dumps) = self.noting(|phone| phone.send_and_wait(input, Some(wait)))?;
        Ok((at, before_any_warning(dumps)))
    }

    fn controls(&mut self) -> Result<&mut dyn Controls, Fault> {
        Ok(self)
    }

    fn launch(&mut self) -> Result<(), Fault> {
        self.with_package(|package, adb| package.launch(adb))?;
        // Some vendors do not log which process they start.
        if let (Some(package), Some(watcher)) = (&self.package, &mut self.watcher) {
            watcher.adopt(&package.pids(&self.adb)?);
        }
        Ok(())
    }

    fn stop(&mut self) -> Result<(), Fault> {
        self.with_package(|package, adb| package.installed.stop(adb))
    }

    fn kill_in_background(&mut self) -> Result<(), Fault> {
        self.with_package(|package, adb| package.kill_in_background(adb))
    }

    fn clear(&mut self) -> Result<(), Fault> {
        self.with_package(|package, adb| package.clear(adb))
    }

    fn save(&mut self, which: Snapshot) -> Result<(), Fault> {
        self.package.as_mut().ok_or_else(no_app)?.snapshots.save(&self.adb, &mut self.journal, which)
    }

    fn restore(&mut self, which: Snapshot) -> Result<(), Fault> {
        self.with_package(|package, adb| package.snapshots.restore(adb, which))
    }

    fn activity(&mut self) -> Result<Option<String>, Fault> {
        let front = outputs::front_activity(&self.adb.shell("dumpsys activity activities")?.output);
        let target = |alias: &String| self.package.as_ref()?.manifest.aliases.get(alias).cloned();
        Ok(front.map(|class| target(&class).unwrap_or(class)))
    }

    fn screenshot(&mut self) -> Result<Image, Fault> {
        if let Some(image) = self.noting(Self::agent_screenshot)? {
            return Ok(image);
        }
        // With several displays, a warning comes first.
        let mut bytes = self.adb.exec("screencap -p")?;
        match bytes.windows(PNG_START.len()).position(|window| window == PNG_START) {
            Some(start) => Ok(Image { bytes: bytes.split_off(start), extension: "png" }),
            None => Err(Fault::Unsupported(
                "the device gave no screenshot; the window may forbid them".to_owned(),
            )),
        }
    }

    fn take_toast(&mut self) -> Result<Option<String>, Fault> {
        self.noting(|phone| match &mut phone.automation {
            Automation::Agent(agent) => Ok(agent.toast.take()),
            Automation::U2(_) => {
                let Value::String(toast) = phone.call("getLastToast", json!([]))? else { return Ok(None) };
                phone.automation.u2()?.last_toast_time = Some(phone.clock.now());
                phone.call("clearLastToast", json!([])).map(|_| Some(toast))
            }
            Automation::Stock => Err(Fault::Unsupported(stock::NO_TOASTS.to_owned())),
        })
    }

    fn last_toast_time(&self) -> Option<Instant> {
        match &self.automation {
            Automation::Agent(agent) => agent.last_toast_time,
            Automation::U2(u2) => u2.last_toast_time,
            Automation::Stock => None,
        }
    }

    fn exact_text(&mut self, node: &Node) -> Result<String, Fault> {
        match self.automation {
            Automation::U2(_) => self.noting(|phone| phone.true_text(node)),
            _ => Ok(node.text().to_owned()),
        }
    }

    fn shell(&mut self, command: &str, within: Duration) -> Result<ShellOutput, Fault> {
        self.note_settings_in(command)?;
        self.adb.script(command, within)
    }

    fn interactive_command(&mut self, command: &str) -> Result<String, Fault> {
        self.note_settings_in(command)?;
        let program = quote(&self.server.program()?.to_string_lossy());
        let (socket, serial) = (quote(&format!("tcp:{}", self.server.address)), quote(self.adb.serial()));
        Ok(format!("env ADB_SERVER_SOCKET={socket} {program} -s {serial} shell {}", quote(command)))
    }

    fn take_crashes(&mut self, search: CrashSearch) -> Result<Vec<Crash>, Fault> {
        let (Some(package), Some(watcher)) = (&self.package, &mut self.watcher) else {
            return Ok(Vec::new());
        };
        watcher.take_crashes(&self.adb, search, || package.pids(&self.adb))
    }

    fn is_running(&mut self) -> Result<Option<bool>, Fault> {
        self.package.as_ref().map_or(Ok(None), |package| package.is_running(&self.adb))
    }

    fn take_log(&mut self) -> Vec<String> {
        self.watcher.as_mut().map(Watcher::take_lines).unwrap_or_default()
    }

    fn recover(&mut self, within: Duration, give_up: &dyn Fn() -> bool) -> Result<(), Fault> {
        self.keep_trying(within, give_up, |phone| phone.noting(|phone| phone.mend(give_up)))
    }

    fn close(&mut self) -> Vec<String> {
        if std::mem::replace(&mut self.closed, true) {
            return Vec::new();
        }
        self.watcher = None;
        if let Some(text) = self.automation.u2().ok().and_then(|u2| u2.clipboard.take())
            && !self.doubts_agent
        {
            let _ = self.call("setClipboard", json!(["", text]));
        }
        if let Automation::Agent(agent) = &mut self.automation {
            agent.stop(&self.adb);
        }
        let left = changes::undo(&self.adb, self.api, &mut self.journal, &*self.clock);
        self.automation = Automation::Stock;
        self.lease = None;
        left
    }
}

impl Drop for Phone {
    fn drop(&mut self) {
        self.close();
    }
}

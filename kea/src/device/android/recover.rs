//! Bringing a device back to where it can be driven.

use std::thread;
use std::time::{Duration, Instant};

use super::adb::{self, Adb};
use super::agent::{Agent, Starting};
use super::launch::NoStart;
use super::outputs;
use super::phone::{Automation, Phone};
use crate::device::{Fault, Input};
use crate::screen::{Key, Node, Screen, WindowKind};

const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);
/// Whoever stopped the server is probably starting it again.
const LEAVE_SERVER_FOR: Duration = Duration::from_secs(15);
const SYSTEM_PACKAGES: [&str; 2] = ["android", "com.android.systemui"];

pub fn occupied(adb: &Adb) -> Fault {
    Fault::Lost(format!(
        "another automation client, such as Appium, Maestro, uiautomator2 or an instrumented test, holds device \
         {}; stop it, or reboot the device",
        adb.serial()
    ))
}

impl Phone {
    /// Repeats `attempt` for as long as it fails in a way that time may mend.
    pub fn keep_trying<T>(
        &mut self,
        within: Duration,
        give_up: &dyn Fn() -> bool,
        mut attempt: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let (began, mut pause) = (Instant::now(), FIRST_PAUSE);
        loop {
            let cause = match attempt(self) {
                Err(Fault::Lost(cause)) => cause,
                ended => return ended,
            };
            if began.elapsed() >= within || give_up() {
                return Err(Fault::Fatal(self.absence().unwrap_or(cause)));
            }
            if began.elapsed() >= LEAVE_SERVER_FOR {
                // If that fails, the next attempt says that the server is away.
                let _ = self.server.start_if_absent();
            }
            thread::sleep(pause);
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    /// What the server says is wrong with the device.
    fn absence(&self) -> Option<String> {
        let serial = self.adb.serial();
        match adb::list(&self.server) {
            Err(fault) => Some(format!("device {serial} is lost: {fault}")),
            Ok(listed) => listed.iter().find(|device| device.serial == serial).map_or_else(
                || {
                    Some(format!(
                        "device {serial} is gone, and did not come back; check its cable, power or network"
                    ))
                },
                |device| device.problem(),
            ),
        }
    }

    pub fn mend(&mut self, give_up: &dyn Fn() -> bool) -> Result<(), Fault> {
        self.check_booted()?;
        if let Some(watcher) = &mut self.watcher {
            watcher.restart(&self.adb)?;
        }
        self.revive_automation(give_up).map_err(|refusal| match refusal {
            NoStart::Occupied => occupied(&self.adb),
            NoStart::Broken(cause) => self.adb.lost("start the agent", cause),
            NoStart::Fault(fault) => fault,
        })?;
        self.doubts_agent = false;
        self.unlock(&self.adb.shell("dumpsys window")?.output)?;
        let screen = self.read_screen().inspect_err(|_| {
            // The device works, so the page may be the cause: it hangs, never rests, or is too large.
            let _ = self.package.as_ref().map(|package| package.installed.stop(&self.adb));
        })?;
        self.dismiss_system_window(&screen)
    }

    fn revive_automation(&mut self, give_up: &dyn Fn() -> bool) -> Result<(), NoStart> {
        match &mut self.automation {
            Automation::Agent(agent) if self.doubts_agent || !agent.is_alive() => {
                agent.stop(&self.adb);
                let agent = Agent::start(Starting::new(&self.adb)?, self, give_up)?;
                self.automation = Automation::Agent(Box::new(agent));
            }
            Automation::U2(u2) => {
                let is_sound = !self.doubts_agent && u2.answers(&self.adb);
                if !is_sound {
                    u2.stop(&self.adb);
                    u2.start(&self.adb, give_up)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// adb answers long before the system does.
    pub fn check_booted(&self) -> Result<(), Fault> {
        match self.adb.shell("getprop sys.boot_completed")?.output.trim() {
            "1" => Ok(()),
            _ => Err(Fault::Lost(format!(
                "device {} has not finished booting; wait for it, or raise `device_timeout`",
                self.adb.serial()
            ))),
        }
    }

    /// `windows` is the output of `dumpsys window`.
    pub fn unlock(&mut self, windows: &str) -> Result<(), Fault> {
        if outputs::is_awake(windows) && !outputs::is_locked(windows) {
            return Ok(());
        }
        self.adb.shell("input keyevent 224")?;
        self.adb.shell("wm dismiss-keyguard")?;
        // Some devices go on saying that they are locked, so the screen has the last word.
        let is_system = |screen: Screen| {
            screen.nodes().next().is_some_and(|top| SYSTEM_PACKAGES.contains(&top.package()))
        };
        if outputs::is_locked(&self.adb.shell("dumpsys window")?.output)
            && self.read_screen().map_or(true, is_system)
        {
            return Err(Fault::Lost(format!(
                "device {} is locked; unlock it, and set its screen lock to None or Swipe, since kea knows no PIN",
                self.adb.serial()
            )));
        }
        Ok(())
    }

    /// Sends one input at most: a second might land on the app.
    fn dismiss_system_window(&mut self, screen: &Screen) -> Result<(), Fault> {
        let Some(front) = screen.front() else { return Ok(()) };
        let nodes = || front.nodes.clone().map(|position| screen.node(position));
        match front.kind {
            WindowKind::Alert => {
                let buttons = ["android:id/aerr_close", "android:id/button1"];
                let close = buttons.iter().find_map(|id| nodes().find(|node| node.id() == *id));
                match close.as_ref().and_then(Node::tap_point) {
                    Some(at) => self.send_input(&Input::Tap(at)),
                    None => self.send_input(&Input::Key(Key::Back)),
                }
            }
            WindowKind::Foreign if nodes().take(1).any(|top| SYSTEM_PACKAGES.contains(&top.package())) => {
                self.send_input(&Input::Key(Key::Back))
            }
            _ => Ok(()),
        }
    }
}

//! A driver that shows recorded screens, one after each input. An initializer fills its models on it without doing its
//! work in the app again.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::app::App;
use crate::device::{Controls, Crash, CrashSearch, DeviceInfo, Driver, Fault, Image, Input, ShellOutput};
use crate::screen::{Control, Node, Screen};

pub struct Playback {
    info: DeviceInfo,
    /// The last one stays.
    screens: VecDeque<Screen>,
    /// What a shell command does is in no snapshot, so it runs on the device.
    device: App,
    now: Instant,
}

impl Playback {
    pub fn new(screens: VecDeque<Screen>, device: App) -> Self {
        let info = device.lock().driver.info().clone();
        Self {
            info: DeviceInfo { has_virtual_clock: false, hints_look_like_text: false, ..info },
            screens,
            device,
            now: Instant::now(),
        }
    }

    fn advance(&mut self) {
        if self.screens.len() > 1 {
            self.screens.pop_front();
        }
    }
}

fn not_recorded<T>() -> Result<T, Fault> {
    Err(Fault::Unsupported("that was not recorded".to_owned()))
}

impl Driver for Playback {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn now(&self) -> Instant {
        self.now
    }

    fn wait(&mut self, time: Duration) -> Result<(), Fault> {
        self.now += time;
        Ok(())
    }

    fn dump(&mut self) -> Result<Screen, Fault> {
        self.screens.front().cloned().map_or_else(not_recorded, Ok)
    }

    fn send(&mut self, _: &Input) -> Result<(), Fault> {
        self.advance();
        Ok(())
    }

    fn controls(&mut self) -> Result<&mut dyn Controls, Fault> {
        Ok(self)
    }

    fn launch(&mut self) -> Result<(), Fault> {
        self.advance();
        Ok(())
    }

    fn stop(&mut self) -> Result<(), Fault> {
        Ok(())
    }

    fn clear(&mut self) -> Result<(), Fault> {
        not_recorded()
    }

    fn activity(&mut self) -> Result<Option<String>, Fault> {
        not_recorded()
    }

    fn screenshot(&mut self) -> Result<Image, Fault> {
        not_recorded()
    }

    fn take_toast(&mut self) -> Result<Option<String>, Fault> {
        not_recorded()
    }

    fn exact_text(&mut self, node: &Node) -> Result<String, Fault> {
        // Only the device knows which dots stand for an emoji.
        if node.text().contains("..") { not_recorded() } else { Ok(node.text().to_owned()) }
    }

    fn shell(&mut self, command: &str, within: Duration) -> Result<ShellOutput, Fault> {
        self.device.lock().driver.shell(command, within)
    }

    fn interactive_command(&mut self, _: &str) -> Result<String, Fault> {
        not_recorded()
    }

    fn take_crashes(&mut self, _: CrashSearch) -> Result<Vec<Crash>, Fault> {
        Ok(Vec::new())
    }

    fn take_log(&mut self) -> Vec<String> {
        Vec::new()
    }

    fn recover(&mut self, _: Duration, _: &dyn Fn() -> bool) -> Result<(), Fault> {
        Ok(())
    }

    fn close(&mut self) -> Vec<String> {
        Vec::new()
    }
}

impl Controls for Playback {
    fn apply(&mut self, _: &Control) -> Result<(), Fault> {
        self.advance();
        Ok(())
    }

    fn undo(&mut self) -> Result<(), Fault> {
        Ok(())
    }
}

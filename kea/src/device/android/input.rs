//! Handing an input to whatever drives the device.

use std::time::Instant;

use super::adb::Adb;
use super::keyboard;
use super::phone::{Automation, Phone};
use crate::device::{Dump, Fault, Input, Wait};
use crate::screen::{Key, Point};

/// From this level a field offers its action to the agent.
const FIELD_ACTION_API: u32 = 30;

impl Phone {
    pub fn send_input(&mut self, input: &Input) -> Result<(), Fault> {
        self.send_and_wait(input, None).map(drop)
    }

    /// Only kea's agent waits, and gives dumps.
    pub fn send_and_wait(
        &mut self,
        input: &Input,
        wait: Option<Wait>,
    ) -> Result<(Instant, Vec<Dump>), Fault> {
        let on_key =
            if matches!(input, Input::Key(Key::Search)) { self.action_key()?.map(Input::Tap) } else { None };
        let input = on_key.as_ref().unwrap_or(input);
        match &mut self.automation {
            Automation::Agent(agent) => return agent.send(&self.adb, input, wait),
            Automation::U2(_) => self.send_to_u2(input)?,
            Automation::Stock => self.send_by_commands(input)?,
        }
        Ok((self.clock.now(), Vec::new()))
    }

    /// Enter is a poor stand-in: up to Android 13 a listener is not told which action it is, and then it is told twice.
    fn action_key(&mut self) -> Result<Option<Point>, Fault> {
        let last = match &self.automation {
            Automation::Agent(agent) => agent.screen().filter(|_| self.api < FIELD_ACTION_API),
            _ => self.last_dump.as_ref().map(|(_, screen)| screen),
        };
        if last.and_then(keyboard::action_key).is_none() {
            return Ok(None);
        }
        // Where the keyboard has gone since, the tap would land on the app.
        Ok(keyboard::action_key(&self.read_screen()?))
    }
}

pub fn key_code(key: Key) -> u32 {
    match key {
        Key::Home => 3,
        Key::Back => 4,
        Key::VolumeUp => 24,
        Key::VolumeDown => 25,
        Key::Tab => 61,
        // KEYCODE_SEARCH would open the system's search.
        Key::Enter | Key::Search => 66,
        Key::Delete => 67,
        Key::Menu => 82,
        Key::Recents => 187,
    }
}

/// Up to Android 12 any device says the same, once, of a touch whose window changed under it. So this is `Lost`.
pub fn injection_refused(adb: &Adb) -> Fault {
    Fault::Lost(format!(
        "device {} does not let kea send input; turn on \"USB debugging (Security settings)\" or \"Disable \
         permission monitoring\" in its developer options",
        adb.serial()
    ))
}

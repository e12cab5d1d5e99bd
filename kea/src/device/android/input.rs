//! Touches, keys and turns.

use std::time::Duration;

use serde_json::{Value, json};

use super::adb::{Adb, TYPING};
use super::changes::settings_command;
use super::keyboard;
use super::phone::Phone;
use crate::device::{Fault, Input, ShellOutput};
use crate::screen::{Key, Orientation, Point};

/// Android asks for no least time, and the agent's own default is 100 ms.
const TAP_HOLD_MS: u64 = 10;
/// The agent sleeps this long after each move of a swipe.
const SHORTEST_STEP: Duration = Duration::from_millis(5);
const DRAG_STEPS: u32 = 40;
const DRAG_MS: u32 = 600;

/// Each move waits until the app has taken it, which it does once a frame. A display runs at its best while touched.
pub fn swipe_step(best_frame_rate: Option<u32>) -> Duration {
    best_frame_rate.map_or(SHORTEST_STEP, |rate| Duration::from_secs(1) / rate.clamp(60, 120))
}

impl Phone {
    pub fn send_input(&mut self, input: &Input) -> Result<(), Fault> {
        match input {
            Input::Tap(at) => self.tap(*at),
            Input::LongPress(Point { x, y }) => {
                let hold = self.long_press.as_millis();
                let stock = format!("input swipe {x} {y} {x} {y} {hold}");
                self.either("click", json!([x, y, hold]), self.long_press, &stock)
            }
            Input::Swipe { from, to, lasting } => {
                let steps = (lasting.as_nanos() / self.swipe_step.as_nanos()).max(2);
                let stock =
                    format!("input swipe {} {} {} {} {}", from.x, from.y, to.x, to.y, lasting.as_millis());
                self.either("swipe", json!([from.x, from.y, to.x, to.y, steps]), *lasting, &stock)
            }
            Input::Drag { .. } if self.agent.is_none() && self.api < 26 => {
                Err(Fault::Unsupported("before Android 8, dragging needs u2.jar".to_owned()))
            }
            Input::Drag { from, to } => {
                let stock = format!("input draganddrop {} {} {} {} {DRAG_MS}", from.x, from.y, to.x, to.y);
                self.either("drag", json!([from.x, from.y, to.x, to.y, DRAG_STEPS]), self.long_press, &stock)
            }
            Input::Strokes(_) => Err(Fault::Unsupported("this driver cannot make this gesture".to_owned())),
            Input::SetProgress { .. } => {
                Err(Fault::Unsupported("this driver cannot set a slider".to_owned()))
            }
            Input::SetText { field, at, text } => self.set_text(field, *at, text),
            Input::TypeText { field, text } => self.type_text(field.as_ref(), text),
            Input::Key(Key::Search) => self.press_action_key(),
            Input::Key(key) => self.press(*key),
            Input::Rotate(orientation) => self.rotate(*orientation),
            Input::OpenNotifications => {
                let stock = if self.api < 26 {
                    "service call statusbar 1"
                } else {
                    "cmd statusbar expand-notifications"
                };
                self.either("openNotification", json!([]), Duration::ZERO, stock)
            }
        }
    }

    pub fn tap(&mut self, Point { x, y }: Point) -> Result<(), Fault> {
        self.either("click", json!([x, y, TAP_HOLD_MS]), Duration::ZERO, &format!("input tap {x} {y}"))
    }

    /// Enter is a poor stand-in: up to Android 13 a listener is not told which action it is, and then it is told twice.
    fn press_action_key(&mut self) -> Result<(), Fault> {
        let was_shown =
            self.last_dump.as_ref().is_some_and(|(_, screen)| keyboard::action_key(screen).is_some());
        // Where the keyboard has gone since, the tap would land on the app.
        let key = if was_shown { keyboard::action_key(&self.read_screen()?) } else { None };
        match key {
            Some(at) => self.tap(at),
            None => self.press(Key::Search),
        }
    }

    /// By code, because the agent's named keys wait up to a second for the screen to change.
    pub fn press(&mut self, key: Key) -> Result<(), Fault> {
        let code = match key {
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
        };
        self.either("pressKeyCode", json!([code]), Duration::ZERO, &format!("input keyevent {code}"))
    }

    fn rotate(&mut self, orientation: Orientation) -> Result<(), Fault> {
        let (name, turns) = match orientation {
            Orientation::Portrait => ("natural", 0),
            Orientation::Landscape => ("left", 1),
        };
        if self.agent.is_some() {
            return self.call("setOrientation", json!([name])).map(drop);
        }
        // Turning the sensor off first would go to an old angle on the way.
        self.stock(&settings_command(self.user, &format!("put system user_rotation {turns}")))?;
        self.stock(&settings_command(self.user, "put system accelerometer_rotation 0"))
    }

    /// The agent's `false` is no failure: it also says so when the window that took the input has gone.
    fn either(&mut self, method: &str, params: Value, lasting: Duration, stock: &str) -> Result<(), Fault> {
        match &mut self.agent {
            Some(agent) => Ok(agent.call_lasting(&self.adb, method, params, lasting).map(drop)?),
            None => self.stock(stock),
        }
    }

    pub fn stock(&self, command: &str) -> Result<(), Fault> {
        let ran = self.adb.shell(command)?;
        if ran.output.contains("SecurityException") {
            Err(injection_refused(&self.adb))
        } else if ran.status != 0 || ran.output.contains("Exception") || ran.output.starts_with("Error") {
            Err(self.adb.lost(command, cause_of_failure(command, &ran)))
        } else {
            Ok(())
        }
    }
}

/// What `input text` prints may repeat the text, so only the class of its exception is told.
fn cause_of_failure(command: &str, ran: &ShellOutput) -> String {
    if !command.starts_with(TYPING) {
        return ran.output.lines().take(3).collect::<Vec<_>>().join(" ").trim().to_owned();
    }
    let is_class =
        |word: &&str| word.starts_with("java.") && word.ends_with("Exception") && !command.contains(word);
    let class = ran.output.lines().filter_map(|line| line.split(':').next()).find(is_class);
    class.map_or_else(|| format!("it ended with status {}", ran.status), str::to_owned)
}

/// Up to Android 12 any device says the same, once, of a touch whose window changed under it. So this is `Lost`.
pub fn injection_refused(adb: &Adb) -> Fault {
    Fault::Lost(format!(
        "device {} does not let kea send input; turn on \"USB debugging (Security settings)\" or \"Disable \
         permission monitoring\" in its developer options",
        adb.serial()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_to_type_does_not_repeat_the_text() {
        let cause = |output: &str| {
            cause_of_failure("input text hunter2", &ShellOutput { output: output.into(), status: 255 })
        };
        assert_eq!(
            cause("Exception occurred:\njava.lang.NullPointerException: hunter2"),
            "java.lang.NullPointerException"
        );
        assert_eq!(cause("Error: Invalid argument hunter2"), "it ended with status 255");
    }
}

//! Inputs, as `uitest uiInput` commands.

use std::time::Duration;

use super::display::{self, Display};
use super::shell::{QUICK, Shell, brief, types_text};
use crate::device::{Fault, Input};
use crate::probe::quote;
use crate::screen::{Flag, Key, Node, Point};

const CTRL_A: &str = "2072 2017";
const BACKSPACE: &str = "2055";
const MOVE_END: &str = "2082";
/// Each is a process on the device.
const MOST_BACKSPACES: usize = 500;
/// In pixels a second. Outside it, uitest crawls at 600.
const VELOCITY: (f64, f64) = (200.0, 40_000.0);

/// Sends inputs to one device.
pub(super) struct Sender<'a> {
    pub(super) shell: &'a Shell,
    pub(super) display: &'a mut Display,
    /// Whether uitest has the verb `text`.
    pub(super) can_type: bool,
}

impl Sender<'_> {
    pub(super) fn send(&mut self, input: &Input) -> Result<(), Fault> {
        let command = match input {
            Input::Tap(at) => format!("uitest uiInput click {}", point(*at)),
            Input::LongPress(at) => format!("uitest uiInput longClick {}", point(*at)),
            Input::Swipe { from, to, lasting } => swipe("swipe", *from, *to, *lasting),
            Input::Drag { from, to } => swipe("drag", *from, *to, Duration::from_millis(600)),
            Input::Strokes(_) => {
                return Err(Fault::Unsupported("uitest cannot make this gesture".to_owned()));
            }
            Input::SetProgress { .. } => {
                return Err(Fault::Unsupported("uitest cannot set a slider".to_owned()));
            }
            Input::Key(key) => key_event(key_code(*key)),
            Input::SetText { text, .. } | Input::TypeText { text, .. } if text.contains('\0') => {
                return Err(Fault::Unsupported("uitest cannot type a NUL character".to_owned()));
            }
            Input::SetText { field, at, text } => return self.set_text(field, *at, text),
            Input::TypeText { text, .. } if text.is_empty() => return Ok(()),
            Input::TypeText { text, .. } => return self.inject(&self.typing(text)),
            Input::OpenNotifications => {
                let screen =
                    self.display.last().cloned().map_or_else(|| self.display.dump(self.shell), Ok)?;
                // The right half of the edge opens the control centre.
                let (from, to) = (screen.bounds().at(0.25, 0.0), screen.bounds().at(0.25, 0.7));
                swipe("swipe", from, to, Duration::from_millis(300))
            }
            Input::Rotate(_) => {
                return Err(Fault::Unsupported("uitest cannot rotate the display".to_owned()));
            }
        };
        self.inject(&[command])
    }

    fn set_text(&mut self, field: &Node, at: Point, text: &str) -> Result<(), Fault> {
        if field.text().is_empty() {
            return self.inject(&[format!("uitest uiInput inputText {} {}", point(at), quote(text))]);
        }
        // Typing nothing is uitest's own way to tap and wait for the focus.
        let focus = (!field.is_focused()).then(|| format!("uitest uiInput inputText {} ''", point(at)));
        let clear = [key_event(CTRL_A), key_event(BACKSPACE)];
        let commands: Vec<_> = focus.into_iter().chain(clear).collect();
        // Not every field is known to obey Ctrl+A, so look at what is left.
        let output = self.inject_then(&commands, Some(&display::dump_command()))?;
        let screen = self.display.read(&output).or_else(|_| self.display.dump(self.shell))?;
        let focused = screen
            .content()
            .find(|widget| widget.flags.has(Flag::Focused) && widget.flags.has(Flag::Editable));
        let left = focused.map_or(0, |field| field.text.chars().count());
        if left > MOST_BACKSPACES {
            return Err(Fault::Unsupported(format!(
                "the field ignores Ctrl+A, and holds over {MOST_BACKSPACES} characters"
            )));
        }
        let mut commands: Vec<_> = (left > 0).then(|| key_event(MOVE_END)).into_iter().collect();
        commands.extend(std::iter::repeat_n(key_event(BACKSPACE), left));
        if !text.is_empty() {
            commands.extend(self.typing(text));
        }
        if commands.is_empty() { Ok(()) } else { self.inject(&commands) }
    }

    fn typing(&self, text: &str) -> Vec<String> {
        // The older verb must tap first. The status bar's corner leaves the focus and the cursor alone.
        let verb = if self.can_type { "text" } else { "inputText 1 1" };
        // uitest answers this word after a verb with its usage.
        let pieces = if text == "help" { vec!["he", "lp"] } else { vec![text] };
        pieces.into_iter().map(|piece| format!("uitest uiInput {verb} {}", quote(piece))).collect()
    }

    fn inject(&self, commands: &[String]) -> Result<(), Fault> {
        self.inject_then(commands, None).map(drop)
    }

    /// Runs the commands and then `dump` in one round trip, never repeated, and gives all their output.
    fn inject_then(&self, commands: &[String], dump: Option<&str>) -> Result<String, Fault> {
        // A dark screen drops input and still answers "No Error". Asking afterwards costs no round trip, and
        // little time, since the app is reacting meanwhile.
        let mut line = format!("{}; {}", commands.join(" && "), display::POWER_STATE);
        line.extend(dump.map(|dump| format!("; {dump}")));
        let whole = self.shell.run(&line, deadline(commands))?.output;
        let output = whole.split(display::DUMP_SAVED).next().unwrap_or_default();
        let serial = &self.shell.serial;
        if display::is_asleep(output) {
            return Err(Fault::Lost(format!("the screen of {serial} is off")));
        }
        // uitest exits with 0 when the injection fails.
        if output.matches("No Error").count() < commands.len() {
            return Err(Fault::Lost(format!("{serial} {}", refusal(&line, output))));
        }
        Ok(whole)
    }
}

fn refusal(command: &str, output: &str) -> String {
    if types_text(command) {
        return "refused to type a text".to_owned();
    }
    let said = output.split("-----").next().unwrap_or_default().replace("No Error", "");
    format!("refused an input: {}", brief(&said))
}

/// The uitest of 5.0 presses a key for each character, for 50 ms, however long the text is.
fn deadline(commands: &[String]) -> Duration {
    let longest = commands.iter().map(String::len).max().unwrap_or_default();
    QUICK + Duration::from_secs(commands.len() as u64) + Duration::from_millis(100 * longest as u64)
}

/// uitest refuses a coordinate of 0.
fn point(at: Point) -> String {
    format!("{} {}", at.x.max(1), at.y.max(1))
}

/// uitest takes a velocity where Android takes a duration.
pub(super) fn swipe(verb: &str, from: Point, to: Point, lasting: Duration) -> String {
    let distance = (f64::from(to.x) - f64::from(from.x)).hypot(f64::from(to.y) - f64::from(from.y));
    let velocity = (distance / lasting.as_secs_f64().max(0.02)).clamp(VELOCITY.0, VELOCITY.1);
    format!("uitest uiInput {verb} {} {} {velocity:.0}", point(from), point(to))
}

fn key_event(codes: &str) -> String {
    format!("uitest uiInput keyEvent {codes}")
}

fn key_code(key: Key) -> &'static str {
    match key {
        Key::Back => "Back",
        Key::Home => "Home",
        // A field submits on Enter, with whichever action it has.
        Key::Enter | Key::Search => "2054",
        Key::Menu => "2067",
        Key::Delete => BACKSPACE,
        Key::Tab => "2049",
        Key::VolumeUp => "16",
        Key::VolumeDown => "17",
        Key::Recents => "10011",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_has_time_to_be_typed_key_by_key() {
        let typing = format!("uitest uiInput inputText 1 1 {}", "a".repeat(2000));
        assert!(deadline(&[typing]) > Duration::from_millis(50) * 2000);
    }

    #[test]
    fn a_refusal_does_not_repeat_a_text() {
        for verb in ["text", "inputText 1 1"] {
            assert_eq!(
                refusal(&format!("uitest uiInput {verb} hunter2"), "Invalid: hunter2"),
                "refused to type a text"
            );
        }
        assert_eq!(refusal("uitest uiInput click 1 1", "Invalid"), "refused an input: Invalid");
    }

    #[test]
    fn a_swipe_stays_within_what_uitest_accepts() {
        let swipe =
            |y, ms| swipe("swipe", Point { x: 0, y: 0 }, Point { x: 0, y }, Duration::from_millis(ms));
        assert_eq!(swipe(1000, 250), "uitest uiInput swipe 1 1 1 1000 4000");
        assert!(swipe(10, 1000).ends_with(" 200") && swipe(2000, 0).ends_with(" 40000"));
    }
}

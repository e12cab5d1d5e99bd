//! Touches, keys, text and turns through Android's own commands.

use std::time::Duration;

use super::adb::TYPING;
use super::changes::settings_command;
use super::input::{injection_refused, key_code};
use super::phone::Phone;
use crate::device::{Fault, Input, ShellOutput, Stroke};
use crate::probe::quote;
use crate::screen::{Node, Orientation, Point};

pub const NO_UNICODE: &str =
    "Android's `input text` types only printable ASCII, and other text needs kea's agent";
pub const NO_TOASTS: &str = "Android's stock commands cannot see toasts, which need kea's agent";

const DRAG_MS: u32 = 600;
const KEY_MOVE_END: &str = "123";
const KEY_BACKSPACE: &str = "67";
const KEY_FORWARD_DELETE: &str = "112";
/// Even if each is a quote, this many fit in a command on Android 6.
const PER_COMMAND: usize = 500;
/// Android 6 shows a password as empty.
const LONGEST_HIDDEN_TEXT: usize = 64;
/// Shorter text is taken not to wrap.
const ONE_LINE: usize = 16;

impl Phone {
    pub fn send_by_commands(&self, input: &Input) -> Result<(), Fault> {
        let tap = |Point { x, y }: Point| format!("input tap {x} {y}");
        let swipe = |from: Point, to: Point, lasting: Duration| {
            format!("input swipe {} {} {} {} {}", from.x, from.y, to.x, to.y, lasting.as_millis())
        };
        let needs_agent = |what: &str| Err(Fault::Unsupported(format!("{what} needs kea's agent")));
        let commands = match input {
            Input::Tap(at) => vec![tap(*at)],
            Input::LongPress(at) => vec![swipe(*at, *at, self.long_press)],
            Input::Swipe { from, to, lasting } => vec![swipe(*from, *to, *lasting)],
            Input::Drag { .. } if self.api < 26 => return needs_agent("before Android 8, dragging"),
            Input::Drag { from, to } => {
                vec![format!("input draganddrop {} {} {} {} {DRAG_MS}", from.x, from.y, to.x, to.y)]
            }
            Input::Strokes(strokes) => match strokes[..] {
                [Stroke { from, to, lasting, .. }] => vec![swipe(from, to, lasting)],
                _ => return needs_agent("a double tap or a pinch"),
            },
            Input::SetProgress { .. } => return needs_agent("setting a slider"),
            Input::SetText { field, at, text } => {
                let focus = (!field.is_focused()).then(|| tap(*at));
                focus.into_iter().chain(erasing(field)).chain(typing(text)?).collect()
            }
            Input::TypeText { text, .. } => typing(text)?,
            Input::Key(key) => vec![format!("input keyevent {}", key_code(*key))],
            // Turning the sensor off first would go to an old angle on the way.
            Input::Rotate(to) => vec![
                settings_command(
                    self.user,
                    &format!("put system user_rotation {}", u8::from(*to == Orientation::Landscape)),
                ),
                settings_command(self.user, "put system accelerometer_rotation 0"),
            ],
            Input::OpenNotifications if self.api < 26 => vec!["service call statusbar 1".to_owned()],
            Input::OpenNotifications => vec!["cmd statusbar expand-notifications".to_owned()],
        };
        commands.iter().try_for_each(|command| self.stock(command))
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

/// The commands that empty a focused field.
pub fn erasing(field: &Node) -> Vec<String> {
    let text = field.text();
    let length = if field.is_password() && text.is_empty() {
        LONGEST_HIDDEN_TEXT
    } else {
        text.encode_utf16().count()
    };
    if length == 0 {
        return Vec::new();
    }
    let mut keys = vec![KEY_MOVE_END];
    keys.extend([KEY_BACKSPACE].repeat(length));
    // The End key goes only to the end of the cursor's line.
    if length > ONE_LINE || text.contains('\n') {
        keys.extend([KEY_FORWARD_DELETE].repeat(length));
    }
    keys.chunks(PER_COMMAND).map(|keys| format!("input keyevent {}", keys.join(" "))).collect()
}

/// The commands that type `text`. `input` reads `%s` as a space and has no escape, so the text is split there.
pub fn typing(mut text: &str) -> Result<Vec<String>, Fault> {
    if !text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return Err(Fault::Unsupported(NO_UNICODE.to_owned()));
    }
    let mut commands = Vec::new();
    while !text.is_empty() {
        let length = text.find("%s").map_or(text.len(), |at| at + 1).min(PER_COMMAND);
        commands.push(format!("input text {}", quote(&text[..length].replace(' ', "%s"))));
        text = &text[length..];
    }
    Ok(commands)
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

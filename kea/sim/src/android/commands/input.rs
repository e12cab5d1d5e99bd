//! `input`, and Android's key codes.

use std::time::Duration;

use crate::android::Android;
use crate::shell::Io;
use crate::timing::cost;
use crate::{Input, Key};

const SHIFT: i64 = 0x1;
const CONTROL: i64 = 0x1000;
const NAMES: [(&str, i32); 28] = [
    ("HOME", 3),
    ("BACK", 4),
    ("DPAD_UP", 19),
    ("DPAD_DOWN", 20),
    ("DPAD_LEFT", 21),
    ("DPAD_RIGHT", 22),
    ("DPAD_CENTER", 23),
    ("VOLUME_UP", 24),
    ("VOLUME_DOWN", 25),
    ("POWER", 26),
    ("CAMERA", 27),
    ("TAB", 61),
    ("SPACE", 62),
    ("ENTER", 66),
    ("DEL", 67),
    ("MENU", 82),
    ("NOTIFICATION", 83),
    ("SEARCH", 84),
    ("ESCAPE", 111),
    ("FORWARD_DEL", 112),
    ("CTRL_LEFT", 113),
    ("MOVE_HOME", 122),
    ("MOVE_END", 123),
    ("VOLUME_MUTE", 164),
    ("APP_SWITCH", 187),
    ("SLEEP", 223),
    ("WAKEUP", 224),
    ("PASTE", 279),
];

/// The code for a number, or for a name with or without `KEYCODE_`.
pub(in crate::android) fn key_code(name: &str) -> Option<i32> {
    name.parse().ok().or_else(|| match name.trim_start_matches("KEYCODE_").as_bytes() {
        &[digit @ b'0'..=b'9'] => Some(i32::from(digit - b'0') + 7),
        &[letter @ b'A'..=b'Z'] => Some(i32::from(letter - b'A') + 29),
        name => NAMES.iter().find(|(known, _)| known.as_bytes() == name).map(|(_, code)| *code),
    })
}

/// What a key does, with these modifier bits.
pub(in crate::android) fn key_input(code: i32, meta: i64) -> Input {
    let typed = |first: u8, from: i32| Input::Type(char::from(first + (code - from) as u8).into());
    Input::Key(match code {
        29 if meta & CONTROL != 0 => Key::SelectAll,
        50 if meta & CONTROL != 0 => Key::Paste,
        7..=16 => return typed(b'0', 7),
        29..=54 => return typed(if meta & SHIFT == 0 { b'a' } else { b'A' }, 29),
        62 => return typed(b' ', 62),
        83 => return Input::OpenNotifications,
        3 => Key::Home,
        4 => Key::Back,
        26 => Key::Power,
        61 => Key::Tab,
        66 => Key::Enter,
        67 => Key::Delete,
        82 => Key::Menu,
        187 => Key::Recents,
        223 => Key::Sleep,
        224 => Key::Wake,
        279 => Key::Paste,
        _ => Key::Other(code),
    })
}

impl Android {
    pub(super) fn input(&self, args: &[&str], io: &Io) -> i32 {
        self.take(cost::INPUT, self.device.clock.now());
        let args = match args {
            ["touchscreen" | "keyboard" | "touchpad" | "mouse" | "dpad", rest @ ..] => rest,
            _ => args,
        };
        let Some((&verb, args)) = args.split_first() else {
            return io.say("Usage: input [<source>] <command> [<arg>...]");
        };
        let thrown = |exception: &str| match self.api {
            31.. => io.fail(255, format!("\nException occurred while executing '{verb}':\n{exception}")),
            _ => io.fail(1, exception),
        };
        let numbers: Option<Vec<_>> =
            args.iter().map(|arg| arg.parse::<f32>().ok().map(|number| number as i32)).collect();
        let codes =
            || args.iter().filter(|arg| !arg.starts_with('-')).map(|name| key_code(name).unwrap_or(0));
        let input = match (verb, numbers.as_deref(), args) {
            ("tap", Some(&[x, y]), _) => Input::Touch { at: (x, y), hold_ms: 0 },
            ("swipe" | "draganddrop", Some(&[x, y, to_x, to_y, ref time @ ..]), _)
                if verb == "swipe" || self.api >= 26 =>
            {
                let ms = time.first().and_then(|ms| u64::try_from(*ms).ok()).unwrap_or(300);
                self.device.spend(Duration::from_millis(ms));
                let (from, to) = ((x, y), (to_x, to_y));
                if verb == "swipe" { Input::Swipe { from, to, ms } } else { Input::Drag { from, to } }
            }
            // One character that the virtual key map lacks, and nothing is typed.
            ("text", _, [text, ..]) if !text.chars().all(|c| matches!(c, ' '..='~' | '\n' | '\t')) => {
                return thrown("java.lang.NullPointerException: Attempt to get length of null array");
            }
            ("text", _, [text, ..]) => Input::Type(text.replace("%s", " ")),
            ("keyevent", _, [_, ..]) => {
                codes().for_each(|code| self.device.input(key_input(code, 0)));
                return 0;
            }
            ("keycombination", _, [_, _, ..]) if self.api >= 31 => {
                let control = self.api >= 33 && codes().any(|code| code == 113);
                key_input(codes().next_back().unwrap_or(0), if control { CONTROL } else { 0 })
            }
            ("tap" | "swipe" | "text" | "keyevent", ..) => {
                return thrown(&format!(
                    "java.lang.IllegalArgumentException: Invalid arguments for command: {verb}"
                ));
            }
            _ if self.api >= 31 => return io.fail(255, format!("Unknown command: {verb}")),
            _ => return io.fail(0, format!("Error: Unknown command: {verb}")),
        };
        self.device.input(input);
        0
    }
}

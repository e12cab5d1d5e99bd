//! `uitest uiInput`.

use std::time::Duration;

use super::system::{Reply, System, TIMEOUT_OVERRIDE};
use super::{Release, cost};
use crate::phone::WindowKind;
use crate::{Input, Key};

pub(super) const USAGE: &str = "USAGE : \n\
    dircFling <direction> [velocity] [stepLength]\n\
    click/doubleClick/longClick <x> <y>\n\
    swipe/drag <from_x> <from_y> <to_x> <to_y> [velocity]\n\
    fling <from_x> <from_y> <to_x> <to_y> [velocity] [stepLength]\n\
    keyEvent <keyID/Back/Home/Power>\n\
    keyEvent <keyID_0> <keyID_1> [keyID_2]\n\
    inputText <x> <y> <text>\n";
const MISSING: &str = "Missing parameter.";
const INVALID: &str = "Invalid parameters.";
const TOO_MANY: &str = " Too many parameters.";
const WRONG_COUNT: &str = "The number of parameters is incorrect.";
const BAD_POINT: &str = "Please confirm that the coordinate values are correct.";

const CLICK_MS: u64 = 100;
const LONG_CLICK_MS: u64 = 1500;
const DEFAULT_VELOCITY: i32 = 600;
const MAX_TYPED_BYTES: usize = 200;
/// A swipe that starts this near a side of the screen, in vp, is the system's Back gesture.
const EDGE: i32 = 12;

const SHIFT: [i32; 2] = [2047, 2048];
const CTRL: [i32; 2] = [2072, 2073];
const KEY_A: i32 = 2017;
const KEY_V: i32 = 2038;

type Point = (i32, i32);

/// What uitest makes of its arguments.
#[derive(Default)]
struct Plan<'a> {
    warning: &'static str,
    /// Each input, after the milliseconds that it takes to send.
    steps: Vec<(u64, Input)>,
    text: &'a str,
}

/// C's `atoi`: what is not a number is 0, and `12.5` is 12.
fn atoi(word: &str) -> i32 {
    let word = word.trim_start();
    let ends = |(at, c): &(usize, char)| !(c.is_ascii_digit() || *at == 0 && "+-".contains(*c));
    word[..word.char_indices().find(ends).map_or(word.len(), |(at, _)| at)].parse().unwrap_or(0)
}

fn point(x: &str, y: &str) -> Result<Point, &'static str> {
    Some((atoi(x), atoi(y))).filter(|(x, y)| *x > 0 && *y > 0).ok_or(BAD_POINT)
}

fn tap(at: Point, hold_ms: u64) -> (u64, Input) {
    (hold_ms, Input::Touch { at, hold_ms })
}

/// The last key of a chord, with the modifiers before it.
fn chord(codes: &[i32]) -> Input {
    let held = |modifier: [i32; 2]| codes.iter().any(|code| modifier.contains(code));
    let code = codes.iter().copied().rfind(|code| *code != 0).unwrap_or_default();
    let typed = |first: u8, base: i32| Input::Type(char::from(first + (code - base) as u8).into());
    Input::Key(match code {
        KEY_A if held(CTRL) => Key::SelectAll,
        KEY_V if held(CTRL) => Key::Paste,
        _ if held(CTRL) => Key::Other(code),
        KEY_A..=2042 => return typed(if held(SHIFT) { b'A' } else { b'a' }, KEY_A),
        2000..=2009 => return typed(b'0', 2000),
        2050 => return Input::Type(" ".into()),
        1 => Key::Home,
        2 => Key::Back,
        18 => Key::Power,
        2049 => Key::Tab,
        2054 | 2119 => Key::Enter,
        2055 => Key::Delete,
        2067 => Key::Menu,
        10011 => Key::Recents,
        _ => Key::Other(code),
    })
}

impl<'a> Plan<'a> {
    fn parse(args: &[&'a str], screen: Point, release: Release) -> Result<Self, &'static str> {
        let mut plan = Self::default();
        let (rest, excess) = match *args {
            [] | [_] => return Err(MISSING),
            [verb @ ("click" | "doubleClick" | "longClick"), x, y, ref rest @ ..] => {
                let hold = if verb == "longClick" { LONG_CLICK_MS } else { CLICK_MS };
                plan.steps.push(tap(point(x, y)?, hold));
                if verb == "doubleClick" {
                    plan.steps.push((200 + CLICK_MS, tap(point(x, y)?, CLICK_MS).1));
                }
                (rest, WRONG_COUNT)
            }
            [verb @ ("swipe" | "drag" | "fling"), x1, y1, x2, y2, ref rest @ ..] => {
                plan.stroke(point(x1, y1)?, point(x2, y2)?, rest.first(), verb == "drag");
                (rest.get(if verb == "fling" { 2 } else { 1 }..).unwrap_or_default(), TOO_MANY)
            }
            ["dircFling", direction, ref rest @ ..] => {
                // The finger starts on the side that is named, and so moves the other way.
                let (x, y) = (screen.0 / 2, screen.1 / 2);
                let starts = [(x - x / 2, y), (x + x / 2, y), (x, y - y / 2), (x, y + y / 2)];
                let from = starts.get(atoi(direction) as usize).ok_or("Illegal argument.")?;
                plan.stroke(*from, (x, y), rest.first(), false);
                (rest.get(2..).unwrap_or_default(), TOO_MANY)
            }
            ["keyEvent", name @ ("Home" | "Back" | "Power"), ref rest @ ..] => {
                let key = [("Home", Key::Home), ("Back", Key::Back)].into_iter().find(|key| key.0 == name);
                plan.steps.push((CLICK_MS, Input::Key(key.map_or(Key::Power, |key| key.1))));
                (rest, TOO_MANY)
            }
            ["keyEvent", first, ..] if atoi(first) != 0 => {
                let (codes, rest) = args[1..].split_at(args[1..].len().min(3));
                let codes: Vec<_> = codes.iter().map(|code| atoi(code)).collect();
                plan.steps.push((CLICK_MS, chord(&codes)));
                (rest, TOO_MANY)
            }
            ["inputText", x, y, text, ref rest @ ..] => {
                plan.steps.push(tap(point(x, y)?, CLICK_MS));
                plan.text = text;
                (rest, WRONG_COUNT)
            }
            ["text", text, ref rest @ ..] if release == Release::V6 => {
                plan.text = text;
                (rest, WRONG_COUNT)
            }
            ["click" | "doubleClick" | "longClick" | "inputText", ..] => return Err(WRONG_COUNT),
            ["swipe" | "drag" | "fling", ..] => return Err(MISSING),
            _ => return Err(INVALID),
        };
        if rest.is_empty() { Ok(plan) } else { Err(excess) }
    }

    fn stroke(&mut self, from: Point, to: Point, velocity: Option<&&str>, drags: bool) {
        let mut velocity = velocity.map_or(DEFAULT_VELOCITY, |word| atoi(word));
        if !(200..=40_000).contains(&velocity) {
            self.warning = "The swipe velocity out of range, the default value will be used. \n\n";
            velocity = DEFAULT_VELOCITY;
        }
        let distance = f64::from(to.0 - from.0).hypot(f64::from(to.1 - from.1)) as u64;
        let ms = distance * 1000 / velocity as u64;
        match (distance, drags) {
            (0, _) => {}
            (_, true) => self.steps.push((LONG_CLICK_MS + ms, Input::Drag { from, to })),
            (_, false) => self.steps.push((ms, Input::Swipe { from, to, ms })),
        }
    }
}

impl System {
    pub(super) fn ui_input(&self, args: &[&str]) -> Reply {
        if args.get(1) == Some(&"help") {
            return Reply::line(USAGE);
        }
        let screen = self.device.phone().size;
        let plan = match Plan::parse(args, screen, self.release) {
            Ok(plan) => plan,
            Err(reason) => return Reply::failure(format!("{reason} \n\n{USAGE}")),
        };
        self.device.spend(cost::UI_INPUT);
        let taps_first = !plan.steps.is_empty();
        for (ms, input) in plan.steps {
            self.send(ms, input);
        }
        if !plan.text.is_empty() {
            self.device.spend(Duration::from_millis(if taps_first { 500 } else { 0 }));
            self.type_text(plan.text);
        }
        if std::mem::take(&mut self.state().loses_reply) {
            self.connections.cut();
        }
        Reply::line(format!("{}No Error", plan.warning))
    }

    fn type_text(&self, text: &str) {
        let most = self.release.pick(usize::MAX, MAX_TYPED_BYTES);
        if text.len() <= most && text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
            let duration = 50 * text.len() as u64;
            if self.composes(text) {
                return self.device.spend(Duration::from_millis(duration));
            }
            self.send(duration, Input::Type(text.into()));
        } else {
            self.device.phone().clipboard = Some(text.into());
            self.send(CLICK_MS, Input::Key(Key::Paste));
        }
    }

    /// Gives a word to the keyboard, if that is in pinyin mode.
    fn composes(&self, text: &str) -> bool {
        let is_word = text.bytes().all(|byte| byte.is_ascii_alphabetic());
        is_word && self.state().pinyin.as_mut().map(|held| held.push_str(text)).is_some()
    }

    /// Shift alone switches the keyboard's language. Any other input drops the letters that it holds.
    fn tell_keyboard(&self, input: &Input) {
        let pinyin = &mut self.state().pinyin;
        let switches = matches!(input, Input::Key(Key::Other(code)) if SHIFT.contains(code));
        *pinyin = (pinyin.is_some() != switches).then(String::new);
    }

    fn send(&self, ms: u64, input: Input) {
        self.tell_keyboard(&input);
        self.device.spend(Duration::from_millis(ms));
        self.logs.tick();
        let was_locked = self.device.phone().is_locked();
        self.device.input(self.as_gesture(input));
        let mut phone = self.device.phone();
        // There is one override, and the lock screen takes it for its own short timeout.
        if was_locked && !phone.is_locked() {
            phone.settings.remove(TIMEOUT_OVERRIDE);
        }
    }

    /// The phone is navigated by gestures, and has no buttons at the bottom of its screen.
    fn as_gesture(&self, input: Input) -> Input {
        let mut phone = self.device.phone();
        let frame = phone.frame();
        let bar = frame.windows.iter().find(|window| window.kind == WindowKind::NavigationBar);
        let bar = bar.map(|bar| bar.root.bounds).unwrap_or_default();
        let edge = EDGE * frame.density / 160;
        let inwards = |from: Point, to: Point| {
            let moved = if from.0 < edge { to.0 - from.0 } else { from.0 - to.0 };
            !frame.screen.inset(edge, 0).contains(from) && moved > (to.1 - from.1).abs().max(4 * edge)
        };
        let nowhere = |at: Point| (at.0, frame.screen.bottom);
        match input {
            Input::Touch { at, hold_ms } if bar.contains(at) => Input::Touch { at: nowhere(at), hold_ms },
            Input::Swipe { from, to, ms } if bar.contains(from) => {
                if to.1 >= bar.top {
                    Input::Swipe { from: nowhere(from), to, ms }
                } else if phone.is_locked() {
                    Input::Swipe { from: (from.0, bar.top - 1), to, ms }
                } else {
                    Input::Key(Key::Home)
                }
            }
            Input::Swipe { from, to, .. } if frame.screen.contains(from) && inwards(from, to) => {
                Input::Key(Key::Back)
            }
            // Only Android's Menu key unlocks.
            Input::Key(Key::Menu) if phone.is_locked() => Input::Key(Key::Other(2067)),
            input => input,
        }
    }
}

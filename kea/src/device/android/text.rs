//! Putting text into fields, and reading it back unaltered.

use std::time::Duration;

use serde_json::{Value, json};

use super::agent::CallError;
use super::hierarchy::as_agent_dumps;
use super::keyboard;
use super::phone::Phone;
use crate::device::{Fault, Input};
use crate::probe::quote;
use crate::screen::{Key, Node, Point};

pub const NO_UNICODE: &str = "Android's `input text` types only printable ASCII, and other text needs u2.jar";

const MASK_CLASS: u32 = 0x10;
const MASK_FOCUSED: u32 = 0x2_0000;
const MASK_ID: u32 = 0x20_0000;
const MASK_INSTANCE: u32 = 0x100_0000;

const KEY_MOVE_END: &str = "123";
const KEY_BACKSPACE: &str = "67";
const KEY_FORWARD_DELETE: &str = "112";
/// Even if each is a quote, this many fit in a command on Android 6.
const PER_COMMAND: usize = 500;
/// Android 6 shows a password as empty.
const LONGEST_HIDDEN_TEXT: usize = 64;
/// Shorter text is taken not to wrap.
const ONE_LINE: usize = 16;
const FOCUS_TRIES: u32 = 10;
const FOCUS_PAUSE: Duration = Duration::from_millis(100);

impl Phone {
    pub fn set_text(&mut self, field: &Node, at: Point, text: &str) -> Result<(), Fault> {
        if self.agent.is_none() {
            let commands = typing(text)?;
            if !field.is_focused() {
                self.tap(at)?;
            }
            return erasing(field).iter().chain(&commands).try_for_each(|command| self.stock(command));
        }
        // Flutter drops the text of a field that lacks the focus, and still reports success.
        let needs_focus = !field.is_focused() && is_flutters(field);
        // The tap raises the keyboard, which can push fields off the screen and so renumber the rest. A field
        // that is known only by its number gets its text first.
        let taps_first = !field.is_focused() && twins(field).count() == 1;
        if taps_first {
            self.tap(at)?;
        }
        let was_set = !needs_focus && self.set_text_of(selector(field), text)?;
        if !field.is_focused() && !taps_first {
            self.tap(at)?;
        }
        if was_set || self.set_text_once_focused(field, text)? {
            return Ok(());
        }
        // If the keyboard has pushed the field out of the dump, closing it brings the field back.
        let screen = self.read_screen()?;
        let shows_field = screen.nodes().any(|node| node.is_focused() && node.is_editable());
        if keyboard::fills(&screen) || screen.has_keyboard() && !shows_field {
            self.send_input(&Input::Key(Key::Back))?;
            self.set_text_once_focused(field, text)?;
        }
        Ok(())
    }

    /// Flutter takes text only in a focused field, and a tap on a search bar may open the real field. Returns whether
    /// any took the focus. If none does, as when the tap opens a date picker, a person could have done no more.
    fn set_text_once_focused(&mut self, field: &Node, text: &str) -> Result<bool, Fault> {
        for _ in 0..FOCUS_TRIES {
            self.clock.sleep(FOCUS_PAUSE);
            let screen = self.read_screen()?;
            if keyboard::fills(&screen) {
                continue;
            }
            let had_focus = |node: &Node| {
                let is_same = |old: Node| old != *field && old.is_focused() && old.widget() == node.widget();
                field.screen().nodes().any(is_same)
            };
            let focused =
                screen.nodes().find(|node| node.is_focused() && node.is_editable() && !had_focus(node));
            let Some(focused) = focused else { continue };
            let by_focus =
                fields(json!({"className": focused.class(), "focused": true}), MASK_CLASS | MASK_FOCUSED, 0);
            if !self.set_text_of(by_focus, text)? {
                // It takes keys, but not the accessibility action.
                erasing(&focused).iter().try_for_each(|command| self.stock(command))?;
                self.type_text(None, text)?;
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// Returns whether a node took it. If none did, nothing has changed.
    fn set_text_of(&mut self, selector: Value, text: &str) -> Result<bool, Fault> {
        Ok(self.ask("setText", json!([selector, text]))? == true)
    }

    /// Null if no node matches.
    fn ask(&mut self, method: &str, params: Value) -> Result<Value, Fault> {
        match self.agent.as_mut().map(|agent| agent.call(&self.adb, method, params)) {
            None | Some(Err(CallError::NotFound)) => Ok(Value::Null),
            Some(result) => Ok(result?),
        }
    }

    pub fn type_text(&mut self, field: Option<&Node>, text: &str) -> Result<(), Fault> {
        match typing(text) {
            Ok(commands) => return commands.iter().try_for_each(|command| self.stock(command)),
            Err(unsupported) if self.agent.is_none() => return Err(unsupported),
            Err(_) => {}
        }
        // Setting the text is sure, but needs the text that is there. Pasting is not, and takes the clipboard.
        let is_readable = |field: &&Node| !field.is_password() && !self.info.hints_look_like_text;
        if let Some(field) = field.filter(is_readable) {
            let whole = self.true_text(field)? + text;
            if self.set_text_of(selector(field), &whole)? {
                return Ok(());
            }
        }
        if self.clipboard.is_none() {
            self.clipboard =
                Some(self.call("getClipboard", json!([]))?.as_str().unwrap_or_default().to_owned());
        }
        self.call("setClipboard", json!(["kea", text]))?;
        // Ctrl+V. Only the later jar has `pasteClipboard`, which sends the same.
        self.call("pressKeyCode", json!([50, 0x1000])).map(drop)
    }

    pub fn true_text(&mut self, node: &Node) -> Result<String, Fault> {
        let dumped = node.text();
        if !dumped.contains('.') || node.is_password() {
            return Ok(dumped.to_owned());
        }
        // The screen may have moved on, and then the answer is some other text.
        let answer = self.ask("getText", json!([selector(node)]))?;
        Ok(answer.as_str().filter(|text| as_agent_dumps(text) == dumped).unwrap_or(dumped).to_owned())
    }
}

/// Flutter's view is a plain frame with a tree of virtual views in it. Compose and web pages have a class of their own.
fn is_flutters(field: &Node) -> bool {
    let is_host =
        |node: Node| node.class() == "android.widget.FrameLayout" && node.id() != "android:id/content";
    field.ancestors().any(|node| node.class() == "android.view.View" && node.parent().is_some_and(is_host))
}

/// The nodes of its window that [`selector`] would match but for the number, itself included.
fn twins(node: &Node) -> impl Iterator<Item = Node> {
    let window = node.window().nodes.clone().map(|position| node.screen().node(position));
    window.filter(|other| other.class() == node.class() && (node.id().is_empty() || other.id() == node.id()))
}

fn selector(node: &Node) -> Value {
    let instance = twins(node).take_while(|twin| twin != node).count();
    match node.id() {
        "" => fields(json!({"className": node.class()}), MASK_CLASS, instance),
        id => fields(json!({"className": node.class(), "resourceId": id}), MASK_CLASS | MASK_ID, instance),
    }
}

/// With `instance` the agent counts in document order, as the dump does, and `setText` sends no tap of its own.
fn fields(mut selector: Value, mask: u32, instance: usize) -> Value {
    selector["mask"] = json!(mask | MASK_INSTANCE);
    selector["instance"] = json!(instance);
    selector["childOrSibling"] = json!([]);
    selector["childOrSiblingSelector"] = json!([]);
    selector
}

/// The commands that empty a focused field.
fn erasing(field: &Node) -> Vec<String> {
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
fn typing(mut text: &str) -> Result<Vec<String>, Fault> {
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

//! Putting text into fields through u2.jar, and reading it back unaltered.

use std::time::Duration;

use serde_json::{Value, json};

use super::CallError;
use crate::device::android::hierarchy::as_u2_dumps;
use crate::device::android::keyboard;
use crate::device::android::phone::Phone;
use crate::device::android::stock::{erasing, typing};
use crate::device::{Fault, Input};
use crate::screen::{Key, Node, Point};

const MASK_CLASS: u32 = 0x10;
const MASK_FOCUSED: u32 = 0x2_0000;
const MASK_ID: u32 = 0x20_0000;
const MASK_INSTANCE: u32 = 0x100_0000;

const FOCUS_TRIES: u32 = 10;
const FOCUS_PAUSE: Duration = Duration::from_millis(100);

impl Phone {
    pub(super) fn set_text(&mut self, field: &Node, at: Point, text: &str) -> Result<(), Fault> {
        // Flutter drops the text of a field that lacks the focus, and still reports success.
        let needs_focus = !field.is_focused() && is_flutters(field);
        // The tap raises the keyboard, which can push fields off the screen and so renumber the rest. A field
        // that is known only by its number gets its text first.
        let taps_first = !field.is_focused() && twins(field).count() == 1;
        if taps_first {
            self.send_to_u2(&Input::Tap(at))?;
        }
        let was_set = !needs_focus && self.set_text_of(selector(field), text)?;
        if !field.is_focused() && !taps_first {
            self.send_to_u2(&Input::Tap(at))?;
        }
        if was_set || self.set_text_once_focused(field, text)? {
            return Ok(());
        }
        // If the keyboard has pushed the field out of the dump, closing it brings the field back.
        let screen = self.read_screen()?;
        let shows_field = screen.nodes().any(|node| node.is_focused() && node.is_editable());
        if keyboard::fills(&screen) || screen.has_keyboard() && !shows_field {
            self.send_to_u2(&Input::Key(Key::Back))?;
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
        match self.automation.u2()?.call(&self.adb, method, params) {
            Err(CallError::NotFound) => Ok(Value::Null),
            result => Ok(result?),
        }
    }

    pub(super) fn type_text(&mut self, field: Option<&Node>, text: &str) -> Result<(), Fault> {
        if let Ok(commands) = typing(text) {
            return commands.iter().try_for_each(|command| self.stock(command));
        }
        // Setting the text is sure, but needs the text that is there. Pasting is not, and takes the clipboard.
        let is_readable = |field: &&Node| !field.is_password() && !self.info.hints_look_like_text;
        if let Some(field) = field.filter(is_readable) {
            let whole = self.true_text(field)? + text;
            if self.set_text_of(selector(field), &whole)? {
                return Ok(());
            }
        }
        if self.automation.u2()?.clipboard.is_none() {
            let copied = self.call("getClipboard", json!([]))?;
            self.automation.u2()?.clipboard = Some(copied.as_str().unwrap_or_default().to_owned());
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
        Ok(answer.as_str().filter(|text| as_u2_dumps(text) == dumped).unwrap_or(dumped).to_owned())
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

/// With `instance` u2.jar counts in document order, as the dump does, and `setText` sends no tap of its own.
fn fields(mut selector: Value, mask: u32, instance: usize) -> Value {
    selector["mask"] = json!(mask | MASK_INSTANCE);
    selector["instance"] = json!(instance);
    selector["childOrSibling"] = json!([]);
    selector["childOrSiblingSelector"] = json!([]);
    selector
}

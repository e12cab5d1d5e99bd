//! What touches and keys do.

use std::sync::Arc;
use std::time::Duration;

use super::{Address, Frame, Panel, Pending, Phone, View, Window, WindowKind};
use crate::widget::Role;
use crate::{Direction, Event, Quirk};

const KEYBOARD_RISES_IN: Duration = Duration::from_millis(300);
const LOG_LENGTH: usize = 10_000;
/// A finger that moves less than this, in dp, has not moved.
const SLOP: i32 = 8;
/// A swipe faster than this, in dp a second, flings a list.
const FLING_SPEED: i64 = 5000;

/// Something that a phone was sent. Points are pixels of the current rotation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Input {
    /// A finger down and up again. A long hold is a long press.
    Touch {
        at: (i32, i32),
        hold_ms: u64,
    },
    /// A finger that moves. One that hardly moves is a touch.
    Swipe {
        from: (i32, i32),
        to: (i32, i32),
        ms: u64,
    },
    /// A long press, and then a move.
    Drag {
        from: (i32, i32),
        to: (i32, i32),
    },
    /// One of the fingers of a pinch, which no simulated widget takes.
    SeveralFingers {
        from: (i32, i32),
        to: (i32, i32),
    },
    /// A slider is set, as accessibility services do. It is named as a field is.
    SetProgress {
        slider: (String, usize),
        percent: u8,
    },
    Key(Key),
    /// Text typed or pasted into the field that has the focus.
    Type(String),
    /// The whole text of a field is replaced, as accessibility services do. The field is named by
    /// the id and key of its events.
    SetText {
        field: (String, usize),
        text: String,
    },
    /// A turn of the screen, to this many quarter turns.
    Rotate(u8),
    OpenNotifications,
}

/// A key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Key {
    Back,
    Home,
    Menu,
    Recents,
    Enter,
    /// The action of the field that has the focus, as the keyboard's own key.
    Action,
    Tab,
    /// Deletes the last character, or the selection.
    Delete,
    SelectAll,
    Paste,
    Power,
    Wake,
    Sleep,
    /// One that does nothing here, by its code.
    Other(i32),
}

/// An input, and where it landed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Received {
    /// What was sent.
    pub input: Input,
    /// The package of the window that got it, or nothing if none did.
    pub package: String,
    /// For a touch, the id of the widget that took it, if any.
    pub widget: String,
}

fn takes_touch(view: &View) -> bool {
    view.flags.clickable || view.flags.long_clickable || view.flags.listens || view.role == Role::Slider
}

/// The window that gets a touch: the top one under it, or else the modal one that it is outside of.
fn window_at(frame: &Frame, point: (i32, i32)) -> Option<&Arc<Window>> {
    let under = frame.reachable().rfind(|window| window.root.bounds.contains(point));
    if under.is_none() && frame.screen.contains(point) { frame.active() } else { under }
}

impl Phone {
    pub(super) fn apply(&mut self, input: Input) {
        if let Some(hung) = self.front_mut().filter(|app| app.hung) {
            let (package, queues) =
                (hung.manifest.package.clone(), std::mem::replace(&mut hung.owes_input, true));
            // Before Android 11 the wait starts only for an input that queues behind another.
            if queues || self.api >= 30 {
                self.time_hang(&package);
            }
        }
        let frame = self.frame();
        let point = match input {
            Input::Touch { at: point, .. }
            | Input::Swipe { from: point, .. }
            | Input::Drag { from: point, .. } => Some(point),
            _ => None,
        };
        let window = point.map_or(frame.active(), |point| window_at(&frame, point));
        let touched = point.zip(window).and_then(|(point, window)| window.root.hit(point, &takes_touch));
        match (&input, window) {
            (Input::Key(Key::Enter), _)
                if self.quirks.contains(&Quirk::ActionKey)
                    && frame.focused_field().is_some_and(|field| !field.flags.multiline) =>
            {
                // The listener gets `IME_NULL`; from Android 14 it gets the action at key down and again at key up.
                if self.api >= 34 {
                    self.press(Key::Enter, &frame);
                    self.press(Key::Enter, &frame);
                }
            }
            (Input::Key(key), _) => self.press(*key, &frame),
            (Input::Rotate(turns), _) => {
                self.wanted_rotation = turns % 4;
                self.follow_rotation();
            }
            (_, None) => {}
            (&Input::Touch { at, hold_ms }, Some(window)) => self.touch(window, at, hold_ms),
            (&Input::Swipe { from, to, ms }, Some(window)) => self.swipe(window, from, to, ms),
            (&Input::Drag { from, to }, Some(window)) => self.drag(window, from, to),
            (Input::Type(text), _) => self.type_text(text, &frame),
            (Input::SetText { field, text }, Some(window)) => {
                // The keyboard may have pushed it out of sight.
                let has_focus = window.kind.belongs_to_app()
                    && self.front().is_some_and(|app| app.focus.as_ref() == Some(field));
                if window.root.field(field).map_or(has_focus, |view| !view.flags.disabled) {
                    self.set_text(field, text);
                }
            }
            (Input::SetProgress { slider, percent }, Some(window)) => {
                if window.root.walk().any(|view| view.address == *slider && !view.flags.disabled) {
                    self.send_to_front(Event::Slide { id: &slider.0, key: slider.1, percent: *percent });
                }
            }
            (Input::SeveralFingers { .. }, _) => {}
            (Input::OpenNotifications, _) => self.open_panel(Panel::Shade),
        }
        if self.input_log.len() == LOG_LENGTH {
            self.input_log.pop_front();
        }
        self.input_log.push_back(Received {
            input,
            package: window.map(|window| window.package.clone()).unwrap_or_default(),
            widget: touched.map(|view| view.address.0.clone()).unwrap_or_default(),
        });
    }

    /// How long a hold is a long press.
    pub fn long_press_ms(&self) -> u64 {
        if self.api >= 30 { 400 } else { 500 }
    }

    fn touch(&mut self, window: &Window, at: (i32, i32), hold_ms: u64) {
        if !window.root.bounds.contains(at) {
            return self.dismiss(window.kind, false);
        }
        let Some(view) = window.root.hit(at, &takes_touch).filter(|view| !view.flags.disabled) else {
            return;
        };
        let (id, key) = (view.address.0.as_str(), view.address.1);
        if !window.kind.belongs_to_app() {
            self.click_system(window.kind, id, key);
        } else if view.role == Role::Field {
            self.front_mut().into_iter().for_each(|app| app.focus = Some(view.address.clone()));
            self.all_selected = false;
            if self.quirks.contains(&Quirk::LateKeyboard) {
                self.schedule_in(self.profile.scale(KEYBOARD_RISES_IN), Pending::Keyboard);
            } else {
                self.keyboard = true;
            }
            self.send_to_front(Event::Click { id, key });
        } else if view.role == Role::Slider {
            self.slide(view, at.0);
        } else if hold_ms >= self.long_press_ms() && (view.flags.long_clickable || view.flags.listens) {
            self.send_to_front(Event::LongClick { id, key });
        } else if view.flags.clickable || view.flags.listens {
            self.send_to_front(Event::Click { id, key });
        }
    }

    fn slide(&mut self, slider: &View, x: i32) {
        let along = i64::from(x - slider.whole.left) * 100 / i64::from(slider.whole.width().max(1));
        let (id, key) = &slider.address;
        self.send_to_front(Event::Slide { id, key: *key, percent: along.clamp(0, 100) as u8 });
    }

    fn swipe(&mut self, window: &Window, from: (i32, i32), to: (i32, i32), ms: u64) {
        let limit = |from: i32, to: i32| to.saturating_sub(from).clamp(-100_000, 100_000);
        let (dx, dy) = (limit(from.0, to.0), limit(from.1, to.1));
        let slop = SLOP * self.density / 160;
        if dx.abs().max(dy.abs()) < slop {
            return self.touch(window, from, ms);
        }
        let sideways = dx.abs() > dy.abs();
        let (moved, direction) = if sideways {
            (dx, if dx < 0 { Direction::Left } else { Direction::Right })
        } else {
            (dy, if dy < 0 { Direction::Up } else { Direction::Down })
        };
        match (window.kind, direction) {
            (WindowKind::StatusBar, Direction::Down) => return self.open_panel(Panel::Shade),
            (WindowKind::Shade, Direction::Up) => return self.panel = None,
            (WindowKind::LockScreen, _) => return self.unlock(),
            (kind, _) if !kind.belongs_to_app() => return,
            _ if !window.root.bounds.contains(from) => return self.dismiss(window.kind, false),
            _ => {}
        }
        let scrolls = |view: &View| {
            let can_move = if moved < 0 { view.scroll.0 < view.scroll.1 } else { view.scroll.0 > 0 };
            can_move && sideways == (view.role == Role::HorizontalList)
        };
        let swipes = |view: &View| view.flags.swipeable || sideways && view.role == Role::Slider;
        let view = if sideways {
            window.root.hit(from, &|view| scrolls(view) || swipes(view))
        } else {
            window.root.hit(from, &scrolls).or_else(|| window.root.hit(from, &swipes))
        };
        match view.filter(|view| !view.flags.disabled) {
            Some(list) if scrolls(list) => {
                let speed =
                    i64::from(moved.abs()) * 160_000 / i64::from(self.density) / ms.clamp(1, 60_000) as i64;
                let distance = (moved - slop * moved.signum()) * if speed > FLING_SPEED { 3 } else { 1 };
                if let Some(activity) = self.front_mut().and_then(|app| app.activities.last_mut()) {
                    activity
                        .scroll
                        .insert(list.address.clone(), (list.scroll.0 - distance).clamp(0, list.scroll.1));
                }
            }
            Some(slider) if slider.role == Role::Slider => self.slide(slider, from.0 + dx),
            Some(View { address: (id, key), .. }) => {
                self.send_to_front(Event::Swipe { id, key: *key, direction })
            }
            None => {}
        }
    }

    fn drag(&mut self, window: &Window, from: (i32, i32), to: (i32, i32)) {
        let dragged = window.root.hit(from, &|view| view.flags.draggable);
        let onto = window.root.hit(to, &|view| view.flags.draggable);
        let onto = onto.or_else(|| window.root.hit(to, &|view| !view.address.0.is_empty()));
        match (dragged, onto) {
            (Some(View { address: (id, key), .. }), Some(View { address: (onto_id, onto_key), .. })) => {
                self.send_to_front(Event::Drag { id, key: *key, onto_id, onto_key: *onto_key });
            }
            (Some(_), None) => {}
            _ if window.root.hit(from, &|view| view.flags.long_clickable).is_some() => {
                self.touch(window, from, self.long_press_ms());
            }
            _ => self.swipe(window, from, to, 2000),
        }
    }

    pub(super) fn press(&mut self, key: Key, frame: &Frame) {
        let field = frame.focused_field();
        match key {
            Key::Power => self.set_screen_on(!self.screen_on),
            Key::Wake => self.set_screen_on(true),
            Key::Sleep => self.set_screen_on(false),
            Key::Menu if self.locked => self.unlock(),
            _ if self.locked => {}
            Key::Back if frame.shows(WindowKind::Keyboard) && self.panel.is_none() => self.keyboard = false,
            Key::Back => frame.active().into_iter().for_each(|window| self.dismiss(window.kind, true)),
            Key::Home => {
                self.close_prompts();
                self.go_home();
            }
            Key::Recents => self.open_panel(Panel::Recents),
            Key::Menu if frame.active().is_some_and(|window| window.kind == WindowKind::Activity) => {
                self.send_to_front(Event::Menu);
            }
            Key::Enter | Key::Action => match field {
                Some(field) if field.flags.multiline => self.type_text("\n", frame),
                Some(View { address: (id, key), .. }) => {
                    self.keyboard = false;
                    self.send_to_front(Event::Submit { id, key: *key });
                }
                None => {}
            },
            Key::Tab => {
                let views = frame.active().into_iter().flat_map(|window| window.root.walk());
                let fields: Vec<_> = views.filter(|view| view.role == Role::Field).collect();
                let next = fields.iter().position(|field| field.flags.focused).map_or(0, |at| at + 1);
                if let (Some(next), Some(app)) = (fields.get(next).or(fields.first()), self.front_mut()) {
                    app.focus = Some(next.address.clone());
                }
            }
            Key::Delete => {
                if let Some(field) = field.filter(|field| !field.text.is_empty()) {
                    let mut text = if self.all_selected { String::new() } else { field.text.clone() };
                    text.pop();
                    self.set_text(&field.address, &text);
                }
            }
            Key::SelectAll => self.all_selected = field.is_some(),
            Key::Paste => self.type_text(&self.clipboard.clone().unwrap_or_default(), frame),
            Key::Menu | Key::Other(_) => {}
        }
    }

    /// The Back key, or a touch outside a modal window.
    fn dismiss(&mut self, kind: WindowKind, by_key: bool) {
        match kind {
            WindowKind::Activity if by_key => self.send_to_front(Event::Back),
            WindowKind::Dialog | WindowKind::Popup | WindowKind::Sheet => self.send_to_front(Event::Dismiss),
            WindowKind::Shade | WindowKind::Recents => self.panel = None,
            WindowKind::Permission | WindowKind::SystemDialog if by_key => self.cancel_prompt(),
            _ => {}
        }
    }

    pub(super) fn type_text(&mut self, text: &str, frame: &Frame) {
        if let Some(field) = frame.focused_field()
            && !text.is_empty()
        {
            let kept = if self.all_selected { "" } else { &field.text };
            self.set_text(&field.address, &format!("{kept}{text}"));
        }
    }

    fn set_text(&mut self, (id, key): &Address, text: &str) {
        self.all_selected = false;
        self.send_to_front(Event::Text { id, key: *key, text });
    }
}

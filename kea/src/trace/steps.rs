use std::time::Duration;

use super::Step;
use crate::screen::start::focused;
use crate::screen::{Action, Direction, Edge, Key, Orientation, Selector, Share, Swipe};

/// A straight line of steps from the app's start: what a `#[kea::main_path]` returns.
///
/// The actions are those of [`Locator`](crate::Locator) and [`App`](crate::App).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Steps(pub(crate) Vec<Step>);

impl Steps {
    /// No steps yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Taps a widget.
    pub fn click(self, target: impl Into<Selector>) -> Self {
        self.act(Action::Click { target: target.into() })
    }

    /// Presses and holds a widget.
    pub fn long_click(self, target: impl Into<Selector>) -> Self {
        self.act(Action::LongClick { target: target.into() })
    }

    /// Taps a widget twice.
    pub fn double_click(self, target: impl Into<Selector>) -> Self {
        self.act(Action::DoubleClick { target: target.into() })
    }

    /// Presses a widget for this long.
    #[track_caller]
    pub fn hold(self, target: impl Into<Selector>, lasting: Duration) -> Self {
        self.act(Action::hold(target.into(), lasting))
    }

    /// Taps a point, given as fractions of the screen's width and height.
    #[track_caller]
    pub fn click_at(self, at: (f64, f64)) -> Self {
        self.act(Action::ClickAt { at: Share::pair(at) })
    }

    /// Moves a slider to this share of its range, from 0 to 1.
    #[track_caller]
    pub fn set_progress(self, target: impl Into<Selector>, share: f64) -> Self {
        self.act(Action::SetProgress { target: target.into(), to: Share::new(share) })
    }

    /// Replaces a field's text.
    pub fn set_text(self, target: impl Into<Selector>, text: impl AsRef<str>) -> Self {
        self.act(Action::SetText { target: target.into(), text: text.as_ref().to_owned() })
    }

    /// Types into the focused field.
    pub fn type_text(self, text: impl AsRef<str>) -> Self {
        self.act(Action::TypeText { text: text.as_ref().to_owned() })
    }

    /// Replaces the text of the focused field.
    pub fn replace_text(self, text: impl AsRef<str>) -> Self {
        self.set_text(focused(true).editable(true), text)
    }

    /// Swipes across a widget, in a [`Direction`] or as a [`Swipe`] says.
    pub fn swipe(self, target: impl Into<Selector>, swipe: impl Into<Swipe>) -> Self {
        self.act(Action::swipe(Some(target.into()), swipe.into()))
    }

    /// Swipes across the screen, in a [`Direction`] or as a [`Swipe`] says.
    pub fn swipe_screen(self, swipe: impl Into<Swipe>) -> Self {
        self.act(Action::swipe(None, swipe.into()))
    }

    /// Swipes between two points, given as fractions of the screen's width and height.
    #[track_caller]
    pub fn swipe_between(self, from: (f64, f64), to: (f64, f64), lasting: Duration) -> Self {
        self.act(Action::swipe_between(from, to, lasting))
    }

    /// Moves two fingers apart on a widget, by this share of the room that they have.
    #[track_caller]
    pub fn pinch_open(self, target: impl Into<Selector>, share: f64) -> Self {
        self.act(Action::Pinch { target: target.into(), opens: true, distance: Share::new(share) })
    }

    /// Moves two fingers together on a widget, by this share of the room that they have.
    #[track_caller]
    pub fn pinch_close(self, target: impl Into<Selector>, share: f64) -> Self {
        self.act(Action::Pinch { target: target.into(), opens: false, distance: Share::new(share) })
    }

    /// Scrolls `list` as far as it goes.
    pub fn scroll_to_edge(self, list: impl Into<Selector>, edge: Edge) -> Self {
        self.act(Action::ScrollToEdge { target: list.into(), edge })
    }

    /// Swipes fast across a widget.
    pub fn fling(self, target: impl Into<Selector>, direction: Direction) -> Self {
        self.act(Action::Fling { target: target.into(), direction })
    }

    /// Scrolls `list` until `wanted` shows.
    pub fn scroll_to(self, list: impl Into<Selector>, wanted: impl Into<Selector>) -> Self {
        self.act(Action::ScrollTo { target: list.into(), wanted: wanted.into() })
    }

    /// Drags one widget onto another.
    pub fn drag_to(self, target: impl Into<Selector>, onto: impl Into<Selector>) -> Self {
        self.act(Action::DragTo { target: target.into(), onto: onto.into() })
    }

    /// Drags between two points, given as fractions of the screen's width and height.
    pub fn drag(self, from: (f64, f64), to: (f64, f64)) -> Self {
        self.act(Action::drag(from, to))
    }

    /// Presses a key.
    pub fn press(self, key: Key) -> Self {
        self.act(Action::Press { key })
    }

    /// Turns the display.
    pub fn rotate(self, to: Orientation) -> Self {
        self.act(Action::Rotate { to })
    }

    /// Pulls the notification shade down.
    pub fn open_notifications(self) -> Self {
        self.act(Action::OpenNotifications)
    }

    /// Goes to the home screen and back to the app.
    pub fn background(self) -> Self {
        self.act(Action::Background)
    }

    /// Goes to the home screen, kills the app's process, and goes back to the app.
    pub fn kill_in_background(self) -> Self {
        self.act(Action::KillInBackground)
    }

    /// Brings the app to the front.
    pub fn resume(self) -> Self {
        self.act(Action::Resume)
    }

    /// Stops the app and starts it again, with its data.
    pub fn restart(self) -> Self {
        self.act(Action::Restart)
    }

    /// Makes the last action optional: it is left out if its widget is not on the loaded page.
    pub fn optional(mut self) -> Self {
        if let Some(Step::Act(action)) = self.0.last_mut() {
            *action = Action::Optional { action: Box::new(action.clone()) };
        }
        self
    }

    /// Checks a property, by its name, with fresh values. This is how a path fills a model.
    pub fn check(mut self, property: impl Into<String>) -> Self {
        self.0.push(Step::Check { property: property.into(), draws: Vec::new() });
        self
    }

    pub(super) fn act(mut self, action: Action) -> Self {
        self.0.push(Step::Act(action));
        self
    }
}

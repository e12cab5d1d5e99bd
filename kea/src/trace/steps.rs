use super::Step;
use crate::screen::{Action, Direction, Key, Orientation, Selector};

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

    /// Replaces a field's text.
    pub fn set_text(self, target: impl Into<Selector>, text: impl AsRef<str>) -> Self {
        self.act(Action::SetText { target: target.into(), text: text.as_ref().to_owned() })
    }

    /// Types into the focused field.
    pub fn type_text(self, text: impl AsRef<str>) -> Self {
        self.act(Action::TypeText { text: text.as_ref().to_owned() })
    }

    /// Swipes across a widget.
    pub fn swipe(self, target: impl Into<Selector>, direction: Direction) -> Self {
        self.act(Action::Swipe { target: target.into(), direction })
    }

    /// Swipes across the screen.
    pub fn swipe_screen(self, direction: Direction) -> Self {
        self.act(Action::SwipeScreen { direction })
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

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Control, Edge, Selector, Share, Swipe, touch_ms};

/// Which way the display is turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Orientation {
    /// The device's natural orientation.
    Portrait,
    /// A quarter turn from it.
    Landscape,
}

/// The way that the finger moves. Swiping `Up` shows what is further down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Direction {
    /// Towards the top edge.
    Up,
    /// Towards the bottom edge.
    Down,
    /// Towards the left edge.
    Left,
    /// Towards the right edge.
    Right,
}

/// A key of the device or of its keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Key {
    /// Back, which first closes the keyboard if it is up.
    Back,
    /// Home.
    Home,
    /// Enter.
    Enter,
    /// The keyboard's action for the focused field: search, go, send or done.
    Search,
    /// The list of recent apps.
    Recents,
    /// Menu.
    Menu,
    /// Backspace.
    Delete,
    /// Tab.
    Tab,
    /// Volume up.
    VolumeUp,
    /// Volume down.
    VolumeDown,
}

/// One thing that a person does to the phone, with its target named by meaning.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Action {
    Click {
        target: Selector,
    },
    LongClick {
        target: Selector,
    },
    DoubleClick {
        target: Selector,
    },
    /// A long click with its own duration.
    Hold {
        target: Selector,
        ms: u32,
    },
    /// Taps a point, given as shares of the display's width and height.
    ClickAt {
        at: (Share, Share),
    },
    SetProgress {
        target: Selector,
        to: Share,
    },
    SetText {
        target: Selector,
        text: String,
    },
    /// Types into whichever field has the focus.
    TypeText {
        text: String,
    },
    Swipe {
        target: Selector,
        direction: Direction,
    },
    SwipeScreen {
        direction: Direction,
    },
    /// A swipe with its own distance or duration.
    SwipeBy {
        target: Selector,
        swipe: Swipe,
    },
    SwipeScreenBy {
        swipe: Swipe,
    },
    /// Between two points of the display, with no hold first. With equal points it is a hold.
    SwipeBetween {
        from: (Share, Share),
        to: (Share, Share),
        ms: u32,
    },
    /// Two fingers that move apart, or together.
    Pinch {
        target: Selector,
        opens: bool,
        distance: Share,
    },
    /// Scrolls `target` until it moves no more.
    ScrollToEdge {
        target: Selector,
        edge: Edge,
    },
    Fling {
        target: Selector,
        direction: Direction,
    },
    /// Scrolls `target` until `wanted` shows.
    ScrollTo {
        target: Selector,
        wanted: Selector,
    },
    DragTo {
        target: Selector,
        onto: Selector,
    },
    /// Between two points, in thousandths of the display's width and height.
    Drag {
        from: (u16, u16),
        to: (u16, u16),
    },
    Press {
        key: Key,
    },
    Rotate {
        to: Orientation,
    },
    OpenNotifications,
    /// Goes to the home screen and back to the app.
    Background,
    /// Goes to the home screen, kills the app's process, and goes back to the app.
    KillInBackground,
    /// Brings the app to the front, or starts it.
    Resume,
    /// Stops the app and starts it again, with its data.
    Restart,
    Control(Control),
    /// Left out if its target is not on the loaded page.
    Optional {
        action: Box<Action>,
    },
}

impl Action {
    /// The widget that must be on screen for it to run.
    pub fn target(&self) -> Option<&Selector> {
        match self {
            Self::Click { target }
            | Self::LongClick { target }
            | Self::DoubleClick { target }
            | Self::Hold { target, .. }
            | Self::SetProgress { target, .. }
            | Self::SwipeBy { target, .. }
            | Self::Pinch { target, .. }
            | Self::ScrollToEdge { target, .. }
            | Self::SetText { target, .. }
            | Self::Swipe { target, .. }
            | Self::Fling { target, .. }
            | Self::ScrollTo { target, .. }
            | Self::DragTo { target, .. } => Some(target),
            _ => None,
        }
    }

    /// The same action on another widget.
    pub fn with_target(&self, other: Selector) -> Self {
        let mut action = self.clone();
        if let Self::Click { target }
        | Self::LongClick { target }
        | Self::DoubleClick { target }
        | Self::Hold { target, .. }
        | Self::SetProgress { target, .. }
        | Self::SwipeBy { target, .. }
        | Self::Pinch { target, .. }
        | Self::ScrollToEdge { target, .. }
        | Self::SetText { target, .. }
        | Self::Swipe { target, .. }
        | Self::Fling { target, .. }
        | Self::ScrollTo { target, .. }
        | Self::DragTo { target, .. } = &mut action
        {
            *target = other;
        }
        action
    }

    /// The text that it types.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::SetText { text, .. } | Self::TypeText { text } => Some(text),
            Self::Optional { action } => action.text(),
            _ => None,
        }
    }

    /// The same action with what it types, and the texts in its selectors, passed through `change`.
    pub fn map_texts(&self, change: &dyn Fn(&str) -> String) -> Self {
        let mut action =
            self.target().map_or(self.clone(), |target| self.with_target(target.map_texts(change)));
        match &mut action {
            Self::SetText { text, .. } | Self::TypeText { text } => *text = change(text),
            Self::ScrollTo { wanted: other, .. } | Self::DragTo { onto: other, .. } => {
                *other = other.map_texts(change)
            }
            Self::Optional { action } => **action = action.map_texts(change),
            Self::Control(control) => *control = control.map_texts(change),
            _ => {}
        }
        action
    }

    /// A swipe across `target`, or else across the screen. The usual one has a single form.
    pub fn swipe(target: Option<Selector>, swipe: Swipe) -> Self {
        let direction = swipe.direction;
        match target {
            Some(target) if swipe == Swipe::new(direction) => Self::Swipe { target, direction },
            Some(target) => Self::SwipeBy { target, swipe },
            None if swipe == Swipe::new(direction) => Self::SwipeScreen { direction },
            None => Self::SwipeScreenBy { swipe },
        }
    }

    #[track_caller]
    pub fn swipe_between(from: (f64, f64), to: (f64, f64), lasting: Duration) -> Self {
        Self::SwipeBetween { from: Share::pair(from), to: Share::pair(to), ms: touch_ms(lasting) }
    }

    #[track_caller]
    pub fn hold(target: Selector, lasting: Duration) -> Self {
        Self::Hold { target, ms: touch_ms(lasting) }
    }

    pub fn drag(from: (f64, f64), to: (f64, f64)) -> Self {
        let thousandths = |share: f64| (share.clamp(0.0, 1.0) * 1000.0).round() as u16;
        Self::Drag {
            from: (thousandths(from.0), thousandths(from.1)),
            to: (thousandths(to.0), thousandths(to.1)),
        }
    }

    pub fn fractions(point: (u16, u16)) -> (f64, f64) {
        (f64::from(point.0) / 1000.0, f64::from(point.1) / 1000.0)
    }
}

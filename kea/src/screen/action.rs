use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Control, Selector};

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
}

impl Action {
    /// The widget that must be on screen for it to run.
    pub fn target(&self) -> Option<&Selector> {
        match self {
            Self::Click { target }
            | Self::LongClick { target }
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
            Self::Control(control) => *control = control.map_texts(change),
            _ => {}
        }
        action
    }

    /// The call that adds it to `Steps`, without the leading dot.
    pub fn to_rust(&self) -> String {
        match self {
            Self::Click { target } => format!("click({target})"),
            Self::LongClick { target } => format!("long_click({target})"),
            Self::SetText { target, text } => format!("set_text({target}, {text:?})"),
            Self::TypeText { text } => format!("type_text({text:?})"),
            Self::Swipe { target, direction } => format!("swipe({target}, Direction::{direction:?})"),
            Self::SwipeScreen { direction } => format!("swipe_screen(Direction::{direction:?})"),
            Self::Fling { target, direction } => format!("fling({target}, Direction::{direction:?})"),
            Self::ScrollTo { target, wanted } => format!("scroll_to({target}, {wanted})"),
            Self::DragTo { target, onto } => format!("drag_to({target}, {onto})"),
            Self::Drag { from, to } => {
                format!("drag({:?}, {:?})", Self::fractions(*from), Self::fractions(*to))
            }
            Self::Press { key } => format!("press(Key::{key:?})"),
            Self::Rotate { to } => format!("rotate(Orientation::{to:?})"),
            Self::OpenNotifications => "open_notifications()".to_owned(),
            Self::Background => "background()".to_owned(),
            Self::KillInBackground => "kill_in_background()".to_owned(),
            Self::Resume => "resume()".to_owned(),
            Self::Restart => "restart()".to_owned(),
            Self::Control(control) => control.to_rust(),
        }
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

/// An instruction that a person can follow.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |value: &dyn fmt::Debug| format!("{value:?}").to_lowercase();
        let named =
            |target: &Selector| target.label().map_or(target.to_string(), |words| format!("{words:?}"));
        match self {
            Self::Click { target } => write!(f, "Tap {}", named(target)),
            Self::LongClick { target } => write!(f, "Long-press {}", named(target)),
            Self::SetText { target, text } if text.is_empty() => write!(f, "Clear {target}"),
            Self::SetText { target, text } => write!(f, "Enter {text:?} in {target}"),
            Self::TypeText { text } => write!(f, "Type {text:?}"),
            Self::Swipe { target, direction } => write!(f, "Swipe {} on {}", word(direction), named(target)),
            Self::SwipeScreen { direction } => write!(f, "Swipe {}", word(direction)),
            Self::Fling { target, direction } => write!(f, "Fling {} on {target}", word(direction)),
            Self::ScrollTo { target, wanted } => write!(f, "Scroll {target} to {wanted}"),
            Self::DragTo { target, onto } => write!(f, "Drag {target} onto {onto}"),
            Self::Drag { from, to } => {
                write!(f, "Drag from {:?} to {:?}", Self::fractions(*from), Self::fractions(*to))
            }
            Self::Press { key } => write!(f, "Press {key:?}"),
            Self::Rotate { to } => write!(f, "Rotate to {}", word(to)),
            Self::OpenNotifications => f.write_str("Open the notifications"),
            Self::Background => f.write_str("Go to the home screen and back to the app"),
            Self::KillInBackground => {
                f.write_str("Go to the home screen, kill the app's process, and go back to the app")
            }
            Self::Resume => f.write_str("Return to the app"),
            Self::Restart => f.write_str("Restart the app"),
            Self::Control(control) => control.fmt(f),
        }
    }
}

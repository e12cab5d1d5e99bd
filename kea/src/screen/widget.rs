use super::Bounds;

/// One widget as a driver reports it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Widget {
    /// As the platform gives it: `com.x:id/save`, or a bare `save`.
    pub id: String,
    /// Empty for an empty field, even where the dump repeats the hint.
    pub text: String,
    pub desc: String,
    pub hint: String,
    pub class: String,
    pub package: String,
    pub bounds: Bounds,
    pub flags: Flags,
}

impl Widget {
    /// The id without its `package:id/` prefix.
    pub fn bare_id(&self) -> &str {
        bare_id(&self.id)
    }

    /// The class without its package.
    pub fn short_class(&self) -> &str {
        self.class.rsplit_once('.').map_or(&self.class, |(_, name)| name)
    }
}

pub(super) fn bare_id(id: &str) -> &str {
    id.split_once('/').filter(|(prefix, _)| prefix.ends_with(":id")).map_or(id, |(_, name)| name)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flag {
    Checkable,
    Checked,
    Clickable,
    LongClickable,
    Scrollable,
    Enabled,
    Focusable,
    Focused,
    Selected,
    Editable,
    Password,
    /// A spinner or progress bar: the screen may still be loading, and its value is no reaction to an input.
    Progress,
}

impl Flag {
    /// The flags that a selector can test, by their names there.
    pub const NAMED: [(&str, Flag); 11] = [
        ("checkable", Flag::Checkable),
        ("checked", Flag::Checked),
        ("clickable", Flag::Clickable),
        ("long_clickable", Flag::LongClickable),
        ("scrollable", Flag::Scrollable),
        ("enabled", Flag::Enabled),
        ("focusable", Flag::Focusable),
        ("focused", Flag::Focused),
        ("selected", Flag::Selected),
        ("editable", Flag::Editable),
        ("password", Flag::Password),
    ];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(u16);

impl Flags {
    pub fn has(self, flag: Flag) -> bool {
        self.0 & (1 << flag as u16) != 0
    }

    pub fn set(&mut self, flag: Flag, on: bool) {
        self.0 = self.0 & !(1 << flag as u16) | u16::from(on) << flag as u16;
    }

    pub fn with(mut self, flag: Flag, on: bool) -> Self {
        self.set(flag, on);
        self
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        Flag::NAMED.into_iter().filter(move |(_, flag)| self.has(*flag)).map(|(name, _)| name)
    }
}

/// What a window is to the engine. Only the driver knows how its platform shows each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WindowKind {
    /// A page, dialog or popup of the app under test.
    App,
    /// Another app, the launcher, the notification shade, the lock screen or a system dialog.
    Foreign,
    /// A permission prompt, which the explorer answers.
    Permission,
    /// The system's dialog about a crashed or frozen app.
    Alert,
    Keyboard,
    /// The status bar, the navigation bar, or an overlay that takes no input of ours.
    Bar,
}

impl WindowKind {
    /// Keyboards and bars lie over everything, and say nothing about where the user is.
    pub fn is_overlay(self) -> bool {
        matches!(self, Self::Keyboard | Self::Bar)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Window {
    pub kind: WindowKind,
    /// The area in which it takes touches away from the windows behind it.
    pub bounds: Bounds,
    /// Its widgets' positions in the screen's document order.
    pub nodes: std::ops::Range<usize>,
}

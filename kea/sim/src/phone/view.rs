//! What is on the screen: windows of widgets that have been laid out.

use std::sync::Arc;

use crate::widget::{Flags, Role};

/// Pixels of the current rotation. `right` and `bottom` are outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    pub fn at(left: i32, top: i32, width: i32, height: i32) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub fn centre(self) -> (i32, i32) {
        ((self.left + self.right) / 2, (self.top + self.bottom) / 2)
    }

    pub fn is_empty(self) -> bool {
        self.right <= self.left || self.bottom <= self.top
    }

    pub fn contains(self, (x, y): (i32, i32)) -> bool {
        self.left <= x && x < self.right && self.top <= y && y < self.bottom
    }

    pub fn clip(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    pub fn inset(self, x: i32, y: i32) -> Self {
        Self { left: self.left + x, top: self.top + y, right: self.right - x, bottom: self.bottom - y }
    }
}

/// Names a widget from one layout to the next: the id and key of its events.
pub(crate) type Address = (String, usize);

/// A widget in its place. Those that are out of sight are not in the tree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct View {
    pub role: Role,
    /// The Android class, if it is not the usual one for the role.
    pub class: Option<String>,
    /// As the app wrote it: `add`, or a full `android:id/button1`.
    pub id: String,
    pub address: Address,
    /// The true text: a password is not masked, and an empty field has none.
    pub text: String,
    pub desc: String,
    pub hint: String,
    pub percent: u8,
    pub flags: Flags,
    /// The place among the parent's children, which may have gaps.
    pub index: usize,
    /// The part that shows. In a web page it is not clipped to the page, as on a phone.
    pub bounds: Rect,
    /// The whole widget, before clipping.
    pub whole: Rect,
    /// How far a list has scrolled, and how far it can.
    pub scroll: (i32, i32),
    pub children: Vec<View>,
}

impl View {
    /// A container of the phone's own.
    pub fn frame(id: &str, bounds: Rect, mut children: Vec<View>) -> Self {
        for (index, child) in children.iter_mut().enumerate() {
            child.index = index;
        }
        Self { id: id.into(), bounds, whole: bounds, children, ..Self::default() }
    }

    /// This view and its descendants, in document order.
    pub fn walk(&self) -> impl Iterator<Item = &View> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let view = stack.pop()?;
            stack.extend(view.children.iter().rev());
            Some(view)
        })
    }

    /// Changes this view and each of its descendants.
    pub fn change(&mut self, change: &mut impl FnMut(&mut View)) {
        change(self);
        self.children.iter_mut().for_each(|child| child.change(change));
    }

    /// The topmost, innermost view under a point that `wanted` accepts.
    pub fn hit(&self, point: (i32, i32), wanted: &dyn Fn(&View) -> bool) -> Option<&View> {
        // A recorded view may lie outside its parent, but a web page clips what is in it.
        let inside = self.bounds.contains(point);
        if !inside && self.role == Role::Web {
            return None;
        }
        let inner = self.children.iter().rev().find_map(|child| child.hit(point, wanted));
        inner.or_else(|| (inside && wanted(self)).then_some(self))
    }

    pub fn field(&self, address: &Address) -> Option<&View> {
        self.walk().find(|view| view.role == Role::Field && view.address == *address)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WindowKind {
    Activity,
    Dialog,
    Popup,
    Sheet,
    Launcher,
    Recents,
    Permission,
    /// A crash, an app that is not responding, or a notice of the system's.
    SystemDialog,
    Keyboard,
    StatusBar,
    NavigationBar,
    Shade,
    LockScreen,
}

/// The phone's own windows carry Android's packages and ids; another face renames them by `kind`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub kind: WindowKind,
    pub package: String,
    pub title: String,
    /// False beneath a modal window: it is drawn, but Android's dumps leave it out.
    pub reachable: bool,
    pub colour: u32,
    pub root: View,
}

/// The whole screen. A frame, or a window, that has not changed is the same `Arc` as before.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Frame {
    /// From the bottom to the top.
    pub windows: Vec<Arc<Window>>,
    /// Quarter turns.
    pub rotation: u8,
    /// In the current rotation.
    pub screen: Rect,
    pub density: i32,
    pub screen_on: bool,
}

impl Frame {
    pub fn reachable(&self) -> impl DoubleEndedIterator<Item = &Arc<Window>> {
        self.windows.iter().filter(|window| window.reachable)
    }

    /// The window that gets keys.
    pub fn active(&self) -> Option<&Arc<Window>> {
        use WindowKind::{Keyboard, NavigationBar, StatusBar};
        self.reachable().rfind(|window| !matches!(window.kind, Keyboard | StatusBar | NavigationBar))
    }

    /// The field that gets text.
    pub fn focused_field(&self) -> Option<&View> {
        self.active()?.root.walk().find(|view| view.role == Role::Field && view.flags.focused)
    }

    pub fn shows(&self, kind: WindowKind) -> bool {
        self.windows.iter().any(|window| window.kind == kind)
    }
}

impl WindowKind {
    pub fn belongs_to_app(self) -> bool {
        matches!(self, Self::Activity | Self::Dialog | Self::Popup | Self::Sheet)
    }
}

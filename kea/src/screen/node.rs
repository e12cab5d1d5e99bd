use std::borrow::Borrow;
use std::fmt;

use super::tree::Entry;
use super::{Bounds, Flag, Screen, Selector, Widget, Window};

/// One widget of one [`Screen`]. It describes that moment; to act on it later, use [`Node::selector`].
#[derive(Clone)]
pub struct Node {
    screen: Screen,
    position: usize,
}

macro_rules! flag_getters {
    ($($(#[$doc:meta])* $name:ident: $flag:ident,)*) => {$(
        $(#[$doc])*
        pub fn $name(&self) -> bool {
            self.widget().flags.has(Flag::$flag)
        }
    )*};
}

impl Node {
    /// The text as the dump shows it. An empty field's text is empty, not its hint.
    ///
    /// Android's agent shows an emoji as `..`, so compare with [`Node::has_text`].
    pub fn text(&self) -> &str {
        &self.widget().text
    }

    /// Whether its text is `expected`, allowing for characters that the dump cannot carry.
    pub fn has_text(&self, expected: impl AsRef<str>) -> bool {
        let expected = expected.as_ref();
        self.text() == expected || self.text() == self.screen.as_dumped(expected)
    }

    /// The id as the platform gives it, such as `com.example:id/save`.
    pub fn id(&self) -> &str {
        &self.widget().id
    }

    /// The accessibility description.
    pub fn desc(&self) -> &str {
        &self.widget().desc
    }

    /// A field's placeholder, where the dump has it.
    pub fn hint(&self) -> &str {
        &self.widget().hint
    }

    /// The class on Android, the component type on HarmonyOS.
    pub fn class(&self) -> &str {
        &self.widget().class
    }

    /// The package or bundle that shows it.
    pub fn package(&self) -> &str {
        &self.widget().package
    }

    /// Where it is.
    pub fn bounds(&self) -> Bounds {
        self.widget().bounds
    }

    flag_getters! {
        /// Whether it is a switch, check box or the like.
        is_checkable: Checkable,
        /// Whether it is checked or switched on.
        is_checked: Checked,
        /// Whether it takes clicks itself.
        is_clickable: Clickable,
        /// Whether it takes long clicks itself.
        is_long_clickable: LongClickable,
        /// Whether it can scroll now.
        is_scrollable: Scrollable,
        /// Whether it is enabled.
        is_enabled: Enabled,
        /// Whether it can take the input focus.
        is_focusable: Focusable,
        /// Whether it has the input focus.
        is_focused: Focused,
        /// Whether it is selected.
        is_selected: Selected,
        /// Whether it is a text field.
        is_editable: Editable,
        /// Whether it is a password field.
        is_password: Password,
        /// Whether it is a slider, such as a `SeekBar`.
        is_slider: Slider,
    }

    /// How far along a slider stands, from 0 to 1, where the device tells.
    pub fn progress(&self) -> Option<f64> {
        self.widget().range?.share()
    }

    /// Its parent, unless it is the root of a window.
    pub fn parent(&self) -> Option<Node> {
        self.entry().parent.map(|parent| self.screen.node(parent))
    }

    /// Its direct children, in order.
    pub fn children(&self) -> Vec<Node> {
        self.descendants().filter(|node| node.entry().parent == Some(self.position)).collect()
    }

    /// Its first descendant that matches.
    pub fn find(&self, selector: impl Borrow<Selector>) -> Option<Node> {
        self.all(selector).into_iter().next()
    }

    /// Its descendants that match, in document order.
    pub fn all(&self, selector: impl Borrow<Selector>) -> Vec<Node> {
        let found =
            selector.borrow().evaluate_in(&self.screen, self.position + 1..self.entry().end, usize::MAX);
        found.into_iter().map(|position| self.screen.node(position)).collect()
    }

    pub(super) fn new(screen: Screen, position: usize) -> Self {
        Self { screen, position }
    }

    pub(super) fn entry(&self) -> &Entry {
        &self.screen.entries()[self.position]
    }

    pub(crate) fn widget(&self) -> &Widget {
        &self.entry().widget
    }

    pub(crate) fn screen(&self) -> &Screen {
        &self.screen
    }

    pub(crate) fn position(&self) -> usize {
        self.position
    }

    pub(crate) fn window(&self) -> &Window {
        &self.screen.windows()[self.entry().window]
    }

    pub(crate) fn depth(&self) -> usize {
        self.ancestors().count()
    }

    pub(crate) fn ancestors(&self) -> impl Iterator<Item = Node> + use<> {
        std::iter::successors(self.parent(), Node::parent)
    }

    pub(crate) fn descendants(&self) -> impl Iterator<Item = Node> + '_ {
        self.subtree().skip(1).map(|position| self.screen.node(position))
    }

    /// The positions of itself and its descendants.
    pub(crate) fn subtree(&self) -> std::ops::Range<usize> {
        self.position..self.entry().end
    }
}

/// The same widget of the same dump.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position && self.screen.is_same_dump(&other.screen)
    }
}

impl Eq for Node {}

/// Leaves out the bounds, so that a picked node is recognised on another screen size.
impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widget = self.widget();
        f.write_str(widget.short_class())?;
        [("id", widget.bare_id()), ("text", &widget.text), ("desc", &widget.desc)]
            .into_iter()
            .filter(|(_, value)| !value.is_empty())
            .try_for_each(|(name, value)| write!(f, " {name}={value:?}"))
    }
}

use std::fmt;
use std::time::Duration;

use super::{App, Halt, Session};
use crate::screen::{Action, Direction, Edge, Node, Selector, Share, Swipe};

/// A selector bound to the app. It finds its widget afresh at each use, so it stays valid across actions.
///
/// It means the first match in document order. Actions wait up to `wait_timeout` until that is there, still and
/// uncovered; if it never is, the check stops. That fails the property if the check had sent an input and other
/// checks of it complete.
#[derive(Clone)]
#[must_use]
pub struct Locator {
    app: App,
    selector: Selector,
    /// `None` is `wait_timeout`.
    timeout: Option<Duration>,
}

macro_rules! relations {
    ($($name:ident),*) => {$(
        #[doc = concat!("See [`Selector::", stringify!($name), "`].")]
        pub fn $name(&self, other: impl Into<Selector>) -> Locator {
            self.with_selector(self.selector.clone().$name(other))
        }
    )*};
}

impl Locator {
    pub(super) fn new(app: App, selector: Selector) -> Self {
        Self { app, selector, timeout: None }
    }

    /// The same locator, which waits this long for its widget in place of `wait_timeout`.
    pub fn within(&self, timeout: Duration) -> Locator {
        Self { timeout: Some(timeout), ..self.clone() }
    }

    fn timeout(&self, session: &Session) -> Duration {
        self.timeout.unwrap_or(session.timing.wait_timeout)
    }

    fn with_selector(&self, selector: Selector) -> Locator {
        Self { selector, ..self.clone() }
    }

    #[track_caller]
    fn act(&self, action: Action) {
        self.app.with(|session| session.act(&action, self.timeout(session)));
    }

    /// Taps it.
    #[track_caller]
    pub fn click(&self) {
        self.act(Action::Click { target: self.into() });
    }

    /// Presses and holds it.
    #[track_caller]
    pub fn long_click(&self) {
        self.act(Action::LongClick { target: self.into() });
    }

    /// Taps it twice.
    #[track_caller]
    pub fn double_click(&self) {
        self.act(Action::DoubleClick { target: self.into() });
    }

    /// Presses it for this long, which is a minute at most.
    #[track_caller]
    pub fn hold(&self, lasting: Duration) {
        self.act(Action::hold(self.into(), lasting));
    }

    /// Moves this slider to a share of its range: 0 is its least value and 1 its greatest.
    #[track_caller]
    pub fn set_progress(&self, share: f64) {
        self.act(Action::SetProgress { target: self.into(), to: Share::new(share) });
    }

    /// Replaces its text. An empty text clears it.
    #[track_caller]
    pub fn set_text(&self, text: impl AsRef<str>) {
        self.act(Action::SetText { target: self.into(), text: text.as_ref().to_owned() });
    }

    /// Swipes across it, in a [`Direction`] or as a [`Swipe`] says.
    #[track_caller]
    pub fn swipe(&self, swipe: impl Into<Swipe>) {
        self.act(Action::swipe(Some(self.into()), swipe.into()));
    }

    /// Moves two fingers apart on it, by this share of the room that they have, from 0 to 1. That zooms in.
    #[track_caller]
    pub fn pinch_open(&self, share: f64) {
        self.act(Action::Pinch { target: self.into(), opens: true, distance: Share::new(share) });
    }

    /// Moves two fingers together on it, by this share of the room that they have, from 0 to 1. That zooms out.
    #[track_caller]
    pub fn pinch_close(&self, share: f64) {
        self.act(Action::Pinch { target: self.into(), opens: false, distance: Share::new(share) });
    }

    /// Scrolls this list as far as it goes. One that still moves after 60 swipes stops the check.
    #[track_caller]
    pub fn scroll_to_edge(&self, edge: Edge) {
        self.act(Action::ScrollToEdge { target: self.into(), edge });
    }

    /// Swipes fast across it.
    #[track_caller]
    pub fn fling(&self, direction: Direction) {
        self.act(Action::Fling { target: self.into(), direction });
    }

    /// Scrolls this list, to its end and then to its start, until `wanted` shows. Returns whether it does.
    #[track_caller]
    pub fn scroll_to(&self, wanted: impl Into<Selector>) -> bool {
        let action = Action::ScrollTo { target: self.into(), wanted: wanted.into() };
        self.app.with(|session| {
            let within = self.timeout(session);
            session.find_exposed(&self.selector, within)?;
            match session.act(&action, within) {
                Err(Halt::Missing(_)) => Ok(false),
                other => other.map(|()| true),
            }
        })
    }

    /// Holds it, and drags it onto another widget.
    #[track_caller]
    pub fn drag_to(&self, onto: impl Into<Selector>) {
        self.act(Action::DragTo { target: self.into(), onto: onto.into() });
    }

    /// Waits for it and gives its text, with any emoji intact. An empty field's text is empty, not its hint.
    #[track_caller]
    pub fn text(&self) -> String {
        let node = self.node();
        self.app.with(|session| Ok(session.driver.exact_text(&node)?))
    }

    /// Waits for it and gives the widget as it is now, for its flags, description and bounds.
    #[track_caller]
    pub fn node(&self) -> Node {
        self.app.with(|session| {
            session.find(&self.selector, self.timeout(session))?;
            session.read()?;
            session.find(&self.selector, self.timeout(session))
        })
    }

    /// Whether it is on the settled screen. It does not wait for the widget; [`App::expect`] does.
    #[track_caller]
    pub fn exists(&self) -> bool {
        self.app.with(|session| {
            session.uncover(|screen| !screen.has(&self.selector))?;
            Ok(session.read_for(&self.selector)?.has(&self.selector))
        })
    }

    /// How many widgets match on the settled screen.
    #[track_caller]
    pub fn count(&self) -> usize {
        self.app.with(|session| {
            session.uncover(|_| true)?;
            Ok(session.read_for(&self.selector)?.count(&self.selector))
        })
    }

    /// A locator for each match on the settled screen, by its position.
    #[track_caller]
    pub fn all(&self) -> Vec<Locator> {
        (0..self.count()).map(|index| self.nth(index)).collect()
    }

    relations!(child, sibling, containing, left, right, up, down, or);

    /// See [`Selector::parent`].
    pub fn parent(&self) -> Locator {
        self.with_selector(self.selector.clone().parent())
    }

    /// See [`Selector::nth`].
    pub fn nth(&self, index: usize) -> Locator {
        self.with_selector(self.selector.clone().nth(index))
    }

    /// See [`Selector::last`].
    pub fn last(&self) -> Locator {
        self.with_selector(self.selector.clone().last())
    }
}

impl From<&Locator> for Selector {
    fn from(locator: &Locator) -> Self {
        locator.selector.clone()
    }
}

impl From<Locator> for Selector {
    fn from(locator: Locator) -> Self {
        locator.selector
    }
}

/// The selector that [`Node::selector`] gives.
impl From<&Node> for Selector {
    fn from(node: &Node) -> Self {
        node.selector()
    }
}

/// The selector that [`Node::selector`] gives.
impl From<Node> for Selector {
    fn from(node: Node) -> Self {
        node.selector()
    }
}

impl fmt::Debug for Locator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.selector.fmt(f)
    }
}

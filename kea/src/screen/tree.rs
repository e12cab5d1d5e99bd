use std::borrow::{Borrow, Cow};
use std::fmt;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Bounds, Node, Orientation, Selector, Widget, Window, WindowKind, similar};

/// Everything on the display at one moment: the app, system bars, the keyboard, dialogs.
///
/// It is a value on the host. Asking it questions costs the device nothing, and cloning it is cheap.
#[derive(Clone)]
pub struct Screen(Arc<Tree>);

type Positions = Arc<[usize]>;

pub(super) struct Tree {
    pub entries: Vec<Entry>,
    pub windows: Vec<Window>,
    pub display: Bounds,
    pub orientation: Orientation,
    pub as_dumped: fn(&str) -> Cow<'_, str>,
    pub activity: Option<String>,
    pub lacks: Option<String>,
    pub index: OnceLock<Index>,
    /// The matches of selectors that were tried as names. The rows of a list all try the same ones.
    pub tried_names: Mutex<FxHashMap<(Selector, usize), Positions>>,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub widget: Widget,
    pub parent: Option<usize>,
    /// One past its last descendant: a subtree is a run in document order.
    pub end: usize,
    pub window: usize,
}

/// Hashes of ids, texts and descriptions, sorted, each with the position of its node.
pub(super) struct Index(Vec<(u64, usize)>);

impl Index {
    fn of(entries: &[Entry]) -> Self {
        let mut keys = Vec::with_capacity(entries.len() * 2);
        for (position, Entry { widget, .. }) in entries.iter().enumerate() {
            let values = [widget.bare_id(), &widget.text, &widget.desc];
            keys.extend(
                values.iter().filter(|v| !v.is_empty()).map(|v| (FxBuildHasher.hash_one(v), position)),
            );
        }
        keys.sort_unstable();
        keys.dedup();
        Self(keys)
    }

    /// The nodes of `scope` that may have `value` as their bare id, text or description, in document order.
    pub fn candidates(
        &self,
        value: &str,
        scope: &Range<usize>,
    ) -> impl ExactSizeIterator<Item = usize> + use<'_> {
        let hash = FxBuildHasher.hash_one(value);
        let [first, end] =
            [scope.start, scope.end].map(|edge| self.0.partition_point(|key| *key < (hash, edge)));
        self.0[first..end].iter().map(|(_, position)| *position)
    }
}

impl Screen {
    /// Whether any widget matches.
    pub fn has(&self, selector: impl Borrow<Selector>) -> bool {
        !self.matches(selector.borrow(), 1).is_empty()
    }

    /// How many widgets match.
    pub fn count(&self, selector: impl Borrow<Selector>) -> usize {
        self.matches(selector.borrow(), usize::MAX).len()
    }

    /// The first match in document order.
    pub fn find(&self, selector: impl Borrow<Selector>) -> Option<Node> {
        self.matches(selector.borrow(), 1).first().map(|&position| self.node(position))
    }

    /// Every match, in document order.
    pub fn all(&self, selector: impl Borrow<Selector>) -> Vec<Node> {
        self.matches(selector.borrow(), usize::MAX).into_iter().map(|position| self.node(position)).collect()
    }

    /// Every widget in document order: the front window first, the keyboard and the system bars last.
    pub fn nodes(&self) -> impl Iterator<Item = Node> + '_ {
        (0..self.0.entries.len()).map(|position| self.node(position))
    }

    /// The display's rectangle, in the current rotation.
    pub fn bounds(&self) -> Bounds {
        self.0.display
    }

    /// Which way the display is turned.
    pub fn orientation(&self) -> Orientation {
        self.0.orientation
    }

    /// Whether the on-screen keyboard is up. Android's stock dump does not show it.
    pub fn has_keyboard(&self) -> bool {
        self.windows().iter().any(|window| window.kind == WindowKind::Keyboard)
    }

    /// Whether the app under test is in front, and not another app or a system prompt.
    pub fn shows_app(&self) -> bool {
        self.front().is_some_and(|window| window.kind == WindowKind::App)
    }

    fn matches(&self, selector: &Selector, enough: usize) -> Vec<usize> {
        let found = selector.evaluate(self, enough);
        if found.is_empty() {
            similar::note_miss(selector);
        }
        found
    }

    pub(super) fn new(tree: Tree) -> Self {
        Self(Arc::new(tree))
    }

    /// A copy in which `change` has been applied to every widget.
    pub(crate) fn with_widgets(&self, change: impl FnMut(&mut Widget)) -> Self {
        let mut entries = self.0.entries.clone();
        entries.iter_mut().map(|entry| &mut entry.widget).for_each(change);
        let (windows, activity) = (self.0.windows.clone(), self.0.activity.clone());
        let lacks = self.0.lacks.clone();
        Self::new(Tree {
            entries,
            windows,
            activity,
            lacks,
            index: OnceLock::new(),
            tried_names: Mutex::default(),
            ..*self.0
        })
    }

    pub(super) fn entries(&self) -> &[Entry] {
        &self.0.entries
    }

    pub(super) fn index(&self) -> &Index {
        self.0.index.get_or_init(|| Index::of(&self.0.entries))
    }

    /// At least the first `enough` matches, remembered for the next widget that tries this selector as its name.
    pub(super) fn matches_of_name(&self, name: &Selector, enough: usize) -> Positions {
        let mut tried = self.0.tried_names.lock().unwrap_or_else(PoisonError::into_inner);
        tried.entry((name.clone(), enough)).or_insert_with(|| name.evaluate(self, enough).into()).clone()
    }

    pub(crate) fn node(&self, position: usize) -> Node {
        Node::new(self.clone(), position)
    }

    pub(crate) fn windows(&self) -> &[Window] {
        &self.0.windows
    }

    /// The window that the user is in.
    pub(crate) fn front(&self) -> Option<&Window> {
        self.windows().first().filter(|window| !window.kind.is_overlay())
    }

    /// The widgets of every window but the keyboard and the bars. They come first in the document.
    pub(crate) fn content(&self) -> impl Iterator<Item = &Widget> {
        let overlay = self.windows().iter().find(|window| window.kind.is_overlay());
        let end = overlay.map_or(self.0.entries.len(), |window| window.nodes.start);
        self.0.entries[..end].iter().map(|entry| &entry.widget)
    }

    pub(crate) fn activity(&self) -> Option<&str> {
        self.0.activity.as_deref()
    }

    /// What a phone would show here and this device cannot. Nothing can be violated on such a screen.
    pub(crate) fn lacks(&self) -> Option<&str> {
        self.0.lacks.as_deref()
    }

    pub(crate) fn as_dumped<'a>(&self, text: &'a str) -> Cow<'a, str> {
        (self.0.as_dumped)(text)
    }

    /// Whether both came from one parse: a driver hands the same screen back while the bytes are the same.
    pub(crate) fn is_same_dump(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// An indented outline, one widget a line.
impl fmt::Debug for Screen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.nodes().try_for_each(|node| writeln!(f, "{:indent$}{node:?}", "", indent = 2 * node.depth()))
    }
}

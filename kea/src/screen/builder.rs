use std::borrow::Cow;

use super::tree::{Entry, Tree};
use super::{Bounds, Orientation, Screen, Widget, Window, WindowKind};

/// Real screens hold a few hundred nodes, and long web pages a few thousand.
pub const MAX_NODES: usize = 50_000;
/// Real trees are under 100 deep.
pub const MAX_DEPTH: usize = 500;

#[derive(Debug, PartialEq, Eq)]
pub struct TooLarge;

impl std::fmt::Display for TooLarge {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the screen has more than {MAX_NODES} nodes or is more than {MAX_DEPTH} levels deep")
    }
}

impl std::error::Error for TooLarge {}

/// Builds a [`Screen`] from a depth-first walk. A widget with no open parent is the root of a window.
#[derive(Default)]
pub struct ScreenBuilder {
    /// What a phone would show here and this device cannot, such as a web page.
    pub lacks: Option<String>,
    windows: Vec<Vec<Entry>>,
    open: Vec<usize>,
    count: usize,
}

/// What a driver says of the whole screen, once it has seen every window.
pub struct Layout {
    /// `(position among the roots, kind, the area that it covers)`, front window first. A root left out is dropped.
    pub windows: Vec<(usize, WindowKind, Bounds)>,
    pub display: Bounds,
    pub orientation: Orientation,
    /// How this kind of dump shows a true text, such as an emoji as `..`.
    pub as_dumped: fn(&str) -> Cow<'_, str>,
    /// The page in front, if the dump itself names it.
    pub activity: Option<String>,
}

impl ScreenBuilder {
    pub fn open(&mut self, widget: Widget) -> Result<(), TooLarge> {
        self.count += 1;
        if self.count > MAX_NODES || self.open.len() >= MAX_DEPTH {
            return Err(TooLarge);
        }
        if self.open.is_empty() {
            self.windows.push(Vec::new());
        }
        if let Some(entries) = self.windows.last_mut() {
            entries.push(Entry { widget, parent: self.open.last().copied(), end: 0, window: 0 });
            self.open.push(entries.len() - 1);
        }
        Ok(())
    }

    pub fn close(&mut self) {
        if let (Some(index), Some(entries)) = (self.open.pop(), self.windows.last_mut()) {
            entries[index].end = entries.len();
        }
    }

    /// The widgets under each root so far, root first, for the driver to tell what each window is.
    pub fn roots(&self) -> impl Iterator<Item = impl Iterator<Item = &Widget> + Clone> {
        self.windows.iter().map(|entries| entries.iter().map(|entry| &entry.widget))
    }

    /// Keyboards and bars move to the end of the document, so that a first match is the app's.
    pub fn finish(mut self, mut layout: Layout) -> Screen {
        while !self.open.is_empty() {
            self.close();
        }
        layout.windows.sort_by_key(|(_, kind, _)| (kind.is_overlay(), *kind == WindowKind::Bar));
        let mut entries = Vec::with_capacity(self.count);
        let mut windows = Vec::new();
        for (root, kind, bounds) in layout.windows {
            let (first, window) = (entries.len(), windows.len());
            entries.extend(std::mem::take(&mut self.windows[root]).into_iter().map(|entry| Entry {
                parent: entry.parent.map(|parent| parent + first),
                end: entry.end + first,
                window,
                widget: entry.widget,
            }));
            windows.push(Window { kind, bounds, nodes: first..entries.len() });
        }
        Screen::new(Tree {
            entries,
            windows,
            display: layout.display,
            orientation: layout.orientation,
            as_dumped: layout.as_dumped,
            activity: layout.activity,
            lacks: self.lacks,
            index: Default::default(),
            tried_names: Default::default(),
        })
    }
}

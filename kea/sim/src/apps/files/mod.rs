//! A file manager with search, favourites and a recycle bin. It asks for the storage permission.

mod events;
mod pages;
mod storage;

use storage::{ROOT, Tree, is_hidden, is_within, name, parent};

use super::bugs::{Bugs, planted};
use crate::{App, Effects, Event, Manifest, Page};

planted! {
    /// Renaming does not look whether the name is taken.
    RenameOverwrites = "rename-overwrites",
    /// Deleting removes every path that starts with the one chosen.
    DeleteByPrefix = "delete-by-prefix",
    /// The index that the first search builds is never brought up to date.
    StaleSearchIndex = "stale-search-index",
    /// Renaming a folder leaves the favourites inside it at their old paths.
    FavouriteLeftBehind = "favourite-left-behind",
    /// What is in the recycle bin still holds its name.
    BinHoldsName = "bin-holds-name",
    /// The image decoder reads the header of a file that has none.
    EmptyImageCrash = "empty-image-crash",
    /// With hidden files shown, the analyser follows a link in a circle, on the main thread.
    AnalyserHangs = "analyser-hangs",
}

const PERMISSION: &str = "android.permission.READ_EXTERNAL_STORAGE";
const SORT_ORDERS: [&str; 3] = ["Name, A to Z", "Name, Z to A", "Size"];

#[derive(Clone, PartialEq, Eq)]
enum Screen {
    NoAccess,
    Browser,
    Favourites,
    Search,
    Viewer(String),
    MoveTo(String),
    Bin,
    Analyser,
    Settings,
}

#[derive(Clone)]
enum Overlay {
    Overflow,
    Sort,
    New,
    Create { folder: bool },
    Actions(String),
    Rename(String),
    Delete(String),
    OpenAs(String),
    Details(String),
}

#[derive(Clone, Default)]
struct Preferences {
    hidden_files: bool,
    recycle_bin: bool,
    mix_folders: bool,
    hide_sizes: bool,
    sort: usize,
}

/// What is lost with the process.
#[derive(Clone, Default)]
struct Session {
    stack: Vec<Screen>,
    overlay: Option<Overlay>,
    folder: String,
    /// The text of the one field on show.
    entry: String,
    error: Option<&'static str>,
    index: Option<Vec<String>>,
}

#[derive(Clone, Default)]
pub(super) struct Files {
    bugs: Bugs<Bug>,
    tree: Tree,
    /// Each deleted path, with all that was there.
    bin: Vec<(String, Tree)>,
    favourites: Vec<String>,
    preferences: Preferences,
    session: Session,
}

impl Files {
    pub fn new(bugs: Bugs<Bug>) -> Self {
        Self { bugs, tree: storage::samples(), ..Self::default() }
    }

    fn screen(&self) -> &Screen {
        self.session.stack.last().unwrap_or(&Screen::NoAccess)
    }

    fn is_folder(&self, path: &str) -> bool {
        path == ROOT || self.tree.get(path) == Some(&None)
    }

    fn size(&self, top: &str) -> usize {
        let within = self.tree.iter().filter(|(path, _)| is_within(path, top));
        within.filter_map(|(_, contents)| contents.map(str::len)).sum()
    }

    fn children(&self, folder: &str) -> Vec<&str> {
        self.tree.keys().map(String::as_str).filter(|path| parent(path) == folder).collect()
    }

    /// The paths that this screen lists, in the order shown.
    fn listed(&self) -> Vec<&str> {
        let paths = self.tree.keys().map(String::as_str);
        match self.screen() {
            Screen::Favourites => self.favourites.iter().map(String::as_str).collect(),
            Screen::Bin => self.bin.iter().map(|(path, _)| path.as_str()).collect(),
            Screen::MoveTo(source) => {
                let takes_it =
                    |path: &&str| !is_hidden(path) && !is_within(path, source) && *path != parent(source);
                [ROOT].into_iter().chain(paths).filter(|path| self.is_folder(path)).filter(takes_it).collect()
            }
            Screen::Search => {
                let query = self.session.entry.trim().to_lowercase();
                let mut found: Vec<_> = match &self.session.index {
                    Some(index) => index.iter().map(String::as_str).collect(),
                    None => paths.collect(),
                };
                found.retain(|path| {
                    !query.is_empty() && !is_hidden(path) && name(path).to_lowercase().contains(&query)
                });
                found
            }
            _ => self.sorted(self.children(&self.session.folder)),
        }
    }

    fn sorted<'a>(&self, mut paths: Vec<&'a str>) -> Vec<&'a str> {
        paths.retain(|path| self.preferences.hidden_files || !is_hidden(path));
        paths.sort_by_cached_key(|path| path.to_lowercase());
        match self.preferences.sort {
            1 => paths.reverse(),
            2 => paths.sort_by_cached_key(|path| self.size(path)),
            _ => {}
        }
        if !self.preferences.mix_folders {
            paths.sort_by_key(|path| !self.is_folder(path));
        }
        paths
    }
}

impl App for Files {
    fn manifest(&self) -> Manifest {
        Manifest::new("org.example.files", "Files").permission(PERMISSION).colour(0x00796B)
    }

    fn view(&self) -> Page {
        self.page()
    }

    fn handle(&mut self, event: Event, effects: &mut Effects) {
        self.react(event, effects);
    }
}

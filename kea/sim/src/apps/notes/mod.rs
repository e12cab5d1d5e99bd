//! A notes app with tags, checklists, reminders, locks, an archive and a trash.

mod events;
mod pages;
mod store;

use store::{Note, Shelf, Store};

use super::bugs::{Bugs, planted};
use crate::{App, Effects, Event, Manifest, Page};

planted! {
    /// The search field is not part of the saved state.
    SearchLostOnRotation = "search-lost-on-rotation",
    /// Titles are compared as they were typed.
    SearchMindsCase = "search-minds-case",
    /// Resuming the editor reloads the note over the unsaved text.
    DraftLostInBackground = "draft-lost-in-background",
    /// Words are counted by splitting at each space.
    SpacesCountAsWords = "spaces-count-as-words",
    /// A tag is removed by plain text replacement, which also hits longer tags.
    TagRemovedByPrefix = "tag-removed-by-prefix",
    /// A missing reminder is formatted without a check.
    NullReminder = "null-reminder",
    /// Delete takes a row's position in the sorted list to the unsorted one.
    SortedDeleteHitsOther = "sorted-delete-hits-other",
    /// The query that counts a tag's notes does not leave out the trash.
    TagCountsTrash = "tag-counts-trash",
    /// The trash is not reloaded after a restore.
    StaleTrash = "stale-trash",
    /// The layout for large cards does not know about locks.
    CardsShowLockedText = "cards-show-locked-text",
    /// With ticked items at the bottom, a row's position is taken for the item's.
    TickHitsOther = "tick-hits-other",
    /// Sharing a note with nothing in it dereferences its missing text.
    ShareBlankCrash = "share-blank-crash",
    /// The sync process has no remote folder for the archive.
    SyncArchiveCrash = "sync-archive-crash",
}

const SORT_ORDERS: [&str; 3] = ["Last edited", "Title", "Date created"];
const BY_TITLE: usize = 1;
const BY_CREATION: usize = 2;
const REMINDERS: [&str; 3] = ["Later today", "Tomorrow morning", "Next week"];

#[derive(Clone, PartialEq, Eq)]
enum Screen {
    Welcome(usize),
    List,
    Tags,
    Tagged(String),
    Editor,
    Search,
    Archive,
    Trash,
    Settings,
    Backup,
    About,
    Licences,
}

#[derive(Clone)]
enum Overlay {
    Overflow,
    Sort,
    NoteMenu(usize),
    TagMenu(String),
    RenameTag(String),
    Trashed(usize),
    EmptyTrash,
    Reminder,
    Info,
    Share,
    /// Locks this note afterwards, if there is one.
    NewPassword(Option<usize>),
    Password {
        note: usize,
        unlock: bool,
    },
}

#[derive(Clone, Default)]
struct Preferences {
    large_cards: bool,
    ticked_last: bool,
    sync: bool,
    dark: bool,
    swipe_archives: bool,
    sort: usize,
    password: Option<String>,
}

/// What is lost with the process.
#[derive(Clone, Default)]
struct Session {
    stack: Vec<Screen>,
    overlay: Option<Overlay>,
    draft: Note,
    query: String,
    /// The text of a dialog's field, or of a checklist's next item.
    entry: String,
    error: Option<&'static str>,
    /// Notes that the trash still shows.
    restored: Vec<usize>,
}

#[derive(Clone, Default)]
pub(super) struct Notes {
    bugs: Bugs<Bug>,
    store: Store,
    backup: Option<Store>,
    preferences: Preferences,
    welcomed: bool,
    session: Session,
}

impl Notes {
    pub fn new(bugs: Bugs<Bug>) -> Self {
        Self { bugs, store: Store::with_samples(), ..Self::default() }
    }

    fn screen(&self) -> &Screen {
        self.session.stack.last().unwrap_or(&Screen::List)
    }

    /// The main list, in the order shown.
    fn listed(&self, sort: usize) -> Vec<&Note> {
        let mut notes = self.store.on(Shelf::Notes);
        match sort {
            BY_TITLE => notes.sort_by_cached_key(|note| note.title.to_lowercase()),
            BY_CREATION => notes.sort_by_key(|note| note.id),
            _ => {}
        }
        notes.sort_by_key(|note| !note.pinned);
        notes
    }

    fn found(&self) -> Vec<&Note> {
        let query = self.session.query.trim();
        let holds = |text: &str| {
            if self.bugs.has(Bug::SearchMindsCase) {
                text.contains(query)
            } else {
                text.to_lowercase().contains(&query.to_lowercase())
            }
        };
        let matches = |note: &&Note| holds(&note.title) || !note.locked && holds(&note.body);
        if query.is_empty() {
            Vec::new()
        } else {
            self.store.on(Shelf::Notes).into_iter().filter(matches).collect()
        }
    }

    fn tags(&self) -> Vec<&str> {
        self.store.tags(&[Shelf::Notes]).into_keys().collect()
    }

    /// The positions of the draft's items, in the order shown.
    fn item_order(&self) -> Vec<usize> {
        let draft = &self.session.draft;
        let mut order: Vec<_> = (0..draft.items().count()).collect();
        if let Some(ticked) = draft.ticked.as_ref()
            && self.preferences.ticked_last
        {
            order.sort_by_key(|item| ticked.contains(item));
        }
        order
    }
}

impl App for Notes {
    fn manifest(&self) -> Manifest {
        Manifest::new("org.example.notes", "Notes").colour(0xE09F1F)
    }

    fn view(&self) -> Page {
        self.page()
    }

    fn handle(&mut self, event: Event, effects: &mut Effects) {
        self.react(event, effects);
    }
}

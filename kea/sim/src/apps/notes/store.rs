//! The notes app's database.

use std::collections::{BTreeMap, BTreeSet};

const LONGEST_TITLE: usize = 40;

/// Titles and bodies, oldest first.
const SAMPLES: [(&str, &str); 12] = [
    ("Wifi at the cabin", "The router is behind the sofa"),
    ("Gift ideas", "Scarf for Mum\nPuzzle for Sam"),
    ("Bike repair", "New chain and rear brake pads"),
    ("Quotes", "Well begun is half done"),
    ("Pancakes", "Flour\nMilk\nTwo eggs\n#recipes"),
    ("Films to see", "Something with trains"),
    ("Lisbon trip", "Tram 28 early in the day #travel"),
    ("Tomato soup", "Roast them first #recipes"),
    ("Running plan", "5 km on Tuesday #workout"),
    ("Team meeting", "Agree on the release date #work"),
    ("Packing list", "Passport\nCharger\nSandals"),
    ("Groceries", "Bread\nApples\nCoffee"),
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Shelf {
    #[default]
    Notes,
    Archive,
    Trash,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Note {
    /// 0 until it is first saved.
    pub id: usize,
    pub title: String,
    pub body: String,
    pub shelf: Shelf,
    pub pinned: bool,
    pub locked: bool,
    pub reminder: Option<&'static str>,
    /// The positions of the ticked items, if the body shows as a checklist.
    pub ticked: Option<BTreeSet<usize>>,
}

impl Note {
    pub fn is_blank(&self) -> bool {
        self.title.trim().is_empty() && self.body.trim().is_empty()
    }

    pub fn items(&self) -> impl Iterator<Item = &str> {
        self.body.lines().map(str::trim).filter(|line| !line.is_empty())
    }

    pub fn tags(&self) -> BTreeSet<&str> {
        self.body.split_whitespace().filter(|word| is_tag(word)).collect()
    }

    /// Replaces a tag wherever it stands as a whole word.
    pub fn replace_tag(&mut self, tag: &str, with: &str) {
        let words = self.body.split_inclusive(char::is_whitespace);
        self.body = words
            .map(|word| if word.trim_end() == tag { word.replace(tag, with) } else { word.into() })
            .collect();
    }
}

pub fn is_tag(word: &str) -> bool {
    word.strip_prefix('#').is_some_and(|name| !name.is_empty() && name.chars().all(char::is_alphanumeric))
}

#[derive(Clone, Default)]
pub struct Store {
    /// The most recently edited first.
    pub notes: Vec<Note>,
    last_id: usize,
}

impl Store {
    pub fn with_samples() -> Self {
        let mut store = Self::default();
        for (title, body) in SAMPLES {
            store.save(Note { title: title.into(), body: body.into(), ..Note::default() });
        }
        store
    }

    pub fn get(&self, id: usize) -> Option<&Note> {
        self.notes.iter().find(|note| note.id == id)
    }

    pub fn edit(&mut self, id: usize, change: impl FnOnce(&mut Note)) {
        self.notes.iter_mut().find(|note| note.id == id).map(change);
    }

    pub fn on(&self, shelf: Shelf) -> Vec<&Note> {
        self.notes.iter().filter(|note| note.shelf == shelf).collect()
    }

    /// Each note is a file named by its title, so a title is never empty and never shared.
    pub fn save(&mut self, mut note: Note) {
        self.notes.retain(|other| other.id != note.id);
        if note.id == 0 {
            self.last_id += 1;
            note.id = self.last_id;
        }
        let source = if note.title.trim().is_empty() { note.items().next() } else { Some(&*note.title) };
        let words: Vec<_> = source.unwrap_or("Untitled").split_whitespace().collect();
        let stem: String = words.join(" ").chars().take(LONGEST_TITLE).collect();
        note.title = stem.trim_end().to_owned();
        for copy in 2.. {
            if self.notes.iter().all(|other| other.title != note.title) {
                break;
            }
            note.title = format!("{} ({copy})", stem.trim_end());
        }
        self.notes.insert(0, note);
    }

    /// Each tag on these shelves, with how many notes have it.
    pub fn tags(&self, shelves: &[Shelf]) -> BTreeMap<&str, usize> {
        let mut counts = BTreeMap::new();
        for tag in self.notes.iter().filter(|note| shelves.contains(&note.shelf)).flat_map(Note::tags) {
            *counts.entry(tag).or_default() += 1;
        }
        counts
    }
}

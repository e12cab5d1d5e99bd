use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use regex::Regex;
use rustc_hash::FxHashMap;

const MOST_CACHED: usize = 512;

/// A regular expression that must match a whole value, with `.` matching line breaks.
#[derive(Clone)]
pub struct Pattern(Arc<(String, Regex)>);

thread_local! {
    // Preconditions build their selectors afresh on every screen.
    static COMPILED: RefCell<FxHashMap<String, Pattern>> = RefCell::default();
}

impl Pattern {
    pub fn new(source: &str) -> Result<Self, regex::Error> {
        if let Some(known) = COMPILED.with_borrow(|compiled| compiled.get(source).cloned()) {
            return Ok(known);
        }
        // Alone first: `a)(b` would compile once wrapped, and errors should quote the user's own text.
        Regex::new(source)?;
        let pattern = Self(Arc::new((source.to_owned(), Regex::new(&format!(r"\A(?s:{source})\z"))?)));
        COMPILED.with_borrow_mut(|compiled| {
            if compiled.len() >= MOST_CACHED {
                compiled.clear();
            }
            compiled.insert(source.to_owned(), pattern.clone());
        });
        Ok(pattern)
    }

    pub fn source(&self) -> &str {
        &self.0.0
    }

    pub fn matches(&self, value: &str) -> bool {
        self.0.1.is_match(value)
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.source() == other.source()
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.source().hash(state);
    }
}

//! Texts that no output may show. The table is the process's, since any device's output may hold any of them.

mod json;
mod on_screen;
mod search;
mod spelling;
mod stand_in;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::{LazyLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

pub use json::mask_json;
pub use on_screen::{Sight, masked_node, masked_screen, node_without_secrets};
use regex::Regex;
use rustc_hash::FxHashSet;
use search::Search;
pub use stand_in::{could_be, has_stand_in, read_from_variables, spans as stand_ins};

/// Widget ids and classes as kea prints them, and hashes.
static NAMES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:id|class)(?:\(|=)\\?"[^"]*"|[0-9a-f]{16,}"#).expect("it is a regular expression")
});

#[derive(Default)]
struct Table {
    hidden: FxHashSet<String>,
    search: Search,
    /// `(stand-in, text)` for texts that a later run can produce again, should they become secret.
    named: Vec<(String, String)>,
    made_up: FxHashSet<String>,
    /// How many of `hidden` are not made up.
    of_the_user: usize,
    spared: FxHashSet<String>,
}

static TABLE: LazyLock<RwLock<Table>> = LazyLock::new(RwLock::default);

fn table() -> RwLockReadGuard<'static, Table> {
    TABLE.read().unwrap_or_else(PoisonError::into_inner)
}

fn table_to_change() -> RwLockWriteGuard<'static, Table> {
    TABLE.write().unwrap_or_else(PoisonError::into_inner)
}

/// Marks a text as secret and gives it back. kea masks it in the terminal, reports, logs, screenshots and saved
/// failures.
///
/// What is typed into a password field is secret already.
pub fn secret(text: impl Into<String>) -> String {
    let text = text.into();
    table_to_change().hide(&text);
    text
}

/// `text` is being typed into a password field. What kea made up and cannot make again must stay in saved failures.
pub fn typed_as_password(text: &str) {
    let mut table = table_to_change();
    if !table.made_up.contains(text) || table.name_of(text).is_some() {
        table.hide(text);
    }
}

/// Notes that kea itself thought of `text`, so that it opens no account of the user's.
pub fn made_up(text: &str) {
    table_to_change().made_up.insert(text.to_owned());
}

/// Lets a saved failure refer to `text` by `name`, in case it is or becomes secret.
pub fn name(name: &str, text: &str) {
    let entry = (stand_in::named(name), text.to_owned());
    let mut table = table_to_change();
    table.named.retain(|(stand_in, _)| *stand_in != entry.0);
    table.named.push(entry);
}

/// Keeps the name of a test, a file or an app whole in every text, although a short secret may be a part of it.
pub fn spare(name: &str) {
    table_to_change().spared.insert(name.to_owned());
}

pub fn is_secret(text: &str) -> bool {
    table().hidden.contains(text)
}

pub fn are_known() -> bool {
    !table().hidden.is_empty()
}

/// How many secrets there are that kea did not make up. It only grows.
pub fn count_of_the_user() -> usize {
    table().of_the_user
}

pub fn shows_in(text: &str) -> bool {
    !table().spans(text, true).is_empty()
}

/// Masking twice changes nothing more. Mask a text before cutting it, since a very short piece is not recognised.
pub fn mask(text: &str) -> String {
    let table = table();
    table.replace(text, table.spans(text, true))
}

/// For an id, a command or the like, in which a short secret or a plain word is a coincidence.
pub fn mask_name(name: &str) -> String {
    let table = table();
    table.replace(name, table.spans(name, false))
}

/// Masks texts that follow each other, over which one secret may be spread: lines, or a box for each digit of a code.
pub fn mask_together(texts: &[&str]) -> Vec<String> {
    let (mut joined, mut parts, mut was_one_letter) = (String::new(), Vec::new(), false);
    for text in texts {
        if !text.is_empty() {
            let is_one_letter = text.chars().nth(1).is_none();
            if !(is_one_letter && was_one_letter) {
                joined.push('\n');
            }
            was_one_letter = is_one_letter;
        }
        parts.push(joined.len()..joined.len() + text.len());
        joined += text;
    }
    let table = table();
    let spans = table.spans(&joined, true);
    let masked = texts.iter().zip(parts).map(|(text, part)| {
        let shared = spans.iter().map(|span| span.start.max(part.start)..span.end.min(part.end));
        let own = shared.filter(|span| !span.is_empty()).map(|it| it.start - part.start..it.end - part.start);
        table.replace(text, own.collect())
    });
    masked.collect()
}

/// Undoes [`mask`] for the secrets that have names.
pub fn reveal(text: &str) -> String {
    if !has_stand_in(text) {
        return text.to_owned();
    }
    let named = table().named.clone();
    named.into_iter().fold(text.to_owned(), |revealed, (stand_in, value)| {
        if revealed.contains(&stand_in) { revealed.replace(&stand_in, &secret(value)) } else { revealed }
    })
}

/// Whether a later run gets `text` back from its masked form.
pub fn survives_masking(text: &str) -> bool {
    !has_stand_in(text) && reveal(&mask(text)) == text
}

impl Table {
    fn hide(&mut self, text: &str) {
        if !text.is_empty() && self.hidden.insert(text.to_owned()) {
            self.search.add(text);
            self.of_the_user += usize::from(!self.made_up.contains(text));
        }
    }

    fn name_of(&self, text: &str) -> Option<&str> {
        self.named.iter().find(|(_, named)| named == text).map(|(stand_in, _)| stand_in.as_str())
    }

    /// The bytes of `text` to mask, in order and apart.
    fn spans(&self, text: &str, takes_common: bool) -> Vec<Range<usize>> {
        let mut found = if self.hidden.is_empty() { Vec::new() } else { self.search.find_in(text) };
        if found.is_empty() {
            return Vec::new();
        }
        let stand_ins = stand_in::spans(text);
        let spared = self.spared.iter().flat_map(|name| text.match_indices(name));
        let names: Vec<Range<usize>> = (spared.map(|(start, name)| start..start + name.len()))
            .chain(NAMES.find_iter(text).map(|name| name.range()))
            .collect();
        found.retain(|it| {
            let is_within = |outer: &Range<usize>| outer.start <= it.bytes.start && it.bytes.end <= outer.end;
            let is_in_a_name = || names.iter().any(|name| is_within(name) && *name != it.bytes);
            !stand_ins.iter().any(is_within) && (!it.is_common || takes_common && !is_in_a_name())
        });
        found.sort_by_key(|it| it.bytes.start);
        let mut spans: Vec<Range<usize>> = Vec::new();
        for it in found {
            match spans.last_mut() {
                Some(last) if it.bytes.start < last.end => last.end = last.end.max(it.bytes.end),
                _ => spans.push(it.bytes),
            }
        }
        spans
    }

    fn replace(&self, text: &str, spans: Vec<Range<usize>>) -> String {
        let (mut masked, mut end) = (String::new(), 0);
        for span in spans {
            masked += &text[end..span.start];
            end = span.end;
            let part = &text[span];
            masked += self.name_of(part).filter(|_| self.hidden.contains(part)).unwrap_or(stand_in::UNNAMED);
        }
        masked + &text[end..]
    }
}

//! What the user may have meant by a selector that matched nothing.

use std::cell::RefCell;

use super::{Selector, Widget};

const MOST_SUGGESTIONS: usize = 3;
const LEAST_LIKENESS: f64 = 0.8;
/// Of an id and a description that read alike, someone who wrote `id(...)` means the id.
const SAME_FIELD_BONUS: f64 = 0.01;
const LONGEST_LABEL: usize = 80;

/// One id, text or description that was on a screen.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label {
    field: &'static str,
    value: String,
}

impl Label {
    pub fn all_of(widget: &Widget) -> impl Iterator<Item = Label> {
        [("id", widget.bare_id()), ("text", &widget.text), ("desc", &widget.desc), ("hint", &widget.hint)]
            .into_iter()
            .filter(|(_, value)| !value.is_empty() && value.len() <= LONGEST_LABEL)
            .map(|(field, value)| Label { field, value: value.to_owned() })
    }
}

/// The labels most like what `wanted` asks for, as selectors, best first.
pub fn nearest(wanted: &Selector, labels: impl IntoIterator<Item = Label>) -> Vec<String> {
    let literals: Vec<String> =
        wanted.literals().iter().map(|v| super::widget::bare_id(v).to_lowercase()).collect();
    let written = wanted.to_string();
    let likeness = |label: &Label| {
        let value = label.value.to_lowercase();
        let is_same_field = written.starts_with(label.field);
        let best = literals.iter().map(|literal| strsim::jaro_winkler(literal, &value)).fold(0.0, f64::max);
        best + if is_same_field { SAME_FIELD_BONUS } else { 0.0 }
    };
    let mut scored: Vec<(f64, Label)> = labels.into_iter().map(|label| (likeness(&label), label)).collect();
    scored.retain(|(likeness, _)| *likeness >= LEAST_LIKENESS);
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    scored.dedup();
    scored
        .iter()
        .take(MOST_SUGGESTIONS)
        .map(|(_, label)| format!("{}({:?})", label.field, label.value))
        .collect()
}

thread_local! {
    static MISSES: RefCell<Option<Vec<Selector>>> = const { RefCell::new(None) };
}

/// Runs `query`, and returns the selectors that it tried in vain, in order.
pub fn missed_during(query: impl FnOnce()) -> Vec<Selector> {
    MISSES.set(Some(Vec::new()));
    query();
    MISSES.take().unwrap_or_default()
}

pub(super) fn note_miss(selector: &Selector) {
    MISSES.with_borrow_mut(|misses| {
        if let Some(misses) = misses {
            misses.push(selector.clone());
        }
    });
}

use std::fmt;

use super::credentials::without_credentials;

const MOST_PROBLEMS_SHOWN: usize = 10;
const LONGEST_QUOTE: usize = 120;

/// What is wrong with the settings: a line for each problem, with its place and its cure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SettingsError(Vec<String>);

impl SettingsError {
    pub fn new(problem: impl Into<String>) -> Self {
        Self(vec![problem.into()])
    }

    pub(super) fn unless_empty(problems: Vec<String>) -> Result<(), Self> {
        if problems.is_empty() { Ok(()) } else { Err(Self(problems)) }
    }
}

impl fmt::Display for SettingsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown: Vec<String> =
            self.0.iter().take(MOST_PROBLEMS_SHOWN).map(|line| printable(line)).collect();
        f.write_str(&shown.join("\n"))?;
        match self.0.len() - shown.len() {
            0 => Ok(()),
            more => write!(f, "\nand {more} more"),
        }
    }
}

impl std::error::Error for SettingsError {}

fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() }).collect()
}

/// The user's text, for a message.
pub(super) fn quoted(text: &str) -> String {
    let text = if text.contains("://") { without_credentials(text) } else { text.to_owned() };
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// The candidates, the most like `word` first, each with its likeness from 0 to 1.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<(&'a str, f64)> {
    let word: String = word.to_lowercase().chars().take(LONGEST_QUOTE).collect();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let by_edits = strsim::normalized_damerau_levenshtein(&word, &candidate);
        (by_edits + strsim::jaro_winkler(&word, &candidate)) / 2.0
    };
    let mut ranked: Vec<_> = candidates.into_iter().map(|name| (name, likeness(name))).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked
}

/// Says that `word` is none of `choices`, and which is nearest.
pub(super) fn not_one_of(word: &str, choices: &[&str]) -> String {
    let best = nearest(word, choices.iter().copied()).first().map_or("", |(name, _)| name);
    format!("{} is not one of {}; the nearest is `{best}`", quoted(word), choices.join(", "))
}

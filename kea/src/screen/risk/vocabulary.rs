//! The phrases of the files in `words/`, and where they occur in a sentence. `words/README.md` gives the format.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Risk;
use super::spelling::{WORD, Word, words};

macro_rules! files {
    ($($name:literal)*) => { &[$(include_str!(concat!("words/", $name, ".txt"))),*] };
}

/// For texts and descriptions. A screen does not say which language it is in, so all are tried.
pub static TEXTS: LazyLock<Vocabulary> = LazyLock::new(|| {
    Vocabulary::parse(files!(
        "prices" "af-eu-gl-is-sq" "am-hy-ka" "ar" "az-kk-uz" "bg" "bn" "ca" "cs-sk" "da-nb" "de" "el" "en"
        "es" "et-lv-lt" "fa" "fi" "fil-sw" "fr" "gu-mr-ne-pa" "he" "hi" "hr-sr" "hu" "id-ms" "it" "ja"
        "km-lo-my" "kn-ml-si" "ko" "nl" "pl" "pt" "ro" "ru" "sv" "ta-te" "th" "tr" "uk" "ur" "vi" "zh"
    ))
});
pub static IDS: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::parse(files!("ids")));

/// The number of `prices.txt`, whose words every language uses.
pub const ANY_LANGUAGE: usize = 0;
/// The most that `..` skips.
const LONGEST_GAP: usize = 4 * WORD;

/// The section that a phrase stands in.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Act(Risk),
    Verb(Risk),
    Object(Risk),
    Warning(Risk),
    Field(Risk),
    Page(Risk),
    Erase,
    Everything,
    Trifle,
    Harmless,
    Before,
    After,
    Filler,
    Yes,
    Onward,
    No,
    Digit,
    Price,
    Period,
    Plan,
    Search,
    Content,
}

impl Role {
    fn named(name: &str) -> Self {
        let (first, second) = name.split_once(' ').unwrap_or((name, ""));
        match (Risk::ALL.into_iter().find(|risk| risk.name() == first), second, name) {
            (Some(risk), "", _) => Self::Act(risk),
            (Some(risk), "verb", _) => Self::Verb(risk),
            (Some(risk), "object", _) => Self::Object(risk),
            (Some(risk), "warning", _) => Self::Warning(risk),
            (Some(risk), "field", _) => Self::Field(risk),
            (Some(risk), "page", _) => Self::Page(risk),
            (.., "erase") => Self::Erase,
            (.., "everything") => Self::Everything,
            (.., "trifle") => Self::Trifle,
            (.., "harmless") => Self::Harmless,
            (.., "before") => Self::Before,
            (.., "after") => Self::After,
            (.., "filler") => Self::Filler,
            (.., "yes") => Self::Yes,
            (.., "onward") => Self::Onward,
            (.., "no") => Self::No,
            (.., "digit") => Self::Digit,
            (.., "price") => Self::Price,
            (.., "period") => Self::Period,
            (.., "plan") => Self::Plan,
            (.., "search") => Self::Search,
            (.., "content") => Self::Content,
            _ => panic!("a file of words has the unknown section [{name}]"),
        }
    }
}

enum Part {
    Word(String),
    Stem(String),
    Gap,
}

struct Phrase {
    role: Role,
    language: usize,
    /// What follows the word or stem under which it is filed.
    rest: Vec<Part>,
    must_start: bool,
    must_end: bool,
    is_verb: bool,
}

/// A phrase in a sentence.
pub struct Found {
    pub role: Role,
    pub language: usize,
    pub words: Range<usize>,
    /// Whether the phrase counts only as a whole clause, since it has other meanings too.
    pub stands_alone: bool,
    /// Whether the word after it is its object, whatever that is.
    pub is_verb: bool,
}

#[derive(Default)]
pub struct Vocabulary {
    by_word: FxHashMap<String, Vec<Phrase>>,
    by_stem: FxHashMap<String, Vec<Phrase>>,
}

impl Vocabulary {
    fn parse(files: &[&str]) -> Self {
        let mut vocabulary = Self::default();
        for (language, file) in files.iter().enumerate() {
            let mut role = Role::Harmless;
            for mut line in file.lines().filter(|line| !line.starts_with('#')) {
                if let Some((name, rest)) = line.strip_prefix('[').and_then(|line| line.split_once(']')) {
                    (role, line) = (Role::named(name), rest);
                }
                for phrase in line.split(',').map(str::trim).filter(|phrase| !phrase.is_empty()) {
                    spellings(phrase).iter().for_each(|phrase| vocabulary.add(phrase, role, language));
                }
            }
        }
        vocabulary
    }

    fn add(&mut self, phrase: &str, role: Role, language: usize) {
        let (mut must_start, mut must_end) = (phrase.starts_with('^'), phrase.ends_with('$'));
        if matches!(role, Role::Yes | Role::Onward | Role::No) && !must_start && !must_end {
            (must_start, must_end) = (true, true);
        }
        let mut rest = Vec::new();
        for piece in phrase.trim_matches(['^', '$']).split(' ') {
            rest.extend(words(piece).into_iter().map(|word| Part::Word(word.text)));
            if piece == ".." {
                rest.push(Part::Gap);
            } else if piece.ends_with('*')
                && let Some(Part::Word(stem)) = rest.pop()
            {
                rest.push(Part::Stem(stem));
            }
        }
        let filed = match rest.remove(0) {
            Part::Word(word) => self.by_word.entry(word),
            Part::Stem(stem) => self.by_stem.entry(stem),
            Part::Gap => panic!("the phrase `{phrase}` starts with a gap"),
        };
        filed.or_default().push(Phrase {
            role,
            language,
            rest,
            must_start,
            must_end,
            is_verb: phrase.ends_with('!'),
        });
    }

    /// Every phrase among `words`, in the order of their first words.
    pub fn find(&self, words: &[Word]) -> Vec<Found> {
        let mut candidates: Vec<(&Phrase, Range<usize>)> = Vec::new();
        for (start, Word { text, .. }) in words.iter().enumerate() {
            let stems = (2..=text.len()).filter_map(|end| self.by_stem.get(text.get(..end)?));
            for phrases in stems.chain(self.by_word.get(text)) {
                for phrase in phrases {
                    if let Some(end) = end_of(&phrase.rest, words, start + 1) {
                        candidates.push((phrase, start..end));
                    }
                }
            }
        }
        let is_edge = |at: usize| words.get(at).is_none_or(|word| word.starts_clause);
        let fillers: Vec<_> = (candidates.iter())
            .filter(|(phrase, _)| phrase.role == Role::Filler)
            .filter(|(phrase, at)| {
                (!phrase.must_start || is_edge(at.start)) && (!phrase.must_end || is_edge(at.end))
            })
            .collect();
        let is_in_place = |phrase: &Phrase, at: &Range<usize>| {
            let fillers = || fillers.iter().filter(|(filler, _)| filler.language == phrase.language);
            (!phrase.must_start || is_edge(at.start) || fillers().any(|(_, filler)| filler.end == at.start))
                && (!phrase.must_end
                    || is_edge(at.end)
                    || fillers().any(|(_, filler)| filler.start == at.end))
        };
        (candidates.iter().filter(|(phrase, at)| is_in_place(phrase, at)))
            .map(|(phrase, at)| Found {
                role: phrase.role,
                language: phrase.language,
                words: at.clone(),
                stands_alone: phrase.must_start && phrase.must_end,
                is_verb: phrase.is_verb,
            })
            .collect()
    }
}

/// `a(b|c)` as `ab` and `ac`.
fn spellings(phrase: &str) -> Vec<String> {
    let Some((before, rest)) = phrase.split_once('(') else { return vec![phrase.to_owned()] };
    let (choices, after) = rest.split_once(')').expect("a file of words closes each bracket");
    let endings = spellings(after);
    choices
        .split('|')
        .flat_map(|choice| endings.iter().map(move |end| [before, choice, end].concat()))
        .collect()
}

/// Where `parts` end, if they stand in `words` from `at` on.
fn end_of(parts: &[Part], words: &[Word], at: usize) -> Option<usize> {
    let [first, rest @ ..] = parts else { return Some(at) };
    let fits = match first {
        Part::Word(word) => words.get(at)?.text == *word,
        Part::Stem(stem) => words.get(at)?.text.starts_with(stem),
        Part::Gap => {
            let mut ends = (at..words.len()).take_while(|&end| length(&words[at..end]) <= LONGEST_GAP);
            return ends.find_map(|end| end_of(rest, words, end));
        }
    };
    if fits { end_of(rest, words, at + 1) } else { None }
}

pub fn length(words: &[Word]) -> usize {
    words.iter().map(|word| word.length).sum()
}

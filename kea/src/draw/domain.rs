use std::fmt;

use rand::Rng as _;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::Rng;

/// Texts that apps often mishandle, simplest first. None has a line break or outer spaces, which a sound
/// single-line field may drop.
pub const AWKWARD: [&str; 16] = [
    "",
    "0",
    "-1",
    "a  b",
    "it's",
    "\"quoted\"",
    "100%s",
    "a/b\\c",
    "<b>&amp;</b>",
    "$(x); *?[",
    "Straße é",
    "你好世界",
    "hi 😀",
    "שלום مرحبا",
    "99999999999999999999",
    "a long line of text that goes on and on well past the edge of any screen and then goes on some more until it \
     has over a hundred and fifty characters in it",
];

/// A drawn value, as it is stored.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Choice {
    Bool(bool),
    Int(i64),
    Text(String),
    /// The label finds the same item again after earlier steps are deleted.
    Pick {
        pick: usize,
        label: String,
    },
    /// Stands for a value that was typed as a secret: the seed that generates it.
    Secret {
        secret: u32,
    },
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Text(value) => write!(f, "{value:?}"),
            Self::Pick { label, .. } => f.write_str(label),
            Self::Secret { .. } => f.write_str("<secret>"),
        }
    }
}

/// The values that a generator can give. A shrunk value stays inside, so it never breaks what a property assumed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Domain {
    Bool,
    /// Both ends are included.
    Int(i64, i64),
    Words {
        most: usize,
    },
    String {
        alphabet: Vec<char>,
        shortest: usize,
        longest: usize,
    },
    Awkward {
        ascii_only: bool,
    },
    /// The items' labels.
    Pick(Vec<String>),
}

impl Domain {
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Int(low, high) => low > high,
            Self::String { alphabet, shortest, longest } => shortest > longest || alphabet.is_empty(),
            Self::Pick(labels) => labels.is_empty(),
            _ => false,
        }
    }

    /// The domain must not be empty.
    pub fn generate(&self, rng: &mut Rng) -> Choice {
        match self {
            Self::Bool => Choice::Bool(rng.random()),
            // Bugs gather at the ends, which a wide range would never give.
            Self::Int(low, high) if high.abs_diff(*low) > 16 && rng.random_bool(0.2) => {
                Choice::Int([*low, *high, 0.clamp(*low, *high)][rng.random_range(0..3)])
            }
            Self::Int(low, high) => Choice::Int(rng.random_range(*low..=*high)),
            Self::Words { most } => {
                let words: Vec<String> =
                    (0..rng.random_range(1..=*most)).map(|_| made_up_word(rng)).collect();
                Choice::Text(words.join(" "))
            }
            Self::String { alphabet, shortest, longest } => {
                let length = rng.random_range(*shortest..=*longest);
                Choice::Text((0..length).filter_map(|_| alphabet.choose(rng)).collect())
            }
            Self::Awkward { ascii_only } => {
                let texts: Vec<&str> =
                    AWKWARD.into_iter().filter(|text| !ascii_only || text.is_ascii()).collect();
                Choice::Text(texts[rng.random_range(0..texts.len())].to_owned())
            }
            Self::Pick(labels) => pick(labels, rng.random_range(0..labels.len())),
        }
    }

    /// What a recorded choice means in this domain, if anything.
    pub fn adopt(&self, recorded: &Choice) -> Option<Choice> {
        let fits = match (self, recorded) {
            (Self::Int(low, high), Choice::Int(value)) => return Some(Choice::Int(*value.clamp(low, high))),
            (Self::Pick(labels), Choice::Pick { pick: index, label }) => {
                let same_place = (labels.get(*index) == Some(label)).then_some(*index);
                let same_item = same_place.or_else(|| labels.iter().position(|other| other == label));
                return Some(pick(labels, same_item.unwrap_or((*index).min(labels.len() - 1))));
            }
            (Self::Bool, Choice::Bool(_)) | (Self::Awkward { .. }, Choice::Text(_)) => true,
            (Self::Words { most }, Choice::Text(text)) => {
                let is_word =
                    |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase());
                text.split(' ').count() <= *most && text.split(' ').all(is_word)
            }
            (Self::String { alphabet, shortest, longest }, Choice::Text(text)) => {
                (*shortest..=*longest).contains(&text.chars().count())
                    && text.chars().all(|c| alphabet.contains(&c))
            }
            _ => false,
        };
        fits.then(|| recorded.clone())
    }
}

fn pick(labels: &[String], index: usize) -> Choice {
    Choice::Pick { pick: index, label: labels[index].clone() }
}

/// Easy to read, and one of half a million, so that two drawn names seldom collide or contain each other.
fn made_up_word(rng: &mut Rng) -> String {
    let (consonants, vowels) = (b"bdfghjklmnprstvz", b"aeiou");
    let mut letter = |letters: &[u8]| char::from(letters[rng.random_range(0..letters.len())]);
    (0..3).flat_map(|_| [letter(consonants), letter(vowels)]).collect()
}

//! Finding secrets in a text: whole in any spelling, or as a piece that has been cut, wrapped or put in capitals.
//!
//! The time that it takes does not grow with the number of secrets, since a property may draw one for each check.

use std::ops::Range;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use rustc_hash::FxHashMap;

use super::spelling::{Letter, letters_of, readings};

/// A shorter secret is found only where it stands alone, in quotes or after `=`.
const SHORTEST_IN_A_SENTENCE: usize = 4;
/// A shorter one is found only as a whole word: `test` in `Latest` is a coincidence.
const SHORTEST_IN_A_WORD: usize = 6;
/// A piece has at least this many letters and digits.
const SHORTEST_PIECE: usize = 8;
/// A shorter run of plain letters may be an ordinary word, as `Password` is in `Password123`.
const SHORTEST_PLAIN_PIECE: usize = 12;
/// Keeps a secret that repeats itself from slowing the search.
const MOST_PIECES_ALIKE: usize = 64;

pub struct Found {
    pub bytes: Range<usize>,
    /// The secret is short, or a plain word, so a name may hold it by chance.
    pub is_common: bool,
}

#[derive(Default)]
pub struct Search {
    /// Each secret, by its first letters.
    wholes: FxHashMap<Vec<char>, Vec<Vec<char>>>,
    has_tiny: bool,
    /// The letters and digits of each form of each secret.
    outlines: Vec<Vec<char>>,
    /// Where in `outlines` each run of `SHORTEST_PIECE` letters begins.
    pieces: FxHashMap<u64, Vec<(usize, usize)>>,
}

impl Search {
    pub fn add(&mut self, secret: &str) {
        // A field or a log may drop the spaces around it.
        let secret = Some(secret.trim()).filter(|it| !it.is_empty()).unwrap_or(secret);
        let letters: Vec<char> = letters_of(secret).iter().map(|it| it.value).collect();
        if !is_common(&letters) {
            self.add_outline(letters.iter().copied());
            // As kea names a widget.
            if letters.iter().any(char::is_ascii_digit) {
                self.add_outline(letters.iter().copied().filter(|it| !it.is_ascii_digit()));
            }
        }
        self.has_tiny |= letters.len() < SHORTEST_IN_A_SENTENCE;
        let start = letters[..letters.len().min(SHORTEST_IN_A_SENTENCE)].to_vec();
        self.wholes.entry(start).or_default().push(letters);
        // As in a header for basic authentication, after a name of any length.
        for bytes in (0..3).filter_map(|skipped| secret.as_bytes().get(skipped..)) {
            self.add_outline(BASE64_STANDARD_NO_PAD.encode(&bytes[..bytes.len() / 3 * 3]).chars());
        }
    }

    fn add_outline(&mut self, letters: impl Iterator<Item = char>) {
        let outline: Vec<char> = letters.filter(|it| it.is_alphanumeric()).collect();
        for (offset, key) in keys(outline.iter().copied()).enumerate() {
            let alike = self.pieces.entry(key).or_default();
            if alike.len() < MOST_PIECES_ALIKE {
                alike.push((self.outlines.len(), offset));
            }
        }
        self.outlines.push(outline);
    }

    /// In no order, and they may overlap.
    pub fn find_in(&self, text: &str) -> Vec<Found> {
        let mut found = Vec::new();
        for letters in readings(text) {
            self.find_wholes(&letters, &mut found);
            self.find_pieces(&letters, &mut found);
        }
        found
    }

    fn find_wholes(&self, letters: &[Letter], found: &mut Vec<Found>) {
        let text: Vec<char> = letters.iter().map(|it| it.value).collect();
        let shortest = if self.has_tiny { 1 } else { SHORTEST_IN_A_SENTENCE };
        for start in 0..text.len() {
            let (before, rest) = (start.checked_sub(1).map(|at| text[at]), &text[start..]);
            for length in shortest..=SHORTEST_IN_A_SENTENCE.min(rest.len()) {
                for secret in self.wholes.get(&rest[..length]).into_iter().flatten() {
                    let shared = secret.iter().zip(rest).take_while(|(a, b)| a == b).count();
                    let is_match = if shared == secret.len() {
                        stands_apart(secret, before, rest.get(shared).copied())
                    } else {
                        secret.len() >= SHORTEST_PIECE && matches!(rest[shared..], ['…', ..] | ['.', '.', ..])
                    };
                    if is_match {
                        let bytes = letters[start].start..letters[start + shared - 1].end;
                        found.push(Found { bytes, is_common: is_common(secret) });
                    }
                }
            }
        }
    }

    fn find_pieces(&self, letters: &[Letter], found: &mut Vec<Found>) {
        let text: Vec<&Letter> = letters.iter().filter(|it| it.value.is_alphanumeric()).collect();
        let mut resume_at = 0;
        for (start, key) in keys(text.iter().map(|it| it.value)).enumerate() {
            let Some(alike) = self.pieces.get(&key).filter(|_| start >= resume_at) else { continue };
            let lengths = alike.iter().filter_map(|&(outline, offset)| {
                let rest = &self.outlines[outline][offset..];
                let pairs = rest.iter().zip(&text[start..]);
                let length = pairs.take_while(|(a, b)| a.eq_ignore_ascii_case(&b.value)).count();
                let least = if is_plain(&rest[..length]) { SHORTEST_PLAIN_PIECE } else { SHORTEST_PIECE };
                (length >= least).then_some(length)
            });
            if let Some(length) = lengths.max() {
                found
                    .push(Found { bytes: text[start].start..text[start + length - 1].end, is_common: false });
                resume_at = start + length + 1 - SHORTEST_PIECE;
            }
        }
    }
}

/// For each run of `SHORTEST_PIECE` letters, a byte of each, whatever its case.
fn keys(letters: impl Iterator<Item = char>) -> impl Iterator<Item = u64> {
    let runs = letters.scan(0u64, |key, letter| {
        *key = *key << 8 | u64::from(letter.to_ascii_lowercase() as u8);
        Some(*key)
    });
    runs.skip(SHORTEST_PIECE - 1)
}

/// Whether it is written as a word is.
fn is_plain(letters: &[char]) -> bool {
    letters.iter().all(char::is_ascii_alphabetic)
        && !letters.windows(2).any(|pair| pair[0].is_lowercase() && pair[1].is_uppercase())
}

fn is_common(secret: &[char]) -> bool {
    secret.len() < SHORTEST_PIECE || secret.len() < SHORTEST_PLAIN_PIECE && is_plain(secret)
}

fn stands_apart(secret: &[char], before: Option<char>, after: Option<char>) -> bool {
    if secret.len() < SHORTEST_IN_A_SENTENCE {
        let is_edge = |it: Option<char>| it.is_none_or(|it| "\"'`\n".contains(it));
        return is_edge(before) && is_edge(after)
            || before == Some('=') && after.is_none_or(|it| !it.is_alphanumeric());
    }
    let is_uniform = is_plain(secret) || secret.iter().all(char::is_ascii_digit);
    if secret.len() >= if is_uniform { SHORTEST_PIECE } else { SHORTEST_IN_A_WORD } {
        return true;
    }
    // Chinese and Japanese put no spaces between words.
    let is_letter = |it: char| it.is_alphabetic() && it < '\u{2e80}';
    let joins = |own: char, other: Option<char>| {
        other.is_some_and(|it| is_letter(own) && is_letter(it) || own.is_ascii_digit() && it.is_ascii_digit())
    };
    !joins(secret[0], before) && !joins(secret[secret.len() - 1], after)
}

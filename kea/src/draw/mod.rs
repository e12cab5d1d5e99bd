//! Values for properties: seeded when first drawn, recorded, and simplified when a failure shrinks.

mod domain;
mod generators;
mod source;

pub use domain::{AWKWARD, Choice, Domain};
pub use generators::{
    Draws, Gen, Generator, awkward_text, booleans, integers, list_of, one_of, string_of, word, words,
};
pub use source::{Draw, Source};

/// Its stream is the same on every platform and in every release, as a printed seed requires.
pub type Rng = rand_chacha::ChaCha8Rng;

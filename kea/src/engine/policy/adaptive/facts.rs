//! Small sets of hashes.

use std::hash::Hash;

pub use crate::screen::outline::{Digest as Key, digest as key};

/// A number from 0 to 1 that depends only on `value`.
pub fn chance(value: impl Hash) -> f32 {
    (key(value) >> 8) as f32 / (1 << 24) as f32
}

/// Things that are true of the app, such as that a list is empty. Two may share a bit, which hides one novelty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Facts(u128, u128);

impl Facts {
    pub fn insert(&mut self, fact: impl Hash) {
        let bit = key(fact) % 256;
        *(if bit < 128 { &mut self.0 } else { &mut self.1 }) |= 1 << (bit % 128);
    }

    pub fn extend(&mut self, other: Self) {
        *self = Self(self.0 | other.0, self.1 | other.1);
    }

    /// How many of these `known` lacks.
    pub fn beyond(self, known: Self) -> u32 {
        (self.0 & !known.0).count_ones() + (self.1 & !known.1).count_ones()
    }
}

//! Hashes, and small sets of them.

use std::hash::{BuildHasher, Hash};

use fnv::FnvBuildHasher;

/// Stands for a text or a widget. The map holds these, and not what the app showed.
pub type Key = u32;

/// Keys are stored, so the hash is one that no update of a library changes.
pub fn key(value: impl Hash) -> Key {
    let hash = FnvBuildHasher::default().hash_one(value);
    ((hash ^ (hash >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as Key
}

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

//! Inputs for the tests of the parsers.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// `count` seeded copies of `sample`, each with a few bytes changed, dropped, repeated or cut off.
pub(super) fn mutations(sample: &[u8], count: u64) -> impl Iterator<Item = Vec<u8>> {
    (0..count).map(|seed| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut bytes = sample.to_vec();
        for _ in 0..rng.random_range(1..4) {
            let start = rng.random_range(0..=bytes.len());
            let end = rng.random_range(start..=bytes.len().min(start + 12));
            match rng.random_range(0..7) {
                0 => bytes.truncate(start),
                1 | 2 => drop(bytes.drain(start..end)),
                3 | 4 => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
                _ => bytes[start..end].iter_mut().take(1).for_each(|byte| *byte = rng.random()),
            }
        }
        bytes
    })
}

/// A capture from a real device.
pub(super) fn corpus(name: &str) -> Vec<u8> {
    let folder = std::env::var_os("KEA_CORPUS").expect("KEA_CORPUS names the corpus");
    std::fs::read(std::path::Path::new(&folder).join("harmonyos").join(name)).expect(name)
}

pub(super) fn corpus_text(name: &str) -> String {
    String::from_utf8(corpus(name)).expect(name)
}

//! Input for tests of the parsers.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A file of the corpus.
pub fn corpus(name: &str) -> Vec<u8> {
    let folder = std::env::var_os("KEA_CORPUS").expect("KEA_CORPUS names the corpus");
    std::fs::read(std::path::Path::new(&folder).join(name)).expect(name)
}

pub fn corpus_text(name: &str) -> String {
    String::from_utf8_lossy(&corpus(name)).into_owned()
}

/// Damaged copies of good input.
pub fn mutants(sample: &[u8], count: u64) -> impl Iterator<Item = Vec<u8>> {
    (0..count).map(|seed| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut bytes = sample.to_vec();
        for _ in 0..rng.random_range(1..4) {
            let at = rng.random_range(0..=bytes.len());
            let end = bytes.len().min(at + rng.random_range(1..5));
            let from = rng.random_range(0..sample.len());
            let replacement: Vec<u8> = match rng.random_range(0..11) {
                0 => {
                    bytes.truncate(at);
                    continue;
                }
                1 => Vec::new(),
                2 => "中".into(),
                3 | 4 => sample[from..].iter().take(rng.random_range(1..40)).copied().collect(),
                5 => vec![0xff; end - at],
                6 => vec![0; end - at],
                _ => (at..end).map(|_| rng.random()).collect(),
            };
            bytes.splice(at..end, replacement);
        }
        bytes
    })
}

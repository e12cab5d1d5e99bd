//! How many seeds a long test takes.

use std::ops::Range;

/// A quick share of the seeds, or all of them if `ALL_SEEDS` is set.
pub fn share(quick: u64, all: u64) -> Range<u64> {
    0..if std::env::var_os("ALL_SEEDS").is_some() { all } else { quick }
}

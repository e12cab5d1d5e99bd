//! Which strings are labelled, and how many others each stands for.

use std::sync::LazyLock;

use regex::Regex;

use crate::strings::Text;

const SEED: &str = "1";
/// One in so many of the strings that the net does not catch is labelled.
const ONE_IN: u64 = 8;

/// Risky strings are rare, so every string is labelled whose English or name has one of these. It is a wide net,
/// and no part of the classifier.
static NET: LazyLock<Regex> = LazyLock::new(|| {
    let words = "buy|purchas|pay|order|subscri|donat|premium|upgrade|transfer|money|price|send|sms|call|dial|post|publish|\
                 repl(y|ies)|invit|report|shar(e|ing)|comment|vote|follow|mail|contact|feedback|submit|tweet|log.?o(ut|ff)|\
                 sign.?o(ut|ff)|account|unlink|disconnect|delet|eras|clear|wipe|reset|empty|remov|purge|uninstall";
    Regex::new(&format!("(?i){words}")).expect("the net is a valid pattern")
});

/// How many strings it stands for, if it is in the sample.
pub fn weight(text: &Text) -> Option<f64> {
    if NET.is_match(&text.english) || NET.is_match(&text.name) {
        return Some(1.0);
    }
    hash(&[&text.package, &text.name]).is_multiple_of(ONE_IN).then_some(ONE_IN as f64)
}

/// The words are tuned on the other apps only.
pub fn is_held_out(package: &str) -> bool {
    hash(&[package]).is_multiple_of(2)
}

/// FNV-1a, so that the sample does not change with a release of Rust or of a crate.
fn hash(parts: &[&str]) -> u64 {
    let bytes = SEED.bytes().chain(parts.iter().flat_map(|part| part.bytes()));
    bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
        >> 32
}

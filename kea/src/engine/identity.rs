//! When two failures are the same failure: within a run, and across edits of the source.

use super::event::Location;
use crate::trace::Saved;
use crate::trace::secrets::{could_be, mask};

const MISSING: &str = "missing target";
const LONGEST_WORDING: usize = 200;
/// A shorter text is as likely to be a part of the message's own words.
const SHORTEST_DATUM: usize = 3;

/// Two failures are the same failure exactly when these are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub test: usize,
    /// One of the signatures below, or a crash's.
    pub signature: String,
}

pub fn of_panic(at: &Location, helper_calls: &[String]) -> String {
    let place = format!("{}:{}", at.file, at.line);
    if helper_calls.is_empty() { place } else { format!("{place} from {}", helper_calls.join(", ")) }
}

/// An `Err` has no place, so it goes by what it says, without the `data` that it may quote.
pub fn of_error(message: &str, mut data: Vec<String>) -> String {
    data.retain(|datum| datum.chars().count() >= SHORTEST_DATUM);
    data.sort_by_key(|datum| std::cmp::Reverse(datum.len()));
    let bare = data.iter().fold(mask(message), |message, datum| message.replace(datum, ""));
    format!("returned {}", wording(&bare))
}

pub fn is_of_error(signature: &str) -> bool {
    signature.starts_with("returned ")
}

/// The line of the test's own function that called the helper in which it failed, if that is known.
pub fn line_of_call(signature: &str) -> Option<u32> {
    let call = signature.rsplit_once(" from ")?.1.rsplit(", ").next()?;
    if call.starts_with('+') { None } else { call.parse().ok() }
}

pub fn of_missing_target(at: Option<&Location>) -> String {
    at.map_or(MISSING.to_owned(), |at| format!("{MISSING} at {}", of_panic(at, &[])))
}

pub fn is_of_missing_target(signature: &str) -> bool {
    signature.starts_with(MISSING)
}

/// A message without its numbers, and without the hints that depend on the rest of the screen.
fn wording(message: &str) -> String {
    let own = message.split("; nearest: ").next().unwrap_or_default();
    let words = own.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").chars().take(LONGEST_WORDING).collect()
}

/// Whether `now`, a failure of the same test at `at`, is the one that an earlier run saved. Lines may have moved since,
/// so the text of the line counts for more than its number. `source` is the file of `at`.
pub fn is_as_saved(saved: &Saved, now: &Saved, at: Option<&Location>, source: &str) -> bool {
    let is_worded_alike = wording(&saved.message) == wording(&mask(&now.message));
    let (Some(then), Some(line), Some(at)) = (&saved.source, &now.source, at) else {
        let is_refined = now.signature.starts_with(&format!("{} from", saved.signature))
            || is_of_error(&saved.signature) && is_of_error(&now.signature);
        return could_be(&saved.signature, &now.signature) || is_refined && is_worded_alike;
    };
    // The line of the call follows that of a helper, where it is known.
    if then.lines().zip(line.lines()).any(|(then, now)| !could_be(then, now)) {
        return false;
    }
    if could_be(&saved.signature, &now.signature) {
        return true;
    }
    if now.signature == of_panic(at, &[]) {
        let twins: Vec<u32> = (1..)
            .zip(source.lines())
            .filter(|(_, text)| text.trim() == line)
            .map(|(number, _)| number)
            .collect();
        if twins.len() == 1 {
            return true;
        }
        // The saved line is still where it was, and this is another.
        if twins.iter().any(|twin| saved.signature == format!("{}:{twin}", at.file)) {
            return false;
        }
    }
    is_worded_alike
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "fn p() {\n  .to_exist();\n  .to_exist();\n  assert!(a);\n}";

    fn failure(signature: &str, line: u32, message: &str) -> Saved {
        let source = SOURCE.lines().nth(line as usize - 1).map(|text| text.trim().to_owned());
        Saved { signature: signature.to_owned(), source, message: message.to_owned(), ..Saved::default() }
    }

    #[test]
    fn a_mark_follows_its_failure_through_edits_and_covers_no_other() {
        // What was saved, the line that now has its text, and the failure now.
        let table = [
            (("a.rs:2", 2, "no x"), ("a.rs:2", 2, "no y"), true),
            (("a.rs:9", 4, "no x"), ("a.rs:4", 4, "no y"), true),
            (("a.rs:9", 2, "no x; nearest: 1"), ("a.rs:2", 2, "no x; nearest: z"), true),
            (("a.rs:9", 2, "no x"), ("a.rs:3", 3, "no y"), false),
            (("a.rs:2", 2, "no x"), ("a.rs:3", 3, "no x"), false),
            (("a.rs:2", 2, "no x"), ("a.rs:4", 4, "no x"), false),
            (("a.rs:4", 4, "no x"), ("a.rs:4 from 20", 4, "no x"), true),
            (("a.rs:4 from 20", 4, "no x"), ("a.rs:4 from 21", 4, "no y"), false),
            (("returned an error", 1, "Error: 3 rows"), ("returned Error rows", 1, "Error: 4 rows"), true),
            (("returned an error", 1, "Error: 3 rows"), ("returned Error lost", 1, "Error: lost"), false),
        ];
        for (then, now, is_same) in table {
            let at = Location { file: "a.rs".to_owned(), line: now.1 };
            let [saved, failed] =
                [then, now].map(|(signature, line, message)| failure(signature, line, message));
            assert_eq!(is_as_saved(&saved, &failed, Some(&at), SOURCE), is_same, "{then:?} and {now:?}");
        }
    }

    #[test]
    fn a_mark_in_a_helper_goes_by_the_text_of_its_call_too() {
        let called = |line, call: &str| Saved {
            source: Some(format!("assert!(a);\n{call}")),
            ..failure(&format!("a.rs:4 from {line}"), 4, "no x")
        };
        let at = Location { file: "a.rs".to_owned(), line: 4 };
        let is_same = |now| is_as_saved(&called(20, "require(a);"), &now, Some(&at), SOURCE);
        assert_eq!([called(25, "require(a);"), called(21, "require(b);")].map(is_same), [true, false]);
        assert_eq!(
            ["a.rs:4 from 9, 21", "a.rs:4 from +48", "a.rs:4"].map(line_of_call),
            [Some(21), None, None]
        );
    }

    #[test]
    fn errors_differ_by_their_words_and_not_by_their_data() {
        let of = |message, datum: &str| of_error(message, vec![datum.to_owned()]);
        assert_eq!(of("row 1, milk, is lost", "milk"), of("row 22, green tea, is lost", "green tea"));
        assert_ne!(of("milk is lost", "milk"), of("milk is doubled", "milk"));
    }
}

//! Chooses pieces as egrep chooses lines.

use regex::Regex;

use super::Error;

/// Regular expressions, any of which selects a piece. With none, every piece is selected.
#[derive(Clone, Debug, Default)]
pub(crate) struct Patterns(Vec<Regex>);

impl Patterns {
    pub(crate) fn new(patterns: &[&str]) -> Result<Self, Error> {
        patterns.iter().map(|pattern| compile(pattern)).collect::<Result<_, _>>().map(Self)
    }

    /// The named groups, as (name, text), of all the patterns found in `piece`; `None` if it is not
    /// selected. Where two patterns capture one name, the earlier wins.
    pub(crate) fn select(&self, piece: &str) -> Option<Vec<(String, String)>> {
        let mut selected = self.0.is_empty();
        let mut groups = Vec::new();
        for regex in self.0.iter().filter(|regex| regex.is_match(piece)) {
            selected = true;
            add_groups(regex, piece, &mut groups);
        }
        selected.then_some(groups)
    }
}

pub(super) fn compile(pattern: &str) -> Result<Regex, Error> {
    Regex::new(pattern)
        .map_err(|error| Error::BadPattern { pattern: pattern.to_owned(), reason: error.to_string() })
}

/// Adds the named groups of the first match of `regex` in `text`, unless `groups` has them already.
pub(super) fn add_groups(regex: &Regex, text: &str, groups: &mut Vec<(String, String)>) {
    let mut names = regex.capture_names().flatten().peekable();
    let Some(captures) = names.peek().and_then(|_| regex.captures(text)) else { return };
    for name in names {
        if let Some(found) = captures.name(name)
            && groups.iter().all(|(known, _)| known != name)
        {
            groups.push((name.to_owned(), found.as_str().to_owned()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_pattern_selects_everything() {
        assert_eq!(Patterns::new(&[]).unwrap().select(""), Some(vec![]));
    }

    #[test]
    fn groups_come_from_every_pattern_found_and_the_earlier_wins() {
        let patterns = Patterns::new(&[r"(?P<n>\d+)(?P<unit>ms)?", r"(?P<n>[a-z]+) (?P<rest>.*)"]).unwrap();
        let pair = |name: &str, text: &str| (name.to_owned(), text.to_owned());
        assert_eq!(patterns.select("took 12 s"), Some(vec![pair("n", "12"), pair("rest", "12 s")]));
        assert_eq!(patterns.select("--"), None);
    }
}

//! Why a property was never checked.

use std::collections::BTreeSet;

use crate::screen::{Label, Screen, Selector, nearest};

const MOST_LABELS: usize = 4000;

/// How far one precondition got, over all the screens on which it was tried.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// For each number of clauses, the screens on which exactly that many held.
    screens_by_clauses: Vec<u64>,
    /// The selectors that found nothing when it first got furthest.
    missed: Vec<Selector>,
}

impl Progress {
    /// Returns whether it has never got this far before.
    pub fn count(&mut self, holding: usize) -> bool {
        let is_furthest = holding >= self.screens_by_clauses.len();
        if is_furthest {
            self.screens_by_clauses.resize(holding + 1, 0);
        }
        self.screens_by_clauses[holding] += 1;
        is_furthest
    }

    pub fn tries(&self) -> u64 {
        self.screens_by_clauses.iter().sum()
    }

    pub fn set_missed(&mut self, missed: Vec<Selector>) {
        self.missed = missed;
    }

    /// `None` if the whole precondition held at some time.
    pub fn explain(&self, clauses: &[&str], seen: &Labels) -> Option<String> {
        let Some(furthest) = self.screens_by_clauses.len().checked_sub(1) else {
            return Some("its precondition was never tried: no screen of the app was reached".to_owned());
        };
        let never = clauses.get(furthest)?;
        let reaching = |clause: usize| self.screens_by_clauses[clause..].iter().sum::<u64>();
        let mut lines = vec![format!("`{never}` never held, in {} tries", reaching(furthest))];
        lines.extend(clauses.iter().enumerate().filter(|(position, _)| *position != furthest).map(
            |(position, clause)| {
                if position < furthest {
                    format!("`{clause}` held in {} of {}", reaching(position + 1), reaching(position))
                } else {
                    format!("`{clause}` was never reached")
                }
            },
        ));
        // The last miss is the failing clause's own; earlier ones belong to negated clauses that held.
        let similar =
            self.missed.last().map(|missed| nearest(missed, seen.0.iter().cloned())).unwrap_or_default();
        if similar.first().is_some_and(|nearest| never.contains(&format!("has({nearest})"))) {
            lines.push(format!("{} did show, but never when this clause was tried", similar[0]));
        } else if !similar.is_empty() {
            lines.push(format!("similar widgets seen: {}", similar.join(", ")));
        }
        Some(lines.join("; "))
    }
}

/// The ids, texts and descriptions that the app has shown.
#[derive(Default)]
pub struct Labels(BTreeSet<Label>);

impl Labels {
    pub fn add(&mut self, screen: &Screen) {
        if self.0.len() < MOST_LABELS {
            self.0.extend(screen.content().flat_map(Label::all_of));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::sketch::sketch;
    use crate::screen::start::id;

    #[test]
    fn it_names_the_clause_that_never_held_and_what_was_there() {
        let (mut progress, mut seen) = (Progress::default(), Labels::default());
        assert_eq!([0, 1, 0, 1, 1].map(|holding| progress.count(holding)), [true, true, false, false, false]);
        progress.set_missed(vec![id("qeury")]);
        seen.add(&sketch("Frame\n  Field #a:id/query\n  Button #a:id/back"));
        assert_eq!(
            progress.explain(&["a", "b", "c"], &seen).unwrap(),
            r#"`b` never held, in 3 tries; `a` held in 3 of 5; `c` was never reached; similar widgets seen: id("query")"#
        );
        let explained = progress.explain(&["a", r#"s.has(id("query"))"#], &seen).unwrap();
        assert!(explained.ends_with(r#"id("query") did show, but never when this clause was tried"#));
        progress.count(3);
        assert_eq!(progress.explain(&["a", "b", "c"], &seen), None);
    }
}

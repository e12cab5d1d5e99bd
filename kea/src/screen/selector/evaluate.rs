//! Matching. Sets of nodes are positions in document order.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Comparison, Field, Part, Relation, Selector};
use crate::screen::{Bounds, Screen, Widget, WindowKind};

impl Selector {
    /// At least the first `enough` matches on the whole screen.
    pub(in crate::screen) fn evaluate(&self, screen: &Screen, enough: usize) -> Vec<usize> {
        // The system's bars have a Home and a Back on every screen. They come last in the document.
        let first_bar = screen.windows().iter().find(|window| window.kind == WindowKind::Bar);
        let end = match first_bar {
            Some(bar) if !self.names_its_package() => bar.nodes.start,
            _ => screen.entries().len(),
        };
        self.evaluate_in(screen, 0..end, enough)
    }

    fn names_its_package(&self) -> bool {
        self.leading_tests().iter().any(|part| match part {
            Part::Text(Field::Package, ..) | Part::Matches(Field::Package, _) => true,
            Part::Text(Field::Id, _, id) => id.contains(':'),
            _ => false,
        }) || self.parts.iter().any(|part| matches!(part, Part::Or(other) if other.names_its_package()))
    }

    /// As [`Self::evaluate`], with the first match of the chain taken from `scope`.
    pub(in crate::screen) fn evaluate_in(
        &self,
        screen: &Screen,
        scope: Range<usize>,
        enough: usize,
    ) -> Vec<usize> {
        if let Some(at) = self.parts.iter().rposition(|part| matches!(part, Part::Or(_)))
            && let Part::Or(other) = &self.parts[at]
        {
            let sides = [&Self { parts: self.parts[..at].to_vec() }, other];
            let either: BTreeSet<usize> =
                sides.iter().flat_map(|side| side.evaluate_in(screen, scope.clone(), usize::MAX)).collect();
            let later = self.parts[at + 1..].iter();
            return later
                .fold(either.into_iter().collect(), |found, part| part.apply(screen, found, usize::MAX));
        }
        let own = self.candidates(screen, &scope);
        let most = own.as_ref().map_or(scope.len(), ExactSizeIterator::len);
        if let Some(Part::Related(Relation::Containing, inner)) = self.parts.get(self.leading_tests().len())
            && let Some(contents) = inner.candidates(screen, &(0..screen.entries().len()))
            && contents.len() < most
        {
            // One row of a long list is found sooner from its label upwards.
            let parent = |position: &usize| screen.entries()[*position].parent;
            let around = contents.flat_map(|position| std::iter::successors(parent(&position), parent));
            let around: BTreeSet<usize> = around.filter(|position| scope.contains(position)).collect();
            return self.run(screen, around.into_iter(), enough);
        }
        match own {
            Some(candidates) => self.run(screen, candidates, enough),
            None => self.run(screen, scope, enough),
        }
    }

    fn leading_tests(&self) -> &[Part] {
        let is_test = |part: &&Part| matches!(part, Part::Text(..) | Part::Matches(..) | Part::Flag(..));
        &self.parts[..self.parts.iter().take_while(is_test).count()]
    }

    /// The fewest nodes of `scope` that the index can offer for the leading tests, if it knows any of them.
    fn candidates<'a>(
        &self,
        screen: &'a Screen,
        scope: &Range<usize>,
    ) -> Option<impl ExactSizeIterator<Item = usize> + use<'a>> {
        self.leading_tests()
            .iter()
            .filter_map(|part| match part {
                Part::Text(Field::Id, Comparison::Equals, id) => Some(crate::screen::widget::bare_id(id)),
                Part::Text(Field::Text | Field::Desc, Comparison::Equals, value)
                    if screen.as_dumped(value) == *value =>
                {
                    Some(value.as_str())
                }
                _ => None,
            })
            .filter(|key| !key.is_empty())
            .map(|key| screen.index().candidates(key, scope))
            .min_by_key(ExactSizeIterator::len)
    }

    fn run(&self, screen: &Screen, scope: impl Iterator<Item = usize>, enough: usize) -> Vec<usize> {
        let tests = self.leading_tests();
        let rest = &self.parts[tests.len()..];
        let passing = scope.filter(|&position| tests.iter().all(|test| test.holds(screen, position)));
        let first = passing.take(if rest.is_empty() { enough } else { usize::MAX }).collect();
        let Some((last, between)) = rest.split_last() else { return first };
        last.apply(
            screen,
            between.iter().fold(first, |found, part| part.apply(screen, found, usize::MAX)),
            enough,
        )
    }
}

impl Part {
    fn apply(&self, screen: &Screen, mut found: Vec<usize>, enough: usize) -> Vec<usize> {
        let mut moved: Vec<usize> = match self {
            Part::Nth(index) => return found.get(*index).copied().into_iter().collect(),
            Part::Last => return found.pop().into_iter().collect(),
            Part::Parent => found.iter().filter_map(|&position| screen.entries()[position].parent).collect(),
            Part::Related(relation, inner) => relation.follow(screen, &found, inner, enough),
            test => {
                found.retain(|&position| test.holds(screen, position));
                return found;
            }
        };
        moved.sort_unstable();
        moved.dedup();
        moved
    }

    fn holds(&self, screen: &Screen, position: usize) -> bool {
        let widget = &screen.entries()[position].widget;
        match self {
            Part::Flag(flag, wanted) => widget.flags.has(*flag) == *wanted,
            Part::Matches(field, pattern) => field.any_form(widget, |value| pattern.matches(value)),
            Part::Text(field @ (Field::Text | Field::Desc | Field::Hint | Field::Shown), how, wanted) => {
                field.any_form(widget, |value| {
                    how.holds_in_any_case(value, wanted)
                        || value.contains('.') && how.holds_in_any_case(value, &screen.as_dumped(wanted))
                })
            }
            Part::Text(field, how, wanted) => field.any_form(widget, |value| how.holds(value, wanted)),
            _ => true,
        }
    }
}

impl Field {
    fn any_form(self, widget: &Widget, test: impl Fn(&str) -> bool) -> bool {
        match self {
            Field::Id => test(&widget.id) || test(widget.bare_id()),
            Field::Class => test(&widget.class) || test(widget.short_class()),
            Field::Text => test(&widget.text),
            Field::Desc => test(&widget.desc),
            Field::Hint => test(&widget.hint),
            Field::Shown => test(if widget.text.is_empty() { &widget.hint } else { &widget.text }),
            Field::RawId => test(&widget.id),
            Field::Package => test(&widget.package),
        }
    }
}

impl Comparison {
    fn holds(self, value: &str, wanted: &str) -> bool {
        match self {
            Comparison::Equals => value == wanted,
            Comparison::Contains => value.contains(wanted),
            Comparison::StartsWith => value.starts_with(wanted),
        }
    }

    /// As in UiSelector, partial comparisons ignore case and equality does not.
    fn holds_in_any_case(self, value: &str, wanted: &str) -> bool {
        self.holds(value, wanted)
            || self != Comparison::Equals
                && !value.is_empty()
                && self.holds(&value.to_lowercase(), &wanted.to_lowercase())
    }
}

impl Relation {
    fn follow(self, screen: &Screen, from: &[usize], inner: &Selector, enough: usize) -> Vec<usize> {
        let entries = screen.entries();
        let below = |position: usize| position + 1..entries[position].end;
        let from = from.iter().copied();
        match self {
            Relation::Child => {
                from.flat_map(|parent| inner.evaluate_in(screen, below(parent), enough)).collect()
            }
            Relation::Containing => from
                .filter(|&row| !inner.evaluate_in(screen, below(row), 1).is_empty())
                .take(enough)
                .collect(),
            Relation::Sibling => from
                .filter_map(|own| Some((own, entries[own].parent?)))
                .flat_map(|(own, parent)| {
                    if inner.parts.iter().any(|part| matches!(part, Part::Or(_))) {
                        let mut found = inner.evaluate_in(screen, below(parent), usize::MAX);
                        found.retain(|&other| other != own);
                        return found;
                    }
                    inner.run(screen, below(parent).filter(|&other| other != own), usize::MAX)
                })
                .collect(),
            _ => {
                let others = inner.evaluate(screen, usize::MAX);
                let nearest = |own: usize| {
                    let gap =
                        |other: usize| self.gap(entries[own].widget.bounds, entries[other].widget.bounds);
                    let others = others.iter().copied().filter(|&other| other != own);
                    others.filter_map(|other| Some((gap(other)?, other))).min().map(|(_, other)| other)
                };
                from.filter_map(nearest).collect()
            }
        }
    }

    /// The distance between facing edges, if `other` lies wholly on this side and overlaps on the other axis.
    fn gap(self, own: Bounds, other: Bounds) -> Option<i32> {
        let shared = own.intersection(other);
        let (gap, overlap) = match self {
            Relation::Left => (own.left - other.right, shared.height()),
            Relation::Right => (other.left - own.right, shared.height()),
            Relation::Up => (own.top - other.bottom, shared.width()),
            _ => (other.top - own.bottom, shared.width()),
        };
        (gap >= 0 && overlap > 0).then_some(gap)
    }
}

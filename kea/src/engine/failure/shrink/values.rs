//! Simplifying what the steps type and draw.
//!
//! Values that were equal stay equal, and different ones stay different. A plain text is `aaa`, not `a`, which every
//! label contains: a property could then fail in the same place on a sound app.

use super::{Link, Replayer, Shrinker};
use crate::draw::{Choice, Domain};
use crate::trace::{Step, secrets};

/// Replays for one value that cannot be made plain outright.
const MOST_TRIES: usize = 8;
/// A shorter text is replaced only where it stands alone.
const SHORTEST_REPLACED_WITHIN: usize = 3;

impl<R: Replayer> Shrinker<'_, R> {
    pub(super) fn simplify_values(&mut self) -> Result<(), R::Stop> {
        let texts = texts_of(&self.best);
        let plain: Vec<(String, String)> =
            texts.iter().enumerate().filter_map(|(n, text)| self.plain(n, text, &texts)).collect();
        if !self.attempt(with_texts(&with_least_numbers(&self.best), &plain))? {
            for (text, plain) in plain {
                if !self.attempt(with_texts(&self.best, &[(text.clone(), plain)]))? {
                    self.shorten(text)?;
                }
            }
            self.lower_numbers()?;
        }
        Ok(())
    }

    /// The `number`th text with its plainest form, if that is new and every generator that gave the text allows it.
    fn plain(&self, number: usize, text: &str, others: &[String]) -> Option<(String, String)> {
        let mut forms = domains_of(&self.best, text).into_iter().filter_map(|domain| match domain {
            Domain::String { alphabet, shortest, longest } => {
                let length = SHORTEST_REPLACED_WITHIN.clamp(*shortest, *longest).min(text.chars().count());
                Some(alphabet[number % alphabet.len()].to_string().repeat(length))
            }
            _ => None,
        });
        let letter = ('a'..='z').nth(number)?;
        let plain = forms.next().unwrap_or_else(|| letter.to_string().repeat(SHORTEST_REPLACED_WITHIN));
        (self.allows(text, &plain) && !others.contains(&plain)).then(|| (text.to_owned(), plain))
    }

    fn allows(&self, text: &str, other: &str) -> bool {
        domains_of(&self.best, text)
            .iter()
            .all(|domain| domain.adopt(&Choice::Text(other.to_owned())).is_some())
    }

    /// Cuts halves, then quarters and so on, out of a text whose content matters.
    fn shorten(&mut self, mut text: String) -> Result<(), R::Stop> {
        let domains = domains_of(&self.best, &text);
        // A piece of a made-up word is no simpler, and a piece of an awkward text is not one of them.
        if domains.iter().any(|domain| matches!(domain, Domain::Words { .. } | Domain::Awkward { .. })) {
            return Ok(());
        }
        let (mut size, mut start, mut tries) = (text.chars().count() / 2, 0, 0);
        while size > 0 && tries < MOST_TRIES {
            let letters: Vec<char> = text.chars().collect();
            if start + size > letters.len() || size == letters.len() {
                (size, start) = (size / 2, 0);
                continue;
            }
            let shorter: String = letters[..start].iter().chain(&letters[start + size..]).collect();
            let is_possible = self.allows(&text, &shorter) && !texts_of(&self.best).contains(&shorter);
            tries += usize::from(is_possible);
            if is_possible && self.attempt(with_texts(&self.best, &[(text.clone(), shorter.clone())]))? {
                text = shorter;
            } else {
                start += size;
            }
        }
        Ok(())
    }

    /// Searches between each drawn number and the least that its range allows.
    fn lower_numbers(&mut self) -> Result<(), R::Stop> {
        let mut numbers: Vec<(Choice, Choice)> = Vec::new();
        for (choice, domain) in self.best.iter().flat_map(draws_of) {
            if numbers.iter().all(|(known, _)| known != choice) {
                numbers.extend(least(choice, domain).map(|least| (choice.clone(), least)));
            }
        }
        for (drawn, least) in numbers {
            if self.attempt_choice(&drawn, &least)? {
                continue;
            }
            let (Choice::Int(mut failing), Choice::Int(mut passing)) = (drawn, least) else { continue };
            for _ in 0..MOST_TRIES * 2 {
                let middle = failing.midpoint(passing);
                if middle == failing || middle == passing {
                    break;
                }
                if self.attempt_choice(&Choice::Int(failing), &Choice::Int(middle))? {
                    failing = middle;
                } else {
                    passing = middle;
                }
            }
        }
        Ok(())
    }

    fn attempt_choice(&mut self, old: &Choice, new: &Choice) -> Result<bool, R::Stop> {
        self.attempt(with_choices(
            &self.best,
            |choice, domain| if choice == old { domain.adopt(new) } else { None },
        ))
    }
}

/// How far the values are from the plainest: one letter repeated, the number nearest to 0, and `false`.
pub(super) fn intricacy(links: &[Link]) -> u128 {
    let of_text = |text: &String| {
        let first = text.chars().next();
        let others = text.chars().filter(|letter| Some(*letter) != first).count();
        (others + text.chars().count().saturating_sub(SHORTEST_REPLACED_WITHIN)) as u128
    };
    let of_draw = |(choice, domain)| match (choice, least(choice, domain)) {
        (Choice::Int(drawn), Some(Choice::Int(least))) => u128::from(drawn.abs_diff(least)),
        (_, least) => u128::from(least.is_some()),
    };
    texts_of(links).iter().map(of_text).chain(links.iter().flat_map(draws_of).map(of_draw)).sum()
}

fn draws_of(link: &Link) -> impl Iterator<Item = (&Choice, &Domain)> {
    let draws = if let Step::Check { draws, .. } = &link.step { draws.as_slice() } else { &[] };
    draws.iter().zip(&link.domains)
}

fn domains_of<'a>(links: &'a [Link], text: &str) -> Vec<&'a Domain> {
    let drew_it = |(choice, _): &(&Choice, &Domain)| matches!(choice, Choice::Text(drawn) if drawn == text);
    links.iter().flat_map(draws_of).filter(drew_it).map(|(_, domain)| domain).collect()
}

/// Each text that is typed or drawn, once, in order.
fn texts_of(links: &[Link]) -> Vec<String> {
    let mut texts: Vec<String> = Vec::new();
    for link in links {
        let typed = if let Step::Act(action) = &link.step { action.text() } else { None };
        let drawn = draws_of(link).filter_map(|(choice, _)| {
            if let Choice::Text(text) = choice { Some(text.as_str()) } else { None }
        });
        for text in drawn.chain(typed) {
            if !text.is_empty() && !secrets::is_secret(text) && !texts.iter().any(|known| known == text) {
                texts.push(text.to_owned());
            }
        }
    }
    texts
}

fn with_texts(links: &[Link], replacements: &[(String, String)]) -> Vec<Link> {
    let change = |text: &str| match replacements.iter().find(|(old, _)| old == text) {
        Some((_, new)) => new.clone(),
        None => {
            let long_enough = replacements.iter().filter(|(old, _)| old.len() >= SHORTEST_REPLACED_WITHIN);
            long_enough.fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
        }
    };
    links.iter().map(|link| Link { step: link.step.map_texts(&change), ..link.clone() }).collect()
}

/// The plainest number or flag, if `choice` is not that already. No picked item is plainer than another.
fn least(choice: &Choice, domain: &Domain) -> Option<Choice> {
    let least = match domain {
        Domain::Bool => Choice::Bool(false),
        Domain::Int(low, high) => Choice::Int(0.clamp(*low, *high)),
        _ => return None,
    };
    (least != *choice).then_some(least)
}

fn with_least_numbers(links: &[Link]) -> Vec<Link> {
    with_choices(links, least)
}

fn with_choices(links: &[Link], change: impl Fn(&Choice, &Domain) -> Option<Choice>) -> Vec<Link> {
    let mut links = links.to_vec();
    for Link { step, domains, .. } in &mut links {
        let Step::Check { draws, .. } = step else { continue };
        for (choice, domain) in draws.iter_mut().zip(domains) {
            *choice = change(choice, domain).unwrap_or_else(|| choice.clone());
        }
    }
    links
}

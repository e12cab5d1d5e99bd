use std::collections::VecDeque;

use rand::{Rng as _, SeedableRng};

use super::{Choice, Domain, Rng};

/// One value that a check drew.
#[derive(Clone, Debug)]
pub struct Draw {
    pub choice: Choice,
    pub domain: Domain,
    /// Generates `choice` again, unless that came from a record.
    pub seed: Option<u32>,
}

/// Where one check's values come from: a record while it lasts and fits, then a seed.
pub struct Source {
    recorded: VecDeque<Choice>,
    rng: Rng,
    drawn: Vec<Draw>,
}

impl Source {
    pub fn new(recorded: &[Choice], seed: u64) -> Self {
        Self {
            recorded: recorded.iter().cloned().collect(),
            rng: Rng::seed_from_u64(seed),
            drawn: Vec::new(),
        }
    }

    /// `None` if the domain is empty.
    pub fn draw(&mut self, domain: Domain) -> Option<Choice> {
        if domain.is_empty() {
            return None;
        }
        let from_seed = |seed: u32| (domain.generate(&mut Rng::seed_from_u64(seed.into())), Some(seed));
        let (choice, seed) = match self.recorded.pop_front() {
            Some(Choice::Secret { secret }) => from_seed(secret),
            recorded => match recorded.and_then(|choice| domain.adopt(&choice)) {
                Some(choice) => (choice, None),
                None => from_seed(self.rng.random()),
            },
        };
        self.drawn.push(Draw { choice: choice.clone(), domain, seed });
        Some(choice)
    }

    /// Whether the next recorded value is one of `domain`. `None` if the record has run out.
    pub fn next_fits(&self, domain: &Domain) -> Option<bool> {
        let next = self.recorded.front()?;
        Some(domain.is_empty() || matches!(next, Choice::Secret { .. }) || domain.adopt(next).is_some())
    }

    pub fn drawn(&self) -> &[Draw] {
        &self.drawn
    }

    pub fn take_drawn(&mut self) -> Vec<Draw> {
        std::mem::take(&mut self.drawn)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::generators::domain_of;
    use crate::draw::{awkward_text, booleans, string_of, words};

    fn domains() -> Vec<Domain> {
        let labels = vec!["a".into(), "b".into()];
        let texts = [domain_of(words()), domain_of(string_of("x字", 2..5)), domain_of(awkward_text())];
        [domain_of(-3..900), domain_of(0..=u64::MAX), domain_of(booleans()), Domain::Pick(labels)]
            .into_iter()
            .chain(texts)
            .collect()
    }

    #[test]
    fn what_was_drawn_replays_from_its_stored_form_under_another_seed() {
        for seed in 0..200 {
            let mut first = Source::new(&[], seed);
            let drawn: Vec<Choice> = domains().into_iter().filter_map(|domain| first.draw(domain)).collect();
            let stored: Vec<Choice> = serde_json::from_str(&serde_json::to_string(&drawn).unwrap()).unwrap();
            let mut again = Source::new(&stored, seed + 1);
            assert_eq!(
                domains().into_iter().filter_map(|domain| again.draw(domain)).collect::<Vec<_>>(),
                drawn
            );
        }
    }

    #[test]
    fn a_pick_follows_its_item_when_the_list_changes() {
        let recorded = [Choice::Pick { pick: 2, label: "tea".into() }];
        let picked = Source::new(&recorded, 0).draw(Domain::Pick(vec!["tea".into(), "milk".into()]));
        assert_eq!(picked, Some(Choice::Pick { pick: 0, label: "tea".into() }));
    }

    #[test]
    fn a_secret_replays_from_its_seed() {
        let mut first = Source::new(&[], 5);
        let value = first.draw(domain_of(words()));
        let secret = Choice::Secret { secret: first.take_drawn()[0].seed.unwrap() };
        assert_eq!(Source::new(&[secret], 6).draw(domain_of(words())), value);
    }

    #[test]
    fn a_recorded_value_outside_the_domain_is_not_given() {
        let drawn = Source::new(&[Choice::Text("UPPER".into())], 0).draw(domain_of(string_of("x", 3..=3)));
        assert_eq!(drawn, Some(Choice::Text("xxx".into())));
        assert_eq!(Source::new(&[], 0).draw(domain_of(0..0)), None);
    }
}

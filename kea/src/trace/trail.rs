//! Steps in order, each with who chose it.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::Step;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Author {
    /// `avoid` and `allow` bind it. So they do any stored step that names no author.
    #[default]
    Kea,
    /// It is from a main path or a property, and may touch anything.
    User,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Line>", into = "Vec<Line>")]
pub struct Trail {
    steps: Vec<Step>,
    authors: Vec<Author>,
}

/// A step as it is stored.
#[derive(Serialize, Deserialize)]
pub(super) struct Line {
    #[serde(flatten)]
    step: Step,
    #[serde(default, skip_serializing_if = "is_kea")]
    by: Author,
}

fn is_kea(author: &Author) -> bool {
    *author == Author::Kea
}

impl Trail {
    pub fn push(&mut self, step: Step, author: Author) {
        // What a check does is its property's affair, whoever asked for it.
        self.authors.push(if matches!(step, Step::Check { .. }) { Author::Kea } else { author });
        self.steps.push(step);
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    pub fn author(&self, position: usize) -> Author {
        self.authors[position]
    }
}

impl Deref for Trail {
    type Target = [Step];

    fn deref(&self) -> &[Step] {
        &self.steps
    }
}

impl FromIterator<(Step, Author)> for Trail {
    fn from_iter<I: IntoIterator<Item = (Step, Author)>>(steps: I) -> Self {
        let mut trail = Self::default();
        steps.into_iter().for_each(|(step, author)| trail.push(step, author));
        trail
    }
}

impl From<Vec<Line>> for Trail {
    fn from(lines: Vec<Line>) -> Self {
        lines.into_iter().map(|line| (line.step, line.by)).collect()
    }
}

/// With secrets masked.
impl From<Trail> for Vec<Line> {
    fn from(trail: Trail) -> Self {
        trail.steps.iter().zip(trail.authors).map(|(step, by)| Line { step: step.masked(), by }).collect()
    }
}

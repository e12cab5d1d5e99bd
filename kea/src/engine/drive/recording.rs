//! What was done by hand.

use std::time::Duration;

use crate::screen::{Screen, Selector};
use crate::trace::Step;

#[derive(Default)]
pub struct Recording {
    entries: Vec<Entry>,
    /// How many of them come before the property.
    mark: Option<usize>,
}

#[derive(Clone)]
pub struct Entry {
    pub done: Done,
    pub before: Screen,
}

#[derive(Clone)]
pub enum Done {
    Step(Step),
    Wait(Duration),
    Expect(Selector, Claim),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    Exists,
    IsGone,
    HasText(String),
}

/// What a recording can be printed as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    MainPath,
    Initializer,
    Property,
    /// The main path and the property, with their import.
    File,
}

impl Recording {
    pub fn add(&mut self, done: Done, before: Screen) {
        self.entries.push(Entry { done, before });
    }

    pub fn mark(&mut self) {
        self.mark = Some(self.entries.len());
    }

    pub fn is_marked(&self) -> bool {
        self.mark.is_some()
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// With no mark, that is all of them.
    pub fn before_the_mark(&self) -> &[Entry] {
        &self.entries[..self.mark.unwrap_or(self.entries.len())]
    }

    /// With no mark, that is all of them.
    pub fn after_the_mark(&self) -> &[Entry] {
        &self.entries[self.mark.unwrap_or(0)..]
    }
}

impl Claim {
    pub fn holds(&self, selector: &Selector, screen: &Screen) -> bool {
        match self {
            Self::Exists => screen.has(selector),
            Self::IsGone => !screen.has(selector),
            Self::HasText(text) => screen.find(selector).is_some_and(|node| node.has_text(text)),
        }
    }
}

impl Done {
    pub fn map_texts(&self, change: &dyn Fn(&str) -> String) -> Self {
        match self {
            Self::Step(step) => Self::Step(step.map_texts(change)),
            Self::Wait(_) => self.clone(),
            Self::Expect(selector, Claim::HasText(text)) => {
                Self::Expect(selector.map_texts(change), Claim::HasText(change(text)))
            }
            Self::Expect(selector, claim) => Self::Expect(selector.map_texts(change), claim.clone()),
        }
    }

    /// The widget that it needs.
    pub fn target(&self) -> Option<&Selector> {
        match self {
            Self::Step(Step::Act(action)) => action.target(),
            Self::Expect(selector, Claim::Exists | Claim::HasText(_)) => Some(selector),
            _ => None,
        }
    }

    pub fn typed(&self) -> Option<&str> {
        if let Self::Step(Step::Act(action)) = self { action.text() } else { None }
    }

    /// The statement that does it, without its semicolon. One property cannot check another.
    pub fn to_call(&self) -> Option<String> {
        Some(match self {
            Self::Step(Step::Check { .. }) => return None,
            Self::Step(Step::Act(action)) => action.to_call(),
            Self::Wait(time) => format!("app.sleep(std::time::Duration::from_millis({}))", time.as_millis()),
            Self::Expect(selector, Claim::Exists) => format!("app.expect({selector}).to_exist()"),
            Self::Expect(selector, Claim::IsGone) => format!("app.expect({selector}).to_be_gone()"),
            Self::Expect(selector, Claim::HasText(text)) => {
                format!("app.expect({selector}).to_have_text({text:?})")
            }
        })
    }
}

//! The `allow` setting.

use super::error::not_one_of;
use super::given::{Given, Parsed, spelled_alike};
use super::parse::selector;
use crate::screen::Selector;
use crate::screen::risk::Risk;

const ALL: &str = "all";

/// The risky controls that kea may use.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Allow {
    pub kinds: Vec<Risk>,
    pub widgets: Vec<Selector>,
}

impl Allow {
    pub fn all() -> Self {
        Self { kinds: Risk::ALL.to_vec(), widgets: Vec::new() }
    }

    pub fn is_all(&self) -> bool {
        Risk::ALL.iter().all(|risk| self.kinds.contains(risk))
    }

    /// The line of config.yml that sets it.
    pub fn to_line(&self) -> String {
        let in_yaml = |entry: String| {
            if entry.contains('(') { format!("'{}'", entry.replace('\'', "''")) } else { entry }
        };
        format!("allow: [{}]", self.entries().into_iter().map(in_yaml).collect::<Vec<_>>().join(", "))
    }

    pub(super) fn entries(&self) -> Vec<String> {
        if self.is_all() {
            return vec![ALL.to_owned()];
        }
        let kinds = self.kinds.iter().map(|risk| risk.name().to_owned());
        kinds.chain(self.widgets.iter().map(Selector::to_string)).collect()
    }

    pub(super) fn parse(given: Given) -> Parsed<Self> {
        let mut allow = Self::default();
        for item in if given.is_off() { Vec::new() } else { given.items() } {
            if item.text()?.contains('(') {
                allow.add(Self { widgets: vec![selector(item)?], ..Self::default() });
                continue;
            }
            for word in item.words()? {
                let is_meant = |risk: &Risk| spelled_alike(ALL, word) || spelled_alike(risk.name(), word);
                let kinds: Vec<Risk> = Risk::ALL.into_iter().filter(is_meant).collect();
                if kinds.is_empty() {
                    let names: Vec<&str> = Risk::ALL.iter().map(|risk| risk.name()).chain([ALL]).collect();
                    let cure = r#"Name a widget by a selector, such as 'text("Buy now")'"#;
                    return Err(item.problem(format!("{}. {cure}", not_one_of(word, &names))));
                }
                allow.add(Self { kinds, ..Self::default() });
            }
        }
        Ok(allow)
    }

    pub(super) fn add(&mut self, other: Self) {
        self.kinds.extend(other.kinds);
        self.kinds.sort();
        self.kinds.dedup();
        for widget in other.widgets {
            if !self.widgets.contains(&widget) {
                self.widgets.push(widget);
            }
        }
    }
}

use std::fmt;

use serde::{Deserialize, Serialize};

use super::secrets;
use crate::draw::Choice;
use crate::screen::{Action, Selector};

/// An action on a selector, or a check with the values that it drew.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Step {
    Check {
        property: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        draws: Vec<Choice>,
    },
    #[serde(untagged)]
    Act(Action),
}

impl Step {
    /// The same step with every text that it types, draws or looks for passed through `change`.
    pub fn map_texts(&self, change: &dyn Fn(&str) -> String) -> Self {
        match self {
            Self::Act(action) => Self::Act(action.map_texts(change)),
            Self::Check { property, draws } => {
                let draws = draws.iter().map(|choice| match choice {
                    Choice::Text(text) => Choice::Text(change(text)),
                    Choice::Pick { pick, label } => Choice::Pick { pick: *pick, label: change(label) },
                    other => other.clone(),
                });
                Self::Check { property: property.clone(), draws: draws.collect() }
            }
        }
    }

    /// The form that may be shown or stored.
    pub fn masked(&self) -> Self {
        self.map_texts(&secrets::mask)
    }

    /// Whether the stored form holds no secret, and gives this very step back in a later run.
    pub fn survives_masking(&self) -> bool {
        if !secrets::are_known() {
            return true;
        }
        let masked = self.masked();
        // An id or a pattern is stored as it is.
        let hides = |target: &Selector| secrets::mask_name(&target.to_string()) != target.to_string();
        let is_clean = !matches!(&masked, Self::Act(action) if action.target().is_some_and(hides));
        masked.map_texts(&secrets::reveal) == *self && is_clean
    }

    /// Whether it would type a stand-in, since the secret that it stood for is not known.
    pub fn lacks_a_secret(&self) -> bool {
        match self {
            Self::Act(Action::Control(control)) => secrets::has_stand_in(&control.to_rust()),
            Self::Act(action) => action.text().is_some_and(secrets::has_stand_in),
            Self::Check { draws, .. } => {
                draws.iter().any(|it| matches!(it, Choice::Text(text) if secrets::has_stand_in(text)))
            }
        }
    }

    /// A main path that takes these steps, as Rust to paste.
    pub fn to_main_path(name: &str, steps: &[Step]) -> String {
        let calls = steps.iter().map(|step| match step.masked() {
            Self::Act(action) => format!("\n        .{}", action.to_rust()),
            Self::Check { property, .. } => format!("\n        .check({property:?})"),
        });
        let name = name.rsplit("::").next().unwrap_or(name);
        secrets::read_from_variables(&format!(
            "#[kea::main_path]\nfn to_{name}() -> Steps {{\n    Steps::new(){}\n}}",
            calls.collect::<String>()
        ))
    }
}

/// An instruction that a person can follow, with secrets masked.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.masked() {
            Self::Act(action) => action.fmt(f),
            Self::Check { property, draws } if draws.is_empty() => write!(f, "Check {property}"),
            Self::Check { property, draws } => {
                let draws: Vec<String> = draws.iter().map(Choice::to_string).collect();
                write!(f, "Check {property} with {}", draws.join(", "))
            }
        }
    }
}

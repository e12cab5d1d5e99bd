//! A failure as someone without kea can repeat it: every action, in plain words and with its widget.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Landmark, Step, secrets};
use crate::screen::{Action, Key, Node, Screen, Selector, WindowKind};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Walkthrough {
    pub app_version: String,
    /// The device's model.
    pub model: String,
    /// Such as `Android 14 (API 34)`.
    pub system: String,
    /// Those that the app had before the first step.
    pub permissions: Vec<String>,
    /// What the initializers did.
    pub setup: Vec<Instruction>,
    /// One for each step.
    pub steps: Vec<Passage>,
    pub ending: Ending,
}

/// One step: an action, or a check with the actions that it took.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    /// For a check, such as `Check search with "a"`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<String>,
    pub actions: Vec<Instruction>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instruction {
    pub words: String,
    /// `None` for what only the words tell, such as a shell command.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<Action>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub widget: Option<Landmark>,
    /// Whether the keyboard was up.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keyboard: bool,
    /// Whether it answers a permission prompt, which another device may not show.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub prompt: bool,
}

/// What went wrong, and how a script can tell.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ending {
    pub expected: String,
    pub got: String,
    /// Whether the app crashed or froze.
    pub crashed: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stack: String,
    /// What would have shown, had it gone right.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub right: Option<Landmark>,
    /// What showed as it went wrong.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub wrong: Vec<Landmark>,
}

impl Ending {
    /// A test's name as a person would say it.
    pub fn rule_of(test: &str) -> String {
        test.rsplit("::").next().unwrap_or_default().replace('_', " ")
    }
}

impl Instruction {
    /// `target` is the widget of `screen` that the action was done on.
    pub fn new(action: &Action, target: Option<&Node>, screen: &Screen) -> Self {
        let named = |selector: &Selector| {
            let node =
                if Some(selector) == action.target() { target.cloned() } else { screen.find(selector) };
            match (node, selector.label()) {
                (Some(node), _) => node.in_words(secrets::mask),
                (None, Some(label)) => format!("{label:?}"),
                (None, None) => selector.to_string(),
            }
        };
        let masked = action.map_texts(&secrets::mask);
        let mut words =
            action.target().map_or(masked.clone(), |it| masked.with_target(it.clone())).in_words(&named);
        if screen.has_keyboard() && *action == (Action::Press { key: Key::Back }) {
            words += ", which closes the keyboard";
        }
        let is_touch = matches!(
            action,
            Action::Click { .. }
                | Action::LongClick { .. }
                | Action::DoubleClick { .. }
                | Action::Hold { .. }
        );
        Self {
            words,
            action: Some(action.clone()),
            widget: target.map(if is_touch { Landmark::to_touch } else { Landmark::of }),
            keyboard: screen.has_keyboard(),
            prompt: target.is_some_and(|node| node.window().kind == WindowKind::Permission),
        }
    }

    pub fn told(words: String) -> Self {
        Self { words, action: None, widget: None, keyboard: false, prompt: false }
    }
}

impl Passage {
    /// `actions` are what the step was seen to do.
    pub fn new(step: &Step, mut actions: Vec<Instruction>) -> Self {
        let check = matches!(step, Step::Check { .. }).then(|| step.to_string());
        if let Step::Act(action) = step {
            actions.resize_with(actions.len().max(1), || Instruction::told(step.to_string()));
            actions[0].action = Some(action.clone());
        }
        Self { check, actions }
    }

    /// Its one line.
    pub fn words(&self) -> &str {
        self.check.as_deref().or(self.actions.first().map(|it| it.words.as_str())).unwrap_or_default()
    }

    /// The lines below that.
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        self.actions.iter().skip(usize::from(self.check.is_none())).map(|it| it.words.as_str())
    }
}

impl Walkthrough {
    /// Each instruction with its action, and with whether to leave it out where its widget does not show. An app that
    /// has been set up before shows none of the initializers' widgets.
    pub fn instructions(&self) -> impl Iterator<Item = (&Instruction, Option<&Action>, bool)> {
        let steps = self.steps.iter().flat_map(|step| &step.actions);
        let all = self.setup.iter().map(|it| (it, true)).chain(steps.map(|it| (it, it.prompt)));
        all.filter_map(|(it, is_optional)| match &it.action {
            Some(Action::Optional { action }) => it.widget.is_some().then_some((it, Some(&**action), true)),
            other => Some((it, other.as_ref(), is_optional)),
        })
    }

    /// Whether it tells of these very steps. A person may have changed them since.
    pub fn is_of(&self, steps: &[Step]) -> bool {
        let tells = |(passage, step): (&Passage, &Step)| match step {
            Step::Check { .. } => passage.check == Some(step.to_string()),
            Step::Act(action) => passage.actions.first().is_some_and(|it| it.action.as_ref() == Some(action)),
        };
        self.steps.len() == steps.len() && self.steps.iter().zip(steps).all(tells)
    }

    /// The stand-ins for the secrets that it types, each once.
    pub fn secrets(&self) -> Vec<&str> {
        let typed = self.instructions().filter_map(|(_, action, _)| action?.text());
        let all = typed.flat_map(|text| secrets::stand_ins(text).into_iter().map(|span| &text[span]));
        all.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// What a reader must know besides the steps.
    pub fn notes(&self) -> Vec<String> {
        let permissions = (!self.permissions.is_empty()).then(|| {
            format!("The app had these permissions from the start: {}.", self.permissions.join(", "))
        });
        let secrets = self.secrets().into_iter().map(|stand_in| {
            format!(
                "{stand_in} stands for a password or another secret, which kea never writes down. Type your own, and \
                 the same one each time."
            )
        });
        permissions.into_iter().chain(secrets).collect()
    }
}

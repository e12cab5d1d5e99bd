//! The catalogue of the bugs planted in the simulator's apps, which tests and benchmarks share.
//!
//! An app's suite is `examples/APP.rs`.
//!
//! A bug's minimum is counted as `shrunk_steps` is: actions and checks after the initializer, the failing check
//! included. An invariant or a crash adds no step of its own. It holds with that bug alone on, every property of
//! the suite selected (a check may stand for several actions), and the suite's `avoid` rules.

mod files;
mod notes;
mod podcasts;
mod shop;

use serde_json::{Value, json};

pub const APPS: [&str; 4] = ["notes", "files", "shop", "podcasts"];
/// No policy is tuned on this app, and its figures are reported apart.
pub const HELD_OUT: &str = "podcasts";
/// The options under which benchmarks run: a phone's delays, at no cost in real time.
pub const DELAYS: &str = "phone+virtual";
/// A bug that needs this many steps, or more, is deep.
pub const DEEP: usize = 6;

/// Every planted bug.
pub fn all() -> impl Iterator<Item = &'static Bug> {
    [notes::BUGS, files::BUGS, shop::BUGS, podcasts::BUGS].into_iter().flatten()
}

pub fn of(app: &str) -> impl Iterator<Item = &'static Bug> {
    all().filter(move |bug| bug.app == app)
}

pub fn named(name: &str) -> &'static Bug {
    all().find(|bug| bug.name == name).unwrap_or_else(|| panic!("no planted bug is named {name}"))
}

#[derive(Debug)]
pub struct Bug {
    /// As in `sim:APP+bug=NAME`. No two apps share one.
    pub name: &'static str,
    pub app: &'static str,
    pub kind: Kind,
    /// The test that fails.
    pub test: &'static str,
    /// A part of the failure's message. With `test`, it tells this bug from the app's others.
    pub message: &'static str,
    /// It takes a setting changed on one screen and data made on another.
    pub needs_setting_and_data: bool,
    /// The suite has a main path that ends where the bug shows, or where the check that shows it is enabled.
    pub has_main_path: bool,
    /// A shortest way to it.
    pub steps: &'static [Step],
}

impl Bug {
    pub fn minimum(&self) -> usize {
        self.steps.len()
    }

    pub fn is_deep(&self) -> bool {
        self.minimum() >= DEEP
    }

    /// The `device` setting for its app with no other bug.
    pub fn device(&self) -> String {
        format!("sim:{}+bug={}", self.app, self.name)
    }

    /// Whether a failure of a test is this bug.
    pub fn explains(&self, test: &str, message: &str) -> bool {
        test == self.test && message.contains(self.message)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    LostState,
    WrongItem,
    Stale,
    TextHandling,
    SettingsInteract,
    /// A rule of the app is not enforced.
    MissingCheck,
    Crash,
    NativeCrash,
    SubProcessCrash,
    Anr,
}

/// Targets are selectors in their text form.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Click(&'static str),
    LongClick(&'static str),
    SetText(&'static str, &'static str),
    Back,
    /// A property, with the draws that matter. Any that follow them may be anything.
    Check(&'static str, &'static [Draw]),
}

#[derive(Clone, Copy, Debug)]
pub enum Draw {
    Bool(bool),
    Int(i64),
    /// The text that is picked.
    Pick(&'static str),
}

impl Step {
    /// The form in which kea stores it.
    pub fn to_json(self) -> Value {
        let draw = |draw: &Draw| match *draw {
            Draw::Bool(value) => json!(value),
            Draw::Int(value) => json!(value),
            Draw::Pick(text) => json!({"pick": 0, "label": format!("{text:?}")}),
        };
        match self {
            Self::Click(target) => json!({"do": "click", "target": target}),
            Self::LongClick(target) => json!({"do": "long_click", "target": target}),
            Self::SetText(target, text) => json!({"do": "set_text", "target": target, "text": text}),
            Self::Back => json!({"do": "press", "key": "back"}),
            Self::Check(property, draws) => {
                json!({"do": "check", "property": property, "draws": draws.iter().map(draw).collect::<Value>()})
            }
        }
    }
}

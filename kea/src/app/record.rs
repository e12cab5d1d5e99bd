use crate::device::Image;
use crate::screen::{Action, Node, Screen, Selector};
use crate::trace::Instruction;

/// Something that happened within one step.
#[derive(Clone, Debug)]
pub enum Record {
    /// `before` is the settled screen on which it was done.
    Acted {
        action: Action,
        target: Option<Node>,
        before: Shot,
    },
    Drew(String),
    Noted(String),
    /// A command in the device's shell, and how it ended.
    Ran(String),
    /// The widget that failed an expectation.
    Faulted(Node),
    Refuted(Refutation),
}

/// An expectation that failed.
#[derive(Clone, Debug)]
pub struct Refutation {
    pub selector: Selector,
    /// Such as `to have the text "a"`.
    pub claim: String,
    /// Such as `it has "b"`.
    pub found: String,
    pub wanted: Wanted,
}

/// What would have satisfied an expectation.
#[derive(Clone, Debug)]
pub enum Wanted {
    Presence,
    Text(String),
    Count {
        expected: usize,
        found: usize,
    },
    /// Anything but the first match as it is.
    Change,
}

impl Record {
    /// What a person would have to do, for each record that did something.
    pub fn instructions(records: &[Self]) -> Vec<Instruction> {
        let instructions = records.iter().filter_map(|record| match record {
            Self::Acted { action, target, before } => {
                Some(Instruction::new(action, target.as_ref(), &before.screen))
            }
            Self::Ran(command) => Some(Instruction::told(format!("Run in the device's {command}"))),
            _ => None,
        });
        instructions.collect()
    }
}

/// A screen, with its screenshot and the log lines since the previous shot if a replay is being filmed.
#[derive(Clone, Debug)]
pub struct Shot {
    pub screen: Screen,
    pub image: Option<Image>,
    pub log: Vec<String>,
}

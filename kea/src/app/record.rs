use crate::device::Image;
use crate::screen::{Action, Node, Screen};

/// Something that happened within one step.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "most records are of the large kind")]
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
}

/// A screen, with its screenshot and the log lines since the previous shot if a replay is being filmed.
#[derive(Clone, Debug)]
pub struct Shot {
    pub screen: Screen,
    pub image: Option<Image>,
    pub log: Vec<String>,
}

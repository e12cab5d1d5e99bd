//! Ways of real phones that the simulator has only on request.

use std::str::FromStr;

use crate::SpecError;

/// Something that many real phones do, and the simulated Android phone does not do by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quirk {
    /// The agent does not see what the keyboard covers, which in landscape is the whole app. `dumpsys window` tells
    /// where the keyboard is.
    CoveringKeyboard,
    /// Only the keyboard's own key is a field's action. Enter does nothing up to API 33, and then acts twice.
    ActionKey,
    /// The display runs at 60 Hz, and each step of the agent's swipes waits for a frame.
    Frames,
    /// Android's warning about 16 KB pages covers each activity as it starts.
    PageSizeWarning,
    /// A password manager offers to save a password when its activity is left.
    Autofill,
    /// The shell may not grant or revoke permissions.
    RefuseGrants,
}

const NAMES: [(&str, Quirk); 6] = [
    ("covering-keyboard", Quirk::CoveringKeyboard),
    ("action-key", Quirk::ActionKey),
    ("frames", Quirk::Frames),
    ("page-size-warning", Quirk::PageSizeWarning),
    ("autofill", Quirk::Autofill),
    ("refuse-grants", Quirk::RefuseGrants),
];

impl FromStr for Quirk {
    type Err = SpecError;

    fn from_str(name: &str) -> Result<Self, SpecError> {
        NAMES.iter().find(|(known, _)| *known == name).map(|(_, quirk)| *quirk).ok_or_else(|| {
            let names = NAMES.map(|(name, _)| name).join(", ");
            SpecError(format!("the simulator has no quirk `{name}`; choose from {names}"))
        })
    }
}

//! Ways of real phones that the simulator has only on request.

use std::str::FromStr;

use crate::SpecError;

/// Something that many real phones do, and the simulated phone does not do by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quirk {
    /// u2.jar does not see what the keyboard covers, which in landscape is the whole app. `dumpsys window` tells
    /// where the keyboard is.
    CoveringKeyboard,
    /// Only the keyboard's own key is a field's action. Enter does nothing up to API 33, and then acts twice.
    ActionKey,
    /// The display runs at 60 Hz, and each step of u2.jar's swipes waits for a frame.
    Frames,
    /// Android's warning about 16 KB pages covers each activity as it starts.
    PageSizeWarning,
    /// A password manager offers to save a password when its activity is left.
    Autofill,
    /// The shell may not grant or revoke permissions.
    RefuseGrants,
    /// The keyboard rises 300 ms after a field is tapped.
    LateKeyboard,
    /// Toasts show one after another, for 2 s each, and a sixth is dropped.
    ToastQueue,
    /// The app sends no accessibility events, as Compose mostly does.
    NoEvents,
    /// kea's agent does not start, as if the vendor had changed a hidden method.
    BrokenAgent,
    /// On HarmonyOS, a dump takes 1.2 s.
    SlowDumps,
    /// On HarmonyOS, the phone is listed as connected while it still refuses commands.
    LateHandshake,
    /// On HarmonyOS, two dumps in every nine lack the app's window.
    MissingWindows,
    /// On HarmonyOS, the app is built with AddressSanitizer, which files its native crashes.
    Sanitizer,
    /// On HarmonyOS, a hang is a lifecycle's timeout, and so is filed as the system's.
    LifecycleFreeze,
    /// On HarmonyOS, the device's owner has put the app under control, so that it does not start.
    AppControl,
    /// On HarmonyOS, the panel is mounted a quarter turn from the body, as an unfolded one may be.
    TurnedPanel,
}

const NAMES: [(&str, Quirk); 17] = [
    ("covering-keyboard", Quirk::CoveringKeyboard),
    ("action-key", Quirk::ActionKey),
    ("frames", Quirk::Frames),
    ("page-size-warning", Quirk::PageSizeWarning),
    ("autofill", Quirk::Autofill),
    ("refuse-grants", Quirk::RefuseGrants),
    ("late-keyboard", Quirk::LateKeyboard),
    ("toast-queue", Quirk::ToastQueue),
    ("no-events", Quirk::NoEvents),
    ("broken-agent", Quirk::BrokenAgent),
    ("slow-dumps", Quirk::SlowDumps),
    ("late-handshake", Quirk::LateHandshake),
    ("missing-windows", Quirk::MissingWindows),
    ("sanitizer", Quirk::Sanitizer),
    ("lifecycle-freeze", Quirk::LifecycleFreeze),
    ("app-control", Quirk::AppControl),
    ("turned-panel", Quirk::TurnedPanel),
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

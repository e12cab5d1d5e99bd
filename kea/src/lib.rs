//! Property-based GUI testing for Android and HarmonyOS apps.

mod device;
mod engine;
pub mod probe;
mod report;
mod screen;
mod settings;

pub use device::ShellOutput;
pub use screen::{Bounds, Direction, Key, Node, Orientation, ParseSelectorError, Screen, Selector};

/// What `cargo-kea` and this workspace's tests need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    macro_rules! expose {
        ($($module:ident),*) => {$(
            pub mod $module {
                pub use crate::$module::*;
            }
        )*};
    }
    expose!(device, engine, report, screen, settings);
}

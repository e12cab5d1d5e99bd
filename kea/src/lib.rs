//! Property-based GUI testing for Android and HarmonyOS apps, run by `cargo test`.
//!
//! A property says: whenever this precondition holds on screen, this interaction must end in this result. kea
//! explores the app, checks each property wherever it applies, and shrinks each failure to a few steps that replay.
//!
//! ```no_run
//! // tests/notes.rs, a [[test]] with harness = false
//! use kea::prelude::*;
//!
//! #[kea::property(when = |s| s.has(id("query")))]
//! fn search_survives_rotation(app: &App) {
//!     let query = app.draw(words());
//!     app.find(id("query")).set_text(&query);
//!     app.rotate(Orientation::Landscape);
//!     app.rotate(Orientation::Portrait);
//!     app.expect(id("query")).to_have_text(&query);
//! }
//!
//! kea::main!();
//! ```
//!
//! Start from [`App`], [`Selector`] and [`macro@property`]. The package is `kea-test`; the library is `kea`.

mod app;
mod device;
mod draw;
mod engine;
mod export;
mod files;
mod harness;
#[cfg(test)]
mod imports;
pub mod probe;
mod property;
mod python;
mod report;
mod screen;
mod settings;
mod trace;

pub use app::{App, Expectation, Locator};
pub use device::ShellOutput;
pub use draw::{
    Draws, Gen, Generator, awkward_text, booleans, integers, list_of, one_of, string_of, word, words,
};
pub use kea_macros::{initializer, invariant, main_path, on_reset, property};
pub use screen::start::*;
pub use screen::{
    Bounds, Direction, Edge, Key, Node, Orientation, ParseSelectorError, Screen, Selector, Swipe,
};
pub use screen::{Extra, Intent};
pub use trace::Steps;
pub use trace::secrets::secret;

/// Everything that a file of properties needs: `use kea::prelude::*;`.
pub mod prelude {
    pub use crate::screen::start::*;
    pub use crate::{
        App, Direction, Edge, Intent, Key, Locator, Node, Orientation, Screen, Selector, Steps, Swipe,
    };
    pub use crate::{Gen, awkward_text, booleans, integers, list_of, one_of, secret, string_of, word, words};
}

/// Writes the `main` function of a test target that has `harness = false`.
///
/// `kea::main!(config = "tests/shop.yml")` gives the target its own settings file, relative to the package.
#[macro_export]
macro_rules! main {
    ($(config = $config:expr $(,)?)?) => {
        #[allow(dead_code)]
        fn main() -> ::std::process::ExitCode {
            let config: &[&str] = &[$($config)?];
            $crate::__private::main(::core::env!("CARGO_MANIFEST_DIR"), config.first().copied())
        }
    };
}

/// What the macros expand to. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use inventory::submit;

    pub use crate::harness::main;
    pub use crate::property::{Code, Precondition, Property, Registration, Returned, Role};
}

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
    expose!(device, engine, export, files, harness, python, report, screen, settings, trace);
}

/// Compiles the manual's examples.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($name:ident: $path:literal,)*) => {$(
            #[doc = include_str!(concat!("../../", $path))]
            struct $name;
        )*};
    }
    pages! {
        Readme: "README.md",
        Tutorial: "docs/tutorial.md",
        Rust: "docs/rust.md",
        Cookbook: "docs/cookbook.md",
        Safety: "docs/safety.md",
        Properties: "docs/properties.md",
        Selectors: "docs/selectors.md",
        Controls: "docs/controls.md",
        Porting: "docs/porting.md",
        Probe: "docs/probe.md",
        Simulator: "docs/simulator.md",
        SimulatorHarmonyOs: "docs/simulator-harmonyos.md",
    }
}

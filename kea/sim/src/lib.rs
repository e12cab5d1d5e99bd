//! Simulated Android and HarmonyOS phones, with apps.
//!
//! A [`Simulator`] is a device, not a driver: it speaks the protocols of adb or hdc on a loopback
//! port, with the quirks of real phones. A [`Spec`] describes it. It runs a bundled app, a DroidBot
//! recording, or your own [`App`].
//!
//! ```no_run
//! let phone = kea_sim::Simulator::start(&"notes+phone+api=30".parse()?)?;
//! println!("adb connect {}", phone.adbd_addr());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod android;
mod app;
mod apps;
mod clock;
mod device;
mod draw;
mod effects;
mod fault;
mod harmony;
mod net;
mod phone;
mod quirk;
mod recording;
mod rng;
mod shell;
mod simulator;
mod spec;
mod stand_in;
mod timing;
mod widget;

pub use android::Apk;
pub use app::{App, Direction, Event, Manifest, Page};
pub use device::Stats;
pub use effects::{Crash, Effects};
pub use fault::Fault;
pub use harmony::write_hap;
pub use phone::{Input, Key, Received};
pub use quirk::Quirk;
pub use recording::RecordedScreen;
pub use simulator::{Builder, Handset, Simulator};
pub use spec::{Link, Spec, SpecError};
pub use stand_in::run_stand_in_if_asked;
pub use timing::Profile;
pub use widget::Widget;

//! The handle that user code holds: settling, locators, expectations.

mod deed;
mod expect;
mod gestures;
mod halt;
mod handle;
mod hints;
mod locator;
mod look;
mod reactions;
mod session;
mod settle;
mod virtual_time;

pub use deed::{Deed, Shot};
pub use expect::Expectation;
pub use halt::Halt;
pub use handle::App;
pub use locator::Locator;
pub use reactions::Patience;
pub use session::{Session, Timing};
pub use settle::Pace;

//! Runs a command in a local shell and converses with it.
//!
//! ```
//! use std::time::Duration;
//!
//! let mut probe = kea::probe::Probe::new(kea::probe::Options::new())?;
//! probe.start(r#"printf 'Name: '; read name; echo "Hello, $name.""#, &[])?;
//! probe.expect("Name: ", Duration::from_secs(30))?;
//! probe.input("Ada\n")?;
//! let greeting = probe.expect(r"Hello, (?P<name>\w+)\.", Duration::from_secs(30))?;
//! assert_eq!(greeting.matched("name"), Some("Ada"));
//! # Ok::<(), kea::probe::Error>(())
//! ```

mod blocking;
mod conversation;
mod error;
mod exec;
mod framer;
mod input;
mod notification;
mod options;
mod patterns;
mod process;
mod reader;
mod running;
mod shell;
mod terminal;

pub use blocking::Probe;
pub use conversation::AsyncProbe;
pub use error::Error;
pub(crate) use framer::Framer;
pub use notification::{Notification, Output, Stream};
pub use options::Options;
pub(crate) use patterns::Patterns;
pub(crate) use shell::start_server;
pub use shell::{Finished, quote, run};

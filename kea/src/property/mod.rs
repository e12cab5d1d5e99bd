//! Registrations, preconditions and models: the user's code, and how kea calls it safely.

mod builtin;
mod callers;
mod guard;
mod models;
mod registration;
mod state;
mod suite;

pub use builtin::builtins;
pub use guard::{Busy, Heartbeat, Stopped, exiting};
pub use models::Models;
pub use registration::{Code, Function, Precondition, Property, Registration, Returned, Role};
pub use suite::{Body, Hook, MainPath, Suite, Test};

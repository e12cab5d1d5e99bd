//! Taking steps and running the user's code. What comes back is facts.

mod executor;
mod guard;
mod invariants;
mod predicates;
mod reset;

pub use executor::{Executor, Manner};

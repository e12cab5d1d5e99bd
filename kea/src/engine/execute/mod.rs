//! Taking steps and running the user's code. What comes back is facts.

mod executor;
mod predicates;

pub use executor::{Executor, Manner};

//! Steps, and their stored form.

mod control;
mod saved;
pub mod secrets;
mod step;
mod steps;
mod trail;

pub use saved::Saved;
pub use step::Step;
pub use steps::Steps;
pub use trail::{Author, Trail};

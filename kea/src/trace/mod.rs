//! Steps, and their stored form.

pub mod secrets;
mod step;
mod steps;

pub use step::Step;
pub use steps::Steps;

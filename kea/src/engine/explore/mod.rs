//! Exploring one device with a policy.

mod explorer;
mod homing;
mod responsiveness;
mod samples;
mod survey;

pub use explorer::Explorer;

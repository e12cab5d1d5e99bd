//! Exploring and replaying.

pub mod event;

//! The inputs that a screen offers, and those that must not be sent.

pub mod avoid;
mod format;
pub mod offer;
pub mod typist;
pub mod unsupported;

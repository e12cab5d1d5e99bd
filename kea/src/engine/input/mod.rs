//! The inputs that a screen offers, and those that must not be sent.

pub mod allow;
pub mod avoid;
mod format;
pub mod limits;
pub mod offer;
pub mod prompt;
pub mod touch;
pub mod typist;
pub mod unsupported;

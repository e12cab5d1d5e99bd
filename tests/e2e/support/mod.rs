//! What several tests share.

pub mod adb;
pub mod seeds;

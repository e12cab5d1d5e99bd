//! What several tests share.

pub mod adb;

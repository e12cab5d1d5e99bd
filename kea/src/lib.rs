//! Property-based GUI testing for Android and HarmonyOS apps.

pub mod probe;

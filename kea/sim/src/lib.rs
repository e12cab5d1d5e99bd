//! Simulated phones and apps.

//! The parsers against the output of real devices.

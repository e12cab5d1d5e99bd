//! Runs a command in a local shell and converses with it.

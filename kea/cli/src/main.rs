//! The `cargo kea` command.

fn main() {}

//! The `cargo kea` program, as a user runs it. What needs a build of the user's package is in `.ci/installed`.

mod built_in;
mod flags;
mod init;
mod inspect;
mod probe;
mod python;
mod running;
mod support;
mod tools;

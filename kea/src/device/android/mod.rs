//! The Android driver: u2.jar where it runs, else the stock commands.

mod adb;
mod agent;
mod apk;
mod archives;
mod changes;
#[cfg(test)]
mod corpus;
mod crashes;
mod dump;
mod hierarchy;
mod http;
mod input;
mod install;
mod installed;
mod jar;
mod keyboard;
mod logcat;
mod manifest;
mod outputs;
mod own_lines;
mod package;
mod permissions;
mod phone;
mod recover;
mod signature;
mod snapshot;
mod start;
mod text;
mod warnings;
mod windows;
mod wire;

pub(super) use adb::list;
pub(super) use apk::read_app;
pub(super) use hierarchy::parse_dump;
pub use jar::{AgentStatus, agent_status};
pub(super) use signature::describe as describe_crash;
pub(super) use start::open;

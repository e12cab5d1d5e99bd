//! From a failure to a finding: replaying it, judging it, shrinking it and reporting it.

mod authors;
mod candidates;
mod evidence;
pub mod film;
mod finding;
mod replay;
mod saved;
mod shrink;
pub mod telling;
mod triage;

pub use evidence::rule_out_freezes;
pub use finding::{Sighting, merge_repeat};
pub use replay::{Plan, replay};
pub use saved::replay_regressions;
pub use triage::triage;

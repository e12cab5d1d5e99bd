//! Exploring and replaying, through one executor. The engine knows no app and no platform; it emits events.

mod avoid;
mod diagnosis;
pub mod event;
mod executor;
mod explorer;
mod film;
mod finding;
mod format;
mod homing;
mod judge;
mod ledger;
mod offer;
mod outcome;
mod place;
mod policy;
mod regressions;
mod replay;
mod shrink;
mod supervisor;
mod survey;
mod triage;
mod typist;
mod unsupported;
mod worker;

pub use ledger::Run;
pub use policy::keep_starting_map;
pub use regressions::Regressions;
pub use supervisor::supervise;

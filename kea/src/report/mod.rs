//! Records the events of a run and renders them: for the terminal, as JSON, JUnit, DOT and HTML.
//!
//! Events go to `store` as they happen and into a `fold`. `summary` judges the fold, and `render` shows both.

mod account;
mod error;
mod fold;
mod progress;
mod rebuild;
mod recorder;
mod render;
mod store;
mod summary;
mod text;
mod verdict;

pub use error::ReportError;
pub use fold::Counts;
pub use rebuild::{merge, rebuild};
pub use recorder::Recorder;
pub use summary::{Summary, TestSummary};
pub use verdict::{Shown, Verdict};

//! End-to-end tests, in one program so that they link once.

mod android;
mod clean;
mod conformance;
mod corpus;
mod hardest;
mod harmony;
mod hdc_peer;
mod planted;
mod probe;
mod recorded;
mod report;
mod stand_in;
mod uiautomator2;

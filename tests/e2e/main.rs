//! End-to-end tests, in one program so that they link once.

mod clean;
mod hardest;
mod harmony;
mod hdc_peer;
mod planted;
mod probe;
mod stand_in;

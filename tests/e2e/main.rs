//! End-to-end tests, in one program so that they link once.

mod harmony;
mod hdc_peer;
mod probe;
mod stand_in;

//! End-to-end tests, in one program so that they link once.

mod probe;

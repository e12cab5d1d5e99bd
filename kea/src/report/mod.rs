//! Renders the events of a run.

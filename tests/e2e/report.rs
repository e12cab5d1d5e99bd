//! Reports: first of scripted events, then of real runs on the simulator.

mod browser;
mod files;
mod real;
mod stored;
mod verdicts;

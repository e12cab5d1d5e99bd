//! The `cargo kea` command, which is also installed as `kea`.

mod built_in;
mod command_line;
mod devices;
mod doctor;
mod drive;
mod export;
mod init;
mod inspect;
mod mcp;
mod outcome;
mod own;
mod probe;
mod provenance;
mod report;
mod saved;
mod settings;
mod sim;
mod stubs;
mod suite;

use std::process::ExitCode;

use command_line::{CommandLine, Task};
use outcome::Outcome;

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    kea_sim::run_stand_in_if_asked();
    if std::env::args_os().next().is_some_and(|name| name == suite::OWN_TEST_PROGRAM) {
        return kea::internal::harness::main_of(&[], ".", None);
    }
    CommandLine::parse().and_then(perform).unwrap_or_else(|failure| failure.report())
}

fn perform(CommandLine { task, run, sources }: CommandLine) -> Outcome {
    match task {
        None => suite::run(run, sources),
        Some(Task::Demo(args)) => built_in::demo::run(args, &sources),
        Some(Task::Smoke(args)) => built_in::smoke::run(args, &sources),
        Some(Task::Replay(args)) => suite::replay(args, sources),
        Some(Task::Drive(args)) => drive::run(args, sources),
        Some(Task::Mcp(args)) => mcp::run(args, sources),
        Some(Task::Export(args)) => export::run(&args, &sources),
        Some(Task::Init(args)) => init::run(args, &sources),
        Some(Task::Doctor(args)) => doctor::run(args, &sources),
        Some(Task::Devices(args)) => devices::run(args, &sources),
        Some(Task::Settings(args)) => settings::run(args, &sources),
        Some(Task::Inspect(args)) => inspect::run(args, &sources),
        Some(Task::Report(args)) => report::run(args, &sources),
        Some(Task::Probe(args)) => Ok(probe::run(args)),
        Some(Task::Sim(args)) => sim::run(args, &sources),
        Some(Task::Stubs(args)) => stubs::run(&args),
        Some(Task::Completions { shell }) => command_line::print_completions(shell),
    }
}

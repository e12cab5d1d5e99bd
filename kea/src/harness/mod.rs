//! libtest-mimic and inventory; wires the rest together.

mod arguments;
mod driven;
mod launch;
mod process;
mod trials;

use std::process::ExitCode;

pub use driven::{ASK_FOR_VERSION, DRIVEN_VARIABLE, Order, be_driven};
pub use launch::{Commands, Request, run};
pub use process::ending_signals;

use crate::engine::Regressions;
pub use crate::property::{Registration, Suite};
use crate::property::{builtins, exiting};
use crate::settings::{self, Repeat, Resolved, Settings, Sources};
use arguments::CommandLine;

const BAD_SETTINGS: u8 = 2;
const TEST_FAILED: i32 = 101;

/// The whole of a test program: what `kea::main!()` calls.
pub fn main(package_dir: &str, suite_config: Option<&str>) -> ExitCode {
    main_of(&Registration::all(), package_dir, suite_config)
}

/// As [`main`], for some of the program's registrations.
pub fn main_of(
    registrations: &[&'static Registration],
    package_dir: &str,
    suite_config: Option<&str>,
) -> ExitCode {
    #[cfg(feature = "sim")]
    kea_sim::run_stand_in_if_asked();
    let command_line = CommandLine::parse();
    let sources = Sources::new(&command_line.matches, package_dir, suite_config);
    let exit = test(registrations, &command_line, &sources).unwrap_or_else(|problem| {
        eprintln!("error: {problem}");
        ExitCode::from(BAD_SETTINGS)
    });
    if exiting().is_some() {
        process::exit_at_once(TEST_FAILED);
    }
    exit
}

fn test(
    registrations: &[&'static Registration],
    command_line: &CommandLine,
    sources: &Sources,
) -> Result<ExitCode, String> {
    let resolved = settings::read(sources).map_err(|error| error.to_string())?;
    let python = crate::python::load(&resolved.settings)?;
    if !python.mistakes.is_empty()
        && python.mistakes.len() == registrations.len() + python.registrations.len()
    {
        return Err(python.mistakes.join("\n"));
    }
    python.mistakes.iter().for_each(|mistake| eprintln!("error: {mistake}"));
    let mut suite = suite(&[registrations, &python.registrations].concat(), &resolved.settings)?;
    let replayed = replayed_tests(&suite, &resolved.settings)?;
    let listing = command_line.select(&mut suite, &resolved.settings.properties, replayed.as_deref());
    if command_line.libtest.list || suite.tests.iter().all(|test| !test.is_selected) {
        return Ok(trials::show(command_line, &listing, None));
    }
    resolved.check().map_err(|error| error.to_string())?;
    crate::device::check_settings(&resolved.settings).map_err(|fault| fault.to_string())?;
    resolved.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    if std::env::var_os(DRIVEN_VARIABLE).is_some() {
        return be_driven(suite, resolved.settings).map(|()| ExitCode::SUCCESS);
    }
    let command = |repeat: &Repeat| repeating_command(&resolved, command_line, repeat);
    let commands = Commands::of(&resolved, std::env::var(settings::COMMAND_VARIABLE).ok().as_deref());
    let summary = {
        // libtest-mimic captures nothing, and a `println!` in a property would corrupt the JSON.
        let _diverted = command_line.prints_json().then(process::divert_stdout);
        run(Request { suite, settings: resolved.settings.clone(), command: &command, commands })?
    };
    let exit = trials::show(command_line, &listing, Some(&summary));
    eprintln!("{}{}", trials::counts_of_passes(&summary), summary.closing_text());
    Ok(exit)
}

/// These registrations with the built-in tests that the settings ask for, all selected.
pub fn suite(registrations: &[&'static Registration], settings: &Settings) -> Result<Suite, String> {
    Ok(Suite::new(registrations, &builtins(&settings.builtins, !settings.disable_rotate)?))
}

/// Under `replay`, the names of the only tests that run. Another target may have those of the other files.
fn replayed_tests(suite: &Suite, settings: &Settings) -> Result<Option<Vec<String>>, String> {
    if settings.replay.is_empty() {
        return Ok(None);
    }
    let regressions = Regressions::load(settings)?;
    match regressions.orphan_of(suite) {
        Some((file, test)) => {
            Err(format!("{} is a failure of `{test}`, and there is no such test now", file.display()))
        }
        None => Ok(Some(
            regressions.tests_in(suite).into_iter().map(|test| suite.tests[test].name.clone()).collect(),
        )),
    }
}

fn repeating_command(resolved: &Resolved, command_line: &CommandLine, repeat: &Repeat) -> String {
    let selection = command_line.selection_words();
    if let Ok(cargo_kea) = std::env::var(settings::COMMAND_VARIABLE) {
        return format!("{cargo_kea} {}{selection}", resolved.repeat_flags(repeat));
    }
    let program = std::env::current_exe().ok().and_then(|path| Some(path.file_name()?.to_str()?.to_owned()));
    let target = program.as_deref().and_then(|name| name.rsplit_once('-')).map(|(target, _)| target);
    // Cargo names the program after the target, with `_` for `-`; the pattern matches either.
    let target = target
        .map(|name| format!(" --test {}", crate::probe::quote(&name.replace('_', "?"))))
        .unwrap_or_default();
    let selection = if selection.is_empty() { selection } else { format!(" --{selection}") };
    format!("{} cargo test{target}{selection}", resolved.repeat_variables(repeat))
}

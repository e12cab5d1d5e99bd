//! `cargo kea [PATTERN]...` and `cargo kea replay`: build the user's properties, and run them as `cargo test` would.

mod cargo;
mod child;
mod loose;
mod plan;
mod project;
mod selection;
mod source;

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};

pub use cargo::{Options as BuildOptions, command as cargo_command};
use child::Ended;
use kea::internal::device::CARGO_KEA_VARIABLE;
use kea::internal::harness::DRIVEN_VARIABLE;
use kea::internal::settings::{
    self, COMMAND_VARIABLE, PACKAGE_DIR_VARIABLE, Settings, Sources, WORKING_DIR_VARIABLE,
};
use kea::internal::trace::Saved;
use kea::probe::quote;
use plan::Suite;
pub use project::{OWN_FOLDER, package_near, uses_kea};

use crate::built_in::{demo, smoke};
use crate::command_line::command_like;
use crate::outcome::{BAD_INPUT, Failure, Outcome, TEST_FAILED, remark, shown_from};
use crate::saved;

/// Started under this name, this program is a test program with no Rust properties.
pub const OWN_TEST_PROGRAM: &str = "kea-properties";

#[derive(clap::Args, Default, PartialEq)]
#[group(id = "run")]
pub struct Args {
    /// Check only the properties whose names hold one of these
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,
    /// Match whole names
    #[arg(long)]
    exact: bool,
    /// Leave out the properties whose names hold this
    #[arg(long, value_name = "PATTERN")]
    skip: Vec<String>,
    /// Check only the properties marked `#[ignore]`
    #[arg(long)]
    ignored: bool,
    /// Check those too
    #[arg(long)]
    include_ignored: bool,
    /// List the properties, and touch no device
    #[arg(long)]
    list: bool,
    /// The format of the verdicts
    #[arg(long, value_parser = ["pretty", "terse", "json"])]
    format: Option<String>,
    /// Whether to use colour [default: on a terminal, unless NO_COLOR is set]
    #[arg(long, value_name = "WHEN", value_parser = ["auto", "always", "never"])]
    color: Option<String>,
    /// Print less
    #[arg(short, long)]
    quiet: bool,
    /// Accepted for habit's sake: kea captures no output.
    #[arg(long, alias = "no-capture", hide = true)]
    nocapture: bool,
    #[command(flatten)]
    build: cargo::Options,
    /// Passed to the test program as they are
    #[arg(last = true, value_name = "ARGS")]
    rest: Vec<String>,
}

/// Run saved failures, in place of exploring
///
/// Exits with 101 if one still fails.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo kea replay kea-regressions/*.json")]
pub struct ReplayArgs {
    /// A saved failure's file, or a part of the name of the test that failed
    #[arg(value_name = "FAILURE", required = true)]
    files: Vec<String>,
    #[command(flatten)]
    build: cargo::Options,
}

/// A suite that has been built.
struct Program<'a> {
    suite: &'a Suite,
    settings: Settings,
    executable: PathBuf,
}

pub fn replay(args: ReplayArgs, mut sources: Sources) -> Outcome {
    for name in &args.files {
        let file = saved::named(name, &sources)?;
        let file = shown_from(&sources.working_dir, &file).to_string();
        sources.flags.entry("replay").or_default().push(file);
    }
    let files = settings::read(&sources.without_file())?.settings.replay;
    let all: Vec<Saved> =
        files.iter().map(|file| Saved::load(file)).collect::<Result<_, _>>().map_err(Failure::bad_input)?;
    if all.iter().all(|saved| saved.suite == demo::SUITE) {
        return demo::replay(&sources);
    }
    if all.iter().all(|saved| saved.suite.is_empty() && saved.test.starts_with("kea::")) {
        return smoke::run(smoke::Args {}, &sources);
    }
    run(Args { build: args.build, ..Args::default() }, sources)
}

pub fn has_properties(build: &BuildOptions, sources: &Sources) -> Outcome<bool> {
    Ok(!plan::suites(sources, build)?.is_empty())
}

/// Builds the properties, if there are any, and puts their program in place of this process for `drive`.
pub fn become_driven(build: &BuildOptions, sources: Sources) -> Outcome {
    let mut suites = plan::suites(&sources, build)?;
    if suites.len() > 1 {
        let names: Vec<&str> = suites.iter().map(|suite| suite.title.as_str()).collect();
        return Err(Failure::bad_input(format!(
            "`drive` uses one test target, and here are several: {}. Choose with --test NAME or -f FILE",
            names.join(", ")
        )));
    }
    suites.resize_with(1, || Suite::without_rust(&sources, String::new()));
    let resolved = settings::read(&suites[0].sources)?;
    crate::settings::check(&resolved)?;
    let executable = cargo::build(&suites, build, false)?.remove(0);
    let program = Program { suite: &suites[0], settings: resolved.settings, executable };
    Err(program.did_not_start(program.command().env(DRIVEN_VARIABLE, "1").exec()))
}

pub fn run(args: Args, sources: Sources) -> Outcome {
    let no_properties = Failure::bad_input(format!(
        "there are no properties in {}. Set the repository up with `cargo kea init`, name files with \
         `-f FILE.rs` or `-f FILE.py`, or test an app with none: `cargo kea smoke -a APP`",
        sources.package_dir.display()
    ));
    let suites = plan::suites(&sources, &args.build)
        .and_then(|it| if it.is_empty() { Err(no_properties) } else { Ok(it) });
    let suites = suites.map_err(|failure| or_mistyped_command(failure, &args))?;
    // A build takes long enough that a bad setting should not wait for it.
    let mut all_settings = Vec::new();
    for suite in &suites {
        let resolved = settings::read(&suite.sources)?;
        if !args.list && !args.rest.iter().any(|arg| arg.starts_with('-')) {
            crate::settings::check(&resolved)?;
        }
        all_settings.push(resolved.settings);
    }
    let executables = cargo::build(&suites, &args.build, args.quiet)?;
    let programs = suites.iter().zip(all_settings).zip(executables);
    let programs = programs.map(|((suite, settings), executable)| Program { suite, settings, executable });
    let programs = selection::with_selected_tests(programs.collect(), &args)?;

    let mut status = 0;
    for (position, program) in programs.iter().enumerate() {
        let mut command = program.command();
        command.args(args.for_libtest()).args(&args.rest);
        command.env(COMMAND_VARIABLE, args.command_line(program.suite, suites.len() > 1));
        if !args.quiet {
            remark(format_args!("{:>12} {}", "Running", program.suite.title));
        }
        // In place of this process, the last one gets every signal just once.
        let is_last = position + 1 == programs.len() && status == 0;
        let ended = if is_last { Err(command.exec()) } else { child::run(command) };
        match ended.map_err(|error| program.did_not_start(error))? {
            Ended::Interrupted => return Ok(TEST_FAILED.into()),
            Ended::With(Some(0)) => {}
            Ended::With(Some(code)) if code == i32::from(BAD_INPUT) => return Ok(BAD_INPUT.into()),
            Ended::With(_) => status = TEST_FAILED,
        }
    }
    Ok(ExitCode::from(status))
}

fn or_mistyped_command(mut failure: Failure, args: &Args) -> Failure {
    if let Some(command) = args.patterns.first().and_then(|word| command_like(word)) {
        failure.message += &format!("\nDid you mean the command `{command}`?");
    }
    failure
}

impl Args {
    fn matches(&self, pattern: &str, name: &str) -> bool {
        if self.exact { name == pattern } else { name.contains(pattern) }
    }

    fn for_libtest(&self) -> Vec<String> {
        let switches = [
            ("--exact", self.exact),
            ("--ignored", self.ignored),
            ("--include-ignored", self.include_ignored),
            ("--list", self.list),
            ("--quiet", self.quiet),
        ];
        let mut args = self.patterns.clone();
        args.extend(switches.iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.to_string()));
        args.extend(self.skip.iter().map(|pattern| format!("--skip={pattern}")));
        args.extend(self.format.iter().map(|format| format!("--format={format}")));
        args.extend(self.color.iter().map(|when| format!("--color={when}")));
        args
    }

    /// The command that runs this suite again, but for its settings and patterns.
    fn command_line(&self, suite: &Suite, is_one_of_several: bool) -> String {
        let mut words = self.build.for_cargo();
        if let Some(manifest) = &self.build.manifest_path {
            words.push(format!("--manifest-path={}", manifest.display()));
        }
        if let Some(target) = &suite.target
            && !suite.is_loose
            && (is_one_of_several || !self.build.test.is_empty())
        {
            words.push(format!("--test={}", target.name));
        }
        let for_shell = |word: &String| word.split('=').map(quote).collect::<Vec<_>>().join("=");
        words.iter().map(for_shell).fold(crate::own::name().to_owned(), |line, word| line + " " + &word)
    }
}

impl Program<'_> {
    fn command(&self) -> Command {
        let sources = &self.suite.sources;
        let mut command = Command::new(&self.executable);
        if self.suite.target.is_none() {
            command.arg0(OWN_TEST_PROGRAM);
        }
        command
            .args(sources.flag_args())
            .current_dir(&sources.package_dir)
            .env("CARGO_MANIFEST_DIR", &sources.package_dir)
            .env(PACKAGE_DIR_VARIABLE, &sources.package_dir)
            .env(WORKING_DIR_VARIABLE, &sources.working_dir)
            .envs(std::env::current_exe().map(|own| (CARGO_KEA_VARIABLE, own)));
        command
    }

    fn test_names(&self) -> Outcome<Vec<String>> {
        let mut command = self.command();
        let output = command.args(["--list", "--format=terse"]).stdin(Stdio::null()).output();
        let output = output.map_err(|error| self.did_not_start(error))?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(Failure::bad_input(said.trim().trim_start_matches("error: ")));
        }
        let listing = String::from_utf8_lossy(&output.stdout);
        Ok(listing.lines().filter_map(|line| line.strip_suffix(": test")).map(str::to_owned).collect())
    }

    fn did_not_start(&self, error: std::io::Error) -> Failure {
        let program = shown_from(&self.suite.sources.working_dir, &self.executable);
        Failure::of_tests(format!("cannot start {program}: {error}"))
    }
}

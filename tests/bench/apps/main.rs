//! Runs `smoke` on the `jvm` device for each APK of the folder `KEA_APKS`, and prints a table of what happened.
//!
//! `cargo bench --bench apps -- --help` lists the options.

mod smoke;
mod table;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::Mutex;
use std::{env, fs, thread};

use clap::Parser;
use smoke::Smoke;

#[derive(Parser)]
struct Options {
    /// Run only the APKs whose names contain one of these
    names: Vec<String>,
    /// How many apps run at once
    #[arg(long, short, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    jobs: u16,
    #[arg(long, default_value_t = 500)]
    events: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, default_value = "adaptive")]
    policy: String,
    /// Seconds to shrink each failure
    #[arg(long, default_value_t = 0)]
    shrink_timeout: u64,
    /// Seconds to explore each app, at most
    #[arg(long, default_value_t = 1200)]
    timeout: u64,
    /// The folder that keeps each app's runs. An app that has finished there with these options is not run again
    #[arg(long, default_value = "target/apps")]
    out: PathBuf,
    /// Run the apps that have finished too
    #[arg(long)]
    again: bool,
    /// The program to measure [default: this workspace's, built for release]
    #[arg(long, value_name = "FILE")]
    cargo_kea: Option<PathBuf>,
    /// `cargo bench` passes it
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let Some(folder) = env::var_os("KEA_APKS") else {
        return Err("set KEA_APKS to a folder of APKs".into());
    };
    let apks = apks_in(Path::new(&folder), &options.names)?;
    let Options { events, seed, policy, shrink_timeout, timeout, .. } = options;
    let smoke = Smoke {
        program: options.cargo_kea.clone().map_or_else(build_cargo_kea, Ok)?,
        flags: vec![
            format!("--count={events}"),
            format!("--seed={seed}"),
            format!("--policy={policy}"),
            format!("--shrink-timeout={shrink_timeout}"),
            format!("--timeout={timeout}"),
        ],
        out: options.out.clone(),
        again: options.again,
    };
    let (queue, finished) = (Mutex::new(apks.iter()), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..options.jobs {
            scope.spawn(|| {
                while let Some(apk) = next() {
                    let outcome = smoke.run(apk).map_err(|error| format!("{}: {error}", apk.display()));
                    outcome.iter().for_each(|outcome| eprintln!("{}", table::row(outcome)));
                    finished.lock().unwrap().push(outcome);
                }
            });
        }
    });
    let mut outcomes = finished.into_inner()?.into_iter().collect::<Result<Vec<_>, _>>()?;
    outcomes.sort_by(|a, b| a.app.cmp(&b.app));
    print!("{}", table::whole(&outcomes, *events));
    Ok(())
}

fn apks_in(folder: &Path, names: &[String]) -> Result<Vec<PathBuf>, String> {
    let entries = fs::read_dir(folder)
        .map_err(|error| format!("cannot read KEA_APKS, {}: {error}", folder.display()))?;
    let is_wanted = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.ends_with(".apk")
            && (names.is_empty() || names.iter().any(|part| name.contains(&part.to_lowercase())))
    };
    let mut apks: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(is_wanted).collect();
    apks.sort();
    if apks.is_empty() { Err(format!("{} has no such APK", folder.display())) } else { Ok(apks) }
}

fn build_cargo_kea() -> Result<PathBuf, Box<dyn Error>> {
    let built = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--release", "--package", "cargo-kea", "--message-format", "json-render-diagnostics"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stderr(std::process::Stdio::inherit())
        .output()?;
    let messages =
        serde_json::Deserializer::from_slice(&built.stdout).into_iter::<serde_json::Value>().flatten();
    let program = messages.filter_map(|message| Some(message["executable"].as_str()?.into())).last();
    program.ok_or("cargo-kea does not build; name one with --cargo-kea".into())
}

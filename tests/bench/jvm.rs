//! The `jvm` device's speed and memory on the APKs that are named: `cargo bench --bench jvm -- APK...`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use clap::Parser;
use kea::internal::device::{self, Driver};
use kea::internal::harness;
use kea::internal::settings::{AppSource, DeviceChoice, Settings};
use serde_json::Value;

/// With it set, this program is a kea test target with no properties of its own.
const AS_SUITE: &str = "JVM_BENCH_SUITE";
const STARTS: usize = 3;
const RESETS: usize = 9;
const MEMORY_SPANS: usize = 5;

type Fallible<T> = Result<T, Box<dyn Error>>;

#[derive(Parser)]
struct Options {
    #[arg(required = true)]
    apks: Vec<PathBuf>,
    #[arg(long, default_value_t = 10_000)]
    events: u64,
    /// `cargo bench` passes it
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Fallible<ExitCode> {
    if env::var_os(AS_SUITE).is_some() {
        return Ok(harness::main_of(&[], ".", None));
    }
    let options = Options::parse();
    println!(
        "| App | First screen | Reset | Inputs/s | Peak MB in each fifth of the run |\n|---|--:|--:|--:|---|"
    );
    for apk in &options.apks {
        let apk = apk.canonicalize().map_err(|error| format!("{}: {error}", apk.display()))?;
        let (first_screen, reset) = time_starts(&apk)?;
        let (inputs_per_second, peaks) = explore(&apk, options.events)?;
        let name = apk.file_stem().unwrap_or_default().display();
        println!("| {name} | {first_screen:.1} s | {reset:.2} s | {inputs_per_second:.1} | {peaks} |");
    }
    Ok(ExitCode::SUCCESS)
}

/// The median seconds to the first screen from no process at all, and from a running app through a reset.
fn time_starts(apk: &Path) -> Fallible<(f64, f64)> {
    let settings = Settings {
        app: Some(AppSource::Files(vec![apk.to_owned()])),
        device: DeviceChoice::Named(vec!["jvm".to_owned()]),
        ..Settings::default()
    };
    let start = || -> Fallible<Box<dyn Driver>> {
        let mut driver = device::choose(&settings)?.remove(0).open(&settings, &drop, &|| false)?;
        show(driver.as_mut())?;
        Ok(driver)
    };
    // This one fills the caches.
    let mut driver = start()?;
    let reset = median_seconds(RESETS, || {
        driver.clear()?;
        show(driver.as_mut())
    })?;
    drop(driver);
    Ok((median_seconds(STARTS, || start().map(drop))?, reset))
}

fn show(driver: &mut dyn Driver) -> Fallible<()> {
    driver.launch()?;
    if driver.dump()?.shows_app() { Ok(()) } else { Err("the app shows nothing after its launch".into()) }
}

fn median_seconds(times: usize, mut work: impl FnMut() -> Fallible<()>) -> Fallible<f64> {
    let mut seconds = Vec::new();
    for _ in 0..times {
        let began = Instant::now();
        work()?;
        seconds.push(began.elapsed().as_secs_f64());
    }
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[times / 2])
}

/// Memory is what is resident in kea and in the whole sandbox.
fn explore(apk: &Path, events: u64) -> Fallible<(f64, String)> {
    let folder = tempfile::tempdir()?;
    let mut command = Command::new(env::current_exe()?);
    command.env(AS_SUITE, "1").current_dir(folder.path()).stdout(Stdio::null()).stderr(Stdio::null());
    command.args(["--device=jvm", "--config=off", "--policy=adaptive", "--seed=1", "--shrink-timeout=0"]);
    let mut run = command.arg(format!("--count={events}")).arg("--app-path").arg(apk).spawn()?;
    let mut megabytes = Vec::new();
    while run.try_wait()?.is_none() {
        megabytes.push(device::usage_under(run.id()).resident_bytes >> 20);
        thread::sleep(Duration::from_millis(500));
    }
    let result: Value = serde_json::from_slice(&fs::read(folder.path().join("output/latest/result.json"))?)?;
    if result["events"] != events {
        return Err(format!("the run ended at event {}: {}", result["events"], result["error"]).into());
    }
    let number = |field: &str| result[field].as_f64().unwrap_or_default();
    let spans = megabytes.chunks(megabytes.len().div_ceil(MEMORY_SPANS));
    let peaks: Vec<String> = spans.filter_map(|span| Some(span.iter().max()?.to_string())).collect();
    Ok((number("inputs") / number("explore_seconds"), peaks.join(", ")))
}

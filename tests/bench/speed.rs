//! Inputs a second on the simulator's `phone` profile, through a real adb server, beside a plain Python loop.
//!
//! `cargo bench --profile dev --bench speed -- [--seconds N] [ROW]...`. It needs adb, and Python with uiautomator2.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../e2e/support/adb.rs"]
mod adb;
mod suite_process;

use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use adb::AdbServer;
use kea_sim::{Handset, Simulator, Spec, Stats};
use suite_process::SuiteProcess;

/// Just above the profile's slowest reaction, which is the best that anyone could set.
const SHARED_REACTION_TIME: &str = "0.2";

struct Row {
    name: &'static str,
    suite: &'static str,
    arguments: &'static str,
    phones: usize,
}

const ROWS: [Row; 8] = [
    Row { name: "fast path", suite: "bare", arguments: "", phones: 1 },
    Row { name: "fast path, adaptive", suite: "bare", arguments: "-p adaptive", phones: 1 },
    Row { name: "fast path, with properties", suite: "notes", arguments: "", phones: 1 },
    Row { name: "fast path, 4 phones", suite: "bare", arguments: "", phones: 4 },
    Row { name: "fallback", suite: "bare", arguments: "--agent off", phones: 1 },
    Row { name: "harmonyos", suite: "bare", arguments: "--system harmonyos", phones: 1 },
    Row { name: "fast path, reaction_time 0.2", suite: "bare", arguments: "--reaction-time 0.2", phones: 1 },
    Row { name: "python, reaction_time 0.2", suite: "", arguments: "", phones: 1 },
];

struct Measured {
    seconds: f64,
    checks: u64,
    first_input: Duration,
}

fn main() -> ExitCode {
    if let Some(exit) = suite_process::run_if_asked() {
        return exit;
    }
    let mut args: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let seconds =
        args.iter().position(|arg| arg == "--seconds").and_then(|at| args.drain(at..at + 2).next_back());
    let seconds = seconds.unwrap_or("60".to_owned());
    let build = if cfg!(debug_assertions) { "debug" } else { "release" };
    println!("{build} build, {seconds} s a row; the phone's delays are modelled, not measured\n");
    println!("{:30} inputs/s  checks/s  round trips/input  shell/input  first input", "");
    let mut floor = Duration::ZERO;
    for row in ROWS.iter().filter(|row| args.is_empty() || args.iter().any(|name| name == row.name)) {
        let is_harmonyos = row.name == "harmonyos";
        let spec = "notes+fixed+phone".parse::<Spec>().unwrap().harmonyos(is_harmonyos);
        let phones = (0..row.phones).map(|seed| spec.clone().seed(seed as u64));
        let simulator =
            phones.fold(Simulator::builder(), |builder, spec| builder.phone(&spec)).start().unwrap();
        let adb = (!is_harmonyos).then(AdbServer::start);
        let serials: Vec<String> =
            adb.iter().flat_map(|adb| simulator.phones().iter().map(|phone| adb.connect(phone))).collect();
        let port = adb.as_ref().map_or(simulator.server_addr().port(), AdbServer::port);
        let measured = match row.suite {
            "" => python_loop(&simulator, port, &serials[0], &seconds),
            _ => kea_run(row, &simulator, port, &seconds),
        };
        let total = |count: fn(Stats) -> u64| {
            simulator.phones().iter().map(Handset::stats).map(count).sum::<u64>() as f64
        };
        let inputs = total(|stats| stats.inputs);
        let round_trips = match is_harmonyos {
            true => total(|stats| stats.hdc_round_trips),
            false => total(|stats| stats.agent_calls + stats.shell_commands),
        };
        println!(
            "{:30} {:8.2} {:9.2} {:18.2} {:12.2} {:10.2} s",
            row.name,
            inputs / measured.seconds,
            measured.checks as f64 / measured.seconds,
            round_trips / inputs,
            total(|stats| stats.shell_commands) / inputs,
            measured.first_input.as_secs_f64(),
        );
        floor = if is_harmonyos { floor } else { simulator.stats().floor };
    }
    println!("{:30} {:8.2}", "floor", 1.0 / floor.as_secs_f64());
    ExitCode::SUCCESS
}

fn kea_run(row: &Row, simulator: &Simulator, port: u16, seconds: &str) -> Measured {
    let began = Instant::now();
    let arguments = format!("{} -t {seconds}", row.arguments);
    let process = SuiteProcess::start(row.suite, &arguments, simulator, port);
    let first_input = first_input(simulator, began);
    let result = process.finish().result;
    let properties = result["properties"].as_array().unwrap().iter();
    let is_property = |test: &&serde_json::Value| test["kind"] == "property";
    let checks = properties.filter(is_property).filter_map(|test| test["checks"].as_u64()).sum();
    Measured { seconds: result["explore_seconds"].as_f64().unwrap(), checks, first_input }
}

fn python_loop(simulator: &Simulator, port: u16, serial: &str, seconds: &str) -> Measured {
    let began = Instant::now();
    let python = Command::new("python3")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bench/speed_loop.py"))
        .args([serial, simulator.package(), seconds, SHARED_REACTION_TIME])
        .env("ANDROID_ADB_SERVER_PORT", port.to_string())
        .stdout(std::process::Stdio::piped())
        .spawn()
        .expect("python3 is installed");
    let first_input = first_input(simulator, began);
    let printed = String::from_utf8(python.wait_with_output().unwrap().stdout).unwrap();
    Measured { seconds: printed.trim().parse().expect("the loop prints its seconds"), checks: 0, first_input }
}

fn first_input(simulator: &Simulator, began: Instant) -> Duration {
    while simulator.stats().inputs == 0 && began.elapsed() < Duration::from_secs(60) {
        std::thread::sleep(Duration::from_millis(5));
    }
    began.elapsed()
}

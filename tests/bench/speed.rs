//! Inputs a second on the simulator's `phone` profile, through a real adb server, beside a plain Python loop.
//!
//! `cargo bench --profile test --bench speed -- [--seconds N] [ROW]...`. It needs adb, and Python with uiautomator2.

mod suite_process;

use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use kea_sim::{Handset, Simulator, Spec, Stats};
use kea_support::adb::AdbServer;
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
    Row { name: "agent", suite: "bare", arguments: "", phones: 1 },
    Row { name: "agent, adaptive", suite: "bare", arguments: "-p adaptive", phones: 1 },
    Row { name: "agent, with properties", suite: "notes", arguments: "", phones: 1 },
    Row { name: "agent, 4 phones", suite: "bare", arguments: "", phones: 4 },
    Row { name: "stock commands", suite: "bare", arguments: "--agent off", phones: 1 },
    Row { name: "harmonyos", suite: "bare", arguments: "--system harmonyos", phones: 1 },
    Row { name: "agent, reaction_time 0.2", suite: "bare", arguments: "--reaction-time 0.2", phones: 1 },
    Row { name: "python, reaction_time 0.2", suite: "", arguments: "", phones: 1 },
];

/// So that no two rows start up at once.
const STAGGER: Duration = Duration::from_secs(4);

/// What the phones counted from the first input to the last.
struct Measured {
    first_input: Duration,
    seconds: f64,
    inputs: f64,
    round_trips: f64,
    shell_commands: f64,
    floor: Duration,
}

fn main() -> ExitCode {
    if let Some(exit) = suite_process::run_if_asked() {
        return exit;
    }
    let mut args: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let seconds =
        args.iter().position(|arg| arg == "--seconds").and_then(|at| args.drain(at..at + 2).next_back());
    let seconds = seconds.unwrap_or("240".to_owned());
    let build = if cfg!(debug_assertions) { "debug" } else { "release" };
    println!("{build} build, {seconds} s a row; the phone's delays are modelled, not measured\n");
    println!("{:30} inputs/s  checks/s  round trips/input  shell/input  first input", "");
    let rows = ROWS.iter().filter(|row| args.is_empty() || args.iter().any(|name| name == row.name));
    // A row is mostly waiting for its phone, so all run at once.
    let results: Vec<_> = std::thread::scope(|scope| {
        let start = |row| {
            std::thread::sleep(STAGGER);
            let seconds = &seconds;
            scope.spawn(move || (row, measure(row, seconds)))
        };
        rows.map(start).collect::<Vec<_>>().into_iter().map(|row| row.join().unwrap()).collect()
    });
    for (row, (measured, checks)) in &results {
        println!(
            "{:30} {:8.2} {:9.2} {:18.2} {:12.2} {:10.2} s",
            row.name,
            measured.inputs / measured.seconds,
            *checks as f64 / measured.seconds,
            measured.round_trips / measured.inputs,
            measured.shell_commands / measured.inputs,
            measured.first_input.as_secs_f64(),
        );
    }
    if let Some((_, (measured, _))) = results.iter().find(|(row, _)| row.name != "harmonyos") {
        println!("{:30} {:8.2}", "floor", 1.0 / measured.floor.as_secs_f64());
    }
    ExitCode::SUCCESS
}

/// Also the number of checks.
fn measure(row: &Row, seconds: &str) -> (Measured, u64) {
    let is_harmonyos = row.name == "harmonyos";
    let spec = "notes+fixed+phone".parse::<Spec>().unwrap().harmonyos(is_harmonyos);
    let phones = (0..row.phones).map(|seed| spec.clone().seed(seed as u64));
    let simulator = phones.fold(Simulator::builder(), |builder, spec| builder.phone(&spec)).start().unwrap();
    let adb = (!is_harmonyos).then(AdbServer::start);
    let serials: Vec<String> =
        adb.iter().flat_map(|adb| simulator.phones().iter().map(|phone| adb.connect(phone))).collect();
    let port = adb.as_ref().map_or(simulator.server_addr().port(), AdbServer::port);
    std::thread::scope(|scope| {
        let driver = scope.spawn(|| match row.suite {
            "" => python_loop(&simulator, port, &serials[0], seconds),
            _ => kea_run(row, &simulator, port, seconds),
        });
        (watch(&simulator, &|| driver.is_finished()), driver.join().unwrap())
    })
}

fn watch(simulator: &Simulator, has_ended: &dyn Fn() -> bool) -> Measured {
    let total =
        |count: fn(Stats) -> u64| simulator.phones().iter().map(Handset::stats).map(count).sum::<u64>();
    let round_trips = |stats: Stats| match stats.hdc_round_trips {
        0 => stats.agent_calls + stats.shell_commands,
        trips => trips,
    };
    let (began, mut samples) = (Instant::now(), Vec::<(Duration, [u64; 3])>::new());
    while !has_ended() {
        let inputs = total(|stats| stats.inputs);
        if inputs > samples.last().map_or(0, |(_, counts)| counts[0]) {
            samples
                .push((began.elapsed(), [inputs, total(round_trips), total(|stats| stats.shell_commands)]));
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    let [(first_input, first), .., (last_input, last)] = samples[..] else {
        panic!("too few inputs arrived")
    };
    let [inputs, round_trips, shell_commands] = std::array::from_fn(|at| (last[at] - first[at]) as f64);
    let (seconds, floor) = ((last_input - first_input).as_secs_f64(), simulator.stats().floor);
    Measured { first_input, seconds, inputs, round_trips, shell_commands, floor }
}

/// Returns the number of checks.
fn kea_run(row: &Row, simulator: &Simulator, port: u16, seconds: &str) -> u64 {
    let arguments = format!("{} -t {seconds}", row.arguments);
    let result = SuiteProcess::start(row.suite, &arguments, simulator, port).finish().result;
    let properties = result["properties"].as_array().unwrap().iter();
    properties.filter(|test| test["kind"] == "property").filter_map(|test| test["checks"].as_u64()).sum()
}

/// It makes no checks.
fn python_loop(simulator: &Simulator, port: u16, serial: &str, seconds: &str) -> u64 {
    let status = Command::new("python3")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bench/speed_loop.py"))
        .args([serial, simulator.package(), seconds, SHARED_REACTION_TIME])
        .env("ANDROID_ADB_SERVER_PORT", port.to_string())
        .status();
    assert!(status.expect("python3 is installed").success());
    0
}

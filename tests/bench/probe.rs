//! The exec probe beside Python's pexpect: `cargo bench --workspace --bench probe`.

use std::time::{Duration, Instant};

use kea::probe::{Notification, Options, Probe, quote, run};

const LONG: Duration = Duration::from_secs(600);
const REPEATS: usize = 5;
const LINES: usize = 200_000;
const ROUND_TRIPS: usize = 5000;
const GIGABYTE: usize = 1_000_000_000;
const LINE: &str = "12-25 18:50:35.123  4242  4242 I ActivityManager: one line of a log";
const PROMPTER: &str = "while printf '> '; read -r line; do :; done";

fn main() {
    let print_lines = format!("yes {} | head -n {LINES}", quote(LINE));
    let rounds: Vec<[f64; 4]> = (0..REPEATS)
        .map(|_| {
            let pexpect_lines = pexpect("lines", &print_lines, LINES);
            let pexpect_prompts = pexpect("prompts", PROMPTER, ROUND_TRIPS);
            [lines_per_second(&print_lines), pexpect_lines, round_trip_microseconds(), pexpect_prompts]
        })
        .collect();
    let [lines, pexpect_lines, prompt, pexpect_prompt] =
        std::array::from_fn(|column| median(rounds.iter().map(|round| round[column]).collect()));
    println!(
        "lines a second: kea {lines:.0}, pexpect {pexpect_lines:.0} ({:.1} times)",
        lines / pexpect_lines
    );
    println!("prompt round trip: kea {prompt:.1} us, pexpect {pexpect_prompt:.1} us");

    let text = format!("yes {} | head -c {GIGABYTE}", quote(LINE));
    let one_line = format!("head -c {GIGABYTE} /dev/zero");
    for (name, separator, command) in [
        ("lines", "\n", &text),
        ("no separator", "", &text),
        ("a separator that never comes", "\n", &one_line),
    ] {
        let started = Instant::now();
        let (pieces, bytes) = drain(separator, command);
        assert!(bytes + pieces * separator.len() >= GIGABYTE && bytes <= GIGABYTE);
        println!("1 GB, {name}: {:.1?}, peak memory so far {}", started.elapsed(), peak_memory());
    }
}

/// The number of pieces, and of bytes in them.
fn drain(separator: &str, command: &str) -> (usize, usize) {
    let mut probe = Probe::new(Options::new().separator(separator)).unwrap();
    probe.start(command, &[]).unwrap();
    let (mut pieces, mut bytes) = (0, 0);
    while let Notification::Output(piece) = probe.receive().unwrap() {
        pieces += 1;
        bytes += piece.output().len();
    }
    (pieces, bytes)
}

fn lines_per_second(command: &str) -> f64 {
    let started = Instant::now();
    assert_eq!(drain("\n", command), (LINES, LINES * LINE.len()));
    LINES as f64 / started.elapsed().as_secs_f64()
}

fn round_trip_microseconds() -> f64 {
    let mut probe = Probe::spawn(PROMPTER).unwrap();
    probe.expect("> ", LONG).unwrap();
    let round_trip = |_| {
        let started = Instant::now();
        probe.input("go\n").unwrap();
        probe.expect("> ", LONG).unwrap();
        started.elapsed().as_secs_f64() * 1e6
    };
    median((0..ROUND_TRIPS).map(round_trip).collect())
}

fn pexpect(work: &str, command: &str, count: usize) -> f64 {
    let script = quote(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bench/probe_pexpect.py"));
    let output = run(&format!("python3 {script} {work} {} {count}", quote(command)), LONG).unwrap().output;
    output.trim().parse().unwrap_or_else(|_| panic!("this needs Python with pexpect:\n{output}"))
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim().to_owned()
}

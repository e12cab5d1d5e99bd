//! What kea costs the host: parsing and judging a screen, and memory over a long run.
//!
//! `cargo bench --bench host -- [screens] [random] [adaptive]`

mod suite_process;

use std::hint::black_box;
use std::io::BufRead;
use std::process::ExitCode;
use std::time::Instant;

use kea::internal::device::parse_dump;
use kea::prelude::*;
use kea_sim::Simulator;
use suite_process::SuiteProcess;

const PRECONDITIONS: usize = 1000;
const ROUNDS: usize = 200;
const NODES_IN_A_ROW: usize = 5;
const STRETCH: usize = 10_000;

fn main() -> ExitCode {
    if let Some(exit) = suite_process::run_if_asked() {
        return exit;
    }
    let args: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let wants = |part: &&str| args.is_empty() || args.iter().any(|arg| arg == part);
    if wants(&"screens") {
        let [small, large] = [500, 5000].map(parse_and_judge);
        println!("ten times the nodes take {:.1} times as long", large / small);
    }
    for policy in ["random", "adaptive"].into_iter().filter(wants) {
        long_run(policy, STRETCH);
        long_run(policy, 10 * STRETCH);
    }
    ExitCode::SUCCESS
}

/// The median milliseconds.
fn parse_and_judge(nodes: usize) -> f64 {
    let dump = dump_of(nodes);
    let names: Vec<[String; 2]> =
        (0..PRECONDITIONS).map(|n| [format!("widget_{}", n % 200), format!("Label {}", n % 300)]).collect();
    let mut enabled = 0;
    let mut times: Vec<f64> = (0..ROUNDS)
        .map(|_| {
            let began = Instant::now();
            let screen = parse_dump(black_box(dump.as_bytes())).unwrap();
            enabled =
                names.iter().enumerate().filter(|(n, [name, label])| holds(&screen, *n, name, label)).count();
            drop(screen);
            began.elapsed().as_secs_f64() * 1000.0
        })
        .collect();
    times.sort_by(f64::total_cmp);
    let median = times[ROUNDS / 2];
    println!(
        "{nodes} nodes ({} kB), {PRECONDITIONS} preconditions, {enabled} of them true: {median:.2} ms",
        dump.len() / 1000
    );
    median
}

/// As in Python Kea's own properties: three clauses, and a count, a text or a relation in one of four.
fn holds(s: &Screen, number: usize, name: &str, label: &str) -> bool {
    s.has(id(name))
        && !s.has(text("Settings"))
        && match number % 12 {
            0 => s.count(id("title")) > 3,
            4 => s.find(id("title")).is_some_and(|title| title.text() != label),
            8 => s.has(id(name).child(id("title"))),
            _ => s.has(text(label)),
        }
}

/// A list in the form that u2.jar sends.
fn dump_of(nodes: usize) -> String {
    let open = |class: &str, id: &str, text: &str, top: usize| {
        format!(
            "<node index=\"0\" text=\"{text}\" resource-id=\"org.example.app:id/{id}\" class=\"android.widget.{class}\" \
             package=\"org.example.app\" content-desc=\"\" checkable=\"false\" checked=\"false\" clickable=\"true\" \
             enabled=\"true\" focusable=\"true\" focused=\"false\" scrollable=\"false\" long-clickable=\"false\" \
             password=\"false\" selected=\"false\" visible-to-user=\"true\" bounds=\"[0,{top}][1080,2400]\" \
             drawing-order=\"1\" hint=\"\" display-id=\"0\">\r\n"
        )
    };
    let rows = (0..nodes / NODES_IN_A_ROW).map(|row| {
        let leaves = ["title", "subtitle", "date", "author"]
            .map(|id| open("TextView", id, &format!("Label {row}"), row) + "</node>");
        format!("{}{}</node>\r\n", open("LinearLayout", &format!("widget_{row}"), "", row), leaves.concat())
    });
    let (root, rows) = (open("FrameLayout", "content", "", 0), rows.collect::<String>());
    format!(
        "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\r\n<hierarchy rotation=\"0\">{root}{rows}</node></hierarchy>"
    )
}

/// The phone is served from this process, so the memory is kea's alone.
fn long_run(policy: &str, events: usize) {
    let simulator = Simulator::start(&"notes+fixed".parse().unwrap()).unwrap();
    let arguments = format!("-p {policy} --count {events} --reaction-time 0 --wait-timeout 0");
    let finished =
        SuiteProcess::start("notes", &arguments, &simulator, simulator.server_addr().port()).finish();
    let log = std::fs::File::open(finished.folder.path().join("output/latest/steps.jsonl")).unwrap();
    let lines = std::io::BufReader::new(log).lines().map(Result::unwrap);
    let steps =
        lines.filter(|line| line.starts_with(r#"{"event":"step""#)).skip(STRETCH - 1).step_by(STRETCH);
    let ends = steps
        .map(|line| serde_json::from_str::<serde_json::Value>(&line).unwrap()["seconds"].as_f64().unwrap());
    let stretches = ends.scan(0.0, |start, end| Some(format!("{:.1}", end - std::mem::replace(start, end))));
    let (peak, stretches) = (finished.peak_mb.unwrap_or(f64::NAN), stretches.collect::<Vec<_>>().join(" "));
    println!("{policy}, {events} events: peak memory {peak:.1} MB; seconds for each {STRETCH}: {stretches}");
}

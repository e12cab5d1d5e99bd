//! The reports of a long run: `cargo bench --workspace --bench report`. Needs what `.ci/web` installs.

use std::fs;
use std::process::Command;
use std::time::Instant;

use kea::internal::device::Image;
use kea::internal::engine::event::Sink;
use kea::internal::report::rebuild;
use kea_support::script::{self, Script, bounds, frame, with};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use serde_json::{Value, json};

const EVENTS: usize = 100_000;
const SCREENS: usize = 500;
const PROPERTIES: usize = 50;
const FAILURES: usize = 20;
const FRAMES: usize = 8;
const WIDGETS: usize = 150;
const SCREENSHOT_BYTES: usize = 100_000;

fn main() {
    let names: Vec<_> = (0..PROPERTIES).map(|test| format!("suite::property_{test}")).collect();
    let mut script =
        Script::start(&names.iter().map(String::as_str).collect::<Vec<_>>(), json!({"utg": true}));
    script.device(json!({}));
    let mut random = StdRng::seed_from_u64(1);
    let mut tenths = Vec::new();
    for tenth in 0..10 {
        let start = Instant::now();
        (tenth * EVENTS / 10..(tenth + 1) * EVENTS / 10)
            .for_each(|event| explore(&mut script, event, &mut random));
        tenths.push(start.elapsed().as_secs_f64() * 1e6 / (EVENTS / 10) as f64);
    }
    let start = Instant::now();
    let page = script.end(None).report_path();
    let (finishing, peak) = (start.elapsed(), peak_megabytes());
    let start = Instant::now();
    rebuild(script.recorder.folder()).unwrap();
    let megabytes = |name| fs::metadata(script.path(name)).unwrap().len() as f64 / 1e6;
    println!(
        "an event, with making it: {:.0} us in the first tenth, {:.0} us in the last",
        tenths[0], tenths[9]
    );
    println!("writing the reports: {finishing:.2?}; rebuilding them: {:.2?}", start.elapsed());
    println!("peak memory: {peak:.0} MB");
    println!(
        "report.html: {:.1} MB; steps.jsonl: {:.1} MB",
        megabytes("report.html"),
        megabytes("steps.jsonl")
    );

    let timer = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/report/web/open_time.mjs");
    let opened = Command::new("node").arg(timer).arg(page).output().expect("node");
    assert!(opened.status.success(), "{}", String::from_utf8_lossy(&opened.stderr));
    let times = String::from_utf8(opened.stdout).unwrap();
    println!("seconds to open in Chromium: {}", times.trim().replace('\n', ", "));
    let seconds = times.lines().map(|line| line.split_once(' ').unwrap().1.parse::<f64>().unwrap());
    assert!(seconds.fold(0.0, f64::max) < 3.0 && megabytes("report.html") < 20.0 && peak < 60.0);
}

fn explore(script: &mut Script, event: usize, random: &mut StdRng) {
    let id = |screen: usize| format!("{screen:016x}");
    let widget = |number: usize| format!("id(\"widget_number_{number}\")");
    let newest = event / (EVENTS / SCREENS);
    if event.is_multiple_of(EVENTS / SCREENS) {
        let widgets: Vec<_> = (0..30).map(widget).collect();
        script.screen(&id(newest), json!({"image": screenshot(script, random), "widgets": widgets}));
    }
    // Each screen has a dozen ways out, as in an app.
    let from = random.random_range(0..=newest);
    let to = (from * 3 + random.random_range(0..12)) % (newest + 1);
    let test = random.random_range(0..PROPERTIES);
    let check = random.random_bool(0.3).then(|| json!({"test": test, "outcome": "passed"}));
    let touched = [(id(from), widget(random.random_range(0..25)))];
    script
        .step(json!({"from": id(from), "to": id(to), "enabled": [test], "check": check, "touched": touched}));
    if event.is_multiple_of(EVENTS / FAILURES) {
        let finding = script.found(test, json!({"signature": event.to_string(), "screen": id(from)}));
        let views: Vec<_> = (0..=FRAMES).map(|_| busy_view(script, random)).collect();
        let log = vec!["12-25 18:50:35.123  4242  4242 I ActivityManager: one line of a log"; 50];
        let film: Vec<_> = (0..FRAMES)
            .map(|step| {
                frame(
                    step,
                    "Tap \"Add\"",
                    json!({"before": views[step], "after": views[step + 1], "log": log}),
                )
            })
            .collect();
        script.confirmed(finding, json!({"film": film}));
    }
}

fn busy_view(script: &Script, random: &mut StdRng) -> Value {
    let view = script::view("Notes", Some(&screenshot(script, random)));
    let row = |row: usize| {
        let top = row as i32 * 16;
        with(
            view["nodes"][1].clone(),
            json!({"text": format!("Row {row}"), "bounds": bounds(0, top, 1080, top + 16)}),
        )
    };
    with(view.clone(), json!({"nodes": (0..WIDGETS).map(row).collect::<Vec<_>>()}))
}

/// The sample's one screenshot of full size, followed by noise that makes it distinct and as large as a phone's.
fn screenshot(script: &Script, random: &mut StdRng) -> String {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/report/format-1/screenshots");
    let path = fs::read_dir(sample)
        .unwrap()
        .map(Result::unwrap)
        .max_by_key(|file| file.metadata().unwrap().len())
        .unwrap()
        .path();
    let mut bytes = fs::read(&path).unwrap();
    bytes.extend((bytes.len()..SCREENSHOT_BYTES).map(|_| random.random::<u8>()));
    script.recorder.store_image(&Image { bytes, extension: "jpg" }).unwrap()
}

fn peak_megabytes() -> f64 {
    let status = fs::read_to_string("/proc/self/status").expect("this benchmark needs Linux");
    let line = status.lines().find(|line| line.starts_with("VmHWM:")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() * 1024.0 / 1e6
}

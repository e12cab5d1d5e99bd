//! How near to its true minimum each planted bug shrinks, and in how many replays.
//!
//! `cargo bench --bench shrinking -- [--seeds N] [--timing instant] [--show] [APP or BUG]...`

use std::process::{Command, ExitCode};
use std::time::Duration;

use kea::internal::engine::event::{Confirmation, Event};
use kea::internal::settings::Settings;
use kea_support::planted::{self, Bug};
use kea_support::suites::Trial;

/// `random` gives the longest and least tidy traces, but needs too long for the deep bugs.
const SEARCHES: [(&str, &str); 2] = [("random", "300"), ("adaptive", "5000")];
const ANDROID: (&str, &str) = ("KEA_SYSTEM", "android");
const OTHER_SCREEN: &str = "size=720x1280";

struct Shrunk {
    found_steps: usize,
    confirmation: Confirmation,
    /// On the phone's clock, from the finding to the end of its confirming replays.
    took: Duration,
    replays_elsewhere: bool,
}

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    if let [flag, bug, file] = args.as_slice()
        && flag == "--replay"
    {
        return if replays(planted::named(bug), file) { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    let value_of = |flag| args.iter().skip_while(|arg| *arg != flag).nth(1);
    let seeds = value_of("--seeds").map_or(20, |n| n.parse().expect("a number"));
    let timing = value_of("--timing").map_or(planted::DELAYS, String::as_str);
    let shows = args.iter().any(|arg| arg == "--show");
    let is_named = |bug: &&Bug| args.iter().any(|arg| arg == bug.name || arg == bug.app);
    let bugs: Vec<&Bug> =
        planted::all().filter(|bug| is_named(bug) || !planted::all().any(|bug| is_named(&bug))).collect();

    println!("{:32} minimum  found  within 1  as found  shrunk  replays  seconds  elsewhere", "bug");
    let mut all = Vec::new();
    for bug in &bugs {
        let results: Vec<(&Bug, Shrunk)> =
            (1..=seeds).filter_map(|seed| Some((*bug, shrink(bug, timing, seed)?))).collect();
        print_row(bug.name, &bug.minimum().to_string(), &results);
        for (_, far) in results
            .iter()
            .filter(|(bug, shrunk)| shows && (!is_near(bug, shrunk) || !shrunk.replays_elsewhere))
        {
            println!("  elsewhere: {}\n    {}", far.replays_elsewhere, far.confirmation.steps.join("\n    "));
        }
        all.extend(results);
    }
    print_row(&format!("all, of {} runs", bugs.len() as u64 * seeds), "", &all);
    let confirmed = all.iter().filter(|(_, shrunk)| shrunk.confirmation.reproduced == 3).count();
    let is_slow = |(_, shrunk): &&(&Bug, Shrunk)| shrunk.took > Settings::default().shrink_timeout;
    println!("{} took longer than the default `shrink_timeout`.", all.iter().filter(is_slow).count());
    println!(
        "{confirmed} were reproduced 3 of 3. Steps, replays and seconds are medians; replays leave out the 3 that confirm."
    );
    ExitCode::SUCCESS
}

fn shrink(bug: &'static Bug, timing: &str, seed: u64) -> Option<Shrunk> {
    let folder = tempfile::tempdir().unwrap();
    SEARCHES.iter().find_map(|(policy, count)| {
        let (device, seed) = (format!("{}+{timing}", bug.device()), seed.to_string());
        let variables = [
            ("KEA_DEVICE", &*device),
            ("KEA_SEED", &seed),
            ("KEA_POLICY", policy),
            ("KEA_COUNT", count),
            ("KEA_TIMEOUT", "0"),
            ("KEA_SHRINK_TIMEOUT", "24h"),
            ANDROID,
        ];
        let mut trial = Trial::of_app(bug.app, &variables);
        trial.settings.regressions = Some(folder.path().join(policy));
        trial.until = Box::new(|test, message| bug.explains(test, message));
        let ran = trial.run();
        let (_, finding) = ran.findings().find(|(test, finding)| bug.explains(test, &finding.message))?;
        let confirmation = ran.events.iter().find_map(|event| match event {
            Event::Confirmed(confirmation) if confirmation.finding == finding.id => {
                Some((**confirmation).clone())
            }
            _ => None,
        })?;
        let time_of = |is_it: &dyn Fn(&Event) -> bool| Some(ran.times[ran.events.iter().position(is_it)?]);
        let took = time_of(&|event| matches!(event, Event::Confirmed(it) if it.finding == finding.id))?
            - time_of(&|event| matches!(event, Event::Found(it) if it.id == finding.id))?;
        let mut elsewhere = Command::new(std::env::current_exe().unwrap());
        let replayed = elsewhere.args(["--replay", bug.name, confirmation.file.as_ref()?]).output().unwrap();
        Some(Shrunk {
            found_steps: finding.steps.len(),
            confirmation,
            took,
            replays_elsewhere: replayed.status.success(),
        })
    })
}

/// Runs in a new process, on another screen size.
fn replays(bug: &Bug, file: &str) -> bool {
    let device = format!("{}+{OTHER_SCREEN}", bug.device());
    let ran = Trial::of_app(bug.app, &[("KEA_DEVICE", &device), ("KEA_REPLAY", file), ANDROID]).run();
    ran.findings().any(|(test, finding)| bug.explains(test, &finding.message))
}

fn is_near(bug: &Bug, shrunk: &Shrunk) -> bool {
    shrunk.confirmation.steps.len() <= bug.minimum() + 1
}

fn print_row(name: &str, minimum: &str, results: &[(&Bug, Shrunk)]) {
    let median = |measure: fn(&Shrunk) -> usize| {
        let mut values: Vec<usize> = results.iter().map(|(_, shrunk)| measure(shrunk)).collect();
        values.sort_unstable();
        values.get(values.len() / 2).copied().unwrap_or(0)
    };
    println!(
        "{name:32} {minimum:>7} {:6} {:9} {:9} {:7} {:8} {:8} {:10}",
        results.len(),
        results.iter().filter(|(bug, shrunk)| is_near(bug, shrunk)).count(),
        median(|shrunk| shrunk.found_steps),
        median(|shrunk| shrunk.confirmation.steps.len()),
        median(|shrunk| shrunk.confirmation.shrink_replays),
        median(|shrunk| shrunk.took.as_secs() as usize),
        results.iter().filter(|(_, shrunk)| shrunk.replays_elsewhere).count(),
    );
}

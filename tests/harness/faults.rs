//! Phones that fail, and several phones. A fault is never a pass and never a finding.

use std::sync::Mutex;

use kea_sim::{Fault, Simulator, Spec};
use kea_support::program::{Ended, Project, run};

crate::cases!(
    a_phone_that_is_gone_for_good_fails_the_run_and_keeps_its_findings,
    several_phones_share_one_run_and_outlive_the_loss_of_one,
    two_runs_take_turns_on_one_phone,
    a_dialog_that_swallows_typed_text_and_is_closed_by_home_is_no_finding,
    a_few_seeded_runs_with_faults;
    ignored: each_fault_in_turn, many_seeded_runs_with_faults
);

/// Outages are waited out, which takes time and no processor.
const RUNS_AT_ONCE: usize = 6;
/// So the quick share of the seeds may miss no bug, and all 200 may miss two.
const RUNS_FOR_EACH_UNCHECKED: usize = 100;

fn spec(text: &str) -> Spec {
    text.parse().unwrap()
}

fn a_phone_that_is_gone_for_good_fails_the_run_and_keeps_its_findings() {
    let ended = run(
        "notes",
        "ignores_case -d sim:notes+bug=search-minds-case+fault=unplug@40 -n 3 --device-timeout 1 --shrink-timeout 0",
    );
    assert_eq!(
        ended.exits(101).says("kea::run").has_verdict("ignores_case", "failed").result["complete"],
        false
    );
    run("notes", "-d sim:notes+fixed+fault=unplug@30 --device-timeout 1").exits(101).says("kea::run");
}

fn several_phones_share_one_run_and_outlive_the_loss_of_one() {
    let planted = spec("notes+bug=search-minds-case");
    let builder =
        Simulator::builder().phone(&planted).phone(&planted).phone(&planted.clone().fault(Fault::Unplug, 1));
    let (simulator, project) = (builder.start().unwrap(), Project::new());
    let ended = project.start_on(&simulator, "notes", "--count 120 --device-timeout 1").wait();
    ended.exits(101).says("is out of this run").failure("ignores_case");
    assert_eq!((&ended.result["complete"], &ended.result["events"]), (&true.into(), &120.into()));
    assert!(simulator.phones()[..2].iter().all(|phone| phone.input_log().len() > 10));
    assert_eq!(project.saved().len(), 1);
}

fn two_runs_take_turns_on_one_phone() {
    let (simulator, project) = (Simulator::start(&spec("notes+fixed")).unwrap(), Project::new());
    let mut first = project.start_on(&simulator, "notes", "-t 3000");
    first.wait_until("the first run", |running| running.has_said("Testing"));
    let mut second = project.start_on(&simulator, "notes", "--count 10");
    second.wait_until("the wait", |running| running.has_said("aiting"));
    first.signal("KILL");
    second.wait().exits(0);
}

mod drafting {
    use kea::prelude::*;

    #[kea::property]
    fn draft_survives(app: &App) {
        app.find(id("done")).click();
        app.find(id("add")).click();
        app.find(id("body")).set_text("draft");
        app.background();
        app.expect(id("body")).to_have_text("draft");
    }
}

fn a_dialog_that_swallows_typed_text_and_is_closed_by_home_is_no_finding() {
    // The third input is the tap on the field.
    let arguments = "-d sim:notes+fixed+fault=system-dialog@3 --system harmonyos --weights check=1 --count 2";
    run("drafting", arguments).exits(0).says("covered the app").has_verdict("draft_survives", "passed");
}

/// One run of the notes suite. Odd seeds have a shallow planted bug, and even ones none. A run that ends before it
/// checks the bug's property, and says so, joins `unchecked`.
fn problem_with(faults: &str, seed: u64, unchecked: &Mutex<Vec<String>>) -> Option<String> {
    let has_bug = seed % 2 == 1;
    let app = if has_bug { "bug=search-minds-case" } else { "fixed" };
    // `adaptive` goes first for what was never checked, so it seldom runs out of events before it meets the bug.
    let policy = ["random", "adaptive", "guided", "adaptive"][seed as usize % 4];
    let system = if seed % 8 >= 6 { "harmonyos" } else { "android" };
    let arguments =
        format!("-d sim:notes+{app}+{faults} --seed {seed} --system {system} -p {policy} --count 80");
    let ended = run("notes", &arguments);
    let failed: Vec<&str> = failed_tests(&ended).collect();
    let problem = match (has_bug, failed.as_slice()) {
        _ if ended.result["complete"] != true => "the run did not recover",
        (true, ["search_ignores_case"]) if ended.code == Some(101) => return None,
        (false, []) if ended.code == Some(0) => return None,
        (true, []) if is_unchecked(&ended, "search_ignores_case") => {
            unchecked.lock().unwrap().push(arguments);
            return None;
        }
        (true, []) => "a lost finding",
        _ => "a false finding, or the wrong exit code",
    };
    Some(format!("{problem}: {arguments}\n{}", ended.output()))
}

/// It was not even announced as failing.
fn is_unchecked(ended: &Ended, name: &str) -> bool {
    let test = ended.tests().iter().find(|test| test["name"].as_str().is_some_and(|it| it.ends_with(name)));
    test.is_some_and(|test| test["verdict"] == "never_checked") && !ended.output().contains("Failure ")
}

fn failed_tests(ended: &Ended) -> impl Iterator<Item = &str> {
    let failed =
        ended.tests().iter().filter(|test| test["verdict"] == "failed" || test["verdict"] == "broken");
    failed.filter_map(|test| test["name"].as_str()?.rsplit("::").next())
}

fn assert_all_sound(runs: impl Iterator<Item = (String, u64)>) {
    let runs: Vec<_> = runs.collect();
    let most_unchecked = runs.len() / RUNS_FOR_EACH_UNCHECKED;
    let (runs, problems, unchecked) =
        (Mutex::new(runs.into_iter()), Mutex::new(Vec::new()), Mutex::default());
    let next = || runs.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..RUNS_AT_ONCE {
            scope.spawn(|| {
                while let Some((faults, seed)) = next() {
                    let problem = problem_with(&faults, seed, &unchecked);
                    problems.lock().unwrap().extend(problem);
                }
            });
        }
    });
    let problems = problems.into_inner().unwrap();
    assert!(problems.is_empty(), "{} runs went wrong:\n\n{}", problems.len(), problems.join("\n\n"));
    let unchecked = unchecked.into_inner().unwrap();
    assert!(
        unchecked.len() <= most_unchecked,
        "these runs never checked their bug's property: {unchecked:#?}"
    );
}

fn seeded(seeds: std::ops::Range<u64>) -> impl Iterator<Item = (String, u64)> {
    seeds.map(|seed| (format!("faults={seed}"), seed))
}

fn a_few_seeded_runs_with_faults() {
    assert_all_sound(seeded(200..202));
}

fn each_fault_in_turn() {
    let faults: Vec<Fault> = Fault::all().filter(|fault| *fault != Fault::Unplug).collect();
    assert_all_sound(faults.into_iter().map(|fault| (format!("fault={fault}@9+fault={fault}@40"), 0)));
}

fn many_seeded_runs_with_faults() {
    assert_all_sound(seeded(kea_support::seeds::share(10, 200)));
}

//! libtest's arguments.

use kea_support::program::{Project, run};

crate::cases!(
    listing_touches_no_device_and_follows_the_filters,
    one_exploration_reports_each_selected_test,
    json_stays_json_when_a_property_prints,
    an_unselected_property_runs_only_to_keep_a_model,
    a_crash_fails_the_run_whatever_the_filter,
    a_seed_repeats_a_run_exactly,
);

mod named {
    use kea::prelude::*;

    #[kea::property]
    fn alpha(app: &App) {
        println!("alpha was here");
        assert!(app.screen().shows_app());
    }

    #[kea::property]
    fn alpha_beta(app: &App) {
        assert!(app.screen().shows_app());
    }

    #[kea::property]
    #[ignore = "too slow"]
    fn gamma(app: &App) {
        assert!(app.screen().shows_app());
    }

    #[kea::property]
    #[cfg(any())]
    fn compiled_out(app: &App) {}
}

fn listed(arguments: &str) -> Vec<String> {
    let ended = run("named", &format!("--list --format terse -d no-such-phone {arguments}"));
    assert!(ended.exits(0).result.is_null());
    ended
        .stdout
        .lines()
        .map(|line| line.trim_end_matches(": test").rsplit("::").next().unwrap().to_owned())
        .collect()
}

fn listing_touches_no_device_and_follows_the_filters() {
    assert_eq!(listed(""), ["no_anr", "no_crash", "alpha", "alpha_beta", "gamma"]);
    assert_eq!(listed("beta gamma"), ["alpha_beta", "gamma"]);
    assert_eq!(listed("--exact selection::named::alpha"), ["alpha"]);
    assert_eq!(listed("--exact alpha"), [""; 0]);
    assert_eq!(listed("--skip beta --skip kea::"), ["alpha", "gamma"]);
    assert_eq!(listed("--ignored"), ["gamma"]);
}

fn one_exploration_reports_each_selected_test() {
    let ended = run("named", "alpha gamma --count 20 --no-capture");
    ended
        .exits(0)
        .says("2 passed; 0 failed; 1 ignored; 0 measured; 2 filtered out")
        .says("ignored (too slow)");
    assert_eq!(ended.result["events"], 20);
    ended.says(&format!("ok, {} checks", ended.test("alpha_beta")["checks"]));
    run("named", "--ignored --count 5").exits(0).has_verdict("gamma", "passed").says("1 passed");
    assert!(run("named", "nothing_has_this_name").exits(0).says("running 0 tests").result.is_null());
}

fn json_stays_json_when_a_property_prints() {
    let ended = run("named", "--format json -Z unstable-options --count 20");
    let events: Vec<serde_json::Value> =
        ended.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(events.last().unwrap()["passed"], 4);
    assert!(ended.stderr.contains("alpha was here"));
}

mod sharing {
    use kea::prelude::*;

    #[derive(Default)]
    struct Visits(u32);

    #[kea::property]
    fn fills(_: &App, visits: &mut Visits) {
        visits.0 += 1;
    }

    #[kea::property(when = |_, visits| visits.0 > 0)]
    fn reads(_: &App, visits: &Visits) {
        assert!(visits.0 > 0);
    }

    #[kea::property]
    fn unrelated(_: &App) {
        std::process::exit(9);
    }
}

fn an_unselected_property_runs_only_to_keep_a_model() {
    run("sharing", "reads --count 30").exits(0).has_verdict("reads", "passed").says("running 1 test\n");
}

mod sharing_a_blank_note {
    use kea::prelude::*;

    kea_support::skip_welcome!();

    #[kea::property(when = |s| s.has(id("add")))]
    fn shares(app: &App) {
        app.find(id("add")).click();
        app.find(desc("More options")).click();
        app.find(text("Share")).click();
        app.expect(text("A word that no share sheet shows")).to_exist();
    }
}

fn a_crash_fails_the_run_whatever_the_filter() {
    let ended = run("sharing_a_blank_note", "shares -d sim:notes+bug=share-blank-crash --count 12");
    ended
        .exits(101)
        .has_verdict("kea::no_crash", "failed")
        .says("NullPointerException")
        .says("at org.example.notes");
    assert_eq!(ended.failure("kea::no_crash")["reproduced"], 3, "{}", ended.output());
    // The property that the crash interrupted is not blamed, and exploring goes on.
    assert_eq!(ended.test("shares")["failures"], serde_json::json!([]));
    assert_eq!(ended.result["events"], 12);
}

fn a_seed_repeats_a_run_exactly() {
    let steps = |seed: u32| {
        let project = Project::new();
        project.run("notes", &format!("-d sim:notes --count 80 --shrink-timeout 0 --seed {seed}")).exits(101);
        project.walk()
    };
    let first = steps(4);
    assert_eq!(first.len(), 80);
    assert_eq!(steps(4), first);
    assert_ne!(steps(5), first);
}

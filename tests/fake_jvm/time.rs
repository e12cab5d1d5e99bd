use std::time::Duration;

use kea::internal::settings::{EventKind, Settings, Weights};

use crate::runner::App;
use crate::{POLICIES, run, settings};

mod delays {
    use kea::prelude::*;

    #[kea::property]
    fn a_read_sees_a_debounced_result(app: &App) {
        app.find(id("search")).click();
        assert_eq!(app.find(id("status")).text(), "found");
    }

    #[kea::property]
    fn a_late_toast_is_seen(app: &App) {
        app.find(id("toast_later")).click();
        assert_eq!(app.toast().as_deref(), Some("Saved"));
    }

    #[kea::property]
    fn the_app_comes_back(app: &App) {
        app.background();
        app.expect(id("search")).to_exist();
    }
}

mod in_vain {
    use kea::prelude::*;

    #[kea::property]
    fn expects_what_never_comes(app: &App) {
        app.expect(id("nothing")).to_exist();
    }
}

#[test]
fn checks_let_the_devices_time_pass() {
    let ended = run("delays", App::with(&["search", "toast_later"]), settings(60));
    for name in ["a_read_sees_a_debounced_result", "a_late_toast_is_seen", "the_app_comes_back"] {
        assert_eq!(ended.test(name)["verdict"], "passed", "{}", ended.test(name));
    }
}

#[test]
fn a_wait_of_a_year_is_over_after_a_few_requests() {
    let wait_timeout = Some(Duration::from_secs(365 * 86_400));
    let ended = run("in_vain", App::with(&["plain"]), Settings { wait_timeout, ..settings(10) });
    let failure = &ended.test("expects_what_never_comes")["failures"][0];
    assert_eq!((&failure["shrunk_steps"], &failure["reproduced"]), (&1.into(), &3.into()));
    assert!(ended.times("wait") < 500, "{}", ended.times("wait"));
}

#[test]
fn an_exploring_step_costs_one_request() {
    let weights = Weights { check: 0.0, inputs: vec![(EventKind::Click, 1.0)] };
    let ended = run("none", App::with(&["plain"]), Settings { weights, ..settings(50) });
    assert_eq!(ended.requests[..5], ["start", "clear", "launch", "wait", "screenshot"]);
    assert_eq!(ended.requests[5..], ["plain"; 50]);
}

#[test]
fn a_splash_screen_is_waited_out_after_every_start() {
    let ended = run("none", App { has_splash: true, ..App::with(&["plain"]) }, settings(100));
    let after_launch: Vec<_> = ended.requests.windows(2).filter(|pair| pair[0] == "launch").collect();
    assert!(after_launch.iter().filter(|pair| pair[1] == "wait").count() > 5, "{:?}", ended.requests);
    assert_eq!(ended.result["screens"], 1);
    assert!(ended.times("plain") > 10);
}

#[test]
fn the_same_seed_gives_the_same_requests() {
    for policy in POLICIES {
        let app = App::with(&["search", "toast_later", "help", "arm", "fire"]);
        let [first, second] =
            [(); 2].map(|()| run("delays", app.clone(), Settings { policy, ..settings(150) }));
        assert_eq!(first.result["events"], 150);
        assert_eq!(first.requests, second.requests, "{policy:?}");
    }
}

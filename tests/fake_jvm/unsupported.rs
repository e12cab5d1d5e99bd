use std::fs;

use kea::internal::settings::Settings;
use serde_json::json;

use crate::runner::App;
use crate::{POLICIES, run, settings};

mod path_through_help {
    use kea::prelude::*;

    #[kea::main_path]
    fn to_help() -> Steps {
        Steps::new().click(id("plain")).click(id("help"))
    }
}

mod needy {
    use kea::prelude::*;

    #[kea::property]
    fn opens_help(app: &App) {
        app.find(id("help")).click();
        panic!("the app has gone, so this would fail");
    }

    #[kea::property]
    fn uses_the_shell(app: &App) {
        app.shell("true");
    }

    #[kea::property]
    fn swallows_the_need(app: &App) {
        let click = std::panic::AssertUnwindSafe(|| app.find(id("help")).click());
        std::panic::catch_unwind(click).ok();
    }

    #[kea::property(when = |s| s.has(id("page_of_help")))]
    fn lies_beyond(_: &App) {}
}

mod watchful {
    use kea::prelude::*;

    #[kea::property]
    fn sees_the_page(app: &App) {
        app.expect(id("status")).to_exist();
    }
}

mod blank_page {
    use kea::prelude::*;

    #[kea::property]
    fn reads_the_page(app: &App) {
        app.find(id("web")).click();
        app.expect(text("Terms")).to_exist();
    }

    #[kea::property]
    fn follows_a_link(app: &App) {
        app.find(id("web")).click();
        app.find(text("Terms")).click();
    }

    #[kea::invariant]
    fn is_never_blank(s: &Screen) {
        assert!(!s.has(text("blank")));
    }
}

#[test]
fn a_violation_on_a_screen_that_lacks_something_is_unsupported() {
    let ended = run("blank_page", App::with(&["plain", "web"]), settings(100));
    for name in ["reads_the_page", "follows_a_link"] {
        assert_eq!(ended.test(name)["verdict"], "unsupported", "{}", ended.result);
    }
    assert_eq!(ended.test("is_never_blank")["failures"], json!([]));
    assert_eq!(ended.result["unsupported"][0]["need"], "a WebView page");
    assert_eq!(ended.times("web"), 3);
}

#[test]
fn every_policy_meets_a_need_once_and_every_report_tells_of_it() {
    for policy in POLICIES {
        let app = App { lacks_rotation: true, ..App::with(&["plain", "help", "locate"]) };
        let ended = run("path_through_help", app, Settings { policy, ..settings(300) });
        assert!(ended.summary.passed(), "{policy:?}: {}", ended.result);
        assert_eq!((ended.times("help"), ended.times("rotate")), (1, 1), "{policy:?}");
        let mut listed = ended.result["unsupported"].as_array().unwrap().iter();
        assert_eq!(
            listed.find(|it| it["need"] == "a WebView").unwrap(),
            &json!({"need": "a WebView", "where": "org.example.Main.open", "step": "Tap id(\"help\")", "count": 1, "stack": ""})
        );
        assert_eq!((&ended.result["events"], &ended.result["unsupported_events"]), (&300.into(), &2.into()));
        assert_eq!(ended.test("no_crash")["checks"], 298);
        assert_eq!(ended.result["unmodelled"], json!(["location.getLastLocation"]));
        assert!(ended.summary.closing_text().contains("a WebView, at org.example.Main.open"));
        assert!(ended.page.contains("a sensor") && ended.page.contains("location.getLastLocation"));
    }
}

#[test]
fn a_property_that_cannot_finish_is_neither_failed_nor_passed() {
    let ended = run("needy", App::with(&["plain", "help"]), settings(100));
    for (name, need) in
        [("opens_help", "WebView"), ("swallows_the_need", "WebView"), ("uses_the_shell", "app.shell")]
    {
        let test = ended.test(name);
        assert_eq!((&test["verdict"], &test["unsupported"]), (&"unsupported".into(), &1.into()), "{test}");
        assert!(test["reason"].as_str().unwrap().contains(need), "{test}");
    }
    assert!(ended.test("lies_beyond")["reason"].as_str().unwrap().contains("unsupported on this device"));
    assert!(!ended.summary.passed());
}

#[test]
fn a_need_that_comes_during_a_wait_is_put_down_to_the_step_before() {
    let mut settings = settings(100);
    settings.weights.check = 0.8;
    let ended = run("watchful", App::with(&["help_later"]), settings);
    assert_eq!(ended.result["unsupported"][0]["step"], "Tap id(\"help_later\"), and wait");
    assert_eq!(ended.times("help_later"), 1);
    assert!(ended.test("sees_the_page")["checks"].as_u64().unwrap() > 40);
}

#[test]
fn a_runner_that_dies_is_replaced_and_is_no_crash() {
    let ended = run("none", App::with(&["plain", "die"]), settings(100));
    assert!(ended.summary.passed(), "{}", ended.result);
    assert_eq!((ended.times("die"), ended.times("start")), (1, 2));
    assert_eq!(ended.result["unsupported"][0]["where"], "org.example.Main");
}

#[test]
fn an_app_that_cannot_start_is_refused_but_its_own_crash_is_a_finding() {
    let refused = run("none", App { at_launch: Some("help"), ..App::with(&["plain"]) }, settings(100));
    assert!(refused.summary.error().unwrap().contains("a WebView (at org.example.Main.open)"));
    assert_eq!((refused.times("launch"), &refused.test("no_crash")["verdict"]), (1, &"never_checked".into()));
    let crashed = run("none", App { at_launch: Some("crash"), ..App::with(&["plain"]) }, settings(100));
    assert_eq!(crashed.test("no_crash")["verdict"], "failed");
    assert_eq!(crashed.result["unsupported"], json!([]));
}

#[test]
fn a_crash_is_shrunk_and_a_replay_that_cannot_run_shows_no_fix() {
    let (folder, app) = (tempfile::tempdir().unwrap(), App::with(&["plain", "help", "arm", "fire"]));
    let saving = Settings { regressions: Some(folder.path().into()), ..settings(100) };
    let found = run("none", app.clone(), saving.clone());
    let failure = &found.test("no_crash")["failures"][0];
    assert_eq!((&failure["shrunk_steps"], &failure["reproduced"]), (&2.into(), &3.into()), "{failure}");

    let replay = vec![fs::canonicalize(failure["file"].as_str().unwrap()).unwrap()];
    let replayed = run("none", App { lacks_fire: true, ..app }, Settings { replay, ..saving });
    assert_eq!(replayed.result["saved"][0]["outcome"], "unsupported");
    assert_eq!(replayed.test("no_crash")["verdict"], "unsupported");
    assert!(replayed.summary.error().unwrap().contains("so it shows nothing"));
}

//! What each way of ending makes of a test.

use kea_sim::{Effects, Event, Manifest, Page, Simulator, Spec, Widget};
use kea_support::program::{Project, run};

crate::cases!(
    each_ending_has_its_verdict,
    a_property_that_was_never_checked_says_why,
    a_property_of_a_permission_prompt_is_told_where_it_held,
    screens_past_the_limit_are_owned_up_to,
    never_checked_fails_when_strict_or_alone_or_under_nextest,
    what_the_platform_cannot_do_is_unsupported_and_no_pass,
    invariants_do_not_carry_a_run_that_checked_no_property,
    a_property_that_exits_the_process_fails_and_the_phone_is_put_back,
);

mod endings {
    use kea::prelude::*;

    kea_support::skip_welcome!();

    #[kea::property(max_checks = 2, weight = 3)]
    fn holds(app: &App) -> Result<(), std::num::ParseIntError> {
        app.shell("echo 7").output.trim().parse::<u8>().map(drop)
    }

    #[kea::property]
    fn returns_an_error(_: &App) -> Result<(), std::num::ParseIntError> {
        "seven".parse::<u8>().map(drop)
    }

    #[kea::property(when = |s| s.has(id("add")))]
    fn misses_its_target(app: &App) {
        app.find(id("serach")).click();
    }

    #[kea::property]
    fn discards(app: &App) {
        app.assume(false);
    }

    #[kea::property(when = |s| s.find(id("nowhere")).expect("a widget").is_checked())]
    fn has_a_precondition_that_panics(_: &App) {}

    #[kea::property(when = |s| s.has(id("add")) && s.has(id("serach"))
        && !s.has(text("Trash")))]
    fn never_applies(_: &App) {}

    #[kea::property]
    fn rotates(app: &App) {
        app.rotate(Orientation::Landscape);
        app.rotate(Orientation::Portrait);
    }
}

mod prompt {
    use kea::prelude::*;

    #[kea::property(when = |s| s.has(id("permission_message")))]
    fn prompt_says_why(_: &App) {}
}

fn a_property_of_a_permission_prompt_is_told_where_it_held() {
    let ended = run("prompt", "-d sim:files+fixed --count 10");
    ended.has_verdict("prompt_says_why", "never_checked").says("held only on windows that are not the app's");
}

/// Each tap leads to a page unlike any before it.
#[derive(Clone)]
struct Endless(u32);

impl kea_sim::App for Endless {
    fn manifest(&self) -> Manifest {
        Manifest::new("org.example.endless", "Endless")
    }

    fn view(&self) -> Page {
        Page::new(".Main", Widget::column([Widget::button("Next").id(format!("next_{}", self.0))]))
    }

    fn handle(&mut self, event: Event, _: &mut Effects) {
        self.0 += u32::from(matches!(event, Event::Click { .. }));
    }
}

fn screens_past_the_limit_are_owned_up_to() {
    let phone = Simulator::start(&"+size=320x320".parse::<Spec>().unwrap().with_app(Endless(0))).unwrap();
    let arguments = "kea::no_crash --count 1010 -n 0 --weights click=1000000";
    let ended = Project::new().start_on(&phone, "prompt", arguments).wait();
    ended.exits(0).says("1000 screens");
    assert_eq!(ended.output().matches("counts and reports no further ones").count(), 1);
}

fn each_ending_has_its_verdict() {
    let ended = run("endings", "--count 100 -n 5 --shrink-timeout 0");
    ended.exits(101).has_verdict("holds", "passed");
    assert_eq!(ended.test("holds")["checks"], 2);
    ended
        .has_verdict("returns_an_error", "failed")
        .says("Error: ParseIntError")
        .says("tests/harness/verdicts.rs:");
    ended
        .has_verdict("misses_its_target", "broken")
        .says(r#"id("serach") is not on screen; nearest: id("search")"#);
    ended.has_verdict("discards", "never_checked").says("checks was discarded");
    ended.has_verdict("has_a_precondition_that_panics", "failed").says("its precondition panicked: a widget");
    assert_eq!(ended.result["complete"], true);
}

fn a_property_that_was_never_checked_says_why() {
    let ended = run("endings", "never_applies holds --count 20");
    ended.exits(0).has_verdict("never_applies", "never_checked");
    ended.says(r#"`s.has(id("serach"))` never held"#).says(r#"`s.has(id("add"))` held in"#);
    ended.says(r#"`!s.has(text("Trash"))` was never reached"#).says(r#"similar widgets seen: id("search")"#);
}

fn never_checked_fails_when_strict_or_alone_or_under_nextest() {
    run("endings", "never_applies holds --count 10 --strict").exits(101);
    run("endings", "never_applies --count 10").exits(101);
    Project::new().start("endings", "never_applies holds --count 10", &[("NEXTEST", "1")]).wait().exits(101);
}

fn what_the_platform_cannot_do_is_unsupported_and_no_pass() {
    run("endings", "rotates -d sim:notes+fixed+api=29 -is_harmonyos --count 10")
        .exits(101)
        .has_verdict("rotates", "unsupported")
        .says("rotat");
}

fn invariants_do_not_carry_a_run_that_checked_no_property() {
    let ended = run("notes", "-d sim:podcasts+fixed --count 10 no_raw_null search_");
    ended.exits(101).has_verdict("no_raw_null", "passed").says("no selected property was checked");
}

mod exiting {
    use kea::prelude::*;

    #[kea::property]
    fn exits(_: &App) {
        std::process::exit(0);
    }
}

fn a_property_that_exits_the_process_fails_and_the_phone_is_put_back() {
    let (simulator, project) = (Simulator::start(&"notes+fixed".parse().unwrap()).unwrap(), Project::new());
    let ended = project.start_on(&simulator, "exiting", "--count 10").wait();
    ended.exits(101).has_verdict("exits", "failed").says("called `std::process::exit`");
    let journals = kea_support::program::files_under(&project.path("cache"));
    assert!(journals.iter().all(|file| file.extension().is_none_or(|it| it != "json")), "{journals:?}");
}

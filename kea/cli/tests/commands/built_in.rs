//! `smoke` and `demo`.

use kea_sim::{App, Crash, Effects, Event, Manifest, Page, Simulator, Spec, Widget};

use crate::support::User;

/// One button, and nothing for the optional built-ins to check.
#[derive(Clone)]
struct Button {
    crashes: bool,
}

impl App for Button {
    fn manifest(&self) -> Manifest {
        Manifest::new("org.example.button", "Button")
    }

    fn view(&self) -> Page {
        Page::new(".Main", Widget::column([Widget::button("Go").id("go")]))
    }

    fn handle(&mut self, event: Event, effects: &mut Effects) {
        if self.crashes && matches!(event, Event::Click { .. }) {
            effects.crash(Crash::java("java.lang.IllegalStateException", "went too far"));
        }
    }
}

#[test]
fn smoke_finds_a_crash_with_the_built_ins_alone_and_can_replay_it() {
    let [faulty, sound] =
        [true, false].map(|crashes| Simulator::start(&Spec::default().with_app(Button { crashes })).unwrap());
    let flags = "-a org.example.button --reaction-time 0 --count 4 --weights click=1000 --seed 1";
    let user = User::with_phones(&faulty);
    user.run(&format!("smoke {flags}"))
        .exits(101)
        .says("went too far")
        .says("cargo kea smoke ")
        .omits("\u{1b}");
    let tests = user.result()["properties"].as_array().unwrap().clone();
    assert!(tests.len() > 2 && tests.iter().all(|test| test["name"].as_str().unwrap().starts_with("kea::")));

    let saved = user.path("kea-regressions").read_dir().unwrap().next().unwrap().unwrap().path();
    let replay = format!("replay {} {flags}", saved.display());
    user.run(&replay).exits(101).says("went too far");
    User::with_phones(&sound).run(&replay).exits(0);
    User::with_phones(&sound).run(&format!("smoke {flags}")).exits(0).says("ignored, never checked");
}

#[test]
fn the_demo_finds_its_bugs_whatever_the_users_settings_and_saves_no_regressions() {
    let user = User::new().variable("KEA_DEVICE", "my-phone");
    user.write("config.yml", "count: 1\nnot a key: 2");
    user.run("demo").exits(0).says("search_survives_rotation").says("reproduced 3 of 3");
    assert!(!user.path("kea-regressions").exists());
}

#[test]
fn the_demo_finds_its_bugs_on_harmonyos() {
    User::new().run("demo -is_harmonyos --shrink-timeout 0").exits(0).says("each of the 12 tests");
}

#[test]
fn a_demo_that_finds_nothing_fails() {
    User::new().run("demo -d sim:notes+fixed --count 20").exits(101).says("did not find");
}

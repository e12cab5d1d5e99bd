//! What the explorer reaches beyond taps: sliders, file pickers, photo prompts, and the way out of a dead end.

use kea::internal::engine::event::{CheckOutcome, Event as Logged};
use kea::prelude::*;
use kea_sim::{Crash, Effects, Event, Manifest, Page, Spec, Widget};

use super::lab::{Bench, Mode, PACKAGE};

const PHOTOS: &str = "android.permission.READ_MEDIA_IMAGES";

#[derive(Clone, Copy, PartialEq)]
enum Trap {
    Slider,
    Import,
    Photos,
    DeadEnd,
}

#[derive(Clone)]
struct Trapped {
    trap: Trap,
    level: u8,
    is_stuck: bool,
}

impl kea_sim::App for Trapped {
    fn manifest(&self) -> Manifest {
        Manifest::new(PACKAGE, "Trapped").permission(PHOTOS)
    }

    fn view(&self) -> Page {
        let widget = match self.trap {
            _ if self.is_stuck => Widget::text("Please wait"),
            Trap::Slider => Widget::row([
                Widget::slider(self.level).id("level"),
                Widget::text(self.level.to_string()).id("shown"),
            ]),
            _ => Widget::button("Go").id("go"),
        };
        Page::new(".MainActivity", Widget::column([widget]))
    }

    fn handle(&mut self, event: Event, effects: &mut Effects) {
        let crash = |class: &str, message: &str| Crash::java(class, message);
        match (event, self.trap) {
            (Event::Launch, _) => self.is_stuck = false,
            (Event::Slide { percent: 0, .. }, _) => effects.crash(crash("Least", "")),
            (Event::Slide { percent: 100, .. }, _) => effects.crash(crash("Greatest", "")),
            (Event::Slide { percent, .. }, _) => self.level = percent,
            (Event::Click { .. }, Trap::Import) => effects.pick_file(),
            (Event::Click { .. }, Trap::Photos) => effects.request_permission(PHOTOS),
            (Event::Click { .. }, _) => self.is_stuck = true,
            (Event::Picked(name), _) => effects.crash(crash("Picked", name)),
            (Event::Permission { granted, .. }, _) => {
                effects.crash(crash(if granted { "Granted" } else { "Refused" }, ""))
            }
            _ => {}
        }
    }
}

fn trapped(trap: Trap) -> Bench {
    Bench::of(&Spec::default().with_app(Trapped { trap, level: 50, is_stuck: false }))
}

mod watching {
    #[kea::invariant]
    fn has_a_window(screen: &kea::Screen) {
        assert!(screen.nodes().next().is_some());
    }
}

fn explore(bench: &Bench, policy: &str, count: &str, restart_every: &str) -> kea_support::suites::Ran {
    let variables = [
        ("KEA_COUNT", count),
        ("KEA_POLICY", policy),
        ("KEA_SEED", "1"),
        ("KEA_RESTART_EVERY", restart_every),
    ];
    bench.run(&format!("{}::watching", module_path!()), &variables)
}

#[test]
fn a_slider_is_moved_to_both_ends() {
    for policy in ["random", "adaptive"] {
        let failures = explore(&trapped(Trap::Slider), policy, "100", "0").failures();
        assert!(failures.contains("Least") && failures.contains("Greatest"), "{policy}: {failures}");
    }
}

#[test]
fn a_picker_gets_a_file_of_keas_and_never_the_owners() {
    let bench = trapped(Trap::Import);
    bench.write_file("/sdcard/Download/a passport.png", b"private");
    let before = bench.files();
    let failures = explore(&bench, "random", "80", "0").failures();
    assert!(failures.contains("Picked: kea-sample") && failures.contains("Put the file"), "{failures}");
    assert!(bench.input_log().iter().all(|input| !input.widget.contains("passport")));
    assert_eq!(bench.files(), before);
}

#[test]
fn the_photo_prompt_is_granted_in_full_and_sometimes_refused() {
    let bench = trapped(Trap::Photos);
    let failures = explore(&bench, "random", "200", "5").failures();
    assert!(failures.contains("Granted") && failures.contains("Refused"), "{failures}");
    assert!(bench.input_log().iter().all(|input| !input.widget.contains("selected")));
}

#[test]
fn a_page_that_back_does_not_leave_is_left_by_a_restart() {
    let ran = explore(&trapped(Trap::DeadEnd), "random", "120", "0");
    let steps = ran
        .events
        .iter()
        .filter_map(|event| if let Logged::Step(step) = event { Some(format!("{step:?}")) } else { None });
    let restarts = steps.filter(|step| step.contains("Restart the app")).count();
    assert!(restarts >= 12, "{restarts}");
}

mod sliding {
    use super::*;

    #[kea::property]
    fn it_is_set(app: &App) {
        app.find(id("level")).set_progress(0.8);
        let shown: u8 = app.find(id("shown")).text().parse().unwrap();
        assert!(shown.abs_diff(80) <= 3, "{shown}");
    }

    #[kea::property]
    fn it_takes_no_text(app: &App) {
        app.find(id("level")).set_text("80");
    }
}

#[test]
fn a_locator_sets_a_slider_in_every_mode_and_cannot_type_in_it() {
    for mode in Mode::ALL {
        let ran = trapped(Trap::Slider)
            .driven_by(mode)
            .run(&format!("{}::sliding", module_path!()), &[("KEA_COUNT", "10"), ("KEA_POLICY", "random")]);
        assert!(ran.passes() > 0 && ran.checks().any(|(name, _)| name == "it_takes_no_text"));
        for (name, outcome) in ran.checks() {
            assert_eq!(*outcome == CheckOutcome::Passed, name == "it_is_set", "{mode:?} {outcome:?}");
        }
    }
}

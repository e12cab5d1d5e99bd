//! What comes between a step and its result on real phones: prompts over initializers, and queued toasts.

use kea::prelude::*;
use kea_sim::{Effects, Event, Manifest, Page, Spec, Widget};

use super::lab::{Bench, Mode, PACKAGE};

const ALERTS: &str = "android.permission.POST_NOTIFICATIONS";

/// Asks for a permission as it starts, and counts its toasts.
#[derive(Clone, Default)]
struct Asking {
    is_in: bool,
    toasts: u32,
}

impl kea_sim::App for Asking {
    fn manifest(&self) -> Manifest {
        Manifest::new(PACKAGE, "Asking").permission(ALERTS)
    }

    fn view(&self) -> Page {
        let names: &[&str] = if self.is_in { &["noise", "save"] } else { &["skip"] };
        Page::new(".MainActivity", Widget::column(names.iter().map(|name| Widget::button(*name).id(*name))))
    }

    fn handle(&mut self, event: Event, effects: &mut Effects) {
        match event {
            Event::Launch => effects.request_permission(ALERTS),
            Event::Click { id: "skip", .. } => self.is_in = true,
            Event::Click { id: "noise", .. } => {
                self.toasts += 1;
                effects.toast(format!("Noise {}", self.toasts));
            }
            Event::Click { id: "save", .. } => effects.toast("Saved"),
            _ => {}
        }
    }
}

fn asking(options: &str) -> Bench {
    Bench::of(&options.parse::<Spec>().unwrap().with_app(Asking::default()))
}

macro_rules! initialized_by {
    ($module:ident, |$app:ident| $body:expr) => {
        mod $module {
            use super::*;

            #[kea::initializer]
            fn get_in($app: &App) {
                $body;
            }

            #[kea::property]
            fn is_in(app: &App) {
                app.expect(id("save")).to_exist();
            }
        }
    };
}

initialized_by!(tapping, |app| app.find(id("skip")).click());
initialized_by!(looking_first, |app| app.find(id("skip")).exists().then(|| app.find(id("skip")).click()));
initialized_by!(refusing, |app| [id("permission_deny_button"), id("skip")]
    .into_iter()
    .for_each(|it| app.find(it).click()));

#[test]
fn a_prompt_is_answered_for_an_initializer_that_does_not_answer_it() {
    for (module, is_granted) in [("tapping", true), ("looking_first", true), ("refusing", false)] {
        for options in ["", "+phone+virtual"] {
            let bench = asking(options);
            let ran = bench.run(
                &format!("{}::{module}", module_path!()),
                &[("KEA_COUNT", "1"), ("KEA_RESET", "clear"), ("KEA_POLICY", "random")],
            );
            let answer = bench.input_log().remove(0).widget;
            assert_eq!((ran.passes(), answer.contains("allow")), (1, is_granted), "{module} {options}");
        }
    }
}

mod toasting {
    use super::*;

    #[kea::initializer]
    fn get_in(app: &App) {
        app.find(id("skip")).click();
    }

    #[kea::property]
    fn noise_is_made(app: &App) {
        (0..4).for_each(|_| app.find(id("noise")).click());
    }

    #[kea::property]
    fn saving_says_so(app: &App) {
        app.find(id("save")).click();
        assert_eq!(app.toast().as_deref(), Some("Saved"));
    }
}

#[test]
fn an_earlier_steps_toast_is_never_taken_for_a_checks_own() {
    for mode in [Mode::Agent, Mode::U2] {
        let bench = asking("+phone+virtual+quirk=toast-queue").driven_by(mode);
        let ran = bench
            .run(&format!("{}::toasting", module_path!()), &[("KEA_COUNT", "20"), ("KEA_POLICY", "random")]);
        let passes = ran
            .checks()
            .filter(|(name, outcome)| *name == "saving_says_so" && format!("{outcome:?}") == "Passed");
        assert!(passes.count() >= 5 && ran.failures().is_empty(), "{mode:?}: {}", ran.failures());
    }
}

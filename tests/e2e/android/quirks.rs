//! The ways of real phones that the simulator has only on request.

use std::time::Duration;

use kea::internal::device::{Driver, Input};
use kea::internal::screen::Point;
use kea::internal::screen::start::{editable, id};
use kea::internal::settings::AppSource;
use kea::{Key, Orientation};
use kea_sim::{Apk, App, Effects, Event, Manifest, Page, Spec, Widget};

use super::lab::{Bench, Mode, PACKAGE, centre, tap, text_of};

const WITHIN: Duration = Duration::from_secs(60);

/// Its button lies at the bottom, where the keyboard covers it.
#[derive(Clone)]
struct Login {
    manifest: Manifest,
    is_flutter: bool,
    fields: [String; 2],
    actions: u32,
    is_in: bool,
}

impl Default for Login {
    fn default() -> Self {
        let manifest = Manifest::new(PACKAGE, "Login");
        Self { manifest, is_flutter: false, fields: Default::default(), actions: 0, is_in: false }
    }
}

impl App for Login {
    fn manifest(&self) -> Manifest {
        self.manifest.clone()
    }

    fn view(&self) -> Page {
        if self.is_in {
            return Page::new(".Home", Widget::column([Widget::text("Welcome").id("welcome")]));
        }
        let field = |key: usize, name: &str| {
            let field = Widget::field(&self.fields[key]).key(key);
            if self.is_flutter { field.tag(name).needs_focus() } else { field.id(name) }
        };
        let mut content = Widget::column([
            Widget::text(self.fields.join("/")).id("typed"),
            Widget::text(self.actions.to_string()).id("actions"),
            field(0, "user"),
            field(1, "secret").password(),
            Widget::space(),
            Widget::button("Enter").id("enter"),
        ]);
        if self.is_flutter {
            content =
                Widget::column([content.class("android.view.View")]).class("android.widget.FrameLayout");
        }
        Page::new(".MainActivity", content).under_keyboard()
    }

    fn handle(&mut self, event: Event, _: &mut Effects) {
        match event {
            Event::Launch => self.is_in = false,
            Event::Text { key, text, .. } => self.fields[key] = text.to_owned(),
            Event::Submit { .. } => self.actions += 1,
            Event::Click { id: "enter", .. } => self.is_in = true,
            _ => {}
        }
    }
}

fn login_on(options: &str, app: Login) -> Bench {
    Bench::of(&options.parse::<Spec>().unwrap().with_app(app))
}

fn set_text(driver: &mut dyn Driver, index: usize, text: &str) {
    let field = driver.dump().unwrap().find(editable(true).nth(index)).unwrap();
    driver.send(&Input::SetText { at: centre(&field), field, text: text.to_owned() }).unwrap();
}

#[kea::property]
fn logging_in_works(app: &kea::App) {
    app.restart();
    app.find(id("user")).set_text("ann");
    app.expect(id("enter")).to_have_count(1);
    app.find(id("secret")).set_text("xyzzy");
    app.find(id("enter")).click();
    app.expect(id("welcome")).to_exist();
}

#[test]
fn a_keyboard_that_covers_the_target_is_closed_in_every_mode() {
    for options in ["", "+phone+virtual", "+phone+virtual+quirk=late-keyboard"] {
        for mode in Mode::ALL {
            let bench =
                login_on(&format!("+quirk=covering-keyboard{options}"), Login::default()).driven_by(mode);
            let ran = bench.run(
                module_path!(),
                &[("KEA_COUNT", "8"), ("KEA_RESET", "restart"), ("KEA_POLICY", "random")],
            );
            assert_eq!((ran.passes(), ran.failures().as_str()), (8, ""), "{mode:?} {options}");
        }
    }
}

#[test]
fn a_keyboard_that_fills_the_display_is_not_the_app_and_is_closed_to_set_text() {
    let mut driver = login_on("+quirk=covering-keyboard", Login::default()).driven_by(Mode::U2).launched();
    driver.send(&Input::Rotate(Orientation::Landscape)).unwrap();
    set_text(&mut *driver, 0, "ann");
    assert_eq!(text_of(&mut *driver, "typed"), "ann/");
    tap(&mut *driver, "user");
    let screen = driver.dump().unwrap();
    assert!(!screen.has(id("typed")) && !screen.shows_app(), "{screen:?}");
    assert!(screen.has_keyboard(), "its suggestions are masked only if it is known as a keyboard");
}

#[test]
fn flutters_fields_get_their_text_once_they_have_the_focus() {
    for (options, mode) in
        [("", Mode::U2), ("+phone+virtual", Mode::U2), ("", Mode::Agent), ("+phone+virtual", Mode::Agent)]
    {
        let mut driver =
            login_on(options, Login { is_flutter: true, ..Login::default() }).driven_by(mode).launched();
        set_text(&mut *driver, 0, "ann");
        set_text(&mut *driver, 1, "xyzzy");
        driver.wait(Duration::from_secs(1)).unwrap();
        assert_eq!(text_of(&mut *driver, "typed"), "ann/xyzzy", "{options}");
    }
}

#[test]
fn the_action_key_acts_once() {
    for (api, mode) in [(33, Mode::U2), (34, Mode::U2), (29, Mode::Agent), (34, Mode::Agent)] {
        let mut driver =
            login_on(&format!("+quirk=action-key+api={api}"), Login::default()).driven_by(mode).launched();
        tap(&mut *driver, "user");
        assert!(driver.dump().unwrap().has_keyboard());
        driver.send(&Input::Key(Key::Search)).unwrap();
        assert_eq!(text_of(&mut *driver, "actions"), "1", "API {api}");
    }
}

#[test]
fn the_action_key_is_not_tapped_once_the_keyboard_has_gone() {
    let bench = login_on("+quirk=action-key+api=29", Login::default());
    let mut driver = bench.launched();
    tap(&mut *driver, "user");
    assert!(driver.dump().unwrap().has_keyboard());
    driver.send(&Input::Key(Key::Back)).unwrap();
    driver.send(&Input::Key(Key::Search)).unwrap();
    assert_eq!(bench.input_log().pop().unwrap().input, kea_sim::Input::Key(kea_sim::Key::Enter));
}

#[test]
fn a_swipe_lasts_as_long_as_it_was_meant_to() {
    for mode in Mode::ALL {
        let bench = Bench::new("+quirk=frames").driven_by(mode);
        let (from, to) = (Point { x: 900, y: 1500 }, Point { x: 200, y: 1500 });
        let mut driver = bench.launched();
        driver.send(&Input::Swipe { from, to, lasting: Duration::from_millis(250) }).unwrap();
        let swipe = bench.input_log().pop().unwrap().input;
        assert!(matches!(swipe, kea_sim::Input::Swipe { ms: 230..=270, .. }), "{swipe:?}");
    }
}

#[test]
fn the_warning_over_each_activity_gets_one_tap_and_is_never_seen() {
    for (options, use_agent) in [("", true), ("", false), ("+phone+virtual", true)] {
        let mut bench = login_on(&format!("+api=36+quirk=page-size-warning{options}"), Login::default());
        bench.settings.use_agent = use_agent;
        let mut driver = bench.launched();
        tap(&mut *driver, "enter");
        if !options.is_empty() {
            driver.wait(Duration::from_secs(1)).unwrap();
        }
        assert_eq!(text_of(&mut *driver, "welcome"), "Welcome");
        let tapped: Vec<_> = bench.input_log().into_iter().map(|input| input.widget).collect();
        assert_eq!(tapped, ["button1", "enter", "button1"]);
    }
}

#[test]
fn autofill_is_off_for_the_run_only() {
    const SERVICE: &str = "secure/autofill_service";
    let log_in = |driver: &mut dyn Driver| {
        driver.stop().unwrap();
        driver.launch().unwrap();
        tap(driver, "enter");
        driver.dump().unwrap()
    };
    for keep_env in [false, true] {
        let filled = Login { fields: ["ann".into(), "xyzzy".into()], ..Login::default() };
        let mut bench = login_on("+quirk=autofill", filled);
        bench.settings.keep_env = keep_env;
        let before = bench.settings()[SERVICE].clone();
        let mut driver = bench.try_open().unwrap();
        assert!(log_in(&mut *driver).has(id("welcome")));
        driver.shell("settings put secure autofill_service a.b/.C", WITHIN).unwrap();
        assert!(log_in(&mut *driver).has(id("autofill_save_no")));
        assert_eq!((driver.close(), &bench.settings()[SERVICE]), (vec![], &before));
    }
}

#[test]
fn a_device_that_refuses_grants_is_told_of() {
    for (options, is_told) in [("+quirk=refuse-grants", true), ("", false)] {
        let mut bench = Bench::new(options);
        bench.settings.grant_perm = true;
        let advice = bench.try_open().unwrap().info().advice.concat();
        assert_eq!(advice.contains("grant permissions"), is_told, "{advice}");
    }
}

#[test]
fn a_setting_names_the_activity_to_start() {
    let mut bench = login_on("", Login::default());
    bench.settings.launch_activity = Some(".MainActivity".to_owned());
    assert!(bench.launched().dump().unwrap().has(id("user")));
    bench.settings.launch_activity = Some(".Other".to_owned());
    super::lab::assert_refused(
        bench.try_open().unwrap().launch(),
        &["org.example.lab.Other", "launch_activity"],
    );
}

#[test]
fn the_default_icon_is_started_and_so_is_an_app_for_television() {
    let plain = Login::default().manifest;
    for manifest in [plain.clone().other_icon(".DebugMenu"), plain.for_tv()] {
        for options in ["+api=23", "+api=34", "+api=23+not-installed"] {
            let mut bench = login_on(options, Login { manifest: manifest.clone(), ..Login::default() });
            if options.ends_with("not-installed") {
                let path = bench.folder.path().join("login.apk");
                Apk::new(manifest.clone()).write(&path).unwrap();
                bench.settings.app = Some(AppSource::Files(vec![path]));
            }
            assert!(bench.launched().dump().unwrap().has(id("user")), "{options}");
        }
    }
}

use std::time::Duration;

use kea::internal::device::{Capability, Choice, CrashSearch, Driver, Fault, Input};
use kea::internal::screen::start::{editable, id};
use kea::internal::settings::AppSource;
use kea_sim::{Apk, App, Effects, Event, Manifest, Page, Spec, Widget};

use super::lab::{Bench, Mode, PACKAGE, centre, place, spec, tap, text_of};

const WITHIN: Duration = Duration::from_secs(60);

fn set_text(driver: &mut dyn Driver, index: usize, text: &str) -> Result<(), Fault> {
    let field = driver.dump()?.find(editable(true).nth(index)).unwrap();
    driver.send(&Input::SetText { at: centre(&field), field, text: text.to_owned() })
}

fn exact_texts(driver: &mut dyn Driver) -> Vec<String> {
    driver.dump().unwrap().all(editable(true)).iter().map(|field| driver.exact_text(field).unwrap()).collect()
}

#[test]
fn text_goes_into_the_field_that_was_meant_and_comes_back_exact() {
    let texts = ["a😀\u{1}", "中文 <&\">", "שלום 👍🏽."];
    for (mode, dumped) in [(Mode::Agent, texts[0]), (Mode::U2, "a...")] {
        let mut driver = Bench::new("").driven_by(mode).launched();
        assert_eq!(exact_texts(&mut *driver), ["", "", ""], "a hint is not text");
        for index in [2, 1, 0] {
            set_text(&mut *driver, index, texts[index]).unwrap();
            assert!(driver.dump().unwrap().has(editable(true).nth(index).focused(true)));
        }
        assert_eq!(text_of(&mut *driver, "only"), dumped);
        assert_eq!(exact_texts(&mut *driver), texts);
    }
}

#[derive(Clone, Default)]
struct LowField(String);

impl App for LowField {
    fn manifest(&self) -> Manifest {
        Manifest::new(PACKAGE, "Low field")
    }

    fn view(&self) -> Page {
        let above = (0..13).map(|_| Widget::button("Above"));
        Page::new(".MainActivity", Widget::column(above).child(Widget::field(&self.0).id("only")))
    }

    fn handle(&mut self, event: Event, _: &mut Effects) {
        if let Event::Text { text, .. } = event {
            self.0 = text.to_owned();
        }
    }
}

#[test]
fn text_goes_into_a_field_that_the_keyboard_pushes_off_the_screen() {
    for mode in [Mode::Agent, Mode::U2] {
        let mut driver = Bench::of(&Spec::default().with_app(LowField::default())).driven_by(mode).launched();
        set_text(&mut *driver, 0, "hidden").unwrap();
        if driver.dump().unwrap().has_keyboard() {
            driver.send(&Input::Key(kea::Key::Back)).unwrap();
        }
        assert_eq!(text_of(&mut *driver, "only"), "hidden");
    }
}

#[test]
fn the_fallback_types_long_ascii_and_sends_nothing_for_other_text() {
    for api in [23, 34] {
        let mut bench = Bench::new(&format!("+api={api}"));
        bench.settings.use_agent = false;
        let mut driver = bench.launched();
        let long = "'%s' -% `x`".to_owned() + &"'".repeat(if api == 23 { 1100 } else { 1 });
        for text in [long.as_str(), "-d short"] {
            set_text(&mut *driver, 0, text).unwrap();
            assert_eq!(text_of(&mut *driver, "only"), text);
        }
        let sent = bench.stats().inputs;
        assert!(
            matches!(set_text(&mut *driver, 1, "é"), Err(Fault::Unsupported(why)) if why.contains("agent"))
        );
        assert_eq!((bench.stats().inputs, bench.stats().agent_calls), (sent, 0));
        assert!(!driver.info().can(Capability::UnicodeText));
    }
}

#[test]
fn a_long_press_is_long_in_every_mode() {
    for mode in Mode::ALL {
        let mut driver = Bench::new("+api=28").driven_by(mode).launched();
        let at = place(&driver.dump().unwrap(), "add");
        driver.send(&Input::LongPress(at)).unwrap();
        assert_eq!([text_of(&mut *driver, "status"), text_of(&mut *driver, "count")], ["held add", "0"]);
    }
}

#[test]
fn exploring_costs_no_shell_command_and_parses_the_same_bytes_once() {
    let bench = Bench::new("");
    let mut driver = bench.launched();
    let before = bench.stats().shell_commands;
    for _ in 0..20 {
        tap(&mut *driver, "add");
        set_text(&mut *driver, 0, "x").unwrap();
        driver.take_crashes(CrashSearch::Arrived).unwrap();
    }
    assert_eq!((bench.stats().shell_commands, text_of(&mut *driver, "count").as_str()), (before, "20"));
    // Nodes are equal only if they come from one parse.
    assert_eq!(driver.dump().unwrap().find(id("add")), driver.dump().unwrap().find(id("add")));
}

#[test]
fn a_toast_is_taken_once() {
    for mode in [Mode::Agent, Mode::U2] {
        let mut driver = Bench::new("").driven_by(mode).launched();
        tap(&mut *driver, "toast");
        assert_eq!([driver.take_toast(), driver.take_toast()], [Ok(Some("Saved".to_owned())), Ok(None)]);
    }
}

#[test]
fn clearing_erases_the_data_and_grants_permissions_again() {
    for mut bench in [Bench::new("+api=23"), Bench::new("+not-installed").with_apk()] {
        bench.settings.grant_perm = true;
        let mut driver = bench.launched();
        tap(&mut *driver, "add");
        driver.clear().unwrap();
        driver.launch().unwrap();
        tap(&mut *driver, "camera");
        assert_eq!([text_of(&mut *driver, "count"), text_of(&mut *driver, "status")], ["0", "true"]);
        assert_eq!(driver.activity().unwrap(), Some(format!("{PACKAGE}.MainActivity")));
        assert_eq!(driver.info().activities, [format!("{PACKAGE}.MainActivity")]);
    }
}

#[test]
fn splits_are_installed_in_any_order() {
    for api in [23, 36] {
        let mut bench = Bench::new(&format!("+not-installed+api={api}")).with_apk();
        let split = bench.folder.path().join("config.en.apk");
        Apk::of(&spec("")).unwrap().split("config.en").write(&split).unwrap();
        let Some(AppSource::Files(files)) = &mut bench.settings.app else { unreachable!() };
        files.insert(0, split);
        let mut driver = bench.launched();
        assert!(driver.dump().unwrap().shows_app());
        assert_eq!(driver.shell(&format!("pm path {PACKAGE}"), WITHIN).unwrap().output.lines().count(), 2);
    }
}

#[test]
fn a_shell_command_ends_by_its_deadline_and_cannot_wait_for_input() {
    for api in [23, 34] {
        let mut driver = Bench::new(&format!("+api={api}+phone")).try_open().unwrap();
        assert_eq!(driver.shell("cat # nothing", WITHIN).unwrap().status, 0);
        assert_eq!(driver.shell("", WITHIN).unwrap().status, 0);
        assert_eq!(driver.shell("no-such-program", WITHIN).unwrap().status, 127);
        assert!(matches!(driver.shell("sleep 600", Duration::from_millis(50)), Err(Fault::Lost(_))));
        assert!(matches!(driver.shell(&"x".repeat(70_000), WITHIN), Err(Fault::Unsupported(_))));
    }
}

#[test]
fn looking_at_a_device_changes_no_setting() {
    let bench = Bench::new("");
    let before = bench.settings();
    let choice = Choice::at(bench.server(), bench.serial());
    let mut driver = choice.open_without_app(&bench.settings, &|_| {}, &|| false).unwrap();
    assert!(driver.dump().unwrap().shows_app());
    assert_eq!(bench.settings(), before);
    assert!(matches!(driver.launch(), Err(Fault::Unsupported(_))));
}

#[test]
fn the_phone_is_driven_from_inside_the_users_own_runtime() {
    let bench = Bench::new("");
    let mut driver = bench.launched();
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    runtime.block_on(async {
        tap(&mut *driver, "add");
        assert_eq!(text_of(&mut *driver, "count"), "1");
    });
}

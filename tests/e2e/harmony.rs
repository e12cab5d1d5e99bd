//! The HarmonyOS driver, against the simulator.

mod dumps;
mod quirks;

use std::sync::Arc;
use std::time::{Duration, Instant};

use kea::internal::device::{
    Capability, Choice, Crash, CrashKind, CrashSearch, Driver, Fault, Input, Server, choose_at, choose_reset,
};
use kea::internal::engine::event::Event;
use kea::internal::screen::Point;
use kea::internal::screen::start::{class, desc, id, text};
use kea::internal::settings::{AppSource, Reset, Settings, System};
use kea::{Key, Node, Orientation, Screen, Selector};
use kea_sim::{Fault as Injected, Link, Simulator, Spec};
use kea_support::suites::Trial;

/// Reached only by a test that fails.
const LONG: Duration = Duration::from_secs(60);

fn simulate(spec: &str) -> Arc<Simulator> {
    Arc::new(Simulator::start(&spec.parse::<Spec>().unwrap().harmonyos(true)).unwrap())
}

fn settings() -> Settings {
    Settings { system: System::HarmonyOs, ..Settings::default() }
}

fn open(simulator: &Arc<Simulator>, settings: &Settings) -> Result<Box<dyn Driver>, Fault> {
    Choice::simulated(Arc::clone(simulator), System::HarmonyOs).open(settings, &drop, &|| false)
}

#[track_caller]
fn assert_says<T>(outcome: Result<T, Fault>, words: &str) {
    let message = outcome.err().expect("a fault").to_string();
    assert!(message.contains(words), "{message}");
}

fn center(node: &Node) -> Point {
    let bounds = node.bounds();
    Point { x: (bounds.left + bounds.right) / 2, y: (bounds.top + bounds.bottom) / 2 }
}

struct Phone {
    driver: Box<dyn Driver>,
    simulator: Arc<Simulator>,
}

impl Phone {
    fn launched(spec: &str) -> Self {
        let simulator = simulate(spec);
        let mut driver = open(&simulator, &settings()).unwrap();
        driver.launch().unwrap();
        Self { driver, simulator }
    }

    /// The notes app, past its welcome.
    fn notes(options: &str) -> Self {
        let mut phone = Self::launched(&format!("notes+{options}"));
        phone.tap(id("done"));
        phone
    }

    #[track_caller]
    fn wait(&mut self, holds: impl Fn(&Screen) -> bool) -> Screen {
        let started = Instant::now();
        loop {
            let screen = self.driver.dump().unwrap();
            if holds(&screen) {
                return screen;
            }
            assert!(started.elapsed() < LONG, "not the expected screen:\n{screen:?}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    fn find(&mut self, selector: Selector) -> Node {
        self.wait(|screen| screen.has(&selector)).find(&selector).unwrap()
    }

    #[track_caller]
    fn tap(&mut self, selector: Selector) {
        let at = center(&self.find(selector));
        self.driver.send(&Input::Tap(at)).unwrap();
    }

    #[track_caller]
    fn long_press(&mut self, selector: Selector) {
        let at = center(&self.find(selector));
        self.driver.send(&Input::LongPress(at)).unwrap();
    }

    #[track_caller]
    fn set_text(&mut self, selector: Selector, text: &str) {
        let field = self.find(selector);
        self.driver.send(&Input::SetText { at: center(&field), field, text: text.to_owned() }).unwrap();
    }

    fn share_a_blank_note(&mut self) {
        self.tap(id("add"));
        self.tap(desc("More options"));
        self.tap(text("Share"));
    }

    fn crashes(&mut self) -> Vec<Crash> {
        self.driver.take_crashes(CrashSearch::UpToNow).unwrap()
    }
}

#[test]
fn text_replaces_what_a_field_held_and_stays_text() {
    for options in ["fixed", "fixed+api=29"] {
        let mut phone = Phone::notes(options);
        phone.tap(id("add"));
        for text in ["plain", "help", "it's \"$(reboot)\" `x` 100% \\n; -d", "中文 😀", "", " padded "] {
            for field in ["note_title", "body"] {
                phone.set_text(id(field), text);
                assert_eq!(phone.find(id(field)).text(), text);
            }
        }
        phone.driver.send(&Input::TypeText { field: None, text: "more".to_owned() }).unwrap();
        assert_eq!(phone.find(id("body")).text(), " padded more");
        assert!(phone.driver.dump().unwrap().has_keyboard());
    }
}

#[test]
fn letters_that_a_pinyin_keyboard_holds_back_are_not_blamed_on_the_app() {
    let mut phone = Phone::notes("fixed");
    phone.tap(id("add"));
    phone.driver.shell("uitest uiInput keyEvent 2047", LONG).unwrap();
    phone.set_text(id("body"), "中文");
    assert_eq!(phone.find(id("body")).text(), "中文");
    phone.set_text(id("body"), "milk");
    assert!(matches!(phone.driver.dump(), Err(Fault::Fatal(why)) if why.contains("switch it to English")));
}

#[test]
fn an_input_and_two_dumps_take_at_most_four_round_trips() {
    let mut phone = Phone::notes("fixed");
    phone.tap(id("add"));
    phone.set_text(id("body"), "old");
    let field = phone.find(id("body"));
    let at = center(&field);
    for (input, most) in [(Input::SetText { field, at, text: "new".to_owned() }, 4), (Input::Tap(at), 3)] {
        let before = phone.simulator.stats().hdc_round_trips;
        phone.driver.send(&input).unwrap();
        phone.driver.dump().unwrap();
        phone.driver.dump().unwrap();
        assert!(phone.simulator.stats().hdc_round_trips - before <= most, "{input:?}");
    }
}

#[test]
fn menus_and_permission_prompts_hide_the_page() {
    let mut phone = Phone::notes("fixed");
    phone.tap(desc("More options"));
    let menu = phone.wait(|screen| screen.has(text("Settings")));
    assert!(menu.shows_app() && !menu.has(id("add")), "{menu:?}");

    let mut phone = Phone::launched("files+fixed");
    assert!(!phone.wait(|screen| screen.has(text("允许"))).shows_app());
    phone.tap(text("允许"));
    phone.wait(Screen::shows_app);
}

#[test]
fn the_app_starts_stops_and_loses_its_data() {
    let mut phone = Phone::notes("fixed");
    let activity = phone.driver.activity().unwrap().unwrap();
    assert!(phone.driver.info().activities.contains(&activity));
    phone.driver.send(&Input::OpenNotifications).unwrap();
    phone.wait(|screen| !screen.shows_app());
    phone.driver.send(&Input::Key(Key::Back)).unwrap();
    phone.driver.stop().unwrap();
    assert_eq!(phone.driver.activity().unwrap(), None);
    phone.driver.launch().unwrap();
    phone.find(id("add"));
    phone.driver.clear().unwrap();
    phone.driver.launch().unwrap();
    phone.find(id("done"));
    assert_eq!(phone.crashes(), []);
}

#[test]
fn a_locked_screen_and_a_removed_app_are_named_on_each_release() {
    for api in [29, 34] {
        let mut phone = Phone::notes(&format!("fixed+api={api}"));
        phone.simulator.inject(Injected::ScreenLock);
        assert_says(phone.driver.launch(), "is locked; unlock it");
        phone.driver.shell(&format!("bm uninstall -n {}", phone.simulator.package()), LONG).unwrap();
        assert_says(phone.driver.launch(), "still installed");
        assert_says(phone.driver.stop(), "still installed");
    }
}

#[test]
fn what_the_platform_cannot_do_is_said_and_not_sent() {
    let mut phone = Phone::notes("fixed+api=29");
    let sent = phone.simulator.stats().inputs;
    assert!(!phone.driver.info().can(Capability::Rotation));
    assert!(matches!(phone.driver.send(&Input::Rotate(Orientation::Landscape)), Err(Fault::Unsupported(_))));
    assert!(matches!(phone.driver.take_toast(), Err(Fault::Unsupported(_))));
    assert_eq!(phone.simulator.stats().inputs, sent);
    // uitest refuses a coordinate of 0, so the driver moves it.
    phone.driver.send(&Input::Tap(Point { x: 0, y: 0 })).unwrap();
}

#[test]
fn a_shell_command_has_a_status_and_a_deadline() {
    let mut phone = Phone::launched("notes");
    let ran = phone.driver.shell("cat; printf '[Fail]out'; echo err >&2; exit 7 # comment", LONG).unwrap();
    assert_eq!((ran.output.as_str(), ran.status), ("[Fail]outerr\n", 7));
    assert_says(phone.driver.shell("hilog", Duration::from_millis(100)), "did not finish");
}

#[test]
fn a_spawned_command_takes_input_and_gives_its_status() {
    let mut phone = Phone::launched("notes");
    let mut probe = phone.driver.spawn("printf 'Name: '; read name; echo \"Hello, $name.\"; exit 3").unwrap();
    assert_eq!(probe.expect("Name: ", LONG).unwrap().output(), "Name: ");
    probe.input("Ada\n").unwrap();
    let finished = probe.finish(LONG).unwrap();
    assert_eq!((finished.output.as_str(), finished.status), ("Ada\r\nHello, Ada.\r\n", 3));
}

#[test]
fn each_crash_is_reported_once_and_repeats_share_a_signature() {
    let mut phone = Phone::notes("bug=share-blank-crash");
    phone.simulator.inject(Injected::OtherAppCrash);
    let mut found = Vec::new();
    for _ in 0..2 {
        phone.share_a_blank_note();
        found.extend(phone.crashes());
        phone.driver.launch().unwrap();
    }
    let started = Instant::now();
    let mut log = Vec::new();
    while log.iter().filter(|line: &&String| line.contains("notes is about to exit")).count() < 2 {
        assert!(started.elapsed() < LONG, "{log:#?}");
        std::thread::sleep(Duration::from_millis(10));
        log.extend(phone.driver.take_log());
    }
    found.extend(phone.crashes());
    let [first, second] = &found[..] else { panic!("{found:#?}") };
    assert_eq!((first.kind, &first.signature), (CrashKind::Exception, &second.signature));
    assert!(first.stack.contains(" at "), "{}", first.stack);

    // To the next run, they are old.
    phone.driver = open(&phone.simulator, &settings()).unwrap();
    assert_eq!(phone.crashes(), []);
}

#[test]
fn an_error_that_hilog_held_before_the_run_is_not_a_crash() {
    let mut phone = Phone::launched("notes+fixed");
    let held = phone.driver.shell("hilog -x", LONG).unwrap().output;
    assert!(held.starts_with("12-31") && held.contains("is about to exit"), "{held}");
    let started = Instant::now();
    let mut log = String::new();
    while !log.contains("start process") {
        assert!(started.elapsed() < LONG, "{log}");
        std::thread::sleep(Duration::from_millis(10));
        log.extend(phone.driver.take_log());
    }
    assert!(!log.contains("is about to exit"), "{log}");
    assert_eq!(phone.crashes(), []);
}

#[test]
fn with_a_phones_delays_a_late_report_is_waited_for() {
    for api in [29, 34] {
        let mut phone = Phone::launched(&format!("notes+phone+bug=share-blank-crash+api={api}"));
        phone.tap(id("done"));
        phone.share_a_blank_note();
        phone.wait(|screen| !screen.shows_app());
        let [crash] = &phone.crashes()[..] else { panic!("expected one crash") };
        assert!(crash.stack.starts_with("Reason:"), "not from the report: {}", crash.stack);
    }
}

#[test]
fn native_crashes_and_freezes_are_found_under_each_name() {
    find_native_crash_and_freeze("files");
    find_native_crash_and_freeze("files+quirk=sanitizer+quirk=lifecycle-freeze");
}

fn find_native_crash_and_freeze(spec: &str) {
    let mut phone = Phone::launched(spec);
    phone.tap(text("允许"));
    for step in [desc("More options"), text("Settings"), text("Show hidden files"), desc("Navigate up")] {
        phone.tap(step);
    }
    phone.tap(desc("More options"));
    phone.tap(text("Storage analyser"));
    assert_eq!(phone.crashes().iter().map(|crash| crash.kind).collect::<Vec<_>>(), [CrashKind::Freeze]);

    phone.driver.launch().unwrap();
    phone.tap(id("fab"));
    phone.tap(text("New file"));
    phone.set_text(class("TextInput"), "tax");
    phone.tap(text("OK"));
    phone.long_press(text("tax"));
    phone.tap(text("Open as"));
    phone.tap(text("Image"));
    let [crash] = &phone.crashes()[..] else { panic!("expected one crash") };
    assert_eq!(crash.kind, CrashKind::Native);
    assert!(crash.signature.contains("libimagecodec.so"), "{crash:#?}");
}

#[test]
fn recovery_outlives_each_fault_and_crashes_are_still_found() {
    use Injected::*;
    for fault in [
        ServerRestart,
        Offline,
        Reboot,
        ScreenLock,
        SystemDialog,
        LogcatEnds,
        EmptyDumps,
        CutDumps,
        OtherClient,
        Freeze,
    ] {
        let mut phone = Phone::notes("bug=share-blank-crash");
        phone.simulator.inject(fault);
        phone.driver.recover(LONG, &|| false).unwrap_or_else(|error| panic!("{fault:?}: {error}"));
        phone.driver.launch().unwrap();
        assert!(phone.driver.dump().unwrap().shows_app(), "{fault:?}");
        assert_eq!(phone.crashes(), [], "{fault:?}");
        phone.share_a_blank_note();
        assert_eq!(phone.crashes().len(), 1, "{fault:?}");
    }
}

#[test]
fn the_screen_is_kept_awake_after_each_unlocking() {
    let mut phone = Phone::launched("notes+locked");
    for _ in 0..2 {
        let power = phone.driver.shell("hidumper -s PowerManagerService -a -s", LONG).unwrap().output;
        assert!(power.contains("OverrideTimeout=86400000ms"), "{power}");
        phone.simulator.inject(Injected::ScreenLock);
        phone.driver.recover(LONG, &|| false).unwrap();
    }
}

#[test]
fn bad_dumps_are_retried() {
    let mut phone = Phone::notes("fixed");
    for fault in [Injected::EmptyDumps, Injected::CutDumps] {
        phone.simulator.inject(fault);
        assert!(phone.driver.dump().unwrap().has(id("add")), "{fault:?}");
    }
}

#[test]
fn an_input_is_never_dropped_silently_or_sent_twice() {
    let mut phone = Phone::notes("fixed");
    let tap = Input::Tap(center(&phone.find(id("add"))));
    let sent = phone.simulator.stats().inputs;
    phone.simulator.inject(Injected::LostReply);
    assert!(matches!(phone.driver.send(&tap), Err(Fault::Lost(_))));
    phone.driver.recover(LONG, &|| false).unwrap();
    assert_eq!(phone.simulator.stats().inputs, sent + 1);

    phone.simulator.inject(Injected::ScreenLock);
    assert_says(phone.driver.send(&tap), "is off");
    assert!(matches!(phone.driver.dump(), Err(Fault::Lost(_))));
}

#[test]
fn no_device_and_an_unauthorized_one_are_clear_errors() {
    let server = |simulator: &Simulator| Server::at(System::HarmonyOs, simulator.server_addr());
    let empty = Simulator::builder().harmonyos(true).start().unwrap();
    assert_says(choose_at(&server(&empty), &settings()), "no device is attached to the hdc server");

    let simulator = simulate("notes+unauthorized");
    assert_says(choose_at(&server(&simulator), &settings()), "is unauthorized; unlock it");
    assert_says(open(&simulator, &settings()), "is unauthorized");
    simulator.set_link(Link::Online);
    assert_eq!(choose_at(&server(&simulator), &settings()).unwrap()[0].name(), simulator.serial());
}

#[test]
fn a_lost_device_is_named_and_so_is_what_was_left_on_it() {
    let mut phone = Phone::notes("fixed");
    phone.simulator.inject(Injected::Unplug);
    let gone = format!("{} is not connected", phone.simulator.serial());
    assert_says(phone.driver.dump(), &gone);
    assert_says(phone.driver.recover(Duration::from_millis(50), &|| false), &gone);
    assert_says(phone.driver.recover(Duration::MAX, &|| true), &gone);
    let left = phone.driver.close();
    assert!(left.len() == 1 && left[0].contains("screen timeout"), "{left:?}");
    assert_eq!(phone.driver.close(), [""; 0]);
}

/// Settings that name a `.hap` of the simulator's app.
fn with_hap(simulator: &Simulator) -> (Settings, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let hap = folder.path().join("my \"app's\" 包.HAP");
    kea_sim::write_hap(&hap, simulator.package()).unwrap();
    (Settings { app: Some(AppSource::Files(vec![hap])), ..settings() }, folder)
}

#[test]
fn the_device_is_left_as_it_was_found() {
    for (spec, keep_app) in
        [("notes+locked", false), ("notes+not-installed", false), ("notes+not-installed", true)]
    {
        let simulator = simulate(spec);
        let (settings, _folder) = with_hap(&simulator);
        let before = (simulator.files(), simulator.settings(), simulator.installed_packages());
        let mut driver = open(&simulator, &Settings { keep_app, ..settings }).unwrap();
        assert_eq!(driver.info().is_app_new, spec.contains("not-installed"));
        driver.launch().unwrap();
        assert!(driver.dump().unwrap().shows_app());
        let image = driver.screenshot().unwrap();
        assert!(image.bytes.starts_with(b"\xff\xd8") && image.bytes.ends_with(b"\xff\xd9"));
        assert_eq!(simulator.files(), before.0);
        assert_eq!(driver.close(), [""; 0]);
        assert_eq!(simulator.settings(), before.1);
        assert_eq!(simulator.installed_packages() != before.2, keep_app, "{spec}");
    }
}

#[test]
fn what_a_killed_run_installed_goes_unless_the_next_names_it() {
    for (is_named, format) in [(true, 1), (true, 2), (false, 1), (false, 2)] {
        let (simulator, folder) = (simulate("notes"), tempfile::tempdir().unwrap());
        let package = simulator.package().to_owned();
        let app = Some(AppSource::Installed(package.clone()));
        let settings = Settings { app, cache_dir: folder.path().to_owned(), ..settings() };
        let choice = Choice::at(Server::at(System::HarmonyOs, simulator.server_addr()), simulator.serial());
        let driver = choice.clone().open(&settings, &drop, &|| false).unwrap();
        let files = kea_support::program::files_under(&folder.path().join("devices"));
        let journal = files.iter().find(|path| path.extension().unwrap() == "json").unwrap();
        drop(driver);
        let changes = match format {
            1 => serde_json::json!({format!("installed {package}"): "", "screen timeout": ""}),
            _ => serde_json::json!([{"kind": "app", "package": package, "user": 0, "mark": null}]),
        };
        std::fs::write(journal, serde_json::json!({"format": format, "changes": changes}).to_string())
            .unwrap();
        let next = if is_named { Choice::open } else { Choice::open_without_app };
        assert_eq!(next(choice, &settings, &drop, &|| false).unwrap().close(), [""; 0]);
        assert_eq!(simulator.installed_packages().contains(&package), is_named);
    }
}

#[test]
fn a_hap_for_an_installed_app_keeps_its_data() {
    let Phone { driver, simulator } = Phone::notes("fixed");
    drop(driver);
    let (settings, _folder) = with_hap(&simulator);
    let mut phone = Phone { driver: open(&simulator, &settings).unwrap(), simulator };
    assert_eq!(choose_reset(&mut *phone.driver, None, false).unwrap().reset, Reset::Restart);
    assert_says(choose_reset(&mut *phone.driver, Some(Reset::Snapshot), false), "cannot work");
    phone.driver.launch().unwrap();
    assert!(phone.driver.dump().unwrap().has(id("add")));
}

#[test]
fn an_empty_password_field_is_known_as_one() {
    let mut phone = Phone::notes("fixed");
    phone.long_press(id("title"));
    phone.tap(text("Lock"));
    let field = phone.find(id("password"));
    assert!(field.text().is_empty() && field.is_password());
}

#[test]
fn the_log_has_no_line_of_another_app() {
    let mut phone = Phone::notes("fixed");
    phone.simulator.log_as("org.example.notesync", "the code for org.example.notes is 481516");
    phone.driver.stop().unwrap();
    let (started, mut log) = (Instant::now(), String::new());
    while !log.contains("kill application") {
        assert!(started.elapsed() < LONG, "{log}");
        std::thread::sleep(Duration::from_millis(10));
        log.extend(phone.driver.take_log());
    }
    assert!(!log.contains("481516") && !log.contains("notesync"), "{log}");
}

#[test]
fn a_refused_install_and_an_unknown_bundle_are_clear_errors() {
    let simulator = simulate("notes+not-installed+refuse-install");
    let (settings, _folder) = with_hap(&simulator);
    assert_says(open(&simulator, &settings), "failed to install bundle");
    let named = Settings { app: Some(AppSource::Installed("no.such.app".to_owned())), ..settings };
    assert_says(open(&simulator, &named), "no.such.app");
}

#[test]
fn one_suite_finds_and_shrinks_one_bug_on_both_platforms() {
    for system in ["android", "harmonyos"] {
        let device = ("KEA_DEVICE", "sim:shop+bug=search-keeps-spaces");
        let ran =
            Trial::of_app("shop", &[device, ("KEA_SYSTEM", system), ("KEA_SEED", "2"), ("KEA_COUNT", "30")])
                .run();
        let shrunk = ran.events.iter().find_map(|event| match event {
            Event::Confirmed(confirmation) => Some(&confirmation.steps[..]),
            _ => None,
        });
        let Some([only]) = shrunk else { panic!("{system}: {shrunk:?}\n{}", ran.failures()) };
        assert!(only.contains("search_ignores_spaces with"), "{system}: {only}");
    }
}

#[test]
fn a_whole_run_takes_at_most_four_round_trips_an_input() {
    let simulator = simulate("shop+fixed");
    let variables =
        [("KEA_DEVICE", "sim:shop"), ("KEA_SYSTEM", "harmonyos"), ("KEA_SEED", "1"), ("KEA_COUNT", "100")];
    let mut trial = Trial::of_app("shop", &variables);
    trial.device = Some(Choice::simulated(Arc::clone(&simulator), System::HarmonyOs));
    let ran = trial.run();
    assert_eq!(ran.failures(), "");
    // As the engine counts them. To the phone, replacing a text is four inputs.
    let inputs =
        ran.events.iter().map(|event| if let Event::Step(step) = event { step.inputs as u64 } else { 0 });
    let (inputs, trips) = (inputs.sum::<u64>(), simulator.stats().hdc_round_trips);
    assert!(trips <= 4 * inputs, "{trips} round trips for {inputs} inputs");
}

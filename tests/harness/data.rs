//! What a run does to the data of an app that somebody uses, and what it keeps of the device's log.

use std::sync::{Arc, Mutex};

use kea::internal::device::{Choice, Driver, Input, Server};
use kea::internal::screen::Point;
use kea::internal::screen::start::id;
use kea::internal::settings::{AppSource, Settings, System};
use kea_sim::{Apk, App, Effects, Event, Manifest, Page, Simulator, Spec, Widget};
use kea_support::program::{Project, Running, files_under};

crate::cases!(
    an_apk_for_an_installed_app_keeps_its_data_unless_clear_is_written,
    an_app_that_kea_installs_is_cleared_if_it_has_no_snapshot,
    a_snapshot_that_cannot_work_is_refused_only_if_it_was_asked_for,
    a_login_is_done_once_and_each_life_starts_alike,
    initializers_keep_their_effect_and_do_nothing_twice,
    after_a_kill_the_next_run_puts_the_data_back,
    grants_and_settings_are_put_back,
    no_file_of_a_run_holds_another_apps_line,
);

const PACKAGE: &str = "org.example.ledger";
const CAMERA: &str = "android.permission.CAMERA";

/// What the app's server would know.
#[derive(Default)]
struct Seen {
    logins: usize,
    /// At each start of a user who is logged in: the entries, and whether the app may use the camera.
    starts: Vec<(usize, bool)>,
}

#[derive(Clone, Default)]
struct Ledger {
    seen: Arc<Mutex<Seen>>,
    is_logged_in: bool,
    entries: usize,
    code: String,
    shows_totals: bool,
}

impl App for Ledger {
    fn manifest(&self) -> Manifest {
        Manifest::new(PACKAGE, "Ledger").permission(CAMERA)
    }

    fn view(&self) -> Page {
        let button = |name: &str| Widget::button(name).id(name);
        let count = Widget::text(self.entries.to_string());
        let widgets = match (self.is_logged_in, self.shows_totals) {
            (false, _) => vec![Widget::field(&self.code).id("code"), button("enter")],
            (true, false) => {
                vec![count.id("count"), button("add"), button("import"), button("scan"), button("totals")]
            }
            (true, true) => vec![count.id("total"), button("more")],
        };
        Page::new(".MainActivity", Widget::column(widgets))
    }

    fn handle(&mut self, event: Event, effects: &mut Effects) {
        let mut seen = self.seen.lock().unwrap();
        match event {
            Event::Launch => {
                self.shows_totals = false;
                seen.starts.extend(self.is_logged_in.then(|| (self.entries, effects.has_permission(CAMERA))));
                effects.log("the ledger is open");
            }
            Event::Text { text, .. } => self.code = text.to_owned(),
            Event::Click { id: "enter", .. } => (self.is_logged_in, seen.logins) = (true, seen.logins + 1),
            Event::Click { id: "add" | "more", .. } => self.entries += 1,
            Event::Click { id: "import", .. } => self.entries += 250,
            Event::Click { id: "scan", .. } => effects.request_permission(CAMERA),
            Event::Click { id: "totals", .. } => self.shows_totals = true,
            _ => {}
        }
    }
}

struct Phone {
    simulator: Simulator,
    seen: Arc<Mutex<Seen>>,
    project: Project,
}

impl Phone {
    /// The project has the app as `app.apk`.
    fn new(options: &str) -> Self {
        let (app, project) = (Ledger::default(), Project::new());
        let spec = options.parse::<Spec>().unwrap().with_app(app.clone());
        Apk::of(&spec).unwrap().write(project.path("app.apk")).unwrap();
        Self { simulator: Simulator::start(&spec).unwrap(), seen: app.seen, project }
    }

    /// Its owner has logged in, and has 250 entries.
    fn used(options: &str) -> Self {
        let phone = Self::new(options);
        let mut driver = phone.by_hand();
        for button in ["enter", "import"] {
            let bounds = driver.dump().unwrap().find(id(button)).unwrap().bounds();
            driver.send(&Input::Tap(Point { x: bounds.left + 5, y: bounds.top + 5 })).unwrap();
        }
        phone
    }

    /// Starts the app, and knows nothing of the project's journal.
    fn by_hand(&self) -> Box<dyn Driver> {
        let app = Some(AppSource::Installed(PACKAGE.to_owned()));
        let settings = Settings { app, cache_dir: self.project.path("owner"), ..Settings::default() };
        let choice =
            Choice::at(Server::at(System::Android, self.simulator.server_addr()), self.simulator.serial());
        let mut driver = choice.open(&settings, &drop, &|| false).unwrap();
        driver.stop().unwrap();
        driver.launch().unwrap();
        driver
    }

    /// `None` if nobody is logged in.
    fn entries(&self) -> Option<usize> {
        Some(self.by_hand().dump().unwrap().find(id("count"))?.text().parse().unwrap())
    }

    fn start(&self, suite: &str, arguments: &str) -> Running {
        *self.seen.lock().unwrap() = Seen::default();
        let port = self.simulator.server_addr().port().to_string();
        let variables =
            [("ANDROID_ADB_SERVER_PORT", &*port), ("KEA_DEVICE", "all"), ("KEA_APP_PATH", "app.apk")];
        let quick = [("KEA_REACTION_TIME", "0"), ("KEA_WAIT_TIMEOUT", "0")];
        self.project.start(suite, arguments, &[&variables[..], &quick].concat())
    }
}

mod adding {
    use kea::prelude::*;

    #[kea::property(when = |s| s.has(id("add")))]
    fn adds(app: &App) {
        app.find(id("add")).click();
    }
}

const FEW: &str = "--count 12 -n 4";

fn an_apk_for_an_installed_app_keeps_its_data_unless_clear_is_written() {
    for options in ["", "+api=23", "+user=10"] {
        let phone = Phone::used(options);
        let files = phone.simulator.files().len();
        phone.start("adding", FEW).wait().exits(0).says("`reset: snapshot` puts");
        let starts = std::mem::take(&mut phone.seen.lock().unwrap().starts);
        assert!(starts.len() >= 3 && starts.iter().all(|start| *start == (250, false)), "{starts:?}");
        assert_eq!((phone.entries(), phone.simulator.files().len()), (Some(250), files));
    }
    let phone = Phone::used("+release");
    phone.start("adding", FEW).wait().exits(0).says("`reset: restart` keeps").says("not debuggable");
    assert!(phone.entries() > Some(250));
    phone.start("adding", "--count 1 --reset clear").wait().says("`reset: clear` erases");
    assert_eq!(phone.entries(), None);
}

mod logging_in {
    use kea::prelude::*;

    #[kea::initializer]
    fn log_in(app: &App) {
        if app.screen().has(id("code")) {
            app.find(id("code")).set_text(secret("481516"));
            app.find(id("enter")).click();
        }
    }

    #[kea::property(when = |s| s.has(id("scan")))]
    fn scans(app: &App) {
        app.find(id("add")).click();
        app.find(id("scan")).click();
        if app.screen().has(id("permission_allow_button")) {
            app.find(id("permission_allow_button")).click();
        }
    }
}

fn an_app_that_kea_installs_is_cleared_if_it_has_no_snapshot() {
    let phone = Phone::new("+not-installed+release");
    phone
        .start("logging_in", FEW)
        .wait()
        .exits(0)
        .says("`reset: clear` erases")
        .says("kea installed the app");
    assert!(phone.seen.lock().unwrap().logins >= 3);
}

fn a_snapshot_that_cannot_work_is_refused_only_if_it_was_asked_for() {
    let phone = Phone::used("+release");
    phone.start("adding", "--reset snapshot").wait().exits(101).says("cannot work").says("not debuggable");
    assert_eq!(phone.entries(), Some(250));

    let phone = Phone::used("");
    phone.simulator.limit_storage(Some(0));
    let arguments = format!("{FEW} -a {PACKAGE}");
    phone.start("adding", &format!("{arguments} --reset snapshot")).wait().exits(101).says("No space left");
    assert_eq!(phone.entries(), Some(250));
    phone.start("adding", &arguments).wait().exits(0).says("`reset: restart` keeps").says("No space left");
}

fn a_login_is_done_once_and_each_life_starts_alike() {
    let phone = Phone::new("+api=28");
    phone.start("logging_in", "--count 20 -n 4").wait().exits(0).has_verdict("scans", "passed");
    let Seen { logins, starts } = std::mem::take(&mut *phone.seen.lock().unwrap());
    assert!(
        logins == 1 && starts.len() >= 4 && starts.iter().all(|start| *start == (0, false)),
        "{logins} {starts:?}"
    );
    assert_eq!(phone.entries(), None);
}

/// A suite whose property fails unless each life starts on this widget, with this many entries.
macro_rules! starting {
    ($suite:ident, $widget:literal, $entries:literal, $($initializer:item)*) => {
        mod $suite {
            use kea::prelude::*;

            #[derive(Default)]
            struct Entries(usize);

            $(#[kea::initializer] $initializer)*

            #[kea::property]
            fn starts_right(app: &App, entries: &Entries) {
                app.expect(id($widget)).to_have_text($entries.to_string());
                assert_eq!(entries.0, if stringify!($suite).contains("model") { $entries } else { 0 });
            }
        }
    };
}

starting! { unconditional, "count", 0,
    fn log_in(app: &App) {
        app.find(id("enter")).click();
    }
}

starting! { navigating, "total", 0,
    fn log_in(app: &App) {
        app.find(id("enter")).click();
    }
    fn open_totals(app: &App) {
        app.find(id("totals")).click();
    }
}

starting! { all_in_one, "total", 1,
    fn prepare(app: &App) {
        for button in ["enter", "add", "totals"] {
            app.find(id(button)).click();
        }
    }
}

starting! { guarded_in_part, "count", 1,
    fn prepare(app: &App) {
        if app.screen().has(id("enter")) {
            app.find(id("enter")).click();
        }
        app.find(id("add")).click();
    }
}

starting! { filling_a_model, "count", 2,
    fn prepare(app: &App, entries: &mut Entries) {
        app.find(id("enter")).click();
        for _ in 0..2 {
            app.find(id("add")).click();
            entries.0 += 1;
        }
    }
}

starting! { reading_a_model, "count", 250,
    fn prepare(app: &App) {
        app.find(id("enter")).click();
        app.find(id("import")).click();
    }
    fn read(app: &App, entries: &mut Entries) {
        entries.0 = app.find(id("count")).text().parse().unwrap();
    }
}

// Its last step is stored, and the way to it is not.
starting! { deep_model, "total", 1,
    fn prepare(app: &App, entries: &mut Entries) {
        for button in ["enter", "totals", "more"] {
            app.find(id(button)).click();
        }
        entries.0 = 1;
    }
}

starting! { deep, "total", 1,
    fn prepare(app: &App) {
        for button in ["enter", "totals", "more"] {
            app.find(id(button)).click();
        }
    }
}

fn initializers_keep_their_effect_and_do_nothing_twice() {
    let once = [
        "unconditional",
        "navigating",
        "all_in_one",
        "guarded_in_part",
        "filling_a_model",
        "reading_a_model",
    ];
    for suite in once.into_iter().chain(["deep_model", "deep"]) {
        let phone = Phone::new("");
        let only_checks =
            "weights: {check: 1, click: 0, long_click: 0, swipe: 0, set_text: 0, back: 0, rotate: 0}";
        std::fs::write(phone.project.path("config.yml"), only_checks).unwrap();
        let ended = phone.start(suite, "--count 4 -n 1").wait();
        ended.exits(0).has_verdict("starts_right", "passed");
        assert_eq!(
            phone.seen.lock().unwrap().logins == 1,
            once.contains(&suite),
            "{suite}: {}",
            ended.output()
        );
    }
}

mod stalling {
    use kea::prelude::*;

    #[kea::property(when = |s| s.has(id("add")))]
    fn stalls(app: &App) {
        app.find(id("add")).click();
        eprintln!("stalled");
        std::thread::park();
    }
}

fn after_a_kill_the_next_run_puts_the_data_back() {
    let phone = Phone::used("");
    let mut running = phone.start("stalling", "");
    running.wait_until("the stall", |running| running.has_said("stalled"));
    running.signal("KILL");
    running.wait();
    assert!(phone.entries() > Some(250));
    phone.start("adding", FEW).wait().exits(0).says("putting back");
    assert_eq!(phone.entries(), Some(250));
}

mod changing {
    use kea::prelude::*;

    #[kea::property(when = |s| s.has(id("scan")), max_checks = 1)]
    fn changes(app: &App) {
        app.shell("settings put system font_scale 2; settings put 'secure' never_set 1");
        app.find(id("scan")).click();
    }
}

fn grants_and_settings_are_put_back() {
    for (options, keeps) in [("+release", false), ("+release+api=23", false), ("+release", true)] {
        let phone = Phone::used(options);
        let settings = phone.simulator.settings();
        phone
            .start("changing", &format!("--count 12 {}", if keeps { "--keep-env" } else { "" }))
            .wait()
            .exits(0);
        assert!(phone.project.walk().concat().to_lowercase().contains("allow"));
        assert_eq!(phone.simulator.granted_permissions().is_empty(), !keeps);
        assert_eq!(phone.simulator.settings() == settings, !keeps);
        let dump =
            phone.by_hand().shell(&format!("dumpsys package {PACKAGE}"), std::time::Duration::from_secs(60));
        assert_eq!(dump.unwrap().output.contains("USER_SET"), keeps || options.contains("api=23"));
    }
}

mod snooping {
    use kea::prelude::*;

    #[kea::property]
    fn fails_after_a_message(app: &App) {
        app.shell("log -t Sms \"the code for org.example.ledger is $(cat /sdcard/code)\"");
        app.restart();
        panic!("so that it is filmed");
    }
}

fn no_file_of_a_run_holds_another_apps_line() {
    let phone = Phone::new("");
    phone.simulator.write_file("/sdcard/code", b"zq481516");
    phone.start("snooping", "--count 5").wait().exits(101);
    let log = phone.by_hand().shell("logcat -d", std::time::Duration::from_secs(60)).unwrap().output;
    assert!(log.contains("zq481516"), "{log}");
    let read = |file| String::from_utf8_lossy(&std::fs::read(file).unwrap()).into_owned();
    let kept: String = files_under(&phone.project.path("output")).into_iter().map(read).collect();
    assert!(kept.contains("the ledger is open") && kept.contains("Start proc") && !kept.contains("zq481516"));
}

//! A small app with a button for each thing that the driver must notice, and a bench to open it on.

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use kea::Screen;
use kea::internal::device::{Choice, Driver, Fault, Input, Server};
use kea::internal::screen::Point;
use kea::internal::screen::start::id;
use kea::internal::settings::{AppSource, Settings, System};
use kea_sim::{App, Crash, Effects, Event, Manifest, Page, Simulator, Spec, Widget};
use kea_support::suites::{Ran, Trial};
use tempfile::TempDir;

pub const PACKAGE: &str = "org.example.lab";
const CAMERA: &str = "android.permission.CAMERA";

#[derive(Clone, Default)]
struct Lab {
    count: u32,
    fields: [String; 3],
    status: String,
}

impl App for Lab {
    fn manifest(&self) -> Manifest {
        Manifest::new(PACKAGE, "Lab").permission(CAMERA)
    }

    fn view(&self) -> Page {
        let buttons =
            |names: [&str; 4]| Widget::row(names.map(|name| Widget::button(name).id(name).long_clickable()));
        let field = |key: usize, name| Widget::field(&self.fields[key]).id(name).key(key).hint("Say 😀");
        let content = Widget::column([
            Widget::row([
                Widget::text(self.count.to_string()).id("count"),
                Widget::text(&self.status).id("status"),
            ]),
            Widget::row([field(0, "only"), field(1, "twin"), field(2, "twin")]),
            buttons(["add", "toast", "camera", "caught"]),
            buttons(["java", "sync", "native", "hang"]),
        ]);
        Page::new(".MainActivity", content)
    }

    fn handle(&mut self, event: Event, effects: &mut Effects) {
        let exception = Crash::java("java.lang.IllegalStateException", format!("after {}", self.count));
        match event {
            Event::Click { id: "add", .. } => self.count += 1,
            Event::Click { id: "toast", .. } => effects.toast("Saved"),
            Event::Click { id: "camera", .. } => self.status = effects.has_permission(CAMERA).to_string(),
            Event::Click { id: "caught", .. } => effects.log_caught(exception),
            Event::Click { id: "java", .. } => effects.crash(exception),
            Event::Click { id: "sync", .. } => effects.crash(exception.in_process(":sync")),
            Event::Click { id: "native", .. } => effects.crash(Crash::native("liblab.so", "mix")),
            Event::Click { id: "hang", .. } => effects.hang(),
            Event::LongClick { id, .. } => self.status = format!("held {id}"),
            Event::Text { key, text, .. } => self.fields[key] = text.to_owned(),
            _ => {}
        }
    }
}

pub fn spec(options: &str) -> Spec {
    options.parse::<Spec>().unwrap().with_app(Lab::default())
}

/// What drives the phone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Agent,
    U2,
    Stock,
}

impl Mode {
    pub const ALL: [Self; 3] = [Self::Agent, Self::U2, Self::Stock];

    /// u2.jar is not ours to ship, and the simulator runs any archive as it.
    pub fn set(self, settings: &mut Settings, folder: &Path) {
        settings.use_agent = self != Self::Stock;
        settings.agent = (self == Self::U2).then(|| folder.join("u2.jar"));
        settings.agent.iter().for_each(|jar| std::fs::write(jar, empty_jar()).unwrap());
    }
}

/// A ZIP archive that holds an empty `classes.dex`.
fn empty_jar() -> Vec<u8> {
    let name = b"classes.dex";
    let entry = [&b"PK\x03\x04"[..], &[0; 22], &[11, 0, 0, 0], name].concat();
    let index = [&b"PK\x01\x02"[..], &[0; 24], &[11, 0], &[0; 16], name].concat();
    let places = [index.len(), entry.len()].map(|length| (length as u32).to_le_bytes()).concat();
    [&entry[..], &index, b"PK\x05\x06\0\0\0\0\x01\0\x01\0", &places, &[0; 2]].concat()
}

pub struct Bench {
    phone: Arc<Simulator>,
    pub settings: Settings,
    pub folder: TempDir,
}

impl Bench {
    /// `options` are the simulator's, such as `+api=23`.
    pub fn new(options: &str) -> Self {
        Self::of(&spec(options))
    }

    /// The app's package must be [`PACKAGE`].
    pub fn of(spec: &Spec) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let app = Some(AppSource::Installed(PACKAGE.to_owned()));
        let settings = Settings { app, cache_dir: folder.path().join("cache"), ..Settings::default() };
        Self { phone: Arc::new(Simulator::start(spec).unwrap()), settings, folder }
    }

    pub fn driven_by(mut self, mode: Mode) -> Self {
        mode.set(&mut self.settings, self.folder.path());
        self
    }

    /// Runs what `module` registers, with a check wherever one is enabled.
    pub fn run(&self, module: &str, variables: &[(&str, &str)]) -> Ran {
        let mut trial = Trial::of_module(module, variables);
        trial.settings.app = Some(AppSource::Installed(PACKAGE.to_owned()));
        (trial.settings.use_agent, trial.settings.agent) =
            (self.settings.use_agent, self.settings.agent.clone());
        trial.settings.weights.check = 1.0;
        trial.device = Some(self.choice());
        trial.run()
    }

    /// Writes the app's APK, and makes it the app to test.
    pub fn with_apk(mut self) -> Self {
        let path = self.folder.path().join("my lab.apk");
        kea_sim::Apk::of(&spec("")).unwrap().write(&path).unwrap();
        self.settings.app = Some(AppSource::Files(vec![path]));
        self
    }

    pub fn server(&self) -> Server {
        Server::at(System::Android, self.server_addr())
    }

    pub fn choice(&self) -> Choice {
        Choice::simulated(self.phone.clone(), System::Android)
    }

    pub fn try_open(&self) -> Result<Box<dyn Driver>, Fault> {
        self.choice().open(&self.settings, &|_| {}, &|| false)
    }

    /// Opens it as a phone like any other: with a lease and a journal, and not known to be instant.
    pub fn open_as_real(&self, say: &dyn Fn(String)) -> Result<Box<dyn Driver>, Fault> {
        Choice::at(self.server(), self.serial()).open(&self.settings, say, &|| false)
    }

    pub fn launched(&self) -> Box<dyn Driver> {
        let mut driver = self.try_open().unwrap();
        driver.launch().unwrap();
        driver
    }

    /// All that a run must leave as it was.
    pub fn state(&self) -> String {
        format!(
            "{:#?}",
            (self.phone.settings(), self.files(), self.installed_packages(), self.agent_is_running())
        )
    }
}

impl Deref for Bench {
    type Target = Simulator;

    fn deref(&self) -> &Simulator {
        &self.phone
    }
}

pub fn centre(node: &kea::Node) -> Point {
    let bounds = node.bounds();
    Point { x: bounds.left + bounds.width() / 2, y: bounds.top + bounds.height() / 2 }
}

pub fn place(screen: &Screen, name: &str) -> Point {
    centre(&screen.find(id(name)).unwrap_or_else(|| panic!("no {name} in {screen:?}")))
}

pub fn tap(driver: &mut dyn Driver, name: &str) {
    let at = place(&driver.dump().unwrap(), name);
    driver.send(&Input::Tap(at)).unwrap();
}

pub fn text_of(driver: &mut dyn Driver, name: &str) -> String {
    let screen = driver.dump().unwrap();
    screen.find(id(name)).unwrap_or_else(|| panic!("no {name} in {screen:?}")).text().to_owned()
}

/// Checks that it is a fault that only the user can mend, and that its message has each of these words.
#[track_caller]
pub fn assert_refused<T>(result: Result<T, Fault>, words: &[&str]) {
    match result {
        Err(Fault::Fatal(message)) => assert!(words.iter().all(|word| message.contains(word)), "{message}"),
        other => panic!("expected a refusal, got {:?}", other.map(drop)),
    }
}

//! One run on the simulator, in this process, and the event at which it first met each planted bug.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use kea::internal::device::{self, Image};
use kea::internal::engine::event::{Event, Sink};
use kea::internal::engine::{Run, supervise};
use kea::internal::harness::{self, Registration};
use kea::internal::settings::{self, Sources};
use kea_support::planted::Bug;

pub struct Trial<'a> {
    /// The app whose suite and settings are used, if any.
    pub suite: Option<&'a str>,
    pub device: String,
    pub policy: &'a str,
    pub seed: u64,
    pub events: u64,
    pub map: Option<&'a Path>,
    /// The run ends once it has found these.
    pub bugs: Vec<&'static Bug>,
    pub is_traced: bool,
}

pub struct Finds {
    pub first_events: BTreeMap<String, u64>,
    /// Of a recording's own screens, how many were shown and how many can be reached.
    pub screens: (usize, usize),
}

struct Watcher {
    bugs: Vec<&'static Bug>,
    tests: Vec<String>,
    first_events: Mutex<BTreeMap<String, u64>>,
    stop: Arc<AtomicBool>,
    is_traced: bool,
}

impl Trial<'_> {
    pub fn run(self) -> Result<Finds, String> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let flags = [
            ("device", self.device.clone()),
            ("system", "android".to_owned()),
            ("policy", self.policy.to_owned()),
            ("seed", self.seed.to_string()),
            ("count", self.events.to_string()),
            ("map", self.map.map_or("off".to_owned(), |path| path.display().to_string())),
            ("shrink_timeout", "0".to_owned()),
            ("regressions", "off".to_owned()),
        ];
        let own_config = self.suite.map(|app| root.join(format!("examples/{app}.yml")));
        let sources = Sources {
            flags: flags.into_iter().map(|(key, value)| (key, vec![value])).collect(),
            working_dir: root.into(),
            package_dir: root.into(),
            suite_config: own_config.filter(|path| path.is_file()),
            ..Sources::default()
        };
        let mut settings = settings::resolve(&sources).map_err(|error| error.to_string())?.settings;
        settings.debug = self.is_traced;
        let mut registrations = Registration::all();
        registrations.retain(|declared| declared.module_path.rsplit("::").next() == self.suite);
        let mut suite = harness::suite(&registrations, &settings)?;
        suite.build_main_paths()?;

        let watcher = Arc::new(Watcher {
            bugs: self.bugs,
            tests: suite.tests.iter().map(|test| test.name.clone()).collect(),
            first_events: Mutex::default(),
            stop: Arc::default(),
            is_traced: self.is_traced,
        });
        let devices = device::choose(&settings).map_err(|fault| fault.to_string())?;
        let simulator = devices[0].simulator().cloned().ok_or("the device is no simulator")?;
        let run = Run::new(settings, suite, self.seed, watcher.clone(), watcher.stop.clone());
        let end = supervise(&Arc::new(run), devices);
        if let Some(error) = end.error
            && !watcher.stop.load(Ordering::Relaxed)
        {
            return Err(format!("{} with {} and seed {}: {error}", self.device, self.policy, self.seed));
        }
        let mut screens = simulator.recorded_screens();
        screens.retain(|screen| screen.package == simulator.package());
        let first_events = watcher.first_events.lock().unwrap().clone();
        Ok(Finds { first_events, screens: (screens.iter().filter(|s| s.visited).count(), screens.len()) })
    }
}

impl Sink for Watcher {
    fn emit(&self, event: Event) -> io::Result<()> {
        match event {
            Event::Found(finding) => {
                let name = &self.tests[finding.test];
                // Here each suite is a module, which the catalogue's names leave out.
                let test = if name.starts_with("kea::") { name } else { name.split_once("::").unwrap().1 };
                let mut first_events = self.first_events.lock().unwrap();
                for bug in self.bugs.iter().filter(|bug| bug.explains(test, &finding.message)) {
                    first_events.entry(bug.name.to_owned()).or_insert(finding.first_event);
                }
                if !self.bugs.is_empty() && first_events.len() == self.bugs.len() {
                    self.stop.store(true, Ordering::Relaxed);
                }
                if self.is_traced {
                    println!("found {test}: {}", finding.message);
                }
            }
            Event::Notice { text, .. } | Event::Learned { main_paths: text } if self.is_traced => {
                println!("{text}");
            }
            Event::Reset { .. } if self.is_traced => println!("reset"),
            _ => {}
        }
        Ok(())
    }

    fn store_image(&self, _: &Image) -> io::Result<String> {
        Ok(String::new())
    }

    fn device_log(&self, _: usize, _: &[String]) -> io::Result<()> {
        Ok(())
    }
}

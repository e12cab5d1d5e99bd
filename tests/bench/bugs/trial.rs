//! One run on the simulator, in this process, and the event at which it first met each planted bug.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use kea::internal::device;
use kea::internal::engine::event::Event;
use kea_support::planted::{self, Bug};
use kea_support::suites::Trial;

/// A recording needs no properties, but a suite must register something.
#[kea::initializer]
fn do_nothing(_: &kea::App) {}

pub struct Hunt<'a> {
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

impl Hunt<'_> {
    pub fn run(self) -> Result<Finds, String> {
        let (seed, count) = (self.seed.to_string(), self.events.to_string());
        let variables = [
            ("KEA_DEVICE", &*self.device),
            ("KEA_SYSTEM", "android"),
            ("KEA_POLICY", self.policy),
            ("KEA_SEED", &seed),
            ("KEA_COUNT", &count),
            ("KEA_TIMEOUT", "0"),
            ("KEA_SHRINK_TIMEOUT", "0"),
        ];
        let mut trial = match self.suite {
            Some(app) => Trial::of_app(app, &variables),
            None => Trial::of_module(module_path!(), &variables),
        };
        trial.settings.map = self.map.map(Into::into);
        trial.settings.debug = self.is_traced;
        if !self.bugs.is_empty() {
            let unfound = Mutex::new(self.bugs.clone());
            trial.until = Box::new(move |test, message| {
                let mut unfound = unfound.lock().unwrap();
                unfound.retain(|bug| !bug.explains(test, message));
                unfound.is_empty()
            });
        }
        let device = device::choose(&trial.settings).map_err(|fault| fault.to_string())?.remove(0);
        let simulator = device.simulator().cloned().ok_or("the device is no simulator")?;
        trial.device = Some(device);
        let ran = trial.run();

        let mut first_events = BTreeMap::new();
        for (test, finding) in ran.findings() {
            let mut causes = planted::all().filter(|bug| bug.explains(test, &finding.message)).peekable();
            if causes.peek().is_none() {
                let Self { device, policy, seed, .. } = &self;
                eprintln!(
                    "not in the catalogue, on {device} with {policy} and seed {seed}: {test}: {}",
                    finding.message
                );
            }
            for bug in causes {
                first_events.entry(bug.name.to_owned()).or_insert(finding.first_event);
            }
        }
        if self.is_traced {
            ran.events.iter().for_each(trace);
        }
        let mut screens = simulator.recorded_screens();
        screens.retain(|screen| screen.package == simulator.package());
        Ok(Finds { first_events, screens: (screens.iter().filter(|s| s.visited).count(), screens.len()) })
    }
}

fn trace(event: &Event) {
    match event {
        Event::Found(finding) => println!("found: {}", finding.message),
        Event::Notice { text, .. } | Event::Learned { main_paths: text } => println!("{text}"),
        Event::Reset { .. } => println!("reset"),
        _ => {}
    }
}

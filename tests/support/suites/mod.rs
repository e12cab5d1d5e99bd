//! Runs the example suites, or any other module's properties, inside the calling program. Nothing is written.
//!
//! The modules below are links to `examples/`.

mod files;
mod notes;
mod podcasts;
mod shop;

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use kea::internal::device::{self, Choice, Image};
use kea::internal::engine::event::{CheckOutcome, Event, Finding, Level, Sink};
use kea::internal::engine::{Regressions, Run, supervise};
use kea::internal::harness::{self, Registration, Suite};
use kea::internal::settings::{self, Settings, Sources};
use kea_sim::Simulator;
use tempfile::TempDir;

type Until = Box<dyn Fn(&str, &str) -> bool + Send + Sync>;

/// A run that is about to start. Change its fields freely.
pub struct Trial {
    pub settings: Settings,
    pub suite: Suite,
    /// In place of the devices that the settings name.
    pub device: Option<Choice>,
    /// Ends the run at the first failure for which it holds, given the test's short name and the message.
    /// Unless `shrink_timeout` is 0, that failure is shrunk first.
    pub until: Until,
    folder: TempDir,
}

impl Trial {
    /// An app's suite under its own settings file, which variables such as `("KEA_SEED", "7")` override.
    pub fn of_app(app: &str, variables: &[(&str, &str)]) -> Self {
        let config = if app == "notes" { "config.yml".to_owned() } else { format!("examples/{app}.yml") };
        Self::new(&format!("{}::{app}", module_path!()), &config, variables)
    }

    /// What one module registers, under the workspace's `config.yml`.
    pub fn of_module(module: &str, variables: &[(&str, &str)]) -> Self {
        Self::new(module, "config.yml", variables)
    }

    fn new(module: &str, config: &str, variables: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let sources = Sources {
            variables: variables.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect(),
            working_dir: folder.path().into(),
            package_dir: Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().into(),
            suite_config: Some(config.into()),
            ..Sources::default()
        };
        let mut settings = settings::resolve(&sources).unwrap_or_else(|error| panic!("{error}")).settings;
        settings.cache_dir = folder.path().join("cache");
        settings.output_dir = folder.path().join("output");
        settings.map = settings.map.filter(|map| map.starts_with(folder.path()));
        let mut registrations = Registration::all();
        registrations.retain(|registration| registration.module_path == module);
        assert!(!registrations.is_empty(), "{module} registers nothing");
        let mut suite = harness::suite(&registrations, &settings).unwrap();
        suite.build_main_paths().unwrap();
        Self { settings, suite, device: None, until: Box::new(|_, _| false), folder }
    }

    pub fn run(self) -> Ran {
        let Self { settings, suite, device, until, folder: _kept } = self;
        let devices = device.map_or_else(|| device::choose(&settings).unwrap(), |device| vec![device]);
        let short = |name: &str| {
            if name.starts_with("kea::") { name } else { name.rsplit("::").next().unwrap() }.to_owned()
        };
        let names: Vec<String> = suite.tests.iter().map(|test| short(&test.name)).collect();
        let stop = Arc::new(AtomicBool::new(false));
        let (shrinks, events) = (!settings.shrink_timeout.is_zero(), Mutex::default());
        let simulator = devices[0].simulator().cloned();
        let log =
            Arc::new(Log { names: names.clone(), until, shrinks, stop: stop.clone(), simulator, events });
        let seed = settings.seed.unwrap_or_default();
        let regressions = Regressions::load(&settings).unwrap();
        let run = Run::new(settings, suite, seed, log.clone(), stop.clone()).with_regressions(regressions);
        let end = supervise(&Arc::new(run), devices);
        assert!(
            end.error.is_none() || stop.load(Ordering::Relaxed),
            "the run was cut short: {:?}",
            end.error
        );
        let (events, times) = log.events.lock().unwrap().drain(..).unzip();
        Ran { names, events, times }
    }
}

pub struct Ran {
    /// Each test's name without its modules, as the catalogue has it.
    pub names: Vec<String>,
    pub events: Vec<Event>,
    /// When each came, by the clock of the first device if that is simulated.
    pub times: Vec<Instant>,
}

impl Ran {
    /// Each failure, with its test's name.
    pub fn findings(&self) -> impl Iterator<Item = (&str, &Finding)> {
        self.events.iter().filter_map(|event| match event {
            Event::Found(finding) => Some((self.names[finding.test].as_str(), &**finding)),
            _ => None,
        })
    }

    /// How each check ended, with its test's name.
    pub fn checks(&self) -> impl Iterator<Item = (&str, &CheckOutcome)> {
        self.events.iter().filter_map(|event| match event {
            Event::Step(step) => {
                step.check.as_ref().map(|check| (self.names[check.test].as_str(), &check.outcome))
            }
            _ => None,
        })
    }

    pub fn passes(&self) -> usize {
        self.checks().filter(|(_, outcome)| **outcome == CheckOutcome::Passed).count()
    }

    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.events.iter().filter_map(|event| match event {
            Event::Notice { level: Level::Warning, text } => Some(text.as_str()),
            _ => None,
        })
    }

    /// The failures and their steps, for an assertion's message.
    pub fn failures(&self) -> String {
        let show = |(test, finding): (&str, &Finding)| {
            format!("{test}: {}\n  {}\n", finding.message, finding.steps.join("\n  "))
        };
        self.findings().map(show).collect()
    }
}

struct Log {
    names: Vec<String>,
    until: Until,
    shrinks: bool,
    stop: Arc<AtomicBool>,
    simulator: Option<Arc<Simulator>>,
    events: Mutex<Vec<(Event, Instant)>>,
}

impl Sink for Log {
    fn emit(&self, event: Event) -> io::Result<()> {
        let mut events = self.events.lock().unwrap();
        let is_awaited = |event: &Event| matches!(event, Event::Found(finding) if (self.until)(&self.names[finding.test], &finding.message));
        let is_last = match event {
            Event::Confirmed(_) => events.iter().any(|(event, _)| is_awaited(event)),
            _ => !self.shrinks && is_awaited(&event),
        };
        self.stop.fetch_or(is_last, Ordering::Relaxed);
        events.push((event, self.simulator.as_ref().map_or_else(Instant::now, |it| it.now())));
        Ok(())
    }

    fn store_image(&self, _: &Image) -> io::Result<String> {
        Ok(String::new())
    }

    fn device_log(&self, _: usize, _: &[String]) -> io::Result<()> {
        Ok(())
    }
}

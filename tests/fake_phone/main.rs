//! Whole runs on a fake phone with a fake clock, so that late rows, debounces and freezes cost no time.

mod app;
mod crashes;
mod guard;
mod identity;
mod loading;
mod phone;
mod saved;
mod verdicts;
mod windows;

use std::fs;
use std::path::Path;
use std::sync::Arc;

use app::Quirks;
use kea::internal::device::Choice;
use kea::internal::engine::event::{Event, RunStart, Sink};
use kea::internal::engine::{Regressions, Run, supervise};
use kea::internal::harness::{self, Registration};
use kea::internal::report::{Recorder, Summary};
use kea::internal::settings::{PolicyName, Settings};
use phone::Phone;
use serde_json::Value;

const SEED: u64 = 1;

struct Ended {
    summary: Summary,
    result: Value,
    /// The run's events, one on each line.
    log: String,
}

/// Checks wherever a property is enabled, and else explores at random.
fn checking(count: u64) -> Settings {
    let mut settings = exploring(count);
    settings.weights.check = 1.0;
    settings
}

fn exploring(count: u64) -> Settings {
    let policy = PolicyName::Random;
    Settings {
        policy,
        count: Some(count),
        timeout: None,
        regressions: None,
        map: None,
        ..Settings::default()
    }
}

fn saving(folder: &Path, settings: Settings) -> Settings {
    Settings { regressions: Some(folder.into()), ..settings }
}

/// Runs the functions of these names.
fn run(functions: &[&str], quirks: Quirks, settings: Settings) -> Ended {
    let output = tempfile::tempdir().unwrap();
    let mut registrations = Registration::all();
    registrations.retain(|declared| functions.contains(&declared.name));
    assert_eq!(registrations.len(), functions.len());
    let suite = harness::suite(&registrations, &settings).unwrap();
    let regressions = Regressions::load(&settings).unwrap();
    let recorder = Arc::new(Recorder::create(output.path()).unwrap());
    let start = RunStart {
        event_limit: settings.count,
        seconds_limit: settings.timeout.map(|timeout| timeout.as_secs_f64()),
        ..RunStart::default()
    };
    let run = Arc::new(
        Run::new(settings, suite, SEED, recorder.clone(), Arc::default()).with_regressions(regressions),
    );
    recorder.emit(Event::Started(RunStart { tests: run.test_infos(), ..start })).unwrap();
    let device = Choice::supplied("fake", Arc::new(move || Box::new(Phone::new(quirks))));
    recorder.emit(Event::Finished(supervise(&run, vec![device]))).unwrap();
    let summary = recorder.finish().unwrap();
    let read = |name| fs::read_to_string(summary.folder().join(name)).unwrap();
    Ended { result: serde_json::from_str(&read("result.json")).unwrap(), log: read("steps.jsonl"), summary }
}

impl Ended {
    #[track_caller]
    fn test(&self, name: &str) -> &Value {
        let mut tests = self.result["properties"].as_array().unwrap().iter();
        tests.find(|test| test["name"].as_str().unwrap().ends_with(name)).unwrap()
    }

    #[track_caller]
    fn has_verdict(&self, name: &str, verdict: &str) -> &Self {
        assert_eq!(self.test(name)["verdict"], verdict, "{:#}", self.result);
        self
    }

    #[track_caller]
    fn passes(&self) -> &Self {
        assert!(self.summary.passed(), "{:#}", self.result);
        self
    }

    /// A test's only failure.
    #[track_caller]
    fn failure(&self, name: &str) -> &Value {
        let failures = self.has_verdict(name, "failed").test(name)["failures"].as_array().unwrap();
        assert_eq!(failures.len(), 1, "{failures:#?}");
        &failures[0]
    }

    fn excuses(&self) -> usize {
        self.log.matches("not counted against").count()
    }

    fn seconds(&self) -> f64 {
        self.result["explore_seconds"].as_f64().unwrap()
    }
}

//! Whole runs on the `jvm` device's driver, with a fake runner: virtual time, and what is unsupported.

mod runner;
mod time;
mod unsupported;

use std::fs;
use std::sync::Arc;

use kea::internal::engine::event::{Event, RunStart, Sink};
use kea::internal::engine::{Regressions, Run, supervise};
use kea::internal::harness::{self, Registration};
use kea::internal::report::{Recorder, Summary};
use kea::internal::settings::{PolicyName, Settings};
use runner::{App, Requests};
use serde_json::Value;

const SEED: u64 = 1;
const POLICIES: [PolicyName; 3] = [PolicyName::Random, PolicyName::Guided, PolicyName::Adaptive];

struct Ended {
    summary: Summary,
    result: Value,
    page: String,
    requests: Vec<String>,
}

fn settings(count: u64) -> Settings {
    Settings {
        policy: PolicyName::Random,
        count: Some(count),
        regressions: None,
        map: None,
        ..Settings::default()
    }
}

/// Checks the properties of the module `suite`.
fn run(suite: &str, app: App, settings: Settings) -> Ended {
    let (output, requests) = (tempfile::tempdir().unwrap(), Requests::default());
    let mut registrations = Registration::all();
    registrations.retain(|declared| declared.module_path.rsplit("::").next() == Some(suite));
    let mut suite = harness::suite(&registrations, &settings).unwrap();
    suite.build_main_paths().unwrap();
    let regressions = Regressions::load(&settings).unwrap();
    let recorder = Arc::new(Recorder::create(output.path()).unwrap());
    let run = Arc::new(
        Run::new(settings, suite, SEED, recorder.clone(), Arc::default()).with_regressions(regressions),
    );
    recorder.emit(Event::Started(RunStart { tests: run.test_infos(), ..RunStart::default() })).unwrap();
    recorder.emit(Event::Finished(supervise(&run, vec![app.device(requests.clone())]))).unwrap();
    let summary = recorder.finish().unwrap();
    let read = |name| fs::read_to_string(summary.folder().join(name)).unwrap();
    let (result, page) = (serde_json::from_str(&read("result.json")).unwrap(), read("report.html"));
    let requests = requests.lock().unwrap().clone();
    Ended { summary, result, page, requests }
}

impl Ended {
    fn times(&self, request: &str) -> usize {
        self.requests.iter().filter(|made| *made == request).count()
    }

    #[track_caller]
    fn test(&self, name: &str) -> &Value {
        let mut tests = self.result["properties"].as_array().unwrap().iter();
        tests.find(|test| test["name"].as_str().unwrap().ends_with(name)).unwrap()
    }
}

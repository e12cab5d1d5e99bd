//! The conformance suite, on every driver.

use std::sync::Arc;

use kea::internal::device::Choice;
use kea::internal::device::conformance::{self, Verdict};
use kea::internal::settings::{Settings, System};
use kea_sim::Simulator;
use kea_support::adb::AdbServer;

use crate::android::lab::Mode;

const LEVELS: [u32; 5] = [23, 28, 30, 34, 36];

/// Returns the checks that were skipped.
fn conform(phone: &Simulator, choice: Choice, mode: Mode) -> Vec<&'static str> {
    let cache = tempfile::tempdir().unwrap();
    let mut settings = Settings { cache_dir: cache.path().to_owned(), ..Settings::default() };
    mode.set(&mut settings, cache.path());
    let before = (phone.settings(), phone.files(), phone.installed_packages());
    let mut outcomes = Vec::new();
    let passed = conformance::run(choice, &settings, &mut |outcome| outcomes.push(outcome.clone())).unwrap();
    outcomes.iter().for_each(|outcome| println!("{outcome}"));
    assert!(passed);
    assert_eq!((phone.settings(), phone.files(), phone.installed_packages()), before);
    assert!(!phone.agent_is_running());
    outcomes
        .iter()
        .filter(|outcome| outcome.verdict == Verdict::Skipped)
        .map(|outcome| outcome.name)
        .collect()
}

fn simulator(api: u32) -> Arc<Simulator> {
    Arc::new(
        Simulator::start(&format!("+api={api}+seed={api}+quirk=covering-keyboard").parse().unwrap()).unwrap(),
    )
}

#[test]
fn both_agents_conform_on_every_level() {
    for phone in LEVELS.map(simulator) {
        for mode in [Mode::Agent, Mode::U2] {
            assert_eq!(conform(&phone, Choice::simulated(phone.clone(), System::Android), mode), [""; 0]);
        }
    }
}

#[test]
fn the_fallback_conforms_on_every_level() {
    for phone in LEVELS.map(simulator) {
        let skipped = conform(&phone, Choice::simulated(phone.clone(), System::Android), Mode::Stock);
        assert_eq!(skipped, ["Unicode text"]);
    }
}

#[test]
fn harmonyos_conforms() {
    for spec in ["", "+api=29"] {
        let phone =
            Arc::new(Simulator::start(&spec.parse::<kea_sim::Spec>().unwrap().harmonyos(true)).unwrap());
        let skipped = conform(&phone, Choice::simulated(phone.clone(), System::HarmonyOs), Mode::Agent);
        assert!(skipped.iter().all(|name| ["rotation", "notifications"].contains(name)), "{skipped:?}");
    }
}

#[test]
fn a_failure_is_reported_and_does_not_spread() {
    let phone = Arc::new(Simulator::start(&"+fault=agent-killed@1".parse().unwrap()).unwrap());
    let mut failed = Vec::new();
    let mut note = |outcome: &conformance::Outcome| {
        failed.extend((outcome.verdict == Verdict::Failed).then_some(outcome.name))
    };
    let passed = conformance::run(Choice::simulated(phone, System::Android), &Settings::default(), &mut note);
    assert_eq!((passed, failed), (Ok(false), vec!["tap and back"]));
}

#[test]
#[ignore = "needs adb"]
fn every_mode_conforms_through_a_real_adb_server() {
    let server = AdbServer::start();
    std::thread::scope(|scope| {
        for (api, mode) in [23, 34].into_iter().flat_map(|api| Mode::ALL.map(|mode| (api, mode))) {
            let server = &server;
            scope.spawn(move || {
                let phone = simulator(api);
                let skipped = conform(&phone, server.choice(&phone), mode);
                assert_eq!(skipped, ["Unicode text"][..usize::from(mode == Mode::Stock)]);
            });
        }
    });
}

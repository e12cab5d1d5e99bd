//! For each of the 15 properties in Python Kea's repository that are hardest to express, one that needs the same
//! capability. Each passes on a small sound app, and fails on the same app with one mistake.

mod rows;
mod state;
mod system;
mod toy;

use std::sync::Arc;

use kea::internal::device::Choice;
use kea::internal::engine::event::CheckOutcome;
use kea::internal::settings::System;
use kea_sim::{Simulator, Spec};
use kea_support::suites::{Ran, Trial};

use toy::Toy;

fn verify(module: &str, toy: Toy) {
    verify_with(module, toy, &[]);
}

fn verify_with(module: &str, mut toy: Toy, variables: &[(&str, &str)]) {
    let sound = explore(module, &toy, &[&[("KEA_COUNT", "10")], variables].concat());
    assert_eq!(sound.failures(), "");
    for name in sound.names.iter().filter(|name| !name.starts_with("kea::")) {
        let outcomes: Vec<_> =
            sound.checks().filter(|(test, _)| test == name).map(|(_, outcome)| outcome).collect();
        assert!(outcomes.contains(&&CheckOutcome::Passed), "{name} never passed: {outcomes:?}");
    }

    toy.state.faulty = true;
    let faulty = explore(module, &toy, &[variables, &[("KEA_COUNT", "200")]].concat());
    let failed: Vec<_> = faulty.findings().map(|(test, _)| test).collect();
    assert!(matches!(failed[..], [test] if !test.starts_with("kea::")), "the mistake failed {failed:?}");
}

fn explore(module: &str, toy: &Toy, variables: &[(&str, &str)]) -> Ran {
    // Under `random` only checks act wherever one is enabled, so the explorer spoils no model.
    let mut trial = Trial::of_module(module, &[&[("KEA_POLICY", "random")], variables].concat());
    let simulator = Simulator::start(&Spec::default().with_app(toy.clone())).unwrap();
    trial.device = Some(Choice::simulated(Arc::new(simulator), System::Android));
    trial.settings.weights.check = 1.0;
    trial.settings.shrink_timeout = Default::default();
    trial.until = Box::new(|_, _| true);
    trial.run()
}

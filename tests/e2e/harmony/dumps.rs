//! How many dumps a run takes. They are most of its time on HarmonyOS.

use super::*;

/// The dumps and the events of a run with the two built-in properties that HarmonyOS can check.
fn smoke(app: &str, seed: u64) -> (u64, u64) {
    let spec = format!("{app}+fixed+phone+virtual+seed={seed}");
    let (device, seed) = (format!("sim:{spec}"), seed.to_string());
    let variables = [
        ("KEA_DEVICE", &*device),
        ("KEA_SYSTEM", "harmonyos"),
        ("KEA_SEED", &seed),
        ("KEA_COUNT", "150"),
        ("KEA_BUILTINS", "state_survives_background,state_survives_rotation"),
    ];
    let (simulator, mut trial) = (simulate(&spec), Trial::of_app(app, &variables));
    trial.suite = kea::internal::harness::suite(&[], &trial.settings).unwrap();
    trial.device = Some(Choice::simulated(Arc::clone(&simulator), System::HarmonyOs));
    let ran = trial.run();
    assert_eq!(ran.failures(), "");
    let events = ran.events.iter().filter(|event| matches!(event, Event::Step(_))).count();
    (simulator.stats().dumps, events as u64)
}

#[test]
fn an_event_takes_fewer_than_two_dumps() {
    let runs = ["shop", "notes", "files", "podcasts"]
        .into_iter()
        .flat_map(|app| [1, 2].map(|seed| smoke(app, seed)));
    let (dumps, events) = runs.fold((0, 0), |(dumps, events), run| (dumps + run.0, events + run.1));
    println!("{dumps} dumps for {events} events");
    assert!(dumps < 2 * events);
}

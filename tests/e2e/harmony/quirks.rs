//! The ways of real HarmonyOS devices that the simulator has only on request.

use super::*;

#[test]
fn a_device_on_tcp_is_connected_again() {
    for fault in [Injected::Offline, Injected::ServerRestart] {
        let spec = "notes".parse::<Spec>().unwrap().harmonyos(true).serial("192.0.2.1:5555");
        let simulator = Arc::new(Simulator::start(&spec).unwrap());
        let mut driver = open(&simulator, &settings()).unwrap();
        driver.launch().unwrap();
        simulator.inject(fault);
        assert!(driver.stop().is_err());
        driver.recover(LONG, &|| false).unwrap();
        assert!(driver.dump().unwrap().shows_app(), "{fault}");
    }
}

#[test]
fn a_handshake_that_is_still_going_on_is_waited_for() {
    assert!(Phone::launched("notes+quirk=late-handshake").driver.dump().unwrap().shows_app());
}

#[test]
fn a_dump_without_the_apps_window_is_never_believed() {
    let mut phone = Phone::notes("quirk=missing-windows");
    assert!((0..30).all(|_| phone.driver.dump().unwrap().shows_app()));
    assert!(phone.simulator.stats().dumps > 35);
}

#[test]
fn a_start_that_can_never_work_is_not_retried() {
    let mut driver = open(&simulate("notes+quirk=app-control"), &settings()).unwrap();
    assert!(matches!(driver.launch(), Err(Fault::Fatal(why)) if why.contains("Lift the control")));
}

#[test]
fn the_display_turns_from_release_6_and_its_lock_is_put_back() {
    for options in ["fixed", "quirk=turned-panel"] {
        let mut phone = Phone::notes(options);
        let before = phone.simulator.settings();
        for to in [Orientation::Landscape, Orientation::Portrait] {
            phone.driver.send(&Input::Rotate(to)).unwrap();
            assert_eq!(phone.driver.dump().unwrap().orientation(), to, "{options}");
        }
        assert_eq!(phone.driver.close(), [""; 0]);
        assert!(
            phone
                .simulator
                .settings()
                .iter()
                .filter(|(key, _)| key.starts_with("display"))
                .all(|(key, value)| before[key] == *value)
        );
    }
}

#[test]
fn ctrl_c_ends_a_spawned_command() {
    let mut phone = Phone::launched("notes");
    let mut probe = phone.driver.spawn("echo up; cat").unwrap();
    probe.expect("up", LONG).unwrap();
    probe.input("\u{3}").unwrap();
    assert_eq!(probe.finish(LONG).unwrap().status, 130);
}

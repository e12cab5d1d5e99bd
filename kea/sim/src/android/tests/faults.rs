use super::*;
use crate::Fault;

fn is_online(bench: &Bench) -> bool {
    query(&bench.sim, "host:get-state").is_ok()
}

#[test]
fn losing_the_link_cuts_streams_and_so_ends_the_agent() {
    for fault in [Fault::ServerRestart, Fault::Offline, Fault::Reboot, Fault::Unplug] {
        let bench = Bench::running("");
        let log = bench.open("shell:logcat").unwrap();
        read_until(&log, "Start proc");
        bench.sim.inject(fault);
        rest(log);
        eventually(|| !bench.sim.agent_is_running());
        if fault == Fault::Unplug {
            assert_eq!(query(&bench.sim, "host:devices").unwrap(), "");
            continue;
        }
        eventually(|| is_online(&bench) && bench.out("getprop sys.boot_completed") == "1\n");
        assert_eq!(bench.sim.foreground().is_none(), fault == Fault::Reboot, "{fault}");
    }
}

#[test]
fn a_lost_reply_still_delivers_its_input() {
    let bench = Bench::running("+fault=lost-reply@1");
    assert!(bench.try_call("click", json!([500, 1500])).is_some());
    bench.dump();
    assert!(bench.try_call("click", json!([500, 1500])).is_none());
    assert_eq!((bench.sim.stats().inputs, bench.sim.agent_is_running()), (2, false));
}

#[test]
fn a_sick_agent_answers_pings_until_it_is_restarted() {
    for fault in [Fault::AgentHangs, Fault::AgentDisconnected] {
        let mut bench = Bench::running("");
        bench.sim.inject(fault);
        std::thread::scope(|scope| {
            let call = scope.spawn(|| bench.try_call("deviceInfo", json!({})));
            let mut stream = bench.open("tcp:9008").unwrap();
            stream.write_all(b"GET /ping HTTP/1.1\r\n\r\n").unwrap();
            read_until(&stream, "pong");
            if fault == Fault::AgentDisconnected {
                assert_has(call.join().unwrap().unwrap().to_string(), "UiAutomation not connected");
                bench.sim.inject(Fault::AgentKilled);
            } else {
                bench.sim.inject(Fault::AgentKilled);
                assert_eq!(call.join().unwrap(), None);
            }
        });
        bench.start_agent();
        assert_has(bench.dump(), "Row 1");
    }
}

#[test]
fn spoiled_dumps_pass() {
    let bench = Bench::running("");
    bench.sim.inject(Fault::EmptyDumps);
    assert!(bench.dump().ends_with(r#"<hierarchy rotation="0" />"#));
    bench.sim.inject(Fault::CutDumps);
    let whole: Vec<_> = (0..3).map(|_| bench.dump().ends_with("</hierarchy>")).collect();
    assert_eq!(whole, [false, false, true]);
}

#[test]
fn what_covers_the_app_can_be_dismissed() {
    let bench = Bench::running("");
    let cures = [
        (Fault::ScreenLock, "input keyevent 224; wm dismiss-keyguard"),
        (Fault::SystemDialog, "input keyevent BACK"),
    ];
    for (fault, cure) in cures {
        bench.sim.inject(fault);
        assert!(!bench.dump().contains(PACKAGE));
        bench.out(cure);
        assert_has(bench.dump(), PACKAGE);
    }
}

#[test]
fn a_dump_waits_for_a_frozen_screen() {
    let bench = Bench::running("");
    let (x, y) = bench.centre(by_id("ask"));
    bench.sim.inject(Fault::Freeze);
    bench.call("click", json!([x, y]));
    assert_has(bench.dump(), "Sure?");
}

#[test]
fn the_log_ends_and_holds_other_apps_crashes() {
    let bench = Bench::running("");
    let log = bench.open("shell:logcat; echo $?").unwrap();
    bench.sim.inject(Fault::OtherAppCrash);
    read_until(&log, &format!("Process: {PACKAGE}sync,"));
    bench.sim.inject(Fault::LogcatEnds);
    assert!(rest(log).ends_with("logcat: Unexpected EOF!\n1\n"));
}

#[test]
fn another_client_holds_the_phone_for_a_while() {
    let bench = Bench::running("");
    bench.sim.inject(Fault::OtherClient);
    assert!(!bench.sim.agent_is_running());
    eventually(|| bench.shell("uiautomator dump").2 == 0);
}

#[test]
fn seeded_faults_repeat_and_cover_every_kind_that_passes() {
    let run = |seed| {
        let bench = Bench::new(&format!("+faults={seed}"));
        (0..4000).for_each(|_| bench.sim.device.input(crate::Input::Key(crate::Key::Other(0))));
        bench.sim.faults()
    };
    let faults = run(1);
    assert!(faults == run(1) && faults != run(2));
    assert!(Fault::all().all(|fault| faults.contains(&fault) == (fault != Fault::Unplug)));
}

//! The simulator's HarmonyOS face, against an independent hdc client, hdc's protocol as its source
//! defines it, and real captures.

mod fixture;
mod logs;
mod program;
mod screen;

use std::io::Write;

use hdc_rs::blocking::HdcClient;
use kea_sim::{Fault, Link, Simulator, Spec};

use fixture::{BUNDLE, Hdc, ask, frames, greet, send, spec, start, until};

#[test]
fn an_independent_client_lists_targets_and_runs_commands() {
    let sim = start(spec());
    let connect = || HdcClient::connect(&sim.server_addr().to_string()).unwrap();
    assert_eq!(connect().list_targets().unwrap(), [sim.serial()]);
    assert!(connect().list_targets_verbose().unwrap().contains("\t\tUSB\tConnected\t"));
    assert!(connect().check_server().unwrap().contains("Ver: "));

    let mut client = connect();
    client.connect_device(sim.serial()).unwrap();
    assert_eq!(client.shell("param get const.product.model").unwrap(), "SIM-AL00 \n");
    let started = client.shell(&format!("aa start -b {BUNDLE} -a EntryAbility")).unwrap();
    assert_eq!(started, "start ability successfully.\n");
    let layout =
        client.shell("F=/data/local/tmp/a.json; uitest dumpLayout -p $F >/dev/null; cat $F").unwrap();
    let layout: serde_json::Value = serde_json::from_str(&layout).unwrap();
    assert_eq!(layout["children"][0]["attributes"]["bundleName"], BUNDLE);
    assert!(client.uninstall(BUNDLE, Default::default()).unwrap().contains("uninstall bundle successfully"));
}

#[test]
fn an_independent_client_sees_no_target_on_an_empty_server() {
    let sim = Simulator::builder().harmonyos(true).start().unwrap();
    let targets = HdcClient::connect(&sim.server_addr().to_string()).unwrap().list_targets().unwrap();
    assert!(targets.iter().all(|target| target == "[Empty]"), "{targets:?}");
    assert_eq!(ask(&sim, "", "list targets"), "[Empty]\r\n");
}

#[test]
fn each_link_is_listed_and_refused_in_its_own_way() {
    let phone = |serial, link| Spec::default().harmonyos(true).serial(serial).link(link);
    let sim = (Simulator::builder().phone(&phone("A", Link::Online)))
        .phone(&phone("B", Link::Unauthorized))
        .phone(&phone("C:5555", Link::Offline))
        .phone(&phone("D", Link::Unplugged))
        .start()
        .unwrap();
    assert_eq!(ask(&sim, "", "list targets"), "A\nB\tUnauthorized\n");
    assert_eq!(
        ask(&sim, "", "list targets -v"),
        "A\t\tUSB\tConnected\tlocalhost\nB\t\tUSB\tUnauthorized\tlocalhost\nC:5555\t\tTCP\tOffline\tlocalhost\n"
    );
    let echo = |key| ask(&sim, key, "shell echo hi");
    assert_eq!(echo("A"), "hi\n");
    assert!(echo("B").starts_with("[Fail][E000002]:The device unauthorized.\r\n"));
    assert_eq!(echo("C:5555"), "[Fail][E001005] Device not found or connected\r\n");
    assert_eq!(echo("D"), "[Fail]Not match target founded, check connect-key please\r\n");
    assert!(echo("any").starts_with("[Fail]ExecuteCommand need connect-key?"));
    sim.phones()[1].set_link(Link::Offline);
    assert_eq!(echo("any"), "hi\n");
}

#[test]
fn a_shell_line_loses_its_outer_quotes_and_its_status_and_merges_its_streams() {
    let sim = start(spec());
    assert_eq!(sim.sh(r#" "echo 'a  b'" "#), "a  b\n");
    assert!(sim.sh(r#""echo" "a""#).contains("echo a: inaccessible or not found"));
    assert_eq!(sim.sh("false"), "");
    assert_eq!(sim.sh("echo a; nope; echo $?"), "a\n/bin/sh: nope: inaccessible or not found\n127\n");
    assert_eq!(sim.sh("-x ls"), "[Fail][E003003] Unsupport shell option: -x\r\n");
    assert_eq!((sim.stats().hdc_round_trips, sim.stats().shell_commands), (5, 4));
}

#[test]
fn a_connection_runs_one_command_and_forwards_no_input() {
    let sim = start(spec());
    let mut stream = greet(&sim, sim.serial());
    send(&mut stream, b"shell cat & sleep 0.1; echo first\0");
    send(&mut stream, b"shell echo second\0");
    assert_eq!(frames(&mut stream).concat(), b"first\n");
}

#[test]
fn output_is_cut_into_frames_in_the_middle_of_characters() {
    let sim = start(spec());
    let text = "购物车".repeat(2000);
    sim.write_file("/data/local/tmp/t", text.as_bytes());
    let mut stream = greet(&sim, sim.serial());
    send(&mut stream, b"shell cat /data/local/tmp/t");
    let frames = frames(&mut stream);
    assert!(frames.iter().any(|frame| str::from_utf8(frame).is_err()));
    assert_eq!(frames.concat(), text.as_bytes());
}

#[test]
fn a_bare_shell_is_a_terminal() {
    let sim = start(spec());
    let mut stream = greet(&sim, sim.serial());
    send(&mut stream, b"shell");
    send(&mut stream, b"echo on");
    send(&mut stream, b"x\x7fe$((\x7f\x7f\x7f | wc -c\rexit\r");
    let shown = String::from_utf8(frames(&mut stream).concat()).unwrap();
    assert!(shown.contains("wc -c\r\n") && shown.contains("4\r\n") && shown.contains("$ "), "{shown:?}");
}

#[test]
fn a_bad_handshake_or_frame_ends_only_its_own_connection() {
    let sim = start(spec());
    for bad in [&[0, 0, 0, 0][..], &[255; 4], b"\0\0\0\x03adb"] {
        let mut stream = std::net::TcpStream::connect(sim.server_addr()).unwrap();
        stream.write_all(bad).unwrap();
        assert_eq!(frames(&mut stream).len(), 1, "only the server's handshake");
    }
    assert_eq!(sim.sh("echo up"), "up\n");
}

#[test]
fn faults_of_the_link_end_open_connections() {
    for fault in [Fault::ServerRestart, Fault::Offline, Fault::Reboot, Fault::LogcatEnds, Fault::Unplug] {
        let sim = start(spec());
        let mut stream = greet(&sim, sim.serial());
        send(&mut stream, b"shell hilog");
        stream.peek(&mut [0]).unwrap();
        sim.inject(fault);
        frames(&mut stream);
        if fault == Fault::Unplug {
            assert!(ask(&sim, "", "list targets -v").contains("\tOffline\t"));
            assert!(sim.sh("echo up").contains("E001005"));
        } else {
            until(|| sim.sh("echo up") == "up\n");
        }
    }
}

//! `settings`, `devices`, `doctor`, `sim` and `report`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use kea_sim::Simulator;
use serde_json::{Value, json};

use crate::support::{User, phones};

#[test]
fn settings_says_where_each_value_came_from() {
    let user = User::new().variable("KEA_SEED", 7);
    user.write("config.yml", "\ndevice: 0012345\n");
    let shown = user.run("-t 5 settings --json -p guided").json();
    assert_eq!(
        shown["device"],
        json!({"value": "0012345", "from": format!("{}:2", user.path("config.yml").display())})
    );
    assert_eq!([&shown["timeout"]["value"], &shown["policy"]["value"]], [&json!(5), &json!("guided")]);
    user.run("settings").exits(0).says("(environment variable KEA_SEED)").says("warning: no app to test");
    user.write("config.yml", "devise: 1");
    user.run("settings").exits(2).says("config.yml:1: `devise` is not a setting; the nearest is `device`");
}

#[test]
fn devices_lists_both_systems_and_the_cure_for_one_that_is_not_ready() {
    let android = phones(&["notes+serial=A", "notes+serial=B+unauthorized"]);
    let harmony =
        Simulator::start(&"shop+serial=H".parse::<kea_sim::Spec>().unwrap().harmonyos(true)).unwrap();
    let user = User::with_phones(&android).variable("OHOS_HDC_SERVER_PORT", harmony.server_addr().port());
    let listed = user.run("devices --json").says("allow USB debugging").json();
    let row = |device: &Value| json!([device["serial"], device["state"], device["system"]]);
    let rows: Value = listed["devices"].as_array().unwrap().iter().map(row).collect();
    assert_eq!(
        rows,
        json!([["A", "ready", "android"], ["B", "unauthorized", "android"], ["H", "ready", "harmonyos"]])
    );
    user.run("devices -is_harmonyos").exits(0).says("H  ready").omits("android");
    User::new().run("devices").exits(1).says("platform-tools");
}

#[test]
fn doctor_passes_a_sound_setup_and_names_each_cure() {
    let phone = phones(&["notes+serial=A"]);
    User::with_phones(&phone).run("doctor --agent off").exits(0).says("a run would use A").omits("PROBLEM");

    let locked_out = phones(&["notes+unauthorized"]);
    let user = User::with_phones(&locked_out);
    user.write("config.yml", "polcy: random");
    user.run("doctor --agent off").exits(1).says("`policy`").says("allow USB debugging").says("2 problems");
    User::new().run("doctor --agent off").exits(1).says("platform-tools");
}

#[test]
fn doctor_tries_the_driver_on_either_system() {
    User::new().run("doctor --conformance -d sim").exits(0).says("works on sim");
    User::new().run("doctor --conformance -d sim -is_harmonyos").exits(0).says("works on sim");
}

#[test]
fn sim_serves_other_tools_until_it_is_told_to_stop() {
    let host = User::new();
    let mut server =
        host.command("sim notes+serial=A sim:files+serial=B --json").stdout(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(server.stdout.take().unwrap()).read_line(&mut line).unwrap();
    let served: Value = serde_json::from_str(&line).unwrap();
    let listed = User::new().variable("ANDROID_ADB_SERVER_PORT", &served["port"]).run("devices");
    let second = host.run(&format!("sim --port {}", served["port"]));
    Command::new("sh").arg("-c").arg(format!("kill {}", server.id())).status().unwrap();
    assert!(server.wait().unwrap().success());

    assert_eq!(served["phones"][1]["package"], "org.example.files");
    listed.exits(0).says("A  ready").says("B  ready");
    second.exits(1).says("leave out the ports");
    host.run("sim nots").exits(2).says("choose from notes");
}

#[test]
fn report_rebuilds_and_merges_runs() {
    let user = User::new();
    user.run("report").exits(2).says("there is no run");
    for shard in ["output", "second"] {
        user.run(&format!("smoke -d sim:notes+fixed --count 5 -o {shard}")).exits(0);
    }
    std::fs::remove_file(user.path("output/latest/report.html")).unwrap();
    user.run("report").exits(0).says("passed        kea::no_crash");
    assert!(user.path("output/latest/report.html").exists());

    user.run("report output second/latest").exits(0);
    assert_eq!(user.result()["events"], 10);
    user.run("report .").exits(2).says("is not the folder of a run");
    user.variable("BROWSER", "/bin/echo").run("report --open -o second").exits(0).says("report.html\n/");
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn doctor_says_what_the_jvm_device_lacks_and_asks_for_no_adb() {
    let ran = User::new().run("doctor -d jvm").exits(1);
    ran.says("install a JDK").says("install maven").says("install bubblewrap").omits("adb");
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn the_jvm_device_refuses_a_bad_apk_before_it_looks_for_java() {
    let user = User::new();
    user.write("app.apk", "PK");
    user.run("smoke -d jvm -a app.apk").exits(2).says("cut off or corrupt").omits("JDK");
    user.run("inspect -d jvm -a org.example").exits(2).says("nothing is installed on the jvm device");
}

#[test]
fn settings_shows_the_defaults_that_the_device_gets() {
    let shown = |device: &str| {
        let settings = User::new().run(&format!("settings --json -a org.example.notes -d {device}")).json();
        ["reset", "wait_timeout", "reaction_time"].map(|key| settings[key]["value"].to_string()).join(" ")
    };
    assert_eq!(shown("sim"), r#""snapshot" 0 0"#);
    assert_eq!(shown("sim:+phone+release"), r#""clear" 5 null"#);
    assert_eq!(shown("R58M"), "null 5 null");
    assert_eq!(shown("sim --reset restart --wait-timeout 2"), r#""restart" 2 0"#);
}

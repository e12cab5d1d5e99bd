//! Whole runs through the real adb server.

use kea_sim::Simulator;
use kea_support::adb::AdbServer;
use kea_support::program::Project;

crate::cases!(; ignored: a_real_adb_server_gives_the_same_verdicts_on_both_paths);

/// Each test's verdict, with the lengths of its shrunk failures.
fn verdicts(server: Option<&AdbServer>, arguments: &str) -> Vec<String> {
    let (phone, project) = (Simulator::start(&"notes".parse().unwrap()).unwrap(), Project::new());
    let (port, serial) = match server {
        Some(server) => (server.port(), server.connect(&phone)),
        None => (phone.server_addr().port(), phone.serial().to_owned()),
    };
    let arguments = format!("-d {serial} -p guided --count 260 {arguments}");
    let ended = project.start_through(port, &phone, "notes", &arguments, &[]).wait();
    ended.exits(101).has_verdict("search_survives_rotation", "failed").has_verdict("no_raw_null", "failed");
    ended.says(if arguments.contains("--agent off") { "stock commands" } else { "kea's agent" });

    let verdict = |test: &serde_json::Value| {
        let failures = test["failures"].as_array().unwrap().iter();
        let lengths: Vec<_> = failures.map(|failure| &failure["shrunk_steps"]).collect();
        format!("{} {} {lengths:?}", test["name"], test["verdict"])
    };
    ended.tests().iter().map(verdict).collect()
}

fn a_real_adb_server_gives_the_same_verdicts_on_both_paths() {
    let (server, direct) = (AdbServer::start(), verdicts(None, ""));
    assert!(
        direct.iter().all(|verdict| verdict.contains("passed") || verdict.contains("failed")),
        "{direct:#?}"
    );
    assert_eq!(verdicts(Some(&server), ""), direct);
    assert_eq!(verdicts(Some(&server), "--agent off"), direct);
}

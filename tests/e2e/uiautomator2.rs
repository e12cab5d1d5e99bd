//! The simulator against real peers: adb, aapt and the Python `uiautomator2` client.

use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use kea::internal::device::Choice;
use kea::internal::settings::Settings;
use kea_sim::{Apk, Fault, Simulator, Spec};
use kea_support::adb::AdbServer;
use tempfile::TempDir;

/// A real adb server that is connected to one simulated phone, and a folder for its clients.
struct RealAdb {
    server: AdbServer,
    serial: String,
    home: TempDir,
}

fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

fn stdout(output: Output) -> String {
    assert!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

impl RealAdb {
    fn connect(sim: &Simulator) -> Self {
        let server = AdbServer::start();
        Self { serial: server.connect(sim), server, home: tempfile::tempdir().unwrap() }
    }

    /// A client that knows of no other server.
    fn client(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.envs([("ADB_MDNS", "0"), ("ADB_EMU", "0"), ("ADB_USB", "0")]).stdin(Stdio::null());
        command.env("ANDROID_ADB_SERVER_PORT", self.server.port().to_string()).current_dir(&self.home);
        for name in
            ["ADB_SERVER_SOCKET", "ANDROID_ADB_SERVER_HOST", "ANDROID_ADB_SERVER_ADDRESS", "ANDROID_SERIAL"]
        {
            command.env_remove(name);
        }
        command
    }

    fn run(&self, args: &[&str]) -> Output {
        self.client("adb").env("HOME", self.home.path()).args(args).output().unwrap()
    }

    fn ok(&self, args: &[&str]) -> String {
        stdout(self.run(args))
    }
}

#[test]
#[ignore = "needs adb"]
fn the_real_adb_runs_commands_moves_files_and_installs() {
    for api in [23, 27, 34] {
        let spec = Spec::default().api(api).installed(false);
        let sim = Simulator::start(&spec).unwrap();
        let adb = RealAdb::connect(&sim);
        assert!(adb.ok(&["devices", "-l"]).contains("model:Kea_Simulator"));

        let output = adb.run(&["shell", "echo out; echo err >&2; exit 7"]);
        let expected: (_, &[u8], &[u8]) =
            if api < 24 { (0, b"out\r\nerr\r\n", b"") } else { (7, b"out\n", b"err\n") };
        assert_eq!((output.status.code().unwrap(), &output.stdout[..], &output.stderr[..]), expected);

        let bytes: Vec<_> = (0..700_000u32).map(|n| (n % 251) as u8).collect();
        fs::write(adb.home.path().join("sent"), &bytes).unwrap();
        adb.ok(&["push", "sent", "/sdcard/"]);
        adb.ok(&["pull", "/sdcard/sent", "back"]);
        assert!(fs::read(adb.home.path().join("back")).unwrap() == bytes);
        assert!(adb.run(&["exec-out", "cat", "/sdcard/sent"]).stdout == bytes);

        let apk = Apk::of(&spec).unwrap();
        apk.write(adb.home.path().join("base.apk")).unwrap();
        apk.split("config.en").write(adb.home.path().join("en.apk")).unwrap();
        adb.ok(&["install", "base.apk"]);
        adb.ok(&["uninstall", sim.package()]);
        adb.ok(&["install-multiple", "base.apk", "en.apk"]);
        assert_eq!(adb.ok(&["shell", "pm", "path", sim.package()]).lines().count(), 2);
        assert!(adb.ok(&["logcat", "-d", "-b", "crash"]).contains("FATAL EXCEPTION"));
    }
}

#[test]
#[ignore = "needs adb"]
fn the_real_adb_loses_a_phone_that_reboots_and_finds_it_again() {
    let sim = Simulator::start(&Spec::default()).unwrap();
    let adb = RealAdb::connect(&sim);
    adb.ok(&["shell", "am", "start", sim.package()]);
    sim.inject(Fault::Reboot);
    eventually("the phone has booted", || {
        // The server would try again by itself, but only after ten seconds.
        adb.run(&["disconnect", &adb.serial]);
        adb.run(&["connect", &adb.serial]);
        adb.run(&["shell", "getprop", "sys.boot_completed"]).stdout == b"1\n"
    });
    assert_eq!(adb.run(&["shell", "pidof", sim.package()]).status.code(), Some(1));
}

#[test]
#[ignore = "needs aapt"]
fn aapt_reads_the_simulators_apk() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("notes.apk");
    Apk::of(&Spec::default()).unwrap().min_sdk(26).write(&path).unwrap();
    let badging = stdout(Command::new("aapt").args(["dump", "badging"]).arg(path).output().unwrap());
    for line in [
        "package: name='org.example.notes'",
        "sdkVersion:'26'",
        "launchable-activity: name='org.example.notes.",
    ] {
        assert!(badging.contains(line), "{badging}");
    }
}

#[test]
#[ignore = "needs adb and Python"]
fn the_python_client_drives_the_simulator_and_sees_what_kea_sees() {
    // With no agent in place, the client pushes the real u2.jar and checks its hash.
    let sim = Simulator::start(&Spec::default().agent(false)).unwrap();
    let adb = RealAdb::connect(&sim);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/uiautomator2/drive.py");
    let python = adb.client("python3").args([script, &adb.serial]).output();
    let theirs: Vec<[String; 6]> = serde_json::from_str(&stdout(python.unwrap())).unwrap();
    assert!(theirs.iter().any(|[_, _, text, ..]| text == "Privacy"));
    eventually("the client's agent has stopped", || !sim.agent_is_running());

    let settings = Settings { cache_dir: adb.home.path().into(), ..Settings::default() };
    let choice = Choice::at(adb.server.server(), &adb.serial);
    let mut driver = choice.open_without_app(&settings, &|_| {}, &|| false).unwrap();
    let screen = driver.dump().unwrap();
    driver.close();
    let ours = screen.nodes().filter(|node| node.package() == "com.android.settings").map(|node| {
        let bounds = node.bounds();
        let bounds = format!("[{},{}][{},{}]", bounds.left, bounds.top, bounds.right, bounds.bottom);
        [node.class(), node.id(), node.text(), node.desc(), &node.is_clickable().to_string(), &bounds]
            .map(str::to_owned)
    });
    assert_eq!(ours.collect::<Vec<_>>(), theirs);
}

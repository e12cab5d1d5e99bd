use super::*;
use crate::Apk;

#[test]
fn am_start_speaks_as_its_api_level_does() {
    let start = format!("am start -W -n {PACKAGE}/.MainActivity");
    let (old, new) = (Bench::new("+api=28"), Bench::new("+api=35"));
    assert_has(old.out(&start), &format!("Status: ok\nActivity: {PACKAGE}/.MainActivity\nThisTime: "));
    assert_has(new.out(&start), "Status: ok\nLaunchState: COLD\n");
    assert_has(new.out(&start), "delivered to currently running top-most instance");
    for (bench, status) in [(&old, 0), (&new, 1)] {
        let (_, err, actual) = bench.shell("am start -n a.b/.C");
        assert_eq!(
            (err.as_str(), actual),
            ("Error type 3\nError: Activity class {a.b/a.b.C} does not exist.\n", status)
        );
    }
    assert_has(
        old.out("dumpsys activity activities | grep mResumed"),
        &format!("u0 {PACKAGE}/.MainActivity t"),
    );
    assert_has(
        new.out("dumpsys activity activities | grep topResumed"),
        &format!("u0 {PACKAGE}/.MainActivity t"),
    );
    assert_has(old.out("dumpsys window windows"), "mCurrentFocus=");
    assert!(!new.out("dumpsys window windows").contains("mCurrentFocus="));
}

#[test]
fn installs_are_judged_by_the_manifest() {
    let bench = Bench::new("+not-installed+api=27");
    let apk = Apk::new(Lab::default().manifest());
    let install = |options: &str, bytes: &[u8]| {
        bench.sim.write_file("/data/local/tmp/a.apk", bytes);
        bench.out(&format!("pm install {options} /data/local/tmp/a.apk; echo $?"))
    };
    assert_has(install("", b"not a zip"), "INSTALL_PARSE_FAILED_NOT_APK");
    assert_has(install("", &apk.clone().min_sdk(30).bytes().unwrap()), "INSTALL_FAILED_OLDER_SDK");
    assert_has(install("", &apk.clone().test_only().bytes().unwrap()), "INSTALL_FAILED_TEST_ONLY");
    assert_has(install("", &apk.clone().split("config.en").bytes().unwrap()), "must include a base");
    assert_eq!(bench.shell(&format!("pm path {PACKAGE}")), (String::new(), String::new(), 1));
    assert_eq!(install("-g", &apk.bytes().unwrap()), "Success\n0\n");
    assert_has(bench.out(&format!("dumpsys package {PACKAGE}")), "CAMERA: granted=true");
    assert_has(install("", &apk.bytes().unwrap()), "INSTALL_FAILED_ALREADY_EXISTS");

    let session = bench.out("pm install-create -r").replace(|c: char| !c.is_ascii_digit(), "");
    for bytes in [apk.clone(), apk.split("config.en")].map(|apk| apk.bytes().unwrap()) {
        let mut stream =
            bench.open(&format!("exec:cmd package install-write -S {} {session} a -", bytes.len())).unwrap();
        stream.write_all(&bytes).unwrap();
        assert_has(rest(stream), "Success: streamed");
    }
    assert_eq!(bench.out(&format!("pm install-commit {session}; pm path {PACKAGE} | wc -l")), "Success\n2\n");
    assert_eq!(bench.out(&format!("pm uninstall {PACKAGE}; pm list packages -3")), "Success\n");
}

#[test]
#[ignore = "needs the corpus"]
fn real_manifests_are_read() {
    let folder = std::path::Path::new(&std::env::var("KEA_CORPUS").unwrap()).join("manifests");
    let expected = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows: Vec<Vec<_>> = expected.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        zip.start_file("AndroidManifest.xml", zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&std::fs::read(folder.join(row[0])).unwrap()).unwrap();
        let apk = Apk::read(zip.finish().unwrap().get_ref());
        assert_eq!(apk.map(|apk| apk.manifest.package).as_deref(), Some(row[1]), "{}", row[0]);
    }
}

#[test]
fn clearing_forgets_data_but_not_shared_storage() {
    let bench = Bench::running("");
    bench.call("setText", json!([by_id("name"), "Ann"]));
    bench.tap(by_id("export"));
    bench.out(&format!("am force-stop {PACKAGE}; am start {PACKAGE}"));
    assert_eq!(bench.text("name"), "Ann");
    bench.out(&format!("pm clear {PACKAGE}; am start {PACKAGE}"));
    assert_eq!(bench.text("name"), "Your name");
    assert_eq!(bench.out("cat /sdcard/Lab/out.txt"), "kept");
}

#[test]
fn input_text_types_all_or_nothing() {
    let bench = Bench::running("");
    bench.tap(by_id("name"));
    bench.out("input text 'a%sb&c'; input keyevent DEL KEYCODE_Z");
    assert_eq!(bench.shell("input text dé").2, 255);
    assert_eq!(bench.text("name"), "a b&z");
}

#[test]
fn the_stock_dump_fails_with_status_0_or_is_killed() {
    let mut bench = Bench::running("");
    let video = bench.centre(by_id("video"));
    assert_eq!(bench.shell("uiautomator dump").2, 137);
    bench.agent = None;
    eventually(|| !bench.sim.agent_is_running());
    let xml = bench.out("uiautomator dump && cat /sdcard/window_dump.xml");
    assert_has(&xml, r#"<hierarchy rotation="0"><node index="0" text="""#);
    assert!(!xml.contains("systemui") && !xml.contains("hint="));
    bench.out(&format!("input tap {} {}", video.0, video.1));
    assert_eq!(
        bench.shell("uiautomator dump"),
        (String::new(), "ERROR: could not get idle state.\n".into(), 0)
    );
}

#[test]
fn logcat_starts_at_the_phones_own_time_and_follows() {
    let bench = Bench::running("");
    assert_has(bench.out("logcat -d -b crash"), "A crash from before this run");
    for start in ["+%s.000", "'+%m-%d %H:%M:%S.000'"] {
        let log = bench.out(&format!(r#"logcat -d -T "$(date {start})"; logcat -t 1 -b crash -s Other"#));
        assert!(!log.contains("before this run") && !log.contains("logcat:"), "{log}");
    }
    let since = bench.out("date '+%m-%d %H:%M:%S.000'");
    let log = bench.open(&format!("shell:logcat -v threadtime -T '{}'", since.trim())).unwrap();
    bench.tap(by_id("sync"));
    read_until(&log, &format!(" E AndroidRuntime: Process: {PACKAGE}:sync, PID: "));
    bench.tap(by_id("native"));
    read_until(&log, "(org.example.lab)\n");
    read_until(&log, "liblab.so (decode+20)");
    bench.out(&format!("am start {PACKAGE}"));
    bench.tap(by_id("hang"));
    read_until(&log, &format!(" E ActivityManager: ANR in {PACKAGE} ({PACKAGE}/.MainActivity)\n"));
    bench.tap(by_id("android:id/aerr_close"));
    assert_eq!(bench.shell(&format!("pidof {PACKAGE}")).2, 1);
}

#[test]
fn from_api_28_only_a_repeated_crash_shows_a_dialog() {
    for (options, first_shows) in [("+api=27", true), ("+api=28", false)] {
        let bench = Bench::running(options);
        bench.tap(by_id("crash"));
        assert_eq!(bench.dump().contains("aerr_close"), first_shows);
        bench.out(&format!("input keyevent BACK; am start {PACKAGE}"));
        bench.tap(by_id("crash"));
        assert_has(bench.dump(), "aerr_close");
    }
}

#[test]
fn a_hang_is_timed_only_from_the_next_input() {
    let bench = Bench::running("+phone");
    bench.tap(by_id("hang"));
    eventually(|| bench.sim.device.phone().is_frozen());
    assert_eq!(bench.sim.device.phone().next_change(), None);
    let log = bench.open("shell:logcat -T 1").unwrap();
    bench.out("input keyevent 59");
    read_until(&log, "Reason: Input dispatching timed out");
    assert_has(bench.dump(), "aerr_wait");
}

#[test]
fn an_apps_path_changes_with_each_install() {
    let bench = Bench::new("");
    let script = format!("pm path {PACKAGE} | grep -o '/data.*'");
    let before = bench.out(&script);
    assert_eq!(
        bench.out(&format!("cp {} /data/local/tmp/a; pm install /data/local/tmp/a", before.trim())),
        "Success\n"
    );
    assert_ne!(bench.out(&script), before);
    assert_eq!(bench.sim.read_file(before.trim()), None);
}

use std::fs;
use std::io::{Read, Write};
use std::net::TcpListener;
use std::time::Duration;

use kea::internal::device::{Fault, Server, choose, choose_at, list_at, parse_dump};
use kea::internal::settings::{AppSource, DeviceChoice, Settings, System};
use kea_sim::{Apk, Simulator, Spec};

use super::lab::{Bench, assert_refused, spec};

fn named(names: &[&str]) -> DeviceChoice {
    DeviceChoice::Named(names.iter().map(ToString::to_string).collect())
}

fn chosen(phones: &[&str], device: DeviceChoice) -> Result<Vec<String>, Fault> {
    let add = |builder: kea_sim::Builder, options: &&str| builder.phone(&spec(&format!("+serial={options}")));
    let simulator = phones.iter().fold(Simulator::builder(), add).start().unwrap();
    let server = Server::at(System::Android, simulator.server_addr());
    let choices = choose_at(&server, &Settings { device, ..Settings::default() })?;
    Ok(choices.iter().map(|choice| choice.name().to_owned()).collect())
}

#[test]
fn devices_are_chosen_or_refused_with_the_cure() {
    use DeviceChoice::{All, TheOnlyOne};
    assert_eq!(chosen(&["a"], TheOnlyOne).unwrap(), ["a"]);
    assert_eq!(chosen(&["c", "b+offline", "a"], All).unwrap(), ["a", "c"]);
    assert_eq!(chosen(&["a", "b"], named(&["b", "sim", "b", "sim"])).unwrap(), ["b", "sim", "sim#2"]);
    assert_refused(chosen(&[], TheOnlyOne), &["no device", "USB debugging", "device: sim"]);
    assert_refused(chosen(&[], All), &["no device"]);
    assert_refused(chosen(&["a", "b+offline"], TheOnlyOne), &["several", "b (offline)", "KEA_DEVICE"]);
    assert_refused(chosen(&["a+unauthorized"], TheOnlyOne), &["a is unauthorized", "allow USB debugging"]);
    assert_refused(chosen(&["a+offline"], named(&["a"])), &["a is offline", "plug it in"]);
    assert_refused(chosen(&["abc"], named(&["abd"])), &["abd is not found", "abc"]);
    let simulated = |name| choose(&Settings { device: named(&[name]), ..Settings::default() });
    assert_refused(simulated("sim:notes+api=7"), &["23 to 36"]);
    assert_refused(simulated("sim:notes+unauthorized"), &["is unauthorized"]);
}

#[test]
fn a_port_with_something_else_behind_it_is_named() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = Server::at(System::Android, listener.local_addr().unwrap());
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut stream = listener.accept().unwrap().0;
            stream.read_exact(&mut [0; 16]).unwrap();
            stream.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n").unwrap();
        });
        assert_refused(list_at(&server), &["not in adb's protocol", "ANDROID_ADB_SERVER_PORT"]);
    });
}

#[test]
fn a_bad_app_file_is_refused_before_the_phone_is_touched() {
    let mut bench = Bench::new("+not-installed").with_apk();
    let folder = bench.folder.path().to_owned();
    let good = fs::read(folder.join("my lab.apk")).unwrap();
    fs::write(folder.join("cut.apk"), &good[..good.len() / 2]).unwrap();
    fs::write(folder.join("empty.apk"), "").unwrap();
    Apk::of(&Spec::default()).unwrap().write(folder.join("notes.apk")).unwrap();
    Apk::of(&Spec::default()).unwrap().split("en").write(folder.join("split.apk")).unwrap();
    kea_sim::write_hap(folder.join("shop.apk"), "org.example.shop").unwrap();
    for (files, words) in [
        (&["absent.apk"][..], &["absent.apk", "no such file", "app_path"][..]),
        (&["cut.apk"], &["cut.apk", "corrupt", "again"]),
        (&["empty.apk"], &["empty.apk", "not an APK"]),
        (&["shop.apk"], &["system: harmonyos"]),
        (&["split.apk"], &["no base APK"]),
        (&["my lab.apk", "notes.apk"], &["several whole apps"]),
        (&["my lab.apk", "split.apk"], &["two apps"]),
    ] {
        bench.settings.app = Some(AppSource::Files(files.iter().map(|name| folder.join(name)).collect()));
        assert_refused(bench.try_open(), words);
    }
    assert_eq!(bench.stats().shell_commands, 0);
}

#[test]
fn a_refused_install_gives_the_cure_and_leaves_nothing() {
    for (options, cure) in [
        ("+not-installed+refuse-install+api=23", "Install via USB"),
        ("+not-installed+refuse-install=INSTALL_FAILED_INSUFFICIENT_STORAGE", "Free some storage"),
        ("+refuse-install=INSTALL_FAILED_UPDATE_INCOMPATIBLE", "adb uninstall org.example.lab"),
    ] {
        let bench = Bench::new(options).with_apk();
        let before = bench.state();
        assert_refused(bench.try_open(), &["my lab.apk", "INSTALL_FAILED_", cure]);
        assert_eq!(bench.state(), before);
    }
}

#[test]
fn an_unknown_package_gets_near_names_and_stays_text() {
    let mut bench = Bench::new("");
    let before = bench.state();
    for name in ["org.exampel.lab", "lab", "org.example.lab;>/sdcard/x"] {
        bench.settings.app = Some(AppSource::Installed(name.to_owned()));
        let hint = if name.contains(';') { "Install it" } else { "Did you mean org.example.lab?" };
        assert_refused(bench.try_open(), &[name, "not installed", hint]);
    }
    assert_eq!(bench.state(), before);
}

#[test]
fn a_bad_agent_path_or_cache_folder_is_named() {
    let mut bench = Bench::new("+no-agent");
    let file = bench.folder.path().join("page.html");
    fs::write(&file, "<html>").unwrap();
    bench.settings.agent = Some(file.clone());
    let before = bench.state();
    assert_refused(bench.try_open(), &["page.html", "not a jar", "pip download"]);
    assert_eq!(bench.state(), before);
    bench.settings.cache_dir = file;
    assert_refused(bench.open_as_real(&|_| {}), &["page.html", "KEA_CACHE_DIR"]);
}

#[test]
fn another_automation_client_is_named() {
    let mut bench = Bench::new("+phone+fault=other-client@0");
    bench.settings.device_timeout = Duration::ZERO;
    assert_refused(bench.try_open(), &["another automation client", "stop it"]);
}

#[test]
fn a_file_that_is_no_dump_is_refused() {
    let refusal = |bytes: &[u8]| parse_dump(bytes).unwrap_err();
    assert!(refusal(b"ERROR: could not get idle state.").contains("not a screen dump"));
    assert!(refusal(b"<html></html>").contains("no <hierarchy>"));
    assert!(refusal(b"<hierarchy><node text=\"a").contains("cut off"));
    assert!(refusal(&vec![b'<'; 33 << 20]).contains("32 MB"));
    assert!(refusal(format!("<hierarchy>{}", "<node/>".repeat(60_000)).as_bytes()).contains("50000 nodes"));
}

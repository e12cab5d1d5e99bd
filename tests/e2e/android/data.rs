//! Copies of the app's data, Android's users, and journals of format 1.

use std::cell::RefCell;
use std::fs;
use std::time::Duration;

use kea::internal::device::{Choice, Driver, Fault, Input, Snapshot};
use kea::internal::settings::{AppSource, Reset};
use kea_sim::{Apk, Link};

use super::lab::{Bench, PACKAGE, assert_refused, spec, tap, text_of};

const STORE: &str = "/data/local/tmp/kea-data-0-org.example.lab";

fn shell(bench: &Bench, command: &str) -> String {
    let mut driver = bench.choice().open_without_app(&bench.settings, &drop, &|| false).unwrap();
    driver.shell(command, Duration::from_secs(60)).unwrap().output
}

fn count(bench: &Bench) -> String {
    text_of(&mut *bench.launched(), "count")
}

/// The count is 1 in the copy, and 2 in the app.
fn saved_and_changed(bench: &Bench) -> Box<dyn Driver> {
    tap(&mut *bench.launched(), "add");
    let mut driver = bench.open_as_real(&drop).unwrap();
    driver.save(Snapshot::Found).unwrap();
    driver.launch().unwrap();
    tap(&mut *driver, "add");
    driver
}

fn lose(bench: &Bench, mut driver: Box<dyn Driver>) {
    bench.inject(kea_sim::Fault::Unplug);
    assert!(driver.close()[0].contains("the data of"));
    bench.set_link(Link::Online);
}

/// What the next run says as it starts.
fn next_run(bench: &Bench) -> String {
    let said = RefCell::new(String::new());
    drop(bench.open_as_real(&|line| said.borrow_mut().push_str(&line)).unwrap());
    said.into_inner()
}

#[test]
fn each_of_the_apps_folders_is_put_back() {
    let bench = Bench::new("");
    let folders =
        ["/data/user/0", "/data/user_de/0", "/sdcard/Android/data"].map(|root| format!("{root}/{PACKAGE}"));
    folders.iter().for_each(|folder| bench.write_file(&format!("{folder}/a b/.old"), b"found"));
    let before = bench.state();
    let mut driver = saved_and_changed(&bench);
    for folder in &folders {
        bench.write_file(&format!("{folder}/a b/.old"), b"changed");
        bench.write_file(&format!("{folder}/.new"), b"");
    }
    assert_eq!(driver.close(), [""; 0]);
    for folder in &folders {
        assert_eq!(bench.read_file(&format!("{folder}/a b/.old")).unwrap(), b"found");
        assert_eq!(bench.read_file(&format!("{folder}/.new")), None);
    }
    assert_eq!((bench.state(), count(&bench)), (before, "1".to_owned()));
}

#[test]
fn the_copy_outlives_an_app_that_erases_itself() {
    let bench = Bench::new("");
    let mut driver = saved_and_changed(&bench);
    driver.clear().unwrap();
    assert_eq!((driver.close(), count(&bench)), (vec![], "1".to_owned()));
}

#[test]
fn a_restore_that_fills_the_disk_is_finished_by_the_next_run() {
    let bench = Bench::new("");
    let mut driver = saved_and_changed(&bench);
    bench.limit_storage(Some(0));
    assert_refused(driver.restore(Snapshot::Found), &["No space left", STORE]);
    assert!(driver.close()[0].contains("will put back the data"));
    assert_refused(bench.open_as_real(&drop).unwrap().save(Snapshot::Found), &["free some storage"]);
    bench.limit_storage(None);
    next_run(&bench);
    assert_eq!(count(&bench), "1");
}

#[test]
fn a_copy_that_is_cut_short_or_of_a_removed_app_stays_on_the_device_unrestored() {
    for is_cut in [true, false] {
        let bench = Bench::new("");
        lose(&bench, saved_and_changed(&bench));
        if is_cut {
            let archive = format!("{STORE}/found/main.tar");
            bench.write_file(&archive, &bench.read_file(&archive).unwrap()[..9]);
        } else {
            bench.write_file(
                "/data/local/tmp/a.apk",
                &fs::read(Bench::new("").with_apk().folder.path().join("my lab.apk")).unwrap(),
            );
            shell(&bench, &format!("pm uninstall {PACKAGE}; pm install /data/local/tmp/a.apk"));
        }
        assert!(next_run(&bench).contains(&format!("stays in {STORE}-")));
        assert_eq!(count(&bench), if is_cut { "2" } else { "0" });
        assert!(bench.files().iter().any(|file| file.ends_with("found/main.tar")));
    }
}

#[test]
fn a_copy_is_put_back_even_if_its_journal_is_lost() {
    let bench = Bench::new("");
    lose(&bench, saved_and_changed(&bench));
    fs::remove_dir_all(&bench.settings.cache_dir).unwrap();
    bench.open_as_real(&drop).unwrap().save(Snapshot::Found).unwrap();
    assert_eq!(count(&bench), "1");
}

#[test]
fn a_release_build_has_no_copy() {
    for api in [23, 34] {
        let saved = Bench::new(&format!("+release+api={api}")).launched().save(Snapshot::Found);
        assert!(matches!(&saved, Err(Fault::Unsupported(why)) if why.contains("debug build")), "{saved:?}");
    }
}

#[test]
fn an_install_that_would_cost_the_data_is_refused_with_the_cure() {
    let cure = ["adb uninstall org.example.lab", "app_path: org.example.lab"];
    assert_refused(
        Bench::new("+refuse-install=INSTALL_FAILED_UPDATE_INCOMPATIBLE").with_apk().try_open(),
        &cure,
    );
    let mut bench = Bench::new("").with_apk();
    tap(&mut *bench.launched(), "add");
    Apk::of(&spec("")).unwrap().version(0).write(bench.folder.path().join("my lab.apk")).unwrap();
    assert_refused(bench.try_open(), &cure);
    bench.settings.reset = Some(Reset::Clear);
    assert_eq!(count(&bench), "1");
}

#[test]
fn only_the_copy_of_the_user_in_front_is_touched() {
    for api in [23, 27, 34] {
        let mut bench = Bench::new(&format!("+user=10+api={api}"));
        let owners_file = format!("/data/user/0/{PACKAGE}/files/diary");
        bench.write_file(&owners_file, b"mine");
        bench.settings.grant_perm = true;
        let before = bench.state();
        let mut driver = bench.launched();
        tap(&mut *driver, "add");
        driver.clear().unwrap();
        driver.launch().unwrap();
        driver.send(&Input::Rotate(kea::Orientation::Landscape)).unwrap();
        assert_eq!((text_of(&mut *driver, "count"), driver.is_running()), ("0".to_owned(), Ok(Some(true))));
        assert_eq!(
            (bench.granted_permissions().len(), &*bench.settings()["secure/immersive_mode_confirmations"]),
            (1, "confirmed")
        );
        drop(driver);
        assert_eq!((bench.state(), bench.granted_permissions()), (before, vec![]));

        // Installed for user 0 alone, it is new to user 10, and goes for that user alone.
        shell(&bench, &format!("pm uninstall --user 10 {PACKAGE}"));
        let bench = bench.with_apk();
        assert!(bench.launched().info().is_app_new);
        assert!(!bench.installed_packages().contains(&PACKAGE.to_owned()));
        assert_eq!(bench.read_file(&owners_file).unwrap(), b"mine");
    }
}

#[test]
fn an_app_of_user_10_alone_runs() {
    for api in [23, 34] {
        let bench = Bench::new(&format!("+user=10+api={api}"));
        assert_eq!(shell(&bench, &format!("pm uninstall --user 0 {PACKAGE}")).trim(), "Success");
        assert_eq!(count(&bench), "0");
    }
}

#[test]
fn a_journal_of_format_1_is_undone() {
    let mut bench = Bench::new("");
    let driver = bench.open_as_real(&drop).unwrap();
    let files = fs::read_dir(bench.settings.cache_dir.join("devices")).unwrap();
    let journal =
        files.map(|file| file.unwrap().path()).find(|path| path.extension().unwrap() == "json").unwrap();
    drop(driver);
    let camera = format!("{PACKAGE} android.permission.CAMERA");
    let path =
        shell(&bench, &format!("pm grant {camera}; touch /data/local/tmp/kea-0.apk; pm path {PACKAGE}"));
    let changes = serde_json::json!({
        "agent": "", "file /data/local/tmp/kea-0.apk": "", "setting system font_scale": "1.3",
        format!("permission {camera}"): "", format!("app {PACKAGE}"): path.trim().strip_prefix("package:"),
    });
    for is_named in [true, false] {
        fs::write(&journal, serde_json::json!({"format": 1, "changes": changes}).to_string()).unwrap();
        let named = if is_named { PACKAGE } else { "com.android.settings" };
        bench.settings.app = Some(AppSource::Installed(named.to_owned()));
        let mut driver =
            Choice::at(bench.server(), bench.serial()).open(&bench.settings, &drop, &|| false).unwrap();
        assert_eq!((driver.close(), bench.granted_permissions()), (vec![], vec![]));
        assert_eq!(bench.installed_packages().contains(&PACKAGE.to_owned()), is_named);
    }
    assert_eq!(bench.settings()["system/font_scale"], "1.3");
    assert_eq!((bench.read_file("/data/local/tmp/kea-0.apk"), journal.exists()), (None, false));
}

#[test]
fn a_text_that_cannot_be_typed_is_not_quoted() {
    let bench = Bench::new("").driven_by(super::lab::Mode::Stock);
    let mut driver = bench.launched();
    bench.inject(kea_sim::Fault::Unplug);
    let typing = Input::TypeText { field: None, text: "p@ss w/rd&Zq9".to_owned() };
    let message = driver.send(&typing).unwrap_err().to_string();
    assert!(message.contains("`input text`") && !message.contains("Zq9"), "{message}");
}

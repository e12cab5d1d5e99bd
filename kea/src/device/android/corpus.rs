//! The parsers against the output of real devices.

use super::crashes::crashes_in;
use super::install::cure;
use super::manifest::{Manifest, full_class};
use super::outputs::{self, PackageDump};
use crate::device::CrashKind::{self, Exception, Freeze, Native};
use crate::device::samples::{corpus, corpus_text, mutants};

fn shell(name: &str) -> String {
    corpus_text(&format!("shell/{name}.txt"))
}

#[test]
#[ignore = "needs the corpus"]
fn manifests_give_their_package_and_launchers() {
    let table = corpus_text("manifests/expected.tsv");
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows.len(), 8);
    for row in rows {
        let [file, package, by_aapt, as_written] = row[..] else { panic!("{row:?}") };
        let manifest = Manifest::parse(&corpus(&format!("manifests/{file}"))).expect(file);
        assert_eq!(manifest.package, package);
        assert_eq!(manifest.launchers.first().map_or("-", String::as_str), by_aapt, "{file}");
        // The last column also counts filters without MAIN, which give no icon.
        for (element, name) in as_written.split(',').filter_map(|entry| entry.split_once(':')) {
            let class = full_class(package, name);
            assert_eq!(manifest.launchers.contains(&class), by_aapt != "-", "{class}");
            assert_eq!(manifest.activities.contains(&class), element == "activity", "{class}");
            assert_eq!(manifest.aliases.contains_key(&class), element == "activity-alias", "{class}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn damaged_manifests_never_panic_and_cut_ones_are_refused() {
    for name in ["shortcutdemo-alias-launcher", "hydralab-client"] {
        let bytes = corpus(&format!("manifests/{name}.axml"));
        assert!((0..bytes.len()).all(|length| Manifest::parse(&bytes[..length]).is_none()));
        let read = mutants(&bytes, 1500).filter_map(|mutant| Manifest::parse(&mutant)).count();
        assert!((100..1400).contains(&read), "{read}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn sizes_activities_and_starts_are_read() {
    for (name, size) in [
        ("size", Some((1080, 1920))),
        ("size-override", Some((480, 1024))),
        ("size-override-emulator", Some((720, 1600))),
        ("density-override", None),
    ] {
        assert_eq!(outputs::display_size(&shell(&format!("wm/{name}"))), size);
    }
    let front = |api| outputs::front_activity(&shell(&format!("dumpsys-activity/api{api}-excerpt"))).unwrap();
    assert_eq!(front(28), "com.android.contacts.activities.PeopleActivity");
    assert_eq!(outputs::front_user(&shell("dumpsys-activity/api28-excerpt")), Some(0));
    assert_eq!(front(34), "com.google.android.apps.contacts.activities.OnboardingSignInActivity");
    assert_eq!(outputs::start_error(&shell("am-start/W-cold-other-activity-reported")), None);
    assert!(
        outputs::start_error(&shell("am-start/W-no-such-activity")).unwrap().ends_with("does not exist.")
    );
}

#[test]
#[ignore = "needs the corpus"]
fn refused_installs_give_their_code() {
    let output = shell("install/already-exists");
    assert_eq!(outputs::refusal(&output), Some("INSTALL_FAILED_ALREADY_EXISTS"));
    assert!(cure("INSTALL_FAILED_ALREADY_EXISTS", "com.x").contains("adb uninstall com.x"));
    for code in shell("install/failure-codes-from-docs").lines() {
        assert_eq!(outputs::refusal(&output.replace("INSTALL_FAILED_ALREADY_EXISTS", code)), Some(code));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn package_dumps_give_launchers_and_permissions() {
    let dump =
        |file: &str, package| PackageDump::parse(&shell(&format!("dumpsys-package/{file}")), package, 0);
    let named = |api, package| dump(&format!("api{api}-{package}"), package);
    let yelp = named(23, "com.yelp.android");
    assert_eq!(
        yelp.launchers,
        ["com.yelp.android.ui.ActivityNearby", "com.yelp.android.ui.activities.RootActivity"]
    );
    let album = named(24, "com.yanzhenjie.album.sample");
    assert_eq!(album.launchers, ["com.yanzhenjie.album.sample.MainActivity"]);
    assert!(album.permissions["android.permission.CAMERA"].is_granted && album.has_data);
    assert_eq!(
        named(25, "a2dp.Vol").activities,
        ["a2dp.Vol.main"],
        "receivers and services are no activities"
    );
    let expenses = named(29, "org.totschnig.myexpenses.debug");
    assert_eq!(expenses.launchers, ["org.totschnig.myexpenses.activity.SplashActivity"]);
    let wants =
        |name: &str| expenses.permissions_granted(false).contains(&format!("android.permission.{name}"));
    assert!(wants("READ_CALENDAR") && wants("POST_NOTIFICATIONS") && !wants("INTERNET"));
    let old = dump("old-lufthansa", "com.lufthansa.android.lufthansa");
    assert_eq!(old.launchers, ["com.lufthansa.android.lufthansa.ui.activity.HomeActivity"]);
}

fn kinds(log: &str, package: &str) -> Vec<CrashKind> {
    crashes_in(log, package).iter().map(|crash| crash.kind).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn logs_are_classified() {
    let log = |name: &str| corpus_text(&format!("logcat/{name}.txt"));
    let java = log("java-three-crashes-threadtime");
    assert_eq!(kinds(&java, "com.google.android.volta"), [Exception, Exception]);
    assert_eq!(kinds(&java, "com.android.vending"), [Exception]);
    assert_eq!(kinds(&java, "com.google.android"), []);

    let native = crashes_in(&log("native-sigsegv-threadtime-api24"), "com.android.systemui");
    assert_eq!(
        native.iter().map(|c| (c.kind, &*c.summary)).collect::<Vec<_>>(),
        [(Native, "signal 11 (SIGSEGV)")]
    );

    let [anr] = &crashes_in(&log("anr-input-threadtime-api27"), "name.mlopatkin.shuttle")[..] else {
        panic!()
    };
    assert_eq!(anr.kind, Freeze);
    assert_eq!(anr.signature, "ANR name.mlopatkin.shuttle/.NewMainActivity Input dispatching timed out");

    // A tool's crash, caught exceptions, and a buffer that kea does not read: nobody's crash.
    for name in [
        "java-system-process-threadtime",
        "notacrash-caused-by-threadtime-api27",
        "notacrash-system-err-caused-by-api30",
        "anr-am_anr-events-buffer",
    ] {
        assert_eq!(super::crashes::reports_in(&log(name), &Default::default()).len(), 0, "{name}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn reports_in_other_formats_are_understood_once_they_have_the_prefix() {
    let as_threadtime = |name: &str, tag: &str, divider: &str| {
        let text = corpus_text(&format!("logcat/{name}.txt"));
        let messages = text.lines().filter(|line| divider.is_empty() || line.contains(tag));
        let messages = messages.filter_map(|line| Some(line.split_once(divider)?.1));
        messages.map(|message| format!("01-02 03:04:05.678  1  1 E {tag}: {message}\n")).collect::<String>()
    };
    let samsung = as_threadtime("anr-broadcast-time-samsung", "ActivityManager", "): ");
    assert_eq!(
        crashes_in(&samsung, "com.menny.android.anysoftkeyboard")[0].signature,
        "ANR  Broadcast of Intent"
    );
    let gpu = as_threadtime("anr-gpu-hang-time-2025", "ActivityManager", "): ");
    assert_eq!(kinds(&gpu, "br.com.quintoandar.inquilinos.forno"), [Freeze]);
    let tombstone = as_threadtime("native-tombstone-noprefix-api15", "DEBUG", "");
    let process = tombstone.split_once(">>> ").unwrap().1.split_once(" <<<").unwrap().0;
    assert_eq!(kinds(&tombstone, process), [Native]);
}

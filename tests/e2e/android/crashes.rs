use std::thread::sleep;
use std::time::{Duration, Instant};

use kea::internal::device::{Crash, CrashKind, CrashSearch, Driver, Input};
use kea_sim::Fault;

use super::lab::{Bench, PACKAGE, place, tap};

fn up_to_now(driver: &mut dyn Driver) -> Vec<Crash> {
    driver.take_crashes(CrashSearch::UpToNow).unwrap()
}

fn restart(driver: &mut dyn Driver) {
    driver.stop().unwrap();
    driver.launch().unwrap();
}

#[test]
fn each_kind_is_reported_at_once_and_only_once() {
    for api in [23, 28, 36] {
        let mut driver = Bench::new(&format!("+api={api}")).launched();
        for (button, kind, suffix, in_stack) in [
            ("java", CrashKind::Exception, "", "IllegalStateException"),
            ("sync", CrashKind::Exception, ":sync", "IllegalStateException"),
            ("native", CrashKind::Native, "", "liblab.so"),
            ("hang", CrashKind::Freeze, "", "Input dispatching timed out"),
        ] {
            tap(&mut *driver, button);
            let found = up_to_now(&mut *driver);
            let [crash] = &found[..] else { panic!("API {api}, {button}: {found:?}") };
            assert_eq!((crash.kind, &crash.process), (kind, &format!("{PACKAGE}{suffix}")));
            assert!(crash.stack.contains(in_stack) && crash.summary.contains(in_stack), "{crash:?}");
            restart(&mut *driver);
            assert_eq!(up_to_now(&mut *driver), []);
        }
    }
}

#[test]
fn a_kill_in_the_background_starts_a_new_process_and_is_no_crash() {
    let mut driver = Bench::new("").launched();
    let process = |driver: &mut dyn Driver| {
        driver.shell(&format!("pidof {PACKAGE}"), Duration::from_secs(10)).unwrap().output
    };
    let first = process(&mut *driver);
    driver.send(&Input::Key(kea::Key::Home)).unwrap();
    driver.kill_in_background().unwrap();
    driver.launch().unwrap();
    assert!(driver.dump().unwrap().shows_app());
    assert_ne!(process(&mut *driver), first);
    assert_eq!(up_to_now(&mut *driver), []);
}

#[test]
fn a_hang_becomes_an_anr_within_one_dump_before_and_after_android_11() {
    let hang = |api: u32| {
        let mut driver = Bench::new(&format!("+phone+api={api}")).launched();
        tap(&mut *driver, "hang");
        assert!((0..1000).any(|_| !driver.dump().unwrap().shows_app()));
        let kinds: Vec<_> = up_to_now(&mut *driver).iter().map(|crash| crash.kind).collect();
        assert_eq!(kinds, [CrashKind::Freeze], "API {api}");
    };
    std::thread::scope(|scope| {
        scope.spawn(|| hang(29));
        hang(30);
    });
}

#[test]
fn old_crashes_other_apps_and_caught_exceptions_are_not_reported() {
    let bench = Bench::new("");
    tap(&mut *bench.launched(), "java");
    let mut driver = bench.launched();
    bench.inject(Fault::OtherAppCrash);
    tap(&mut *driver, "caught");
    assert_eq!(up_to_now(&mut *driver), []);
}

#[test]
fn a_log_that_keeps_ending_loses_and_repeats_no_crash() {
    let bench = Bench::new("");
    let mut driver = bench.launched();
    let mut found = Vec::new();
    for round in 0..12 {
        tap(&mut *driver, "add");
        if round % 2 == 0 {
            bench.inject(Fault::LogcatEnds);
        }
        tap(&mut *driver, "java");
        if round % 3 == 0 {
            driver.recover(Duration::from_secs(60), &|| false).unwrap();
        }
        if round % 4 == 3 {
            found.extend(up_to_now(&mut *driver));
        }
        restart(&mut *driver);
    }
    let counts: Vec<_> =
        found.iter().map(|crash| crash.summary.rsplit(' ').next().unwrap().to_owned()).collect();
    assert_eq!(counts, (1..=12).map(|count| count.to_string()).collect::<Vec<_>>());
    assert!(found.iter().all(|crash| crash.signature == found[0].signature));
}

#[test]
fn a_crash_and_its_lines_arrive_by_themselves() {
    let bench = Bench::new("");
    let mut driver = bench.open_as_real(&|_| {}).unwrap();
    driver.launch().unwrap();
    bench.inject(Fault::LogcatEnds);
    tap(&mut *driver, "native");
    let began = Instant::now();
    while driver.take_crashes(CrashSearch::Arrived).unwrap().is_empty() {
        assert!(began.elapsed() < Duration::from_secs(60));
        sleep(Duration::from_millis(20));
    }
    assert_eq!(driver.take_log().iter().filter(|line| line.contains("Fatal signal")).count(), 1);
    assert_eq!(up_to_now(&mut *driver), []);
}

#[test]
fn a_tombstone_that_comes_late_is_waited_for() {
    let mut driver = Bench::new("+phone").launched();
    let at = place(&driver.dump().unwrap(), "native");
    driver.send(&Input::Tap(at)).unwrap();
    let began = Instant::now();
    let found = std::iter::repeat_with(|| up_to_now(&mut *driver))
        .find(|found| !found.is_empty() || began.elapsed() > Duration::from_secs(60))
        .unwrap();
    assert!(found.len() == 1 && found[0].stack.contains("liblab.so"), "{found:?}");
}

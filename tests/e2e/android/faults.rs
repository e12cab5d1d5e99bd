use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use kea::internal::device::{Choice, CrashSearch, Driver, Fault as DeviceFault, Input};
use kea::internal::settings::{Settings, System};
use kea_sim::{App, Effects, Event, Fault, Handset, Link, Manifest, Page, Simulator, Spec, Widget};
use kea_support::adb::AdbServer;

use super::lab::{Bench, Mode, assert_refused, place, tap, text_of};

const WITHIN: Duration = Duration::from_secs(120);
const TAPS: usize = 4;

/// Taps as an engine would, recovering as needed. Returns how many taps were handed to the driver.
fn tap_through(driver: &mut dyn Driver) -> usize {
    let mut handed = 0;
    for _ in 0..TAPS * 4 {
        let step = driver.dump().and_then(|screen| {
            if !screen.shows_app() {
                return Err(DeviceFault::Lost("something covers the app".to_owned()));
            }
            handed += 1;
            driver.send(&Input::Tap(place(&screen, "add")))?;
            driver.take_crashes(CrashSearch::UpToNow).map(|crashes| assert_eq!(crashes, []))
        });
        match step {
            Ok(()) if handed >= TAPS => return handed,
            Ok(()) => {}
            Err(DeviceFault::Lost(_)) => {
                driver.recover(WITHIN, &|| false).unwrap();
                driver.launch().unwrap();
            }
            Err(other) => panic!("{other:?}"),
        }
    }
    panic!("it did not recover");
}

fn taps_received(phone: &Handset) -> usize {
    phone.input_log().iter().filter(|received| received.widget == "add").count()
}

fn survive(fault: Fault, mode: Mode) {
    let bench = Bench::new(&format!("+fault={fault}@2")).driven_by(mode);
    let before = bench.state();
    let mut driver = bench.launched();
    let handed = tap_through(&mut *driver);
    assert_eq!(bench.faults(), [fault]);
    // Only the tap that the fault met may be missing, and none may come twice.
    assert!((handed - 1..=handed).contains(&taps_received(&bench)), "{handed} taps: {:?}", bench.input_log());
    assert_eq!(driver.close(), [""; 0]);
    assert_eq!(bench.state(), before);
}

#[test]
fn every_passing_fault_is_survived_in_every_mode() {
    thread::scope(|scope| {
        for fault in Fault::all().filter(|fault| *fault != Fault::Unplug) {
            for mode in Mode::ALL {
                let named = thread::Builder::new().name(format!("{fault}, {mode:?}"));
                named.spawn_scoped(scope, move || survive(fault, mode)).unwrap();
            }
        }
    });
}

#[test]
fn a_tap_whose_reply_is_lost_is_not_sent_again() {
    let bench = Bench::new("");
    let mut driver = bench.launched();
    let tap = Input::Tap(place(&driver.dump().unwrap(), "add"));
    bench.inject(Fault::LostReply);
    assert!(matches!(driver.send(&tap), Err(DeviceFault::Lost(_))));
    driver.recover(WITHIN, &|| false).unwrap();
    assert_eq!(text_of(&mut *driver, "count"), "1");
}

#[test]
fn taps_around_u2s_idle_close_arrive_once() {
    thread::scope(|scope| {
        for pause in [2900, 4990, 5000, 5010, 5300] {
            scope.spawn(move || {
                let mut driver = Bench::new("").driven_by(Mode::U2).launched();
                let tap = Input::Tap(place(&driver.dump().unwrap(), "add"));
                thread::sleep(Duration::from_millis(pause));
                driver.send(&tap).unwrap();
                assert_eq!(text_of(&mut *driver, "count"), "1");
            });
        }
    });
}

#[test]
fn a_phone_that_stays_away_ends_with_the_cause() {
    let bench = Bench::new("");
    let mut driver = bench.launched();
    bench.inject(Fault::Unplug);
    assert!(matches!(driver.dump(), Err(DeviceFault::Lost(_))));
    assert_refused(driver.recover(Duration::from_millis(50), &|| false), &["is gone", "cable"]);
    assert_refused(driver.recover(Duration::MAX, &|| true), &["is gone"]);
    assert!(driver.close()[0].contains("animator_duration_scale"));
    assert_eq!(driver.close(), [""; 0]);
}

#[test]
fn a_phone_that_is_not_up_yet_is_waited_for() {
    let mut bench = Bench::new("+offline");
    bench.settings.is_emulator = Some(true);
    assert!(bench.open_as_real(&|_waiting| bench.set_link(Link::Online)).unwrap().info().is_emulator);
}

#[test]
fn the_fallback_gets_away_from_a_page_that_never_rests() {
    #[derive(Clone)]
    struct Restless;
    impl App for Restless {
        fn manifest(&self) -> Manifest {
            Manifest::new("org.example.restless", "Restless")
        }
        fn view(&self) -> Page {
            Page::new(".MainActivity", Widget::spinner()).never_idle()
        }
        fn handle(&mut self, _: Event, _: &mut Effects) {}
    }
    let phone = Arc::new(Simulator::start(&Spec::default().with_app(Restless)).unwrap());
    let settings = Settings { use_agent: false, ..Settings::default() };
    let mut driver = Choice::simulated(phone, System::Android).open(&settings, &|_| {}, &|| false).unwrap();
    driver.launch().unwrap();
    assert!(matches!(driver.dump(), Err(DeviceFault::Lost(why)) if why.contains("use kea's agent")));
    driver.recover(WITHIN, &|| false).unwrap();
    assert!(!driver.dump().unwrap().shows_app());
}

#[test]
fn a_screen_that_stays_blank_gets_one_key_so_that_a_hang_shows() {
    let bench = Bench::new("");
    let mut driver = bench.open_as_real(&|_| {}).unwrap();
    driver.launch().unwrap();
    let before = bench.stats().shell_commands;
    let began = Instant::now();
    let is_waiting = || bench.stats().shell_commands == before && began.elapsed() < WITHIN;
    thread::scope(|scope| {
        scope.spawn(|| {
            while is_waiting() {
                bench.inject(Fault::EmptyDumps);
                thread::sleep(Duration::from_millis(10));
            }
        });
        while is_waiting() {
            assert!(driver.dump().unwrap().shows_app());
        }
    });
    assert_eq!((bench.stats().shell_commands - before, text_of(&mut *driver, "count").as_str()), (1, "0"));
}

#[test]
fn a_locked_phone_is_woken_at_the_start() {
    for api in [23, 36] {
        assert!(Bench::new(&format!("+locked+api={api}")).launched().dump().unwrap().shows_app());
    }
}

#[test]
fn a_sleeping_phone_with_no_lock_screen_is_woken_after_an_anr() {
    let bench = Bench::new("");
    let mut driver = bench.launched();
    assert_eq!(driver.shell("locksettings set-disabled true", WITHIN).unwrap().status, 0);
    tap(&mut *driver, "hang");
    driver.stop().unwrap();
    bench.inject(Fault::ScreenLock);
    driver.recover(Duration::ZERO, &|| false).unwrap();
    driver.launch().unwrap();
    assert!(driver.dump().unwrap().shows_app());
}

#[test]
#[ignore = "needs adb"]
fn a_real_server_that_restarts_is_survived() {
    let (mut server, bench) = (AdbServer::start(), Bench::new("+not-installed").with_apk());
    let before = bench.state();
    let mut driver = server.choice(&bench).open(&bench.settings, &|_| {}, &|| false).unwrap();
    driver.launch().unwrap();
    server.restart();
    server.connect(&bench);
    assert_eq!(tap_through(&mut *driver), taps_received(&bench));
    let mut probe = driver.spawn("read name; echo \"hello $name\"; exit 3").unwrap();
    probe.input("kea\n").unwrap();
    let finished = probe.finish(WITHIN).unwrap();
    assert_eq!((finished.output.trim(), finished.status), ("hello kea", 3));
    assert_eq!((driver.close(), bench.state()), (vec![], before));
}

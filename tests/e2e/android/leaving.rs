//! Leases, and leaving a phone as it was found.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, io};

use kea::Orientation;
use kea::internal::device::{Choice, Input, Server};
use kea::internal::settings::{AppSource, Settings, System};
use kea_sim::{Fault, Link};

use super::lab::{Bench, Mode, PACKAGE, assert_refused, tap, text_of};

fn has_app(bench: &Bench) -> bool {
    bench.installed_packages().iter().any(|package| package == PACKAGE)
}

#[test]
fn everything_is_put_back_even_without_close() {
    for mode in Mode::ALL {
        let bench = Bench::new("+not-installed").with_apk().driven_by(mode);
        let before = bench.state();
        let mut driver = bench.launched();
        driver.send(&Input::Rotate(Orientation::Landscape)).unwrap();
        assert_eq!((bench.rotation(), &*bench.settings()["global/animator_duration_scale"]), (1, "0"));
        drop(driver);
        assert_eq!(bench.state(), before);
    }
}

#[test]
fn an_app_that_was_there_keeps_its_place_data_and_permissions() {
    let mut bench = Bench::new("").with_apk();
    bench.settings.grant_perm = true;
    tap(&mut *bench.launched(), "add");
    assert!(has_app(&bench));
    bench.settings.grant_perm = false;
    let mut driver = bench.launched();
    tap(&mut *driver, "camera");
    assert_eq!([text_of(&mut *driver, "count"), text_of(&mut *driver, "status")], ["1", "false"]);
}

#[test]
fn keep_app_and_keep_env_hold_for_later_runs_too() {
    let mut bench = Bench::new("+not-installed").with_apk();
    for keep in [true, false] {
        (bench.settings.keep_app, bench.settings.keep_env) = (keep, keep);
        assert_eq!(bench.open_as_real(&|_| {}).unwrap().close(), [""; 0]);
        assert!(has_app(&bench) && !bench.agent_is_running());
        assert_eq!(bench.settings()["global/window_animation_scale"], "0");
    }
}

#[test]
fn the_next_run_uninstalls_what_a_lost_phone_kept_unless_it_is_another_copy() {
    for is_another_copy in [false, true] {
        let bench = Bench::new("+not-installed").with_apk();
        let mut driver = bench.open_as_real(&|_| {}).unwrap();
        bench.inject(Fault::Unplug);
        assert!(driver.close()[0].contains(PACKAGE));
        bench.set_link(Link::Online);
        if is_another_copy {
            let files = fs::read_dir(bench.settings.cache_dir.join("devices")).unwrap();
            let journal =
                files.map(|file| file.unwrap().path()).find(|path| path.extension().unwrap() == "json");
            let journal = journal.unwrap();
            fs::write(&journal, fs::read_to_string(&journal).unwrap().replace("/data/app/", "/data/app/old"))
                .unwrap();
        }
        let choice = Choice::at(bench.server(), bench.serial());
        drop(choice.open_without_app(&bench.settings, &|_| {}, &|| false).unwrap());
        assert_eq!(has_app(&bench), is_another_copy);
    }
}

#[test]
fn an_app_goes_though_the_run_was_killed_while_installing_it() {
    for api in ["+api=23", "+api=34"] {
        let bench = Bench::new(&format!("+not-installed{api}")).with_apk();
        let before = bench.state();
        let journal_then = RefCell::new(None);
        let copy_journal = |line: String| {
            if line.starts_with("installing") {
                let files = fs::read_dir(bench.settings.cache_dir.join("devices")).unwrap();
                let path =
                    files.map(|file| file.unwrap().path()).find(|path| path.extension().unwrap() == "json");
                *journal_then.borrow_mut() = path.map(|path| (fs::read(&path).unwrap(), path));
            }
        };
        let mut driver = bench.open_as_real(&copy_journal).unwrap();
        bench.inject(Fault::Unplug);
        driver.close();
        bench.set_link(Link::Online);
        let (journal, path) = journal_then.take().expect("the install is listed before it begins");
        fs::write(path, journal).unwrap();
        assert!(has_app(&bench) && bench.state() != before);

        let choice = Choice::at(bench.server(), bench.serial());
        drop(choice.open_without_app(&bench.settings, &|_| {}, &|| false).unwrap());
        assert!(!has_app(&bench));
    }
}

#[test]
fn somebody_elses_agent_is_named_and_left_running() {
    for (theirs, ours) in [(Mode::U2, Mode::U2), (Mode::U2, Mode::Agent), (Mode::Agent, Mode::Agent)] {
        let bench = Bench::new("").driven_by(theirs);
        let mut others = bench.launched();
        let mut bench = bench.driven_by(ours);
        bench.settings.device_timeout = std::time::Duration::ZERO;
        super::lab::assert_refused(bench.try_open(), &["another automation client"]);
        tap(&mut *others, "add");
    }
}

const HOLDER: &str = "KEA_TEST_HOLDER";

/// Runs the test below in another process, where it opens the phone and holds it.
fn start_holder(bench: &Bench) -> Child {
    let job = [
        bench.server_addr().to_string(),
        bench.serial().to_owned(),
        bench.folder.path().display().to_string(),
    ];
    let mut child = Command::new(env::current_exe().unwrap())
        .args(["a_killed_run_frees_the_phone_and_the_next_puts_it_back", "--nocapture"])
        .env(HOLDER, job.join("\n"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().ends_with("holding")));
    child
}

fn hold(job: &str) {
    let [address, serial, folder] = job.lines().collect::<Vec<_>>()[..] else { panic!("{job}") };
    let app = Some(AppSource::Files(vec![format!("{folder}/my lab.apk").into()]));
    let settings = Settings { app, cache_dir: format!("{folder}/cache").into(), ..Settings::default() };
    let choice = Choice::at(Server::at(System::Android, address.parse().unwrap()), serial);
    let mut driver = choice.open(&settings, &|_| {}, &|| false).unwrap();
    driver.launch().unwrap();
    driver.send(&Input::Rotate(Orientation::Landscape)).unwrap();
    println!("holding");
    io::stdin().read_to_end(&mut Vec::new()).unwrap();
}

#[test]
fn a_killed_run_frees_the_phone_and_the_next_puts_it_back() {
    if let Ok(job) = env::var(HOLDER) {
        return hold(&job);
    }
    let bench = Bench::new("+not-installed").with_apk();
    let before = bench.state();
    let holder = RefCell::new(start_holder(&bench));
    let named = format!("in use by process {}", holder.borrow().id());
    assert_ne!(bench.state(), before);

    let impatient = Settings { device_timeout: Duration::ZERO, ..bench.settings.clone() };
    let under_nextest = || env::var_os("NEXTEST").is_some();
    let refused = Choice::at(bench.server(), bench.serial()).open(&impatient, &|_| {}, &under_nextest);
    assert_refused(refused, &[&named, "device_timeout"]);

    let said = RefCell::new(Vec::new());
    let kill_when_waiting = |line: String| {
        if line.contains(&named) {
            holder.borrow_mut().kill().unwrap();
        }
        said.borrow_mut().push(line);
    };
    assert_eq!(bench.open_as_real(&kill_when_waiting).unwrap().close(), [""; 0]);
    assert!(!holder.borrow_mut().wait().unwrap().success());
    assert!(said.borrow()[1].starts_with("putting back"), "{said:?}");
    assert_eq!(bench.state(), before);
}

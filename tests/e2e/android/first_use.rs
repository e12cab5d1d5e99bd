//! What Android puts over an app that it has not seen before.

use std::time::Duration;

use kea::Key;
use kea::internal::device::Input;
use kea::internal::screen::start::id;
use kea::internal::settings::AppSource;
use kea_sim::Apk;
use kea_support::suites::Trial;

use super::lab::{Bench, PACKAGE, spec};

const WITHIN: Duration = Duration::from_secs(60);

#[test]
fn the_full_screen_hint_stays_away_for_the_run_only() {
    const SEEN: &str = "secure/immersive_mode_confirmations";
    let bench = Bench::new("+api=29");
    let mut driver = bench.try_open().unwrap();
    driver.shell("settings put global policy_control 'immersive.full=*'", WITHIN).unwrap();
    driver.launch().unwrap();
    assert!(driver.dump().unwrap().shows_app());

    driver.shell("settings delete secure immersive_mode_confirmations", WITHIN).unwrap();
    driver.stop().unwrap();
    driver.launch().unwrap();
    driver.send(&Input::Key(Key::Back)).unwrap();
    assert!(driver.dump().unwrap().has(id("immersive_cling_title")));
    assert_eq!((driver.close(), bench.settings()[SEEN].as_str()), (vec![], ""));
}

#[kea::property]
fn the_app_is_reached(app: &kea::App) {
    assert!(app.screen().shows_app());
}

#[test]
fn a_run_agrees_to_the_prompts_for_an_old_app() {
    let mut bench = Bench::new("+not-installed+api=30");
    let path = bench.folder.path().join("old.apk");
    Apk::of(&spec("")).unwrap().min_sdk(19).target_sdk(22).write(&path).unwrap();
    (bench.settings.app, bench.settings.keep_app) = (Some(AppSource::Files(vec![path])), true);
    assert!(bench.launched().dump().unwrap().has(id("continue_button")));

    let mut trial = Trial::of_module(module_path!(), &[("KEA_COUNT", "5"), ("KEA_RESET", "restart")]);
    trial.settings.app = Some(AppSource::Installed(PACKAGE.to_owned()));
    trial.settings.weights.check = 1.0;
    trial.device = Some(bench.choice());
    assert!(trial.run().passes() > 0);

    let mut driver = bench.try_open().unwrap();
    driver.stop().unwrap();
    driver.launch().unwrap();
    assert!(driver.dump().unwrap().shows_app(), "a warning that was only dismissed comes back");
}

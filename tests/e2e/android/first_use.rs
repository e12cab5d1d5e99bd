//! What Android puts over an app that it has not seen before.

use std::time::Duration;

use kea::Key;
use kea::internal::device::Input;
use kea::internal::screen::start::id;

use super::lab::Bench;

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

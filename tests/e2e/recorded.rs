//! Properties on the recordings of real apps.

use std::path::Path;

use kea::internal::device;
use kea_support::suites::Trial;

mod a2dp_volume {
    use kea::prelude::*;

    #[kea::property(when = |s| s.has(id("ServButton")))]
    fn the_service_can_be_started_or_stopped(app: &App) {
        app.expect(id("ServButton").enabled(true).text_matches("(START|STOP) SERVICE")).to_exist();
    }
}

mod album {
    use kea::prelude::*;

    /// One screen was recorded between a tick and its count, so the numbers themselves may differ.
    #[kea::property(when = |s| s.has(id("rv_content_list")) && s.has(id("btn_preview")))]
    fn the_preview_counts_something_once_a_picture_is_ticked(app: &App) {
        let label = app.find(id("btn_preview")).text();
        let counted: usize = label.replace(|letter: char| !letter.is_ascii_digit(), "").parse().unwrap_or(0);
        assert_eq!(counted > 0, app.find(id("cb_album_check").checked(true)).exists(), "{label}");
    }
}

/// The default policy and `adaptive` each reach at least 80% of the app's reachable screens.
fn is_explored(recording: &str, suite: &str) {
    let corpus = std::env::var("KEA_CORPUS").expect("KEA_CORPUS names the corpus");
    let device = format!("sim:{}", Path::new(&corpus).join("recorded-apps").join(recording).display());
    for (policy, count) in [("random", "5000"), ("adaptive", "1000")] {
        let variables = [("KEA_DEVICE", &*device), ("KEA_POLICY", policy), ("KEA_COUNT", count)];
        let mut trial = Trial::of_module(&format!("{}::{suite}", module_path!()), &variables);
        trial.settings.weights.check = 0.1;
        let choice = device::choose(&trial.settings).unwrap().remove(0);
        let simulator = choice.simulator().cloned().unwrap();
        trial.device = Some(choice);
        let ran = trial.run();
        assert_eq!(ran.failures(), "");
        assert!(ran.passes() > 0, "{policy} completed no check");
        let mut screens = simulator.recorded_screens();
        screens.retain(|screen| screen.package == simulator.package());
        let reached = screens.iter().filter(|screen| screen.visited).count();
        assert!(
            reached * 5 >= screens.len() * 4 && reached > 0,
            "{policy} reached {reached} of {}",
            screens.len()
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a2dp_volume() {
    is_explored("a2dp-volume-api25", "a2dp_volume");
}

#[test]
#[ignore = "needs the corpus"]
fn album() {
    is_explored("album-api24", "album");
}

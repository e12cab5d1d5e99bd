//! A screen that changes after its dump: just before an input, or while its picture is taken.

use kea::internal::settings::{Avoid, EventKind};
use kea::prelude::*;

use crate::app::Quirks;
use crate::{exploring, run};

#[test]
fn a_button_that_turns_risky_after_it_was_chosen_is_not_tapped() {
    for (starts_selling, taps) in [(false, 1), (true, 0)] {
        let mut settings = exploring(1);
        settings.weights.inputs = vec![(EventKind::Click, 1.0), (EventKind::Back, 1e-9)];
        settings.avoid =
            vec![Avoid { widget: Some(id_matches("query|results|badge|title")), activity: None, when: None }];
        let ended = run(&[], Quirks { starts_selling, ..Quirks::default() }, settings);
        assert_eq!(ended.log.matches(r#""text":"Tap "#).count(), taps, "{}", ended.log);
        assert_eq!(ended.result["left_alone"].as_array().unwrap().len(), 1 - taps);
    }
}

#[test]
fn a_screenshot_is_withheld_if_a_secret_came_after_its_dump() {
    secret("now, Ada");
    for starts_selling in [false, true] {
        let ended = run(&[], Quirks { starts_selling, has_pixels: true, ..Quirks::default() }, exploring(1));
        let first_screen = ended.log.lines().find(|line| line.contains("new_screen")).unwrap();
        assert_eq!(first_screen.contains(r#""image":null"#), starts_selling, "{first_screen}");
    }
}

//! No property fails on a correct app, whatever the seed, the screen or the timing.

use std::ops::Range;

use kea_support::planted::APPS;
use kea_support::suites::Trial;

/// Explores the correct variant once for each seed, with the built-in properties too.
fn stays_clean(app: &str, options: &str, seeds: Range<u64>, variables: &[(&str, &str)]) {
    let (mut passes, mut failures) = (0, String::new());
    for seed in seeds {
        let (device, seed) = (format!("sim:{app}+fixed+seed={seed}+{options}"), seed.to_string());
        let variables =
            [&[("KEA_DEVICE", &*device), ("KEA_SEED", &seed), ("KEA_BUILTINS", "all")], variables].concat();
        let mut trial = Trial::of_app(app, &variables);
        trial.until = Box::new(|_, _| true);
        let ran = trial.run();
        passes += ran.passes();
        if ran.findings().next().is_some() {
            failures += &format!("{variables:?}\n{}", ran.failures());
        }
    }
    assert!(failures.is_empty(), "{failures}");
    assert!(passes > 0, "no check of {app}+{options} completed");
}

#[test]
fn on_other_screens_and_versions() {
    for (app, seed) in APPS.into_iter().zip(2..) {
        stays_clean(
            app,
            "size=720x1280+api=24",
            seed..seed + 1,
            &[("KEA_COUNT", "60"), ("KEA_SYSTEM", "android")],
        );
    }
}

#[test]
fn along_the_main_paths() {
    for app in APPS {
        let mut trial =
            Trial::of_app(app, &[("KEA_POLICY", "guided"), ("KEA_COUNT", "70"), ("KEA_SYSTEM", "android")]);
        trial.until = Box::new(|_, _| true);
        let ran = trial.run();
        assert_eq!(ran.failures(), "");
        assert_eq!(ran.warnings().find(|text| text.contains("no longer runs")), None);
    }
}

#[test]
fn with_a_spinner_a_clock_and_lists_that_load_in_two_stages() {
    stays_clean("notes", "phone+spinner+clock+two-stage", 7..8, &[("KEA_COUNT", "12")]);
}

#[test]
#[ignore = "needs minutes"]
fn over_many_seeds_on_instant() {
    stays_clean("notes", "instant", kea_support::seeds::share(8, 100), &[("KEA_COUNT", "100")]);
}

#[test]
#[ignore = "needs a minute"]
fn over_many_seeds_on_slow() {
    for app in APPS {
        let variables = [("KEA_COUNT", "100"), ("KEA_TIMEOUT", "0"), ("KEA_SYSTEM", "android")];
        stays_clean(app, "slow+virtual", kea_support::seeds::share(3, 50), &variables);
    }
}

//! The `jvm` device from end to end, on APKs that are built from `apps/` and on other people's.
//!
//! What the cases expect is what Android's documentation and sources say of a phone. Started by a `Project`, this program
//! is instead a kea test target made of that module's properties.

mod api_demos;
mod apks;
mod components;
mod controls;
mod coverage;
mod driving;
mod lab;
mod lifecycle;
mod other_apps;
mod process;
mod published;
mod refusals;
mod sandbox;
mod stack;
mod terminal;
mod tutorial;
mod verdicts;
mod windows;

use std::path::Path;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Completion, Trial};

/// The named functions as trials, which are ignored since they need a JDK, Maven, bubblewrap and aapt.
#[macro_export]
macro_rules! cases {
    ($($case:ident),* $(,)?) => {
        pub fn cases() -> Vec<libtest_mimic::Trial> {
            vec![$($crate::case(module_path!(), stringify!($case), $case),)*]
        }
    };
}

fn case(module: &'static str, name: &str, body: fn()) -> Trial {
    let run = move || {
        body();
        Ok(())
    };
    Trial::test(format!("{}::{name}", module.trim_start_matches("jvm::")), run).with_ignored_flag(true)
}

/// A trial of somebody else's APK, which stays ignored unless the folder `KEA_APKS` has that file.
fn listed_app_case(name: String, file: &'static str, body: impl FnOnce(&Path) + Send + 'static) -> Trial {
    let run = move || {
        let apk = std::env::var_os("KEA_APKS").map(|folder| Path::new(&folder).join(file));
        let Some(apk) = apk.and_then(|apk| apk.canonicalize().ok()) else {
            return Ok(Completion::ignored_with(format!("needs {file} in the folder KEA_APKS")));
        };
        body(&apk);
        Ok(Completion::Completed)
    };
    Trial::ignorable_test(name, run).with_ignored_flag(true)
}

fn main() -> ExitCode {
    if let Some(exit) = kea_support::program::run_suite_if_asked() {
        return exit;
    }
    // The slowest come first.
    let modules = [
        tutorial::cases,
        published::cases,
        api_demos::cases,
        verdicts::cases,
        driving::cases,
        sandbox::cases,
        refusals::cases,
        process::cases,
        lifecycle::cases,
        stack::cases,
        windows::cases,
        components::cases,
        other_apps::cases,
        controls::cases,
        coverage::cases,
    ];
    libtest_mimic::run(&Arguments::from_args(), modules.iter().flat_map(|cases| cases()).collect())
        .exit_code()
}

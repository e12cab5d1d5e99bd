//! kea's test programs as users run them: arguments in; output, files and an exit code out.
//!
//! This program is both sides. With `SUITE` set it is a kea test target made of that module's properties; without,
//! it runs the cases, which start it so.

mod adaptive;
mod attributes;
mod endings;
mod failures;
mod faults;
mod language;
mod llm;
mod peers;
mod program;
mod selection;
mod verdicts;

#[allow(dead_code, reason = "other tests use the rest")]
#[path = "../e2e/support/adb.rs"]
mod adb;
#[path = "../e2e/support/seeds.rs"]
mod seeds;

use std::process::ExitCode;

use kea::internal::harness::{self, Registration};
use libtest_mimic::{Arguments, Trial};

const SUITE: &str = "HARNESS_TEST_SUITE";

/// The named functions as trials. Those after `ignored:` need more than Rust, or more than a moment.
#[macro_export]
macro_rules! cases {
    ($($case:ident),* $(; ignored: $($slow:ident),*)? $(,)?) => {
        pub fn cases() -> Vec<libtest_mimic::Trial> {
            vec![
                $($crate::case(module_path!(), stringify!($case), $case),)*
                $($($crate::case(module_path!(), stringify!($slow), $slow).with_ignored_flag(true),)*)?
            ]
        }
    };
}

fn case(module: &str, name: &str, body: fn()) -> Trial {
    Trial::test(format!("{}::{name}", module.trim_start_matches("harness::")), move || {
        body();
        Ok(())
    })
}

fn main() -> ExitCode {
    kea_sim::run_stand_in_if_asked();
    if let Ok(suite) = std::env::var(SUITE) {
        let mut registrations = Registration::all();
        registrations.retain(|registration| registration.module_path.ends_with(&format!("::{suite}")));
        return harness::main_of(&registrations, ".", None);
    }
    let modules = [
        adaptive::cases,
        attributes::cases,
        endings::cases,
        failures::cases,
        faults::cases,
        language::cases,
        llm::cases,
        peers::cases,
        selection::cases,
        verdicts::cases,
    ];
    libtest_mimic::run(&Arguments::from_args(), modules.iter().flat_map(|cases| cases()).collect())
        .exit_code()
}

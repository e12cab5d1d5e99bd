//! kea's test programs as users run them: arguments in; output, files and an exit code out.
//!
//! This program is both sides. Started by a `Project`, it is a kea test target made of one module's properties. Else
//! it runs the cases, which start it so.

mod adaptive;
mod attributes;
mod data;
mod endings;
mod failures;
mod faults;
mod guard;
mod language;
mod leaks;
mod llm;
mod peers;
mod selection;
mod verdicts;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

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
    if let Some(exit) = kea_support::program::run_suite_if_asked() {
        return exit;
    }
    let modules = [
        adaptive::cases,
        attributes::cases,
        data::cases,
        endings::cases,
        failures::cases,
        faults::cases,
        guard::cases,
        language::cases,
        leaks::cases,
        llm::cases,
        peers::cases,
        selection::cases,
        verdicts::cases,
    ];
    libtest_mimic::run(&Arguments::from_args(), modules.iter().flat_map(|cases| cases()).collect())
        .exit_code()
}

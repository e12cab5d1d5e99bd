//! The outcomes, in Markdown.

use crate::Options;
use crate::hunt::{Bug, Outcome};

pub fn whole(bugs: &[Bug], outcomes: &[Outcome], options: &Options) -> String {
    let heading = |first: &str| {
        format!(
            "| {first} | {} |\n|---|{}\n",
            options.policies.join(" | "),
            "--:|".repeat(options.policies.len())
        )
    };
    let row = |name: &str, is_in: &dyn Fn(&Bug) -> bool, cell: &dyn Fn(&[&Outcome]) -> String| {
        let of = |policy: &String| {
            outcomes.iter().filter(|it| it.policy == policy && is_in(it.bug)).collect::<Vec<_>>()
        };
        let cells: Vec<String> = options.policies.iter().map(|policy| cell(&of(policy))).collect();
        format!("| {name} | {} |\n", cells.join(" | "))
    };
    let mut out = heading("Events and seconds, for each seed");
    for bug in bugs {
        out += &row(bug.name, &|other| other.name == bug.name, &|runs| {
            let cell = |run: &&Outcome| {
                run.found.map_or("no".to_owned(), |(event, second)| format!("{event}, {second:.0} s"))
            };
            runs.iter().map(cell).collect::<Vec<_>>().join("; ")
        });
    }
    for half in ["tuning", "held-out"].into_iter().filter(|half| bugs.iter().any(|bug| bug.half == *half)) {
        let is_in = |bug: &Bug| bug.half == half;
        out += &format!("\n{}", heading(half));
        out += &row("Found", &is_in, &|runs| {
            format!("{} of {}", runs.iter().filter(|it| it.found.is_some()).count(), runs.len())
        });
        out += &row("Median events", &is_in, &|runs| median(runs, |it| it.found.map(|(event, _)| event)));
        out += &row("Median seconds", &is_in, &|runs| median(runs, |it| it.found.map(|(_, second)| second)));
        out += &row("Median inputs a second", &is_in, &|runs| median(runs, |it| Some(it.inputs_a_second)));
        if !options.until_found {
            out += &row("Mean share of methods", &is_in, &|runs| {
                let shares: Vec<f64> = runs.iter().filter_map(|it| it.covered_share).collect();
                format!("{:.1}%", 100.0 * shares.iter().sum::<f64>() / shares.len() as f64)
            });
        }
    }
    out
}

/// A bug that was not found counts as the latest.
fn median(runs: &[&Outcome], of: impl Fn(&Outcome) -> Option<f64>) -> String {
    let mut values: Vec<f64> = runs.iter().map(|run| of(run).unwrap_or(f64::INFINITY)).collect();
    values.sort_by(f64::total_cmp);
    let middle = values.get(values.len() / 2).filter(|middle| middle.is_finite());
    middle.map_or("not found".to_owned(), |middle| format!("{middle:.0}"))
}

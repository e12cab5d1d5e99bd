//! The figures, as Markdown tables.

use std::collections::BTreeMap;

use crate::{Contender, TARGET_EVENTS};
use kea_support::planted::{self, Bug};

/// For each contender and bug, the event at which each seed found it.
pub type Results = BTreeMap<(&'static str, &'static str), Vec<Option<u64>>>;

/// `None` if the middle run never found its bug.
fn median(mut finds: Vec<Option<u64>>) -> Option<u64> {
    finds.sort_by_key(|event| event.unwrap_or(u64::MAX));
    let (low, high) = (finds[(finds.len() - 1) / 2]?, finds[finds.len() / 2]?);
    Some((low + high).div_ceil(2))
}

fn median_text(finds: &[Option<u64>], contender: &Contender) -> String {
    median(finds.to_vec()).map_or(format!(">{}", contender.events), |events| events.to_string())
}

fn share(finds: &[Option<u64>], within: u64) -> String {
    let found = finds.iter().flatten().filter(|event| **event <= within).count();
    format!("{:.1}%", 100.0 * found as f64 / finds.len() as f64).replace(".0%", "%")
}

pub fn print_row(first: &str, cells: impl IntoIterator<Item = String>) {
    println!("| {first} | {} |", cells.into_iter().collect::<Vec<_>>().join(" | "));
}

pub fn print_head(first: &str, others: Vec<String>) {
    println!();
    print_row(first, others.clone());
    println!("|---|{}", "--:|".repeat(others.len()));
}

pub fn print_bugs(bugs: &[&'static Bug], contenders: &[Contender], results: &Results) {
    let names = || contenders.iter().map(|contender| contender.name.to_owned());
    print_head("Median events (share found)", ["Steps".to_owned()].into_iter().chain(names()).collect());
    for bug in bugs {
        let cells = contenders.iter().map(|contender| {
            let finds = &results[&(contender.name, bug.name)];
            let missed_some = finds.contains(&None).then(|| format!(" ({})", share(finds, u64::MAX)));
            median_text(finds, contender) + &missed_some.unwrap_or_default()
        });
        print_row(&format!("{} {}", bug.app, bug.name), [bug.minimum().to_string()].into_iter().chain(cells));
    }
    let (held_out, tuned): (Vec<&Bug>, Vec<&Bug>) = bugs.iter().partition(|bug| bug.app == planted::HELD_OUT);
    for (title, bugs) in [("Apps used in tuning", tuned), ("Held-out app", held_out)] {
        if !bugs.is_empty() {
            print_head(title, names().collect());
            print_totals(&bugs, contenders, results);
        }
    }
}

fn print_totals(bugs: &[&Bug], contenders: &[Contender], results: &Results) {
    let row = |title: &str, counts: fn(&Bug) -> bool, cell: fn(&[Option<u64>], &Contender) -> String| {
        let bugs: Vec<_> = bugs.iter().filter(|bug| counts(bug)).collect();
        let cells = contenders.iter().map(|contender| {
            let finds = bugs.iter().flat_map(|bug| results[&(contender.name, bug.name)].clone());
            cell(&finds.collect::<Vec<_>>(), contender)
        });
        if !bugs.is_empty() {
            print_row(&title.replace('#', &bugs.len().to_string()), cells);
        }
    };
    row("Found within 2,000 events, of # bugs", |_| true, |finds, _| share(finds, TARGET_EVENTS));
    row("Found within 300, of # with a main path", |bug| bug.has_main_path, |finds, _| share(finds, 300));
    row("Median events, all # bugs", |_| true, median_text);
    row("Median events, # deep bugs", Bug::is_deep, median_text);
}

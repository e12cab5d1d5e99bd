//! The outcomes, in Markdown.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::smoke::Outcome;

const HEADING: &str = "| App | Events | Screens | Activities | Inputs/s | Crashes | Unsupported | Needs, or the refusal |\n\
    |---|--:|--:|--:|--:|---|--:|---|\n";
const LONGEST_TEXT: usize = 160;
const FEW_UNSUPPORTED: f64 = 0.05;

pub fn whole(outcomes: &[Outcome], events: u64) -> String {
    let rows: String = outcomes.iter().map(|outcome| row(outcome) + "\n").collect();
    let ran = || outcomes.iter().filter(|it| it.error.is_none() && count(&it.result, "events") >= events);
    format!(
        "{HEADING}{rows}\n{} of {} apps ran {events} events, and {} of those had under {}% of them unsupported.\n",
        ran().count(),
        outcomes.len(),
        ran().filter(|it| unsupported_share(&it.result) < FEW_UNSUPPORTED).count(),
        FEW_UNSUPPORTED * 100.0
    )
}

pub fn row(Outcome { app, result, error }: &Outcome) -> String {
    let events = count(result, "events");
    let mut remarks = if events == 0 { Vec::new() } else { needs(result) };
    let ending = if events == 0 { "Refused" } else { "Cut short" };
    remarks.extend(error.iter().map(|why| format!("**{ending}:** {}", cell(why, 2 * LONGEST_TEXT))));
    let seconds = result["explore_seconds"].as_f64().unwrap_or_default();
    let measured = |text: String| if events == 0 { String::new() } else { text };
    let cells = [
        cell(app, LONGEST_TEXT),
        events.to_string(),
        measured(count(result, "screens").to_string()),
        measured(format!("{}/{}", count(result, "activities_reached"), count(result, "activities_declared"))),
        measured(format!("{:.1}", count(result, "inputs") as f64 / seconds)),
        crashes(result).join("<br>"),
        measured(format!("{:.1}%", unsupported_share(result) * 100.0)),
        remarks.join("<br>"),
    ];
    format!("| {} |", cells.join(" | "))
}

fn count(result: &Value, field: &str) -> u64 {
    result[field].as_u64().unwrap_or_default()
}

fn items<'a>(value: &'a Value, field: &str) -> impl Iterator<Item = &'a Value> {
    value[field].as_array().into_iter().flatten()
}

fn unsupported_share(result: &Value) -> f64 {
    count(result, "unsupported_events") as f64 / count(result, "events").max(1) as f64
}

fn crashes(result: &Value) -> Vec<String> {
    let watches = items(result, "properties").filter(|test| test["kind"] == "watch");
    let messages = watches.flat_map(|test| items(test, "failures")).filter_map(|it| it["message"].as_str());
    // The message begins with the app's package.
    messages
        .map(|message| cell(message.split_once(": ").map_or(message, |(_, rest)| rest), LONGEST_TEXT))
        .collect()
}

fn needs(result: &Value) -> Vec<String> {
    let mut counts: BTreeMap<&str, u64> = BTreeMap::new();
    for unsupported in items(result, "unsupported") {
        *counts.entry(unsupported["need"].as_str().unwrap_or_default()).or_default() +=
            count(unsupported, "count");
    }
    counts.into_iter().map(|(need, times)| format!("{} ×{times}", cell(need, LONGEST_TEXT))).collect()
}

/// One line, in which nothing is Markdown or HTML.
fn cell(text: &str, most_chars: usize) -> String {
    let mut shown = String::new();
    for (position, c) in text.chars().enumerate() {
        match c {
            _ if position == most_chars => return shown + "…",
            '\\' | '|' | '<' | '&' | '*' | '_' | '`' | '[' | '$' | '~' => shown.extend(['\\', c]),
            _ if c.is_control() => shown.push(' '),
            _ => shown.push(c),
        }
    }
    shown
}

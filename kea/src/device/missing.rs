//! An app that is not on the device.

use super::Fault;

const MOST_SUGGESTIONS: usize = 3;
const LEAST_LIKENESS: f64 = 0.7;

pub fn unknown_app(name: &str, installed: &[String], serial: &str) -> Fault {
    let wanted = name.to_lowercase();
    // Edit distance, since a measure that favours a common prefix would suggest every `com.android.*`.
    let likeness = |known: &str| {
        let known = known.to_lowercase();
        let floor = if known.contains(&wanted) { LEAST_LIKENESS } else { 0.0 };
        strsim::normalized_damerau_levenshtein(&known, &wanted).max(floor)
    };
    let mut near: Vec<_> = installed.iter().map(|known| (likeness(known), known.as_str())).collect();
    near.retain(|(likeness, _)| *likeness >= LEAST_LIKENESS);
    near.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    let near: Vec<_> = near.iter().take(MOST_SUGGESTIONS).map(|(_, known)| *known).collect();
    let hint = if near.is_empty() { String::new() } else { format!(" Did you mean {}?", near.join(" or ")) };
    Fault::Fatal(format!(
        "the package {name} is not installed on device {serial}.{hint} Install it, or set `app_path` to the app's file"
    ))
}

//! The user's properties, on the screen as it is.

use crate::engine::worker::Worker;
use crate::property::Body;
use crate::screen::{Label, Screen, missed_during, nearest};
use crate::settings;

/// The position of the one name that is `wanted`, or that has it as a part. `kind` says what they are the names of.
pub fn position_of(wanted: &str, names: &[&str], kind: &str) -> Result<usize, String> {
    let is_whole = |name: &&str| *name == wanted || name.ends_with(&format!("::{wanted}"));
    let having =
        |fits: &dyn Fn(&&str) -> bool| (0..names.len()).filter(|it| fits(&names[*it])).collect::<Vec<_>>();
    let whole = having(&is_whole);
    match &(if whole.is_empty() { having(&|name| name.contains(wanted)) } else { whole })[..] {
        [only] => Ok(*only),
        [] if names.is_empty() => Err(format!("there is no {kind} yet")),
        [] => {
            let near: Vec<&str> =
                settings::nearest(wanted, names.iter().copied()).iter().take(3).map(|it| it.0).collect();
            Err(format!("no {kind} is named `{wanted}`; the nearest: {}", near.join(", ")))
        }
        several => {
            let several: Vec<&str> = several.iter().map(|it| names[*it]).collect();
            Err(format!("`{wanted}` fits more than one {kind}: {}", several.join(", ")))
        }
    }
}

/// Why a property does not apply. One whose precondition panics does, so that its check reports the panic.
pub fn unmet_clause(worker: &Worker, test: usize, screen: &Screen) -> Option<String> {
    let clauses = worker.run.suite.tests[test].property()?.when.clauses;
    if !screen.shows_app() {
        return Some("the app is not in front".to_owned());
    }
    let mut holding = None;
    let missed = missed_during(|| holding = worker.executor.predicates().clauses_holding(test, screen).ok());
    let (clause, number) = (clauses.get(holding?)?, holding? + 1);
    let labels = || screen.content().flat_map(Label::all_of);
    let near = missed.last().map(|missed| nearest(missed, labels())).filter(|near| !near.is_empty());
    let near =
        near.map(|near| format!("; the nearest on this screen: {}", near.join(", "))).unwrap_or_default();
    Some(format!("clause {number} of {}, `{clause}`, is false{near}", clauses.len()))
}

/// A line for each test.
pub fn list(worker: &Worker, screen: &Screen) -> String {
    let lines = worker.run.suite.tests.iter().enumerate().map(|(test, declared)| {
        let state = match declared.body {
            Body::Property(_) => unmet_clause(worker, test, screen).unwrap_or("applies here".to_owned()),
            _ => "checked after every step".to_owned(),
        };
        format!("{}: {state}", declared.name)
    });
    lines.collect::<Vec<_>>().join("\n")
}

//! Telling a failure so that a person or a script can repeat it.

use super::replay::Replay;
use crate::app::{Record, Refutation, Wanted};
use crate::engine::outcome::{Failure, Nature, Performed};
use crate::engine::worker::Worker;
use crate::property::Body;
use crate::screen::{Node, Screen};
use crate::trace::{Ending, Landmark, Passage, Walkthrough, secrets};

/// A saved failure is committed, and the top of a stack is what tells the fault.
const MOST_STACK_LINES: usize = 200;
const NOT_THERE: &str = "it is not there";

pub fn passage(performed: &Performed) -> Passage {
    Passage::new(&performed.taken.step, Record::instructions(&performed.records))
}

pub fn walkthrough(worker: &Worker, steps: Vec<Passage>, ending: Ending) -> Walkthrough {
    let (info, setup) = (&worker.info, worker.executor.setup.clone().unwrap_or_default());
    Walkthrough {
        app_version: info.app_version.clone(),
        model: info.model.clone(),
        system: info.system.clone(),
        permissions: setup.permissions,
        setup: setup.instructions,
        steps,
        ending,
    }
}

pub fn of_replay(worker: &Worker, replay: &Replay, failure: &Failure) -> Walkthrough {
    let last = replay.performed.last().map(|(_, performed)| &performed.records[..]).unwrap_or_default();
    let steps = replay.performed.iter().map(|(_, performed)| passage(performed)).collect();
    walkthrough(worker, steps, ending(worker, failure, last, &replay.end().screen))
}

/// `records` are those of the last step, which ended on `screen`.
pub fn ending(worker: &Worker, failure: &Failure, records: &[Record], screen: &Screen) -> Ending {
    let test = &worker.run.suite.tests[failure.origin.test];
    if failure.nature == Nature::Crash {
        let what = if matches!(test.body, Body::NoAnr) { "stops responding" } else { "crashes" };
        let own_process = format!("{}: ", worker.info.app);
        let cause = failure.message.strip_prefix(&own_process).unwrap_or(&failure.message);
        let stack = failure.stack.iter().flat_map(|stack| stack.lines()).take(MOST_STACK_LINES);
        return Ending {
            expected: "The app goes on working.".to_owned(),
            got: format!("It {what}: {cause}"),
            crashed: true,
            stack: stack.collect::<Vec<_>>().join("\n"),
            ..Ending::default()
        };
    }
    // An invariant may fail beside a check that has failed too.
    let own = if test.property().is_some() { records } else { &[] };
    let faulted =
        own.iter().rev().find_map(|it| if let Record::Faulted(node) = it { Some(node) } else { None });
    let as_it_was = |node: Option<&Node>| {
        node.and_then(Landmark::as_shown).map_or(Landmark::all_on(screen), |it| vec![it])
    };
    let Some(Record::Refuted(refutation)) = own.last() else {
        let rule = Ending::rule_of(&test.name);
        let (expected, got) =
            (format!("The rule \"{rule}\" holds."), authors_words(&failure.message).to_owned());
        return Ending { expected, got, wrong: as_it_was(faulted), ..Ending::default() };
    };
    let landmark = Landmark::of_selector(&refutation.selector);
    let field = faulted.filter(|node| node.is_editable()).map(Landmark::bare);
    let (right, wrong) = match &refutation.wanted {
        Wanted::Presence => (landmark, None),
        Wanted::Text(text) => {
            (landmark.filter(|it| it.text.is_empty()).or(field).and_then(|it| it.showing(text)), faulted)
        }
        Wanted::Count { .. } => (None, None),
        Wanted::Change => (None, faulted),
    };
    let [expected, got] = in_words(refutation, faulted).map(|words| sentence(&words));
    let wrong = if right.is_some() { Vec::new() } else { as_it_was(wrong) };
    Ending { expected, got, right, wrong, ..Ending::default() }
}

/// Without what `assert_eq!` puts around them.
fn authors_words(message: &str) -> &str {
    let own = message.strip_prefix("assertion `left").and_then(|rest| rest.split_once("right` failed: "));
    own.and_then(|(_, rest)| rest.split("\n  left: ").next()).unwrap_or(message)
}

/// What was expected and what was found, with no selector where words will do. `found_node` is its first match.
fn in_words(refutation: &Refutation, found_node: Option<&Node>) -> [String; 2] {
    let Refutation { selector, claim, found, wanted } = refutation;
    let (should, claim) = match claim.strip_prefix("not ") {
        Some(claim) => ("should not", claim),
        None => ("should", claim.as_str()),
    };
    let claim = claim.strip_prefix("to ").unwrap_or(claim);
    let described = selector.label().map_or_else(|| selector.in_words(), |label| format!("{label:?}"));
    let times = |count: usize| if count == 1 { "once".to_owned() } else { format!("{count} times") };
    match (wanted, found_node) {
        (Wanted::Count { expected, found }, _) => {
            [format!("{described} {should} show {}", times(*expected)), format!("it shows {}", times(*found))]
        }
        (Wanted::Presence, _) => [format!("{described} should be on the screen"), NOT_THERE.to_owned()],
        (_, None) => [format!("{described} {should} {claim}"), NOT_THERE.to_owned()],
        (Wanted::Text(text), Some(node)) if !node.is_editable() && !node.text().is_empty() => {
            let shown = node.in_words(secrets::mask);
            [
                format!("the screen should show {text:?} in place of {shown}"),
                format!("it shows {:?}", node.text()),
            ]
        }
        (_, Some(node)) => {
            let found = if found == "it has \"\"" { "it is empty" } else { found };
            [format!("{} {should} {claim}", node.in_words(secrets::mask)), found.to_owned()]
        }
    }
}

fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    format!("{}{}.", letters.next().unwrap_or_default().to_uppercase(), letters.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::sketch::sketch;
    use crate::screen::start::{class, id, text};

    #[test]
    fn an_assertion_is_told_in_its_authors_words() {
        let message = "assertion `left == right` failed: it is queued twice\n  left: 2\n right: 1";
        assert_eq!([message, "plain"].map(authors_words), ["it is queued twice", "plain"]);
    }

    #[test]
    fn a_failed_expectation_is_told_without_its_selector() {
        let screen = sketch("Frame\n  Text #count '2_tags'\n  Field editable @Title");
        let told = |selector: crate::Selector, claim: &str, found: &str, wanted| {
            let node = screen.find(&selector);
            let refutation = Refutation { selector, claim: claim.into(), found: found.into(), wanted };
            in_words(&refutation, node.as_ref()).map(|words| sentence(&words)).join(" ")
        };
        assert_eq!(
            told(
                id("count"),
                "to have the text \"3 tags\"",
                "it has \"2 tags\"",
                Wanted::Text("3 tags".into())
            ),
            r#"The screen should show "3 tags" in place of "2 tags". It shows "2 tags"."#
        );
        assert_eq!(
            told(class("Field").nth(0), "to keep the text \"a\"", "it has \"\"", Wanted::Text("a".into())),
            r#"The field "Title" should keep the text "a". It is empty."#
        );
        let count = Wanted::Count { expected: 1, found: 0 };
        assert_eq!(
            told(id("item").text("Tea").checked(true), "to match 1 widget", "it matches 0", count),
            r#""Tea", checked, should show once. It shows 0 times."#
        );
        assert_eq!(
            told(id("hits").child(text("Tea")), "to exist", "it is not on screen", Wanted::Presence),
            r#""Tea" should be on the screen. It is not there."#
        );
        assert_eq!(
            told(id("hit_list"), "to exist", "it is not on screen; nearest: id(\"hits\")", Wanted::Presence),
            r#"The widget with the id "hit_list" should be on the screen. It is not there."#
        );
    }
}

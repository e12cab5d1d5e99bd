//! Fitting a step to a screen that the cutting of earlier steps has changed.

use super::Link;
use crate::screen::outline::look_alike;
use crate::screen::place::Place;
use crate::screen::{Node, Screen};
use crate::trace::Step;

/// The step to take on `screen` in place of `link`, or none. Any failure that this leads to is still a real one.
pub fn adapt(link: &Link, screen: &Screen) -> Option<Step> {
    let Step::Act(action) = &link.step else { return Some(link.step.clone()) };
    let Some(target) = action.target() else {
        // A Back that would lead to where the app already is would now lead out of it.
        let has_arrived = link.from != link.to && Place::of(screen) == link.to;
        return (!has_arrived).then(|| link.step.clone());
    };
    let matches = screen.all(target);
    let may_move = matches.len() != 1 && look_alike(&link.before, screen);
    let named = if may_move { link.before.find(target) } else { None };
    let Some(named) = named else { return (!matches.is_empty()).then(|| link.step.clone()) };
    // The row that it named is gone with the steps that made it, or is no longer the only one.
    let is_alike =
        |node: &Node| shape(node) == shape(&named) && node.is_enabled() && node.exposed().is_some();
    let others = screen.nodes().filter(is_alike).enumerate();
    let (_, other) = others.min_by_key(|(rank, node)| (words_missing(&named, node), *rank))?;
    Some(Step::Act(action.with_target(other.selector())))
}

fn shape(node: &Node) -> (&str, &str, usize, bool) {
    (node.id(), node.class(), node.depth(), node.is_clickable())
}

/// How much of what `named` and its parent say is not said by `other` and its parent, the former counting first.
fn words_missing(named: &Node, other: &Node) -> (usize, usize) {
    let words = |node: Node| -> Vec<String> {
        let within = std::iter::once(node.clone()).chain(node.descendants());
        within.flat_map(|inner| [inner.text().to_owned(), inner.desc().to_owned()]).collect()
    };
    let missing = |named: Option<Node>, other: Option<Node>| {
        let said = other.map(words).unwrap_or_default();
        named.map(words).unwrap_or_default().iter().filter(|word| !said.contains(word)).count()
    };
    (missing(Some(named.clone()), Some(other.clone())), missing(named.parent(), other.parent()))
}

//! Fitting a step to a screen that the cutting of earlier steps has changed.

use super::Link;
use crate::engine::place::Place;
use crate::screen::{Node, Screen};
use crate::trace::Step;

/// The step to take on `screen` in place of `link`, or none. Any failure that this leads to is still a real one.
pub fn adapt(link: &Link, screen: &Screen) -> Option<Step> {
    let Step::Act(action) = &link.step else { return Some(link.step.clone()) };
    let here = Place::of(screen);
    let Some(target) = action.target() else {
        // A Back that would lead to where the app already is would now lead out of it.
        let has_arrived = link.from != link.to && here == link.to;
        return (!has_arrived).then(|| link.step.clone());
    };
    if screen.has(target) {
        return Some(link.step.clone());
    }
    // The row that it named is gone with the steps that made it, and another row may do as well.
    let named = link.before.find(target).filter(|_| here.is_some() && here == link.from)?;
    let is_alike =
        |node: &Node| (node.id(), node.class(), node.depth()) == (named.id(), named.class(), named.depth());
    let other = screen.nodes().find(|node| is_alike(node) && node.exposed().is_some())?;
    Some(Step::Act(action.with_target(other.selector())))
}

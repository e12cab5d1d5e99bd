//! The `avoid` setting: what the explorer never touches.

use crate::screen::{Node, Screen};
use crate::settings::{Avoid, EventKind};

/// The rules as they apply to one screen.
#[derive(Default)]
pub struct Avoided {
    widgets: Vec<Node>,
    /// The whole activity is avoided.
    pub is_everything: bool,
    /// The positions of the rules that matched.
    pub rules: Vec<usize>,
}

impl Avoided {
    pub fn on(screen: &Screen, activity: Option<&str>, rules: &[Avoid]) -> Self {
        let mut avoided = Self::default();
        for (position, rule) in rules.iter().enumerate() {
            let is_there =
                rule.activity.as_ref().is_none_or(|name| activity.is_some_and(|full| is_named(full, name)));
            if !is_there || rule.when.as_ref().is_some_and(|when| !screen.has(when)) {
                continue;
            }
            let widgets = rule.widget.as_ref().map(|widget| screen.all(widget));
            if widgets.as_ref().is_none_or(|widgets| !widgets.is_empty()) {
                avoided.rules.push(position);
            }
            avoided.is_everything |= widgets.is_none();
            avoided.widgets.extend(widgets.unwrap_or_default());
        }
        avoided
    }

    /// Whether this input on `node` would reach an avoided widget: one around it, its label, or one under the finger.
    pub fn forbids(&self, node: &Node, kind: EventKind) -> bool {
        let takes_touches = |node: &Node| node.is_clickable() || node.is_long_clickable();
        self.is_everything
            || self.widgets.iter().any(|avoided| {
                if avoided.subtree().contains(&node.position()) {
                    return true;
                }
                if kind == EventKind::Swipe && node.is_scrollable() {
                    return false;
                }
                let mut between =
                    std::iter::once(avoided.clone()).chain(avoided.ancestors()).take_while(|n| n != node);
                let is_its_label =
                    node.subtree().contains(&avoided.position()) && !between.any(|n| takes_touches(&n));
                is_its_label || node.tap_point().is_some_and(|point| avoided.bounds().contains(point))
            })
    }
}

fn is_named(activity: &str, name: &str) -> bool {
    let rest = activity.strip_suffix(name.rsplit('/').next().unwrap_or(name).trim_start_matches('.'));
    rest.is_some_and(|rest| rest.is_empty() || rest.ends_with(['.', '/', '$']))
}

pub fn describe(rule: &Avoid) -> String {
    let parts = [
        rule.widget.as_ref().map(ToString::to_string),
        rule.activity.as_ref().map(|name| format!("activity {name}")),
        rule.when.as_ref().map(|when| format!("when {when}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::sketch::sketch;
    use crate::screen::start::{clickable, id, text};

    fn touchable(rule: Avoid, activity: &str) -> Vec<String> {
        let screen = sketch(
            "Frame [0,0][100,300]
               Row #account clickable [0,0][100,100]
                 Text 'Log_out' [0,0][20,20]
               Box #ads [0,100][100,200]
                 Button #buy clickable [0,100][100,200]
               Button #save clickable [0,200][100,300]",
        );
        let avoided = Avoided::on(&screen, Some(activity), &[rule]);
        let allowed =
            screen.all(clickable(true)).into_iter().filter(|node| !avoided.forbids(node, EventKind::Click));
        allowed.map(|node| node.id().to_owned()).collect()
    }

    #[test]
    fn a_rule_covers_a_subtree_and_the_row_of_a_label() {
        let rule = |widget| Avoid { widget: Some(widget), activity: None, when: None };
        assert_eq!(touchable(rule(text("Log out")), "a.Main"), ["buy", "save"]);
        assert_eq!(touchable(rule(id("ads")), "a.Main"), ["account", "save"]);
    }

    #[test]
    fn a_rule_applies_only_where_it_says() {
        let in_pay = Avoid { widget: None, activity: Some("Pay".into()), when: None };
        assert_eq!(touchable(in_pay.clone(), "a.Pay"), [""; 0]);
        assert_eq!(touchable(in_pay, "a.RePay").len(), 3);
        let elsewhere = Avoid { widget: Some(id("save")), activity: None, when: Some(text("Checkout")) };
        assert_eq!(touchable(elsewhere, "a.Main").len(), 3);
    }
}

//! The `avoid` setting: what kea never touches of its own accord.

use crate::screen::place::is_list;
use crate::screen::{Bounds, Node, Point, Screen};
use crate::settings::Avoid;

/// The display's longer side holds at least this many rows. What is taller is a page.
const FEWEST_ROWS: i32 = 4;

/// The rules as they apply to one screen. A rule is named by its position.
#[derive(Default)]
pub struct Avoided {
    widgets: Vec<(usize, Node)>,
    /// The rows, and the switches, that those are the labels of.
    rows: Vec<(usize, Node)>,
    /// The rule that avoids the whole activity.
    pub everything: Option<usize>,
    /// Those that matched.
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
            avoided.everything = avoided.everything.or(widgets.is_none().then_some(position));
            for widget in widgets.unwrap_or_default() {
                avoided.rows.extend(row_of(&widget).into_iter().map(|row| (position, row)));
                avoided.widgets.push((position, widget));
            }
        }
        avoided
    }

    /// The rule that names `node` or something around it.
    pub fn rule_around(&self, node: &Node) -> Option<usize> {
        let mut all = self.widgets.iter().chain(&self.rows);
        self.everything.or_else(|| Some(all.find(|(_, it)| it.subtree().contains(&node.position()))?.0))
    }

    /// The same, or one that names its label. A page that takes touches has no label.
    pub fn rule_against(&self, node: &Node) -> Option<usize> {
        let is_its_label = |avoided: &Node| avoided.is_label_of(node) && !is_page(node);
        self.rule_around(node).or_else(|| Some(self.widgets.iter().find(|(_, it)| is_its_label(it))?.0))
    }

    /// The rule that names a widget at this point of the window of `touched`.
    pub fn rule_at(&self, point: Point, touched: &Node) -> Option<usize> {
        let is_there = |it: &Node| it.bounds().contains(point) && it.window() == touched.window();
        Some(self.widgets.iter().find(|(_, it)| is_there(it))?.0)
    }

    pub fn areas(&self) -> impl Iterator<Item = Bounds> {
        self.widgets.iter().chain(&self.rows).map(|(_, it)| it.bounds())
    }
}

/// What a label stands for: its row, or else the switches beside it. A button stands for itself.
fn row_of(label: &Node) -> Vec<Node> {
    if label.takes_touches() {
        return Vec::new();
    }
    let around = || label.ancestors().take_while(|it| !is_list(it) && !is_tall(it));
    let holds_rows = |list: Node| is_list(&list) && !list.class().contains("Scroll");
    if let Some(row) = around().find(|it| it.takes_touches() || it.parent().is_some_and(holds_rows)) {
        return vec![row];
    }
    let is_level =
        |it: &Node| it.bounds().top < label.bounds().bottom && label.bounds().top < it.bounds().bottom;
    let Some(group) = label.ancestors().take(2).last() else { return Vec::new() };
    group.descendants().filter(|it| it.is_checkable() && is_level(it)).collect()
}

fn is_tall(node: &Node) -> bool {
    let display = node.screen().bounds();
    node.bounds().height() * FEWEST_ROWS > display.width().max(display.height())
}

fn is_page(node: &Node) -> bool {
    node.bounds().area() * 4 >= node.screen().bounds().area() * 3
        && node.parent().is_none_or(|it| !is_list(&it))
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
            screen.all(clickable(true)).into_iter().filter(|node| avoided.rule_against(node).is_none());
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

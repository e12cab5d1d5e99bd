//! What fields and switches hold, before and after something has disturbed the app.

use crate::app::{Refutation, Wanted};
use crate::screen::outline::shows_popup;
use crate::screen::place::Place;
use crate::screen::{Node, Screen, Selector};

/// One widget on both screens.
pub struct Kept {
    pub name: Selector,
    pub before: Node,
    pub after: Node,
}

/// Apps may clear a password on purpose.
pub fn holds_state(node: &Node) -> bool {
    let is_filled = node.is_editable() && !node.is_password() && !node.text().is_empty();
    (is_filled || node.is_checkable()) && !node.window().kind.is_overlay()
}

/// A widget that is no longer there decides nothing: menus close, and lists scroll. Nor does another one that has
/// come to fit its selector.
pub fn in_both(before: &Screen, after: &Screen) -> Vec<Kept> {
    if !after.shows_app() || shows_popup(before) != shows_popup(after) {
        return Vec::new();
    }
    let is_same_place = Place::of(before) == Place::of(after);
    let kept = before.nodes().filter(holds_state).filter_map(|old| {
        let name = old.selector();
        let new = after.find(&name)?;
        let keeps_position = is_same_place && !old.ancestors().any(|outer| outer.is_scrollable());
        let is_same = old.is_editable() == new.is_editable() && (keeps_position || !name.counts_positions());
        is_same.then_some(Kept { name, before: old, after: new })
    });
    kept.collect()
}

impl Kept {
    pub fn states(&self) -> [String; 2] {
        [&self.before, &self.after].map(|node| match (node.is_editable(), node.is_checked()) {
            (true, _) => format!("{:?}", node.text()),
            (false, true) => "checked".to_owned(),
            (false, false) => "unchecked".to_owned(),
        })
    }

    pub fn has_changed(&self) -> bool {
        let [before, after] = self.states();
        before != after
    }

    pub fn refutation(&self) -> Refutation {
        let [before, after] = self.states();
        let (claim, found, wanted) = if self.before.is_editable() {
            let wanted = Wanted::Text(self.before.text().to_owned());
            (format!("to keep the text {before}"), format!("it has {after}"), wanted)
        } else {
            (format!("to stay {before}"), format!("it is {after}"), Wanted::Change)
        };
        Refutation { selector: self.name.clone(), claim, found, wanted }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::sketch::sketch;

    #[test]
    fn only_the_same_widget_can_lose_its_state() {
        let changed = |before: &str, after: &str| {
            in_both(&sketch(before), &sketch(after)).iter().filter(|kept| kept.has_changed()).count()
        };
        let (page, popup) = ("Frame [0,0][1000,2000]", "Frame [100,500][600,900]");
        let on = |window: &str, widgets: &str| format!("{window}{}", widgets.replace('|', "\n  "));
        let (ticked, unticked) = ("|Text #text1 checkable checked", "|Text #text1 checkable");
        assert_eq!(changed(&on(page, ticked), &on(page, unticked)), 1);
        assert_eq!(changed(&on(page, "|Field #f editable 'a'"), &on(page, "|Field #f editable")), 1);
        // A drop-down list has closed, and its button has the id of its rows.
        assert_eq!(changed(&on(popup, ticked), &on(page, unticked)), 0);
        // One dialog has closed, and the one beneath it has another widget at that position.
        let picker = on(popup, "|View|View checkable checked");
        assert_eq!(changed(&picker, &on(popup, "|View|View|Button #add")), 0);
        assert_eq!(changed(&picker, &on(popup, "|View|View checkable")), 1);
    }
}

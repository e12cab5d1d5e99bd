//! The `allow` setting: which widgets a selector in it stands for, and the selector that allows a control.

use crate::screen::start::{class, desc, text};
use crate::screen::{Node, Selector, risk};

const LONGEST_LABEL: usize = 80;

/// Whether allowing `named` allows touching `node`. A row does not stand for its own buttons, and a plain container does.
pub fn stands_for(named: &Node, node: &Node) -> bool {
    named.is_label_of(node)
        || node.is_label_of(named)
        || !named.takes_touches() && named.subtree().contains(&node.position())
}

/// A selector for this control that allows little else, on this screen or on any other.
pub fn selector_for(control: &Node) -> Selector {
    let within = std::iter::once(control.clone()).chain(control.descendants());
    let labels: Vec<(String, Selector)> =
        within.filter(|it| it.is_label_of(control)).flat_map(|it| labels_of(&it)).collect();
    if let Some((_, risky)) = labels.iter().find(|(words, _)| risk::of_label(words).is_some()) {
        return risky.clone();
    }
    // Every dialog has an OK, and the same id for it.
    let is_in_a_dialog = control.window().bounds.area() < control.screen().bounds().area() * 3 / 4;
    let in_its_dialog = control.ancestors().last().filter(|_| is_in_a_dialog).and_then(|root| {
        let (_, title) =
            root.descendants().filter(|it| !it.takes_touches()).flat_map(|it| labels_of(&it)).next()?;
        let (_, own) = labels.first().filter(|(_, own)| *own != title)?;
        Some(class(root.widget().short_class()).containing(title).child(own))
    });
    let own = control.selector();
    let by_label = labels.first().filter(|_| own.counts_positions()).map(|(_, label)| label.clone());
    in_its_dialog.or(by_label).unwrap_or(own)
}

fn labels_of(node: &Node) -> Vec<(String, Selector)> {
    let shown = if node.is_editable() { "" } else { node.text() };
    let labels = [(shown, text(shown)), (node.desc(), desc(node.desc()))].into_iter();
    let usable = labels.filter(|(words, _)| (1..=LONGEST_LABEL).contains(&words.chars().count()));
    usable.map(|(words, selector)| (words.to_owned(), selector)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::sketch::sketch;
    use crate::screen::start::id;

    #[test]
    fn the_selector_for_a_control_allows_no_namesake() {
        let dialog =
            |title: &str| sketch(&format!("Frame\n  Text '{title}'\n  Button #button1 clickable 'OK'"));
        let selector = selector_for(&dialog("Sign_out?").find(id("button1")).unwrap());
        assert_eq!(["Sign_out?", "Delete_account?"].map(|title| dialog(title).has(&selector)), [true, false]);

        let screen = sketch("Frame\n  Row #row clickable\n    Text 'Log_out'\n    Button #more clickable");
        let [row, label, button] = [1, 2, 3].map(|position| screen.node(position));
        assert_eq!(selector_for(&row), text("Log out"));
        assert!(stands_for(&label, &row) && stands_for(&row, &label) && stands_for(&screen.node(0), &button));
        assert!(!stands_for(&row, &button) && !stands_for(&label, &button));
    }
}

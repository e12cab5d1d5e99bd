//! What touching a widget risks, by the labels and ids that belong to it.

use super::layout::{LARGEST_ROW, Surroundings};
use super::meaning::{Answer, Meaning};
use super::{Risk, dialog, gravest};
use crate::screen::{Node, WindowKind};

/// A row's title and summary come first. What follows on a card is its content.
const MOST_LABELS: usize = 4;
/// How many widgets before or after an icon its label may stand.
const FARTHEST_LABEL: usize = 8;

/// What tapping, long-pressing or swiping this widget risks.
pub fn of_touch(node: &Node) -> Option<Risk> {
    // "Allow it to send messages?" sends none, and a touch on a field only puts the cursor there.
    if node.is_editable() || node.window().kind == WindowKind::Permission {
        return None;
    }
    if node.is_scrollable() || node.is_list() {
        return gravest(
            [node.text(), node.desc()].into_iter().filter_map(|text| Meaning::of_text(text).risk),
        );
    }
    gravest([Some(node.clone()), receiver(node)].into_iter().flatten().filter_map(|it| of_control(&it)))
}

/// The widget that takes the touch, if `node` does not.
fn receiver(node: &Node) -> Option<Node> {
    if node.is_clickable() {
        return None;
    }
    let point = if node.subtree().len() > 1 { node.tap_point() } else { None };
    let inner = point.and_then(|point| {
        node.descendants().filter(|inner| inner.is_clickable() && inner.bounds().contains(point)).last()
    });
    let is_row = |outer: &Node| outer.is_clickable() || outer.parent().is_some_and(|it| it.is_list());
    inner.or_else(|| node.ancestors().find(is_row)).filter(|it| !it.is_editable() && !it.is_list())
}

fn of_control(control: &Node) -> Option<Risk> {
    let id = Meaning::of_id(control.widget().bare_id());
    let own = own_labels(control);
    let mut meanings = read(&own);
    // A switch says "On" at most.
    if own.is_empty() && control.subtree().len() <= LARGEST_ROW || control.is_checkable() {
        meanings.extend(read(&labels_beside(control)));
    }
    let by_words = meanings.iter().filter(|it| !(it.is_doubtful && id.is_search)).filter_map(|it| it.risk);
    if let Some(risk) = gravest(by_words) {
        return Some(risk);
    }
    let answer = meanings.first().and_then(|it| it.answer).or(id.answer);
    if answer == Some(Answer::No) {
        return None;
    }
    if carries_price(control, &own, &meanings) && !id.is_search {
        return Some(Risk::Money);
    }
    let is_asked = control.is_clickable() && !control.is_checkable();
    let by_dialog = || if is_asked { dialog::of_answer(control, answer) } else { None };
    by_ids(control, &id, own.len()).or_else(by_dialog)
}

/// Itself and the labels inside it.
pub fn own_labels(control: &Node) -> Vec<Node> {
    let mut labels = Vec::from_iter(control.has_label().then(|| control.clone()));
    if (2..=LARGEST_ROW).contains(&control.subtree().len()) {
        labels.extend(Surroundings::inside(control).labels);
    }
    labels.truncate(MOST_LABELS);
    labels
}

/// A note called "Buy milk" buys none.
pub fn read(labels: &[Node]) -> Vec<Meaning> {
    let is_content = |label: &Node| !is_button(label) && Meaning::of_id(label.widget().bare_id()).is_content;
    let read_one = |label: &Node| {
        let texts = [label.text(), label.desc()].into_iter().filter(|text| !text.is_empty());
        let mut meanings: Vec<Meaning> = texts.map(Meaning::of_text).collect();
        meanings.retain(|it| it.risk.is_none() || it.is_question || !is_content(label));
        meanings
    };
    labels.iter().flat_map(read_one).collect()
}

/// The labels on the line of an icon or a switch, or in a small group where it is the only control.
pub fn labels_beside(control: &Node) -> Vec<Node> {
    for row in control.ancestors().take(3).take_while(|row| !row.is_list()) {
        let first = control.position().saturating_sub(FARTHEST_LABEL).max(row.position());
        let end = (control.subtree().end + FARTHEST_LABEL).min(row.subtree().end);
        let Surroundings { mut labels, controls } = Surroundings::of(control, first..end);
        let is_group = controls.is_empty() && labels.len() <= 2 && row.subtree().len() <= FARTHEST_LABEL;
        let is_free =
            |label: &Node| label.ancestors().take_while(|it| !it.holds(control)).all(|it| !it.is_control());
        labels.retain(|label| (is_group || label.is_level_with(control)) && is_free(label));
        if row.is_clickable() && row.has_label() {
            labels.push(row);
        }
        if !labels.is_empty() {
            return labels;
        }
    }
    Vec::new()
}

/// A product's row shows a price and opens a page. A button that shows one charges it.
fn carries_price(control: &Node, own: &[Node], meanings: &[Meaning]) -> bool {
    if own.is_empty() || control.is_checkable() || !meanings.iter().any(|it| it.has_price) {
        return false;
    }
    // Compose marks a button by an empty child of that class.
    let is_mark = |child: &Node| is_button(child) && !child.is_control();
    let is_offer = |it: &Meaning| it.is_price && own.len() == 1 || it.has_rate && own.len() <= 2;
    is_button(control)
        || control.is_clickable() && (meanings.iter().any(is_offer) || control.children().iter().any(is_mark))
}

fn is_button(node: &Node) -> bool {
    node.widget().short_class().ends_with("Button") && !node.is_checkable()
}

/// Its own id, or that of the only icon or text in it. A row with several labels is named after what it shows.
fn by_ids(control: &Node, id: &Meaning, labels: usize) -> Option<Risk> {
    let size = control.subtree().len();
    if size > LARGEST_ROW || labels > 2 {
        return None;
    }
    let risk = |id: &Meaning| id.risk.filter(|risk| *risk == Risk::Destroy || !id.is_search);
    let inner = control.descendants().take(if size <= 4 && labels <= 1 { size } else { 0 });
    let inner =
        inner.filter(|it| !it.is_control()).filter_map(|it| risk(&Meaning::of_id(it.widget().bare_id())));
    gravest(inner.chain(risk(id)))
}

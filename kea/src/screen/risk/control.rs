//! What touching a widget risks, by the labels and ids that belong to it.

use super::layout::{LARGEST_ROW, Surroundings};
use super::meaning::{Answer, Meaning};
use super::{Risk, dialog, field, gravest};
use crate::screen::{Node, WindowKind};

/// A row's title and summary come first. What follows on a card is its content.
const MOST_LABELS: usize = 5;
/// How many widgets before or after an icon its label may stand.
const FARTHEST_LABEL: usize = 8;
/// A container with more widgets is more than one icon, text or slider in its frame.
const LARGEST_ICON: usize = 4;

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
    if control.is_clickable() && matches!(&own[..], [label] if is_phone_number(label.text())) {
        return Some(Risk::Contact);
    }
    if carries_price(control, &own, &meanings) && !id.is_search {
        return Some(Risk::Money);
    }
    let is_asked = control.is_clickable() && !control.is_checkable();
    let by_dialog = || if is_asked { dialog::of_answer(control, answer) } else { None };
    let by_field = || if is_asked && own.is_empty() { field::of_icon_after(control) } else { None };
    by_ids(control, &id, own.len()).or_else(by_dialog).or_else(by_field)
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
    let is_plan = meanings.iter().any(|it| it.is_plan);
    let is_offer = |it: &Meaning| match own.len() {
        1 => it.is_price || it.has_rate || is_plan,
        2 => it.has_rate || is_plan,
        3 => is_plan,
        // A bill in a budget is "Monthly" too.
        _ => is_plan && it.has_rate,
    };
    acts_as_button(control) || control.is_clickable() && meanings.iter().any(is_offer)
}

/// "+44 20 7946 0000" or "(415) 555-0100". A date has fewer digits, and a large number has no such signs.
fn is_phone_number(text: &str) -> bool {
    (10..=15).contains(&text.chars().filter(char::is_ascii_digit).count())
        && text.chars().all(|c| c.is_ascii_digit() || " -()+".contains(c))
        && (text.starts_with(['+', '(']) || text.matches('-').count() == 2)
}

/// Compose marks a button by an empty child of that class.
pub fn acts_as_button(node: &Node) -> bool {
    let is_mark = |child: &Node| is_button(child) && !child.is_control();
    is_button(node) || node.is_clickable() && node.children().iter().any(is_mark)
}

fn is_button(node: &Node) -> bool {
    node.widget().short_class().ends_with("Button") && !node.is_checkable()
}

/// Its own id, that of the only icon or text in it, or that of the slider whose thumb it is.
fn by_ids(control: &Node, id: &Meaning, labels: usize) -> Option<Risk> {
    // A row with several labels is often named after what it shows: `order`, `post`.
    if control.subtree().len() > LARGEST_ROW || labels > 2 && id.is_doubtful {
        return None;
    }
    let is_small = |node: &Node| node.subtree().len() <= LARGEST_ICON;
    let mut parts = Vec::new();
    if is_small(control) && labels <= 1 {
        parts.extend(control.descendants().filter(|it| !it.is_control()));
    }
    if labels == 0 {
        parts.extend(
            control
                .parent()
                .filter(|it| is_small(it) && Surroundings::of(control, it.subtree()).controls.is_empty()),
        );
    }
    let ids: Vec<Meaning> = parts.iter().map(|it| Meaning::of_id(it.widget().bare_id())).collect();
    gravest(
        ids.iter()
            .chain([id])
            .filter_map(|id| id.risk.filter(|risk| *risk == Risk::Destroy || !id.is_search)),
    )
}

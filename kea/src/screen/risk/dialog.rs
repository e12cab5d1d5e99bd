//! What a button such as "OK" risks, by the words of the dialog, sheet or form that it answers.

use super::control::{acts_as_button, own_labels, read};
use super::layout::{LARGEST_PANEL, Surroundings};
use super::meaning::{Answer, Meaning};
use super::{Risk, field, gravest};
use crate::screen::Node;

/// A dialog's answers, with a link or a field.
const MOST_BUTTONS: usize = 5;
const MOST_TEXTS: usize = 8;

/// `answer` is what the button says, if that is a known way to answer.
pub fn of_answer(button: &Node, answer: Option<Answer>) -> Option<Risk> {
    let agrees = matches!(answer, Some(Answer::Yes | Answer::Onward));
    let is_digit = answer == Some(Answer::Digit);
    for panel in button.ancestors().take_while(|panel| panel.subtree().len() <= LARGEST_PANEL) {
        let mut around = Surroundings::of(button, panel.subtree());
        around.labels.extend(around.controls.extract_if(.., |control| is_message(control)));
        // A dialog may ask for one of many reasons.
        let buttons = around.controls.iter().filter(|it| !it.is_checkable()).count();
        let is_small = buttons < MOST_BUTTONS && around.labels.len() <= MOST_TEXTS;
        if !agrees && !is_digit && (!is_small || panel.is_list() && !asks(&[], &around)) {
            return None;
        }
        if is_small && answer == Some(Answer::Yes) && around.controls.iter().any(field::takes_message) {
            return Some(Risk::Contact);
        }
        let texts = read(&around.labels);
        let said = Said::by(&texts);
        if said.named.or(said.price).or(said.page).is_none() {
            // A dialog within the page's window ends here: the page behind it is not what it asks about.
            if texts.len() >= 2 && asks(&texts, &around) {
                return None;
            }
            continue;
        }
        // "Remove Tea, $4, from the cart?" charges nothing.
        let erases = |text: &Meaning| text.is_question && text.answer == Some(Answer::Erase);
        if said.named.is_none() && texts.iter().any(erases) {
            return None;
        }
        let is_dialog = is_small && asks(&texts, &around);
        let is_form = around.controls.iter().any(Node::is_editable);
        let risk = match answer {
            Some(Answer::Erase) => {
                said.named.or(said.page).filter(|risk| matches!(risk, Risk::Destroy | Risk::SignOut))
            }
            // A tour praises "Send money in seconds" above its "Continue".
            Some(Answer::Onward) if !is_dialog && !is_form => said.warning.or(said.price).or(said.page),
            _ if agrees => said.named.or(said.price).or(said.page),
            _ if is_dialog => said.named.or(said.price),
            Some(Answer::Digit) => said.page.filter(|risk| *risk == Risk::Money),
            // The button under "$9.99 a month" may say anything.
            _ => said.price.filter(|_| acts_as_button(button) && texts.iter().any(|text| text.has_rate)),
        };
        if risk.is_some() {
            return risk;
        }
    }
    if answer == Some(Answer::Yes) { by_page(button) } else { None }
}

/// The gravest risks that the texts of a panel give away.
struct Said {
    named: Option<Risk>,
    warning: Option<Risk>,
    price: Option<Risk>,
    page: Option<Risk>,
}

impl Said {
    fn by(texts: &[Meaning]) -> Self {
        Self {
            named: gravest(texts.iter().filter_map(|text| text.risk)),
            warning: gravest(texts.iter().filter_map(|text| text.warning)),
            price: texts.iter().any(|text| text.has_price).then_some(Risk::Money),
            page: gravest(texts.iter().filter_map(|text| text.as_page)),
        }
    }
}

/// A checkout is too long to be a panel, and its "Amount due" may stand in a list.
fn by_page(button: &Node) -> Option<Risk> {
    let window = button.ancestors().last()?;
    let is_checkout =
        |node: Node| node.has_label() && Meaning::of_text(node.text()).as_page == Some(Risk::Money);
    window.descendants().any(is_checkout).then_some(Risk::Money)
}

/// A message that holds a link or can be selected takes touches too.
fn is_message(control: &Node) -> bool {
    let is_text = control.class().contains("Text") && !control.is_editable() && !control.is_checkable();
    is_text && (control.widget().bare_id() == "message" || control.text().contains(['?', '？', '؟']))
}

/// Whether there is a question, or a written way to say no.
fn asks(texts: &[Meaning], around: &Surroundings) -> bool {
    let declines = |control: &Node| {
        own_labels(control).first().is_some_and(|it| Meaning::of_text(it.text()).answer == Some(Answer::No))
    };
    texts.iter().any(|text| text.is_question) || around.controls.iter().any(declines)
}

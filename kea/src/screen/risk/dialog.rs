//! What a button such as "OK" risks, by the words of the dialog, sheet or form that it answers.

use super::control::{own_labels, read};
use super::layout::{LARGEST_PANEL, Surroundings};
use super::meaning::{Answer, Meaning};
use super::{Risk, gravest};
use crate::screen::Node;

/// A dialog's answers, with a check box or a link.
const MOST_CONTROLS: usize = 5;
const MOST_TEXTS: usize = 8;

/// `answer` is what the button says, if that is a known way to answer.
pub fn of_answer(button: &Node, answer: Option<Answer>) -> Option<Risk> {
    for panel in button.ancestors().take_while(|panel| panel.subtree().len() <= LARGEST_PANEL) {
        let mut around = Surroundings::of(button, panel.subtree());
        around.labels.extend(around.controls.extract_if(.., |control| is_message(control)));
        let is_small = around.controls.len() < MOST_CONTROLS && around.labels.len() <= MOST_TEXTS;
        let agrees = matches!(answer, Some(Answer::Yes | Answer::Onward));
        if !agrees && (!is_small || panel.is_list() && !asks(&[], &around)) {
            return None;
        }
        let texts = read(&around.labels);
        if texts.iter().all(|text| text.risk.is_none() && !text.has_price) {
            // A dialog within the page's window ends here: the page behind it is not what it asks about.
            if texts.len() >= 2 && asks(&texts, &around) {
                return None;
            }
            continue;
        }
        let named = gravest(texts.iter().filter_map(|text| text.risk));
        let price = texts.iter().any(|text| text.has_price).then_some(Risk::Money);
        let warning = gravest(texts.iter().filter_map(|text| text.warning));
        let is_dialog = is_small && asks(&texts, &around);
        let risk = match answer {
            Some(Answer::Erase) => named.filter(|risk| matches!(risk, Risk::Destroy | Risk::SignOut)),
            Some(Answer::Yes) => named.or(price),
            // A tour praises "Send money in seconds" above its "Continue".
            Some(Answer::Onward) if !is_dialog && !around.controls.iter().any(Node::is_editable) => {
                warning.or(price)
            }
            _ if agrees || is_dialog => named.or(price),
            _ => None,
        };
        // "Remove Tea, $4, from the cart?" charges nothing.
        let erases = |text: &Meaning| text.is_question && text.answer == Some(Answer::Erase);
        if named.is_none() && texts.iter().any(erases) {
            return None;
        }
        if risk.is_some() {
            return risk;
        }
    }
    None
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

//! The buttons of a permission prompt.

use crate::screen::{Node, Screen};

const REFUSING: [&str; 6] = ["deny", "don't", "don’t", "不", "禁止", "拒绝"];
/// "Allow limited access" only opens a picker, and grants nothing unless a photo of the owner's is chosen.
const PARTIAL: [&str; 2] = ["selected", "limited"];

/// The button that allows.
pub fn consent(screen: &Screen) -> Option<Node> {
    let buttons = buttons(screen);
    let mut agreeing = buttons.iter().filter(|button| !says(button, &REFUSING) && !says(button, &PARTIAL));
    let allowing = agreeing.clone().find(|button| says(button, &["allow", "允许"]));
    allowing.or(agreeing.next_back()).or(buttons.last()).cloned()
}

pub fn refusal(screen: &Screen) -> Option<Node> {
    buttons(screen).into_iter().find(|button| says(button, &REFUSING)).or_else(|| consent(screen))
}

fn buttons(screen: &Screen) -> Vec<Node> {
    let nodes = screen.front().into_iter().flat_map(|window| window.nodes.clone()).map(|it| screen.node(it));
    nodes.filter(|node| node.is_clickable() && node.exposed().is_some()).collect()
}

fn says(button: &Node, words: &[&str]) -> bool {
    let texts =
        std::iter::once(button.clone()).chain(button.descendants()).map(|node| node.text().to_lowercase());
    let said = format!("{} {}", button.widget().bare_id(), texts.collect::<Vec<_>>().join(" "));
    words.iter().any(|word| said.contains(word))
}

//! Getting back into the app. Nothing outside it is tapped, except to answer a permission prompt.

use crate::screen::{Action, Key, Node, Screen, WindowKind};

pub enum Homing {
    Take(Action),
    /// A lock screen or a system dialog may be in the way: have the driver clear it, then take this.
    RecoverThen(Action),
    GiveUp,
}

/// An app may ask for this many permissions in a row.
const MOST_PROMPTS: u32 = 12;

/// The next try, after `tries` that left the app out of sight. `left_by_key` says that Back or Home did it.
pub fn next(screen: &Screen, tries: u32, left_by_key: bool) -> Homing {
    let back = Action::Press { key: Key::Back };
    match (screen.front().map(|window| window.kind), tries) {
        (Some(WindowKind::Permission), ..MOST_PROMPTS) => {
            Homing::Take(consent(screen).map_or(back, |button| Action::Click { target: button.selector() }))
        }
        (Some(WindowKind::Alert), 0) => Homing::Take(Action::Restart),
        (_, 0) if left_by_key => Homing::Take(Action::Resume),
        // A picker or share sheet lies in the app's own task, where launching the app changes nothing.
        (_, 0 | 2) => Homing::Take(back),
        (_, 1) => Homing::Take(Action::Resume),
        (_, 3) => Homing::RecoverThen(Action::Resume),
        (_, 4) => Homing::Take(Action::Restart),
        (_, 5 | MOST_PROMPTS) => Homing::RecoverThen(Action::Restart),
        _ => Homing::GiveUp,
    }
}

/// The button that allows. A refusal can be final, and would keep the explorer out of that part of the app.
fn consent(screen: &Screen) -> Option<Node> {
    let nodes = screen.front()?.nodes.clone().map(|position| screen.node(position));
    let buttons: Vec<Node> = nodes.filter(|node| node.is_clickable() && node.exposed().is_some()).collect();
    let says = |button: &Node, words: &[&str]| {
        let texts = std::iter::once(button.clone())
            .chain(button.descendants())
            .map(|node| node.text().to_lowercase());
        let said = format!("{} {}", button.widget().bare_id(), texts.collect::<Vec<_>>().join(" "));
        words.iter().any(|word| said.contains(word))
    };
    let mut agreeing =
        buttons.iter().filter(|button| !says(button, &["deny", "don't", "don’t", "不", "禁止", "拒绝"]));
    let allowing = agreeing.clone().find(|button| says(button, &["allow", "允许"]));
    allowing.or(agreeing.next_back()).or(buttons.last()).cloned()
}

//! Getting back into the app. Nothing outside it is tapped, except to answer a permission prompt.

use crate::app::MOST_PROMPTS;
use crate::engine::input::prompt;
use crate::screen::{Action, Key, Screen, WindowKind};

pub enum Homing {
    Take(Action),
    /// A lock screen or a system dialog may be in the way: have the driver clear it, then take this.
    RecoverThen(Action),
    GiveUp,
}

/// The next try, after `tries` that left the app out of sight. `left_by_key` says that Back or Home did it.
/// `refuses` says whether to refuse a permission, if one is asked for.
pub fn next(screen: &Screen, tries: u32, left_by_key: bool, refuses: impl FnOnce() -> bool) -> Homing {
    let back = Action::Press { key: Key::Back };
    match (screen.front().map(|window| window.kind), tries) {
        (Some(WindowKind::Permission), ..MOST_PROMPTS) => {
            let button = if refuses() { prompt::refusal(screen) } else { prompt::consent(screen) };
            Homing::Take(button.map_or(back, |button| Action::Click { target: button.selector() }))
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

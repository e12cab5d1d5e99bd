//! Android's warnings about how an app was built. One may cover each activity as it starts, so no step could expect it.

use std::time::Duration;

use super::phone::Phone;
use crate::device::{Fault, Input};
use crate::screen::{Node, Screen, Widget, WindowKind};

/// Only its words tell a warning from the system's other dialogs, whose OK may restart the phone.
const WORDS: [&str; 6] = [
    "built for an older version of",
    "专为旧版",
    "compatible with the latest version of Android",
    "16 KB",
    "16\u{a0}KB",
    "16kb-page-size",
];
/// They can lie on top of each other.
const MOST_AT_ONCE: usize = 3;
const GOES_WITHIN: Duration = Duration::from_secs(3);
const LOOK_EVERY: Duration = Duration::from_millis(100);

pub fn is_warning(widget: &Widget) -> bool {
    widget.package == "android"
        && widget.id == "android:id/message"
        && WORDS.iter().any(|words| widget.text.contains(words))
}

fn in_front(screen: &Screen) -> impl Iterator<Item = Node> + '_ {
    screen.front().into_iter().flat_map(|window| window.nodes.clone()).map(|position| screen.node(position))
}

fn message(screen: &Screen) -> Option<String> {
    in_front(screen).find(|node| is_warning(node.widget())).map(|node| node.text().to_owned())
}

pub fn shows(screen: &Screen) -> bool {
    screen.front().is_some_and(|window| window.kind == WindowKind::Permission) && message(screen).is_some()
}

impl Phone {
    /// The screen, once the warnings on it are agreed to. Each gets one tap: a second might land on the app.
    pub fn read_past_warnings(&mut self) -> Result<Screen, Fault> {
        let mut screen = self.read_screen()?;
        for _ in 0..MOST_AT_ONCE {
            let Some(warning) = message(&screen).filter(|_| self.package.is_some()) else { break };
            let agrees = in_front(&screen).find(|node| node.id() == "android:id/button1");
            let Some(at) = agrees.and_then(|button| button.tap_point()) else { break };
            self.send_input(&Input::Tap(at))?;
            let began = self.clock.now();
            screen = self.read_screen()?;
            while message(&screen).as_ref() == Some(&warning) {
                if self.clock.since(began) >= GOES_WITHIN {
                    return Ok(screen);
                }
                self.clock.sleep(LOOK_EVERY);
                screen = self.read_screen()?;
            }
        }
        Ok(screen)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_systems_own_warnings_are_known() {
        let says = |package: &str, text: &str| {
            let (package, id, text) = (package.into(), "android:id/message".into(), text.into());
            is_warning(&Widget { package, id, text, ..Widget::default() })
        };
        let old_abi = "This app isn't compatible with the latest version of Android. Check for an update.";
        assert!(says("android", old_abi) && !says("org.example", old_abi));
        assert!(!says("android", "Restart your device to access the mobile network."));
    }
}

//! Notices a keyboard that keeps typed letters to itself.
//!
//! uitest types ASCII as key presses. A pinyin keyboard gathers the letters, shows them split into
//! syllables, and leaves the field as it was. Unnoticed, that would be blamed on the app.

use crate::screen::{Flag, Screen, WindowKind};

/// Whether the keyboard shows letters of `typed` as syllables, and the focused field lacks them.
pub(super) fn withholds(screen: &Screen, typed: &str) -> bool {
    let field =
        screen.content().find(|widget| widget.flags.has(Flag::Focused) && widget.flags.has(Flag::Editable));
    let Some(field) = field else { return false };
    let mut on_keyboard = screen.nodes().filter(|node| node.window().kind == WindowKind::Keyboard);
    on_keyboard.any(|label| is_withheld(label.text(), typed, &field.text))
}

fn is_withheld(label: &str, typed: &str, field: &str) -> bool {
    let is_syllable = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphabetic());
    let letters = label.replace('\'', "").to_lowercase();
    let holds = |text: &str| text.to_lowercase().contains(&letters);
    label.contains('\'') && label.split('\'').all(is_syllable) && holds(typed) && !holds(field)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_and_english_suggestions_are_not_syllables() {
        assert!(is_withheld("x'ya'b'c", "1 Xyabc", "1 "));
        for (label, typed, field) in [
            ("a", "a", ""),
            ("'", "it's", ""),
            ("hello", "hello", ""),
            ("it's", "it's", "it's"),
            ("don't", "dont", "Dont"),
        ] {
            assert!(!is_withheld(label, typed, field), "{label}");
        }
    }
}

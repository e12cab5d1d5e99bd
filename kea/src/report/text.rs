//! Makes text from an app or a user safe to show, and words counts and times.

use std::fmt::Write;

/// Characters that a terminal obeys, that reorder the text around them, or that XML cannot hold.
fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// One line, with unsafe characters spelled as in Rust.
pub fn line(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unsafe(c) && c != '\t' {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// Whole lines, each safe and indented.
pub fn block(text: &str, indent: usize) -> String {
    let mut shown = String::new();
    for part in text.lines() {
        let indent = if part.is_empty() { 0 } else { indent };
        let _ = writeln!(shown, "{:indent$}{}", "", line(part));
    }
    shown
}

/// Defuses what a CI runner would obey in its log: `::command` at the start of a line, and `##[command]`.
pub fn without_ci_commands(text: &str) -> String {
    let defuse = |part: &str| {
        if part.trim_start().starts_with("::") { part.replacen(':', "\\u{3a}", 1) } else { part.to_owned() }
    };
    let text: String = text.split_inclusive('\n').map(defuse).collect();
    text.replace("##[", "##\\u{5b}").replace("##vso[", "##vso\\u{5b}")
}

/// The start of the first line.
pub fn headline(text: &str) -> String {
    line(&clip(text.trim_start().lines().next().unwrap_or_default(), 200))
}

pub fn clip(text: &str, most_chars: usize) -> String {
    match text.char_indices().nth(most_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// `1 check`, `2 checks`.
pub fn counted<N: std::fmt::Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    format!("{count} {noun}{}", if count == N::from(1) { "" } else { "s" })
}

pub fn duration(seconds: f64) -> String {
    let whole = seconds as u64;
    match whole {
        0..10 => format!("{:.1} s", seconds.max(0.0)),
        10..60 => format!("{whole} s"),
        60..3600 => format!("{} min {} s", whole / 60, whole % 60),
        _ => format!("{} h {} min", whole / 3600, whole % 3600 / 60),
    }
}

/// A time in UTC, in the notation of `strftime`.
pub fn utc(unix_seconds: u64, format: &str) -> String {
    let time = chrono::DateTime::from_timestamp(unix_seconds.try_into().unwrap_or_default(), 0);
    time.unwrap_or_default().format(format).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(line("a\x1b[2J\r\n\u{9b}\u{202e}é\t😀"), "a\\u{1b}[2J\\r\\n\\u{9b}\\u{202e}é\t😀");
        assert_eq!(block("one\r\n\ntwo\x07", 2), "  one\n\n  two\\u{7}\n");
    }

    #[test]
    fn app_text_cannot_command_a_ci_runner() {
        let shown = without_ci_commands("kea::no_crash\n  ::stop-commands::x\nsaid ##[error]y");
        assert_eq!(shown, "kea::no_crash\n  \\u{3a}:stop-commands::x\nsaid ##\\u{5b}error]y");
    }

    #[test]
    fn times_are_worded_for_people() {
        let shown = [0.04, 59.9, 61.0, 7260.0].map(duration);
        assert_eq!(shown, ["0.0 s", "59 s", "1 min 1 s", "2 h 1 min"]);
    }
}

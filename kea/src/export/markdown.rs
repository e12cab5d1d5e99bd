//! A bug text.

use super::one_line;
use crate::trace::{Ending, Saved, Walkthrough};

const LONGEST_TITLE: usize = 120;

pub fn report(saved: &Saved, walkthrough: &Walkthrough) -> String {
    let Walkthrough { app_version, model, system, setup, steps, ending, .. } = walkthrough;
    let version =
        if app_version.is_empty() { "version unknown".to_owned() } else { format!("version {app_version}") };
    let start = match saved.reset.as_deref() {
        Some("restart") => "Start the app. kea kept its data from earlier steps, which these may need.",
        _ => "Start the app with no data, as after a new install.",
    };
    let mut lines = vec![
        format!("# {}: {}", escaped(&saved.app), escaped(&title(saved, ending))),
        String::new(),
        format!("- **App:** {}", escaped(&format!("{}, {version}", saved.app))),
        format!("- **Device:** {}", escaped(&format!("{model}, {system}"))),
        "\n## Steps\n".to_owned(),
        start.to_owned(),
    ];
    if !setup.is_empty() {
        lines.push("\nFirst set it up, as the initializers do:\n".to_owned());
        lines.extend(setup.iter().map(|it| format!("- {}", escaped(&it.words))));
    }
    lines.extend((!steps.is_empty()).then(|| "\nThen:\n".to_owned()));
    for (number, step) in (1..).zip(steps) {
        let marker = format!("{number}. ");
        lines.push(format!("{marker}{}", escaped(step.words())));
        lines.extend(step.parts().map(|part| format!("{}- {}", " ".repeat(marker.len()), escaped(part))));
    }
    lines.extend(walkthrough.notes().iter().map(|note| format!("\n{}", escaped(note))));
    lines.push(format!("\n## Expected\n\n{}", escaped(&ending.expected)));
    lines.push(format!("\n## Got\n\n{}", escaped(&ending.got)));
    let details = [&saved.message, saved.source.as_deref().unwrap_or_default()].join("\n");
    let (heading, details) =
        if ending.stack.is_empty() { ("What kea reported", &details) } else { ("The log", &ending.stack) };
    lines.push(format!("\n## {heading}\n"));
    // Indented code cannot be ended from within, as a fence can.
    lines.extend(details.lines().map(|line| format!("    {}", one_line(&line.replace('\t', "    ")))));
    lines.join("\n") + "\n"
}

/// What a list of tickets would show.
fn title(saved: &Saved, ending: &Ending) -> String {
    let rule = Ending::rule_of(&saved.test);
    let title = match ending.got.strip_prefix("It ").filter(|_| ending.crashed) {
        Some(crash) => format!("the app {crash}"),
        None => format!("the rule \"{rule}\" is broken"),
    };
    let title = one_line(&title);
    match title.char_indices().nth(LONGEST_TITLE) {
        Some((end, _)) => format!("{}…", &title[..end]),
        None => title,
    }
}

/// Only what Markdown would act on is escaped, since many people read the text as it is.
fn escaped(text: &str) -> String {
    let letters: Vec<char> = one_line(text).trim().chars().collect();
    let mut out = String::new();
    for (position, &letter) in letters.iter().enumerate() {
        let is_word =
            |at: Option<usize>| at.and_then(|at| letters.get(at)).is_some_and(|it| it.is_alphanumeric());
        let is_markup = match letter {
            '_' => !(is_word(position.checked_sub(1)) && is_word(Some(position + 1))),
            '#' | '-' | '+' | '>' | '=' => position == 0,
            '&' => is_word(Some(position + 1)) || letters.get(position + 1) == Some(&'#'),
            '$' => letters.iter().filter(|it| **it == '$').count() > 1,
            _ => "\\`*[]<~".contains(letter),
        };
        out.extend(is_markup.then_some('\\'));
        out.push(letter);
    }
    out
}

#[test]
fn an_apps_text_stays_text() {
    assert_eq!(escaped("Tap \"Deep Field #1\" in a_b"), "Tap \"Deep Field #1\" in a_b");
    assert_eq!(escaped("A & B &lt; $5"), r"A & B \&lt; $5");
    assert_eq!(escaped("# <img>\n[x](y) _z_ \x1b"), r"\# \<img> \[x\](y) \_z\_");
}

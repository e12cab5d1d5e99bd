//! Texts that no output may show. The table is the process's, since any device's output may hold any of them.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A shorter secret is masked only where it stands alone or in quotes; it would match inside ordinary words.
const SHORTEST_MASKED_ANYWHERE: usize = 4;
/// In a step, a shorter one is masked only as a whole word: `test` in `Latest` is a coincidence.
const SHORTEST_MASKED_IN_STEPS: usize = 8;
/// A property that draws a new password for each check must not slow a long run down.
const MOST_HIDDEN: usize = 256;

struct Table {
    hidden: Vec<String>,
    /// `(stand-in, text)` for texts that a later run can produce again, should they become secret.
    named: Vec<(String, String)>,
}

static TABLE: Mutex<Table> = Mutex::new(Table { hidden: Vec::new(), named: Vec::new() });

fn table() -> MutexGuard<'static, Table> {
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Marks a text as secret and gives it back. kea masks it in the terminal, reports, logs and saved failures.
///
/// What is typed into a password field is secret already. Screenshots are not masked.
pub fn secret(text: impl Into<String>) -> String {
    let text = text.into();
    let mut table = table();
    if !text.is_empty() && !table.hidden.contains(&text) {
        if table.hidden.len() >= MOST_HIDDEN {
            // The earliest are the user's own, and the latest may still be on screen.
            table.hidden.remove(MOST_HIDDEN / 2);
        }
        table.hidden.push(text.clone());
    }
    text
}

pub fn is_secret(text: &str) -> bool {
    table().hidden.iter().any(|hidden| hidden == text)
}

/// Lets a saved failure refer to `text` by `name`, in case it is or becomes secret.
pub fn name(name: &str, text: &str) {
    let entry = (format!("<secret:{name}>"), text.to_owned());
    let mut table = table();
    table.named.retain(|(stand_in, _)| *stand_in != entry.0);
    table.named.push(entry);
}

pub fn mask(text: &str) -> String {
    mask_with(text, |text, secret, stand_in| text.replace(secret, stand_in))
}

/// For a text that a step types or looks for, which must still be right when it is replayed.
pub fn mask_in_step(text: &str) -> String {
    mask_with(text, |text, secret, stand_in| {
        let is_letter = |c: char| c.is_ascii_alphanumeric();
        let (mut masked, mut end) = (String::new(), 0);
        for (start, _) in text.match_indices(secret) {
            let (before, after) = (&text[..start], &text[start + secret.len()..]);
            let is_in_word = before.ends_with(is_letter) || after.starts_with(is_letter);
            if !is_in_word || secret.chars().count() >= SHORTEST_MASKED_IN_STEPS {
                masked += &text[end..start];
                masked += stand_in;
                end = start + secret.len();
            }
        }
        masked + &text[end..]
    })
}

fn mask_with(text: &str, replace: fn(&str, &str, &str) -> String) -> String {
    let table = table();
    let mut hidden: Vec<&String> = table.hidden.iter().collect();
    hidden.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    let mut masked = text.to_owned();
    for secret in hidden {
        let named = table.named.iter().find(|(_, named)| named == secret);
        let stand_in = named.map_or("<secret>", |(stand_in, _)| stand_in);
        if text == secret {
            return stand_in.to_owned();
        }
        masked = masked.replace(&format!("{secret:?}"), &format!("\"{stand_in}\""));
        if secret.chars().count() >= SHORTEST_MASKED_ANYWHERE {
            masked = replace(&masked, secret, stand_in);
        }
    }
    masked
}

/// Undoes [`mask`] for the secrets that have names.
pub fn reveal(text: &str) -> String {
    if !text.contains("<secret:") {
        return text.to_owned();
    }
    let named = table().named.clone();
    named.into_iter().fold(text.to_owned(), |revealed, (stand_in, value)| {
        if revealed.contains(&stand_in) { revealed.replace(&stand_in, &secret(value)) } else { revealed }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_masked_raw_and_quoted() {
        let password = secret("hun\"ter2");
        assert_eq!(mask(&format!("typed {password} as {password:?}")), r#"typed <secret> as "<secret>""#);
    }

    #[test]
    fn a_short_secret_leaves_other_words_alone() {
        secret("q7");
        assert_eq!(mask("q7"), "<secret>");
        assert_eq!(mask(r#"seq7 is "q7""#), r#"seq7 is "<secret>""#);
    }

    #[test]
    fn a_named_secret_comes_back() {
        name("login 2", "open sesame");
        assert_eq!(mask("open sesame"), "open sesame");
        secret("open sesame");
        assert_eq!(mask("open sesame"), "<secret:login 2>");
        assert_eq!(reveal("<secret:login 2>"), "open sesame");
    }
}

//! What a masked text has in a secret's place: `<secret>`, or `<secret:NAME>` if a later run can produce it again.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

pub const UNNAMED: &str = "<secret>";

static ANY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<secret(?::[^<> ]+ [0-9]+)?>").expect("it is a regular expression"));

/// `name` is a word and a number.
pub fn named(name: &str) -> String {
    format!("<secret:{name}>")
}

pub fn spans(text: &str) -> Vec<Range<usize>> {
    if text.contains("<secret") { ANY.find_iter(text).map(|it| it.range()).collect() } else { Vec::new() }
}

pub fn has_stand_in(text: &str) -> bool {
    !spans(text).is_empty()
}

/// Whether `masked` is `text` with some secrets masked, which need not be known now.
pub fn could_be(masked: &str, text: &str) -> bool {
    if !has_stand_in(masked) {
        return masked == text;
    }
    let parts: Vec<String> = ANY.split(masked).map(regex::escape).collect();
    Regex::new(&format!(r"(?s)\A{}\z", parts.join(".+"))).is_ok_and(|pattern| pattern.is_match(text))
}

/// Rust in which each text that is a stand-in is read from a variable. Typing the stand-in would sign nobody in.
pub fn read_from_variables(code: &str) -> String {
    let mut literals: Vec<String> = Vec::new();
    for literal in spans(code).into_iter().map(|span| format!("\"{}\"", &code[span])) {
        if code.contains(&literal) && !literals.contains(&literal) {
            literals.push(literal);
        }
    }
    (1..).zip(literals).fold(code.to_owned(), |code, (number, literal)| {
        let name = if number == 1 { "APP_PASSWORD".to_owned() } else { format!("APP_PASSWORD_{number}") };
        code.replace(&literal, &format!(r#"secret(std::env::var("{name}").expect("{name} is set"))"#))
    })
}

//! Reading a text as it was before it was escaped for a URL, JSON, XML, a shell or Rust.

/// Enough for three layers of any kinds, as of a URL in a JSON log line in a Rust message.
const MOST_READINGS: usize = 48;
/// Four bytes of UTF-8 in a URL, or a pair of surrogates in JSON.
const LONGEST_ESCAPE: usize = 12;

/// A character, and the bytes of the original text that spell it.
#[derive(Clone, Copy, PartialEq)]
pub struct Letter {
    pub value: char,
    pub start: usize,
    pub end: usize,
}

impl Letter {
    /// A form's field has `+` for a space, so the two count as one.
    fn new(value: char, start: usize, end: usize) -> Self {
        Self { value: if value == '+' { ' ' } else { value }, start, end }
    }
}

/// Each way to escape: the letter that begins an escape, and what reads the rest.
const ESCAPINGS: [(char, Reader); 5] = [
    ('%', after_percent),
    ('\\', after_backslash),
    ('&', after_ampersand),
    ('\'', after_shell_quote),
    // As Android's `input text` takes a space.
    ('%', |rest| rest.starts_with('s').then_some((' ', 1))),
];

pub fn letters_of(text: &str) -> Vec<Letter> {
    text.char_indices().map(|(at, value)| Letter::new(value, at, at + value.len_utf8())).collect()
}

/// The text as it stands, and then with one layer of escapes after another undone. Each layer is of one kind, since a
/// secret may itself hold what looks like an escape of another.
pub fn readings(text: &str) -> Vec<Vec<Letter>> {
    let (mut readings, mut next) = (vec![letters_of(text)], 0);
    while next < readings.len() && readings.len() < MOST_READINGS {
        for (opener, read) in ESCAPINGS {
            let Some(undone) = unescape(&readings[next], opener, read) else { continue };
            let is_same = |known: &Vec<Letter>| known.len() == undone.len() && *known == undone;
            if !readings.iter().any(is_same) {
                readings.push(undone);
            }
        }
        next += 1;
    }
    readings
}

/// `None` if nothing in it is escaped in this way.
fn unescape(letters: &[Letter], opener: char, read: Reader) -> Option<Vec<Letter>> {
    let mut position = letters.iter().position(|it| it.value == opener)?;
    let mut undone = letters[..position].to_vec();
    while let Some(first) = letters.get(position) {
        let ahead =
            || letters[position + 1..].iter().take(LONGEST_ESCAPE).map(|it| it.value).collect::<String>();
        let escape = if first.value == opener { read(&ahead()) } else { None };
        let (value, more) = escape.unwrap_or((first.value, 0));
        undone.push(Letter::new(value, first.start, letters[position + more].end));
        position += 1 + more;
    }
    (undone.len() < letters.len()).then_some(undone)
}

/// The character that is meant, and how many letters of `rest` spell it.
type Escape = Option<(char, usize)>;
type Reader = fn(&str) -> Escape;

fn after_percent(rest: &str) -> Escape {
    let mut bytes = Vec::new();
    for part in rest.split('%') {
        bytes.push(hex(part.get(..2)?)? as u8);
        if let Ok(text) = str::from_utf8(&bytes) {
            return Some((text.chars().next()?, bytes.len() * 3 - 1));
        }
        if part.len() > 2 {
            break;
        }
    }
    None
}

fn after_backslash(rest: &str) -> Escape {
    if let Some(braced) = rest.strip_prefix("u{") {
        let (digits, _) = braced.split_once('}')?;
        return Some((char::from_u32(hex(digits)?)?, digits.len() + 3));
    }
    match rest.chars().next()? {
        'u' => {
            let first = hex(rest.get(1..5)?)?;
            char::from_u32(first).map(|value| (value, 5)).or_else(|| {
                let second = hex(rest.get(5..11)?.strip_prefix("\\u")?)?;
                Some((char::decode_utf16([first as u16, second as u16]).next()?.ok()?, 11))
            })
        }
        'x' => Some((char::from_u32(hex(rest.get(1..3)?)?)?, 3)),
        'n' => Some(('\n', 1)),
        'r' => Some(('\r', 1)),
        't' => Some(('\t', 1)),
        other => (!other.is_alphanumeric()).then_some((other, 1)),
    }
}

fn after_ampersand(rest: &str) -> Escape {
    let (name, _) = rest.split_once(';')?;
    let value = match name {
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" => '"',
        "apos" => '\'',
        _ => {
            let number = name.strip_prefix('#')?;
            char::from_u32(number.strip_prefix(['x', 'X']).map_or_else(|| number.parse().ok(), hex)?)?
        }
    };
    Some((value, name.len() + 1))
}

fn after_shell_quote(rest: &str) -> Escape {
    [r"\''", r#""'"'"#].iter().find(|it| rest.starts_with(**it)).map(|it| ('\'', it.len()))
}

fn hex(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16).ok()
}

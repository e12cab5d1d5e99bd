//! Reads the tags of a hierarchy dump.
//!
//! Every dump passes through here in the debug build that `cargo test` makes, where a general XML library is
//! many times slower. Hence the plain loops over bytes.

pub struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Tag<'a> {
    /// Its attributes must be read next.
    Start(&'a str),
    End,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Attribute<'a> {
    /// The value is still escaped.
    Pair(&'a [u8], &'a str),
    /// The tag ends, and children follow.
    Opened,
    /// The tag ends, and so does its element.
    Closed,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// `None` where the text ends.
    pub fn tag(&mut self) -> Option<Tag<'a>> {
        let bytes = self.text.as_bytes();
        loop {
            self.at += self.text.get(self.at..)?.find('<')? + 1;
            let start = self.at;
            let rest = &self.text[start..];
            match *bytes.get(start)? {
                b'!' if rest.starts_with("!--") => self.at += rest.find("-->")?,
                b'?' | b'!' => {}
                b'/' => {
                    self.at += rest.find('>')?;
                    return Some(Tag::End);
                }
                _ => {
                    while !matches!(*bytes.get(self.at)?, 0..=b' ' | b'/' | b'>') {
                        self.at += 1;
                    }
                    return Some(Tag::Start(&self.text[start..self.at]));
                }
            }
        }
    }

    /// `None` where the text ends or is not XML.
    pub fn attribute(&mut self) -> Option<Attribute<'a>> {
        let bytes = self.text.as_bytes();
        let (mut at, end) = (self.at, bytes.len());
        while at < end && bytes[at] <= b' ' {
            at += 1;
        }
        let name_start = at;
        while at < end && !matches!(bytes[at], 0..=b' ' | b'=' | b'>') {
            at += 1;
        }
        if at < end && bytes[at] == b'>' {
            self.at = at + 1;
            return match &bytes[name_start..at] {
                [] => Some(Attribute::Opened),
                [b'/'] => Some(Attribute::Closed),
                _ => None,
            };
        }
        let name_end = at;
        while at < end && matches!(bytes[at], 0..=b' ' | b'=') {
            at += 1;
        }
        if at >= end || !matches!(bytes[at], b'"' | b'\'') {
            return None;
        }
        let (quote, value_start) = (bytes[at], at + 1);
        at += 1;
        while at < end && bytes[at] != quote {
            at += 1;
        }
        if at >= end {
            return None;
        }
        self.at = at + 1;
        Some(Attribute::Pair(&bytes[name_start..name_end], &self.text[value_start..at]))
    }
}

/// An `&` that begins no known reference stays as it is.
pub fn unescape(mut value: &str) -> String {
    let mut text = String::with_capacity(value.len());
    while let Some(start) = value.find('&') {
        text.push_str(&value[..start]);
        let rest = &value[start + 1..];
        let end = rest.bytes().take(10).position(|byte| byte == b';');
        let (character, length) =
            end.and_then(|end| Some((reference(&rest[..end])?, end + 1))).unwrap_or(('&', 0));
        text.push(character);
        value = &rest[length..];
    }
    text.push_str(value);
    text
}

fn reference(name: &str) -> Option<char> {
    let code = match name {
        "amp" => return Some('&'),
        "lt" => return Some('<'),
        "gt" => return Some('>'),
        "quot" => return Some('"'),
        "apos" => return Some('\''),
        _ => match name.strip_prefix("#x") {
            Some(hex) => u32::from_str_radix(hex, 16).ok()?,
            None => name.strip_prefix('#')?.parse().ok()?,
        },
    };
    Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
}

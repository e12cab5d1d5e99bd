//! YAML as a tree of texts with their lines. The only file that knows serde_yaml.
//!
//! YAML would make numbers of serials such as `0012345` and `1e10`. So the text is read twice: once for its shape,
//! and once more asking for a string wherever the shape has a scalar.

use std::fmt;
use std::io::Read;
use std::path::Path;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

const LARGEST_FILE: u64 = 256 * 1024;
/// The parser's time grows with the square of this depth.
const DEEPEST_BRACKETS: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub data: Data,
    pub line: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    Empty,
    Text(String),
    List(Vec<Value>),
    Map(Vec<(Value, Value)>),
}

impl Value {
    pub fn text(text: impl Into<String>) -> Self {
        Self { data: Data::Text(text.into()), line: None }
    }

    pub fn is_blank(&self) -> bool {
        match &self.data {
            Data::Empty => true,
            Data::Text(text) => text.trim().is_empty(),
            Data::List(_) | Data::Map(_) => false,
        }
    }
}

/// What is wrong, and on which line if that is known.
#[derive(Debug)]
pub struct Problem {
    pub line: Option<usize>,
    pub message: String,
}

impl From<String> for Problem {
    fn from(message: String) -> Self {
        Self { line: None, message }
    }
}

pub fn read_file(path: &Path) -> Result<Value, Problem> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read this file of settings: {error}"))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(format!("a file of settings may be at most {} KiB", LARGEST_FILE / 1024).into());
    }
    let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    parse(&text)
}

pub fn parse(text: &str) -> Result<Value, Problem> {
    let mut depths = text.bytes().scan(0usize, |depth, byte| {
        match byte {
            b'[' | b'{' => *depth += 1,
            b']' | b'}' => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    if depths.any(|depth| depth > DEEPEST_BRACKETS) {
        return Err(format!("more than {DEEPEST_BRACKETS} brackets are open at once").into());
    }
    let lines = Lines::of(text);
    serde_yaml::from_str(text)
        .and_then(|shape| {
            Reader { shape: &shape, lines: &lines }.deserialize(serde_yaml::Deserializer::from_str(text))
        })
        .map_err(|error| syntax_problem(text, &error))
        .and_then(|value| match value.data {
            // A file of one mistyped line is a valid scalar.
            Data::Text(_) => Err(common_slip(text, usize::MAX).unwrap_or_else(|| not_a_map(&value))),
            _ => Ok(value),
        })
}

pub fn not_a_map(value: &Value) -> Problem {
    Problem { line: value.line, message: "expected lines of `key: value`, such as `policy: random`".into() }
}

fn syntax_problem(text: &str, error: &serde_yaml::Error) -> Problem {
    let line = error.location().map(|location| location.line());
    common_slip(text, line.unwrap_or(0))
        .unwrap_or_else(|| Problem { line, message: format!("this is not valid YAML: {error}") })
}

/// The parser often stops some lines after the slip, and in its own terms.
fn common_slip(text: &str, last_line: usize) -> Option<Problem> {
    text.lines().take(last_line).zip(1..).find_map(|(line, number)| {
        let content = line.trim_start_matches([' ', '\t']);
        let indent = &line[..line.len() - content.len()];
        let after_key = content.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let has_key = after_key.len() < content.len();
        let mut after_key = after_key.trim_start_matches(' ').chars();
        let message = match (after_key.next(), after_key.next()) {
            _ if content.is_empty() || content.starts_with('#') => return None,
            _ if content.starts_with("```") => "remove this line, which is Markdown",
            _ if indent.contains('\t') => "YAML is indented with spaces; replace the tab",
            _ if content.starts_with(char::is_whitespace) => {
                "replace the non-breaking space with a plain one"
            }
            (Some(':'), Some(next)) if has_key && !matches!(next, ' ' | '\t') => {
                "put a plain space after the colon"
            }
            (Some('='), _) if has_key => "write `key: value`, with a colon in place of `=`",
            (Some('：'), _) if has_key => "replace the full-width colon with `:` and a space",
            _ => return None,
        };
        Some(Problem { line: Some(number), message: message.into() })
    })
}

/// Finds the line of a scalar that the parser borrowed from the text.
struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    fn of(text: &'a str) -> Self {
        Self { text, starts: text.match_indices('\n').map(|(at, _)| at + 1).collect() }
    }

    fn line_of(&self, part: &str) -> Option<usize> {
        let offset = part.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?;
        (offset <= self.text.len()).then(|| self.starts.partition_point(|start| *start <= offset) + 1)
    }
}

enum Shape {
    Null,
    Scalar,
    List(Vec<Shape>),
    Map(Vec<(Shape, Shape)>),
}

struct ShapeVisitor;

macro_rules! scalars {
    ($($visit:ident: $type:ty),*) => {$(
        fn $visit<E>(self, _: $type) -> Result<Shape, E> {
            Ok(Shape::Scalar)
        }
    )*};
}

impl<'de> Visitor<'de> for ShapeVisitor {
    type Value = Shape;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a plain value (put quotes around one that starts with `!`)")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_i128: i128, visit_u64: u64, visit_u128: u128);
    scalars!(visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Shape, E> {
        Ok(Shape::Null)
    }

    fn visit_none<E>(self) -> Result<Shape, E> {
        Ok(Shape::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Shape, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Shape::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Shape, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Shape::Map)
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ShapeVisitor)
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    shape: &'a Shape,
    lines: &'a Lines<'a>,
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        match self.shape {
            Shape::Null => Shape::deserialize(deserializer).map(|_| Value { data: Data::Empty, line: None }),
            Shape::Scalar => deserializer.deserialize_str(self),
            Shape::List(_) => deserializer.deserialize_seq(self),
            Shape::Map(_) => deserializer.deserialize_map(self),
        }
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the same shape as on the first reading")
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value { line: self.lines.line_of(text), ..Value::text(text) })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let Shape::List(shapes) = self.shape else { return Err(Error::custom("unexpected list")) };
        let mut items = Vec::new();
        for shape in shapes {
            items.extend(access.next_element_seed(Reader { shape, ..self })?);
        }
        Ok(Value { line: items.first().and_then(|item| item.line), data: Data::List(items) })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let Shape::Map(shapes) = self.shape else { return Err(Error::custom("unexpected map")) };
        let mut entries = Vec::new();
        for (key, shape) in shapes {
            entries.extend(access.next_entry_seed(Reader { shape: key, ..self }, Reader { shape, ..self })?);
        }
        Ok(Value { line: entries.first().and_then(|(key, _)| key.line), data: Data::Map(entries) })
    }
}

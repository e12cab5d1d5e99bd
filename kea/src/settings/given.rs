//! One value as the user gave it, and the plain types that it can be read as.

use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use super::error::{not_one_of, quoted};
use super::yaml::{Data, Problem, Value};

const TRUE_WORDS: [&str; 5] = ["true", "yes", "on", "y", "1"];
const FALSE_WORDS: [&str; 5] = ["false", "no", "off", "n", "0"];
const OFF_WORDS: [&str; 6] = ["off", "no", "false", "none", "never", "unlimited"];
/// Ten years. It keeps sums with the clock far from overflow.
const LONGEST_SECONDS: f64 = 315_360_000.0;

/// Where a setting's value came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Default,
    File { path: PathBuf, line: Option<usize> },
    Variable(String),
    Flag(String),
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default => f.write_str("default"),
            Self::File { path, line: Some(line) } => write!(f, "{}:{line}", path.display()),
            Self::File { path, line: None } => write!(f, "{}", path.display()),
            Self::Variable(name) => write!(f, "environment variable {name}"),
            Self::Flag(name) => write!(f, "flag {name}"),
        }
    }
}

/// What relative paths start from.
#[derive(Clone, Debug)]
pub struct Base {
    pub folder: PathBuf,
    pub home: Option<PathBuf>,
}

impl Base {
    pub fn join(&self, path: &str) -> PathBuf {
        let joined = match (Path::new(path).strip_prefix("~"), &self.home) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.folder.join(path),
        };
        let mut tidy = PathBuf::new();
        for part in joined.components() {
            // `link/..` is not the folder that holds the link.
            if part == Component::ParentDir && tidy.file_name().is_some() && is_real_folder(&tidy) {
                tidy.pop();
            } else {
                tidy.push(part);
            }
        }
        tidy
    }
}

fn is_real_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}

#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub value: &'a Value,
    pub base: &'a Base,
}

pub type Parsed<T> = Result<T, Problem>;

impl<'a> Given<'a> {
    pub fn problem(self, message: impl Into<String>) -> Problem {
        Problem { line: self.value.line, message: message.into() }
    }

    pub fn with(self, value: &'a Value) -> Self {
        Self { value, ..self }
    }

    /// The items of a list. Any other value is a list of one.
    pub fn items(self) -> Vec<Self> {
        match &self.value.data {
            Data::List(items) => {
                items.iter().filter(|item| item.data != Data::Empty).map(|item| self.with(item)).collect()
            }
            _ => vec![self],
        }
    }

    /// The text exactly as given.
    pub fn verbatim(self) -> Parsed<&'a str> {
        match &self.value.data {
            Data::Text(text) if text.contains(char::REPLACEMENT_CHARACTER) => {
                Err(self.problem(format!("{} is not UTF-8; save the file as UTF-8", quoted(text))))
            }
            Data::Text(text) => Ok(text),
            Data::Empty => Ok(""),
            Data::List(items) if items.len() == 1 => self.with(&items[0]).verbatim(),
            Data::List(_) => Err(self.problem("expected one value, not a list")),
            Data::Map(_) => {
                Err(self.problem("expected a plain value; put quotes around one that holds `: `"))
            }
        }
    }

    pub fn text(self) -> Parsed<&'a str> {
        let text = self.verbatim()?.trim();
        if text.starts_with(['“', '‘', '„', '«']) {
            return Err(
                self.problem(format!("{} has curly quotes; use straight ones, or none", quoted(text)))
            );
        }
        Ok(text)
    }

    /// A list's texts, each split at commas unless it names something that exists.
    pub fn words(self) -> Parsed<Vec<&'a str>> {
        let mut words = Vec::new();
        for item in self.items() {
            let text = item.text()?;
            if self.base.join(text).exists() {
                words.push(text);
            } else {
                words.extend(text.split(',').map(str::trim));
            }
        }
        words.retain(|word| !word.is_empty());
        Ok(words)
    }

    pub fn path(self) -> Parsed<PathBuf> {
        Ok(self.base.join(self.text()?))
    }

    pub fn paths(self) -> Parsed<Vec<PathBuf>> {
        Ok(self.words()?.into_iter().map(|word| self.base.join(word)).collect())
    }

    fn is_any_of(self, words: &[&str]) -> bool {
        self.text().is_ok_and(|text| words.iter().any(|word| word.eq_ignore_ascii_case(text)))
    }

    pub fn is_off(self) -> bool {
        self.is_any_of(&OFF_WORDS)
    }

    pub fn is_on(self) -> bool {
        self.is_any_of(&TRUE_WORDS[..3])
    }

    pub fn unless_off<T>(self, parse: impl FnOnce(Self) -> Parsed<T>) -> Parsed<Option<T>> {
        if self.is_off() { Ok(None) } else { parse(self).map(Some) }
    }

    pub fn switch(self) -> Parsed<bool> {
        if self.is_any_of(&TRUE_WORDS) || self.is_any_of(&FALSE_WORDS) {
            return Ok(self.is_any_of(&TRUE_WORDS));
        }
        Err(self.problem(not_one_of(self.text()?, &["true", "false", "yes", "no", "on", "off"])))
    }

    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Parsed<T> {
        let text = self.text()?;
        let found = choices.iter().find(|(name, _)| spelled_alike(name, text));
        found.map(|(_, value)| *value).ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
            self.problem(not_one_of(text, &names))
        })
    }

    pub fn whole_number(self) -> Parsed<u64> {
        let text = self.text()?;
        text.strip_suffix(".0").unwrap_or(text).replace('_', "").parse().map_err(|_| {
            self.problem(format!(
                "{} is not a whole number from 0 to {}, such as 1000",
                quoted(text),
                u64::MAX
            ))
        })
    }

    /// Seconds, which may be negative.
    pub fn seconds(self) -> Parsed<f64> {
        let text = self.text()?;
        let number = text.trim_end_matches(char::is_alphabetic);
        let unit = match text[number.len()..].to_lowercase().as_str() {
            "ms" => Some(0.001),
            "" | "s" | "sec" | "secs" | "second" | "seconds" => Some(1.0),
            "m" | "min" | "mins" | "minute" | "minutes" => Some(60.0),
            "h" | "hour" | "hours" => Some(3600.0),
            _ => None,
        };
        let number = number.trim().replace('_', "").parse::<f64>().ok();
        match number.zip(unit).map(|(number, unit)| number * unit) {
            Some(seconds) if seconds <= LONGEST_SECONDS => Ok(seconds),
            Some(_) => Err(self.problem(format!("{} is more than ten years", quoted(text)))),
            None => Err(self.problem(format!("{} is not a time, such as 90, 0.5, 10m or 2h", quoted(text)))),
        }
    }

    pub fn duration(self) -> Parsed<Duration> {
        Duration::try_from_secs_f64(self.seconds()?).map_err(|_| self.problem("a time cannot be negative"))
    }
}

/// Names ignore case, and `-` or a space stands for `_`.
pub fn spelled_alike(name: &str, typed: &str) -> bool {
    name.eq_ignore_ascii_case(&typed.trim().replace(['-', ' '], "_"))
}

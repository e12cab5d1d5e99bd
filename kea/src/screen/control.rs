//! What a step does to the device, and not on its screen.

use std::fmt;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use super::Intent;

/// A step holds its file, and is stored many times over.
const MOST_FILE_BYTES: usize = 1 << 20;
const SHARED_STORAGE: [&str; 3] = ["/sdcard", "/storage/emulated/0", "/storage/self/primary"];

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "control", rename_all = "snake_case")]
pub enum Control {
    /// Starts an activity of the app.
    Start {
        intent: Intent,
    },
    Broadcast {
        intent: Intent,
    },
    /// `path` is within shared storage, such as `Download/notes.json`.
    PutFile {
        path: String,
        contents: Contents,
    },
    /// A `name` with no dot is one of the platform's own permissions, such as `CAMERA`.
    Permission {
        name: String,
        granted: bool,
    },
    Network {
        on: bool,
    },
    DarkTheme {
        on: bool,
    },
    /// A language tag, such as `de` or `pt-BR`.
    Locale {
        tag: String,
    },
    FontScale {
        percent: u16,
    },
}

/// What a file holds. Text is kept as text, so that it can be read and masked.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Contents {
    Text(String),
    Base64(String),
}

impl Contents {
    pub fn new(bytes: &[u8]) -> Self {
        match std::str::from_utf8(bytes) {
            Ok(text) => Self::Text(text.to_owned()),
            Err(_) => Self::Base64(BASE64_STANDARD.encode(bytes)),
        }
    }

    pub fn bytes(&self) -> Result<Vec<u8>, String> {
        match self {
            Self::Text(text) => Ok(text.clone().into_bytes()),
            Self::Base64(text) => {
                BASE64_STANDARD.decode(text).map_err(|error| format!("the file's Base64 is damaged: {error}"))
            }
        }
    }

    fn to_rust(&self) -> String {
        match self {
            Self::Text(text) => format!("{text:?}"),
            Self::Base64(_) => format!("b\"{}\"", self.bytes().unwrap_or_default().escape_ascii()),
        }
    }
}

/// `path` without the name of shared storage, which it may start with, and without a slash at its end.
pub fn shared_path(path: &str) -> String {
    let is_whole = |rest: &&str| rest.is_empty() || rest.starts_with('/');
    let rest = SHARED_STORAGE.iter().find_map(|root| path.strip_prefix(root).filter(is_whole));
    rest.map_or(path, |rest| rest.trim_start_matches('/')).trim_end_matches('/').to_owned()
}

/// Refuses a path that could lead out of shared storage.
pub fn check_path(path: &str) -> Result<(), String> {
    if path.split('/').any(|part| ["", ".", ".."].contains(&part)) || path.contains(char::is_control) {
        return Err(format!(
            "{path:?} is no path within shared storage; write one like \"Download/notes.json\""
        ));
    }
    Ok(())
}

impl Control {
    pub fn put_file(path: &str, contents: &[u8]) -> Self {
        Self::PutFile { path: shared_path(path), contents: Contents::new(contents) }
    }

    pub fn font_scale(scale: f64) -> Self {
        Self::FontScale { percent: (scale * 100.0).round() as u16 }
    }

    /// What is wrong with it on any device. No driver is given one that fails this.
    pub fn check(&self) -> Result<(), String> {
        let require = |holds: bool, why: String| if holds { Ok(()) } else { Err(why) };
        match self {
            Self::Start { intent } | Self::Broadcast { intent } => require(
                intent.action.is_some() || intent.component.is_some(),
                "an intent needs an action or a component".to_owned(),
            ),
            Self::PutFile { path, contents } => {
                check_path(path)?;
                require(
                    contents.bytes()?.len() <= MOST_FILE_BYTES,
                    format!("{path} is over 1 MiB, which is the most that a step holds"),
                )
            }
            Self::Permission { name, .. } => require(
                name.starts_with(|c: char| c.is_ascii_alphabetic())
                    && name.chars().all(|c| c.is_ascii_alphanumeric() || "._".contains(c)),
                format!(
                    "{name:?} is no permission; write one like \"CAMERA\" or \"android.permission.CAMERA\""
                ),
            ),
            Self::Locale { tag } => require(
                is_language_tag(tag),
                format!("{tag:?} is no language tag; write one like \"de\" or \"pt-BR\""),
            ),
            Self::FontScale { percent } => {
                require((50..=300).contains(percent), "a font scale must be from 0.5 to 3.0".to_owned())
            }
            Self::Network { .. } | Self::DarkTheme { .. } => Ok(()),
        }
    }

    /// Whether it changes the device until it is undone.
    pub fn lasts(&self) -> bool {
        !matches!(self, Self::Start { .. } | Self::Broadcast { .. })
    }

    /// The same with each text that may hold a secret passed through `change`.
    pub fn map_texts(&self, change: &dyn Fn(&str) -> String) -> Self {
        let mut control = self.clone();
        match &mut control {
            Self::Start { intent } | Self::Broadcast { intent } => {
                intent.texts_mut().for_each(|text| *text = change(text));
            }
            Self::PutFile { path, contents } => {
                *path = change(path);
                let (Contents::Text(text) | Contents::Base64(text)) = contents;
                *text = change(text);
            }
            _ => {}
        }
        control
    }

    /// The call that adds it to `Steps`, without the leading dot.
    pub fn to_rust(&self) -> String {
        match self {
            Self::Start { intent } => match intent.as_link() {
                Some(url) => format!("open_link({url:?})"),
                None => format!("start_activity({})", intent.to_rust()),
            },
            Self::Broadcast { intent } => format!("send_broadcast({})", intent.to_rust()),
            Self::PutFile { path, contents } => format!("put_file({path:?}, {})", contents.to_rust()),
            Self::Permission { name, granted: true } => format!("grant({name:?})"),
            Self::Permission { name, granted: false } => format!("deny({name:?})"),
            Self::Network { on } => format!("set_network({on})"),
            Self::DarkTheme { on } => format!("set_dark_theme({on})"),
            Self::Locale { tag } => format!("set_locale({tag:?})"),
            Self::FontScale { percent } => format!("set_font_scale({:?})", f64::from(*percent) / 100.0),
        }
    }
}

fn is_language_tag(tag: &str) -> bool {
    let mut parts = tag.split('-');
    let is_language =
        |part: &str| (2..=3).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_alphabetic());
    parts.next().is_some_and(is_language)
        && parts.all(|part| (1..=8).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_alphanumeric()))
}

/// An instruction that a person can follow.
impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = |on: &bool| if *on { "on" } else { "off" };
        match self {
            Self::Start { intent } => match (intent.as_link(), intent.as_shared_text()) {
                (Some(url), _) => write!(f, "Open the link {url:?}"),
                (_, Some(text)) => write!(f, "From another app, share the text {text:?} with this one"),
                _ => write!(f, "Send the intent {intent}"),
            },
            Self::Broadcast { intent } => write!(f, "Broadcast {intent}"),
            Self::PutFile { path, .. } => write!(f, "Put the file {path:?} on the device"),
            Self::Permission { name, granted: true } => write!(f, "Grant the permission {name}"),
            Self::Permission { name, granted: false } => write!(f, "Deny the permission {name}"),
            Self::Network { on } => write!(f, "Turn the network {}", state(on)),
            Self::DarkTheme { on } => write!(f, "Turn the dark theme {}", state(on)),
            Self::Locale { tag } => write!(f, "Set the language to {tag}"),
            Self::FontScale { percent } => write!(f, "Set the font size to {percent}%"),
        }
    }
}

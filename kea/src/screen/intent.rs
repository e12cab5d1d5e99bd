use std::collections::BTreeMap;
use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};

const VIEW: &str = "android.intent.action.VIEW";
const SEND: &str = "android.intent.action.SEND";
const SHARED_TEXT: &str = "android.intent.extra.TEXT";

/// A message for the app under test: an Android intent, or a HarmonyOS want. It reaches no other app.
///
/// ```
/// use kea::Intent;
///
/// let share = Intent::new("android.intent.action.SEND")
///     .mime_type("text/plain")
///     .extra("android.intent.extra.TEXT", "Buy milk");
/// let editor = Intent::to(".EditorActivity").extra("note", 7);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
#[must_use]
pub struct Intent {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) action: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) component: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) uri: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) mime_type: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) categories: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) extras: BTreeMap<String, Extra>,
}

/// The value of an [`Intent`]'s extra. Texts, `bool`, `i32` and `i64` convert to it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Extra {
    /// A `String`.
    Text(String),
    /// A `boolean`.
    Bool(bool),
    /// An `int`.
    Int(i32),
    /// A `long`.
    Long(i64),
}

impl Intent {
    /// One with this action, for whichever of the app's components declares it.
    pub fn new(action: impl Into<String>) -> Self {
        Self::default().action(action)
    }

    /// One for this activity, receiver or ability. A name that starts with a dot is within the app's package.
    pub fn to(component: impl Into<String>) -> Self {
        Self::default().component(component)
    }

    /// One that views this link.
    pub fn link(url: impl Into<String>) -> Self {
        Self::new(VIEW).uri(url)
    }

    /// Sets the action.
    pub fn action(self, action: impl Into<String>) -> Self {
        Self { action: Some(action.into()), ..self }
    }

    /// Names the component, as [`to`](Self::to) does.
    pub fn component(self, component: impl Into<String>) -> Self {
        Self { component: Some(component.into()), ..self }
    }

    /// Sets the data's URI.
    pub fn uri(self, uri: impl Into<String>) -> Self {
        Self { uri: Some(uri.into()), ..self }
    }

    /// Sets the data's type.
    pub fn mime_type(self, mime_type: impl Into<String>) -> Self {
        Self { mime_type: Some(mime_type.into()), ..self }
    }

    /// Adds a category, or on HarmonyOS an entity.
    pub fn category(mut self, category: impl Into<String>) -> Self {
        self.categories.push(category.into());
        self
    }

    /// Adds an extra, or on HarmonyOS a parameter.
    pub fn extra(mut self, name: impl Into<String>, value: impl Into<Extra>) -> Self {
        self.extras.insert(name.into(), value.into());
        self
    }

    /// Its URL, if it is nothing more than a link.
    pub(crate) fn as_link(&self) -> Option<&str> {
        self.uri.as_deref().filter(|url| *self == Self::link(*url))
    }

    /// What a share sheet sends for this text.
    pub(crate) fn sharing(text: &str) -> Self {
        Self::new(SEND).mime_type("text/plain").extra(SHARED_TEXT, text)
    }

    /// Its text, if it is nothing more than a shared text.
    pub(crate) fn as_shared_text(&self) -> Option<&str> {
        let Some(Extra::Text(text)) = self.extras.get(SHARED_TEXT) else { return None };
        (*self == Self::sharing(text)).then_some(text)
    }

    /// Its URI and the texts of its extras.
    pub(crate) fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let texts = self.extras.values_mut().filter_map(|extra| match extra {
            Extra::Text(text) => Some(text),
            _ => None,
        });
        self.uri.iter_mut().chain(texts)
    }

    pub(crate) fn to_rust(&self) -> String {
        let mut code = match (&self.action, &self.component) {
            (Some(action), Some(component)) => format!("Intent::new({action:?}).component({component:?})"),
            (Some(action), None) => format!("Intent::new({action:?})"),
            (None, Some(component)) => format!("Intent::to({component:?})"),
            (None, None) => "Intent::default()".to_owned(),
        };
        let calls = (self.uri.iter().map(|uri| ("uri", uri)))
            .chain(self.mime_type.iter().map(|mime_type| ("mime_type", mime_type)))
            .chain(self.categories.iter().map(|category| ("category", category)));
        code.extend(calls.map(|(method, value)| format!(".{method}({value:?})")));
        for (name, value) in &self.extras {
            let suffix = if matches!(value, Extra::Long(_)) { "_i64" } else { "" };
            let _ = write!(code, ".extra({name:?}, {value}{suffix})");
        }
        code
    }
}

impl fmt::Display for Intent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::from_iter(self.action.clone());
        parts.extend(self.component.iter().map(|component| format!("to {component}")));
        parts.extend(self.uri.iter().map(|uri| format!("for {uri:?}")));
        parts.extend(self.mime_type.iter().map(|mime_type| format!("of type {mime_type}")));
        parts.extend(self.categories.iter().map(|category| format!("in category {category}")));
        parts.extend(self.extras.iter().map(|(name, value)| format!("with {name} = {value}")));
        f.write_str(&parts.join(" "))
    }
}

impl fmt::Display for Extra {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Long(value) => value.fmt(f),
        }
    }
}

macro_rules! extras_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Extra {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

extras_from!(&str => Text, &String => Text, String => Text, bool => Bool, i32 => Int, i64 => Long);

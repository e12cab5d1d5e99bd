//! What kea changes on a device, each with what is needed to undo it.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// `user` is Android's, and 0 on HarmonyOS.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Change {
    /// u2.jar may be running.
    Agent,
    /// The app's data, of which the device holds a copy.
    Data {
        package: String,
        user: u32,
        /// When the app was first installed. If that changes, the copy is of an app that somebody has removed.
        first_install: String,
        is_copied: bool,
    },
    Permissions {
        package: String,
        user: u32,
        before: Grants,
    },
    /// `name` is a namespace and a key, such as `system user_rotation`.
    Setting {
        name: String,
        user: u32,
        before: String,
    },
    /// An app that was not there before.
    App {
        package: String,
        user: u32,
        /// Changes if anybody installs the app again. `None` until the install has ended.
        mark: Option<String>,
    },
    ScreenTimeout,
    File {
        path: String,
    },
    Folder {
        path: String,
    },
    /// `wifi` or `data`, which was on.
    Radio {
        name: String,
    },
    NightMode {
        before: String,
    },
    /// An app's own languages.
    Locales {
        package: String,
        user: u32,
        before: String,
    },
}

/// By permission.
pub type Grants = BTreeMap<String, Grant>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grant {
    pub is_granted: bool,
    /// Granted only until the app's process ends.
    pub is_one_time: bool,
    /// The user has answered its prompt.
    pub is_user_set: bool,
    /// The user is not to be asked again.
    pub is_user_fixed: bool,
}

impl Change {
    pub fn file(path: &str) -> Self {
        Self::File { path: path.to_owned() }
    }

    /// Equal for two changes of one thing. Changes are undone in this order.
    ///
    /// The agent is first: it is an open door, and it could turn the display again. Files are last, since one may
    /// tell which app to remove.
    pub fn subject(&self) -> (u8, u32, &str) {
        match self {
            Self::Agent => (0, 0, ""),
            Self::Data { package, user, .. } => (1, *user, package),
            Self::Permissions { package, user, .. } => (2, *user, package),
            Self::Setting { name, user, .. } => (3, *user, name),
            Self::Radio { name } => (4, 0, name),
            Self::NightMode { .. } => (5, 0, ""),
            Self::Locales { package, user, .. } => (6, *user, package),
            Self::App { package, user, .. } => (7, *user, package),
            Self::ScreenTimeout => (8, 0, ""),
            Self::File { path } => (9, 0, path),
            // The innermost first.
            Self::Folder { path } => (10, u32::MAX - path.len() as u32, path),
        }
    }

    /// Reads the changes of a journal of format 1, which knew only user 0.
    pub fn of_format_1(entries: BTreeMap<String, String>) -> Result<Vec<Self>, String> {
        let (mut changes, mut revoked) = (Vec::new(), BTreeMap::<String, Grants>::new());
        for (key, before) in entries {
            let (kind, rest) = key.split_once(' ').unwrap_or((&key, ""));
            changes.push(match (kind, rest.split_once(' ')) {
                ("agent", _) => Self::Agent,
                ("setting", _) => Self::Setting { name: rest.to_owned(), user: 0, before },
                ("app" | "installed", _) => Self::App {
                    package: rest.to_owned(),
                    user: 0,
                    mark: Some(before).filter(|it| !it.is_empty()),
                },
                ("screen", _) => Self::ScreenTimeout,
                ("file", _) => Self::file(rest),
                ("permission", Some((package, name))) => {
                    revoked.entry(package.to_owned()).or_default().insert(name.to_owned(), Grant::default());
                    continue;
                }
                _ => return Err(format!("`{key}` is no change that kea knows")),
            });
        }
        changes.extend(revoked.into_iter().map(|(package, before)| Self::Permissions {
            package,
            user: 0,
            before,
        }));
        Ok(changes)
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Agent => f.write_str("the agent"),
            Self::Data { package, .. } => write!(f, "the data of {package}"),
            Self::Permissions { package, .. } => write!(f, "the permissions of {package}"),
            Self::Setting { name, .. } => write!(f, "the setting {name}"),
            Self::App { package, .. } => write!(f, "the install of {package}"),
            Self::ScreenTimeout => f.write_str("the screen timeout"),
            Self::File { path } => write!(f, "the file {path}"),
            Self::Folder { path } => write!(f, "the folder {path}"),
            Self::Radio { name } => write!(f, "the {name} connection"),
            Self::NightMode { .. } => f.write_str("the dark theme"),
            Self::Locales { package, .. } => write!(f, "the language of {package}"),
        }
    }
}

//! The tree that the file manager works on. It is the app's own data, so clearing the app rewinds it.

use std::collections::BTreeMap;

pub const ROOT: &str = "/sdcard";

const SAMPLES: [(&str, Option<&str>); 10] = [
    (".thumbnails", None),
    ("Documents", None),
    ("Documents/budget.csv", Some("rent,900\nfood,320")),
    ("Documents/letter.txt", Some("Dear neighbours,")),
    ("Download", None),
    ("Download/manual.pdf", Some("%PDF-1.7")),
    ("Music", None),
    ("Pictures", None),
    ("Pictures/beach.jpg", Some("JFIF")),
    ("todo.txt", Some("Water the plants")),
];

/// By path: a file's contents, or `None` for a folder.
pub type Tree = BTreeMap<String, Option<&'static str>>;

pub fn samples() -> Tree {
    SAMPLES.into_iter().map(|(path, contents)| (format!("{ROOT}/{path}"), contents)).collect()
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub fn is_hidden(path: &str) -> bool {
    path.contains("/.")
}

/// Whether `path` is `top` or lies below it.
pub fn is_within(path: &str, top: &str) -> bool {
    path.strip_prefix(top).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Where `path` is once `from` has become `to`.
pub fn moved(path: &str, from: &str, to: &str) -> String {
    if is_within(path, from) { format!("{to}{}", &path[from.len()..]) } else { path.into() }
}

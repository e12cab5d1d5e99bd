//! The phone's storage, in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Files {
    files: BTreeMap<String, Arc<[u8]>>,
    folders: BTreeSet<String>,
    /// The most bytes that the shell may bring the files to.
    pub capacity: Option<usize>,
}

/// The one spelling of a path: absolute, with no `.`, `..` or link.
pub(crate) fn canonical(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    if parts.starts_with(&["storage", "emulated", "0"]) {
        parts.splice(..3, ["sdcard"]);
    }
    format!("/{}", parts.join("/"))
}

impl Files {
    pub fn read(&self, path: &str) -> Option<Arc<[u8]>> {
        self.files.get(&canonical(path)).cloned()
    }

    /// Writes a file, and makes the folders above it.
    pub fn write(&mut self, path: &str, bytes: &[u8]) {
        let path = canonical(path);
        self.make_folder(&format!("{path}/.."));
        self.files.insert(path, bytes.into());
    }

    pub fn has_room_for(&self, bytes: usize) -> bool {
        let used = || self.files.values().map(|file| file.len()).sum::<usize>();
        bytes == 0 || self.capacity.is_none_or(|capacity| used() + bytes <= capacity)
    }

    pub fn make_folder(&mut self, path: &str) {
        let path = canonical(path);
        self.folders.extend(path.match_indices('/').map(|(at, _)| path[..at.max(1)].to_owned()));
        self.folders.insert(path);
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.folders.contains(&canonical(path))
    }

    pub fn exists(&self, path: &str) -> bool {
        self.is_folder(path) || self.read(path).is_some()
    }

    /// Removes a file, or a folder with all that is in it.
    pub fn remove(&mut self, path: &str) {
        let path = canonical(path);
        let stays = |other: &String| {
            !other.strip_prefix(&path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        self.files.retain(|other, _| stays(other));
        self.folders.retain(stays);
    }

    pub fn rename_folder(&mut self, from: &str, to: &str) {
        self.make_folder(to);
        for name in self.list(from) {
            let (from, to) = (format!("{from}/{name}"), format!("{to}/{name}"));
            match self.read(&from) {
                Some(bytes) => self.write(&to, &bytes),
                None => self.rename_folder(&from, &to),
            }
        }
        self.remove(from);
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let prefix = format!("{}/", canonical(folder).trim_end_matches('/'));
        let names: BTreeSet<_> = (self.files.keys().chain(&self.folders))
            .filter_map(|path| path.strip_prefix(&prefix))
            .filter(|name| !name.is_empty() && !name.contains('/'))
            .collect();
        names.into_iter().map(str::to_owned).collect()
    }

    pub fn paths(&self) -> Vec<String> {
        self.files.keys().cloned().collect()
    }
}

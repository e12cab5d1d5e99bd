//! What a run has changed on a device, kept on disk so that the next run can undo it after a `kill -9`.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Fault;
use crate::files::write_whole;

const FORMAT: u64 = 1;

/// Maps each change to what was there before it. The driver chooses the words of both.
#[derive(Debug, Default)]
pub struct Journal {
    /// `None` for a device that ends with this process.
    path: Option<PathBuf>,
    changes: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u64,
    changes: BTreeMap<String, String>,
}

impl Journal {
    /// Holds at first what earlier runs left undone.
    pub fn open(path: PathBuf) -> Result<Self, Fault> {
        let changes = match fs::read(&path) {
            Ok(bytes) => parse(&bytes),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(BTreeMap::new()),
            Err(error) => Err(error.to_string()),
        };
        let changes = changes.map_err(|cause| {
            Fault::Fatal(format!(
                "cannot read {}, the list of what an earlier run changed on this device: {cause}. \
                 Delete the file to go on without putting those things back",
                path.display()
            ))
        })?;
        Ok(Self { path: Some(path), changes })
    }

    pub fn changes(&self) -> &BTreeMap<String, String> {
        &self.changes
    }

    /// Call this before making the changes. A change that is listed already keeps its older value.
    pub fn record(&mut self, changes: impl IntoIterator<Item = (String, String)>) -> Result<(), Fault> {
        for (change, before) in changes {
            self.changes.entry(change).or_insert(before);
        }
        self.save()
    }

    /// For a value that is known only once the change is made.
    pub fn replace(&mut self, (change, value): (String, String)) -> Result<(), Fault> {
        self.changes.insert(change, value);
        self.save()
    }

    /// Call this once a change is undone.
    pub fn forget(&mut self, change: &str) -> Result<(), Fault> {
        self.changes.remove(change).map_or(Ok(()), |_| self.save())
    }

    fn save(&self) -> Result<(), Fault> {
        let Some(path) = &self.path else { return Ok(()) };
        let saved = if self.changes.is_empty() {
            fs::remove_file(path).or_else(|error| if path.exists() { Err(error) } else { Ok(()) })
        } else {
            let stored = Stored { format: FORMAT, changes: self.changes.clone() };
            serde_json::to_vec_pretty(&stored)
                .map_err(io::Error::from)
                .and_then(|json| write_whole(path, &json))
        };
        saved.map_err(|error| {
            Fault::Fatal(format!(
                "cannot write {}: {error}; free some space, or set KEA_CACHE_DIR to a folder that you can write to",
                path.display()
            ))
        })
    }
}

fn parse(bytes: &[u8]) -> Result<BTreeMap<String, String>, String> {
    let value: serde_json::Value = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
    match value["format"].as_u64() {
        Some(format) if format > FORMAT => Err(format!("its format, {format}, needs a later version of kea")),
        _ => Stored::deserialize(value).map(|stored| stored.changes).map_err(|error| error.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_value_outlives_the_process_until_it_is_forgotten() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("phone.json");
        for before in ["1.0", "0"] {
            Journal::open(path.clone()).unwrap().record([("scale".into(), before.into())]).unwrap();
        }
        let mut journal = Journal::open(path.clone()).unwrap();
        assert_eq!(journal.changes()["scale"], "1.0");
        journal.forget("scale").unwrap();
        assert!(!path.exists());
    }

    #[test]
    fn a_later_format_is_refused_by_name() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("phone.json");
        fs::write(&path, r#"{"format": 2, "changes": []}"#).unwrap();
        let message = Journal::open(path).unwrap_err().to_string();
        assert!(message.contains("phone.json") && message.contains("later version"), "{message}");
    }
}

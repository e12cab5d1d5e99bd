//! What a run has changed on a device, kept on disk so that the next run can undo it after a `kill -9`.

use std::fs;
use std::io;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::json;

use super::Fault;
use super::change::Change;
use crate::files::write_whole;

const FORMAT: u64 = 2;

#[derive(Debug, Default)]
pub struct Journal {
    /// `None` for a device that ends with this process.
    path: Option<PathBuf>,
    changes: Vec<Change>,
}

impl Journal {
    /// Holds at first what earlier runs left undone.
    pub fn open(path: PathBuf) -> Result<Self, Fault> {
        let changes = match fs::read(&path) {
            Ok(bytes) => parse(&bytes),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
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

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    pub fn lists(&self, change: &Change) -> bool {
        self.changes.iter().any(|known| known.subject() == change.subject())
    }

    /// Call this before making the changes. A thing that is listed already keeps its older value.
    pub fn record(&mut self, changes: impl IntoIterator<Item = Change>) -> Result<(), Fault> {
        for change in changes {
            if !self.lists(&change) {
                self.changes.push(change);
            }
        }
        self.save()
    }

    /// For a value that is known only once the change is made.
    pub fn replace(&mut self, change: Change) -> Result<(), Fault> {
        self.changes.retain(|known| known.subject() != change.subject());
        self.record([change])
    }

    /// For a thing that was not changed after all, or that is to stay changed.
    pub fn forget(&mut self, change: &Change) -> Result<(), Fault> {
        let count = self.changes.len();
        self.changes.retain(|known| known.subject() != change.subject());
        if self.changes.len() == count { Ok(()) } else { self.save() }
    }

    /// Has `undo` put back each change, and returns a line for each that is left.
    ///
    /// A change that fails as unsupported is given up. After any other fault it stays listed for the next run.
    pub fn undo(&mut self, mut undo: impl FnMut(&Change) -> Result<(), Fault>) -> Vec<String> {
        let (mut changes, mut left) = (self.changes.clone(), Vec::new());
        changes.sort_by(|a, b| a.subject().cmp(&b.subject()));
        for (position, change) in changes.iter().enumerate() {
            match undo(change) {
                Ok(()) => {}
                Err(Fault::Unsupported(cause)) => left.push(format!("could not undo {change}: {cause}")),
                Err(Fault::Lost(cause)) => {
                    let rest: Vec<_> = changes[position..].iter().map(Change::to_string).collect();
                    left.push(format!("{cause}. The next run on it will put back: {}", rest.join(", ")));
                    break;
                }
                Err(fault) => {
                    left.push(format!("{fault}. The next run on it will put back {change}"));
                    continue;
                }
            }
            left.extend(self.forget(change).err().map(|fault| fault.to_string()));
        }
        left
    }

    fn save(&self) -> Result<(), Fault> {
        let Some(path) = &self.path else { return Ok(()) };
        let saved = if self.changes.is_empty() {
            fs::remove_file(path).or_else(|error| if path.exists() { Err(error) } else { Ok(()) })
        } else {
            serde_json::to_vec_pretty(&json!({"format": FORMAT, "changes": self.changes}))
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

fn parse(bytes: &[u8]) -> Result<Vec<Change>, String> {
    let text = |error: serde_json::Error| error.to_string();
    let value: serde_json::Value = serde_json::from_slice(bytes).map_err(text)?;
    match value["format"].as_u64() {
        Some(1) => Change::of_format_1(Deserialize::deserialize(&value["changes"]).map_err(text)?),
        Some(format) if format > FORMAT => Err(format!("its format, {format}, needs a later version of kea")),
        _ => Vec::deserialize(&value["changes"]).map_err(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scale(before: &str) -> Change {
        Change::Setting { name: "system font_scale".into(), user: 10, before: before.into() }
    }

    #[test]
    fn the_oldest_value_outlives_the_process_until_it_is_forgotten() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("phone.json");
        for before in ["1.0", "0"] {
            Journal::open(path.clone()).unwrap().record([scale(before)]).unwrap();
        }
        let mut journal = Journal::open(path.clone()).unwrap();
        assert_eq!(journal.changes, [scale("1.0")]);
        journal.forget(&scale("")).unwrap();
        assert!(!path.exists());
    }

    #[test]
    fn only_what_a_later_run_may_undo_stays_listed() {
        let mut journal = Journal::default();
        journal.record([Change::file("a"), Change::ScreenTimeout, scale("1"), Change::Agent]).unwrap();
        let left = journal.undo(|change| match change {
            Change::Agent => Err(Fault::Unsupported("never".into())),
            Change::Setting { .. } => Err(Fault::Fatal("not now".into())),
            Change::ScreenTimeout => Ok(()),
            _ => Err(Fault::Lost("gone".into())),
        });
        assert_eq!((left.len(), journal.changes), (3, vec![Change::file("a"), scale("1")]));
    }

    #[test]
    fn a_later_format_is_refused_by_name() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("phone.json");
        fs::write(&path, r#"{"format": 3, "changes": []}"#).unwrap();
        let message = Journal::open(path).unwrap_err().to_string();
        assert!(message.contains("phone.json") && message.contains("later version"), "{message}");
    }
}

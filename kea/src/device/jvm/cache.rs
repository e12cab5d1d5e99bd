//! Folders that are built once and shared by runs. A folder appears whole or not at all.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime};

use ring::digest::{Context, SHA256};

use super::process::Progress;
use crate::device::Fault;

const RETRY_EVERY: Duration = Duration::from_millis(100);
/// Whoever uses or builds a folder holds a shared lock on this file in it. Its date is that of the last use.
const IN_USE: &str = "in-use";
const CONTENT: &str = "content";
const UNFINISHED: &str = "unfinished-";

/// The folders of one kind.
pub struct Store {
    pub path: PathBuf,
    /// Past this, those that were used longest ago are deleted.
    pub most_bytes: u64,
}

/// A finished folder, which is not deleted while this lives.
#[derive(Debug)]
pub struct Entry {
    path: PathBuf,
    _in_use: Option<File>,
}

impl Entry {
    /// A folder that is not the cache's.
    pub fn unmanaged(path: PathBuf) -> Self {
        Self { path, _in_use: None }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Store {
    pub fn get(&self, key: &str) -> Option<Entry> {
        let folder = self.path.join(key);
        let in_use = File::open(folder.join(IN_USE)).ok()?;
        in_use.lock_shared().ok()?;
        // A cache that cannot be written still serves.
        in_use.set_modified(SystemTime::now()).ok();
        let path = folder.join(CONTENT);
        path.is_dir().then_some(Entry { path, _in_use: Some(in_use) })
    }

    /// `build` fills an empty folder. Runs that want the same key take turns, so only the first builds it.
    pub fn get_or_build(
        &self,
        key: &str,
        progress: Progress,
        build: impl FnOnce(&Path) -> Result<(), Fault>,
    ) -> Result<Entry, Fault> {
        if let Some(entry) = self.get(key) {
            return Ok(entry);
        }
        let unusable = |error| unwritable(&self.path, &error);
        fs::create_dir_all(&self.path).map_err(unusable)?;
        let _turn = self.take_turn(key, progress)?;
        if let Some(entry) = self.get(key) {
            return Ok(entry);
        }
        let (unfinished, in_use) = self.begin().map_err(unusable)?;
        build(&unfinished.path().join(CONTENT))?;
        let folder = self.path.join(key);
        // What is left of a folder that somebody has half deleted.
        fs::remove_dir_all(&folder).ok();
        fs::rename(unfinished.path(), &folder).map_err(unusable)?;
        self.prune().ok();
        Ok(Entry { path: folder.join(CONTENT), _in_use: Some(in_use) })
    }

    fn take_turn(&self, key: &str, progress: Progress) -> Result<File, Fault> {
        let unusable = |error| unwritable(&self.path, &error);
        let turn = File::create(self.path.join(format!("{key}.lock"))).map_err(unusable)?;
        let mut has_said = false;
        loop {
            match turn.try_lock() {
                Ok(()) => return Ok(turn),
                Err(TryLockError::Error(error)) => return Err(unusable(error)),
                Err(TryLockError::WouldBlock) => progress.may_go_on()?,
            }
            if !std::mem::replace(&mut has_said, true) {
                (progress.say)(format!("waiting for another run to fill {}", self.path.display()));
            }
            thread::sleep(RETRY_EVERY);
        }
    }

    fn begin(&self) -> io::Result<(tempfile::TempDir, File)> {
        // Pruning must not see the new folder before it is locked.
        let store = File::open(&self.path)?;
        store.lock()?;
        let unfinished = tempfile::Builder::new().prefix(UNFINISHED).tempdir_in(&self.path)?;
        fs::create_dir(unfinished.path().join(CONTENT))?;
        let in_use = File::create(unfinished.path().join(IN_USE))?;
        in_use.lock_shared()?;
        Ok((unfinished, in_use))
    }

    /// Deletes what killed builds have left, and the oldest folders past the limit, unless they are in use.
    fn prune(&self) -> io::Result<()> {
        let store = File::open(&self.path)?;
        store.lock()?;
        let mut folders: Vec<PathBuf> = fs::read_dir(&self.path)?.flatten().map(|it| it.path()).collect();
        folders.retain(|folder| folder.is_dir());
        let last_use = |folder: &PathBuf| fs::metadata(folder.join(IN_USE)).and_then(|it| it.modified()).ok();
        folders.sort_by_cached_key(|folder| std::cmp::Reverse(last_use(folder)));
        let mut bytes = 0;
        for folder in folders {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            if !name.starts_with(UNFINISHED) {
                bytes += size_of(&folder);
                if bytes <= self.most_bytes {
                    continue;
                }
            }
            let in_use = File::options().create(true).append(true).open(folder.join(IN_USE))?;
            if in_use.try_lock().is_ok() {
                // If this is cut short, the rest must not pass for a whole folder.
                fs::rename(folder.join(CONTENT), folder.join("deleted")).ok();
                fs::remove_dir_all(&folder)?;
                fs::remove_file(folder.with_extension("lock")).ok();
            }
        }
        Ok(())
    }
}

/// The files and links under `folder`, sorted. No link is followed.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            files.extend(files_under(&entry.path()));
        } else {
            files.push(entry.path());
        }
    }
    files.sort();
    files
}

fn size_of(folder: &Path) -> u64 {
    files_under(folder).iter().filter_map(|file| file.symlink_metadata().ok()).map(|it| it.len()).sum()
}

pub fn unwritable(folder: &Path, error: &io::Error) -> Fault {
    Fault::Fatal(format!(
        "cannot write in {}: {error}; make room, or set `cache_dir` to a folder that you can write to",
        folder.display()
    ))
}

/// A name that stands for these parts.
pub fn key_of<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hash = Context::new(&SHA256);
    for part in parts {
        hash.update(&part.len().to_le_bytes());
        hash.update(part);
    }
    hex(hash)[..20].to_owned()
}

/// By ring, which is as quick in the debug builds that `cargo test` makes.
pub fn sha256_of(path: &Path) -> io::Result<String> {
    let (mut file, mut hash, mut buffer) = (File::open(path)?, Context::new(&SHA256), vec![0; 1 << 20]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex(hash)),
            read => hash.update(&buffer[..read]),
        }
    }
}

fn hex(hash: Context) -> String {
    hash.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

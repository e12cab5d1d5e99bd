use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc;
use std::{fs, thread};

use super::QUIET;
use crate::device::Fault;
use crate::device::jvm::cache::{Entry, Shelf};
use crate::device::jvm::process::Progress;

const ENTRY_BYTES: usize = 100;

fn built(shelf: &Shelf, key: &str) -> Entry {
    let fill = |folder: &std::path::Path| {
        fs::write(folder.join("file"), [0; ENTRY_BYTES]).unwrap();
        Ok(())
    };
    shelf.get_or_build(key, QUIET, fill).unwrap()
}

fn folders(shelf: &Shelf) -> Vec<String> {
    let paths =
        fs::read_dir(&shelf.path).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let mut names: Vec<_> =
        paths.map(|path| path.file_name().unwrap().to_str().unwrap().to_owned()).collect();
    names.sort();
    names
}

#[test]
fn of_two_first_runs_one_builds_and_the_other_waits_for_it() {
    let cache = tempfile::tempdir().unwrap();
    let (shelf, builds) = (Shelf { path: cache.path().into(), most_bytes: 1000 }, AtomicU32::new(0));
    let (waiting, is_waiting) = mpsc::channel();
    thread::scope(|scope| {
        let second = || {
            let progress = Progress { say: &|said| waiting.send(said).unwrap(), ..QUIET };
            let entry = shelf.get_or_build("key", progress, |_| {
                builds.fetch_add(1, Ordering::Relaxed);
                Ok(())
            });
            assert!(entry.unwrap().path().join("file").exists());
        };
        let first = shelf.get_or_build("key", QUIET, |folder| {
            scope.spawn(second);
            assert!(is_waiting.recv().unwrap().contains("waiting for another run"));
            fs::write(folder.join("file"), "").unwrap();
            Ok(())
        });
        first.unwrap();
    });
    assert_eq!(builds.into_inner(), 0);
}

#[test]
fn a_failed_or_killed_build_leaves_nothing_that_counts_or_stays() {
    let cache = tempfile::tempdir().unwrap();
    let shelf = Shelf { path: cache.path().into(), most_bytes: 1000 };
    assert!(shelf.get_or_build("key", QUIET, |_| Err(Fault::Fatal("no".to_owned()))).is_err());
    fs::create_dir_all(cache.path().join("unfinished-killed/content")).unwrap();
    assert!(shelf.get("key").is_none());
    built(&shelf, "key");
    assert_eq!(folders(&shelf), ["key"]);
}

#[test]
fn the_folders_that_were_used_longest_ago_go_unless_they_are_in_use() {
    let cache = tempfile::tempdir().unwrap();
    let mut shelf = Shelf { path: cache.path().into(), most_bytes: 1000 };
    let _held = built(&shelf, "held");
    for key in ["old", "used"] {
        // A child that another test is starting may share a lock for a moment, so these get files that were never locked.
        let in_use = built(&shelf, key).path().with_file_name("in-use");
        fs::remove_file(&in_use).and_then(|()| fs::write(&in_use, "")).unwrap();
    }
    for key in ["held", "old", "used"] {
        fs::File::open(cache.path().join(key).join("in-use"))
            .unwrap()
            .set_modified(std::time::UNIX_EPOCH)
            .unwrap();
    }
    shelf.get("used").unwrap();
    shelf.most_bytes = 2 * ENTRY_BYTES as u64;
    built(&shelf, "new");
    assert_eq!(folders(&shelf), ["held", "new", "used"]);
}

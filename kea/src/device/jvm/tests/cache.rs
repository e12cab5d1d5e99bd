use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc;
use std::{fs, thread};

use super::QUIET;
use crate::device::Fault;
use crate::device::jvm::cache::{Entry, Store};
use crate::device::jvm::process::Progress;

const ENTRY_BYTES: usize = 100;

fn built(store: &Store, key: &str) -> Entry {
    let fill = |folder: &std::path::Path| {
        fs::write(folder.join("file"), [0; ENTRY_BYTES]).unwrap();
        Ok(())
    };
    store.get_or_build(key, QUIET, fill).unwrap()
}

fn folders(store: &Store) -> Vec<String> {
    let paths =
        fs::read_dir(&store.path).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let mut names: Vec<_> =
        paths.map(|path| path.file_name().unwrap().to_str().unwrap().to_owned()).collect();
    names.sort();
    names
}

#[test]
fn of_two_first_runs_one_builds_and_the_other_waits_for_it() {
    let cache = tempfile::tempdir().unwrap();
    let (store, builds) = (Store { path: cache.path().into(), most_bytes: 1000 }, AtomicU32::new(0));
    let (waiting, is_waiting) = mpsc::channel();
    thread::scope(|scope| {
        let second = || {
            let progress = Progress { say: &|said| waiting.send(said).unwrap(), ..QUIET };
            let entry = store.get_or_build("key", progress, |_| {
                builds.fetch_add(1, Ordering::Relaxed);
                Ok(())
            });
            assert!(entry.unwrap().path().join("file").exists());
        };
        let first = store.get_or_build("key", QUIET, |folder| {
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
    let store = Store { path: cache.path().into(), most_bytes: 1000 };
    assert!(store.get_or_build("key", QUIET, |_| Err(Fault::Fatal("no".to_owned()))).is_err());
    fs::create_dir_all(cache.path().join("unfinished-killed/content")).unwrap();
    assert!(store.get("key").is_none());
    built(&store, "key");
    assert_eq!(folders(&store), ["key"]);
}

#[test]
fn the_folders_that_were_used_longest_ago_go_unless_they_are_in_use() {
    let cache = tempfile::tempdir().unwrap();
    let mut store = Store { path: cache.path().into(), most_bytes: 1000 };
    let _held = built(&store, "held");
    for key in ["old", "used"] {
        // A child that another test is starting may share a lock for a moment, so these get files that were never locked.
        let in_use = built(&store, key).path().with_file_name("in-use");
        fs::remove_file(&in_use).and_then(|()| fs::write(&in_use, "")).unwrap();
    }
    for key in ["held", "old", "used"] {
        fs::File::open(cache.path().join(key).join("in-use"))
            .unwrap()
            .set_modified(std::time::UNIX_EPOCH)
            .unwrap();
    }
    store.get("used").unwrap();
    store.most_bytes = 2 * ENTRY_BYTES as u64;
    built(&store, "new");
    assert_eq!(folders(&store), ["held", "new", "used"]);
}

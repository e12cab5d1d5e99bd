use std::process::Command;
use std::thread;
use std::time::Duration;

use super::QUIET;
use crate::device::jvm::process::{Ending, Process};

const HUNG: Duration = Duration::from_secs(120);

fn shell(script: &str, most_bytes: Option<u64>) -> Process {
    let mut command = Command::new("sh");
    command.args(["-c", script]);
    Process::spawn(command, None, most_bytes, false).unwrap()
}

#[test]
fn a_failure_gives_the_last_lines_without_control_characters() {
    let said = shell(r"seq 1000; printf 'why\033[2J\n' >&2; exit 3", None)
        .finish("", HUNG, QUIET)
        .unwrap()
        .unwrap_err();
    assert!(said.len() < 100);
    assert_eq!(said[said.len() - 2..], ["1000", "why [2J"]);
}

#[test]
fn the_memory_of_descendants_counts() {
    let child = r#"x=$(head -c 40000000 /dev/zero | tr '\0' a); sleep 600; echo "$x""#;
    assert_eq!(shell(&format!("({child}); true"), Some(30 << 20)).wait(HUNG), Some(Ending::OverMemory));
}

#[test]
fn it_outlives_the_thread_that_asked_for_it() {
    let folder = tempfile::tempdir().unwrap();
    let signal = folder.path().join("go");
    let script = format!("until [ -e '{}' ]; do sleep 0.05; done", signal.display());
    let process = thread::spawn(move || shell(&script, None)).join().unwrap();
    std::fs::write(signal, "").unwrap();
    assert_eq!(process.finish("", HUNG, QUIET), Ok(Ok(())));
}

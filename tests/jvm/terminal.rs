//! A user's terminal, in a folder of its own, with `cargo kea` installed.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::lab;

const ADB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/jvm/adb_stand_in.py");

pub struct Terminal(tempfile::TempDir);

#[derive(Default)]
pub struct Printed(String);

impl Terminal {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn types(&self, commands: &str) -> Printed {
        let programs = env::current_exe().unwrap().parent().unwrap().with_file_name("");
        assert!(programs.join("cargo-kea").exists(), "build it first: cargo build -p cargo-kea");
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1\n{commands}")]).current_dir(self.0.path()).stdin(Stdio::null());
        shell.env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()));
        shell.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("tutorial"));
        shell.env("KEA_CACHE_DIR", lab::cache_dir());
        Printed(String::from_utf8(shell.output().unwrap().stdout).unwrap())
    }

    /// Runs an exported script against the app of a session, which `flags` choose.
    pub fn runs_script(&self, file: &str, flags: &str) -> Printed {
        self.types(&format!(
            r#"adb() {{ python3 '{ADB}' "$@"; }}
            export DRIVE_LOG=log DRIVE_ADDRESS=$(cargo kea drive {flags} screen 2>&1 | grep -o 'http://127[^ ]*')
            . ./{file}"#
        ))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.types("cargo kea drive quit");
    }
}

impl Printed {
    #[track_caller]
    pub fn says(&self, part: &str) -> &Self {
        assert!(self.0.contains(part), "no `{part}` in:\n{}", self.0);
        self
    }
}

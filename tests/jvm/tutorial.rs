//! The tutorial, followed as it is written: its commands are run, its files saved, and its output compared. The
//! script that it exports is then run against the same app.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use libtest_mimic::Trial;

use crate::{lab, listed_app_case};

const ADB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/jvm/adb_stand_in.py");
const PAGE: &str = include_str!("../../docs/tutorial.md");

pub fn cases() -> Vec<Trial> {
    vec![listed_app_case("tutorial::can_be_followed".to_owned(), "kea-activitydiary-1.1.8.apk", follow)]
}

struct Reader(tempfile::TempDir);

impl Reader {
    /// Gives all that the commands printed.
    fn types(&self, commands: &str) -> String {
        let programs = env::current_exe().unwrap().parent().unwrap().with_file_name("");
        assert!(programs.join("cargo-kea").exists(), "build it first: cargo build -p cargo-kea");
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1\n{commands}")]).current_dir(self.0.path()).stdin(Stdio::null());
        shell.env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()));
        shell.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("tutorial"));
        shell.env("KEA_CACHE_DIR", lab::cache_dir());
        String::from_utf8(shell.output().unwrap().stdout).unwrap()
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.types("cargo kea drive quit");
    }
}

fn follow(apk: &Path) {
    let (reader, mut printed) = (Reader(tempfile::tempdir().unwrap()), String::new());
    for (language, block) in PAGE.split("```").skip(1).step_by(2).filter_map(|it| it.split_once('\n')) {
        match language {
            "sh" if block.contains("cargo install") => {}
            "sh" if block.starts_with("curl") => {
                fs::copy(apk, reader.0.path().join("diary.apk")).unwrap();
            }
            "sh" => printed = reader.types(block),
            "text" => {
                for part in block.lines().flat_map(|line| line.split("...")) {
                    assert!(printed.contains(part), "no `{part}` in:\n{printed}");
                }
            }
            _ => {
                let file = block.lines().next().unwrap().strip_prefix("// ").unwrap();
                fs::write(reader.0.path().join(file), block).unwrap();
            }
        }
    }
    assert!(fs::read_to_string(reader.0.path().join("bug.yaml")).unwrap().contains("appId:"));
    let script = reader.types(&format!(
        r#"adb() {{ python3 '{ADB}' "$@"; }}
        export DRIVE_LOG=log DRIVE_ADDRESS=$(cargo kea drive screen 2>&1 | grep -o 'http://127[^ ]*')
        . ./bug.sh"#
    ));
    assert!(script.contains("The failure shows."), "{script}");
}

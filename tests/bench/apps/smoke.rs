//! One app's run, or the record of an earlier one.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::UNIX_EPOCH;

use serde_json::Value;

/// Holds the flags of the run that has finished.
const FINISHED: &str = "finished";
const PRINTED: &str = "printed.txt";

pub struct Smoke {
    pub program: PathBuf,
    pub flags: Vec<String>,
    pub out: PathBuf,
    pub again: bool,
}

pub struct Outcome {
    pub app: String,
    /// Its `result.json`, or `Null` if it wrote none.
    pub result: Value,
    /// Why it was refused or cut short.
    pub error: Option<String>,
}

impl Smoke {
    pub fn run(&self, apk: &Path) -> io::Result<Outcome> {
        let app = apk.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let (folder, flags) = (self.out.join(&app), self.flags.join(" "));
        if self.again || fs::read_to_string(folder.join(FINISHED)).ok().as_ref() != Some(&flags) {
            self.explore(apk, &folder)?;
            fs::write(folder.join(FINISHED), flags)?;
        }
        let result = fs::read(folder.join("latest/result.json")).ok();
        let result: Value = result.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        let error = if result.is_null() {
            let printed = fs::read_to_string(folder.join(PRINTED)).unwrap_or_default();
            Some(format!("no result: {}", printed.lines().last().unwrap_or_default()))
        } else {
            result["error"].as_str().map(str::to_owned)
        };
        Ok(Outcome { app, result, error })
    }

    fn explore(&self, apk: &Path, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        for earlier in [FINISHED, "latest"] {
            fs::remove_file(folder.join(earlier)).ok();
        }
        // A folder of its own, so that no earlier failure is replayed.
        let failures =
            folder.join(format!("failures-{}", UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()));
        let printed = File::create(folder.join(PRINTED))?;
        let mut command = Command::new(&self.program);
        command.args(["smoke", "--device=jvm", "--config=off", "--map=off"]).args(&self.flags);
        command.arg("--app-path").arg(apk).arg("--output-dir").arg(folder).arg("--regressions").arg(failures);
        let status = command.stdin(Stdio::null()).stdout(printed.try_clone()?).stderr(printed).status();
        status
            .map(drop)
            .map_err(|error| io::Error::other(format!("cannot run {}: {error}", self.program.display())))
    }
}

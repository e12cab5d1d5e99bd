//! A benchmark's own program, run again as a kea test target, so that a whole real run is what is measured.

#![allow(dead_code, reason = "each benchmark uses a part of it")]

use std::process::{Child, Command, ExitCode, Stdio};

use kea_sim::Simulator;
use kea_support::program::{SUITE, run_suite_if_asked};
use serde_json::Value;
use tempfile::TempDir;

const PEAK_MEMORY_FILE: &str = "peak-kb";

/// Exploring alone, with no property to check.
mod bare {
    use kea::prelude::*;

    #[kea::initializer]
    fn skip_welcome(app: &App) {
        app.find(id("done")).click();
    }
}

/// The first thing that a benchmark's `main` calls.
pub fn run_if_asked() -> Option<ExitCode> {
    let exit = run_suite_if_asked()?;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or_default();
    std::fs::write(PEAK_MEMORY_FILE, peak.trim_end_matches("kB").trim()).unwrap();
    Some(exit)
}

pub struct SuiteProcess {
    child: Child,
    folder: TempDir,
}

pub struct Finished {
    pub result: Value,
    /// Known on Linux.
    pub peak_mb: Option<f64>,
    pub folder: TempDir,
}

impl SuiteProcess {
    /// Runs `notes` or `bare` on every phone of the adb or hdc server at `port`.
    pub fn start(suite: &str, arguments: &str, simulator: &Simulator, port: u16) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let child = Command::new(std::env::current_exe().unwrap())
            .env("KEA_POLICY", "random")
            .args([
                "-d",
                "all",
                "-a",
                simulator.package(),
                "--reset",
                "clear",
                "--seed",
                "1",
                "--cache-dir",
                "cache",
            ])
            .args(arguments.split_whitespace())
            .current_dir(folder.path())
            .env(SUITE, suite)
            .envs(["ANDROID_ADB_SERVER_PORT", "OHOS_HDC_SERVER_PORT"].map(|name| (name, port.to_string())))
            .env_remove("ADB_SERVER_SOCKET")
            .stdout(std::fs::File::create(folder.path().join("stdout")).unwrap())
            .stderr(Stdio::null())
            .spawn();
        Self { child: child.unwrap(), folder }
    }

    /// The app is the correct one, so a failure is a false alarm and spoils the figures.
    pub fn finish(mut self) -> Finished {
        let status = self.child.wait().unwrap();
        let read = |name| std::fs::read_to_string(self.folder.path().join(name)).unwrap();
        assert!(status.success(), "{}", read("stdout"));
        Finished {
            result: serde_json::from_str(&read("output/latest/result.json")).unwrap(),
            peak_mb: read(PEAK_MEMORY_FILE).parse().ok().map(|kb: f64| kb / 1024.0),
            folder: self.folder,
        }
    }
}

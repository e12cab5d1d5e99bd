//! One run in search of one bug, or the record of an earlier one.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{io, thread};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use regex::{Regex, RegexBuilder};
use serde_json::Value;

use crate::Options;

const FINISHED: &str = "finished";

pub struct Bug {
    pub half: &'static str,
    pub name: &'static str,
    apk: &'static str,
    /// With none, `smoke` hunts it.
    file: Option<&'static str>,
    published: Regex,
}

pub struct Hunt<'a> {
    pub bug: &'a Bug,
    pub policy: &'a str,
    pub seed: u64,
    pub options: &'a Options,
}

pub struct Outcome<'a> {
    pub bug: &'a Bug,
    pub policy: &'a str,
    /// The event and the second.
    pub found: Option<(f64, f64)>,
    pub covered_share: Option<f64>,
    pub inputs_a_second: f64,
}

impl Bug {
    pub fn all() -> Result<Vec<Self>, regex::Error> {
        let bug = |row: &'static str| {
            let cells: Vec<&str> = row.split('\t').collect();
            let published = RegexBuilder::new(cells[4]).dot_matches_new_line(true).build()?;
            let file = (cells[3] != "-").then_some(cells[3]);
            Ok(Self { half: cells[0], name: cells[1], apk: cells[2], file, published })
        };
        include_str!("bugs.tsv").lines().skip(1).map(bug).collect()
    }

    fn found_in(&self, folder: &Path) -> Option<(f64, f64)> {
        let steps = fs::read_to_string(folder.join("latest/steps.jsonl")).ok()?;
        steps.lines().filter(|line| line.starts_with(r#"{"event":"found""#)).find_map(|line| {
            let found: Value = serde_json::from_str(line).ok()?;
            let texts = found["steps"].as_array()?.iter().chain([&found["message"], &found["stack"]]);
            let said = texts.filter_map(Value::as_str).collect::<Vec<_>>().join("\n");
            let when = found["first_event"].as_f64().zip(found["first_seconds"].as_f64());
            when.filter(|_| self.published.is_match(&said))
        })
    }
}

impl<'a> Hunt<'a> {
    pub fn run(&self) -> io::Result<Outcome<'a>> {
        let Self { bug, policy, seed, options } = *self;
        let ending = if options.until_found { "-until-found" } else { "" };
        let name =
            format!("{}-{policy}-{seed}-{}s{ending}", bug.name.replace([' ', '#'], ""), options.seconds);
        let folder = options.out.join(name);
        if !folder.join(FINISHED).exists() {
            fs::create_dir_all(&folder)?;
            fs::remove_file(folder.join("latest")).ok();
            self.await_end(self.start(&folder)?, &folder)?;
        }
        let result = fs::read(folder.join("latest/result.json")).map_err(|_| {
            io::Error::other(format!("it wrote no result; see {}/printed.txt", folder.display()))
        })?;
        let result: Value = serde_json::from_slice(&result)?;
        fs::write(folder.join(FINISHED), "")?;
        let share = |part: &Value, whole: &Value| Some(part.as_f64()? / whole.as_f64()?);
        let outcome = Outcome {
            bug,
            policy,
            found: bug.found_in(&folder),
            covered_share: share(&result["coverage"]["covered"], &result["coverage"]["methods"]),
            inputs_a_second: share(&result["inputs"], &result["explore_seconds"]).unwrap_or_default(),
        };
        eprintln!(
            "{}, {policy}, seed {seed}: {:.0?} of {} events",
            bug.name, outcome.found, result["events"]
        );
        Ok(outcome)
    }

    fn start(&self, folder: &Path) -> io::Result<Child> {
        let Self { bug, policy, seed, options } = *self;
        let mut command = Command::new(&options.kea);
        match bug.file {
            Some(file) => {
                command.arg("-f").arg(options.python_kea.join("properties").join(file)).arg("--grant-perm")
            }
            None => command.arg("smoke"),
        };
        // Python Kea's files count on a display that is no taller than its emulator's.
        command.args([
            "--device=jvm",
            "--jvm-display=small",
            "--config=off",
            "--map=off",
            "--regressions=off",
        ]);
        command.args(["--shrink-timeout=0", "--policy", policy]);
        command.args([format!("--seed={seed}"), format!("--timeout={}", options.seconds)]);
        command.arg("--app-path").arg(options.apks.join(format!("{}.apk", bug.apk))).arg("-o").arg(folder);
        let printed = File::create(folder.join("printed.txt"))?;
        let spawned = command.stdin(Stdio::null()).stdout(printed.try_clone()?).stderr(printed).spawn();
        spawned.map_err(|error| io::Error::other(format!("cannot run {}: {error}", options.kea.display())))
    }

    fn await_end(&self, mut run: Child, folder: &Path) -> io::Result<()> {
        while self.options.until_found && run.try_wait()?.is_none() {
            if self.bug.found_in(folder).is_some() {
                kill(Pid::from_raw(run.id() as i32), Signal::SIGINT)?;
                break;
            }
            thread::sleep(Duration::from_millis(500));
        }
        run.wait().map(drop)
    }
}

//! A Python process that has loaded the files.

use std::hash::BuildHasher;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use include_dir::{Dir, include_dir};
use rustc_hash::FxBuildHasher;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::files::write_whole;
use crate::settings::Settings;

static MODULE: Dir = include_dir!("$CARGO_MANIFEST_DIR/python/kea");

/// The module comes first on the path, since Python Kea may be installed too.
const START: &str = "import sys
if sys.version_info < (3, 9): sys.exit('kea needs Python 3.9 or later, and this is ' + sys.version)
sys.path[0] = sys.argv.pop()
from kea._host import main
main()";

/// What it takes to start one.
pub struct Recipe {
    program: PathBuf,
    module_folder: PathBuf,
    pub files: Vec<String>,
    is_harmonyos: bool,
}

fn write_module(folder: &Path, extension: &str) -> io::Result<()> {
    let sources = MODULE.files().filter(|file| super::is_python(file.path()));
    sources.into_iter().try_for_each(|file| {
        let path = folder.join("kea").join(file.path()).with_extension(extension);
        if std::fs::read(&path).is_ok_and(|old| old == file.contents()) {
            Ok(())
        } else {
            write_whole(&path, file.contents())
        }
    })
}

/// Writes the module into `folder` as `.pyi` files, which editors read and Python does not run.
pub fn write_stubs(folder: &Path) -> io::Result<()> {
    write_module(folder, "pyi")
}

impl Recipe {
    pub fn new(settings: &Settings, files: Vec<String>, is_harmonyos: bool) -> Result<Self, String> {
        let version = FxBuildHasher.hash_one(MODULE.files().map(|file| file.contents()).collect::<Vec<_>>());
        let module_folder = settings.cache_dir.join(format!("python/{version:016x}"));
        write_module(&module_folder, "py").map_err(|error| {
            format!(
                "cannot write {}: {error}; set KEA_CACHE_DIR to a folder that you can write to",
                module_folder.display()
            )
        })?;
        let program = settings.python.clone().unwrap_or("python3".into());
        Ok(Self { program, module_folder, files, is_harmonyos })
    }
}

pub struct Interpreter {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Interpreter {
    /// Also gives what the files declare.
    pub fn start(recipe: &Recipe) -> Result<(Self, Value), String> {
        let mut command = Command::new(&recipe.program);
        command
            .args(["-B", "-c", START])
            .arg(&recipe.module_folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        // The order of a set must be the same in a replay.
        let mut process = command.env("PYTHONHASHSEED", "0").spawn().map_err(|error| {
            format!(
                "cannot run {} for the Python properties: {error}. Install Python 3.9 or later, or name it as `python`",
                recipe.program.display()
            )
        })?;
        let (Some(input), Some(output)) = (process.stdin.take(), process.stdout.take()) else {
            return Err("Python has no pipes".to_owned());
        };
        let mut interpreter = Self { process, input, output: BufReader::new(output) };
        interpreter.send(&json!({"files": recipe.files, "is_harmonyos": recipe.is_harmonyos}))?;
        let listing = interpreter.receive()?;
        Ok((interpreter, listing))
    }

    pub fn send(&mut self, message: &Value) -> Result<(), String> {
        self.input.write_all(format!("{message}\n").as_bytes()).map_err(|_| self.obituary())
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> Result<T, String> {
        let mut line = String::new();
        match self.output.read_line(&mut line) {
            Ok(1..) => serde_json::from_str(&line)
                .map_err(|error| format!("Python sent what kea cannot read: {error}")),
            _ => Err(self.obituary()),
        }
    }

    fn obituary(&mut self) -> String {
        let status = self.process.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        format!("the Python interpreter ended ({status}); what it printed is on standard error")
    }
}

impl Drop for Interpreter {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

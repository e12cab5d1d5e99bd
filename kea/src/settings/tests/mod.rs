mod files;
mod layers;

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use tempfile::TempDir;

use super::{Resolved, SettingsError, Sources, augment, normalize_args, read};

/// A package in a temporary folder, with the user in its folder `here`.
struct Scene {
    root: TempDir,
    variables: Vec<(String, String)>,
}

impl Scene {
    fn new() -> Self {
        let scene = Self { root: tempfile::tempdir().unwrap(), variables: Vec::new() };
        fs::create_dir(scene.path("here")).unwrap();
        scene
    }

    fn with_config(contents: impl AsRef<[u8]>) -> Self {
        Self::new().file("config.yml", contents)
    }

    fn file(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    fn variable(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.to_owned(), value.to_owned()));
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn sources(&self, flags: &str) -> Sources {
        let args = normalize_args(shlex::split(&format!("kea {flags}")).unwrap());
        let matches = augment(clap::Command::new("kea")).try_get_matches_from(args).unwrap();
        Sources {
            variables: self.variables.iter().cloned().collect(),
            working_dir: self.path("here"),
            package_dir: self.root.path().to_owned(),
            ..Sources::new(&matches, "", None)
        }
    }

    fn read(&self, flags: &str) -> Resolved {
        read(&self.sources(flags)).unwrap()
    }

    /// One key's value as `settings --json` shows it, with paths from the package's folder.
    fn value(&self, flags: &str, key: &str) -> Value {
        serde_json::from_str(&self.tidy(&self.read(flags).to_json()[key]["value"])).unwrap()
    }

    fn refusal(&self, flags: &str) -> String {
        let error: SettingsError = super::resolve(&self.sources(flags)).unwrap_err();
        self.tidy(&error)
    }

    fn tidy(&self, text: &impl ToString) -> String {
        text.to_string().replace(&format!("{}/", self.root.path().display()), "")
    }
}

#[track_caller]
fn assert_says(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "expected {parts:?} in: {message}");
}

//! What the user gave, and where.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use clap::ArgMatches;

use super::args::{self, CONFIG, IS_HARMONYOS, LOAD_CONFIG};
use super::keys::KEYS;

/// Tells a test binary where the user typed the command.
pub const WORKING_DIR_VARIABLE: &str = "KEA_WORKING_DIR";
/// Stands in for the package's folder when the package is kea's own, built for loose files.
pub const PACKAGE_DIR_VARIABLE: &str = "KEA_PACKAGE_DIR";
/// The `cargo kea` command that started a test binary, without its settings and patterns.
pub const COMMAND_VARIABLE: &str = "KEA_COMMAND";

#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// The values of each flag, by the name of its key.
    pub flags: BTreeMap<&'static str, Vec<String>>,
    /// The environment.
    pub variables: BTreeMap<String, String>,
    /// What paths in flags and variables are relative to.
    pub working_dir: PathBuf,
    /// Where the search for `config.yml` starts.
    pub package_dir: PathBuf,
    /// The file that the suite names, relative to the package.
    pub suite_config: Option<PathBuf>,
    /// Whether no file is read, whatever the rest says.
    pub ignores_files: bool,
}

impl Sources {
    /// The flags of a command that [`augment`](super::augment) extended, with this process's environment.
    pub fn new(matches: &ArgMatches, package_dir: impl AsRef<Path>, suite_config: Option<&str>) -> Self {
        let names = KEYS.iter().map(|key| key.name).chain([CONFIG, LOAD_CONFIG, IS_HARMONYOS]);
        let values = |name| Some(matches.try_get_many::<String>(&args::id(name)).ok()??.cloned().collect());
        let variables = env::vars_os()
            .map(|(name, value)| (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned()));
        Self {
            flags: names.filter_map(|name| Some((name, values(name)?))).collect(),
            variables: variables.collect(),
            working_dir: working_dir(),
            package_dir: env::var_os(PACKAGE_DIR_VARIABLE).map_or(package_dir.as_ref().into(), PathBuf::from),
            suite_config: suite_config.map(PathBuf::from),
            ignores_files: false,
        }
    }

    /// The flags and variables alone.
    pub fn without_file(&self) -> Self {
        Self { ignores_files: true, ..self.clone() }
    }

    /// The flags again, as arguments for another program.
    pub fn flag_args(&self) -> Vec<String> {
        let each = self.flags.iter().flat_map(|(name, values)| values.iter().map(move |value| (name, value)));
        each.map(|(name, value)| format!("--{}={value}", name.replace('_', "-"))).collect()
    }

    /// An empty variable is an unset one.
    pub(super) fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str).filter(|value| !value.trim().is_empty())
    }

    /// The nearest `config.yml` or `config.yaml`, from the package up to the root of its workspace.
    pub(super) fn nearest_config(&self) -> Option<PathBuf> {
        let is_root = |folder: &Path| {
            let manifest = std::fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
            manifest.lines().any(|line| line.trim_start().starts_with("[workspace"))
        };
        let levels = self.package_dir.ancestors().position(is_root).unwrap_or(0);
        let folders = self.package_dir.ancestors().take(levels + 1);
        folders
            .flat_map(|folder| ["config.yml", "config.yaml"].map(|name| folder.join(name)))
            .find(|p| p.is_file())
    }
}

/// Where the user typed the command. Cargo runs a test in its package's folder, but stays where it was started.
pub fn working_dir() -> PathBuf {
    let variable = |name| env::var_os(name).map(PathBuf::from);
    let here = env::current_dir().unwrap_or_default();
    let moved_by_cargo = variable("CARGO_MANIFEST_DIR").is_some_and(|package| package == here);
    let cargos = || {
        let parents = format!("/proc/{}/cwd", std::os::unix::process::parent_id());
        moved_by_cargo.then(|| std::fs::read_link(parents).ok().or_else(|| variable("PWD")))?
    };
    variable(WORKING_DIR_VARIABLE).or_else(cargos).unwrap_or(here)
}

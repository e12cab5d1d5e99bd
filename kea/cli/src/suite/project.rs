//! The kea targets of Cargo packages.

use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::Package;
use toml::Table;

use super::{cargo, source};
use crate::outcome::{Failure, Outcome, remark};

/// Where `init` puts the package when the repository's root is taken.
pub const OWN_FOLDER: &str = "kea-tests";

/// A `harness = false` target that calls `kea::main!`.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub package_dir: PathBuf,
    pub name: String,
    /// `test` or `example`, as Cargo calls it.
    pub kind: &'static str,
    pub root_file: PathBuf,
    /// The file of settings that `kea::main!` names.
    pub config: Option<String>,
}

/// The nearest package that uses kea, from `folder` up.
pub fn package_near(folder: &Path) -> Option<PathBuf> {
    let mut candidates = folder.ancestors().flat_map(|outer| [outer.to_owned(), outer.join(OWN_FOLDER)]);
    candidates.find(|folder| uses_kea(folder))
}

pub fn uses_kea(package_dir: &Path) -> bool {
    fs::read_to_string(package_dir.join("Cargo.toml")).is_ok_and(|manifest| manifest.contains("kea-test"))
}

pub fn folder_of(manifest: &Path) -> Outcome<PathBuf> {
    if manifest.is_file()
        && let Some(Ok(folder)) = manifest.parent().map(Path::canonicalize)
    {
        return Ok(folder);
    }
    Err(Failure::bad_input(format!("there is no file {}; name a Cargo.toml", manifest.display())))
}

/// The targets of the package in this folder. If it has none, those of the workspace's members below it.
pub fn targets_at(folder: &Path) -> Outcome<Vec<Target>> {
    let manifest = folder.join("Cargo.toml");
    if !manifest.is_file() {
        return Ok(Vec::new());
    }
    let metadata = cargo::metadata(&manifest)?;
    let mut packages: Vec<(&Path, &Package)> = (metadata.packages.iter())
        .filter(|package| package.dependencies.iter().any(|dependency| dependency.name == "kea-test"))
        .filter_map(|package| Some((package.manifest_path.as_std_path().parent()?, package)))
        .filter(|(package_dir, _)| package_dir.starts_with(folder))
        .collect();
    packages.sort_by_key(|(package_dir, _)| *package_dir);
    let mut targets = Vec::new();
    for (package_dir, package) in packages {
        targets.extend(targets_of(package_dir, package));
        if package_dir == folder && !targets.is_empty() {
            break;
        }
    }
    Ok(targets)
}

fn targets_of(package_dir: &Path, package: &Package) -> Vec<Target> {
    // Cargo's metadata leaves `harness` out.
    let manifest = fs::read_to_string(package_dir.join("Cargo.toml")).unwrap_or_default();
    let manifest: Table = manifest.parse().unwrap_or_default();
    let has_own_main = |kind: &str, name: &str| {
        manifest.get(kind).and_then(toml::Value::as_array).into_iter().flatten().any(|entry| {
            entry.get("name").and_then(toml::Value::as_str) == Some(name)
                && entry.get("harness").and_then(toml::Value::as_bool) == Some(false)
        })
    };
    let target = |target: &cargo_metadata::Target| {
        let kind = ["test", "example"].into_iter().find(|kind| target.is_kind((*kind).into()))?;
        let (name, root_file) = (target.name.as_str(), PathBuf::from(&target.src_path));
        let call = source::main_call(&source::read(&root_file))?;
        if !has_own_main(kind, name) {
            remark(format_args!(
                "warning: `cargo test` does not check the properties in {}; add to Cargo.toml:\n  \
                 [[{kind}]]\n  name = \"{name}\"\n  harness = false",
                root_file.display()
            ));
            return None;
        }
        Some(Target {
            package_dir: package_dir.to_owned(),
            name: name.to_owned(),
            kind,
            root_file,
            config: call.config,
        })
    };
    package.targets.iter().filter_map(target).collect()
}

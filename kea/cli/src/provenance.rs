//! Where this `cargo-kea` came from, so that the packages it writes use the same kea.
//!
//! The library's package is `kea-test`. The package named `kea` is somebody else's.

use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::{Table, Value};

use crate::outcome::{Failure, Outcome};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const BUILT_IN: &str = env!("CARGO_MANIFEST_DIR");
const LIBRARY: &str = "kea-test";
const UNDER_LIBRARY: [&str; 2] = ["kea-macros", "kea-sim"];

#[derive(Debug, PartialEq)]
pub enum Provenance {
    Git {
        url: String,
        revision: String,
    },
    CratesIo,
    /// The library's folder in a copy of the repository.
    Checkout(PathBuf),
    /// The folders of the library and the packages under it, as `cargo package` made them.
    Unpacked {
        library: PathBuf,
        under: Vec<(&'static str, PathBuf)>,
    },
}

impl Provenance {
    pub fn find() -> Outcome<Self> {
        let root = env::current_exe().ok().and_then(|program| Some(program.parent()?.parent()?.to_owned()));
        let installed = root.and_then(|root| fs::read_to_string(root.join(".crates.toml")).ok());
        Self::of(Path::new(BUILT_IN), &installed.unwrap_or_default()).ok_or_else(|| {
            Failure::other(format!(
                "this cargo-kea was built in {BUILT_IN}, and kea's library is no longer beside that; \
                 install cargo-kea again from a git URL, or from sources that you keep"
            ))
        })
    }

    /// `installed` is Cargo's list of what it has installed beside this program, each with its source.
    fn of(built_in: &Path, installed: &str) -> Option<Self> {
        let installed: Table = installed.parse().unwrap_or_default();
        let mut entries = installed.get("v1").and_then(Value::as_table).into_iter().flat_map(Table::keys);
        let prefix = format!("cargo-kea {VERSION} (");
        let source =
            entries.find_map(|entry| entry.strip_prefix(&prefix)?.strip_suffix(')')).unwrap_or_default();

        if let Some((url, revision)) = source.strip_prefix("git+").and_then(|rest| rest.rsplit_once('#')) {
            // Cargo names a checkout by its revision. If ours differs, the entry is about an earlier program.
            let checkout =
                built_in.ancestors().nth(2).and_then(Path::file_name).and_then(|name| name.to_str());
            if checkout.is_some_and(|name| revision.starts_with(name)) {
                let url = url.split_once('?').map_or(url, |(url, _)| url);
                return Some(Self::Git { url: url.to_owned(), revision: revision.to_owned() });
            }
        }
        if source.contains("crates.io-index") {
            return Some(Self::CratesIo);
        }
        let outer = built_in.parent()?;
        if is_package(outer, LIBRARY) {
            return Some(Self::Checkout(outer.to_owned()));
        }
        let beside = |name: &str| {
            let folders = [outer.join(format!("{name}-{VERSION}")), outer.join(name)];
            folders.into_iter().find(|folder| is_package(folder, name))
        };
        let under = UNDER_LIBRARY.iter().map(|name| Some((*name, beside(name)?))).collect::<Option<_>>()?;
        Some(Self::Unpacked { library: beside(LIBRARY)?, under })
    }

    /// The line under `[dependencies]`. It leaves the simulator out, since this program can serve one.
    pub fn dependency(&self) -> String {
        let source = match self {
            Self::Git { url, revision } => {
                format!("git = {}, rev = \"{revision}\"", Value::from(url.as_str()))
            }
            Self::CratesIo => format!("version = \"{VERSION}\""),
            Self::Checkout(library) | Self::Unpacked { library, .. } => {
                format!("path = {}", toml_path(library))
            }
        };
        format!("{LIBRARY} = {{ {source}, default-features = false }}")
    }

    /// The table that the dependency needs beside it, if any: a packaged library looks for the others in the registry.
    pub fn patches(&self) -> String {
        let Self::Unpacked { under, .. } = self else { return String::new() };
        let lines: Vec<String> = under.iter().map(|(name, folder)| by_path(name, folder)).collect();
        format!("\n[patch.crates-io]\n{}\n", lines.join("\n"))
    }

    /// Whether the dependency is a folder of this machine.
    pub fn is_local(&self) -> bool {
        matches!(self, Self::Checkout(_) | Self::Unpacked { .. })
    }
}

/// The versions of other crates that this kea was tested with. Cargo drops the entries that a package does not need.
pub fn lock_file() -> Option<String> {
    Path::new(BUILT_IN)
        .ancestors()
        .take(3)
        .find_map(|folder| fs::read_to_string(folder.join("Cargo.lock")).ok())
}

pub fn toml_path(path: &Path) -> Value {
    Value::from(&*path.to_string_lossy())
}

fn by_path(name: &str, folder: &Path) -> String {
    format!("{name} = {{ path = {} }}", toml_path(folder))
}

fn is_package(folder: &Path, name: &str) -> bool {
    let manifest: Table =
        fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default().parse().unwrap_or_default();
    manifest.get("package").and_then(|package| package.get("name")?.as_str()) == Some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn installed(source: &str) -> String {
        format!("[v1]\n\"cargo-kea {VERSION} ({source})\" = [\"cargo-kea\"]\n")
    }

    fn package(folder: &Path, name: &str) {
        fs::create_dir_all(folder).unwrap();
        fs::write(folder.join("Cargo.toml"), format!("[package]\nname = \"{name}\"\n")).unwrap();
    }

    #[test]
    fn a_git_install_gives_its_url_and_revision() {
        let list = installed("git+ssh://git@example.org/kea.git?branch=next#0123abcdef");
        let found = Provenance::of(Path::new("/none/checkouts/kea-1/0123abc/kea/cli"), &list).unwrap();
        assert_eq!(
            found.dependency(),
            r#"kea-test = { git = "ssh://git@example.org/kea.git", rev = "0123abcdef", default-features = false }"#
        );
        assert_eq!(Provenance::of(Path::new("/none/checkouts/kea-1/fffffff/kea/cli"), &list), None);
    }

    #[test]
    fn a_registry_install_gives_the_version() {
        let list = installed("registry+https://github.com/rust-lang/crates.io-index");
        let found = Provenance::of(Path::new("/none/cargo-kea"), &list).unwrap();
        assert_eq!(
            found.dependency(),
            format!("kea-test = {{ version = \"{VERSION}\", default-features = false }}")
        );
    }

    #[test]
    fn unpacked_packages_are_patched_in_and_a_strangers_kea_is_not_taken() {
        let root = tempfile::tempdir().unwrap();
        let built_in = root.path().join("kea/cli");
        package(&root.path().join("kea"), "kea");
        assert_eq!(Provenance::of(&built_in, ""), None);

        for name in ["kea-test", "kea-sim", "kea-macros"] {
            package(&root.path().join(format!("kea/{name}-{VERSION}")), name);
        }
        let found = Provenance::of(&built_in, "").unwrap();
        let manifest: Table =
            format!("[dependencies]\n{}\n{}", found.dependency(), found.patches()).parse().unwrap();
        assert!(
            manifest["dependencies"]["kea-test"]["path"]
                .as_str()
                .unwrap()
                .ends_with(&format!("kea-test-{VERSION}"))
        );
        assert_eq!(manifest["patch"]["crates-io"].as_table().unwrap().len(), 2);
    }
}

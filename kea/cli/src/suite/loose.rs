//! A package in kea's cache, around files of properties that have none.
//!
//! Each file is a module, compiled where it lies, so the compiler's messages and a failure's line point at it.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use kea::internal::files::write_whole;

use super::project::Target;
use super::source;
use crate::outcome::{Failure, Outcome};
use crate::provenance::{self, Provenance};

const MOST_ENTRIES: usize = 100_000;
/// Names that would hide a crate from the crate's root, and the one keyword that syn lets pass.
const RESERVED: [&str; 5] = ["core", "kea", "regex", "std", "gen"];

pub fn package(paths: &[PathBuf], cache_dir: &Path) -> Outcome<Target> {
    let mut files = BTreeSet::new();
    for path in paths {
        files.extend(rust_files(path)?);
    }
    let files = without_submodules(files);
    let config = files.iter().find_map(|file| source::main_call(&source::read(file))?.config);

    let provenance = Provenance::find()?;
    let identity = BuildHasherDefault::<DefaultHasher>::default().hash_one((&files, provenance.dependency()));
    // Packages that share a target folder need names of their own.
    let name = format!("loose-{identity:016x}");
    let package_dir = cache_dir.join("loose").join(&name);
    let root_file = package_dir.join("main.rs");
    let lock = package_dir.join("Cargo.lock");

    fs::create_dir_all(&package_dir).map_err(Failure::writing(&package_dir))?;
    update(&package_dir.join("Cargo.toml"), &manifest(&name, &provenance))?;
    update(&root_file, &crate_root(&files, config.as_deref()))?;
    if !lock.exists()
        && let Some(tested) = provenance::lock_file()
    {
        update(&lock, &tested)?;
    }
    Ok(Target { package_dir, name: "properties".to_owned(), kind: "test", root_file, config })
}

pub fn rust_files(path: &Path) -> Outcome<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let refuse = |why: &str| Failure::bad_input(format!("{} {why}", path.display()));
    let (mut folders, mut files) = (vec![path.to_owned()], Vec::new());
    let mut entries_seen = 0;
    while let Some(folder) = folders.pop() {
        for entry in
            fs::read_dir(&folder).map_err(|error| refuse(&format!("cannot be read: {error}")))?.flatten()
        {
            entries_seen += 1;
            if entries_seen > MOST_ENTRIES {
                return Err(refuse(&format!(
                    "holds over {MOST_ENTRIES} files; name the folder of the properties"
                )));
            }
            let path = entry.path();
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            } else if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                files.push(path);
            } else if entry.file_name() != "target" && !path.join("Cargo.toml").exists() {
                folders.push(path);
            }
        }
    }
    files.retain(|file| file.extension().is_some_and(|found| found == "rs"));
    if files.is_empty() {
        Err(refuse("holds no .rs file, and no .py file that uses KeaTest"))
    } else {
        Ok(files)
    }
}

/// A file that another declares with `mod` is compiled through that one, and not a second time.
fn without_submodules(files: BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let mut declared = Vec::new();
    for file in &files {
        for module in source::modules(&source::read(file)) {
            declared.extend([file.with_file_name(format!("{module}.rs")), file.with_file_name(module)]);
        }
    }
    let is_submodule = |file: &PathBuf| declared.iter().any(|module| file.starts_with(module));
    files.into_iter().filter(|file| !is_submodule(file)).collect()
}

fn manifest(name: &str, provenance: &Provenance) -> String {
    format!(
        r#"# Written by cargo-kea. It is safe to delete this folder.
[package]
name = "{name}"
version = "0.0.0"
edition = "2024"
publish = false

[dependencies]
{}
regex = "1"

[[test]]
name = "properties"
path = "main.rs"
harness = false

[profile.dev]
debug = "line-tables-only"

[profile.dev.package."*"]
debug = false
incremental = false

[workspace]
{}"#,
        provenance.dependency(),
        provenance.patches()
    )
}

fn crate_root(files: &[PathBuf], config: Option<&str>) -> String {
    // A file's own `kea::main!()` is dead code here.
    let mut root = String::from("#![allow(dead_code, non_snake_case)]\n\n");
    let mut taken = HashSet::new();
    for file in files {
        let mut name = module_name(file);
        while !taken.insert(name.clone()) {
            name.push('_');
        }
        root += &format!("#[path = {:?}]\nmod {name};\n", file.to_string_lossy());
    }
    root + &config
        .map_or("\nkea::main!();\n".to_owned(), |file| format!("\nkea::main!(config = {file:?});\n"))
}

fn module_name(file: &Path) -> String {
    let named = if file.ends_with("mod.rs") { file.parent().unwrap_or(file) } else { file };
    let stem = named.file_stem().unwrap_or_default().to_string_lossy();
    let name = stem.replace(|c: char| !c.is_alphabetic() && !c.is_ascii_digit(), "_");
    if name.starts_with(|c: char| c.is_ascii_digit()) {
        format!("_{name}")
    } else if RESERVED.contains(&name.as_str()) || syn::parse_str::<syn::Ident>(&name).is_err() {
        format!("{name}_")
    } else {
        name
    }
}

/// Leaves an equal file alone, so that Cargo rebuilds nothing. Another run never sees half a file.
fn update(file: &Path, contents: &str) -> Outcome<()> {
    if fs::read_to_string(file).is_ok_and(|old| old == contents) {
        return Ok(());
    }
    write_whole(file, contents.as_bytes()).map_err(Failure::writing(file))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_file_name_makes_a_module_of_its_own() {
        let files =
            ["/a/log in-2.rs", "/a/104.rs", "/a/type.rs", "/a/kea.rs", "/b/type.rs", "/a/\"q\"/mod.rs"];
        let root = crate_root(&files.map(PathBuf::from), None);
        assert_eq!(source::modules(&root), ["log_in_2", "_104", "type_", "kea_", "type__", "_q_"]);
        assert!(root.contains(r#"#[path = "/a/\"q\"/mod.rs"]"#));
    }

    #[test]
    fn a_folder_gives_its_files_at_any_depth_and_each_once() {
        let root = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
            fs::write(root.path().join(name), text).unwrap();
        };
        write("notes.txt", "");
        assert!(rust_files(root.path()).unwrap_err().message.contains(".rs"));

        write("a.rs", "mod helpers;");
        for name in ["helpers.rs", "helpers/words.rs", "deep/er/b.rs", ".hidden/c.rs", "target/d.rs"] {
            write(name, "");
        }
        let files = without_submodules(rust_files(root.path()).unwrap().into_iter().collect());
        assert_eq!(files, [root.path().join("a.rs"), root.path().join("deep/er/b.rs")]);
    }
}

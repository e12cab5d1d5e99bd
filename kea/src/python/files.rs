//! Finding Python files, and naming them.

use std::fs;
use std::path::{Path, PathBuf};

const MOST_ENTRIES: usize = 20_000;

pub fn is_python(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("py")) && !path.is_dir()
}

/// The Python files among `paths`, and those in its folders that name `KeaTest` or `@rule`, in order and each once.
pub fn files_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>, String> {
    let mut files: Vec<PathBuf> =
        paths.iter().filter(|path| is_python(path) && path.exists()).cloned().collect();
    let mut folders: Vec<PathBuf> = paths.iter().filter(|path| path.is_dir()).cloned().collect();
    let mut entries_seen = 0;
    while let Some(folder) = folders.pop() {
        let entries =
            fs::read_dir(&folder).map_err(|error| format!("cannot read {}: {error}", folder.display()))?;
        for entry in entries.flatten() {
            entries_seen += 1;
            if entries_seen > MOST_ENTRIES {
                return Err(format!("`properties` holds over {MOST_ENTRIES} files; name a smaller folder"));
            }
            let (path, name) = (entry.path(), entry.file_name());
            let is_tools = name.to_string_lossy().starts_with('.')
                || name == "target"
                || path.join("pyvenv.cfg").exists();
            let text = || String::from_utf8_lossy(&fs::read(&path).unwrap_or_default()).into_owned();
            let uses_kea = || ["KeaTest", "@rule"].iter().any(|mark| text().contains(mark));
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) && !is_tools {
                folders.push(path);
            } else if is_python(&path) && !is_tools && uses_kea() {
                files.push(path);
            }
        }
    }
    let mut files: Vec<PathBuf> = files.into_iter().map(|file| file.canonicalize().unwrap_or(file)).collect();
    files.sort();
    files.dedup();
    Ok(files)
}

/// From the working folder where it lies in that, so that a saved failure names it alike on every machine.
pub fn shown(file: &Path) -> String {
    let here = std::env::current_dir().and_then(fs::canonicalize).unwrap_or_default();
    file.strip_prefix(here).unwrap_or(file).to_string_lossy().into_owned()
}

/// Each file's stem, after as many of its folders as tell it from the others.
pub fn module_names(files: &[PathBuf]) -> Vec<String> {
    let name = |file: &PathBuf, length: usize| {
        let file = file.with_extension("");
        let parts: Vec<_> = file.iter().map(|part| part.to_string_lossy()).collect();
        parts[parts.len().saturating_sub(length)..].join("::")
    };
    let shortest = |file: &PathBuf| {
        let is_unique = |length: &usize| {
            files.iter().all(|other| other == file || name(other, *length) != name(file, *length))
        };
        name(file, (1..file.iter().count()).find(is_unique).unwrap_or(usize::MAX))
    };
    files.iter().map(shortest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_of_one_name_are_told_apart_by_their_folders() {
        let files = ["/p/notes/a.py", "/p/shop/a.py", "/p/shop/b.py"].map(PathBuf::from);
        assert_eq!(module_names(&files), ["notes::a", "shop::a", "b"]);
    }
}

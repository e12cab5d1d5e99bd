//! Finding the saved failure that a person names.

use std::path::PathBuf;

use kea::internal::settings::{self, Sources};
use kea::internal::trace::Saved;

use crate::outcome::{Failure, Outcome, shown_from};

/// Where failures are kept, with a title for each folder. Those that the user commits come first.
pub fn folders(sources: &Sources) -> Outcome<Vec<(&'static str, Vec<PathBuf>)>> {
    let settings = settings::read(sources)?.settings;
    let latest = ("The latest run", settings.output_dir.join("latest/failures"));
    let folders = settings.regressions.map(|folder| ("Saved", folder)).into_iter().chain([latest]);
    folders.map(|(title, folder)| Ok((title, Saved::files_in(&folder).map_err(Failure::other)?))).collect()
}

/// `name` is a file, or a part of the name of a test that has failed.
pub fn named(name: &str, sources: &Sources) -> Outcome<PathBuf> {
    let path = sources.working_dir.join(name);
    if path.is_file() || name.contains(['/', '.']) {
        return Ok(path);
    }
    let (folders, part) = (folders(sources)?, name.replace("::", "-"));
    let listed = |files: &[&PathBuf]| -> String {
        files.iter().map(|file| format!("\n  {}", shown_from(&sources.working_dir, file))).collect()
    };
    for (_, files) in &folders {
        let fits = |file: &&PathBuf| file.file_stem().is_some_and(|it| it.to_string_lossy().contains(&part));
        match files.iter().filter(fits).collect::<Vec<_>>()[..] {
            [] => {}
            [only] => return Ok(only.clone()),
            ref several => {
                return Err(Failure::bad_input(format!(
                    "`{name}` fits several failures; name one:{}",
                    listed(several)
                )));
            }
        }
    }
    Err(Failure::bad_input(match folders.iter().find(|(_, files)| !files.is_empty()) {
        Some((_, files)) => {
            format!("no failure is named `{name}`. There are:{}", listed(&Vec::from_iter(files)))
        }
        None => format!("`{name}` is no file, and no run here has saved a failure"),
    }))
}

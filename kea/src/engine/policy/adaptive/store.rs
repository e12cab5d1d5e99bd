//! The map's file.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::map::{MOST_CONTROLS, Map};
use super::pages::MOST_PAGES;
use crate::files::write_whole;

const FORMAT: u64 = 1;
/// Twice what a full map takes.
const MOST_BYTES: u64 = 16 << 20;
const STARTING_MAP: &str = "starting-map.json";

#[derive(Serialize, Deserialize)]
struct File<M> {
    format: u64,
    app: String,
    /// It is the map that some run started with, and stays so.
    #[serde(default)]
    is_frozen: bool,
    map: M,
}

#[derive(Deserialize)]
struct Version {
    format: u64,
}

/// A map, and where it goes at the end of the run.
#[derive(Default)]
pub struct Kept {
    pub map: Map,
    file: Option<PathBuf>,
}

enum Unusable {
    Absent,
    /// The file is left as it is.
    Foreign(String),
    Damaged(String),
    NoMap,
}

impl Kept {
    /// Never fails: the worst case is an empty map, and a notice that says why.
    pub fn open(path: Option<&Path>, app: &str) -> (Self, Option<String>) {
        let Some(path) = path else { return (Self::default(), None) };
        let empty = Self { map: Map::default(), file: Some(path.to_owned()) };
        let (kept, why) = match read(path) {
            Err(Unusable::Absent) => return (empty, None),
            Err(Unusable::Foreign(why)) => (Self::default(), format!("{why}; it is left as it is")),
            Err(Unusable::NoMap) => (Self::default(), "is no map; it is left as it is".to_owned()),
            Err(Unusable::Damaged(why)) => {
                let aside = path.with_added_extension("damaged");
                match fs::copy(path, &aside) {
                    Ok(_) => (empty, format!("is damaged ({why}); a copy is kept as {}", aside.display())),
                    Err(_) => (Self::default(), format!("is damaged ({why}); delete it")),
                }
            }
            Ok(file) if file.app != app => {
                (Self::default(), format!("is of {}, not of {app}; set `map` to another file", file.app))
            }
            Ok(file) => {
                let is_full = file.map.controls.len() >= MOST_CONTROLS || file.map.pages.len() >= MOST_PAGES;
                let place = if file.is_frozen { None } else { empty.file };
                if !is_full {
                    return (Self { map: file.map, file: place }, None);
                }
                let map = Map::with_routes(file.map.routes);
                (Self { map, file: place }, "is full, so only its routes are kept".to_owned())
            }
        };
        (kept, Some(format!("the map {} {why}. This run learns the app anew", path.display())))
    }

    pub fn save(&self, app: &str) -> Result<(), String> {
        let Some(path) = &self.file else { return Ok(()) };
        let file = File { format: FORMAT, app: app.to_owned(), is_frozen: false, map: &self.map };
        write(path, &file).map_err(|error| {
            format!(
                "cannot save the map {}: {error}. Set `map` to a file that can be written",
                path.display()
            )
        })
    }
}

/// Refuses a file that kea did not write as a map, since the run would replace it.
pub fn check_map(path: &Path) -> Result<(), String> {
    if matches!(read(path), Err(Unusable::NoMap)) {
        return Err(format!(
            "`map` names {}, which is not a map of kea's. Name another file, or set `map: off`",
            path.display()
        ));
    }
    Ok(())
}

/// Copies the map into a run's folder, as a file that no run changes. `None` if the run starts with no map.
pub fn keep_starting_map(map: &Path, folder: &Path) -> io::Result<Option<PathBuf>> {
    let Ok(file) = read(map) else { return Ok(None) };
    let copy = folder.join(STARTING_MAP);
    write(&copy, &File { is_frozen: true, ..file })?;
    Ok(Some(copy))
}

fn read(path: &Path) -> Result<File<Map>, Unusable> {
    let unreadable = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => Unusable::Absent,
        _ => Unusable::Foreign(format!("cannot be read ({error})")),
    };
    if !fs::metadata(path).map_err(unreadable)?.is_file() {
        return Err(Unusable::Foreign("is not a file".to_owned()));
    }
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .map_err(unreadable)?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(Unusable::Foreign(format!("is over {} MB, which no map is", MOST_BYTES >> 20)));
    }
    if bytes.is_empty() {
        return Err(Unusable::Absent);
    }
    if !looks_like_a_map(&bytes) {
        return Err(Unusable::NoMap);
    }
    let damaged = |error: serde_json::Error| Unusable::Damaged(error.to_string());
    let Version { format } = serde_json::from_slice(&bytes).map_err(damaged)?;
    if format > FORMAT {
        return Err(Unusable::Foreign(format!("has format {format}, which needs a later kea")));
    }
    let file: File<Map> = serde_json::from_slice(&bytes).map_err(damaged)?;
    let map = file.map.restored().ok_or_else(|| Unusable::Damaged("it contradicts itself".to_owned()))?;
    Ok(File { map, ..file })
}

/// A damaged map still begins as one, and one that an editor has sorted still has its fields.
fn looks_like_a_map(bytes: &[u8]) -> bool {
    let start: String =
        bytes.iter().take(200).filter(|it| it.is_ascii_graphic()).map(|it| char::from(*it)).collect();
    let after_format =
        start.strip_prefix(r#"{"format":"#).map(|rest| rest.trim_start_matches(char::is_numeric));
    after_format.is_some_and(|rest| rest.starts_with(r#","app":"#) && rest.contains(r#","is_frozen":"#))
        || serde_json::from_slice::<File<serde::de::IgnoredAny>>(bytes).is_ok()
}

/// A run that is killed meanwhile, or one that reads at the same time, sees the old file whole.
fn write(path: &Path, file: &impl Serialize) -> io::Result<()> {
    write_whole(path, &serde_json::to_vec(file)?)
}

//! `.hap` packages: zip archives with `module.json` and `pack.info` at the root.

use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

pub(super) const MODULE: &str = "entry";
pub(super) const ABILITY: &str = "EntryAbility";
const MAX_PROFILE: u64 = 4 << 20;

/// Writes a minimal `.hap` for `bundle`, with the module `entry` and the ability `EntryAbility`.
///
/// It has the metadata of a real package, but no code and no signature. A simulated phone
/// installs it if `bundle` is that of [its app](crate::Handset::package).
pub fn write_hap(path: impl AsRef<Path>, bundle: &str) -> io::Result<()> {
    std::fs::write(path, archive(bundle)?)
}

fn archive(bundle: &str) -> io::Result<Vec<u8>> {
    let module = json!({
        "app": {
            "bundleName": bundle, "debug": true, "minAPIVersion": 12, "targetAPIVersion": 12,
            "versionCode": 1000000, "versionName": "1.0.0",
        },
        "module": {
            "name": MODULE, "type": "entry", "mainElement": ABILITY, "deviceTypes": ["phone"],
            "abilities": [{"name": ABILITY, "exported": true, "skills": home_skills()}],
        },
    });
    let pack = json!({
        "summary": {
            "app": {"bundleName": bundle, "version": {"code": 1000000, "name": "1.0.0"}},
            "modules": [{
                "mainAbility": ABILITY, "deviceType": ["phone"], "abilities": [{"name": ABILITY}],
                "distro": {"moduleType": "entry", "moduleName": MODULE},
            }],
        },
        "packages": [{"deviceType": ["phone"], "moduleType": "entry", "name": "entry-default"}],
    });
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, contents) in [("module.json", module), ("pack.info", pack)] {
        zip.start_file(name, stored)?;
        zip.write_all(contents.to_string().as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

/// What makes an ability the one that the home screen starts.
pub(super) fn home_skills() -> Value {
    json!([{"actions": ["action.system.home"], "entities": ["entity.system.home"]}])
}

/// Where an app starts.
#[derive(Clone)]
pub(super) struct Entry {
    pub module: String,
    pub ability: String,
}

fn profile(package: &[u8]) -> Option<Value> {
    let mut zip = ZipArchive::new(Cursor::new(package)).ok()?;
    let name = ["module.json", "config.json"].into_iter().find(|name| zip.index_for_name(name).is_some())?;
    serde_json::from_reader(zip.by_name(name).ok()?.take(MAX_PROFILE)).ok()
}

/// Whether a package is the module that its app starts in.
pub(super) fn is_entry(package: &[u8]) -> bool {
    profile(package).is_some_and(|profile| profile["module"]["type"] == "entry")
}

/// The bundle that a package holds, and its entry, if it is a package.
pub(super) fn describe(package: &[u8]) -> Option<(String, Entry)> {
    let profile = profile(package)?;
    let of_module = |key: &str, usual| profile["module"][key].as_str().unwrap_or(usual).to_owned();
    let entry = Entry { module: of_module("name", MODULE), ability: of_module("mainElement", ABILITY) };
    Some((profile["app"]["bundleName"].as_str()?.into(), entry))
}

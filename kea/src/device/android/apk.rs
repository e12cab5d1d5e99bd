//! An app's files on the host.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::manifest::Manifest;
use crate::device::Fault;

/// The largest real manifests are about 1 MB.
const MAX_MANIFEST_BYTES: u64 = 8 << 20;

/// The manifest of the base APK, with the activities of its splits.
pub fn read_app(files: &[PathBuf]) -> Result<Manifest, Fault> {
    let read = |path: &PathBuf| {
        read_manifest(path)
            .map_err(|cause| Fault::Fatal(format!("cannot use the app {}: {cause}", path.display())))
    };
    let manifests = files.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let (bases, splits): (Vec<_>, Vec<_>) =
        manifests.into_iter().partition(|manifest| manifest.split.is_none());
    let refused = |cause: &str| {
        let names: Vec<_> = files.iter().map(|path| path.display().to_string()).collect();
        Fault::Fatal(format!(
            "{cause}: {}. Give one base APK, with its own splits if it has any",
            names.join(", ")
        ))
    };
    let mut base = match <[Manifest; 1]>::try_from(bases) {
        Ok([base]) => base,
        Err(bases) if bases.is_empty() => return Err(refused("there is no base APK, only splits")),
        Err(_) => return Err(refused("these are several whole apps")),
    };
    for split in splits {
        if split.package != base.package {
            return Err(refused(&format!(
                "these belong to two apps, {} and {}",
                base.package, split.package
            )));
        }
        base.activities.extend(split.activities);
        base.aliases.extend(split.aliases);
        base.launchers.extend(split.launchers);
        base.tv_launchers.extend(split.tv_launchers);
        base.processes.extend(split.processes);
    }
    Ok(base)
}

fn read_manifest(path: &Path) -> Result<Manifest, String> {
    const AGAIN: &str = "build or download it again";
    if !path.is_file() {
        return Err("there is no such file; build the app, or correct `app_path`".to_owned());
    }
    let file = File::open(path).map_err(|error| format!("{error}; check that you may read it"))?;
    let mut archive = ZipArchive::new(BufReader::new(file))
        .map_err(|error| format!("it is not an APK, or it is cut off or corrupt ({error}); {AGAIN}"))?;
    let Some(index) = archive.index_for_name("AndroidManifest.xml") else {
        let holds = |end: &str| archive.file_names().any(|name| name.ends_with(end));
        return Err(if holds("BundleConfig.pb") {
            "it is an app bundle; make APKs of it with `bundletool build-apks`".to_owned()
        } else if holds(".apk") {
            "it is an archive of APKs; unzip it, and list the base APK and its splits in `app_path`"
                .to_owned()
        } else if holds("module.json") {
            "it is a HarmonyOS app; set `system: harmonyos`".to_owned()
        } else {
            format!("it is not an APK, for it has no AndroidManifest.xml; {AGAIN}")
        });
    };
    let mut bytes = Vec::new();
    let entry = archive.by_index(index).map_err(std::io::Error::from);
    entry
        .and_then(|entry| entry.take(MAX_MANIFEST_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("its AndroidManifest.xml is corrupt ({error}); {AGAIN}"))?;
    if bytes.len() as u64 > MAX_MANIFEST_BYTES {
        return Err(format!("its AndroidManifest.xml is over the limit of {} MB", MAX_MANIFEST_BYTES >> 20));
    }
    Manifest::parse(&bytes)
        .ok_or_else(|| format!("its AndroidManifest.xml is corrupt or not compiled; {AGAIN}"))
}

//! Which APKs this device takes. All of it is decided before any Java starts.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use crate::device::Fault;
use crate::device::android::read_app;
use crate::settings::AppSource;

const API_LEVEL: u32 = 34;
const MOST_UNPACKED_BYTES: u64 = 1 << 30;
const AGAIN: &str = "build or download it again";

/// The one APK that `app` names, judged by its manifest and its list of files.
pub fn choose(app: Option<&AppSource>) -> Result<PathBuf, Fault> {
    let refuse = |why: String| Err(Fault::Fatal(why));
    let path = match app {
        None => {
            return refuse("the jvm device needs an app; name an .apk with `-a` or `app_path`".to_owned());
        }
        Some(AppSource::Installed(package)) => {
            return refuse(format!(
                "nothing is installed on the jvm device, so it cannot run {package}; set `app_path` to the app's \
                 .apk file"
            ));
        }
        Some(AppSource::Files(files)) => match files.as_slice() {
            [path] => path,
            _ => {
                return refuse(format!(
                    "the jvm device takes one APK, and `app_path` names {}; build a universal APK, as with \
                     `bundletool build-apks --mode=universal`",
                    files.len()
                ));
            }
        },
    };
    if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("hap") || end.eq_ignore_ascii_case("hsp"))
    {
        return Err(refused(path, "it is a HarmonyOS app; name an .apk, or use a HarmonyOS device"));
    }
    if let Some(level) = read_app(std::slice::from_ref(path))?.min_sdk.filter(|level| *level > API_LEVEL) {
        let cause = format!(
            "it needs API {level}, and the device has API {API_LEVEL}; build it with a lower `minSdk`, or use a phone"
        );
        return Err(refused(path, &cause));
    }
    let archive = open(path)?;
    if archive.index_for_name("classes.dex").is_none() {
        return Err(refused(
            path,
            "it has no classes.dex, and so no code; name the APK that holds the app's code",
        ));
    }
    Ok(path.clone())
}

/// Unpacks every file, into nothing, since the sizes that an archive lists may be false.
pub fn check_contents(path: &Path) -> Result<(), Fault> {
    let mut archive = open(path)?;
    let corrupt = |error: io::Error| refused(path, &format!("it is cut off or corrupt ({error}); {AGAIN}"));
    let mut listed = 0u64;
    for index in 0..archive.len() {
        listed = listed.saturating_add(archive.by_index_raw(index).map_err(|e| corrupt(e.into()))?.size());
    }
    if listed > MOST_UNPACKED_BYTES {
        let cause = format!(
            "it unpacks to {} MB, and the limit is {} MB; build it without its largest assets, or use a phone",
            listed >> 20,
            MOST_UNPACKED_BYTES >> 20
        );
        return Err(refused(path, &cause));
    }
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|error| corrupt(error.into()))?;
        let size = entry.size();
        if io::copy(&mut entry.take(size + 1), &mut io::sink()).map_err(corrupt)? > size {
            return Err(refused(path, &format!("a file in it unpacks past its listed size; {AGAIN}")));
        }
    }
    Ok(())
}

fn open(path: &Path) -> Result<ZipArchive<BufReader<File>>, Fault> {
    let opened = File::open(path).and_then(|file| Ok(ZipArchive::new(BufReader::new(file))?));
    opened.map_err(|error| refused(path, &format!("{error}; {AGAIN}")))
}

pub fn refused(path: &Path, cause: &str) -> Fault {
    Fault::Fatal(format!("the jvm device cannot run {}: {cause}", path.display()))
}

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use kea_sim::{Apk, Spec};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::device::jvm::apk::{check_contents, choose};
use crate::settings::AppSource;

const DEX_BYTES: usize = 5000;

fn manifest_only(folder: &Path, min_sdk: u32) -> PathBuf {
    let path = folder.join("app.apk");
    Apk::of(&Spec::default()).unwrap().min_sdk(min_sdk).write(&path).unwrap();
    path
}

fn with_code(folder: &Path, min_sdk: u32) -> PathBuf {
    let path = manifest_only(folder, min_sdk);
    let mut zip = ZipWriter::new_append(File::options().read(true).write(true).open(&path).unwrap()).unwrap();
    zip.start_file("classes.dex", SimpleFileOptions::default()).unwrap();
    zip.write_all(&[0; DEX_BYTES]).unwrap();
    zip.finish().unwrap();
    path
}

/// Changes the size that the archive's directory gives for its last file.
fn list_as(path: &Path, size: u32) {
    let mut bytes = fs::read(path).unwrap();
    let entry = bytes.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
    fs::write(path, bytes).unwrap();
}

fn verdict(files: &[&Path]) -> String {
    let app = AppSource::Files(files.iter().map(|file| file.to_path_buf()).collect());
    choose(Some(&app))
        .and_then(|apk| check_contents(&apk))
        .map_or_else(|why| why.to_string(), |()| "taken".to_owned())
}

#[test]
fn an_apk_needs_code_and_an_api_level_that_the_device_has() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(verdict(&[&with_code(folder.path(), 34)]), "taken");
    assert!(verdict(&[&with_code(folder.path(), 35)]).contains("needs API 35"));
    assert!(verdict(&[&manifest_only(folder.path(), 21)]).contains("no classes.dex"));
}

#[test]
fn a_cut_apk_and_one_that_unpacks_too_far_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let apk = with_code(folder.path(), 21);
    list_as(&apk, 2 << 30);
    assert!(verdict(&[&apk]).contains("the limit is 1024 MB"));
    list_as(&apk, 10);
    assert!(verdict(&[&apk]).contains("past its listed size"));
    let whole = fs::read(with_code(folder.path(), 21)).unwrap();
    fs::write(&apk, &whole[..whole.len() / 2]).unwrap();
    assert!(verdict(&[&apk]).contains("cut off"));
}

#[test]
fn what_is_not_one_apk_is_refused_with_the_cure() {
    assert!(verdict(&[Path::new("base.apk"), Path::new("split.apk")]).contains("universal APK"));
    assert!(verdict(&[Path::new("entry.hap")]).contains("HarmonyOS device"));
    let installed = choose(Some(&AppSource::Installed("org.example".to_owned())));
    assert!(installed.unwrap_err().to_string().contains("set `app_path` to the app's .apk"));
}

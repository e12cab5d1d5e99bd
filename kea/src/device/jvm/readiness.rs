//! What the device needs of the host, for `doctor`. Nothing is fetched or built.

use std::fs;

use super::apk;
use super::cache::unwritable;
use super::jdk::Jdk;
use super::process::Progress;
use super::sandbox::Sandbox;
use super::toolchain::{Toolchain, find_maven};
use crate::device::Fault;
use crate::settings::Settings;

pub struct Requirement {
    pub name: &'static str,
    /// What was found, or what would stop a run and its cure.
    pub found: Result<String, Fault>,
}

pub fn jvm_requirements(settings: &Settings) -> Vec<Requirement> {
    if let Err(fault) = Sandbox::check_host() {
        return vec![Requirement { name: "sandbox", found: Err(fault) }];
    }
    let (jdk, cache) = (Jdk::find(), settings.jvm_cache());
    let maven = match find_maven() {
        Err(_) if !Toolchain::needs_maven(&cache) => {
            Ok("not found, and not needed: the jars are here".to_owned())
        }
        found => found.map(|program| program.display().to_string()),
    };
    let sandbox = match &jdk {
        Ok(jdk) => Sandbox::find(jdk.clone(), Progress { say: &drop, give_up: &|| false, debug: false })
            .map(|sandbox| format!("{} works", sandbox.bwrap.display())),
        Err(_) => Sandbox::find_bwrap().map(|bwrap| format!("{}, not tried without a JDK", bwrap.display())),
    };
    let built = jdk.as_ref().map_or(Ok(None), |jdk| Toolchain::cached(&cache, jdk));
    let writable = fs::create_dir_all(&cache).and_then(|()| tempfile::tempfile_in(&cache));
    let cached = writable.map_err(|error| unwritable(&cache, &error)).and(built).map(|built| match built {
        Some(toolchain) => format!("the device is built, in {}", toolchain.folder().display()),
        None => format!("the first run builds the device in {}", cache.display()),
    });
    let java = jdk.map(|jdk| format!("{}, in {}", jdk.version, jdk.home.display()));
    let mut all = vec![("java", java), ("maven", maven), ("sandbox", sandbox), ("cache", cached)];
    if settings.app.is_some() && settings.device.has_jvm() {
        let taken =
            apk::choose(settings.app.as_ref()).and_then(|apk| apk::check_contents(&apk).map(|()| apk));
        all.push(("app", taken.map(|apk| apk.display().to_string())));
    }
    all.into_iter().map(|(name, found)| Requirement { name, found }).collect()
}

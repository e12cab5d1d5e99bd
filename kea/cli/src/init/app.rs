//! Finding the app that a repository builds.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use kea::internal::settings::{AppSource, System};

const MOST_FOLDERS: usize = 50_000;
const DEEPEST: usize = 10;
/// Folders that are large, or hold only parts and copies of an app.
const SKIPPED: [&str; 9] =
    ["node_modules", "oh_modules", "target", "src", "intermediates", "generated", "tmp", "cache", "Pods"];

pub struct App {
    pub source: AppSource,
    /// How to build it, if it is not there yet.
    pub build_with: Option<&'static str>,
    /// The other built apps that could have been chosen, the best first.
    pub others: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Repository {
    Gradle,
    DevEco,
}

impl Repository {
    pub fn at(folder: &Path) -> Option<Self> {
        let has_any = |folder: &Path, names: &[&str]| names.iter().any(|name| folder.join(name).exists());
        let gradle =
            ["settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts", "gradlew"];
        if has_any(folder, &["build-profile.json5", "oh-package.json5", "hvigorfile.ts"]) {
            Some(Self::DevEco)
        } else {
            // Flutter and React Native keep Gradle's project in a folder.
            (has_any(folder, &gradle) || has_any(&folder.join("android"), &gradle)).then_some(Self::Gradle)
        }
    }

    pub fn system(self) -> System {
        match self {
            Self::Gradle => System::Android,
            Self::DevEco => System::HarmonyOs,
        }
    }

    /// The module that a new project has, what it builds, and how.
    fn usual_app(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Gradle => ("app", "build/outputs/apk/debug/app-debug.apk", "run `./gradlew assembleDebug`"),
            Self::DevEco => (
                "entry",
                "build/default/outputs/default/entry-default-signed.hap",
                "run `hvigorw assembleHap`",
            ),
        }
    }
}

/// The built app that is the best to test. Failing that, where the repository will put it.
pub fn find(root: &Path, repository: Option<Repository>, wanted: Option<System>) -> Option<(App, System)> {
    let is_wanted =
        |system: System| wanted.or(repository.map(Repository::system)).is_none_or(|it| it == system);
    let built = built_apps(root).into_iter().filter(|(_, system)| is_wanted(*system));
    let mut ranked: Vec<_> =
        built.filter_map(|(file, system)| Some((merit(root, &file)?, file, system))).collect();
    ranked.sort_by_key(|(merit, ..)| *merit);
    if let Some((_, file, system)) = ranked.pop() {
        let others = ranked.into_iter().rev().map(|(_, file, _)| file).collect();
        return Some((App { source: AppSource::Files(vec![file]), build_with: None, others }, system));
    }
    let repository = repository.filter(|repository| is_wanted(repository.system()))?;
    let (module, file, how) = repository.usual_app();
    let app = App {
        source: AppSource::Files(vec![root.join(module).join(file)]),
        build_with: Some(how),
        others: Vec::new(),
    };
    root.join(module).is_dir().then_some((app, repository.system()))
}

fn built_apps(root: &Path) -> Vec<(PathBuf, System)> {
    let mut found = Vec::new();
    let mut folders = VecDeque::from([(root.to_owned(), 0)]);
    for _ in 0..MOST_FOLDERS {
        let Some((folder, depth)) = folders.pop_front() else { break };
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                let systems = [(".apk", System::Android), (".hap", System::HarmonyOs)];
                let system = systems.into_iter().find(|(extension, _)| name.ends_with(extension));
                found.extend(system.map(|(_, system)| (entry.path(), system)));
            } else if depth < DEEPEST && !name.starts_with('.') && !SKIPPED.contains(&name.as_str()) {
                folders.push_back((entry.path(), depth + 1));
            }
        }
    }
    found.sort_by(|a, b| b.0.cmp(&a.0));
    found
}

/// Greater is better: one that a device accepts, then the main module's, then a debug build, then the newest.
/// The package of an app's instrumented tests has no merit at all.
fn merit(root: &Path, file: &Path) -> Option<impl Ord + Copy + use<>> {
    let path = file.strip_prefix(root).unwrap_or(file).to_string_lossy().to_lowercase();
    if path.contains("androidtest") || path.contains("ohostest") {
        return None;
    }
    let is_main = path.starts_with("app/") || path.starts_with("entry/");
    let built = file.metadata().and_then(|metadata| metadata.modified()).ok();
    Some((!path.contains("unsigned"), is_main, path.contains("debug"), path.contains("universal"), built))
}

//! `cargo kea init`

mod app;

use std::fs::{self, OpenOptions};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use app::{App, Repository};
use kea::internal::settings::{self, AppSource, Origin, Sources, System};
use serde_json::json;

use crate::devices::name_of;
use crate::outcome::{Failure, Outcome, print, shown_from};
use crate::provenance::{self, Provenance};
use crate::suite::{OWN_FOLDER, uses_kea};

const MANIFEST: &str = include_str!("manifest.template");
const BUILD: &str = include_str!("build.template");
const CONFIG: &str = include_str!("config.template");
const PROPERTIES: &str = include_str!("properties.template");

/// Set a repository up: a small package, a config.yml and a first property
///
/// Looks for the app's APK or HAP, unless -a names it. A device given with -d goes into config.yml. Overwrites nothing.
#[derive(clap::Args)]
pub struct Args {
    /// Where to put the package [default: kea-tests/ in a Gradle, DevEco or Cargo project, else here]
    folder: Option<PathBuf>,
}

pub fn run(args: Args, sources: &Sources) -> Outcome {
    let here = &sources.working_dir;
    let repository = Repository::at(here);
    let is_taken = |folder: &Path| folder.join("Cargo.toml").exists() && !is_ours(folder);
    let folder = match args.folder {
        Some(folder) => here.join(folder).components().collect(),
        None if !is_ours(here) && (repository.is_some() || is_taken(here)) => here.join(OWN_FOLDER),
        None => here.clone(),
    };
    if is_taken(&folder) {
        let cure = "name a new folder: `cargo kea init FOLDER`";
        return Err(Failure::bad_input(format!(
            "{} already holds another package; {cure}",
            folder.display()
        )));
    }
    let provenance = Provenance::find()?;
    let (app, system) = app_and_system(sources, repository)?;
    let device = sources.flags.get("device");

    let tests = folder.join("tests");
    fs::create_dir_all(&tests).map_err(Failure::writing(&tests))?;
    let suffix = BuildHasherDefault::<DefaultHasher>::new().hash_one(&folder) as u32;
    let manifest = MANIFEST
        .replace("{suffix}", &format!("{suffix:08x}"))
        .replace("{patches}", &provenance.patches())
        .replace("{dependency}", &provenance.dependency());
    let config = CONFIG
        .replace("{system}", name_of(system))
        .replace("{device}", &device_line(device.map(Vec::as_slice).unwrap_or_default()))
        .replace("{app}", &app_line(app.as_ref(), &folder));
    let config_name = if folder.join("config.yaml").exists() { "config.yaml" } else { "config.yml" };
    let lock_file = if folder.join("Cargo.toml").exists() { None } else { provenance::lock_file() };
    let files = [
        ("Cargo.toml", Some(manifest)),
        ("Cargo.lock", lock_file),
        ("build.rs", Some(BUILD.to_owned())),
        (config_name, Some(config)),
        ("tests/app.rs", Some(PROPERTIES.to_owned())),
        (".gitignore", Some("/target\n/output\n".to_owned())),
    ];
    let mut kept = Vec::new();
    for (name, contents) in files.iter().filter_map(|(name, contents)| Some((*name, contents.as_ref()?))) {
        let path = folder.join(name);
        let is_new = create(&path, contents)?;
        print(format_args!("{} {}", if is_new { "wrote" } else { "kept " }, shown_from(here, &path)))?;
        kept.extend((!is_new).then_some(name));
    }

    let mut notes = Vec::new();
    if !kept.contains(&config_name) {
        notes.push(app_note(app.as_ref(), here));
    }
    if kept.contains(&".gitignore") && !kept.contains(&"Cargo.toml") {
        notes.push("Add /target and /output to .gitignore.".to_owned());
    }
    if provenance.is_local() && !kept.contains(&"Cargo.toml") {
        let cure = "to build on another, change it to kea's git URL";
        notes.push(format!("Cargo.toml names kea by a folder of this machine; {cure}."));
    }
    notes.iter().try_for_each(|note| print(format_args!("\n{note}")))?;
    print_next_steps(here, &folder, device.is_some() && !kept.contains(&config_name))?;
    Ok(ExitCode::SUCCESS)
}

/// Whether an earlier `init` made this package, so that this one need only add what is missing.
fn is_ours(folder: &Path) -> bool {
    let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
    uses_kea(folder) && manifest.contains(r#"name = "kea-tests""#)
}

/// What the user names wins over what is found.
fn app_and_system(sources: &Sources, repository: Option<Repository>) -> Outcome<(Option<App>, System)> {
    let given = settings::read(&sources.without_file())?;
    let system = (*given.origin("system") != Origin::Default).then_some(given.settings.system);
    if let Some(source) = given.settings.app {
        return Ok((Some(App { source, build_with: None, others: Vec::new() }), given.settings.system));
    }
    let found = app::find(&sources.working_dir, repository, system);
    let system = system.or(found.as_ref().map(|(_, system)| *system)).or(repository.map(Repository::system));
    Ok((found.map(|(app, _)| app), system.unwrap_or(System::Android)))
}

fn app_line(app: Option<&App>, folder: &Path) -> String {
    // A JSON string is YAML too, whatever the path holds.
    let from_folder = |file: &PathBuf| json!(relative(folder, file).to_string_lossy());
    match app.map(|app| &app.source) {
        None => "# app_path: com.example.app".to_owned(),
        Some(AppSource::Installed(package)) => format!("app_path: {package}"),
        Some(AppSource::Files(files)) if files.len() == 1 => format!("app_path: {}", from_folder(&files[0])),
        Some(AppSource::Files(files)) => files
            .iter()
            .fold("app_path:".to_owned(), |text, file| format!("{text}\n  - {}", from_folder(file))),
    }
}

fn device_line(given: &[String]) -> String {
    match given {
        [] => "# device: emulator-5554".to_owned(),
        [one] => format!("device: {}", json!(one)),
        several => format!("device: {}", json!(several)),
    }
}

fn relative(from: &Path, to: &Path) -> PathBuf {
    let from = from.canonicalize().unwrap_or_else(|_| from.to_owned());
    // Paths that share only the root do not move together.
    let shared = from.ancestors().enumerate().filter(|(_, folder)| folder.parent().is_some());
    let mut routes = shared.filter_map(|(levels, folder)| {
        Some(std::iter::repeat_n("..", levels).collect::<PathBuf>().join(to.strip_prefix(folder).ok()?))
    });
    routes.next().unwrap_or_else(|| to.to_owned())
}

fn app_note(app: Option<&App>, here: &Path) -> String {
    match app {
        None => "No .apk or .hap was found. Set `app_path` in config.yml to one, or to an installed package."
            .into(),
        Some(App { source: AppSource::Installed(package), .. }) => format!("The app is {package}."),
        Some(App { source: AppSource::Files(files), build_with, others }) => {
            let files: Vec<String> = files.iter().map(|file| shown_from(here, file).to_string()).collect();
            let unbuilt = build_with.map(|how| format!(" It is not built yet: {how}.")).unwrap_or_default();
            let mut note = format!("The app is {}.{unbuilt}", files.join(", "));
            if !others.is_empty() {
                note += " To test one of these instead, set `app_path` in config.yml:";
                note.extend(others.iter().map(|file| format!("\n  {}", shown_from(here, file))));
            }
            note
        }
    }
}

fn print_next_steps(here: &Path, folder: &Path, has_device: bool) -> Outcome<()> {
    print("\nNext:")?;
    if folder != here && folder != here.join(OWN_FOLDER) {
        print(format_args!("  cd {}", kea::probe::quote(&shown_from(here, folder).to_string())))?;
    }
    print(if has_device {
        "  cargo kea doctor   check that all is ready\n  \
           cargo kea drive    look at the app, and record a property\n  \
           cargo kea          test the app"
    } else {
        "  cargo kea -d sim:+fixed   try it on a simulated phone, with a sample app\n  \
           cargo kea -d jvm          test your APK with no phone\n  \
           cargo kea                 test the app on the attached phone\n  \
           cargo kea drive           look at the app, and record a property"
    })
}

/// Returns whether the file is new. One that exists is left as it is.
fn create(path: &Path, contents: &str) -> Outcome<bool> {
    match OpenOptions::new().write(true).create_new(true).open(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        opened => opened.and_then(|mut file| file.write_all(contents.as_bytes())).map(|()| true),
    }
    .map_err(Failure::writing(path))
}

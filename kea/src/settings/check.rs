//! What a run needs of its settings, checked before any device is touched.

use std::path::Path;

use super::error::nearest;
use super::parse::{has_extension, system_of};
use super::resolve::Resolved;
use super::values::{AppSource, PolicyName, System};

const NO_APP: &str = "no app to test: name an .apk, a .hap or an installed package with `-a APP`, with KEA_APP_PATH, \
    or with `app_path` in config.yml; `-d sim` (KEA_DEVICE=sim) tries kea on a simulated phone instead";

const NO_APK: &str = "no app to test: the jvm device needs an .apk; name it with `-a APP`, with KEA_APP_PATH, or with `app_path` in config.yml";

const NO_MODEL: &str = "`llm` needs `llm_url` and `llm_model`; set them, or choose `adaptive`";

pub fn problems(resolved: &Resolved) -> Vec<String> {
    let settings = &resolved.settings;
    let mut problems = property_problems(resolved);
    if settings.app.is_none() && settings.device.has_jvm() {
        problems.push(NO_APK.to_owned());
    } else if settings.app.is_none() && !settings.device.is_only_simulators() {
        problems.push(NO_APP.to_owned());
    }
    let mut report = |name: &str, problem: Option<String>| {
        problems.extend(problem.map(|problem| format!("{}: {name}: {problem}", resolved.origin(name))));
    };
    if let Some(AppSource::Files(files)) = &settings.app {
        for file in files {
            let problem = missing(file, "build the app, or correct the path");
            report("app_path", problem.or_else(|| wrong_system(file, settings.system)));
        }
    }
    for file in &settings.replay {
        report("replay", missing(file, "name a failure that kea saved"));
    }
    report(
        "agent",
        settings.agent.as_deref().and_then(|jar| missing(jar, "name u2.jar, or remove the setting")),
    );
    if settings.policy == PolicyName::Llm && (settings.llm_url.is_none() || settings.llm_model.is_none()) {
        report("policy", Some(NO_MODEL.to_owned()));
    }
    report("output_dir", not_a_folder(&settings.output_dir));
    report("regressions", settings.regressions.as_deref().and_then(not_a_folder));
    problems
}

pub fn property_problems(resolved: &Resolved) -> Vec<String> {
    let problems = resolved.settings.properties.iter().filter_map(|path| property_problem(path));
    problems.map(|problem| format!("{}: properties: {problem}", resolved.origin("properties"))).collect()
}

fn property_problem(path: &Path) -> Option<String> {
    if path.is_file() && !has_extension(path, &["rs", "py"]) {
        Some(format!("{} is not a .rs file, a .py file or a folder", path.display()))
    } else {
        missing(path, "name a .rs or .py file, or a folder of them")
    }
}

fn missing(path: &Path, cure: &str) -> Option<String> {
    if path.exists() {
        return None;
    }
    let entries = path.parent().into_iter().flat_map(Path::read_dir).flatten().flatten().take(10_000);
    let names: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    Some(match nearest(&wanted, names.iter().map(String::as_str)).first() {
        Some((name, likeness)) if *likeness > 0.75 => {
            format!("{} does not exist; did you mean `{name}`?", path.display())
        }
        _ if wanted.contains('\\') => {
            format!("{} does not exist; write `/` in place of `\\`", path.display())
        }
        _ => format!("{} does not exist; {cure}", path.display()),
    })
}

fn wrong_system(file: &Path, system: System) -> Option<String> {
    let (made_for, cure) = match system_of(file).filter(|made_for| *made_for != system)? {
        System::Android => ("Android", "android"),
        System::HarmonyOs => ("HarmonyOS", "harmonyos"),
    };
    Some(format!("{} is for {made_for}; set `system: {cure}`, or name another file", file.display()))
}

fn not_a_folder(path: &Path) -> Option<String> {
    let existing = path.ancestors().find(|ancestor| ancestor.exists())?;
    (!existing.is_dir()).then(|| format!("{} is a file; name a folder", existing.display()))
}

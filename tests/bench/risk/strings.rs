//! The string resources of a folder of APKs, as `aapt` prints them.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex::Regex;

const MOST_WORDS: usize = 6;

/// One string resource.
pub struct Text {
    pub package: String,
    pub name: String,
    pub english: String,
    /// `(language, text)`, English included. Regions that agree count once.
    pub versions: BTreeSet<(String, String)>,
}

/// The strings that could be a label, from each app's newest APK. A library's string counts for one app only.
pub fn labels_in(folder: &Path) -> Result<Vec<Text>, Box<dyn Error>> {
    let (mut texts, mut seen) = (Vec::new(), BTreeSet::new());
    for (package, apk) in newest_apks(folder)? {
        for (name, by_config) in strings_of(&apk)? {
            let Some(english) = by_config.get("(default)").filter(|text| is_label(text)) else { continue };
            if !seen.insert((name.clone(), english.clone())) {
                continue;
            }
            let translated = by_config.iter().filter(|(_, text)| *text != english && !text.is_empty());
            let translated = translated.filter_map(|(config, text)| Some((language(config)?, text.clone())));
            let versions = translated.chain([("en".to_owned(), english.clone())]).collect();
            texts.push(Text { package: package.clone(), name, english: english.clone(), versions });
        }
    }
    Ok(texts)
}

/// Short and capitalised, unlike a message, a key or a path.
fn is_label(text: &str) -> bool {
    text.starts_with(char::is_uppercase)
        && text.contains(char::is_alphabetic)
        && text.split_whitespace().count() <= MOST_WORDS
        && !text.contains(['_', '<', '\n'])
        && text.len() <= 60
}

/// None for English, which the default stands for, for pseudo-locales and for other qualifiers.
fn language(config: &str) -> Option<String> {
    let language = match config.trim_start_matches("b+").split(['-', '+']).collect::<Vec<_>>()[..] {
        ["en" | "zz", ..] | [_, "rXB", ..] => return None,
        ["zh", "rTW" | "rHK", ..] => "zh-Hant",
        ["zh", ..] => "zh-Hans",
        ["in", ..] => "id",
        ["iw", ..] => "he",
        ["no", ..] => "nb",
        ["tl", ..] => "fil",
        [code, ..] if code.len() <= 3 && code.chars().all(|c| c.is_ascii_lowercase()) => code,
        _ => return None,
    };
    Some(language.to_owned())
}

fn newest_apks(folder: &Path) -> Result<BTreeMap<String, PathBuf>, Box<dyn Error>> {
    let files = fs::read_dir(folder)
        .map_err(|error| format!("cannot read KEA_APKS, {}: {error}", folder.display()))?;
    let (header, mut apks) = (Regex::new(r"package: name='(.*?)' versionCode='(\d*)'")?, Vec::new());
    for file in files {
        let apk = file?.path();
        if apk.extension().is_some_and(|it| it == "apk") {
            let badging = aapt(&["badging"], &apk)?;
            let found =
                header.captures(&badging).ok_or_else(|| format!("aapt cannot read {}", apk.display()))?;
            let version: u64 = found[2].parse().unwrap_or(0);
            apks.push((found[1].trim_end_matches(".debug").to_owned(), version, apk));
        }
    }
    apks.sort();
    Ok(apks.into_iter().map(|(package, _, apk)| (package, apk)).collect())
}

type ByConfig = BTreeMap<String, String>;

fn strings_of(apk: &Path) -> Result<BTreeMap<String, ByConfig>, Box<dyn Error>> {
    let dump = aapt(&["--values", "resources"], apk)?;
    let placeholder = Regex::new(r"%(\d\$)?[sd]")?;
    let (mut strings, mut config, mut name) = (BTreeMap::<String, ByConfig>::new(), "", None);
    for line in dump.lines().map(str::trim) {
        if let Some(rest) = line.strip_prefix("config ") {
            config = rest.trim_end_matches(':');
        } else if line.starts_with("resource ") {
            name = line.split_once(":string/").and_then(|(_, rest)| rest.split(':').next());
        } else if line.starts_with("(string")
            && let (Some(name), Some((_, text))) = (name.take(), line.split_once('"'))
        {
            let text = text.strip_suffix('"').unwrap_or(text).replace("\\n", "\n").replace("\\\"", "\"");
            let text = placeholder.replace_all(&text, "3").into_owned();
            strings.entry(name.to_owned()).or_default().insert(config.to_owned(), text);
        }
    }
    Ok(strings)
}

fn aapt(what: &[&str], apk: &Path) -> Result<String, Box<dyn Error>> {
    let output = Command::new("aapt").arg("dump").args(what).arg(apk).output();
    let output =
        output.map_err(|error| format!("cannot run aapt; install it and put it on PATH: {error}"))?;
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

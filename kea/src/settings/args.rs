//! The settings as command-line flags.

use std::ffi::OsString;
use std::path::Path;

use clap::{Arg, ArgAction, Command, ValueHint};

use super::given::spelled_alike;
use super::keys::{KEYS, Key, Takes};
use super::parse::{has_extension, system_of};
use super::sources::working_dir;

pub const CONFIG: &str = "config";
pub const LOAD_CONFIG: &str = "load_config";
pub const IS_HARMONYOS: &str = "is_harmonyos";
/// Python Kea's name for the host's system, which kea has no use for.
pub const ENV: &str = "env";

/// Adds a flag for every setting. None clashes with libtest's.
pub fn augment(command: Command) -> Command {
    let config = flag(CONFIG, Takes::One("FILE"))
        .help("The file of settings, or `off` [default: the nearest config.yml]");
    let others = [
        flag(IS_HARMONYOS, Takes::Nothing).help("The same as `--system harmonyos`"),
        config,
        flag(LOAD_CONFIG, Takes::Nothing).help("Let the file win over flags and variables, as in Python Kea"),
        flag(ENV, Takes::One("HOST")).hide(true),
    ];
    let of_key = |key: &Key| {
        let aliases = key.other_names.iter().flat_map(|name| spellings(name));
        flag(key.name, key.takes).short(key.short).aliases(aliases).help(key.help)
    };
    command.args(KEYS.iter().map(of_key)).args(others)
}

/// The id of a setting's argument, apart from those of the command that it joins.
pub fn id(name: &str) -> String {
    format!("setting.{name}")
}

fn spellings(name: &str) -> Vec<String> {
    let mut spellings = vec![name.replace('_', "-"), name.to_owned()];
    spellings.dedup();
    spellings
}

fn flag(name: &str, takes: Takes) -> Arg {
    let mut spellings = spellings(name);
    let long = spellings.remove(0);
    let arg =
        Arg::new(id(name)).long(long).aliases(spellings).action(ArgAction::Append).help_heading("Settings");
    match takes {
        Takes::Nothing => {
            arg.value_name("BOOL").num_args(0..=1).require_equals(true).default_missing_value("true")
        }
        Takes::One(placeholder) | Takes::Many(placeholder) => {
            let hint = match placeholder {
                "FOLDER" => ValueHint::DirPath,
                "APP" | "FILE" | "PATH" => ValueHint::AnyPath,
                _ => ValueHint::Other,
            };
            arg.value_name(placeholder).value_hint(hint).allow_negative_numbers(true)
        }
    }
}

/// Rewrites what Python Kea accepts into what clap does: `-keep_app` becomes `--keep-app`, and `-f a.rs b.rs`
/// becomes `-f a.rs --properties b.rs`. Everything else, the program's name too, stays as it is.
pub fn normalize_args(args: impl IntoIterator<Item = impl Into<OsString>>) -> Vec<OsString> {
    let mut args = args.into_iter().map(Into::into).peekable();
    let mut normal = Vec::new();
    while let Some(arg) = args.next() {
        if arg == "--" {
            normal.push(arg);
            break;
        }
        let Some(text) = arg.to_str().filter(|text| text.starts_with('-')) else {
            normal.push(arg);
            continue;
        };
        let text = long_form(text).unwrap_or_else(|| text.to_owned());
        let key =
            KEYS.iter().find(|key| text == key.flag() || key.short.is_some_and(|c| text == format!("-{c}")));
        normal.push(text.into());
        if let Some(key) = key.filter(|key| key.takes != Takes::Nothing) {
            normal.extend(args.next_if(|value| !value.as_encoded_bytes().starts_with(b"-")));
            while let Some(more) = args.next_if(|next| continues_list(key, Path::new(next))) {
                normal.extend([key.flag().into(), more]);
            }
        }
    }
    normal.extend(args);
    normal
}

fn long_form(arg: &str) -> Option<String> {
    let bare = arg.trim_start_matches('-');
    let (word, value) = bare.split_at(bare.find('=').unwrap_or(bare.len()));
    if let Some(key) = Key::named(word) {
        return Some(key.flag() + value);
    }
    let mut names = KEYS.iter().flat_map(Key::names).chain([CONFIG, LOAD_CONFIG, IS_HARMONYOS, ENV]);
    if let Some(name) = names.clone().find(|name| spelled_alike(name, word)) {
        return Some(format!("--{}{value}", name.replace('_', "-")));
    }
    // Left alone, the mistyped `-disable_rotat` would be the device `isable_rotat`.
    let mistyped = |name: &str| {
        let edits = if name.len() > 7 { 2 } else { 1 };
        name.len() > 4
            && word.get(..1) == name.get(..1)
            && strsim::osa_distance(name, word) <= edits
            && word.get(1..) != Some(name)
    };
    (word == "help" || names.any(mistyped)).then(|| format!("--{bare}"))
}

/// Whether a word after a flag's value is one more value, and not a pattern for test names.
fn continues_list(key: &Key, word: &Path) -> bool {
    let text = word.to_string_lossy();
    !text.starts_with('-')
        && match key.name {
            "app_path" => system_of(word).is_some(),
            "properties" => {
                has_extension(word, &["rs", "py"])
                    || text.contains('/')
                    || !text.is_empty() && working_dir().join(word).is_dir()
            }
            "replay" => word.extension().is_some(),
            _ => false,
        }
}

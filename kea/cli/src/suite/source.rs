//! The little that the command must know of a Rust file before it is compiled.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

static MAIN_CALL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^\u{feff}?[^/"\n]*\bmain!\s*[({\[]\s*(?:config\s*=\s*"([^"]*)")?"#)
        .expect("a valid pattern")
});
static MODULE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?m)^[^/"\n]*\bmod\s+(?:r#)?(\w+)\s*;"#).expect("a valid pattern"));

pub struct MainCall {
    pub config: Option<String>,
}

/// A file that cannot be read is left for the compiler to complain of.
pub fn read(file: &Path) -> String {
    fs::read_to_string(file).unwrap_or_default()
}

/// Its call of `kea::main!`.
pub fn main_call(text: &str) -> Option<MainCall> {
    let found = MAIN_CALL.captures(text)?;
    Some(MainCall { config: found.get(1).map(|config| config.as_str().to_owned()) })
}

/// The modules that it declares with `mod NAME;`.
pub fn modules(text: &str) -> Vec<&str> {
    MODULE.captures_iter(text).map(|found| found.extract::<1>().1[0]).collect()
}

#[cfg(test)]
mod tests {
    use super::{main_call, modules};

    #[test]
    fn the_main_call_is_found_with_its_config_but_not_in_a_comment() {
        assert_eq!(main_call("use kea::prelude::*;\n\nkea::main!();").unwrap().config, None);
        assert_eq!(main_call("kea::main!(\n  config = \"a/b.yml\"\n);").unwrap().config.unwrap(), "a/b.yml");
        assert!(main_call("// kea::main!();\nfn main() { print(\"kea::main!()\") }").is_none());
    }

    #[test]
    fn only_modules_in_other_files_are_listed() {
        assert_eq!(modules("mod a;\npub(crate) mod r#type ;\n// mod b;\nmod c {}"), ["a", "type"]);
    }
}

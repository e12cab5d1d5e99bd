//! The little that the command must know of a Rust file before it is compiled.

use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};

pub struct MainCall {
    pub config: Option<String>,
}

/// A file that cannot be read is left for the compiler to complain of.
pub fn read(file: &Path) -> String {
    fs::read_to_string(file).unwrap_or_default()
}

/// Its call of `kea::main!`.
pub fn main_call(text: &str) -> Option<MainCall> {
    let Some(tokens) = outer_tokens(text) else {
        // The compiler says best which bracket or quote is open.
        return text.contains("main!").then_some(MainCall { config: None });
    };
    let arguments = tokens.windows(3).find_map(|tokens| match tokens {
        [TokenTree::Ident(name), TokenTree::Punct(bang), TokenTree::Group(arguments)] if name == "main" => {
            (bang.as_char() == '!').then(|| arguments.stream())
        }
        _ => None,
    })?;
    let config = arguments.into_iter().find_map(|token| syn::parse2::<syn::LitStr>(token.into()).ok());
    Some(MainCall { config: config.map(|config| config.value()) })
}

/// The modules that it declares with `mod NAME;`.
pub fn modules(text: &str) -> Vec<String> {
    let declared = |tokens: &[TokenTree]| match tokens {
        [TokenTree::Ident(keyword), TokenTree::Ident(name), TokenTree::Punct(_)] if keyword == "mod" => {
            Some(syn::ext::IdentExt::unraw(name).to_string())
        }
        _ => None,
    };
    outer_tokens(text).unwrap_or_default().windows(3).filter_map(declared).collect()
}

/// Tokens and not items, so that a file with a mistake in it still reaches the compiler.
fn outer_tokens(text: &str) -> Option<Vec<TokenTree>> {
    Some(text.parse::<TokenStream>().ok()?.into_iter().collect())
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
    fn comments_and_strings_of_several_lines_hide_what_is_in_them() {
        let text = "\u{feff}/*\nkea::main!();\nmod old;\n*/\nconst S: &str = r\"\nmod quoted;\";\n#[path = \"a/b.rs\"] mod b;";
        assert!(main_call(text).is_none());
        assert_eq!(modules(text), ["b"]);
        assert_eq!(
            main_call(r##"kea::main! { config = r#"a"b.yml"#, }"##).unwrap().config.unwrap(),
            "a\"b.yml"
        );
    }

    #[test]
    fn a_file_with_a_mistake_is_still_a_suite() {
        assert_eq!(main_call("fn fn;\nkea::main!(config = \"a.yml\");").unwrap().config.unwrap(), "a.yml");
        assert!(main_call("kea::main!();\nfn open() {").is_some());
    }

    #[test]
    fn only_modules_in_other_files_are_listed() {
        assert_eq!(modules("mod a;\npub(crate) mod r#type ;\n// mod b;\nmod c {}"), ["a", "type"]);
    }
}

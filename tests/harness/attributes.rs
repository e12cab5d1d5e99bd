//! Misuse of an attribute is a compile error at the right place.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

crate::cases!(each_mistake_is_an_error_where_it_stands);

/// Each `//~ CODE => MESSAGE` says that an error with this message starts at this code on its line.
const MISTAKES: &str = r#"
use kea::prelude::*;
#[derive(Default)] struct Notes;
struct NoDefault;
#[kea::property(wen = |s| true)] fn a(_: &App) {} //~ wen => unknown option `wen`
#[kea::property(weight = 1, weight = 2)] fn b(_: &App) {} //~ weight = 2 => given twice
#[kea::property(weight = 0)] fn c(_: &App) {} //~ 0) => above 0
#[kea::property(max_checks = 1.5)] fn d(_: &App) {} //~ 1.5 => whole number
#[kea::property] async fn e(_: &App) {} //~ async => remove `async`
#[kea::property] fn f() {} //~ () => `app: &App`
#[kea::property] fn g(_: App) {} //~ App) => `app: &App`
#[kea::property] fn h(_: &Screen) {} //~ &Screen => mismatched types
#[kea::property] fn i(_: &App, _: Notes) {} //~ Notes => by reference
#[kea::property] fn j(_: &App, _: &mut NoDefault) {} //~ NoDefault => Default
#[kea::property] fn k(_: &App, _: &Notes, _: &mut Notes) {} //~ &mut => taken twice
#[kea::property] fn l(_: &App) -> bool { true } //~ bool => must return `()` or a `Result`
#[kea::property(when = |_, notes| true)] fn m(_: &App) {} //~ notes => takes no model
#[kea::property(when = |s| s.shows_app() && s.count(id("x")))] fn n(_: &App) {} //~ s.count => mismatched types
#[kea::property(when = true)] fn o(_: &App) {} //~ true => is a closure
#[kea::property] fn p<T>(_: &App) {} //~ <T> => generic
#[kea::property] struct Q; //~ struct => goes on a function
#[kea::invariant] fn r(_: &Screen, _: &mut Notes) {} //~ &mut => only reads
#[kea::initializer(when = |s| true)] fn s(_: &App) {} //~ when => takes no options
#[kea::main_path] fn t(_: &App) -> Steps { Steps::new() } //~ _: &App => takes no parameters
#[kea::main_path] fn u() -> u8 { 0 } //~ u8 => mismatched types
#[kea::property(when = |s: &Screen, notes| { let _ = notes; if s.shows_app() { return true; } false }, weight = 0.5)]
fn fine(_: &App, _: &mut Notes) -> Result<(), Box<dyn std::error::Error>> { Ok(()) }
"#;

/// The library that cargo has just built, which lies beside this program.
fn library(deps: &Path) -> PathBuf {
    let is_kea = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.starts_with("libkea-") && name.ends_with(".rlib")
    };
    let builds = std::fs::read_dir(deps).unwrap().map(|entry| entry.unwrap().path()).filter(is_kea);
    builds.max_by_key(|path| path.metadata().unwrap().modified().unwrap()).unwrap()
}

fn each_mistake_is_an_error_where_it_stands() {
    let (folder, program) = (tempfile::tempdir().unwrap(), std::env::current_exe().unwrap());
    let deps = program.parent().unwrap();
    std::fs::write(folder.path().join("mistakes.rs"), MISTAKES).unwrap();
    let compiled = Command::new("rustc")
        .args(["mistakes.rs", "--edition=2024", "--crate-type=lib", "--emit=metadata", "--error-format=json"])
        .args([
            format!("-Ldependency={}", deps.display()),
            format!("--extern=kea={}", library(deps).display()),
        ])
        .current_dir(folder.path())
        .output();
    let mut errors = Vec::new();
    for line in String::from_utf8(compiled.unwrap().stderr).unwrap().lines() {
        let diagnostic: Value = serde_json::from_str(line).unwrap();
        let spans = diagnostic["spans"].as_array().unwrap().iter();
        for span in spans.filter(|span| diagnostic["level"] == "error" && span["is_primary"] == true) {
            let [line, column] =
                ["line_start", "column_start"].map(|key| span[key].as_u64().unwrap() as usize - 1);
            errors.push((line, column, diagnostic["message"].as_str().unwrap().to_owned()));
        }
    }
    let wrong = MISTAKES.lines().enumerate().filter_map(|(number, line)| {
        let here: Vec<_> = errors
            .iter()
            .filter(|(at, ..)| *at == number)
            .map(|(_, column, text)| (&line[*column..], text))
            .collect();
        let is_right = match line.split_once("//~ ").and_then(|(_, expected)| expected.split_once(" => ")) {
            Some((code, message)) => {
                here.iter().any(|(at, text)| at.starts_with(code) && text.contains(message))
            }
            None => here.is_empty(),
        };
        (!is_right).then(|| format!("{line}\n  {here:?}\n"))
    });
    assert_eq!(wrong.collect::<String>(), "");
}

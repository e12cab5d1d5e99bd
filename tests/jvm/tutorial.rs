//! The tutorial, followed as it is written: its commands are run, its files saved, and its output compared. The
//! script that it exports is then run against the same app.

use std::fs;
use std::path::Path;

use libtest_mimic::Trial;

use crate::listed_app_case;
use crate::terminal::{Printed, Terminal};

const PAGE: &str = include_str!("../../docs/tutorial.md");

pub fn cases() -> Vec<Trial> {
    vec![listed_app_case("tutorial::can_be_followed".to_owned(), "kea-activitydiary-1.1.8.apk", follow)]
}

fn follow(apk: &Path) {
    let (reader, mut printed) = (Terminal::new(), Printed::default());
    for (language, block) in PAGE.split("```").skip(1).step_by(2).filter_map(|it| it.split_once('\n')) {
        match language {
            "sh" if block.contains("cargo install") => {}
            "sh" if block.starts_with("curl") => {
                fs::copy(apk, reader.path("diary.apk")).unwrap();
            }
            "sh" => printed = reader.types(block),
            "text" => {
                for part in block.lines().flat_map(|line| line.split("...")) {
                    printed.says(part);
                }
            }
            _ => {
                let file = block.lines().next().unwrap().strip_prefix("// ").unwrap();
                fs::write(reader.path(file), block).unwrap();
            }
        }
    }
    assert!(fs::read_to_string(reader.path("bug.yaml")).unwrap().contains("appId:"));
    reader.runs_script("bug.sh", "").says("The failure shows.");
}

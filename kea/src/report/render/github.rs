//! Workflow commands, which GitHub Actions shows beside the lines that they name.

use std::env;
use std::path::{Path, PathBuf};

use crate::engine::event::Location;
use crate::report::fold::Fold;
use crate::report::summary::{failures_of, saved_remark};
use crate::report::{Shown, Summary, Verdict, account, text};

pub fn annotations(fold: &Fold, summary: &Summary) -> String {
    let mut out = String::new();
    let failures = fold.distinct_failures();
    for test in summary.tests() {
        for failure in failures_of(&failures, test.position) {
            let level = if failure.0.known.is_some() { "warning" } else { "error" };
            let location = failure.0.location.as_ref().or(test.location.as_ref());
            out += &command(level, location, &test.name, &account::of_failures(fold, &[failure]));
        }
        match &test.shown {
            Shown::Failed(account) if test.verdict != Verdict::Failed => {
                out += &command("error", test.location.as_ref(), &test.name, account);
            }
            Shown::Ignored(reason) => out += &command("warning", test.location.as_ref(), &test.name, reason),
            Shown::Failed(_) | Shown::Ok(_) => {}
        }
    }
    for remark in fold.saved.iter().filter_map(saved_remark) {
        out += &command("warning", None, "Saved failure", &remark);
    }
    if let Some(error) = summary.error() {
        out += &command("error", None, "The run was cut short", error);
    }
    out
}

fn command(level: &str, location: Option<&Location>, title: &str, message: &str) -> String {
    let place = location.map(|at| {
        let file = in_repository(Path::new(&at.file)).unwrap_or_else(|| at.file.clone().into());
        format!("file={},line={},", property(&file.to_string_lossy()), at.line)
    });
    let message = text::block(message, 0).trim_end().replace('%', "%25").replace('\n', "%0A");
    format!("::{level} {}title={}::{message}\n", place.unwrap_or_default(), property(title))
}

fn property(value: &str) -> String {
    text::line(value).replace('%', "%25").replace(':', "%3A").replace(',', "%2C")
}

/// The compiler's paths start at the Cargo workspace, which in an app's repository is a folder within it.
fn in_repository(file: &Path) -> Option<PathBuf> {
    let repository = Path::new(&env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?;
    let found =
        env::current_dir().ok()?.ancestors().find_map(|folder| folder.join(file).canonicalize().ok())?;
    found.strip_prefix(repository).ok().map(Path::to_owned)
}

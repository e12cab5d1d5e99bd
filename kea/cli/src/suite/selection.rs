//! Which of the built programs have something to run. Running nothing is never a success.

use kea::internal::settings::{self, Settings};
use kea::internal::trace::Saved;

use super::{Args, Program, or_mistyped_command};
use crate::outcome::{Failure, Outcome};

const MOST_NEAR_NAMES: usize = 5;
const NO_PROPERTY: &str = "the files that `properties` (-f) names hold no property; mark a function with \
    #[kea::property] or #[kea::invariant], or in Python with @rule(), and in a package declare its file with `mod`";

pub fn with_selected_tests<'a>(programs: Vec<Program<'a>>, args: &Args) -> Outcome<Vec<Program<'a>>> {
    let Some(Settings { properties, replay, .. }) = programs.first().map(|first| first.settings.clone())
    else {
        return Ok(programs);
    };
    if args.patterns.is_empty() && properties.is_empty() && replay.is_empty() {
        return Ok(programs);
    }
    // A program lists only what `properties` and `replay` leave it.
    let lists: Vec<Vec<String>> = programs.iter().map(Program::test_names).collect::<Outcome<_>>()?;
    let names: Vec<&str> = lists.iter().flatten().map(String::as_str).collect();

    for file in &replay {
        let Saved { test, suite, .. } = Saved::load(file).map_err(Failure::bad_input)?;
        let is_same = |name: &&str| name.rsplit("::").next() == test.rsplit("::").next();
        if !names.iter().any(is_same) {
            return Err(Failure::bad_input(format!(
                "{} is a failure of `{test}` in the target `{suite}`, which is not here; go to its package, or \
                 name its loose files with -f",
                file.display()
            )));
        }
    }
    let counts = |name: &str| properties.is_empty() || !replay.is_empty() || !name.starts_with("kea::");
    if !names.iter().any(|name| counts(name)) {
        return Err(Failure::bad_input(NO_PROPERTY));
    }
    if let Some(pattern) =
        args.patterns.iter().find(|pattern| !names.iter().any(|name| args.matches(pattern, name)))
    {
        return Err(or_mistyped_command(nothing_matches(pattern, names), args));
    }
    let is_wanted =
        |name: &str| args.patterns.is_empty() || args.patterns.iter().any(|it| args.matches(it, name));
    let has_work =
        |list: &[String]| list.iter().any(|name| counts(name)) && list.iter().any(|name| is_wanted(name));
    Ok(programs
        .into_iter()
        .zip(&lists)
        .filter(|(_, list)| has_work(list))
        .map(|(program, _)| program)
        .collect())
}

fn nothing_matches(pattern: &str, mut names: Vec<&str>) -> Failure {
    // A pattern is usually a part of a name, so the best word of each name counts as much as the whole.
    let likeness = |name: &str| {
        let parts = name.split("::").flat_map(|part| part.split('_').chain([part])).chain([name]);
        settings::nearest(pattern, parts).first().map_or(0.0, |(_, likeness)| *likeness)
    };
    names.sort_unstable();
    names.dedup();
    names.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
    names.truncate(MOST_NEAR_NAMES);
    Failure::bad_input(format!(
        "no property matches `{pattern}`; the nearest names are:\n  {}",
        names.join("\n  ")
    ))
}

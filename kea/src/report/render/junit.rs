//! `junit.xml`, in the dialect of Jenkins's `junit-10.xsd`.

use std::io::{self, Write};

use quick_xml::escape::escape;

use crate::report::fold::Fold;
use crate::report::summary::failures_of;
use crate::report::{Shown, Summary, TestSummary, text};

pub fn write(fold: &Fold, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
    let tests = summary.tests();
    let failures = tests.iter().filter(|test| test.fails()).count();
    let skipped = tests.iter().filter(|test| matches!(test.shown, Shown::Ignored(_))).count();
    // A run that was cut short is a case of its own, so that it fails in any viewer.
    let errors = usize::from(summary.error().is_some());
    let totals = format!(
        r#"name="kea" tests="{}" failures="{failures}" errors="{errors}" time="{:.3}""#,
        tests.len() + errors,
        fold.seconds()
    );
    let began = fold.runs.iter().map(|run| run.start.unix_seconds).min().unwrap_or_default();
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, "<testsuites {totals}>")?;
    writeln!(
        out,
        r#"  <testsuite {totals} skipped="{skipped}" timestamp="{}">"#,
        text::utc(began, "%Y-%m-%dT%H:%M:%S")
    )?;
    writeln!(out, "    <properties>")?;
    for start in fold.runs.iter().map(|run| &run.start) {
        writeln!(out, r#"      <property name="seed" value="{}"/>"#, start.seed)?;
        writeln!(out, r#"      <property name="command" value="{}"/>"#, attribute(&start.command))?;
    }
    writeln!(out, "    </properties>")?;
    let all_failures = fold.distinct_failures();
    for test in tests {
        let failures = failures_of(&all_failures, test.position);
        let message = failures.iter().find(|(failure, _)| failure.known.is_none()).map(|(it, _)| &it.message);
        case(out, &test.name, &result(test, message))?;
    }
    if let Some(error) = summary.error() {
        case(out, "kea::run", &element("error", "incomplete", error, error))?;
    }
    writeln!(out, "  </testsuite>\n</testsuites>")
}

fn case(out: &mut dyn Write, name: &str, result: &str) -> io::Result<()> {
    // All tests share one exploration, so none has a time of its own.
    writeln!(out, r#"    <testcase classname="kea" name="{}" time="0">"#, attribute(name))?;
    writeln!(out, "      {result}\n    </testcase>")
}

fn result(test: &TestSummary, message: Option<&String>) -> String {
    match &test.shown {
        Shown::Ok(note) => format!("<system-out>{}</system-out>", attribute(note)),
        Shown::Ignored(reason) => format!(r#"<skipped message="{}"/>"#, attribute(reason)),
        Shown::Failed(account) => {
            element("failure", test.verdict.as_str(), message.unwrap_or(account), account)
        }
    }
}

fn element(name: &str, kind: &str, message: &str, body: &str) -> String {
    let (message, body) = (attribute(&text::headline(message)), text::block(body, 0));
    format!(r#"<{name} type="{kind}" message="{message}">{}</{name}>"#, escape(body))
}

fn attribute(value: &str) -> String {
    escape(text::line(value)).into_owned()
}

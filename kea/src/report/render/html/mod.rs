//! `report.html`: one file, which opens from disk and asks nothing of the network.

use std::io::{self, Write};

use quick_xml::escape::escape;

use crate::report::fold::Fold;
use crate::report::store::RunFolder;
use crate::report::{Shown, Summary};

pub fn write(_fold: &Fold, summary: &Summary, _folder: &RunFolder, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "<!doctype html><meta charset=\"utf-8\"><title>kea</title><pre>")?;
    for test in summary.tests() {
        let (Shown::Ok(text) | Shown::Ignored(text) | Shown::Failed(text)) = &test.shown;
        writeln!(out, "{}: {}\n{}\n", escape(&test.name), test.verdict.as_str(), escape(text))?;
    }
    writeln!(out, "{}</pre>", escape(summary.closing_text()))
}

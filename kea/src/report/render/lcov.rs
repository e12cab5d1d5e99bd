//! `lcov.info`: the app's coverage, for tools that show it beside the source.

use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::report::fold::Coverage;
use crate::report::text;

#[derive(Default)]
pub struct SourceFile {
    /// The first line, the name, and whether it ran.
    methods: Vec<(u32, String, bool)>,
    lines: BTreeMap<u32, bool>,
}

/// By their paths within a source folder. Code with no line numbers is left out.
pub fn files(coverage: &Coverage) -> BTreeMap<String, SourceFile> {
    let mut files: BTreeMap<String, SourceFile> = BTreeMap::new();
    // R8 writes a name with no extension in place of the real one.
    for (class, methods) in coverage.classes().into_iter().filter(|(class, _)| class.file.contains('.')) {
        let (package, name) = class.class.rsplit_once('.').unwrap_or_default();
        for run in methods {
            let Some(&first_line) = run.method.blocks.iter().flatten().min() else { continue };
            let file = files.entry(format!("{}/{}", package.replace('.', "/"), class.file)).or_default();
            file.methods.push((
                first_line,
                format!("{name}.{}", run.method.signature),
                run.first_ran().is_some(),
            ));
            for (lines, seconds) in run.method.blocks.iter().zip(run.seconds) {
                lines.iter().for_each(|line| *file.lines.entry(*line).or_default() |= seconds.is_some());
            }
        }
    }
    files
}

pub fn write(files: &BTreeMap<String, SourceFile>, out: &mut dyn Write) -> io::Result<()> {
    for (path, SourceFile { methods, lines }) in files {
        writeln!(out, "SF:{}", text::line(path))?;
        for (line, name, has_run) in methods {
            writeln!(out, "FN:{line},{0}\nFNDA:{1},{0}", text::line(name), u8::from(*has_run))?;
        }
        writeln!(out, "FNF:{}\nFNH:{}", methods.len(), methods.iter().filter(|it| it.2).count())?;
        for (line, has_run) in lines {
            writeln!(out, "DA:{line},{}", u8::from(*has_run))?;
        }
        writeln!(out, "LF:{}\nLH:{}\nend_of_record", lines.len(), lines.values().filter(|it| **it).count())?;
    }
    Ok(())
}

//! `hilog`: it prints its buffer, and then follows it.

use regex::Regex;

use super::logs::{Book, Line};
use super::system::{System, options};
use crate::shell::Io;

const LEVELS: &str = "DIWEF";
/// A phone keeps only the end of a longer process name.
const PROCESS_NAME_LENGTH: usize = 30;

fn format(line: &Line) -> String {
    let Line { time, pid, level, domain, process, tag, text } = line;
    let process = &process[process.ceil_char_boundary(process.len().saturating_sub(PROCESS_NAME_LENGTH))..];
    let slash = if process.is_empty() { "" } else { "/" };
    format!("{} {pid:5} {pid:5} {level} {domain}/{process}{slash}{tag}: {text}\n", time.stamp())
}

/// The lines after the first `seen` that are still in the buffer.
fn after(book: &Book, seen: usize) -> impl Iterator<Item = &Line> {
    book.lines.iter().skip(book.lines.len().saturating_sub(book.written - seen))
}

impl System {
    pub(super) fn hilog(&self, args: &[&str], io: &Io) -> i32 {
        let args: Vec<_> = args.iter().map(|arg| if *arg == "--exit" { "-x" } else { arg }).collect();
        let Some(given) = options(&args, "LTPetvazDGbQp", "xr") else {
            return io.fail(255, "Unrecognized option");
        };
        if given.contains_key(&'r') {
            self.logs.clear();
            return io.say("Log type core,app,only_prerelease buffer clear successfully");
        }
        if "GbQp".chars().any(|setting| given.contains_key(&setting)) {
            return io.fail(255, "Permission denied");
        }
        let Ok(pattern) = given.get(&'e').map(|pattern| Regex::new(pattern)).transpose() else {
            return io.fail(255, "Invalid regular expression");
        };
        let among =
            |option, value: &str| given.get(&option).is_none_or(|list| list.split(',').any(|x| x == value));
        // `-L E` is that level alone, and not those above it.
        let levels = given.get(&'L').map_or(LEVELS.into(), |list| {
            list.to_uppercase().split(',').filter_map(|level| level.chars().next()).collect::<String>()
        });
        let wanted = |line: &&Line| {
            levels.contains(line.level)
                && among('T', line.tag)
                && among('P', &line.pid.to_string())
                && pattern.as_ref().is_none_or(|pattern| pattern.is_match(&line.text))
        };
        let (mut lines, mut seen, epoch): (Vec<_>, _, _) = {
            let book = self.logs.book();
            (book.lines.iter().filter(wanted).map(format).collect(), book.written, book.epoch)
        };
        let count = |option| given.get(&option).and_then(|count| count.parse::<usize>().ok());
        lines.truncate(count('a').unwrap_or(usize::MAX));
        lines.drain(..lines.len().saturating_sub(count('z').unwrap_or(usize::MAX)));
        io.print(lines.concat());
        let follows = !"xaz".chars().any(|option| given.contains_key(&option));
        while follows && io.killed().is_none() && !self.device.phone().stopped {
            let book = self.logs.wait(seen, epoch);
            if book.epoch != epoch {
                return 1;
            }
            let fresh: String = after(&book, seen).filter(wanted).map(format).collect();
            seen = book.written;
            drop(book);
            io.print(fresh);
        }
        0
    }
}

//! `echo`, `grep` and their kin.

use std::time::Duration;

use regex::RegexBuilder;

use super::{Io, Pipe, split_flags};

pub(super) fn run(name: &str, args: &[&str], io: &Io) -> Option<i32> {
    Some(match name {
        "true" | ":" | "sync" | "set" | "stty" | "umask" => 0,
        "false" => 1,
        "echo" => {
            let count =
                args.iter().take_while(|arg| matches!(**arg, "-n" | "-e" | "-E" | "-ne" | "-en")).count();
            let (flags, text) = (args[..count].concat(), args[count..].join(" "));
            // Android's mksh reads escapes without being asked.
            let text = if flags.contains('E') { text } else { unescape(&text) };
            io.print(if flags.contains('n') { text } else { text + "\n" });
            0
        }
        "printf" => printf(args, io),
        "sleep" => match args.first().and_then(|time| Duration::try_from_secs_f64(time.parse().ok()?).ok()) {
            Some(time) => i32::from(io.wait_for(time, |_| false)),
            None => io.fail(1, "sleep: Needs 1 argument"),
        },
        "seq" => match args.iter().map(|arg| arg.parse().ok()).collect::<Option<Vec<i64>>>().as_deref() {
            Some(&[last]) => count(1, last, io),
            Some(&[first, last]) => count(first, last, io),
            _ => io.fail(1, "seq: Needs 1 argument"),
        },
        "grep" => grep(args, "", io),
        "egrep" => grep(args, "E", io),
        "head" | "tail" => head_or_tail(name, args, io),
        "wc" => with_input("wc", split_flags(args).1, io, |io| {
            let bytes = io.read_up_to(usize::MAX);
            let (lines, words) = (
                bytes.split(|b| *b == b'\n').count() - 1,
                String::from_utf8_lossy(&bytes).split_whitespace().count(),
            );
            io.say(match split_flags(args).0.as_str() {
                "l" => lines.to_string(),
                "w" => words.to_string(),
                "c" => bytes.len().to_string(),
                _ => format!("{lines} {words} {}", bytes.len()),
            })
        }),
        "pwd" => io.say(io.path(".")),
        "whoami" => io.say("shell"),
        "id" if args == ["-u"] => io.say("2000"),
        "id" => io.say("uid=2000(shell) gid=2000(shell) groups=2000(shell),1004(input),1007(log)"),
        "uname" => io.say(if args == ["-m"] { "aarch64" } else { "Linux" }),
        _ => return None,
    })
}

fn count(first: i64, last: i64, io: &Io) -> i32 {
    (first..=last).take_while(|_| io.killed().is_none()).map(|number| io.say(number.to_string())).sum()
}

fn unescape(text: &str) -> String {
    let pieces =
        text.split("\\\\").map(|piece| piece.replace("\\n", "\n").replace("\\t", "\t").replace("\\r", "\r"));
    pieces.collect::<Vec<_>>().join("\\")
}

fn printf(args: &[&str], io: &Io) -> i32 {
    let Some((format, mut values)) = args.split_first() else {
        return io.fail(1, "printf: Needs 1 argument");
    };
    let (format, mut text) = (unescape(format), String::new());
    loop {
        let (before, mut chars) = (values.len(), format.chars());
        while let Some(c) = chars.next() {
            if c != '%' {
                text.push(c);
            } else if chars.find(|c| c.is_alphabetic() || *c == '%') == Some('%') {
                text.push('%');
            } else {
                text.push_str(values.split_off_first().unwrap_or(&""));
            }
        }
        if values.is_empty() || values.len() == before {
            io.print(text);
            return 0;
        }
    }
}

/// Runs `filter` with the files as its stdin, if there are any.
fn with_input(tool: &str, paths: &[&str], io: &Io, filter: impl FnOnce(&Io) -> i32) -> i32 {
    let mut bytes = Vec::new();
    for path in paths {
        let file = io.device.phone().files.read(&io.path(path));
        match file {
            Some(file) => bytes.extend_from_slice(&file),
            None => {
                return io.fail(
                    1 + i32::from(tool == "grep"),
                    format!("{tool}: {path}: No such file or directory"),
                );
            }
        }
    }
    if paths.is_empty() { filter(io) } else { filter(&Io { stdin: Pipe::holding(&bytes), ..io.clone() }) }
}

fn head_or_tail(name: &str, args: &[&str], io: &Io) -> i32 {
    let (count, paths) = match args {
        ["-n", count, paths @ ..] => (*count, paths),
        [count, paths @ ..] if count.starts_with('-') => (count.trim_start_matches(['-', 'n']), paths),
        paths => ("10", paths),
    };
    let Ok(count) = count.parse() else { return io.fail(1, format!("{name}: not integer: {count}")) };
    with_input(name, paths, io, |io| {
        let lines = std::iter::from_fn(|| io.read_line());
        if name == "head" {
            lines.take(count).for_each(|line| io.print(line));
        } else {
            let lines: Vec<_> = lines.collect();
            io.print(lines[lines.len().saturating_sub(count)..].concat());
        }
        0
    })
}

/// A basic regular expression as an extended one: a backslash has the opposite meaning.
fn from_basic(pattern: &str) -> String {
    let (mut extended, mut chars) = (String::new(), pattern.chars());
    while let Some(c) = chars.next() {
        let escaped = if c == '\\' { chars.next() } else { None };
        let c = escaped.unwrap_or(c);
        if "+?|(){}".contains(c) != escaped.is_some() {
            extended.push('\\');
        }
        extended.push(c);
    }
    extended
}

fn grep(mut args: &[&str], flags: &str, io: &Io) -> i32 {
    let (mut flags, mut patterns, mut paths) = (flags.to_owned(), Vec::new(), Vec::new());
    let (mut most, mut after) = (usize::MAX, 0);
    while let Some(&arg) = args.split_off_first() {
        let Some(letters) = arg.strip_prefix('-') else {
            paths.push(arg);
            continue;
        };
        let with_value = if letters.starts_with('-') { None } else { letters.find(['e', 'm', 'A']) };
        let Some(at) = with_value else {
            flags.extend(letters.chars().take_while(|c| *c != '-'));
            continue;
        };
        flags.push_str(&letters[..at]);
        let value = Some(&letters[at + 1..]).filter(|value| !value.is_empty());
        let value = value.or_else(|| args.split_off_first().copied()).unwrap_or_default();
        match &letters[at..=at] {
            "e" => patterns.push(value),
            "m" => most = value.parse().unwrap_or(most),
            _ => after = value.parse().unwrap_or(0),
        }
    }
    if patterns.is_empty() && paths.is_empty() {
        return io.fail(2, "grep: no REGEX");
    } else if patterns.is_empty() {
        patterns.push(paths.remove(0));
    }
    let has = |flag| flags.contains(flag);
    let patterns = patterns.iter().map(|pattern| match (has('F'), has('E')) {
        (true, _) => regex::escape(pattern),
        (_, true) => pattern.to_string(),
        _ => from_basic(pattern),
    });
    let pattern = patterns.collect::<Vec<_>>().join("|");
    let pattern = if has('x') {
        format!("^(?:{pattern})$")
    } else if has('w') {
        format!(r"\b(?:{pattern})\b")
    } else {
        pattern
    };
    let Ok(regex) = RegexBuilder::new(&pattern).case_insensitive(has('i')).build() else {
        return io.fail(2, format!("grep: bad regex '{pattern}'"));
    };
    with_input("grep", &paths, io, |io| {
        let (mut found, mut context) = (0, 0);
        while (found < most && !(has('q') && found > 0) || context > 0)
            && let Some(line) = io.read_line()
        {
            let line = line.trim_end_matches('\n');
            let matches = found < most && regex.is_match(line) != has('v');
            let shown = (matches || context > 0) && !has('q') && !has('c');
            (found, context) = if matches { (found + 1, after) } else { (found, context.max(1) - 1) };
            if shown && has('o') {
                io.print(
                    regex.find_iter(line).map(|part| format!("{}\n", part.as_str())).collect::<String>(),
                );
            } else if shown {
                io.say(line);
            }
        }
        if has('c') {
            io.say(found.to_string());
        }
        i32::from(found == 0)
    })
}

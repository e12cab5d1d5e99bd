//! An assertion in a shared helper is a different failure for each call of that helper.

const NOT_THE_USERS: [&str; 6] = ["std", "core", "alloc", "kea", "__rustc", "rust_begin_unwind"];

struct Frame<'a> {
    address: Option<usize>,
    symbol: &'a str,
    line: Option<u32>,
}

/// The calls that led from `function` to a panic at `line`, if that is in a helper. Each is its line or, in a program
/// with no debug information, its distance from `anchor`. `backtrace` is in the alternate form.
pub fn helper_calls(backtrace: &str, function: &str, line: u32, anchor: usize) -> Vec<String> {
    let (frames, own) = (frames_of(backtrace), format!("::{function}"));
    let Some(end) = frames.iter().position(|frame| frame.symbol.ends_with(&own)) else { return Vec::new() };
    let is_users = |frame: &&Frame| {
        let root = frame.symbol.trim_start_matches(['<', '&']).split([':', '[']).next().unwrap_or_default();
        !NOT_THE_USERS.contains(&root) && !root.contains(' ')
    };
    let users: Vec<&Frame> = frames[..=end].iter().filter(is_users).collect();
    if users.iter().all(|frame| frame.symbol.contains(&own)) {
        return Vec::new();
    }
    let mut calls = Vec::new();
    for frame in users.iter().skip(1).filter(|frame| frame.line != Some(line)) {
        let distance =
            frame.address.map(|address| format!("{:+}", address.wrapping_sub(anchor).cast_signed()));
        let call = frame.line.map(|line| line.to_string()).or(distance);
        calls.extend(call.filter(|call| !calls.contains(call)));
    }
    calls
}

fn frames_of(backtrace: &str) -> Vec<Frame<'_>> {
    let mut frames: Vec<Frame> = Vec::new();
    for text in backtrace.lines().map(str::trim) {
        if let (Some(place), Some(frame)) = (text.strip_prefix("at "), frames.last_mut()) {
            frame.line = place.split(':').nth(1).and_then(|line| line.parse().ok());
        } else if let Some((start, symbol)) = text.split_once(" - ") {
            let address = start.split_once("0x").and_then(|(_, hex)| usize::from_str_radix(hex, 16).ok());
            let unhashed =
                symbol.rsplit_once("::h").filter(|(_, hash)| u64::from_str_radix(hash, 16).is_ok());
            frames.push(Frame { address, symbol: unhashed.map_or(symbol, |(name, _)| name), line: None });
        }
    }
    frames
}

#[cfg(test)]
mod tests {
    use super::*;

    const PANIC: &str = "0: 0x10 - core::panicking::panic_fmt::h00ff\n at /rustc/panicking.rs:75:14\n";
    const HELPER: &str = "1: 0x120 - app::shows::h01\n at ./tests/app.rs:7:5\n";
    const PROPERTY: &str = "2: 0x130 - app::saves::h02\n at ./tests/app.rs:21:5\n3: 0x140 - app::main::h03\n";

    #[test]
    fn only_a_panic_in_a_helper_has_calls() {
        let calls = |parts: &[&str], line| helper_calls(&parts.concat(), "saves", line, 0x100);
        assert_eq!(calls(&[PANIC, PROPERTY], 21), [""; 0]);
        assert_eq!(calls(&[PANIC, HELPER, PROPERTY], 7), ["21"]);
        assert_eq!(calls(&[PANIC, "1: 0x120 - app::shows\n2: 0x130 - app::saves\n"], 7), ["+48"]);
    }
}

//! What a crash report comes down to.

use crate::device::CrashKind;

const FRAMES: usize = 3;
const PLATFORM_CODE: [&str; 7] =
    ["java.", "android.", "androidx.", "com.android.", "kotlin", "jdk.", "dalvik."];

/// One line for people, and a signature that repeats of the fault share, also in a later build.
pub fn describe(kind: CrashKind, lines: &[String]) -> (String, String) {
    let lines: Vec<&str> = lines.iter().map(|line| line.trim()).collect();
    match kind {
        CrashKind::Exception => exception(&lines),
        CrashKind::Native => native(&lines),
        CrashKind::Freeze => freeze(&lines),
    }
}

/// The same for an error that the app has only logged. Dart's first frame is `#0      Class.method (file:line)`.
pub fn logged_error(lines: &[String]) -> (String, String) {
    let summary = lines.first().cloned().unwrap_or_default();
    let frame =
        lines.iter().find_map(|line| Some(before(line.strip_prefix("#0 ")?, &['(']).trim().to_owned()));
    let place = frame.unwrap_or_else(|| summary.replace(|c: char| c.is_ascii_digit(), ""));
    (summary, format!("logged {place}"))
}

fn exception(lines: &[&str]) -> (String, String) {
    let thrown = lines.iter().position(|line| line.starts_with("Process: ")).map_or(1, |at| at + 1);
    let Some(summary) = lines.get(thrown) else {
        return ("an uncaught exception".to_owned(), "exception".to_owned());
    };
    let cause = lines.iter().rposition(|line| line.starts_with("Caused by: ")).unwrap_or(thrown);
    let class = before(lines[cause].trim_start_matches("Caused by: "), &[':']);
    if class.ends_with(".JavascriptException") {
        return ((*summary).to_owned(), script_error(class, &lines[cause..]));
    }
    let methods = || lines[cause..].iter().filter_map(|line| Some(before(line.strip_prefix("at ")?, &['('])));
    let first_own = methods().find(|method| !PLATFORM_CODE.iter().any(|prefix| method.starts_with(prefix)));
    // Memory and stack run out at any frame.
    let is_anywhere = class.ends_with("OutOfMemoryError") || class.ends_with("StackOverflowError");
    if is_anywhere {
        return ((*summary).to_owned(), class.to_owned());
    }
    let frames = methods().take(FRAMES).chain(first_own);
    ((*summary).to_owned(), [class].into_iter().chain(frames).collect::<Vec<_>>().join(" "))
}

/// React Native throws every error of a script from the same Java frames. The message holds the script's own, such as
/// `save@1:4852`. A minifier gives many functions one name, so the words count too, without what looks like data.
fn script_error(class: &str, lines: &[&str]) -> String {
    let message = lines[0].split_once(&format!("{class}: ")).map_or("", |(_, message)| message);
    let message =
        [", js engine:", ", stack:"].iter().fold(message, |text, end| text.split(end).next().unwrap_or(text));
    // What the engine itself quotes is a name in the code.
    let quotes_code = message.starts_with("TypeError") || message.starts_with("ReferenceError");
    let words: String =
        if quotes_code { message.to_owned() } else { message.split(['"', '\'']).step_by(2).collect() };
    let words = words.replace(|c: char| c.is_ascii_digit(), "");
    let stack = lines.iter().skip_while(|line| !line.ends_with("stack:")).skip(1);
    let functions = stack.map_while(|line| Some(line.split_once('@')?.0)).take(FRAMES);
    [class, words.as_str()].into_iter().chain(functions).collect::<Vec<_>>().join(" ")
}

fn native(lines: &[&str]) -> (String, String) {
    let signal = lines.iter().find_map(|line| {
        let line = line.trim_start_matches("Fatal ");
        line.starts_with("signal ").then(|| before(line, &[',']))
    });
    let signal = signal.unwrap_or("a fatal signal");
    // Every abort passes through the same frames of these libraries.
    let frames: Vec<String> = lines
        .iter()
        .filter_map(|line| native_frame(line))
        .filter(|frame| {
            !["libc.so", "libart.so", "libbase.so", "liblog.so"].iter().any(|l| frame.starts_with(l))
        })
        .take(FRAMES)
        .collect();
    let place = frames.first().map(|frame| format!(" in {frame}")).unwrap_or_default();
    let message = lines.iter().find_map(|line| line.strip_prefix("Abort message")).unwrap_or_default();
    (format!("{signal}{place}{message}"), format!("{signal} {}", frames.join(" ")))
}

/// The library and function of `#00 pc 1a2b  /data/app/libx.so (f(int)+20) (BuildId: 1)`.
fn native_frame(line: &str) -> Option<String> {
    let (_, place) = line.strip_prefix('#')?.split_once(" pc ")?.1.split_once(' ')?;
    let mut parts = place.trim().split(" (");
    let library = before(parts.next()?.rsplit('/').next()?, &[':']);
    let function = parts.find(|part| !part.starts_with("offset ") && !part.starts_with("BuildId"));
    Some(
        format!("{library} {}", before(function.unwrap_or_default(), &['+', '(', ')'])).trim_end().to_owned(),
    )
}

fn freeze(lines: &[&str]) -> (String, String) {
    let reason =
        lines.iter().find_map(|line| line.strip_prefix("Reason: ")).unwrap_or("the app is not responding");
    let activity =
        lines.first().and_then(|line| line.split_once(" (")).map_or("", |(_, rest)| before(rest, &[')']));
    let kind = before(reason, &['(', '{', ',']).replace(|c: char| c.is_ascii_digit(), "");
    (format!("ANR: {reason}"), format!("ANR {activity} {}", kind.trim()))
}

fn before<'a>(text: &'a str, ends: &[char]) -> &'a str {
    text.split(ends).next().unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_script(message: &str, frame: &str) -> String {
        let report = format!(
            "FATAL EXCEPTION: mqt_native_modules\nProcess: a.b, PID: 7\n\
             com.facebook.react.common.JavascriptException: {message}, js engine: hermes, stack:\n\
             {frame}\nanonymous@1:708\n\n\
             \tat com.facebook.react.modules.core.ExceptionsManagerModule.reportException(A.java:72)"
        );
        describe(CrashKind::Exception, &report.lines().map(str::to_owned).collect::<Vec<_>>()).1
    }

    #[test]
    fn script_errors_differ_by_their_words_and_functions_and_not_by_their_data() {
        let reads = |name| format!("TypeError: Cannot read property '{name}' of undefined");
        assert_ne!(of_script(&reads("url"), "t@1:48"), of_script(&reads("title"), "t@1:48"));
        assert_ne!(of_script(&reads("url"), "save@1:48"), of_script(&reads("url"), "load@1:48"));
        assert_ne!(of_script("Error: no note", "t@1:48"), of_script("Error: disk full", "t@1:48"));
        assert_eq!(
            of_script("Error: no \"milk\" in row 3", "save@1:48"),
            of_script("Error: no \"tea\" in row 12", "save@1:977")
        );
    }
}

//! Lets a lone program take the shell's place.
//!
//! bash does this by itself, but Debian's `sh` stays as the parent. A signal that the program handles
//! would then kill the shell, and the shell's status would be reported in place of the program's.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// Programs on `PATH` that a shell does not run, since it has its own.
const BUILT_IN: &str = "[ alias bg cd command echo false fc fg getopts hash jobs kill printf pwd read test \
                        time true type ulimit umask unalias wait";

/// One command with no operator or substitution, perhaps after `cd FOLDER &&` and assignments.
static SIMPLE: LazyLock<Regex> = LazyLock::new(|| {
    let word = r#"(?:'[^']*'|"(?:[^"\\`$]|\\.|\$[A-Za-z_])*"|\\.|[<>]&|[^ \t\n'"\\`;&|()\#])+"#;
    let prefix = format!(r"[ \t]*(?:cd +{word} +&& +)?(?:[A-Za-z_][A-Za-z_0-9]*=(?:{word})? +)*");
    Regex::new(&format!(r"(?s)^{prefix}({word})(?:[ \t]+{word})*[ \t\n]*$")).expect("a valid pattern")
});

/// `command`, with `exec` before its program where that cannot change what it does.
pub(super) fn in_place(command: &str) -> Cow<'_, str> {
    match SIMPLE.captures(command).and_then(|captures| captures.get(1)) {
        Some(program) if is_program(program.as_str()) => {
            format!("{}exec {}", &command[..program.start()], &command[program.start()..]).into()
        }
        _ => command.into(),
    }
}

fn is_program(word: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let on_path = || std::env::split_paths(&path).any(|folder| folder.join(word).is_file());
    !word.contains(['=', '<', '>'])
        && BUILT_IN.split(' ').all(|name| name != word)
        && (word.contains('/') || on_path())
}

#[cfg(test)]
mod tests {
    use super::in_place;

    #[test]
    fn only_a_lone_program_replaces_the_shell() {
        assert_eq!(in_place("sh -c 'a; b\n' \"$HOME\" 2>&1"), "exec sh -c 'a; b\n' \"$HOME\" 2>&1");
        assert_eq!(in_place("cd '/a b' && X=/y ./tool"), "cd '/a b' && X=/y exec ./tool");
        let others =
            ["cat; cat", "cat | cat", "cat &", "cat\ncat", "cat $(cat)", "echo x", "exit 3", "X=/y", ""];
        for command in others.into_iter().chain(["cat \"$(echo \"'\")\"; echo \"'\"", ">/dev/null read x"]) {
            assert_eq!(in_place(command), command);
        }
    }
}

//! What both platforms need to tell the app's log lines from those of others.

use std::collections::VecDeque;

const MOST_STRAY_LINES: usize = 1000;

/// Whether `text` has the whole name of the package, and not that of another which begins or ends like it.
pub fn names_package(text: &str, package: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(package).any(|(start, _)| {
        let (before, after) = (&text[..start], &text[start + package.len()..]);
        !before.ends_with(|c| is_in_name(c) || c == '.')
            && !after.strip_prefix('.').unwrap_or(after).starts_with(is_in_name)
    })
}

/// The latest lines of unknown processes. A process logs before anything says that it is the app's.
#[derive(Default)]
pub struct Strays(VecDeque<(String, String)>);

impl Strays {
    pub fn hold(&mut self, pid: &str, line: &str) {
        if self.0.len() == MOST_STRAY_LINES {
            self.0.pop_front();
        }
        self.0.push_back((pid.to_owned(), line.to_owned()));
    }

    pub fn take(&mut self, pid: &str) -> Vec<String> {
        let (taken, rest): (VecDeque<_>, _) = self.0.drain(..).partition(|(writer, _)| writer == pid);
        self.0 = rest;
        taken.into_iter().map(|(_, line)| line).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_is_named_only_whole() {
        for text in ["a.b", "cmp=a.b/.Main", "12:a.b:sync/u0a1", "stopped a.b."] {
            assert!(names_package(text, "a.b"), "{text}");
        }
        for text in ["a.bc", "a.b.beta", "x.a.b", "xa.b", "a.b_2"] {
            assert!(!names_package(text, "a.b"), "{text}");
        }
    }
}

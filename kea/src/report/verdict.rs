//! The rules that turn counts and failures into a verdict.

use serde::Serialize;

use super::fold::{Failure, Tally};
use super::text::counted;
use crate::engine::event::TestKind;

/// Fewer blocked tries may be bad luck, such as a dialog in the way.
const TRIES_TO_BE_BROKEN: u64 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Passed,
    Failed,
    /// Violated, but only in ways that are marked as known.
    KnownFailure,
    NeverChecked,
    Broken,
    Unsupported,
}

/// How libtest shows a test. The text is safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shown {
    /// With a note of one line.
    Ok(String),
    /// With the reason, in one line.
    Ignored(String),
    /// With the whole account.
    Failed(String),
}

impl Verdict {
    pub(super) fn of(tally: &Tally, failures: &[(&Failure, u64)]) -> Self {
        let counts = tally.counts;
        if failures.iter().any(|(failure, _)| failure.known.is_none()) {
            Self::Failed
        } else if !failures.is_empty() {
            Self::KnownFailure
        } else if counts.checks > 0 {
            Self::Passed
        } else if counts.unsupported > 0 {
            Self::Unsupported
        } else if counts.blocked >= TRIES_TO_BE_BROKEN {
            Self::Broken
        } else {
            Self::NeverChecked
        }
    }

    pub(super) fn is_unchecked(self) -> bool {
        matches!(self, Self::NeverChecked | Self::Unsupported | Self::Broken)
    }

    /// As in `result.json`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::KnownFailure => "known_failure",
            Self::NeverChecked => "never_checked",
            Self::Broken => "broken",
            Self::Unsupported => "unsupported",
        }
    }

    /// Why no check completed, if none did.
    pub(super) fn reason(self, tally: &Tally) -> Option<String> {
        match self {
            Self::Unsupported => tally.last_unsupported.clone(),
            Self::Broken => Some(format!(
                "no try completed, and {} were stopped by a missing target: {}",
                tally.counts.blocked,
                tally.last_blocked.as_deref().unwrap_or_default()
            )),
            Self::NeverChecked => {
                Some(tally.explanation.clone().unwrap_or_else(|| reason_from_counts(tally)))
            }
            Self::Passed | Self::Failed | Self::KnownFailure => None,
        }
    }
}

fn reason_from_counts(tally: &Tally) -> String {
    let counts = tally.counts;
    let tries = [
        (counts.discarded, "discarded"),
        (counts.interrupted + tally.suspected, "interrupted"),
        (counts.blocked, "stopped by a missing target"),
    ];
    let tries: Vec<_> =
        tries.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")).collect();
    match tally.info.kind {
        TestKind::Watch => "the run took no step".into(),
        TestKind::Invariant if counts.interrupted > 0 => {
            "a check stopped midway, so its model was not trusted".into()
        }
        TestKind::Invariant => "no step ended in the app".into(),
        TestKind::Property if !tries.is_empty() => {
            let target = tally.last_blocked.as_ref().map(|target| format!(": {target}")).unwrap_or_default();
            format!("no try completed: {}{target}", tries.join(", "))
        }
        TestKind::Property if counts.enabled == 0 => "its precondition never held".into(),
        TestKind::Property => {
            format!(
                "its precondition held {}, but the run ended before its turn",
                counted(counts.enabled, "time")
            )
        }
    }
}

//! The rules that turn facts into verdicts. They touch no device and read no clock.
//!
//! Nothing that was seen is dropped in silence. A failure is excused only on evidence, and only if it does not recur.

use std::fmt;

use super::outcome::{Nature, Outcome};
use crate::app::Circumstances;

/// What a step comes to, given how its code or its action ended.
pub fn outcome(ending: Outcome, has_crashed: bool, circumstances: &Circumstances) -> Outcome {
    match (&ending, circumstances.undone) {
        (Outcome::Violated | Outcome::Missing(_), _) if has_crashed => Outcome::Crashed,
        (Outcome::Violated | Outcome::Missing(_), _) if circumstances.has_outwaited_notice => {
            Outcome::Interrupted(
                "a notice went by itself while kea was learning how long its page takes".to_owned(),
            )
        }
        (Outcome::Done, Some(why)) => Outcome::Unsupported(why.to_owned()),
        _ => ending,
    }
}

/// Whether a check that missed its target has failed, should other checks of its property complete. Before its first
/// input a check has asked nothing of the app, and only its precondition is too wide.
pub fn may_miss_be_failure(inputs_sent: u32, circumstances: &Circumstances) -> bool {
    inputs_sent > 0 && circumstances.covered_by.is_none() && !circumstances.is_target_hidden
}

/// What is known of a failure once it has been replayed with care.
#[derive(Clone, Debug)]
pub struct Evidence {
    pub nature: Nature,
    pub has_recurred: bool,
    /// The package of a window that came over the app during the failing step.
    pub covered_by: Option<String>,
    /// A screen that the step believed was seen to change afterwards, with no further input.
    pub was_read_early: bool,
    /// An input before the check does more in the replay than it had been seen to.
    pub followed_late_input: bool,
    /// The device ignored even the Home key.
    pub was_device_frozen: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ruling {
    Real,
    /// It did not recur, and nothing excuses it. It fails its test all the same.
    Flaky,
    Excused(Excuse),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Excuse {
    Covered(String),
    FrozenDevice,
    LateInput,
    StillLoading,
}

pub fn rule(evidence: &Evidence) -> Ruling {
    let excuse = match (evidence.nature, &evidence.covered_by) {
        _ if evidence.has_recurred => return Ruling::Real,
        (Nature::Crash | Nature::Overdue, _) => return Ruling::Flaky,
        (_, Some(package)) => Excuse::Covered(package.clone()),
        _ if evidence.was_device_frozen => Excuse::FrozenDevice,
        _ if evidence.followed_late_input => Excuse::LateInput,
        // The careful replay has let that screen load, and found it right.
        (Nature::Glimpsed, _) => Excuse::StillLoading,
        _ if evidence.was_read_early => Excuse::StillLoading,
        _ => return Ruling::Flaky,
    };
    Ruling::Excused(excuse)
}

impl fmt::Display for Excuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Covered(package) => write!(f, "a window of {package} had covered the app"),
            Self::FrozenDevice => f.write_str("the device had stopped answering"),
            Self::LateInput => {
                f.write_str("an earlier input had landed late, and kea now waits longer for inputs")
            }
            Self::StillLoading => f.write_str("the page was still loading, and kea now waits longer there"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_excused_only_on_evidence_and_only_if_it_does_not_recur() {
        use Nature::*;
        let covered = Ruling::Excused(Excuse::Covered("android".to_owned()));
        let (loading, frozen) =
            (Ruling::Excused(Excuse::StillLoading), Ruling::Excused(Excuse::FrozenDevice));
        let table = [
            (Assertion, "recurred", Ruling::Real),
            (Assertion, "recurred covered early late frozen", Ruling::Real),
            (Assertion, "", Ruling::Flaky),
            (Assertion, "covered", covered.clone()),
            (Assertion, "early", loading.clone()),
            (Assertion, "late", Ruling::Excused(Excuse::LateInput)),
            (Assertion, "frozen", frozen),
            (Missing, "", Ruling::Flaky),
            (Missing, "covered", covered),
            (Glimpsed, "recurred", Ruling::Real),
            (Glimpsed, "", loading),
            (Crash, "covered early late frozen", Ruling::Flaky),
            (Overdue, "covered early late frozen", Ruling::Flaky),
        ];
        for (nature, facts, ruling) in table {
            let evidence = Evidence {
                nature,
                has_recurred: facts.contains("recurred"),
                covered_by: facts.contains("covered").then(|| "android".to_owned()),
                was_read_early: facts.contains("early"),
                followed_late_input: facts.contains("late"),
                was_device_frozen: facts.contains("frozen"),
            };
            assert_eq!(rule(&evidence), ruling, "{nature:?}: {facts}");
        }
    }

    #[test]
    fn a_step_is_judged_by_what_else_happened_in_it() {
        let missing = Outcome::Missing(String::new());
        let table = [
            (Outcome::Done, "", "Done"),
            (Outcome::Done, "crashed outwaited", "Done"),
            (Outcome::Done, "undone", "Unsupported"),
            (Outcome::Violated, "undone", "Violated"),
            (Outcome::Violated, "outwaited", "Interrupted"),
            (Outcome::Violated, "crashed outwaited", "Crashed"),
            (missing.clone(), "", "Missing"),
            (missing.clone(), "outwaited", "Interrupted"),
            (missing, "crashed", "Crashed"),
            (Outcome::Discarded, "crashed undone outwaited", "Discarded"),
        ];
        for (ending, facts, expected) in table {
            let circumstances = Circumstances {
                has_outwaited_notice: facts.contains("outwaited"),
                undone: facts.contains("undone").then_some("no turn"),
                ..Circumstances::default()
            };
            let judged = format!("{:?}", outcome(ending.clone(), facts.contains("crashed"), &circumstances));
            assert!(judged.starts_with(expected), "{ending:?}, {facts}: {judged}");
        }
    }

    #[test]
    fn a_miss_may_be_a_failure_only_after_an_input_and_in_plain_sight() {
        let plain = Circumstances::default();
        let covered = Circumstances { covered_by: Some("android".to_owned()), ..plain.clone() };
        let hidden = Circumstances { is_target_hidden: true, ..plain.clone() };
        let table = [(1, &plain), (0, &plain), (1, &covered), (1, &hidden)];
        assert_eq!(table.map(|(inputs, it)| may_miss_be_failure(inputs, it)), [true, false, false, false]);
    }
}

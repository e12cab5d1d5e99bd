//! Putting an app's runtime permissions back as they were.

use super::adb::Adb;
use super::installed::Installed;
use crate::device::Fault;
use crate::device::change::{Grant, Grants};
use crate::probe::quote;

/// Before this the shell cannot change what a prompt has recorded.
const FLAGS_API: u32 = 30;

/// Returns the permissions that the device did not grant or revoke.
pub fn put_back(adb: &Adb, app: &Installed, wanted: &Grants) -> Result<Vec<String>, Fault> {
    let mut refused = Vec::new();
    if wanted.is_empty() {
        return Ok(refused);
    }
    let now = app.dump(adb)?.permissions;
    for (name, wanted) in wanted {
        let Some(now) = now.get(name) else { continue };
        for (verb, flag) in steps(*now, *wanted, app.api) {
            let ran = adb.shell(&format!("pm {verb} {} {} {flag}", app.arguments(), quote(name)))?;
            if flag.is_empty() && (ran.status != 0 || ran.output.contains("Exception")) {
                refused.push(name.clone());
            }
        }
    }
    Ok(refused)
}

/// The verbs of `pm`, each with its flag if it takes one.
fn steps(now: Grant, wanted: Grant, api: u32) -> Vec<(&'static str, &'static str)> {
    // A grant for one time has ended with the app's process, and `pm grant` would make it last.
    let is_to_hold = wanted.is_granted && !wanted.is_one_time;
    let mut steps = Vec::new();
    if now.is_granted != is_to_hold {
        steps.push((if is_to_hold { "grant" } else { "revoke" }, ""));
    }
    let flags = [
        ("user-set", now.is_user_set, wanted.is_user_set),
        ("user-fixed", now.is_user_fixed, wanted.is_user_fixed),
    ];
    for (flag, is_set, is_wanted) in flags {
        if api >= FLAGS_API && is_set != is_wanted {
            steps.push((if is_wanted { "set-permission-flags" } else { "clear-permission-flags" }, flag));
        }
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grant_for_one_time_is_revoked_and_never_made_to_last() {
        let (none, once) =
            (Grant::default(), Grant { is_granted: true, is_one_time: true, ..Grant::default() });
        assert_eq!(steps(once, none, 34), [("revoke", "")]);
        assert_eq!(steps(none, once, 34), []);
    }

    #[test]
    fn a_refusal_for_good_is_taken_back_where_the_shell_can() {
        let fixed = Grant { is_user_fixed: true, ..Grant::default() };
        assert_eq!(steps(fixed, Grant::default(), 30), [("clear-permission-flags", "user-fixed")]);
        assert_eq!(steps(fixed, Grant::default(), 29), []);
    }
}

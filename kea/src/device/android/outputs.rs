//! What the device's commands print. Many of them exit with 0 whatever happened.

use super::manifest::full_class;

/// From `wm size`. An override comes last, and wins.
pub fn display_size(output: &str) -> Option<(i32, i32)> {
    output.lines().rev().find_map(|line| {
        let (width, height) = line.split_once(" size:")?.1.trim().split_once('x')?;
        Some((width.parse().ok()?, height.parse().ok()?))
    })
}

/// `(package, full class)` of a word such as `com.x/.Main`.
fn component(word: &str) -> Option<(&str, String)> {
    let (package, class) = word.trim_end_matches('}').split_once('/')?;
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "._$".contains(c));
    (is_name(package) && is_name(class)).then(|| (package, full_class(package, class)))
}

/// From `cmd package resolve-activity --brief`. With several candidates it names the system's chooser.
pub fn resolved(output: &str) -> Option<(&str, String)> {
    component(output.lines().rfind(|line| !line.trim().is_empty())?.trim())
        .filter(|(package, _)| *package != "android")
}

/// The class of the activity in front, from `dumpsys activity activities`.
pub fn front_activity(output: &str) -> Option<String> {
    // While one activity gives way to another none is resumed, and the top of the history is the one to come.
    let labels =
        ["ResumedActivity:", "topResumedActivity=", "mResumedActivity:", "mFocusedActivity:", "* Hist "];
    labels.iter().find_map(|label| {
        let mut lines = output.lines().filter(|line| line.trim_start().starts_with(label));
        lines.find_map(|line| line.split_whitespace().find_map(component)).map(|(_, class)| class)
    })
}

/// `dumpsys window` begins with the state at the last ANR, which it keeps for two hours.
fn present_state(output: &str) -> &str {
    output.rsplit_once("WINDOW MANAGER POLICY").map_or(output, |(_, rest)| rest)
}

/// From `dumpsys window`.
pub fn is_locked(output: &str) -> bool {
    ["mShowingLockscreen=true", "mDreamingLockscreen=true", "isKeyguardShowing=true"]
        .iter()
        .any(|sign| present_state(output).contains(sign))
}

/// From `dumpsys window`.
pub fn is_awake(output: &str) -> bool {
    present_state(output).contains("mAwake=true")
}

/// Why `am start` started nothing.
pub fn start_error(output: &str) -> Option<&str> {
    let is_error = |line: &&str| line.starts_with("Error:") || line.contains("SecurityException");
    output.lines().map(str::trim).find(is_error)
}

/// Why `pm` refused, or `None` if it did what was asked.
pub fn refusal(output: &str) -> Option<&str> {
    if output.lines().any(|line| line.starts_with("Success")) {
        return None;
    }
    let reason = output.split_once("Failure [").and_then(|(_, rest)| rest.rsplit_once(']'));
    Some(reason.map_or(output.trim(), |(reason, _)| reason))
}

/// The values of the `package:` lines of `pm path` and `pm list packages`.
pub fn packages(output: &str) -> impl Iterator<Item = &str> {
    output.lines().filter_map(|line| line.trim().strip_prefix("package:"))
}

/// What `dumpsys package P` tells of an app.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct PackageDump {
    /// Only those that have an intent filter.
    pub activities: Vec<String>,
    /// Before Android 7 the categories may be missing; then these are all that have the action MAIN.
    pub launchers: Vec<String>,
    /// Requested, and not granted.
    pub wanted_permissions: Vec<String>,
    /// Granted, and lost when the data is cleared.
    pub runtime_permissions: Vec<String>,
}

impl PackageDump {
    pub fn parse(output: &str, package: &str) -> Self {
        let mut dump = Self::default();
        let table = output.split_once("Activity Resolver Table:").map_or("", |(_, rest)| rest);
        let (mut under_main, mut mains) = (false, Vec::new());
        for line in
            table.lines().take_while(|line| line.trim().is_empty() || line.starts_with(' ')).map(str::trim)
        {
            let named =
                line.split_whitespace().nth(1).and_then(component).filter(|(owner, _)| *owner == package);
            if let Some((_, class)) = named {
                mains.extend(under_main.then(|| class.clone()));
                dump.activities.push(class);
            } else if line.ends_with(':') {
                under_main = line == "android.intent.action.MAIN:";
            } else if under_main && line == r#"Category: "android.intent.category.LAUNCHER""# {
                dump.launchers.extend(mains.last().cloned());
            }
        }
        if !table.contains("Action: ") {
            dump.launchers = mains;
        }
        dump.activities.sort();
        dump.activities.dedup();
        let requested =
            output.split_once("requested permissions:").map_or("", |(_, rest)| rest).lines().skip(1);
        // Newer levels add notes, as in `NAME: restricted=true` and `NAME, maxSdkVersion=28`.
        dump.wanted_permissions = requested
            .map_while(|line| {
                line.trim().split([':', ',']).next().filter(|n| n.contains('.') && !n.contains(' '))
            })
            .filter(|name| !output.contains(&format!("{name}: granted=true")))
            .map(str::to_owned)
            .collect();
        let runtime = output.split_once("runtime permissions:").map_or("", |(_, rest)| rest).lines().skip(1);
        dump.runtime_permissions = runtime
            .map_while(|line| line.trim().split_once(": granted="))
            .filter(|(_, state)| state.starts_with("true"))
            .map(|(name, _)| name.to_owned())
            .collect();
        dump
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_front_activity_is_read_on_every_level() {
        for line in [
            "  mFocusedActivity: ActivityRecord{1a2b u0 com.x/.Main t12}",
            " ResumedActivity:ActivityRecord{1a2b u0 com.x/com.x.Main t12}",
            "    topResumedActivity=ActivityRecord{1a2b u0 com.x/.Main} t12}",
            "  mResumedActivity: null\n    * Hist  #0: ActivityRecord{1a2b u0 com.x/.Main t12}",
        ] {
            assert_eq!(front_activity(line).as_deref(), Some("com.x.Main"), "{line}");
        }
    }

    #[test]
    fn the_chooser_is_not_a_launcher() {
        assert_eq!(resolved("priority=0\ncom.x/.A$B\n"), Some(("com.x", "com.x.A$B".into())));
        assert_eq!(resolved("priority=0\nandroid/com.android.internal.app.ResolverActivity\n"), None);
        assert_eq!(resolved("/system/bin/sh: cmd: not found\n"), None);
    }
}

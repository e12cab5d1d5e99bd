//! Starting, stopping and clearing an app with `aa` and `bm`, which exit with 0 even when they fail.

use super::display;
use super::shell::{Shell, brief};
use crate::device::Fault;
use crate::probe::quote;
use crate::screen::{Extra, Intent};

/// The service is not up, another launch is under way, or an internal error.
const PASSING_CODES: [&str; 3] = ["10105001", "10106101", "10108101"];
/// 5.0 has no error codes, so each row has its words too.
const CURES: [(&[&str], &str); 5] = [
    (
        &["10104001", "10104002", "resolve ability err", "get bundle info failed"],
        "Check that the app is still installed",
    ),
    (&["10103001", "visible false"], "Set `exported` for the ability in module.json5"),
    (
        &["10106105", "10106106"],
        "Lift the control that the device's owner or administrator has put on the app",
    ),
    (&["10106103"], "Install a build whose test period has not ended"),
    (&["failed to clean"], "Turn on developer mode, or set `reset: restart`"),
];

/// `options` are those of `aa start`, quoted for the shell.
pub(super) fn start(shell: &Shell, options: &str) -> Result<(), Fault> {
    manage(shell, &format!("aa start {options}"), "start ability successfully")
}

/// They name the bundle, so that the want reaches no other app.
pub(super) fn want_options(intent: &Intent, bundle: &str) -> Result<String, Fault> {
    let action = if intent.as_link().is_some() { &None } else { &intent.action };
    let plain = [("-a", &intent.component), ("-A", action), ("-U", &intent.uri), ("-t", &intent.mime_type)];
    let mut words = vec![format!("-b {}", quote(bundle))];
    words.extend(
        plain.into_iter().filter_map(|(option, value)| Some(format!("{option} {}", quote(value.as_ref()?)))),
    );
    words.extend(intent.categories.iter().map(|entity| format!("-e {}", quote(entity))));
    for (name, extra) in &intent.extras {
        let (option, value) = match extra {
            Extra::Text(text) => ("--ps", quote(text)),
            Extra::Bool(_) => ("--pb", extra.to_string()),
            Extra::Int(_) => ("--pi", extra.to_string()),
            Extra::Long(_) => return Err(Fault::Unsupported("`aa` has no parameter of 64 bits".to_owned())),
        };
        words.push(format!("{option} {} {value}", quote(name)));
    }
    Ok(words.join(" "))
}

pub(super) fn stop(shell: &Shell, bundle: &str) -> Result<(), Fault> {
    manage(shell, &format!("aa force-stop {}", quote(bundle)), "force stop process successfully")
}

pub(super) fn clear(shell: &Shell, bundle: &str) -> Result<(), Fault> {
    manage(shell, &format!("bm clean -n {} -d", quote(bundle)), "clean bundle data files successfully")
}

fn manage(shell: &Shell, command: &str, success: &str) -> Result<(), Fault> {
    let output = shell.text(command)?;
    if output.contains(success) {
        return Ok(());
    }
    let says = |signs: &[&str]| signs.iter().any(|sign| output.contains(sign));
    if says(&["10106102", "unlock screen failed"]) {
        return Err(display::locked(shell));
    }
    let message = format!("`{command}` failed on {}: {}", shell.serial, brief(&output));
    Err(match CURES.iter().find(|(signs, _)| says(signs)) {
        Some((_, cure)) => Fault::Fatal(format!("{message}. {cure}")),
        None if says(&["Error Code:"]) && !says(&PASSING_CODES) => {
            Fault::Fatal(format!("{message}. Look the code up in the manual of the `aa` tool"))
        }
        None => Fault::Lost(message),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_want_names_the_bundle_and_its_texts_stay_text() {
        let words = |intent| shlex::split(&want_options(&intent, "my.app").unwrap()).unwrap();
        assert_eq!(words(Intent::link("a://b?c&$(d)")), ["-b", "my.app", "-U", "a://b?c&$(d)"]);
        assert_eq!(
            words(Intent::to("Edit").extra("n", "; x")),
            ["-b", "my.app", "-a", "Edit", "--ps", "n", "; x"]
        );
    }
}

//! What a run changes on a device, and putting it back.

use super::bundle::Bundle;
use super::program::{self, FILE_PREFIX};
use super::shell::{Shell, brief};
use crate::device::journal::Journal;
use crate::device::missing::unknown_app;
use crate::device::{Fault, Opening};
use crate::probe::quote;
use crate::settings::AppSource;

/// The journal's names for changes. The bundle's name follows the second.
const SCREEN_TIMEOUT: &str = "screen timeout";
const INSTALLED: &str = "installed ";
/// A day.
const AWAKE_MS: u32 = 86_400_000;

/// The app that `source` names, installed if that is files.
pub(super) fn provide(shell: &Shell, source: &AppSource, opening: &mut Opening) -> Result<Bundle, Fault> {
    let bundle = match source {
        AppSource::Installed(name) => match describe(shell, name)? {
            Some(bundle) => bundle,
            None => return Err(unknown_app(name, &installed(shell)?, &shell.serial)),
        },
        AppSource::Files(files) => {
            let bundle = Bundle::of_files(files).map_err(Fault::Fatal)?;
            if !opening.settings.keep_app && !installed(shell)?.contains(&bundle.name) {
                opening.journal.record([(format!("{INSTALLED}{}", bundle.name), String::new())])?;
            }
            (opening.say)(format!("installing {} on {}", bundle.name, shell.serial));
            program::install(&opening.server, &shell.serial, files)?;
            // The device knows all the modules, and how it spells their abilities.
            describe(shell, &bundle.name)?.filter(|known| known.entry.is_some()).unwrap_or(bundle)
        }
    };
    match bundle.entry {
        Some(_) => Ok(bundle),
        None => Err(Fault::Fatal(format!(
            "{} has no ability that the launcher could start; give an app that has an entry module",
            bundle.name
        ))),
    }
}

fn describe(shell: &Shell, name: &str) -> Result<Option<Bundle>, Fault> {
    Ok(Bundle::of_dump(name, &shell.text(&format!("bm dump -n {}", quote(name)))?))
}

/// A failed listing is an error, or kea could take the user's app for its own and uninstall it.
fn installed(shell: &Shell) -> Result<Vec<String>, Fault> {
    let output = shell.text("bm dump -a")?;
    let names: Vec<_> =
        output.lines().filter_map(|line| Some(line.strip_prefix('\t')?.trim().to_owned())).collect();
    if names.is_empty() && !output.contains("ID:") {
        return Err(Fault::Lost(format!("cannot list the apps on {}: {}", shell.serial, brief(&output))));
    }
    Ok(names)
}

/// Notes that [`keep_awake`] is to be undone.
pub(super) fn record_keep_awake(journal: &mut Journal) -> Result<(), Fault> {
    journal.record([(SCREEN_TIMEOUT.to_owned(), String::new())])
}

/// Overrides the screen's timeout until it is restored, or the device restarts.
pub(super) fn keep_awake(shell: &Shell) -> Result<(), Fault> {
    shell.text(&format!("power-shell timeout -o {AWAKE_MS}")).map(drop)
}

/// Undoes all that the journal lists and removes kea's files. Returns what could not be put back, which
/// stays listed for the next run.
pub(super) fn restore(shell: &Shell, journal: &mut Journal) -> Vec<String> {
    let reachable = shell.text(&format!("rm -f {FILE_PREFIX}*"));
    let changes: Vec<_> = journal.changes().keys().cloned().collect();
    let left = changes.iter().filter_map(|change| {
        let undone =
            reachable.clone().and_then(|_| undo(shell, change)).and_then(|()| journal.forget(change));
        Some(format!("cannot undo `{change}` on {}: {}", shell.serial, undone.err()?))
    });
    left.collect()
}

fn undo(shell: &Shell, change: &str) -> Result<(), Fault> {
    if let Some(name) = change.strip_prefix(INSTALLED) {
        let output = shell.text(&format!("bm uninstall -n {}", quote(name)))?;
        if !is_uninstalled(&output) && installed(shell)?.iter().any(|other| other == name) {
            return Err(Fault::Fatal(brief(&output)));
        }
    } else if change == SCREEN_TIMEOUT {
        shell.text("power-shell timeout -r")?;
    }
    Ok(())
}

fn is_uninstalled(output: &str) -> bool {
    output.contains("uninstall bundle successfully")
}

#[cfg(test)]
mod tests {
    #[test]
    #[ignore = "needs the corpus"]
    fn a_real_uninstall_is_a_success() {
        assert!(super::is_uninstalled(&super::super::samples::corpus_text("hdc_uninstall_stdout.bin")));
    }
}

//! What a run changes on a device, and putting it back.

use super::bundle::Bundle;
use super::program::{self, FILE_PREFIX};
use super::rotation;
use super::shell::{Shell, brief};
use crate::device::change::Change;
use crate::device::journal::Journal;
use crate::device::missing::unknown_app;
use crate::device::{Fault, Opening};
use crate::probe::quote;
use crate::settings::AppSource;

/// A day.
const AWAKE_MS: u32 = 86_400_000;

fn install_of(name: &str, mark: Option<String>) -> Change {
    Change::App { package: name.to_owned(), user: 0, mark }
}

/// Undoes what an earlier run left, but for the install of an app that the user now counts on being there.
pub(super) fn undo_earlier_run(shell: &Shell, opening: &mut Opening) -> Result<(), Fault> {
    if let Some(AppSource::Installed(name)) = &opening.app {
        opening.journal.forget(&install_of(name, None))?;
    }
    restore(shell, &mut opening.journal).into_iter().for_each(opening.say);
    Ok(())
}

/// The app that `source` names, installed if that is files, and whether it is new to the device.
pub(super) fn provide(
    shell: &Shell,
    source: &AppSource,
    opening: &mut Opening,
) -> Result<(Bundle, bool), Fault> {
    let mut is_new = false;
    let bundle = match source {
        AppSource::Installed(name) => match describe(shell, name)? {
            Some(bundle) => bundle,
            None => return Err(unknown_app(name, &installed(shell)?, &shell.serial)),
        },
        AppSource::Files(files) => {
            let bundle = Bundle::of_files(files).map_err(Fault::Fatal)?;
            is_new = !installed(shell)?.contains(&bundle.name);
            let is_to_go = is_new && !opening.settings.keep_app;
            if is_to_go {
                opening.journal.record([install_of(&bundle.name, None)])?;
            }
            (opening.say)(format!("installing {} on {}", bundle.name, shell.serial));
            program::install(&opening.server, shell, files)?;
            let known = describe(shell, &bundle.name)?;
            if is_to_go && let Some(known) = &known {
                opening.journal.replace(install_of(&bundle.name, known.install_time.clone()))?;
            }
            // The device knows all the modules, and how it spells their abilities.
            known.filter(|known| known.entry.is_some()).unwrap_or(bundle)
        }
    };
    match bundle.entry {
        Some(_) => Ok((bundle, is_new)),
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
    journal.record([Change::ScreenTimeout])
}

/// Overrides the screen's timeout until it is restored, or the device restarts.
pub(super) fn keep_awake(shell: &Shell) -> Result<(), Fault> {
    shell.text(&format!("power-shell timeout -o {AWAKE_MS}")).map(drop)
}

/// Undoes all that the journal lists and removes kea's files. Returns what could not be put back, which
/// stays listed for the next run.
pub(super) fn restore(shell: &Shell, journal: &mut Journal) -> Vec<String> {
    let reachable = shell.text(&format!("rm -f {FILE_PREFIX}*"));
    journal.undo(|change| reachable.clone().and_then(|_| undo(shell, change)))
}

fn undo(shell: &Shell, change: &Change) -> Result<(), Fault> {
    match change {
        Change::App { package, mark, .. } => {
            if mark.is_some() && describe(shell, package)?.is_some_and(|now| now.install_time != *mark) {
                return Ok(());
            }
            let output = shell.text(&format!("bm uninstall -n {}", quote(package)))?;
            if !is_uninstalled(&output) && installed(shell)?.contains(package) {
                return Err(Fault::Fatal(format!(
                    "{} did not uninstall {package}: {}",
                    shell.serial,
                    brief(&output)
                )));
            }
            Ok(())
        }
        Change::Setting { name, before, .. } => rotation::set(shell, name, before),
        Change::ScreenTimeout => shell.text("power-shell timeout -r").map(drop),
        _ => Err(Fault::Unsupported("it is a change to an Android device".to_owned())),
    }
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

//! Which reset a run gets.

use super::{Driver, Fault, Snapshot};
use crate::settings::Reset;

pub struct ChosenReset {
    pub reset: Reset,
    /// For the user: which, and why.
    pub explanation: String,
}

/// Saves the data as it is found, if that reset is a snapshot. `is_disposable` says that the device ends with the run.
pub fn choose_reset(
    driver: &mut dyn Driver,
    asked: Option<Reset>,
    is_disposable: bool,
) -> Result<ChosenReset, Fault> {
    let app = driver.info().app.clone();
    let chosen = |reset: Reset, why: &str| {
        let what = match reset {
            Reset::Snapshot => format!("`reset: snapshot` puts a copy of the data of {app} back"),
            Reset::Clear => format!("`reset: clear` erases the data of {app}"),
            Reset::Restart => {
                format!("`reset: restart` keeps the data of {app}, with what the run does to it")
            }
        };
        Ok(ChosenReset { reset, explanation: format!("{what}: {why}") })
    };
    if let Some(reset @ (Reset::Clear | Reset::Restart)) = asked {
        return chosen(reset, "the settings ask for it");
    }
    match driver.save(Snapshot::Found) {
        Ok(()) if asked.is_some() => chosen(Reset::Snapshot, "the settings ask for it"),
        Ok(()) => chosen(Reset::Snapshot, "kea can copy it, and leaves it as it was found"),
        Err(Fault::Unsupported(cause)) if asked.is_some() => Err(Fault::Fatal(format!(
            "`reset: snapshot` cannot work for {app} on {}: {cause}. Otherwise set `reset: restart`, which keeps the \
             app's data, or `reset: clear`, which erases it",
            driver.info().serial
        ))),
        Err(Fault::Unsupported(cause)) if driver.info().is_app_new || is_disposable => {
            chosen(Reset::Clear, &format!("kea installed the app, and has no snapshot, since {cause}"))
        }
        Err(Fault::Unsupported(cause)) => chosen(
            Reset::Restart,
            &format!("the app was there before, and kea has no snapshot, since {cause}"),
        ),
        Err(fault) => Err(fault),
    }
}

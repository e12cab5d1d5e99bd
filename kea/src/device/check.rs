//! What can be known to be wrong with the app's files and the devices' names, before any device is touched.

use super::{Fault, android, harmony, jvm, simulator};
use crate::settings::{AppSource, DeviceChoice, Settings, System, simulator_spec};

/// A fault from here is the user's to mend in the settings.
pub fn check_settings(settings: &Settings) -> Result<(), Fault> {
    if let DeviceChoice::Named(names) = &settings.device {
        for spec in names.iter().filter_map(|name| simulator_spec(name)) {
            // Only the simulator knows its apps and options, and it starts at once.
            simulator::start(spec, settings.system, 0)?;
        }
    }
    if settings.device.has_jvm() {
        return jvm::choose_apk(settings.app.as_ref()).map(drop);
    }
    match (&settings.app, settings.system) {
        (Some(AppSource::Files(files)), System::Android) => android::read_app(files).map(drop),
        (Some(AppSource::Files(files)), System::HarmonyOs) => harmony::check_files(files),
        (Some(AppSource::Installed(_)) | None, _) => Ok(()),
    }
}

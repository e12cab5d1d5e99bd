//! What a device is, and what its release can do.

use super::shell::{Shell, brief};
use crate::device::{Capability, DeviceInfo, Fault};

pub(super) const NO_TOASTS: &str = "HarmonyOS has no shell command that reports toasts";
/// That of 6.0.
const FIRST_API_THAT_ROTATES: u32 = 20;

/// The device's description, and whether its uitest has the verb `text`, which came with 5.1.
pub(super) fn identify(shell: &Shell) -> Result<(DeviceInfo, bool), Fault> {
    let parameters = ["const.product.model", "const.product.software.version", "const.ohos.apiversion"];
    let queries = parameters.map(|name| format!("param get {name}; echo '|'; ")).concat();
    let output = shell.text(&format!("{queries}uitest --version"))?;
    let mut answers = output
        .split("|\n")
        .map(|answer| if answer.contains("fail!") { "unknown".to_owned() } else { brief(answer) });
    let [model, system, api, uitest] = std::array::from_fn(|_| answers.next().unwrap_or_default());
    if uitest.contains("not found") {
        return Err(Fault::Fatal(format!(
            "{} has no `uitest` command; turn on its developer mode",
            shell.serial
        )));
    }
    let version: Vec<u32> = uitest.split('.').map_while(|part| part.parse().ok()).collect();
    let (level, is_emulator) = (api.parse().unwrap_or(0), model.eq_ignore_ascii_case("emulator"));
    let mut lacks = vec![(Capability::Toasts, NO_TOASTS.to_owned())];
    if level < FIRST_API_THAT_ROTATES {
        lacks.push((
            Capability::Rotation,
            "before HarmonyOS 6.0, no shell command rotates the display".to_owned(),
        ));
    } else if is_emulator {
        lacks.push((
            Capability::Rotation,
            "the emulator ignores the command that rotates the display".to_owned(),
        ));
    }
    let info = DeviceInfo {
        serial: shell.serial.clone(),
        is_emulator,
        model,
        // Phones put their model before the number.
        system: format!(
            "HarmonyOS {} (API {api})",
            system.split_once(' ').map_or(&*system, |(_, rest)| rest)
        ),
        mode: "uitest".to_owned(),
        lacks,
        ..DeviceInfo::default()
    };
    Ok((info, version[..] >= [5, 1][..]))
}

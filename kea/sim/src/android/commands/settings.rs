//! Settings and properties, and the commands that change the phone's configuration.

use super::operands;
use crate::android::{Android, MODEL, PRODUCT};
use crate::phone::AUTOFILL_SERVICE;
use crate::shell::Io;
use crate::{Input, Quirk};

pub(super) const KEYBOARD_ID: &str = "com.android.inputmethod.latin/.LatinIME";
const AUTO_ROTATE: &str = "system/accelerometer_rotation";
const USER_ROTATION: &str = "system/user_rotation";
const NIGHT_MODE: &str = "secure/ui_night_mode";
const AIRPLANE_MODE: &str = "global/airplane_mode_on";
const RELEASES: [&str; 14] =
    ["6.0.1", "7.0", "7.1.2", "8.0.0", "8.1.0", "9", "10", "11", "12", "12", "13", "14", "15", "16"];

/// As on a new phone, `animator_duration_scale` is not set.
pub(super) fn boot(android: &Android) {
    let settings = [
        (AUTO_ROTATE, "1"),
        (USER_ROTATION, "0"),
        ("system/font_scale", "1.0"),
        ("system/screen_off_timeout", "30000"),
        (NIGHT_MODE, "1"),
        ("secure/default_input_method", KEYBOARD_ID),
        ("secure/immersive_mode_confirmations", ""),
        (AIRPLANE_MODE, "0"),
        ("global/stay_on_while_plugged_in", "0"),
        ("global/transition_animation_scale", "1.0"),
        ("global/window_animation_scale", "1.0"),
        ("global/wifi_on", "1"),
    ];
    android.device.phone().settings.extend(settings.map(|(key, value)| (key.into(), value.into())));
    if android.device.spec.has(Quirk::Autofill) {
        android.device.phone().settings.insert(AUTOFILL_SERVICE.into(), "org.example.vault/.Autofill".into());
    }
}

impl Android {
    fn setting(&self, key: &str) -> Option<String> {
        self.device.phone().settings.get(key).cloned()
    }

    /// Sets or deletes settings, and has the system act on them.
    fn change_settings(&self, changes: &[(&str, Option<&str>)]) {
        let mut phone = self.device.phone();
        let before = phone.settings.clone();
        for (key, value) in changes {
            match value {
                Some(value) => phone.settings.insert(key.to_string(), value.to_string()),
                None => phone.settings.remove(*key),
            };
        }
        // The phone stands upright, so with auto-rotate on it shows upright.
        let [old, new] = [&before, &phone.settings].map(|settings| {
            let fixed = settings.get(AUTO_ROTATE).is_none_or(|on| on == "0");
            if fixed {
                settings.get(USER_ROTATION).and_then(|turns| turns.parse::<u8>().ok()).unwrap_or(0)
            } else {
                0
            }
        });
        let configures =
            |key: &str| key == NIGHT_MODE || key == "system/font_scale" || key.starts_with("locale/");
        if changes.iter().any(|(key, _)| configures(key) && before.get(*key) != phone.settings.get(*key)) {
            phone.change_configuration();
        }
        phone.error_dialogs =
            self.api < 28 || phone.settings.get("global/hide_error_dialogs").is_none_or(|hide| hide == "0");
        drop(phone);
        if old != new {
            self.device.input(Input::Rotate(new));
        }
    }

    fn set(&self, key: &str, value: &str) -> i32 {
        self.change_settings(&[(key, Some(value))]);
        0
    }

    /// Holds the screen at a rotation, or with `None` lets it follow the sensor.
    pub(in crate::android) fn lock_rotation(&self, turns: Option<u8>) {
        match turns {
            Some(turns) => {
                self.change_settings(&[(AUTO_ROTATE, Some("0")), (USER_ROTATION, Some(&turns.to_string()))])
            }
            None => self.change_settings(&[(AUTO_ROTATE, Some("1"))]),
        }
    }

    /// What a UiAutomation client does as it disconnects: a locked rotation is locked again, at the
    /// angle that the screen really had.
    pub(super) fn restore_rotation(&self, shown: u8) {
        let settled = {
            let phone = self.device.phone();
            !phone.is_busy() && phone.rotation() == shown
        };
        if settled && self.setting(AUTO_ROTATE).as_deref() == Some("0") {
            self.device.phone().settings.insert(USER_ROTATION.into(), shown.to_string());
            self.device.phone().forget_refused_rotation();
        }
    }

    pub(super) fn settings(&self, args: &[&str], io: &Io) -> i32 {
        let user = self.users_named(args, if self.api >= 28 { "current" } else { "0" }).pop();
        let args = if args.first() == Some(&"--user") { args.get(2..).unwrap_or_default() } else { args };
        // The tables of a user in the background change nothing on the screen.
        let is_in_front = user == Some(self.device.spec.user) || args.get(1) == Some(&"global");
        let owner = if is_in_front { "" } else { "background/" };
        match args {
            [_, table, ..] if !["system", "secure", "global"].contains(table) => {
                io.fail(255, format!("Invalid namespace '{table}'"))
            }
            ["get", table, key] => {
                io.say(self.setting(&format!("{owner}{table}/{key}")).unwrap_or("null".into()))
            }
            ["put", table, key, value, ..] => self.set(&format!("{owner}{table}/{key}"), value),
            ["delete", table, key] => {
                let key = format!("{owner}{table}/{key}");
                let rows = u8::from(self.setting(&key).is_some());
                self.change_settings(&[(&key, None)]);
                io.say(format!("Deleted {rows} rows"))
            }
            ["list", table] => {
                let (settings, prefix) = (self.device.phone().settings.clone(), format!("{owner}{table}/"));
                let rows = settings
                    .iter()
                    .filter_map(|(key, value)| Some(format!("{}={value}", key.strip_prefix(&prefix)?)));
                io.say(rows.collect::<Vec<_>>().join("\n"))
            }
            _ => io.fail(255, "Bad arguments"),
        }
    }

    /// Only `content insert` into a table of settings.
    pub(super) fn content(&self, args: &[&str]) -> i32 {
        let after = |prefix| args.iter().find_map(|arg| arg.strip_prefix(prefix));
        match (
            after("content://settings/"),
            after("name:s:"),
            after("value:").and_then(|value| value.get(2..)),
        ) {
            (Some(table), Some(name), Some(value)) => self.set(&format!("{table}/{name}"), value),
            _ => 1,
        }
    }

    pub(super) fn svc(&self, args: &[&str]) -> i32 {
        match args {
            ["power", "stayon", when] => {
                self.set("global/stay_on_while_plugged_in", if *when == "false" { "0" } else { "7" })
            }
            ["wifi", verb] => self.set("global/wifi_on", if *verb == "enable" { "1" } else { "0" }),
            ["data", verb] => self.set("global/mobile_data", if *verb == "enable" { "1" } else { "0" }),
            _ => 1,
        }
    }

    pub(super) fn window_manager(&self, args: &[&str], io: &Io) -> i32 {
        let rotation_verb = match self.api {
            31.. => "user-rotation",
            29.. => "set-user-rotation",
            _ => "",
        };
        let (size, density) = {
            let phone = self.device.phone();
            (phone.size, phone.density)
        };
        match *args {
            ["size"] => return io.say(format!("Physical size: {}x{}", size.0, size.1)),
            ["density"] => return io.say(format!("Physical density: {density}")),
            ["dismiss-keyguard"] => self.device.phone().unlock(),
            [verb, "lock", turns @ ("0" | "1" | "2" | "3")] if verb == rotation_verb => {
                self.lock_rotation(turns.parse().ok())
            }
            [verb, "free"] if verb == rotation_verb => self.lock_rotation(None),
            _ => return io.fail(255, format!("Unknown command: {}", args.first().unwrap_or(&""))),
        }
        0
    }

    /// `cmd uimode`, `cmd connectivity` and `cmd locale`.
    pub(super) fn configure(&self, service: &str, args: &[&str], io: &Io) -> i32 {
        let modes = ["auto", "no", "yes"];
        match (service, &operands(args, &["--user"])[..]) {
            ("uimode", ["night", mode @ ..]) if self.api >= 26 => {
                if let Some(code) = modes.iter().position(|known| mode == [*known]) {
                    self.set(NIGHT_MODE, &code.to_string());
                }
                let mode = self.setting(NIGHT_MODE).and_then(|code| modes.get(code.parse::<usize>().ok()?));
                io.say(format!("Night mode: {}", mode.unwrap_or(&"no")))
            }
            ("connectivity", ["airplane-mode", verb @ ..]) if self.api >= 28 => match verb {
                [] => io.say(if self.setting(AIRPLANE_MODE).as_deref() == Some("1") {
                    "enabled"
                } else {
                    "disabled"
                }),
                _ => self.set(AIRPLANE_MODE, if verb == ["enable"] { "1" } else { "0" }),
            },
            ("locale", _) if self.api < 33 => io.fail(20, "cmd: Can't find service: locale"),
            ("locale", ["set-app-locales", package, locales @ ..]) => {
                self.change_settings(&[(
                    &format!("locale/{package}"),
                    locales.first().copied().filter(|list| !list.is_empty()),
                )]);
                0
            }
            ("locale", ["get-app-locales", package]) => io.say(format!(
                "Locales for {package} for user 0 are [{}]",
                self.setting(&format!("locale/{package}")).unwrap_or_default()
            )),
            _ => io.fail(255, "No shell command implementation."),
        }
    }

    pub(super) fn getprop(&self, args: &[&str], io: &Io) -> i32 {
        let (booted, density) = {
            let phone = self.device.phone();
            (phone.is_booted(), phone.density)
        };
        let properties = [
            ("init.svc.bootanim", if booted { "stopped" } else { "running" }),
            ("persist.sys.timezone", "Asia/Shanghai"),
            ("ro.build.characteristics", "nosdcard"),
            ("ro.build.version.release", RELEASES[self.api as usize - 23]),
            ("ro.build.version.sdk", &self.api.to_string()),
            ("ro.debuggable", "0"),
            ("ro.hardware", PRODUCT),
            ("ro.product.brand", "kea"),
            ("ro.product.cpu.abi", "arm64-v8a"),
            ("ro.product.cpu.abilist", "arm64-v8a,armeabi-v7a,armeabi"),
            ("ro.product.device", PRODUCT),
            ("ro.product.locale", "en-US"),
            ("ro.product.manufacturer", "kea"),
            ("ro.product.model", MODEL),
            ("ro.product.name", PRODUCT),
            ("ro.secure", "1"),
            ("ro.serialno", &self.device.serial),
            ("ro.sf.lcd_density", &density.to_string()),
            ("sys.boot_completed", if booted { "1" } else { "" }),
        ];
        let mut set = properties.iter().filter(|(_, value)| !value.is_empty());
        io.say(match args {
            [] => set.map(|(key, value)| format!("[{key}]: [{value}]")).collect::<Vec<_>>().join("\n"),
            [wanted, default @ ..] => {
                set.find(|(key, _)| key == wanted).map_or(default.concat(), |(_, value)| value.to_string())
            }
        })
    }
}

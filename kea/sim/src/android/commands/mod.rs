//! Android's own shell commands, with the output and the exit codes of each API level.

mod activity;
mod dumpsys;
mod input;
mod logcat;
mod package;
mod processes;
mod run_as;
mod settings;

use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};

pub(super) use input::{key_code, key_input};
pub(super) use package::{Installer, code_path};

use super::agent::{
    ALREADY_REGISTERED, JAR_MD5, JAR_PLACEHOLDER, JAR_SHA256, OLD_JAR_MD5, OLD_JAR_PLACEHOLDER,
};
use super::log::Entry;
use super::{Android, PRODUCT, apk};
use crate::shell::{Commands, Io, split_flags};
use crate::timing::cost;
use crate::{Fault, Input, draw};

pub(super) fn boot(android: &Android) {
    settings::boot(android);
    package::boot(android);
}

/// The value that follows an option.
fn option<'a>(args: &[&'a str], name: &str) -> Option<&'a str> {
    args.iter().skip_while(|arg| **arg != name).nth(1).copied()
}

/// The arguments that are neither options nor the values of those in `valued`.
fn operands<'a>(args: &[&'a str], valued: &[&str]) -> Vec<&'a str> {
    let follows_option = |at: usize| at > 0 && valued.contains(&args[at - 1]);
    (0..args.len())
        .filter(|at| !follows_option(*at))
        .map(|at| args[at])
        .filter(|arg| *arg == "-" || !arg.starts_with('-'))
        .collect()
}

impl Commands for Android {
    fn run(&self, name: &str, args: &[&str], io: &Io) -> Option<i32> {
        let service = match name {
            "pm" => "package",
            "am" | "monkey" => "activity",
            "wm" | "uiautomator" => "window",
            "input" | "settings" => name,
            "cmd" if self.api >= 24 => args.first().copied().unwrap_or_default(),
            _ => "",
        };
        if !service.is_empty() && !self.device.phone().is_booted() {
            return Some(io.fail(20, format!("cmd: Can't find service: {service}")));
        }
        Some(match (name, args) {
            ("pm", args) => self.package_manager(args, io),
            ("am", args) => self.activity_manager(args, io),
            ("cmd", [service, args @ ..]) if self.api >= 24 => self.service_command(service, args, io),
            ("run-as", _) => self.run_as(args, io),
            ("monkey", _) => self.monkey(args, io),
            ("input", _) => self.input(args, io),
            ("dumpsys", _) => self.dumpsys(args, io),
            ("settings", _) => self.settings(args, io),
            ("content", _) => self.content(args),
            ("wm", _) => self.window_manager(args, io),
            ("svc", _) => self.svc(args),
            ("getprop", _) => self.getprop(args, io),
            ("logcat", _) => self.logcat(args, io),
            ("log", _) => self.write_log(args),
            ("date", _) => logcat::date(args, io),
            ("ps" | "pidof" | "pgrep" | "kill" | "pkill" | "killall", _) => self.process_tool(name, args, io),
            ("uiautomator", ["dump", args @ ..]) => self.stock_dump(args, io),
            ("screencap", _) => self.screencap(args, io),
            ("app_process", _) => self.run_agent(args, io),
            ("md5sum" | "md5" | "sha256sum", _) => self.hash(name, args, io),
            ("unzip", ["-p", path, entry]) if self.api >= 28 => {
                let archive = self.device.phone().files.read(&io.path(path));
                match archive.and_then(|archive| apk::unzip(&archive, entry)) {
                    Some(bytes) => {
                        io.print(bytes);
                        0
                    }
                    None => io.fail(1, format!("unzip: couldn't open {path}: I/O error")),
                }
            }
            ("service", ["call", "statusbar", code @ ("1" | "2"), ..]) => {
                self.status_bar(*code == "1");
                io.say("Result: Parcel(00000000    '....')")
            }
            ("locksettings", ["set-disabled", disabled]) if self.api >= 28 => {
                self.device.phone().has_lock_screen = *disabled != "true";
                io.say(format!("Lock screen disabled set to {disabled}"))
            }
            ("ime", ["list", ..]) => io.say(settings::KEYBOARD_ID),
            ("getevent", _) => i32::from(io.wait_for(Duration::MAX, |_| false)),
            ("reboot", _) => {
                self.device.inject(Fault::Reboot);
                0
            }
            _ => return None,
        })
    }

    fn not_found(&self) -> &'static str {
        if self.api >= 29 { "inaccessible or not found" } else { "not found" }
    }

    fn prompt(&self, folder: &str) -> String {
        format!("{}{PRODUCT}:{folder} $ ", if self.api < 24 { "shell@" } else { "" })
    }
}

impl Android {
    /// Spends what is left of a command's time, since `start`. The shell has spent its own.
    fn take(&self, total: Duration, start: Instant) {
        self.device.spend(total.saturating_sub(cost::SHELL + self.device.clock.since(start)));
    }

    fn service_command(&self, service: &str, args: &[&str], io: &Io) -> i32 {
        match (service, args) {
            ("package", _) => self.package_manager(args, io),
            ("activity", _) => self.activity_manager(args, io),
            ("window", _) => self.window_manager(args, io),
            ("settings", _) => self.settings(args, io),
            ("input", _) if self.api >= 31 => self.input(args, io),
            ("statusbar", [verb @ ("expand-notifications" | "expand-settings" | "collapse")]) => {
                self.status_bar(*verb != "collapse");
                0
            }
            ("uimode" | "connectivity" | "locale", _) => self.configure(service, args, io),
            _ => io.fail(20, format!("cmd: Can't find service: {service}")),
        }
    }

    fn status_bar(&self, expand: bool) {
        if expand { self.device.input(Input::OpenNotifications) } else { self.device.phone().close_panel() }
    }

    /// Waits until the screen has been still for `quiet`. False if it is not within `limit`.
    pub(in crate::android) fn wait_for_idle(&self, quiet: Duration, limit: Duration) -> bool {
        let (profile, start) = (self.device.spec.profile, self.device.clock.now());
        loop {
            let phone = self.device.phone();
            let restless = phone.front().is_some_and(|app| app.page.never_idle);
            let left =
                profile.scale(quiet).saturating_sub(self.device.clock.since(phone.last_change.max(start)));
            if phone.stopped || left.is_zero() && !restless {
                return true;
            }
            drop(phone);
            if self.device.clock.since(start) >= profile.scale(limit) {
                return false;
            }
            self.device.spend(if restless { limit } else { left });
        }
    }

    fn stock_dump(&self, args: &[&str], io: &Io) -> i32 {
        let idle = Duration::from_secs(1);
        self.take(cost::STOCK_DUMP - idle, self.device.clock.now());
        if self.automation_is_taken() {
            let pid = self.device.phone().next_pid();
            let report = format!(
                "FATAL EXCEPTION: main\nPID: {pid}\n{ALREADY_REGISTERED}\n\tat android.app.UiAutomation.connect(UiAutomation.java:330)"
            );
            self.log.write(Entry::new("crash", pid, 'E', "AndroidRuntime", report));
            self.device.wake();
            return io.fail(137, "Killed ");
        }
        // Each of these failures leaves the old file in place, and exits with 0.
        if !self.wait_for_idle(idle, Duration::from_secs(10)) {
            return io.fail(0, "ERROR: could not get idle state.");
        }
        let (frame, fault) = (self.device.frame_for_dump(), self.spoil_dump());
        let xml = self.stock_xml(&frame, self.api >= 30 && args.contains(&"--windows"));
        let xml = if fault == Some(Fault::EmptyDumps) { None } else { xml };
        let Some(xml) = xml else {
            return io.fail(0, "ERROR: null root node returned by UiTestAutomationBridge.");
        };
        self.restore_rotation(frame.rotation);
        let path = operands(args, &[]).pop().unwrap_or("/sdcard/window_dump.xml");
        let _ =
            io.write_file(path, &xml.as_bytes()[..if fault.is_some() { xml.len() / 2 } else { xml.len() }]);
        io.say(format!("UI hierchary dumped to: {path}"))
    }

    fn screencap(&self, args: &[&str], io: &Io) -> i32 {
        let (start, path) = (self.device.clock.now(), operands(args, &["-d"]).pop());
        if !args.contains(&"-p") && !path.is_some_and(|path| path.ends_with(".png")) {
            return io.fail(1, "screencap: the simulator writes only PNG; add -p");
        }
        self.device.count(|stats| stats.screenshots += 1);
        let frame = self.device.phone().frame();
        let png = draw::png(&frame);
        self.take(cost::SCREENCAP, start);
        let path = path.unwrap_or("/dev/stdout");
        io.write_file(path, &png)
            .map_or_else(|cause| io.fail(1, format!("Error opening file: {path} ({cause})")), |()| 0)
    }

    fn hash(&self, tool: &str, args: &[&str], io: &Io) -> i32 {
        let (flags, paths) = split_flags(args);
        let statuses = (if paths.is_empty() { &["-"] } else { paths }).iter().map(|path| {
            let file = self.device.phone().files.read(&io.path(path));
            let Some(bytes) = file.or_else(|| (*path == "-").then(|| io.read_up_to(usize::MAX).into()))
            else {
                return io.fail(1, format!("{tool}: {path}: No such file or directory"));
            };
            let hash = match (tool == "sha256sum", *bytes == *JAR_PLACEHOLDER) {
                (true, true) => JAR_SHA256.into(),
                (false, true) => JAR_MD5.into(),
                (true, false) => format!("{:x}", Sha256::digest(&bytes)),
                (false, false) if *bytes == *OLD_JAR_PLACEHOLDER => OLD_JAR_MD5.into(),
                (false, false) => format!("{:x}", md5::compute(&bytes)),
            };
            io.say(if flags.contains('b') { hash } else { format!("{hash}  {path}") })
        });
        statuses.max().unwrap_or(0)
    }
}

//! `am` and `monkey`.

use std::time::Duration;

use super::{operands, option};
use crate::android::{Android, component};
use crate::phone::{BROWSER, LAUNCHER, SETTINGS, Start};
use crate::shell::Io;
use crate::{Crash, Event, Input, Key};

const CLEAR_TASK: u32 = 0x8000;
const VALUED: &[&str] = &["-a", "-c", "-n", "-f", "-d", "-t", "-p", "--user"];

/// An intent as the system prints it.
fn describe(args: &[&str], target: Option<&str>) -> String {
    let implied = operands(args, VALUED).len() == 1 && !args.contains(&"-a");
    let parts = [
        option(args, "-a")
            .or(implied.then_some("android.intent.action.MAIN"))
            .map(|action| format!("act={action}")),
        option(args, "-c")
            .or(implied.then_some("android.intent.category.LAUNCHER"))
            .map(|name| format!("cat=[{name}]")),
        option(args, "-d").map(|data| format!("dat={data}")),
        option(args, "-f").map(|flags| format!("flg={flags}")),
        target.map(|target| match target.split_once('/') {
            Some((package, activity)) => format!("cmp={}", component(package, activity)),
            None => format!("pkg={target}"),
        }),
    ];
    format!("Intent {{ {} }}", parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
}

impl Android {
    pub(super) fn activity_manager(&self, args: &[&str], io: &Io) -> i32 {
        let (verb, args) = args.split_first().unwrap_or((&"", &[]));
        let package = operands(args, VALUED).pop().unwrap_or_default();
        match *verb {
            "start" | "start-activity" => return self.start_activity(args, io),
            "get-current-user" if self.api >= 24 => {
                let user = self.device.phone().user;
                return io.say(user.to_string());
            }
            "force-stop" | "kill" if !self.users_named(args, "all").contains(&self.device.spec.user) => {}
            "force-stop" => self.device.phone().force_stop(package),
            // It kills only what is safe to kill, and is silent either way.
            "kill" if self.device.phone().is_in_front(package) => {}
            "kill" => self.device.phone().kill(package),
            "crash" if self.api >= 26 => {
                let crash = Crash::java("android.app.RemoteServiceException", "shell-induced crash");
                self.device.phone().crash(package, &crash);
            }
            "broadcast" => {
                if option(args, "-a") == Some("android.intent.action.CLOSE_SYSTEM_DIALOGS") {
                    let mut phone = self.device.phone();
                    phone.close_panel();
                    phone.close_prompts();
                }
                if let (Some(package), Some(action)) = (option(args, "-p"), option(args, "-a")) {
                    self.device.phone().send(package, Event::Broadcast(action));
                }
                io.say(format!("Broadcasting: {}\nBroadcast completed: result=0", describe(args, None)));
            }
            _ => return io.fail(255, format!("Unknown command: {verb}")),
        }
        0
    }

    fn start_activity(&self, args: &[&str], io: &Io) -> i32 {
        let (start, wait) = (self.device.clock.now(), args.contains(&"-W"));
        let target = option(args, "-n").or(option(args, "-p")).or(operands(args, VALUED).first().copied());
        let intent = describe(args, target);
        let complain =
            |status, text: String| if wait { status + io.say(text) } else { io.fail(status, text) };
        let failure = i32::from(self.api >= 35);
        let (package, activity) = match (target, option(args, "-a"), option(args, "-c")) {
            (Some(target), ..) => target.split_once('/').unwrap_or((target, "")),
            (_, _, Some("android.intent.category.HOME")) => (LAUNCHER, ""),
            (_, Some("android.intent.action.VIEW"), _) => (BROWSER[0], ""),
            (_, Some(action), _) if action.starts_with("android.settings.") => (SETTINGS[0], ""),
            _ => ("", ""),
        };
        if args.contains(&"-S") {
            io.say(format!("Stopping: {package}"));
        }
        io.say(format!("Starting: {intent}"));
        if package == LAUNCHER {
            self.device.input(Input::Key(Key::Home));
            return 0;
        }
        let class = format!("{}{activity}", if activity.starts_with('.') { package } else { "" });
        let mut phone = self.device.phone();
        let app = phone.packages.get(package);
        if !app.is_some_and(|app| activity.is_empty() || class == app.class_of(&app.manifest.launcher)) {
            drop(phone);
            return complain(
                failure,
                match activity {
                    "" => format!("Error: Activity not started, unable to resolve {intent}"),
                    _ => format!("Error type 3\nError: Activity class {{{package}/{class}}} does not exist."),
                },
            );
        }
        let flags =
            option(args, "-f").and_then(|flags| u32::from_str_radix(flags.strip_prefix("0x")?, 16).ok());
        if args.contains(&"-S")
            || args.contains(&"--activity-clear-task")
            || flags.unwrap_or(0) & CLEAR_TASK != 0
        {
            phone.force_stop(package);
        }
        let how = phone.launch(package);
        drop(phone);
        if let Some(link) = option(args, "-d") {
            io.wait_for(Duration::from_secs(10), |phone| !phone.is_busy());
            self.device.phone().send(package, Event::Link(link));
        }
        let warning = match how {
            Some(Start::AlreadyInFront) if self.api >= 26 => {
                "intent has been delivered to currently running top-most instance."
            }
            Some(Start::Hot | Start::AlreadyInFront) => "its current task has been brought to the front",
            _ => "",
        };
        if !warning.is_empty() {
            complain(0, format!("Warning: Activity not started, {warning}"));
        }
        if wait {
            let shown = io.wait_for(Duration::from_secs(10), |phone| !phone.is_busy());
            io.print(self.launch_report(how, shown, self.device.clock.since(start).as_millis()));
        }
        0
    }

    fn launch_report(&self, how: Option<Start>, shown: bool, ms: u128) -> String {
        let phone = self.device.phone();
        // It names whatever ended up in front, which after a crash is the launcher.
        let front = phone.front().map_or(format!("{LAUNCHER}/.Launcher"), |app| {
            component(&app.manifest.package, &app.page.activity)
        });
        let state = match how {
            _ if self.api < 29 => "",
            Some(Start::Cold) => "LaunchState: COLD\n",
            Some(Start::Warm) => "LaunchState: WARM\n",
            Some(Start::Hot) => "LaunchState: HOT\n",
            _ => "LaunchState: UNKNOWN (0)\n",
        };
        let times = match self.api {
            ..29 => format!("ThisTime: {ms}\nTotalTime: {ms}\n"),
            _ if how == Some(Start::AlreadyInFront) => String::new(),
            _ => format!("TotalTime: {ms}\n"),
        };
        let status = if shown { "ok" } else { "timeout" };
        format!("Status: {status}\n{state}Activity: {front}\n{times}WaitTime: {}\nComplete\n", ms + 3)
    }

    /// Only its common use: starting an app by its package.
    pub(super) fn monkey(&self, args: &[&str], io: &Io) -> i32 {
        let started = self.device.phone().launch(option(args, "-p").unwrap_or_default());
        match started {
            Some(_) => io.say("Events injected: 1\n## Network stats: elapsed time=12ms (0ms mobile, 0ms wifi, 12ms not connected)"),
            None => 252 + io.say("** No activities found to run, monkey aborted."),
        }
    }
}

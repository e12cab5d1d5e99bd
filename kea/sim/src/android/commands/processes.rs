//! `ps`, `pidof` and `kill`.

use super::{operands, option};
use crate::android::Android;
use crate::android::log_lines::{SYSTEM_SERVER, uid};
use crate::phone::{LAUNCHER, SYSTEM_UI};
use crate::shell::Io;

struct Process {
    user: String,
    pid: u32,
    name: String,
    arguments: String,
}

impl Android {
    fn processes(&self) -> Vec<Process> {
        let process = |user: &str, pid, name: &str| Process {
            user: user.into(),
            pid,
            name: name.into(),
            arguments: name.into(),
        };
        let app = |pid, package: &str| {
            process(&format!("u{}_a{}", self.device.spec.user, uid(package) - 10_000), pid, package)
        };
        let mut all = vec![
            process("root", 1, "init"),
            process("system", SYSTEM_SERVER, "system_server"),
            app(1788, SYSTEM_UI),
            app(2105, LAUNCHER),
        ];
        all.extend(
            self.device.phone().packages.iter().filter_map(|(package, state)| Some(app(state.pid?, package))),
        );
        all.extend(self.agent().map(|agent| Process {
            arguments: format!("app_process {}", agent.arguments),
            ..process("shell", agent.pid, "app_process")
        }));
        all
    }

    pub(super) fn process_tool(&self, tool: &str, args: &[&str], io: &Io) -> i32 {
        let (all, names) = (self.processes(), operands(args, &["-s", "-l"]));
        let named = |process: &&Process| {
            names.iter().any(|name| match tool {
                "kill" => process.pid.to_string() == *name,
                "pgrep" | "pkill" => {
                    if args.contains(&"-f") { &process.arguments } else { &process.name }.contains(name)
                }
                _ => process.name == *name,
            })
        };
        let found: Vec<_> = all.iter().filter(named).collect();
        match tool {
            "ps" => self.ps(&all, args, io),
            "kill" if found.is_empty() => {
                io.fail(1, format!("/system/bin/sh: kill: {}: No such process", names.concat()))
            }
            _ if found.is_empty() => 1,
            "pidof" | "pgrep" => {
                let pids: Vec<_> = found.iter().map(|process| process.pid.to_string()).collect();
                io.say(pids.join(if tool == "pidof" { " " } else { "\n" }))
            }
            // The shell's user may signal only its own processes.
            _ => match found.iter().find(|process| process.user != "shell") {
                Some(process) => io.fail(1, format!("{tool}: {}: Operation not permitted", process.pid)),
                None if args.contains(&"-0") => 0,
                None => {
                    self.kill_agent();
                    0
                }
            },
        }
    }

    fn ps(&self, all: &[Process], args: &[&str], io: &Io) -> i32 {
        let has = |letter| args.iter().any(|arg| arg.starts_with('-') && arg.contains(letter));
        // From Android 8 it lists only its own session unless asked; before, options are filters.
        let everything = if self.api >= 26 { has('A') || has('e') } else { args.is_empty() };
        let columns = option(args, "-o").unwrap_or(if has('f') {
            "UID,PID,PPID,C,STIME,TTY,TIME,CMD"
        } else {
            "USER,PID,PPID,VSZ,RSS,WCHAN,ADDR,S,NAME"
        });
        let columns = columns.to_uppercase();
        let row = |process: Option<&Process>| {
            let cells = columns.split(',').map(|column| match (process, column) {
                (None, _) => column.into(),
                (Some(process), "USER" | "UID") => process.user.clone(),
                (Some(process), "PID") => process.pid.to_string(),
                (Some(process), "NAME" | "COMM") => process.name.clone(),
                (Some(process), "ARGS" | "CMD" | "CMDLINE") => process.arguments.clone(),
                (_, "S") => "S".into(),
                _ => "0".to_owned(),
            });
            format!("{}\n", cells.map(|cell| format!("{cell:<7} ")).collect::<String>().trim_end())
        };
        let listed = if everything { all } else { &[] };
        io.print([None].into_iter().chain(listed.iter().map(Some)).map(row).collect::<String>());
        0
    }
}

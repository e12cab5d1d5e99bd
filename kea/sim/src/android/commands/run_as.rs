//! `run-as`, and the `--user` of other commands.

use super::option;
use crate::android::Android;
use crate::phone::data_folders;
use crate::shell::{Io, Shell};

impl Android {
    /// The users that a command acts on. With no `--user` that is what `default` names, which differs by command.
    pub(super) fn users_named(&self, args: &[&str], default: &str) -> Vec<u32> {
        let all = self.device.phone().users();
        match option(args, "--user").unwrap_or(default) {
            "all" => all,
            "current" | "cur" => vec![all[0]],
            number => all.into_iter().filter(|user| user.to_string() == number).collect(),
        }
    }

    pub(super) fn run_as(&self, args: &[&str], io: &Io) -> i32 {
        let (package, user, command) = match args {
            [package, "--user", user, command @ ..] if self.api >= 24 => {
                (*package, user.parse().unwrap_or(0), command)
            }
            [package, command @ ..] => (*package, 0, command),
            [] => {
                return io.fail(1, "run-as: usage: run-as <package-name> [--user <uid>] <command> [<args>]");
            }
        };
        let mut phone = self.device.phone();
        let debuggable = phone.packages_of(user).get(package).map(|app| app.debuggable);
        phone.write_state(package);
        drop(phone);
        let refusal = match (debuggable, self.api >= 26) {
            (None, true) => format!("unknown package: {package}"),
            (None, false) => format!("Package '{package}' is unknown"),
            (Some(false), true) => format!("package not debuggable: {package}"),
            (Some(false), false) => format!("Package '{package}' is not debuggable"),
            (Some(true), _) => {
                let mut io = io.clone();
                io.own_folders = data_folders(user, package).into();
                io.variables.insert("PWD".into(), io.own_folders[0].clone());
                return Shell::execute(self.shared(), io, if command.is_empty() { &["sh"] } else { command });
            }
        };
        io.fail(1, format!("run-as: {refusal}"))
    }
}

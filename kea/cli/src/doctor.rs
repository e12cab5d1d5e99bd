//! `cargo kea doctor`

use std::fmt::Display;
use std::process::ExitCode;

use kea::internal::device::{self, Choice, Requirement, Server, conformance};
use kea::internal::settings::{self, Settings, Sources, System};

use crate::outcome::{Outcome, print};
use crate::suite;

/// Check the tools, the settings, the devices and the agent, and say how to mend each
///
/// Exits with 1 if something would stop a run.
#[derive(clap::Args)]
pub struct Args {
    /// Also try each thing that kea asks of a device, in its Settings app. No switch there is pressed
    #[arg(long)]
    conformance: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Health {
    Fine,
    /// A run works, though perhaps not at its best.
    Note,
    Problem,
}

#[derive(Default)]
struct Examination {
    problems: usize,
}

pub fn run(args: Args, sources: &Sources) -> Outcome {
    let mut examination = Examination::default();
    examination.rust()?;
    let settings = examination.settings(sources)?;
    if settings.device.has_phone() || !settings.device.has_jvm() {
        for system in [System::Android, System::HarmonyOs] {
            examination.program(system, &settings)?;
        }
    }
    if settings.system == System::Android && !settings.device.is_only_simulators()
        || settings.device.has_jvm()
    {
        examination.jvm(&settings)?;
    }
    let choices = examination.devices(&settings)?;
    if settings.system == System::Android && settings.device.has_phone() {
        examination.agent(&settings)?;
    }
    if args.conformance {
        for choice in choices {
            examination.conformance(choice, &settings)?;
        }
    }
    print(match examination.problems {
        0 => "\nNothing needs mending.".to_owned(),
        1 => "\n1 problem would stop a run.".to_owned(),
        several => format!("\n{several} problems would stop a run."),
    })?;
    Ok(if examination.problems == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Examination {
    fn say(&mut self, health: Health, subject: &str, finding: impl Display) -> Outcome<()> {
        self.problems += usize::from(health == Health::Problem);
        let mark = match health {
            Health::Fine => "ok",
            Health::Note => "note",
            Health::Problem => "PROBLEM",
        };
        let finding = finding.to_string().trim_end().replace('\n', &format!("\n{:18}", ""));
        print(format_args!("{mark:<8}{subject:<9} {finding}"))
    }

    fn rust(&mut self) -> Outcome<()> {
        let needed = env!("CARGO_PKG_RUST_VERSION");
        let numbers =
            |version: &str| version.split('.').map_while(|part| part.parse().ok()).collect::<Vec<u32>>();
        let output =
            suite::cargo_command().arg("--version").output().ok().filter(|output| output.status.success());
        let said = output.map(|output| String::from_utf8_lossy(&output.stdout).into_owned());
        match said.as_deref().and_then(|said| said.split_whitespace().nth(1)) {
            Some(version) if numbers(version) >= numbers(needed) => self.say(Health::Fine, "cargo", version),
            Some(version) => self.say(
                Health::Problem,
                "cargo",
                format!("{version} is older than {needed}; run `rustup update`"),
            ),
            None => {
                self.say(Health::Note, "cargo", "not found, so only `smoke` works; install Rust with rustup")
            }
        }
    }

    /// The user's settings. If the file is wrong, the rest is examined without it.
    fn settings(&mut self, sources: &Sources) -> Outcome<Settings> {
        let resolved = match settings::read(sources) {
            Ok(resolved) => resolved,
            Err(error) => {
                let without_file = settings::read(&sources.without_file())?;
                self.say(Health::Problem, "settings", error)?;
                return Ok(without_file.settings);
            }
        };
        for warning in &resolved.warnings {
            self.say(Health::Note, "settings", warning)?;
        }
        match (resolved.check(), &resolved.config) {
            (Err(error), _) if resolved.settings.app.is_none() => self.say(Health::Note, "settings", error),
            (Err(error), _) => self.say(Health::Problem, "settings", error),
            (Ok(()), Some(file)) => self.say(Health::Fine, "settings", file.display()),
            (Ok(()), None) => {
                self.say(Health::Fine, "settings", "from flags and variables; there is no config.yml")
            }
        }?;
        Ok(resolved.settings)
    }

    /// A server that is already running needs no program, so a missing one is a problem only through the devices.
    fn program(&mut self, system: System, settings: &Settings) -> Outcome<()> {
        let (tool, platform) =
            if system == System::Android { ("adb", "Android") } else { ("hdc", "HarmonyOS") };
        match Server::find(system).and_then(|server| server.program()) {
            Ok(program) => self.say(Health::Fine, tool, program.display()),
            Err(fault) if system == settings.system => self.say(Health::Note, tool, fault),
            Err(fault) => self.say(Health::Note, tool, format!("only for {platform}: {fault}")),
        }
    }

    fn devices(&mut self, settings: &Settings) -> Outcome<Vec<Choice>> {
        if settings.device.has_phone() {
            let listed = match device::list(settings.system) {
                Ok(listed) => listed,
                Err(fault) => return self.say(Health::Problem, "server", fault).map(|()| Vec::new()),
            };
            for device in listed {
                match device.problem() {
                    None => self.say(Health::Fine, "device", format!("{} {}", device.serial, device.model)),
                    Some(problem) => self.say(Health::Note, "device", problem),
                }?;
            }
        }
        match device::choose(settings) {
            Ok(choices) => {
                let names: Vec<&str> = choices.iter().map(Choice::name).collect();
                self.say(Health::Fine, "device", format!("a run would use {}", names.join(", ")))?;
                Ok(choices)
            }
            Err(fault) => self.say(Health::Problem, "device", fault).map(|()| Vec::new()),
        }
    }

    /// All that the `jvm` device needs if the settings name it, and else one line on whether it would work.
    fn jvm(&mut self, settings: &Settings) -> Outcome<()> {
        let requirements = device::jvm_requirements(settings);
        if !settings.device.has_jvm() {
            return match requirements.into_iter().find_map(|requirement| requirement.found.err()) {
                Some(fault) => self.say(Health::Note, "jvm", format!("only for `-d jvm`: {fault}")),
                None => self.say(Health::Fine, "jvm", "`-d jvm` can run an APK here, with no phone"),
            };
        }
        requirements.into_iter().try_for_each(|Requirement { name, found }| match found {
            Ok(found) => self.say(Health::Fine, name, found),
            Err(fault) => self.say(Health::Problem, name, fault),
        })
    }

    fn agent(&mut self, settings: &Settings) -> Outcome<()> {
        match &settings.agent {
            _ if !settings.use_agent => {
                self.say(Health::Note, "agent", "off, so kea uses the slower stock commands")
            }
            None => self.say(Health::Fine, "agent", "kea's own"),
            Some(jar) => match device::check_u2_jar(jar) {
                Ok(()) => self.say(
                    Health::Note,
                    "agent",
                    "u2.jar, which opens the phone's shell to its network while it runs",
                ),
                Err(why) => self.say(Health::Problem, "agent", why),
            },
        }
    }

    fn conformance(&mut self, choice: Choice, settings: &Settings) -> Outcome<()> {
        let name = choice.name().to_owned();
        if choice.is_jvm() {
            return self.say(
                Health::Note,
                "driver",
                format!("not tried on {name}, which has no Settings app"),
            );
        }
        print(format_args!("\nTrying kea's driver on the Settings app of {name}:"))?;
        let mut printed = Ok(());
        let held = conformance::run(choice, settings, &mut |outcome| {
            if printed.is_ok() {
                printed = print(format_args!("  {outcome}"));
            }
        });
        printed?;
        match held {
            Ok(true) => self.say(Health::Fine, "driver", format!("works on {name}")),
            Ok(false) => {
                let cure = "try `--agent off`, and send this output to kea's maintainers";
                self.say(Health::Problem, "driver", format!("does not fully work on {name}; {cure}"))
            }
            Err(fault) => self.say(Health::Problem, "driver", fault),
        }
    }
}

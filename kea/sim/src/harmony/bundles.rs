//! `aa` and `bm`. Both exit with 0 even when they fail.

use serde_json::json;

use super::hap::{self, Entry};
use super::nodes::{INPUT_METHOD, SCENE_BOARD};
use super::system::{Reply, System, options};
use super::{Release, cost, fault_log};
use crate::Quirk;
use crate::app::Installable;
use crate::phone::{BROWSER, Blank, SETTINGS};

/// Installed, but with nothing to start.
const SERVICES: [&str; 2] = [INPUT_METHOD, SCENE_BOARD];

/// One of `aa`'s errors: its code, its message, and what 5.0 prints in place of both.
struct AbilityError(u32, &'static str, &'static str);

const NO_ABILITY: AbilityError =
    AbilityError(10104001, "The specified ability does not exist", "error: resolve ability err.");
const NO_BUNDLE: AbilityError = AbilityError(
    10104002,
    "Failed to retrieve specified package information.",
    "error: get bundle info failed.",
);
const NO_MATCH: AbilityError =
    AbilityError(10103101, "Failed to find a matching application for implicit launch.", "");
const CONTROLLED: AbilityError = AbilityError(10106105, "The target application is under control.", "");
const LOCKED: AbilityError = AbilityError(
    10106102,
    "The device screen is locked during the application launch, unlock screen failed.",
    "error: unlock screen failed in developer mode.",
);

fn ability_error(action: &str, AbilityError(code, message, older): AbilityError, release: Release) -> String {
    let cause = release.pick(older.to_owned(), format!("Error Code:{code}  Error Message:{message}"));
    format!("error: failed to {action}.\n{cause}")
}

fn bundle_error(action: &str, code: u32, message: &str) -> String {
    format!("error: failed to {action} bundle.\ncode:{code}\nerror: {message}.")
}

impl System {
    pub(super) fn entry(&self, bundle: &str) -> Entry {
        let (module, ability) = match bundle {
            _ if bundle == SETTINGS[1] => ("phone_settings", format!("{bundle}.MainAbility")),
            _ if bundle == BROWSER[1] => (hap::MODULE, "MainAbility".into()),
            _ => (hap::MODULE, hap::ABILITY.into()),
        };
        self.state().entries.get(bundle).cloned().unwrap_or(Entry { module: module.into(), ability })
    }

    pub(super) fn aa(&self, args: &[&str]) -> Reply {
        self.device.spend(cost::ABILITY_TOOL);
        Reply::line(match *args {
            ["start", ref rest @ ..] => self.start_ability(rest),
            ["force-stop", bundle, ..] if self.device.phone().packages.contains_key(bundle) => {
                self.device.phone().force_stop(bundle);
                "force stop process successfully.".into()
            }
            ["force-stop", _, ..] => ability_error("force stop process", NO_BUNDLE, self.release),
            ["dump", "-l" | "--mission-list" | "-a" | "--all", ..] => self.missions(),
            _ => "usage: aa <command> <options>\n  start\n  dump\n  force-stop".into(),
        })
    }

    fn start_ability(&self, args: &[&str]) -> String {
        let refuse = |error| ability_error("start ability", error, self.release);
        let Some(given) = options(args, "abmdUAet", "DCN") else {
            return "fail: unknown option.\nusage: aa start -a <ability-name> -b <bundle-name>".into();
        };
        let (Some(bundle), Some(ability)) = (given.get(&'b'), given.get(&'a')) else {
            return refuse(NO_MATCH);
        };
        let entry = self.entry(bundle);
        let mut phone = self.device.phone();
        let matches =
            entry.ability == *ability && given.get(&'m').is_none_or(|module| entry.module == *module);
        if !matches || !phone.packages.contains_key(*bundle) {
            refuse(NO_ABILITY)
        } else if phone.is_locked() {
            refuse(LOCKED)
        } else if self.device.spec.has(Quirk::AppControl) {
            refuse(CONTROLLED)
        } else {
            phone.launch(bundle);
            "start ability successfully.".into()
        }
    }

    fn missions(&self) -> String {
        let phone = self.device.phone();
        let tasks = phone.packages.iter().filter(|(_, app)| !app.activities.is_empty());
        let missions = tasks.map(|(bundle, app)| {
            let (Entry { module, ability }, id) = (self.entry(bundle), app.pid.unwrap_or_default() % 900);
            let state =
                if phone.is_in_front(bundle) && !phone.is_locked() { "FOREGROUND" } else { "BACKGROUND" };
            let record = [
                format!("app name [{bundle}]"),
                format!("main name [{ability}]"),
                format!("bundle name [{bundle}]"),
                "ability type [PAGE]".into(),
                format!("state #{state}  start time [152523]"),
                format!("app state #{state}"),
                "ready #1  window attached #0  launcher #0".into(),
                "callee connections: ".into(),
                "isKeepAlive: false".into(),
            ];
            format!(
                "    Mission ID #{id}  mission name #[#{bundle}:{module}:{ability}]  lockedState #0  \
                 mission affinity #[]\n      AbilityRecord ID #{id}\n{}",
                record.map(|line| format!("        {line}\n")).concat(),
            )
        });
        format!("User ID #100\n  current mission lists:{{\n{} }}", missions.collect::<String>())
    }

    pub(super) fn bm(&self, args: &[&str]) -> Reply {
        let given = options(args, "npmu", "adcrk").unwrap_or_default();
        Reply::line(match (args.first().copied(), given.get(&'n'), given.get(&'p')) {
            (Some("dump"), Some(bundle), _) => self.describe_bundle(bundle),
            (Some("dump"), ..) if given.contains_key(&'a') => {
                let phone = self.device.phone();
                let mut bundles: Vec<_> = phone.packages.keys().map(String::as_str).chain(SERVICES).collect();
                bundles.sort_unstable();
                format!("ID: 100:\n\t{}", bundles.join("\n\t"))
            }
            (Some("clean"), Some(bundle), _) if given.contains_key(&'d') => self.clean(bundle, "data"),
            (Some("clean"), Some(bundle), _) if given.contains_key(&'c') => self.clean(bundle, "cache"),
            (Some("uninstall"), Some(bundle), _) => self.uninstall(bundle),
            (Some("install"), _, Some(path)) => {
                let package = self.device.phone().files.read(path);
                let missing = || bundle_error("install", 9568269, "install file path invalid");
                package.map_or_else(missing, |package| self.install(&package))
            }
            _ => "usage: bm <command> <options>\n  install\n  uninstall\n  dump\n  clean".into(),
        })
    }

    fn describe_bundle(&self, bundle: &str) -> String {
        if !self.device.phone().packages.contains_key(bundle) {
            return "error: failed to get information and the parameters may be wrong.".into();
        }
        let Entry { module, ability } = self.entry(bundle);
        // Some bundles qualify the name here and not in `abilityInfos`, whose name alone starts it.
        let main = if bundle == BROWSER[1] { format!("{bundle}.{ability}") } else { ability.clone() };
        let info = |name: &str, skills| json!({"name": name, "bundleName": bundle, "moduleName": module, "isLauncherAbility": false, "skills": skills});
        let description = json!({
            "name": bundle, "entryModuleName": module, "mainEntry": module, "uid": fault_log::uid(bundle),
            "versionCode": 1000000, "versionName": "1.0.0",
            "applicationInfo": {"debug": self.device.spec.debuggable && bundle == self.device.app.manifest().package},
            "hapModuleInfos": [{
                "name": module, "moduleName": module, "moduleType": 1,
                "mainAbility": main, "mainElementName": main, "extensionInfos": [],
                "abilityInfos": [info("BackupAbility", json!([])), info(&ability, hap::home_skills())],
            }],
        });
        format!("{bundle}:\n{description:#}")
    }

    fn clean(&self, bundle: &str, what: &str) -> String {
        self.device.spend(cost::CLEAN);
        let mut phone = self.device.phone();
        let is_cleaned =
            if what == "data" { phone.clear(bundle) } else { phone.packages.contains_key(bundle) };
        if is_cleaned {
            format!("clean bundle {what} files successfully.")
        } else {
            format!("error: failed to clean bundle {what} files.")
        }
    }

    pub(super) fn install(&self, package: &[u8]) -> String {
        self.device.spend(cost::INSTALL);
        let refuse = |code, message| bundle_error("install", code, message);
        let Some((bundle, entry)) = hap::describe(package) else {
            return refuse(9568340, "install parse no profile");
        };
        match self.device.spec.refuse_install.as_deref() {
            Some(code) if code.contains("DOWNGRADE") => return refuse(9568263, "install version downgrade"),
            Some(code) if code.contains("STORAGE") => {
                return refuse(9568288, "install failed due to insufficient disk memory");
            }
            Some(code) if code.contains("INCOMPATIBLE") => {
                return refuse(9568332, "install sign info inconsistent");
            }
            Some(_) => return refuse(9568320, "no signature file"),
            None => {}
        }
        let known = Some(self.device.app.clone()).filter(|app| app.manifest().package == bundle);
        self.device.phone().install(&known.unwrap_or_else(|| Installable::new(Blank::new(&bundle))));
        self.state().entries.insert(bundle, entry);
        "install bundle successfully.".into()
    }

    pub(super) fn uninstall(&self, bundle: &str) -> String {
        self.device.spend(cost::CLEAN);
        let mut phone = self.device.phone();
        if phone.uninstall(bundle) {
            "uninstall bundle successfully.".into()
        } else if phone.packages.contains_key(bundle) || SERVICES.contains(&bundle) {
            bundle_error("uninstall", 9568380, "uninstall system app error")
        } else {
            bundle_error("uninstall", 9568386, "uninstall missing installed bundle")
        }
    }
}

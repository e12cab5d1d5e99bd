//! `pm`, and `cmd package`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{operands, option};
use crate::android::{Android, Apk, component, identity};
use crate::app::Installable;
use crate::net::lock;
use crate::phone::{Blank, KEYBOARD, LAUNCHER, Phone, SYSTEM_UI};
use crate::shell::Io;
use crate::timing::cost;
use crate::{Quirk, apps};

const VALUED: &[&str] = &["-S", "-i", "-a", "-c", "-p", "--user", "--abi", "--install-location"];

/// Install sessions that are not yet committed, and those that were.
#[derive(Default)]
pub(in crate::android) struct Installer {
    last_id: u32,
    sessions: BTreeMap<String, Session>,
    /// How often each package has been installed since the phone started.
    installs: BTreeMap<String, u32>,
}

/// Its options, and its files.
type Session = (Vec<String>, Vec<Arc<[u8]>>);

impl Installer {
    pub fn abandon_sessions(&mut self) {
        self.sessions.clear();
    }
}

/// The folder of an app's APKs, which changes with each install. From Android 8 it holds `=`.
pub(in crate::android) fn code_path(package: &str, api: u32, installs: u32) -> String {
    match (api, identity(&format!("{package}{installs}"))) {
        (..26, _) => format!("/data/app/{package}-{}", installs % 2 + 1),
        (26..30, id) => format!("/data/app/{package}-{id:x}Qw==",),
        (_, id) => format!("/data/app/~~{id:x}Zg==/{package}-{id:x}Qw=="),
    }
}

pub(super) fn boot(android: &Android) {
    let phone = &mut *android.device.phone();
    for (package, app) in &phone.packages {
        let apk = Apk::new(app.manifest.clone()).debuggable(app.debuggable).bytes().unwrap_or_default();
        phone.files.write(&format!("{}/base.apk", android.code_path(package)), &apk);
    }
}

impl Android {
    pub(super) fn code_path(&self, package: &str) -> String {
        code_path(package, self.api, lock(&self.installer).installs.get(package).copied().unwrap_or(0))
    }

    /// Every package, with the paths of its APKs and whether it came with the phone.
    fn all_packages(&self, phone: &Phone, user: u32) -> Vec<(String, Vec<String>, bool)> {
        let system =
            ["android", SYSTEM_UI, LAUNCHER, KEYBOARD, "com.android.shell", phone.permission_controller()];
        let system = system
            .map(|package| (package.to_owned(), vec![format!("/system/priv-app/{package}/base.apk")], true));
        let apps = phone.packages_of(user).iter().map(|(package, app)| {
            let folder = self.code_path(package);
            (
                package.clone(),
                phone.files.list(&folder).iter().map(|name| format!("{folder}/{name}")).collect(),
                app.system,
            )
        });
        apps.chain(system).collect()
    }

    pub(super) fn package_manager(&self, args: &[&str], io: &Io) -> i32 {
        let (verb, args) = args.split_first().unwrap_or((&"", &[]));
        let outcome = |result: Result<(), String>| match result {
            Ok(()) => io.say("Success"),
            Err(cause) if self.api < 24 => {
                io.fail(1, format!("Failure [{}]", cause.split(':').next().unwrap_or_default()))
            }
            Err(cause) => 1 + io.say(format!("Failure [{cause}]")),
        };
        let Some(user) = self.users_named(args, "0").pop() else {
            return outcome(Err("unknown user".into()));
        };
        match (*verb, &operands(args, VALUED)[..]) {
            // Android 6 takes the option for the package's name.
            ("path", _) if self.api < 24 && args.contains(&"--user") => 1,
            ("list", ["packages" | "package", filter @ ..]) => {
                let packages = self.all_packages(&self.device.phone(), user);
                let listed = packages.iter().filter(|(name, _, system)| {
                    name.contains(filter.first().unwrap_or(&""))
                        && !args.contains(&if *system { "-3" } else { "-s" })
                });
                let line = |(name, paths, _): &(String, Vec<String>, bool)| match paths.first() {
                    Some(path) if args.contains(&"-f") => format!("package:{path}={name}\n"),
                    _ => format!("package:{name}\n"),
                };
                io.print(listed.map(line).collect::<String>());
                0
            }
            ("path", [package]) => {
                let packages = self.all_packages(&self.device.phone(), user);
                let paths =
                    packages.into_iter().find(|(name, ..)| name == package).map(|(_, paths, _)| paths);
                io.print(paths.iter().flatten().map(|path| format!("package:{path}\n")).collect::<String>());
                i32::from(paths.is_none())
            }
            ("resolve-activity", operands) if self.api >= 24 => {
                self.resolve_activity(user, args, operands, io)
            }
            ("clear", [package]) => {
                let cleared = self.device.phone().clear_for(user, package);
                self.take(cost::CLEAR, self.device.clock.now());
                if cleared { io.say("Success") } else { io.fail(1, "Failed") }
            }
            ("uninstall", [package]) => {
                let (users, mut phone) = (self.users_named(args, "all"), self.device.phone());
                let removed =
                    users.into_iter().filter(|user| phone.uninstall_for(*user, package)).count() > 0;
                if removed
                    && phone.users().iter().all(|user| !phone.packages_of(*user).contains_key(*package))
                {
                    phone.files.remove(&self.code_path(package));
                }
                drop(phone);
                outcome(removed.then_some(()).ok_or("DELETE_FAILED_INTERNAL_ERROR".into()))
            }
            ("grant" | "revoke", [package, permission]) => {
                match self.set_permission(user, package, permission, *verb == "grant") {
                    Ok(()) => 0,
                    Err(exception) => {
                        io.fail(255, format!("\nException occurred while executing '{verb}':\n{exception}"))
                    }
                }
            }
            ("set-permission-flags" | "clear-permission-flags", [package, permission, named @ ..])
                if self.api >= 30 =>
            {
                let mut phone = self.device.phone();
                if let Some(app) = phone.packages_of_mut(user).get_mut(*package) {
                    let flags = app.permission_flags.entry(permission.to_string()).or_default();
                    let known = [("user-set", "USER_SET"), ("user-fixed", "USER_FIXED")];
                    for (_, flag) in known.into_iter().filter(|(name, _)| named.contains(name)) {
                        if verb.starts_with("set") {
                            flags.insert(flag)
                        } else {
                            flags.remove(flag)
                        };
                    }
                }
                0
            }
            ("install", path) => {
                if self.api < 24 {
                    io.fail(0, format!("\tpkg: {}", path.concat()));
                }
                match self.read_apk(path.first().copied(), args, io) {
                    Ok(file) => outcome(self.install(&[file], args)),
                    Err(_) if self.api < 24 => outcome(Err("INSTALL_FAILED_INVALID_URI".into())),
                    Err(cause) => io.fail(255, cause),
                }
            }
            ("install-create", _) => {
                let mut installer = lock(&self.installer);
                installer.last_id += 1;
                let id = (1_482_700_000 + installer.last_id).to_string();
                installer
                    .sessions
                    .insert(id.clone(), (args.iter().map(|arg| arg.to_string()).collect(), Vec::new()));
                drop(installer);
                io.say(format!("Success: created install session [{id}]"))
            }
            ("install-write" | "install-commit" | "install-abandon", [id, ..])
                if !lock(&self.installer).sessions.contains_key(*id) =>
            {
                io.fail(255, format!("java.lang.SecurityException: Caller has no access to session {id}"))
            }
            ("install-write", [id, _name, path @ ..]) => match self.read_apk(path.first().copied(), args, io)
            {
                Ok(file) => {
                    let size = file.len();
                    lock(&self.installer).sessions.entry(id.to_string()).or_default().1.push(file);
                    io.say(format!("Success: streamed {size} bytes"))
                }
                Err(cause) => io.fail(255, cause),
            },
            ("install-commit" | "install-abandon", [id]) => {
                let (options, files) = lock(&self.installer).sessions.remove(*id).unwrap_or_default();
                let options: Vec<_> = options.iter().map(String::as_str).collect();
                outcome(if *verb == "install-commit" { self.install(&files, &options) } else { Ok(()) })
            }
            _ if self.api < 24 => io.fail(1, format!("Error: unknown command '{verb}'")),
            _ => io.fail(255, format!("Unknown command: {verb}")),
        }
    }

    fn resolve_activity(&self, user: u32, args: &[&str], operands: &[&str], io: &Io) -> i32 {
        let package = option(args, "-p").or(operands.first().copied());
        let found = match (package, option(args, "-c")) {
            (None, Some("android.intent.category.HOME")) => Some(format!("{LAUNCHER}/.Launcher")),
            (Some(package), None | Some("android.intent.category.LAUNCHER")) => self
                .device
                .phone()
                .packages_of(user)
                .get(package)
                .filter(|app| !app.manifest.is_for_tv)
                .map(|app| component(package, &app.manifest.launcher)),
            _ => None,
        };
        let ranking = "priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false";
        io.say(match found {
            Some(found) if args.contains(&"--components") => found,
            Some(found) => format!("{ranking}\n{found}"),
            None => "No activity found".into(),
        })
    }

    fn set_permission(
        &self,
        user: u32,
        package: &str,
        permission: &str,
        granted: bool,
    ) -> Result<(), String> {
        let mut phone = self.device.phone();
        let app = phone
            .packages_of_mut(user)
            .get_mut(package)
            .ok_or(format!("java.lang.IllegalArgumentException: Unknown package: {package}"))?;
        if self.device.spec.has(Quirk::RefuseGrants) {
            return Err(format!(
                "java.lang.SecurityException: Neither user 2000 nor current process has \
                 android.permission.{}_RUNTIME_PERMISSIONS.",
                if granted { "GRANT" } else { "REVOKE" }
            ));
        } else if permission == "android.permission.INTERNET" {
            return Err(format!(
                "java.lang.SecurityException: Permission {permission} is not a changeable permission type"
            ));
        } else if !app.manifest.permissions.iter().any(|asked| asked == permission) {
            return Err(format!(
                "java.lang.SecurityException: Package {package} has not requested permission {permission}"
            ));
        } else if granted {
            app.granted.insert(permission.into());
        } else if app.granted.remove(permission) && user == phone.user {
            phone.kill(package);
        }
        Ok(())
    }

    /// The bytes of a file to install: from a path, or `-S` of them from stdin.
    fn read_apk(&self, path: Option<&str>, args: &[&str], io: &Io) -> Result<Arc<[u8]>, String> {
        let Some(path) = path.filter(|path| *path != "-") else {
            let size = option(args, "-S").and_then(|size| size.parse().ok());
            return Ok(io
                .read_up_to(size.ok_or("Error: must either specify a package size or an APK file")?)
                .into());
        };
        // From Android 10 the system may not read shared storage.
        let may_read = self.api < 29 || !io.path(path).starts_with("/sdcard");
        let file = if may_read { self.device.phone().files.read(&io.path(path)) } else { None };
        file.ok_or(format!("Error: Unable to open file: {path}\nConsider using a file under /data/local/tmp/\nError: Can't open file: {path}"))
    }

    fn install(&self, files: &[Arc<[u8]>], options: &[&str]) -> Result<(), String> {
        self.take(cost::COLD_START, self.device.clock.now());
        if let Some(code) = &self.device.spec.refuse_install {
            return Err(format!("{code}: Install canceled by user"));
        }
        let apks = files.iter().map(|file| Apk::read(file)).collect::<Option<Vec<_>>>();
        let apks =
            apks.ok_or("INSTALL_PARSE_FAILED_NOT_APK: Failed to parse base.apk: Failed to load asset path")?;
        let base = apks
            .iter()
            .find(|apk| apk.split.is_none())
            .ok_or("INSTALL_FAILED_INVALID_APK: Full install must include a base package")?;
        let (package, has) = (&base.manifest.package, |option| options.contains(&option));
        let (users, mut phone) = (self.users_named(options, "all"), self.device.phone());
        let old = phone.users().into_iter().find_map(|user| phone.packages_of(user).get(package));
        if old.is_some_and(|old| old.version > base.version && !(has("-d") && old.debuggable)) {
            return Err("INSTALL_FAILED_VERSION_DOWNGRADE: Downgrade detected".into());
        } else if apks.iter().any(|apk| apk.manifest.package != *package) {
            return Err(format!("INSTALL_FAILED_INVALID_APK: a split is inconsistent with {package}"));
        } else if base.min_sdk > self.api {
            let (wanted, api) = (base.min_sdk, self.api);
            return Err(format!(
                "INSTALL_FAILED_OLDER_SDK: Requires newer sdk version #{wanted} (current version is #{api})"
            ));
        } else if base.test_only && !has("-t") {
            return Err("INSTALL_FAILED_TEST_ONLY: installPackageLI".into());
        } else if phone.packages.contains_key(package) && self.api < 28 && !has("-r") {
            return Err(format!(
                "INSTALL_FAILED_ALREADY_EXISTS: Attempt to re-install {package} without first uninstalling."
            ));
        }
        let bundled =
            apps::NAMES.iter().filter_map(|name| apps::find(name, self.device.spec.fixed, &[])?.ok());
        let known = [self.device.app.clone()]
            .into_iter()
            .chain(bundled)
            .find(|app| app.manifest().package == *package);
        let installable = known.unwrap_or_else(|| Installable::new(Blank(base.manifest.clone())));
        for user in users {
            let app = phone.install_for(user, &installable);
            (app.target_sdk, app.debuggable, app.version) = (base.target_sdk, base.debuggable, base.version);
            if has("-g") {
                app.granted.extend(app.manifest.permissions.clone());
            }
        }
        phone.files.remove(&self.code_path(package));
        *lock(&self.installer).installs.entry(package.clone()).or_default() += 1;
        let folder = self.code_path(package);
        for (apk, file) in apks.iter().zip(files) {
            let name = apk.split.as_ref().map_or("base".into(), |split| format!("split_{split}"));
            phone.files.write(&format!("{folder}/{name}.apk"), file);
        }
        Ok(())
    }
}

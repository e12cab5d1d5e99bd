//! The shell scripts that copy an app's folders into archives on the device, and back.
//!
//! The archives lie outside the app's folders, which the app itself may erase. Only the shell's user can read them.
//! They pass through pipes, since SELinux keeps `run-as` from the shell's files. What `tar` unpacks as the app gets
//! the app's owner and label.

use crate::probe::quote;

/// The status of a script that finds no whole copy, and so changes nothing.
pub const NOT_WHOLE: i32 = 3;
/// A copy's last file, which holds the checksums of the others.
pub const SUMS: &str = "sums";

/// Begins a loop over what a folder holds. Up to Android 9 `lib` may be the system's link to the app's code.
const EACH: &str = r#"for e in * .[!.]* ..?*; do if [ "$e" = lib ] && [ -L lib ]; then :; elif [ -e "./$e" ] || [ -L "./$e" ]; then"#;

pub struct Folders {
    /// The start of a command that runs as the app, in its main folder.
    pub run_as: String,
    /// The app's device-protected storage.
    pub protected: String,
    /// Its folder on the shared storage, which the shell reaches and `run-as` does not.
    pub external: String,
}

/// Prints an archive of `folder`, or nothing if it is empty or missing. Entries are named one by one, since some
/// versions of toybox refuse to unpack `.`.
fn pack(folder: &str) -> String {
    format!(
        r#"if [ -d {0} ]; then cd {0} || exit 1; set --; {EACH} set -- "$@" "./$e"; fi; done; [ $# = 0 ] || tar -cf - "$@"; fi"#,
        quote(folder)
    )
}

fn empty(folder: &str) -> String {
    format!(
        r#"if [ -d {0} ]; then cd {0} || exit 1; {EACH} rm -rf "./$e" || exit 1; fi; done; fi"#,
        quote(folder)
    )
}

impl Folders {
    fn as_app(&self, script: &str) -> String {
        format!("{} sh -c {}", self.run_as, quote(script))
    }

    /// Prints `kea` if bytes get to the app's user and back.
    pub fn trial(&self) -> String {
        format!("echo kea | {} cat | cat", self.run_as)
    }

    /// Makes the folder `copy` anew.
    pub fn save(&self, copy: &str) -> String {
        let packs = [
            ("main", self.as_app(&pack("."))),
            ("protected", self.as_app(&pack(&self.protected))),
            ("external", format!("( {} )", pack(&self.external))),
        ];
        let steps = packs.map(|(name, pack)| {
            format!(
                "{{ {pack} || touch failed; }} | cat >{name}.tar && [ ! -e failed ] && \
                 {{ [ ! -s {name}.tar ] || tar -tf {name}.tar >/dev/null; }}"
            )
        });
        format!(
            "( umask 077; rm -rf {0} && mkdir -p {0} && cd {0} && {1} && md5sum *.tar >part && mv part {SUMS} && sync )",
            quote(copy),
            steps.join(" && ")
        )
    }

    /// Leaves `copy` as it is, so this can be done again if it is cut short.
    pub fn restore(&self, copy: &str) -> String {
        let private = [("main", "."), ("protected", &self.protected)].map(|(name, folder)| {
            let unpack = self.as_app(&format!("cd {} && tar -xpof -", quote(folder)));
            format!(
                "{} && {{ [ ! -s {name}.tar ] || cat {name}.tar | {unpack}; }}",
                self.as_app(&empty(folder))
            )
        });
        // From Android 11 what the shell writes there is the shell's. So it is written only if it has changed, and is
        // then opened to the app; the folder around it keeps other apps out. Times and modes may not be settable.
        let external = format!(
            r#"if [ "$( ( {pack} ) | md5sum)" != "$(cat external.tar | md5sum)" ]; then ( {empty} ) && {{ [ ! -s external.tar ] || cat external.tar | ( mkdir -p {folder} && cd {folder} && tar -xmof - || exit 1; {EACH} chmod -R a+rwX "./$e" 2>/dev/null; fi; done; true ); }}; fi"#,
            pack = pack(&self.external),
            empty = empty(&self.external),
            folder = quote(&self.external),
        );
        format!(
            r#"( cd {} && [ -s {SUMS} ] && [ "$(md5sum *.tar)" = "$(cat {SUMS})" ] || exit {NOT_WHOLE}; {} && {external} )"#,
            quote(copy),
            private.join(" && ")
        )
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::path::Path;
    use std::process::Command;

    use super::*;

    /// Each path with its mode and what it holds.
    fn listing(path: &Path) -> Vec<String> {
        let about = fs::symlink_metadata(path).unwrap();
        let holds = (fs::read_link(path).ok(), about.is_file().then(|| fs::read(path).unwrap()));
        let mode = if path.iter().any(|it| it == "shared") { 0 } else { about.permissions().mode() };
        let mut lines = vec![format!("{path:?} {mode:o} {holds:?}")];
        if about.is_dir() {
            lines.extend(fs::read_dir(path).unwrap().flat_map(|entry| listing(&entry.unwrap().path())));
        }
        lines.sort();
        lines
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_real_shell_puts_back_links_modes_and_odd_names_and_refuses_a_cut_copy() {
        let root = tempfile::tempdir().unwrap();
        let (app, copy) = (root.path().join("it's an app"), root.path().join("copy"));
        let write = |path: &str, text: &str| {
            fs::create_dir_all(app.join(path).parent().unwrap()).unwrap();
            fs::write(app.join(path), text).unwrap();
        };
        let text = |path: &Path| path.to_str().unwrap().to_owned();
        let run = |script: String| Command::new("sh").args(["-c", &script]).status().unwrap().code().unwrap();
        let folders = Folders {
            run_as: format!("env -C {}", quote(&text(&app.join("main")))),
            protected: text(&app.join("protected")),
            external: text(&app.join("shared")),
        };
        for path in [
            "main/-x",
            "main/.hidden",
            "main/..a",
            "main/a b/$(c)*",
            "protected/boot",
            "shared/files/a",
            "code/lib.so",
        ] {
            write(path, path);
        }
        fs::set_permissions(app.join("main/-x"), fs::Permissions::from_mode(0o660)).unwrap();
        symlink(app.join("code"), app.join("main/lib")).unwrap();
        symlink("nowhere", app.join("main/dangling")).unwrap();
        let found = listing(&app);
        assert_eq!(run(folders.save(&text(&copy))), 0);

        fs::remove_dir_all(app.join("main/a b")).unwrap();
        for path in ["main/.hidden", "main/.new", "protected/new", "shared/files/a", "shared/new"] {
            write(path, "changed");
        }
        assert_eq!(run(folders.restore(&text(&copy))), 0);
        assert_eq!(listing(&app), found);

        write("main/new", "kept");
        let changed = listing(&app);
        fs::File::options().write(true).open(copy.join("main.tar")).unwrap().set_len(1024).unwrap();
        assert_eq!(run(folders.restore(&text(&copy))), NOT_WHOLE);
        assert_eq!(listing(&app), changed);
    }

    #[test]
    fn the_scripts_fit_in_a_command_of_android_6() {
        let long = "a".repeat(120);
        let folders = Folders { run_as: long.clone(), protected: long.clone(), external: long.clone() };
        assert!(folders.save(&long).len().max(folders.restore(&long).len()) < 3900);
    }
}

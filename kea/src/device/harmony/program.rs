//! What needs the `hdc` program, which exits with 0 whatever happened.

use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use super::shell::{QUICK, Shell, brief, refusal};
use crate::device::{Fault, Server};
use crate::probe::{self, Probe, quote};

const INSTALL_WITHIN: Duration = Duration::from_secs(600);
const UPLOAD_FOLDER: &str = "/data/local/tmp";
/// All of kea's files on the device begin with this.
pub(super) const FILE_PREFIX: &str = "/data/local/tmp/kea-";

/// The start of a line for the host's shell.
pub(super) fn hdc(server: &Server, serial: &str) -> Result<String, Fault> {
    Ok(format!("{} -s {} -t {}", quote(&server.program()?.to_string_lossy()), server.address, quote(serial)))
}

/// Installs the files of one app, keeping the data of any copy that is there.
pub(super) fn install(server: &Server, shell: &Shell, files: &[PathBuf]) -> Result<(), Fault> {
    let before = uploads(shell)?;
    transfer_and_install(server, &shell.serial, files).inspect_err(|_| {
        // hdc leaves the part of a package that it has sent. The install's own fault is the one to tell.
        for name in uploads(shell).unwrap_or_default().iter().filter(|name| !before.contains(name)) {
            let _ = shell.text(&format!("rm -f {UPLOAD_FOLDER}/{name}"));
        }
    })
}

/// The files that are named as hdc names a package on its way: by nine random hex digits.
fn uploads(shell: &Shell) -> Result<Vec<String>, Fault> {
    let is_upload = |name: &&str| {
        name.split_once('.').is_some_and(|(stem, extension)| {
            stem.len() == 9
                && stem.bytes().all(|byte| byte.is_ascii_hexdigit())
                && ["hap", "hsp", "tar"].contains(&extension)
        })
    };
    Ok(shell.text(&format!("ls {UPLOAD_FOLDER}"))?.lines().filter(is_upload).map(str::to_owned).collect())
}

fn transfer_and_install(server: &Server, serial: &str, files: &[PathBuf]) -> Result<(), Fault> {
    let failed = |cause: &dyn std::fmt::Display| {
        Fault::Fatal(format!("cannot install {} on {serial}: {cause}", files[0].display()))
    };
    let folder = tempfile::tempdir().map_err(|error| failed(&error))?;
    let staged = stage(files, folder.path()).map_err(|error| failed(&error))?;
    let command = format!("{} install -r {}", hdc(server, serial)?, quote(&staged.to_string_lossy()));
    let output = probe::run(&command, INSTALL_WITHIN).map_err(|error| failed(&error))?.output;
    if output.contains("msg:install bundle successfully") {
        return Ok(());
    }
    if output.contains("no space left") {
        return Err(failed(&"its storage is full; free some space on it"));
    }
    if let Some(lost) = refusal(serial, &output)
        && !output.contains("E006")
    {
        return Err(failed(&lost));
    }
    let said = brief(
        output
            .split_once("msg:")
            .map_or(output.as_str(), |(_, said)| said)
            .trim_end()
            .trim_end_matches("AppMod finish"),
    );
    let cure = if said.contains("sign") {
        "Sign it with a profile that lists this device, with the key of any copy that is there. kea never removes that copy; uninstalling it erases its data"
    } else if said.contains("downgrade") {
        "kea never removes an app that it did not install. Uninstall the later version, which erases its data, or set `app_path` to the bundle's name to test it"
    } else {
        "Look the code up in the manual of the `bm` tool"
    };
    Err(failed(&format_args!("the device said: {said}\n{cure}")))
}

/// Gives hdc a plain name, since it escapes nothing and goes by the extension. Modules that need each
/// other are installed together only from a folder.
fn stage(files: &[PathBuf], folder: &std::path::Path) -> io::Result<PathBuf> {
    let mut staged = folder.to_owned();
    for (number, file) in files.iter().enumerate() {
        let extension = file.extension().unwrap_or("hap".as_ref()).to_ascii_lowercase();
        let copy = folder.join(format!("module{number}")).with_extension(extension);
        fs::copy(file, &copy)?;
        if files.len() == 1 {
            staged = copy;
        }
    }
    Ok(staged)
}

/// A probe on the command that the device's file `script` holds.
///
/// `hdc shell COMMAND` forwards no input, so the command is typed into an interactive shell. Its status
/// comes back through a file. The device has no `stty`, so its terminal echoes, and ends lines with CRLF.
pub(super) fn spawn(hdc: &str, script: &str) -> Result<Probe, probe::Error> {
    let status = format!("{script}.status");
    let fetch = quote(&format!("cat {status} 2>/dev/null; rm -f {script} {status}"));
    let mut probe = Probe::spawn(&format!(
        "{hdc} shell; status=$({hdc} shell {fetch}); case $status in ''|*[!0-9]*) exit 255;; esac; exit $status"
    ))?;
    // hdc discards what is typed before it has connected, so wait for the prompt.
    probe.expect(r"[$#] |\[Fail\].*\n", QUICK)?;
    // An interactive shell drops the rest of its line when Ctrl-C ends a command. One with a trap goes on.
    let line = format!("trap : INT QUIT; echo kea-\"ready\"; sh -c \"$(cat {script})\"; echo $? >{status}");
    probe.input(&format!("exec sh -c '{line}'\n"))?;
    probe.expect(r"kea-ready\r*\n", QUICK)?;
    Ok(probe)
}

//! What needs the `hdc` program, which exits with 0 whatever happened.

use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use super::shell::{QUICK, brief, refusal};
use crate::device::{Fault, Server};
use crate::probe::{self, Probe, quote};

const INSTALL_WITHIN: Duration = Duration::from_secs(600);
/// All of kea's files on the device begin with this.
pub(super) const FILE_PREFIX: &str = "/data/local/tmp/kea-";

/// The start of a line for the host's shell.
pub(super) fn hdc(server: &Server, serial: &str) -> Result<String, Fault> {
    Ok(format!("{} -s {} -t {}", quote(&server.program()?.to_string_lossy()), server.address, quote(serial)))
}

/// Installs the files of one app, keeping the data of any copy that is there.
pub(super) fn install(server: &Server, serial: &str, files: &[PathBuf]) -> Result<(), Fault> {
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
    probe.input(&format!("echo kea-''ready; sh -c \"$(cat {script})\"; echo $? >{status}; exit\n"))?;
    probe.expect(r"kea-ready\r*\n", QUICK)?;
    Ok(probe)
}

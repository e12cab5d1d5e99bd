//! A stand-in for the `adb` and `hdc` programs, so that neither need be installed.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io, process};

use crate::{android, harmony};

const ASKED: &str = "--kea-sim-stand-in";

/// Acts as `adb` or `hdc` and exits, if this process was started through
/// [`Simulator::host_program`](crate::Simulator::host_program). Call it first in `main`.
pub fn run_stand_in_if_asked() {
    let mut args = env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned());
    if args.next().as_deref() != Some(ASKED) {
        return;
    }
    let program = args.next().unwrap_or_default();
    let port = args.next().and_then(|port| port.parse().ok()).unwrap_or_default();
    let args: Vec<_> = args.collect();
    let run = if program == "hdc" { harmony::stand_in } else { android::stand_in };
    process::exit(run(port, &args).unwrap_or_else(|error| {
        eprintln!("{program}: {error}");
        1
    }));
}

/// Writes a script named `program` that runs this executable as the stand-in.
pub(crate) fn write_script(folder: &Path, program: &str, port: u16) -> io::Result<PathBuf> {
    let executable = env::current_exe()?.to_string_lossy().into_owned();
    let executable = shlex::try_quote(&executable).map_err(io::Error::other)?;
    let script = format!("#!/bin/sh\nexec {executable} {ASKED} {program} {port} \"$@\"\n");
    let path = folder.join(program);
    // A child writes it. Were it open here while another thread forks, running it could fail
    // with "text file busy".
    Command::new("/bin/sh")
        .args(["-c", r#"printf %s "$1" > "$2""#, "sh", &script])
        .arg(&path)
        .stdin(Stdio::null())
        .status()?;
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755))?;
    Ok(path)
}

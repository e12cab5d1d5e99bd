//! Where a stranger's code runs: bubblewrap, with no network and none of the user's files.

use std::ffi::OsStr;
use std::io::{self, PipeReader, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use nix::libc;
use nix::sys::resource::{Resource, getrlimit, setrlimit};

use super::jdk::{Jdk, on_path};
use super::process::{Process, Progress, last_lines};
use crate::device::Fault;

/// Libraries alone: the app finds no shell and no other program of the host's.
const SYSTEM_PATHS: [&str; 6] =
    ["/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache", "/nix/store"];
/// `/tmp` holds Robolectric's native libraries and fonts.
const SCRATCH_FOLDERS: [(&str, u64); 3] =
    [("/tmp", 768 << 20), ("/data", 512 << 20), ("/storage", 512 << 20)];
const LARGEST_FILE: u64 = 2 << 30;
const HOSTS: &str = "127.0.0.1 localhost\n::1 localhost\n";
/// Android's first for an app.
const USER_ID: &str = "10000";
const TRIAL_WITHIN: Duration = Duration::from_secs(60);

#[derive(Clone, Debug)]
pub struct Sandbox {
    pub bwrap: PathBuf,
    pub jdk: Jdk,
}

/// One run of `java` in the sandbox.
#[derive(Default)]
pub struct Job {
    /// Paths of the host, each with its place inside.
    pub readable: Vec<(PathBuf, &'static str)>,
    pub writable: Option<(PathBuf, &'static str)>,
    pub arguments: Vec<String>,
    /// The cap on the resident memory of all its processes.
    pub most_bytes: u64,
}

impl Sandbox {
    /// Refuses a host on which the device cannot work, whatever is installed.
    pub fn check_host() -> Result<(), Fault> {
        let cause = match (env::consts::OS, env::consts::ARCH) {
            ("linux", "x86_64") => return Ok(()),
            ("linux", other) => {
                format!("Android's graphics and SQLite for the JVM are not built for Linux on {other}")
            }
            (other, _) => format!("kea has no sandbox on {other}, and runs no app without one"),
        };
        Err(Fault::Fatal(format!(
            "the jvm device needs Linux on x86-64: {cause}. Run kea on such a machine or in such a container, or use \
             a phone or an emulator"
        )))
    }

    pub fn find_bwrap() -> Result<PathBuf, Fault> {
        on_path("bwrap").ok_or_else(|| {
            Fault::Fatal(
                "there is no `bwrap` here, and kea runs no app without a sandbox; install bubblewrap (`sudo apt \
                 install bubblewrap` or `sudo dnf install bubblewrap`)"
                    .to_owned(),
            )
        })
    }

    /// A sandbox in which Java has been seen to start.
    pub fn find(jdk: Jdk, progress: Progress) -> Result<Self, Fault> {
        Self::check_host()?;
        let sandbox = Self { bwrap: Self::find_bwrap()?, jdk };
        let trial = Job {
            arguments: vec!["-Xmx32m".into(), "-version".into()],
            most_bytes: 1 << 30,
            ..Job::default()
        };
        match sandbox.spawn(&trial, None, false)?.finish("trying the sandbox", TRIAL_WITHIN, progress)? {
            Ok(()) => Ok(sandbox),
            Err(said) => {
                let said = last_lines(&said, 3);
                Err(Fault::Fatal(format!(
                    "the sandbox does not work here, and kea runs no app without it: {said}\n{}",
                    cure_for(&said)
                )))
            }
        }
    }

    /// `stdio` is its standard input and output.
    pub fn spawn(&self, job: &Job, stdio: Option<(Stdio, Stdio)>, debug: bool) -> Result<Process, Fault> {
        let spawned =
            self.command(job).and_then(|command| Process::spawn(command, stdio, Some(job.most_bytes), debug));
        spawned.map_err(|error| {
            Fault::Fatal(format!("cannot start {}: {error}; install bubblewrap again", self.bwrap.display()))
        })
    }

    fn command(&self, job: &Job) -> io::Result<Command> {
        let mut command = Command::new(&self.bwrap);
        command.env_clear().envs([("LANG", "C.UTF-8"), ("TZ", "UTC")]);
        command.args([
            "--unshare-all",
            "--unshare-user",
            "--disable-userns",
            "--uid",
            USER_ID,
            "--gid",
            USER_ID,
        ]);
        command.args(["--cap-drop", "ALL", "--new-session", "--die-with-parent", "--hostname", "localhost"]);
        command.args(["--proc", "/proc", "--dev", "/dev"]);
        for (folder, bytes) in SCRATCH_FOLDERS {
            command.args(["--size", &bytes.to_string(), "--tmpfs", folder]);
        }
        for link in ["/sdcard", "/mnt/sdcard"] {
            command.args(["--symlink", "/storage/emulated/0", link]);
        }
        self.show_java(&mut command);
        for (path, inside) in &job.readable {
            command.arg("--ro-bind").arg(path).arg(inside);
        }
        if let Some((path, inside)) = &job.writable {
            command.arg("--bind").arg(path).arg(inside);
        }
        let (hosts, mut writer) = io::pipe()?;
        writer.write_all(HOSTS.as_bytes())?;
        command.args(["--ro-bind-data", &hosts.as_raw_fd().to_string(), "/etc/hosts"]);
        command.args(["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/", "--"]);
        command.arg(self.jdk.program("java")).args(&job.arguments);
        restrict(&mut command, hosts, job.most_bytes);
        Ok(command)
    }

    fn show_java(&self, command: &mut Command) {
        let mut shown: Vec<PathBuf> = Vec::new();
        let system = SYSTEM_PATHS.iter().map(PathBuf::from).filter(|path| path.exists());
        for path in system.chain([self.jdk.home.clone()]).chain(self.jdk.linked_paths()) {
            if shown.iter().any(|outer| path.starts_with(outer)) {
                continue;
            }
            // `/lib` is often a link into `/usr`, and relative links count on that.
            match fs::read_link(&path) {
                Ok(target) if path.parent() == Some(Path::new("/")) => {
                    command.args([OsStr::new("--symlink"), target.as_os_str(), path.as_os_str()])
                }
                _ => command.arg("--ro-bind").args([&path, &path]),
            };
            shown.push(path);
        }
    }
}

/// Sets the limits that the kernel holds, and lets no open file through but `passed`.
fn restrict(command: &mut Command, passed: PipeReader, most_bytes: u64) {
    // The cap is measured now and then. This stops a sudden leap, and leaves room for memory that is never touched.
    let limits = [
        (Resource::RLIMIT_DATA, most_bytes * 2),
        (Resource::RLIMIT_FSIZE, LARGEST_FILE),
        (Resource::RLIMIT_CORE, 0),
    ];
    let open = fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let mut inherited: Vec<i32> = open.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    inherited.retain(|descriptor| *descriptor > libc::STDERR_FILENO);
    let prepare = move || {
        for (resource, wanted) in limits {
            let limit = wanted.min(getrlimit(resource)?.1);
            setrlimit(resource, limit, limit)?;
        }
        for &descriptor in &inherited {
            let flags = if descriptor == passed.as_raw_fd() { 0 } else { libc::FD_CLOEXEC };
            // SAFETY: this sets a flag, and fails harmlessly on a descriptor that has been closed.
            unsafe { libc::fcntl(descriptor, libc::F_SETFD, flags) };
        }
        Ok(())
    };
    // SAFETY: it makes only system calls, and allocates nothing.
    unsafe { command.pre_exec(prepare) };
}

fn cure_for(said: &str) -> &'static str {
    if said.contains("Unknown option") {
        "Install bubblewrap 0.8 or later, as Debian 12 and Ubuntu 24.04 have."
    } else if said.starts_with("bwrap:") && !said.contains("execvp") {
        "bubblewrap needs user namespaces. On Ubuntu 24.04, run `sudo sysctl \
         kernel.apparmor_restrict_unprivileged_userns=0`, or give bwrap an AppArmor profile. Elsewhere, set \
         `user.max_user_namespaces` above 0 with sysctl. In Docker, add `--security-opt seccomp=unconfined \
         --security-opt apparmor=unconfined --security-opt systempaths=unconfined`."
    } else {
        "This JDK needs files outside itself and the system's libraries. Set JAVA_HOME to another, such as your \
         distribution's."
    }
}

//! One device behind an adb server. Every call blocks, and has a deadline.

use std::fs;
use std::io::{self, Read};
use std::net::{Shutdown, SocketAddr};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use adb_client::server_device::ADBServerDevice;
use tokio::net::TcpStream;
use tokio::runtime::{Builder, Handle, Runtime};

use super::wire;
use crate::device::{Fault, Listed, Server, ShellOutput};
use crate::probe::quote;

/// No message repeats what follows this in a command.
pub const TYPING: &str = "input text";

const COMMAND_WITHIN: Duration = Duration::from_secs(30);
const LIST_WITHIN: Duration = Duration::from_secs(10);
/// Up to Android 11 many commands start a VM, so more at once would only crowd the device.
const MOST_AT_ONCE: usize = 16;
/// A request must fit in one packet of adbd: 4 KB on Android 6, and then the server's own 64 KB.
const LONGEST_COMMAND_V1: usize = 4000;
const LONGEST_COMMAND_V2: usize = 65_000;
const SLOWEST_BYTES_PER_SECOND: u64 = 200_000;

pub struct Adb {
    runtime: Runtime,
    route: Route,
    /// How many times the usual time this device is allowed.
    slack: u32,
}

/// What a task needs to reach the device.
#[derive(Clone)]
pub struct Route {
    server: SocketAddr,
    serial: Arc<str>,
    shell_v2: bool,
}

pub fn list(server: &Server) -> Result<Vec<Listed>, Fault> {
    let asked = block_on(
        &runtime()?,
        limited(LIST_WITHIN, async {
            let short = ask_server(server.address, "host:devices").await?;
            let long = ask_server(server.address, "host:devices-l").await.unwrap_or_default();
            Ok(wire::parse_devices(&short, &long))
        }),
    );
    asked.map_err(|error| {
        Fault::Fatal(format!(
            "cannot list the devices at {}: {error}. Run `adb start-server` there, or check \
             ANDROID_ADB_SERVER_PORT and ADB_SERVER_SOCKET",
            server.address
        ))
    })
}

fn runtime() -> Result<Runtime, Fault> {
    let built = Builder::new_current_thread().enable_all().build();
    built.map_err(|error| Fault::Fatal(format!("cannot set up networking: {error}")))
}

/// A property may call the app from inside a runtime of its own, on whose thread no other may run.
fn block_on<T: Send>(runtime: &Runtime, work: impl Future<Output = T> + Send) -> T {
    if Handle::try_current().is_err() {
        return runtime.block_on(work);
    }
    let ended = thread::scope(|scope| scope.spawn(|| runtime.block_on(work)).join());
    ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

async fn limited<T>(within: Duration, work: impl Future<Output = io::Result<T>>) -> io::Result<T> {
    let late = |_| io::Error::new(io::ErrorKind::TimedOut, format!("no answer came within {within:?}"));
    tokio::time::timeout(within, work).await.map_err(late)?
}

async fn ask_server(server: SocketAddr, service: &str) -> io::Result<String> {
    let mut stream = wire::connect(server).await?;
    wire::request(&mut stream, service).await?;
    wire::read_block(&mut stream).await
}

impl Route {
    async fn transport(&self) -> io::Result<TcpStream> {
        let mut stream = wire::connect(self.server).await?;
        wire::request(&mut stream, &format!("host:transport:{}", self.serial)).await?;
        Ok(stream)
    }

    /// A stream to a service of the device, such as `tcp:9008`.
    pub async fn open(&self, service: &str) -> io::Result<TcpStream> {
        let mut stream = self.transport().await?;
        wire::request(&mut stream, service).await?;
        Ok(stream)
    }

    async fn shell(&self, command: &str) -> io::Result<ShellOutput> {
        let stream = self.transport().await?;
        if self.shell_v2 {
            wire::shell_v2(stream, command).await
        } else {
            wire::shell_v1(stream, command).await
        }
    }
}

impl Adb {
    pub fn connect(server: &Server, serial: &str) -> Result<Self, Fault> {
        let route = Route { server: server.address, serial: serial.into(), shell_v2: false };
        let mut adb = Self { runtime: runtime()?, route, slack: 1 };
        let service = format!("host-serial:{serial}:features");
        // Every device has the older shell, so a server that cannot say costs nothing.
        let features = adb.run(LIST_WITHIN, ask_server(server.address, &service)).unwrap_or_default();
        adb.route.shell_v2 = features.split(',').any(|feature| feature.trim() == "shell_v2");
        Ok(adb)
    }

    pub fn serial(&self) -> &str {
        &self.route.serial
    }

    pub fn route(&self) -> &Route {
        &self.route
    }

    pub fn allow_longer(&mut self) {
        self.slack = 2;
    }

    pub fn run<T: Send>(
        &self,
        within: Duration,
        work: impl Future<Output = io::Result<T>> + Send,
    ) -> io::Result<T> {
        block_on(&self.runtime, limited(within.saturating_mul(self.slack), work))
    }

    pub fn lost(&self, doing: &str, cause: impl std::fmt::Display) -> Fault {
        let doing = if doing.starts_with(TYPING) { TYPING } else { &doing[..doing.floor_char_boundary(200)] };
        Fault::Lost(format!("device {} failed at `{doing}`: {cause}", self.serial()))
    }

    /// Runs one simple command of kea's own.
    pub fn shell(&self, command: &str) -> Result<ShellOutput, Fault> {
        self.shell_within(command, COMMAND_WITHIN).map_err(|error| self.lost(command, error))
    }

    pub fn shell_within(&self, command: &str, within: Duration) -> io::Result<ShellOutput> {
        self.run(within, self.route.shell(command))
    }

    /// Runs whatever a user wrote.
    pub fn script(&self, script: &str, within: Duration) -> Result<ShellOutput, Fault> {
        let (command, longest) = if self.route.shell_v2 {
            // With no command at all, adbd would open an interactive shell.
            (if script.is_empty() { "true" } else { script }.to_owned(), LONGEST_COMMAND_V2)
        } else {
            (format!("sh -c {} </dev/null", quote(script)), LONGEST_COMMAND_V1)
        };
        if command.len() > longest || command.contains('\0') {
            return Err(Fault::Unsupported(format!(
                "a command on this device can have at most {longest} bytes, and no NUL; put it in a file there"
            )));
        }
        block_on(&self.runtime, limited(within, self.route.shell(&command)))
            .map_err(|error| self.lost(script, error))
    }

    /// Runs simple commands side by side, so that they cost the time of the slowest.
    pub fn shell_all(&self, commands: &[impl AsRef<str>]) -> Result<Vec<ShellOutput>, Fault> {
        let mut outputs = Vec::new();
        for batch in commands.chunks(MOST_AT_ONCE) {
            let spawn = |command: &str| {
                let (route, command, within) =
                    (self.route.clone(), command.to_owned(), COMMAND_WITHIN * self.slack);
                self.runtime.spawn(async move { limited(within, route.shell(&command)).await })
            };
            let tasks: Vec<_> = batch.iter().map(|command| spawn(command.as_ref())).collect();
            // Every task is awaited before any error is returned, so none runs on later.
            let ended: Vec<_> = tasks.into_iter().map(|task| block_on(&self.runtime, task)).collect();
            for (command, result) in batch.iter().zip(ended) {
                let output = result.map_err(io::Error::other).flatten();
                outputs.push(output.map_err(|error| self.lost(command.as_ref(), error))?);
            }
        }
        Ok(outputs)
    }

    /// A command's output as bytes, with no terminal to alter them.
    pub fn exec(&self, command: &str) -> Result<Vec<u8>, Fault> {
        let read = async { wire::read_all(self.route.open(&format!("exec:{command}")).await?).await };
        self.run(COMMAND_WITHIN, read).map_err(|error| self.lost(command, error))
    }

    /// Starts a command that goes on. A thread hands its output to `take`, and then an empty slice at its end.
    pub fn follow(
        &self,
        command: &str,
        mut take: impl FnMut(&[u8]) + Send + 'static,
    ) -> Result<Follower, Fault> {
        let start = || {
            let service = format!("shell:{command}");
            let socket = self.run(COMMAND_WITHIN, async { self.route.open(&service).await?.into_std() })?;
            socket.set_nonblocking(false)?;
            let mut reader = socket.try_clone()?;
            let thread = thread::Builder::new().name("kea-adb-stream".into()).spawn(move || {
                let mut buffer = vec![0; 32 << 10];
                loop {
                    match reader.read(&mut buffer) {
                        Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                        Ok(0) | Err(_) => return take(&[]),
                        Ok(length) => take(&buffer[..length]),
                    }
                }
            })?;
            Ok(Follower { socket, thread: Some(thread) })
        };
        start().map_err(|error: io::Error| self.lost(command, error))
    }

    pub fn push(&self, local: &Path, remote: &str) -> Result<(), Fault> {
        let unreadable = |error| Fault::Fatal(format!("cannot read {}: {error}", local.display()));
        let file = fs::File::open(local).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        self.transfer(file, size, remote)
    }

    pub fn push_bytes(&self, bytes: Vec<u8>, remote: &str) -> Result<(), Fault> {
        let size = bytes.len() as u64;
        self.transfer(io::Cursor::new(bytes), size, remote)
    }

    fn transfer(&self, file: impl Read + Send + 'static, size: u64, remote: &str) -> Result<(), Fault> {
        let SocketAddr::V4(server) = self.route.server else {
            return Err(Fault::Fatal("files can be sent only through an adb server's IPv4 address".into()));
        };
        let (serial, target) = (self.serial().to_owned(), remote.to_owned());
        let (sender, receiver) = mpsc::channel();
        // adb_client has no deadlines, so a transfer that hangs is left to its thread.
        thread::spawn(move || sender.send(ADBServerDevice::new(serial, Some(server)).push(file, target)));
        let within = COMMAND_WITHIN + Duration::from_secs(size / SLOWEST_BYTES_PER_SECOND);
        let cause = match receiver.recv_timeout(within) {
            Ok(Ok(())) => return Ok(()),
            Ok(Err(error)) => error.to_string(),
            Err(_) => format!("it did not end within {within:?}"),
        };
        Err(self.lost(&format!("push {remote}"), cause))
    }
}

/// A command that runs until this is dropped: closing its stream hangs it up.
pub struct Follower {
    socket: std::net::TcpStream,
    thread: Option<JoinHandle<()>>,
}

impl Follower {
    pub fn has_ended(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        self.thread.take().map(JoinHandle::join);
    }
}

//! A command's streams.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::device::Device;
use crate::net::lock;
use crate::phone::{Phone, canonical};

pub(super) const NO_SPACE: &str = "No space left on device";

pub(crate) const SIGHUP: i32 = 1;
pub(crate) const SIGINT: i32 = 2;
pub(crate) const SIGPIPE: i32 = 13;

/// Takes output. False once nobody reads it.
pub(crate) type Sink = Arc<dyn Fn(&[u8]) -> bool + Send + Sync>;

/// Bytes on their way to a command.
#[derive(Clone, Default)]
pub(crate) struct Pipe(Arc<(Mutex<Buffer>, Condvar)>);

/// The unread bytes, and whether the pipe is closed.
type Buffer = (VecDeque<u8>, bool);

impl Pipe {
    /// One that holds these bytes, and then ends.
    pub fn holding(bytes: &[u8]) -> Self {
        let pipe = Self::default();
        pipe.write(bytes);
        pipe.close();
        pipe
    }

    /// False if it is closed.
    pub fn write(&self, bytes: &[u8]) -> bool {
        let (buffer, closed) = &mut *lock(&self.0.0);
        if !*closed {
            buffer.extend(bytes);
            self.0.1.notify_all();
        }
        !*closed
    }

    pub fn close(&self) {
        lock(&self.0.0).1 = true;
        self.0.1.notify_all();
    }

    pub fn sink(&self) -> Sink {
        let pipe = self.clone();
        Arc::new(move |bytes| pipe.write(bytes))
    }

    /// Waits until `enough` gives a length to take. The end or a signal gives what there is.
    fn take(&self, signal: &AtomicI32, enough: impl Fn(&VecDeque<u8>) -> Option<usize>) -> Vec<u8> {
        let mut state = lock(&self.0.0);
        loop {
            let over = state.1 || signal.load(Ordering::SeqCst) != 0;
            if let Some(length) = enough(&state.0).or(over.then_some(state.0.len())) {
                let bytes = state.0.make_contiguous()[..length].to_vec();
                state.0.drain(..length);
                return bytes;
            }
            state = self.0.1.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    }

    pub fn drain(&self) -> Vec<u8> {
        lock(&self.0.0).0.drain(..).collect()
    }
}

/// What a command has of the world. Clones share the streams and the signal.
#[derive(Clone)]
pub(crate) struct Io {
    pub device: Arc<Device>,
    pub stdin: Pipe,
    pub stdout: Sink,
    pub stderr: Sink,
    /// Whether the streams are a terminal, so that a bare `sh` prompts.
    pub terminal: bool,
    pub variables: BTreeMap<String, String>,
    /// Under `run-as`, the folders of that app.
    pub own_folders: Vec<String>,
    pub(super) signal: Arc<AtomicI32>,
}

impl Io {
    pub fn new(device: &Arc<Device>, stdout: Sink, stderr: Sink) -> Self {
        Self {
            device: device.clone(),
            stdin: Pipe::default(),
            stdout,
            stderr,
            terminal: false,
            variables: BTreeMap::new(),
            own_folders: Vec::new(),
            signal: Arc::default(),
        }
    }

    /// Writes to stdout.
    pub fn print(&self, bytes: impl AsRef<[u8]>) {
        if !bytes.as_ref().is_empty() && !(self.stdout)(bytes.as_ref()) {
            self.signal.store(SIGPIPE, Ordering::SeqCst);
        }
    }

    /// Writes a line to stdout, and gives the status of success.
    pub fn say(&self, line: impl AsRef<str>) -> i32 {
        self.print(format!("{}\n", line.as_ref()));
        0
    }

    /// Writes a line to stderr, and gives `status`.
    pub fn fail(&self, status: i32, line: impl AsRef<str>) -> i32 {
        (self.stderr)(format!("{}\n", line.as_ref()).as_bytes());
        status
    }

    /// Signals the running commands: [`SIGHUP`] when the client goes, [`SIGINT`] for Ctrl-C.
    /// Do not hold the phone.
    pub fn kill(&self, signal: i32) {
        self.signal.store(signal, Ordering::SeqCst);
        self.stdin.write(&[]);
        self.device.wake();
    }

    /// The exit status that a signal has given, if one has come.
    pub fn killed(&self) -> Option<i32> {
        Some(self.signal.load(Ordering::SeqCst)).filter(|signal| *signal != 0).map(|signal| 128 + signal)
    }

    /// Waits in real time. False if `limit` passed, a signal came or the simulator stopped.
    pub fn wait_for(&self, limit: Duration, mut done: impl FnMut(&mut Phone) -> bool) -> bool {
        self.device.wait_for(limit, |phone| self.killed().is_some() || done(phone)) && self.killed().is_none()
    }

    /// A line of stdin with its newline, or `None` at the end.
    pub fn read_line(&self) -> Option<String> {
        let line =
            self.stdin.take(&self.signal, |bytes| bytes.iter().position(|b| *b == b'\n').map(|at| at + 1));
        (!line.is_empty()).then(|| String::from_utf8_lossy(&line).into_owned())
    }

    /// Whatever stdin has next; nothing at the end.
    pub fn read_some(&self) -> Vec<u8> {
        self.stdin.take(&self.signal, |bytes| Some(bytes.len()).filter(|length| *length > 0))
    }

    /// `length` bytes of stdin, or fewer if it ends first.
    pub fn read_up_to(&self, length: usize) -> Vec<u8> {
        self.stdin.take(&self.signal, |bytes| (bytes.len() >= length).then_some(length))
    }

    /// The absolute form of a path.
    pub fn path(&self, path: &str) -> String {
        let folder = if path.starts_with('/') { None } else { self.variables.get("PWD") };
        canonical(&format!("{}/{path}", folder.map_or("", String::as_str)))
    }

    fn is_own(&self, path: &str) -> bool {
        self.own_folders.iter().any(|own| format!("{path}/").starts_with(&format!("{own}/")))
    }

    /// An app's folders are closed to all but the app.
    pub fn check_readable(&self, path: &str) -> Result<(), &'static str> {
        if path.starts_with("/data/user") && !self.is_own(path) { Err("Permission denied") } else { Ok(()) }
    }

    /// Under `run-as`, even the shell's own folders are closed.
    pub fn check_writable(&self, path: &str) -> Result<(), &'static str> {
        if self.own_folders.is_empty() {
            return check_writable(path);
        }
        if self.is_own(path) { Ok(()) } else { Err("Permission denied") }
    }

    /// Writes a file as the shell's user would, or gives the system's reason for refusing.
    pub fn write_file(&self, path: &str, bytes: &[u8]) -> Result<(), &'static str> {
        let path = self.path(path);
        match path.as_str() {
            "/dev/null" => {}
            "/dev/stdout" | "/proc/self/fd/1" => self.print(bytes),
            "/dev/tty" if self.terminal => self.print(bytes),
            "/dev/tty" => return Err("No such device or address"),
            _ => {
                self.check_writable(&path)?;
                let files = &mut self.device.phone().files;
                if files.is_folder(&path) {
                    return Err("Is a directory");
                } else if !files.is_folder(&format!("{path}/..")) {
                    return Err("No such file or directory");
                } else if !files.has_room_for(bytes.len()) {
                    return Err(NO_SPACE);
                }
                files.write(&path, bytes);
            }
        }
        Ok(())
    }
}

/// Whether the shell's user may write at this absolute path.
pub(crate) fn check_writable(path: &str) -> Result<(), &'static str> {
    if path.starts_with("/sdcard/") || path.starts_with("/data/local/tmp/") {
        Ok(())
    } else if path.starts_with("/data") || path == "/sdcard" {
        Err("Permission denied")
    } else {
        Err("Read-only file system")
    }
}

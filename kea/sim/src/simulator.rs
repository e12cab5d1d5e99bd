//! A running simulator, and what tests can see of it.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use std::{fmt, io, process};

use tempfile::TempDir;

use crate::device::Device;
use crate::net::Listener;
use crate::{Fault, Link, Profile, Received, RecordedScreen, Spec, Stats, android, harmony, stand_in};

/// An adb or hdc server on a loopback port, with simulated phones behind it. It stops when dropped.
///
/// The methods about a phone speak of the first one, and panic if there is none.
/// [`phones`](Self::phones) has them all.
pub struct Simulator {
    server: Listener,
    phones: Vec<Handset>,
    _daemons: Vec<Listener>,
    harmonyos: bool,
    host_program: OnceLock<Option<(TempDir, PathBuf)>>,
}

/// Sets up a [`Simulator`] with any number of phones, or on chosen ports.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    specs: Vec<Spec>,
    harmonyos: bool,
    server_port: u16,
    adbd_port: u16,
}

impl Builder {
    /// Adds a phone.
    pub fn phone(mut self, spec: &Spec) -> Self {
        self.harmonyos |= spec.harmonyos;
        self.specs.push(spec.clone());
        self
    }

    /// Makes it an hdc server, and every phone a HarmonyOS one.
    pub fn harmonyos(self, harmonyos: bool) -> Self {
        Self { harmonyos, ..self }
    }

    /// The port of the adb or hdc server. By default it is a free one.
    pub fn server_port(self, server_port: u16) -> Self {
        Self { server_port, ..self }
    }

    /// The port of the first phone's adbd; the other phones take those after it.
    pub fn adbd_port(self, adbd_port: u16) -> Self {
        Self { adbd_port, ..self }
    }

    /// Starts serving.
    pub fn start(self) -> io::Result<Simulator> {
        let mut phones = Vec::new();
        for spec in self.specs {
            let spec = spec.harmonyos(self.harmonyos);
            let app = spec.resolve().map_err(|e| io::Error::new(io::ErrorKind::InvalidInput, e))?;
            let package = app.manifest().package;
            let serial = spec.serial.clone().unwrap_or_else(unique_serial);
            phones.push(Handset { device: Device::start(&spec, app, serial), package, adbd: None });
        }
        let devices: Vec<_> = phones.iter().map(|phone| phone.device.clone()).collect();
        let (server, daemons) = if self.harmonyos {
            (harmony::serve(&devices, self.server_port)?, Vec::new())
        } else {
            android::serve(&devices, self.server_port, self.adbd_port)?
        };
        for (phone, daemon) in phones.iter_mut().zip(&daemons) {
            phone.adbd = Some(daemon.addr());
        }
        devices.iter().for_each(|device| device.inject_due(0));
        Ok(Simulator {
            server,
            phones,
            _daemons: daemons,
            harmonyos: self.harmonyos,
            host_program: OnceLock::new(),
        })
    }
}

/// Tools lock a device by its serial, so two simulators on one machine must not share one.
fn unique_serial() -> String {
    static STARTED: AtomicU32 = AtomicU32::new(0);
    format!("sim-{}-{}", process::id(), STARTED.fetch_add(1, Ordering::Relaxed) + 1)
}

impl Simulator {
    /// Starts one phone, behind a server on a free loopback port.
    pub fn start(spec: &Spec) -> io::Result<Self> {
        Self::builder().phone(spec).start()
    }

    /// A server with no phones yet.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Where the adb server's protocol is served, or hdc's.
    pub fn server_addr(&self) -> SocketAddr {
        self.server.addr()
    }

    /// Every phone, in the order given.
    pub fn phones(&self) -> &[Handset] {
        &self.phones
    }

    /// A program that stands in for `adb` or `hdc`, enough for `shell`. It runs the current
    /// executable, whose `main` must first call [`run_stand_in_if_asked`](crate::run_stand_in_if_asked).
    /// If no temporary folder can be written, it is the bare name of the real program.
    pub fn host_program(&self) -> PathBuf {
        let program = if self.harmonyos { "hdc" } else { "adb" };
        let written = self.host_program.get_or_init(|| {
            let folder = tempfile::Builder::new().prefix("kea-sim").tempdir().ok()?;
            let path = stand_in::write_script(folder.path(), program, self.server_addr().port());
            Some((folder, path.ok()?))
        });
        written.as_ref().map_or_else(|| program.into(), |(_, path)| path.clone())
    }
}

impl std::ops::Deref for Simulator {
    type Target = Handset;

    fn deref(&self) -> &Handset {
        self.phones.first().expect("this simulator was started with no phone")
    }
}

impl fmt::Debug for Simulator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let serials: Vec<_> = self.phones.iter().map(Handset::serial).collect();
        write!(f, "Simulator({serials:?} at {})", self.server_addr())
    }
}

/// One phone of a [`Simulator`].
pub struct Handset {
    pub(crate) device: Arc<Device>,
    package: String,
    adbd: Option<SocketAddr>,
}

impl Handset {
    /// The serial that the server lists.
    pub fn serial(&self) -> &str {
        &self.device.serial
    }

    /// The package of the app under test.
    pub fn package(&self) -> &str {
        &self.package
    }

    /// Whether nothing takes time on this phone.
    pub fn is_instant(&self) -> bool {
        self.device.spec.profile == Profile::Instant
    }

    /// The time on the phone's clock. A virtual one runs only while the phone is busy, and in `let_pass`.
    pub fn now(&self) -> Instant {
        self.device.clock.now()
    }

    /// Waits until `time` has passed on the phone's clock.
    pub fn let_pass(&self, time: Duration) {
        self.device.wait_for(time, |_| false);
    }

    /// Where adbd's wire protocol is served, for `adb connect`.
    ///
    /// # Panics
    /// On HarmonyOS, which has no adbd.
    pub fn adbd_addr(&self) -> SocketAddr {
        self.adbd.expect("a HarmonyOS phone has no adbd")
    }

    /// How much the phone has been asked to do.
    pub fn stats(&self) -> Stats {
        self.device.phone().stats.clone()
    }

    /// The system's settings, under keys such as `system/user_rotation`.
    pub fn settings(&self) -> BTreeMap<String, String> {
        self.device.phone().settings.clone()
    }

    /// Whether the automation agent is running.
    pub fn agent_is_running(&self) -> bool {
        self.device.phone().agent_running
    }

    /// The path of every file on the phone outside the apps' private folders, sorted.
    pub fn files(&self) -> Vec<String> {
        let paths = self.device.phone().files.paths();
        paths.into_iter().filter(|path| !path.starts_with("/data/user")).collect()
    }

    /// Lets the shell's commands fill the storage up to this many bytes in all, or without limit.
    pub fn limit_storage(&self, bytes: Option<usize>) {
        self.device.phone().files.capacity = bytes;
    }

    /// Starts a process of another app, which writes a line to the log.
    pub fn log_as(&self, package: &str, message: &str) {
        self.device.phone().log_as(package, message);
        self.device.wake();
    }

    /// The runtime permissions that the app under test holds, sorted.
    pub fn granted_permissions(&self) -> Vec<String> {
        self.device.phone().packages.get(&self.package).iter().flat_map(|app| app.granted.clone()).collect()
    }

    /// The contents of a file on the phone.
    pub fn read_file(&self, path: &str) -> Option<Vec<u8>> {
        self.device.phone().files.read(path).map(|bytes| bytes.to_vec())
    }

    /// Puts a file on the phone.
    pub fn write_file(&self, path: &str, contents: &[u8]) {
        self.device.phone().files.write(path, contents);
    }

    /// The installed apps' packages, sorted.
    pub fn installed_packages(&self) -> Vec<String> {
        self.device.phone().packages.keys().cloned().collect()
    }

    /// The package of the app in front, or `None` on the home screen.
    pub fn foreground(&self) -> Option<String> {
        self.device.phone().front().map(|app| app.manifest.package.clone())
    }

    /// The screen's rotation, in quarter turns.
    pub fn rotation(&self) -> u8 {
        self.device.phone().rotation()
    }

    /// The last 10,000 inputs that the phone has acted on, oldest first.
    pub fn input_log(&self) -> Vec<Received> {
        self.device.phone().input_log.iter().cloned().collect()
    }

    /// The screens that a recording's graph makes reachable, and which have been shown. Other apps
    /// have none.
    pub fn recorded_screens(&self) -> Vec<RecordedScreen> {
        self.device.app.manifest().recording.map(|graph| graph.reachable()).unwrap_or_default()
    }

    /// Makes something go wrong now.
    pub fn inject(&self, fault: Fault) {
        self.device.inject(fault);
    }

    /// The faults injected so far.
    pub fn faults(&self) -> Vec<Fault> {
        self.device.phone().faults.clone()
    }

    /// Changes how the server lists the phone, for new connections. [`Fault::Offline`] and
    /// [`Fault::Unplug`] also cut the open ones.
    pub fn set_link(&self, link: Link) {
        self.device.phone().set_link(link);
    }
}

impl Drop for Handset {
    fn drop(&mut self) {
        self.device.stop();
    }
}

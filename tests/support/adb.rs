//! A real adb server of the test's own.

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use kea::internal::device::{Choice, Server, State, list_at};
use kea::internal::settings::System;
use kea_sim::Handset;
use tempfile::TempDir;

const WITHIN: Duration = Duration::from_secs(60);

/// It listens on a free port, looks for no devices, and is ended when dropped.
pub struct AdbServer {
    process: Child,
    address: SocketAddr,
    /// Holds the key that adb makes.
    home: TempDir,
}

impl AdbServer {
    pub fn start() -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let home = tempfile::tempdir().unwrap();
        let mut server = Self { process: spawn(address, &home), address, home };
        server.wait_until_it_listens();
        server
    }

    /// Returns the phone's serial on this server, once it is ready.
    pub fn connect(&self, phone: &Handset) -> String {
        let serial = phone.adbd_addr().to_string();
        let said = adb(self.address, &self.home).args(["connect", &serial]).output().unwrap();
        let is_ready =
            || list_at(&self.server()).unwrap().iter().any(|d| d.serial == serial && d.state == State::Ready);
        let began = Instant::now();
        while !is_ready() {
            assert!(began.elapsed() < WITHIN, "adb did not connect: {said:?}");
            sleep(Duration::from_millis(20));
        }
        serial
    }

    /// Connects the phone, and names it for a driver in this process.
    pub fn choice(&self, phone: &Handset) -> Choice {
        Choice::at(self.server(), &self.connect(phone))
    }

    pub fn server(&self) -> Server {
        Server::at(System::Android, self.address)
    }

    /// For a child's `ANDROID_ADB_SERVER_PORT`.
    pub fn port(&self) -> u16 {
        self.address.port()
    }

    /// Kills it and starts it again on the same port. It forgets its phones.
    pub fn restart(&mut self) {
        self.end();
        self.process = spawn(self.address, &self.home);
        self.wait_until_it_listens();
    }

    fn wait_until_it_listens(&mut self) {
        let began = Instant::now();
        while TcpStream::connect(self.address).is_err() {
            assert!(self.process.try_wait().unwrap().is_none(), "adb ended; was port {} taken?", self.port());
            assert!(began.elapsed() < WITHIN, "adb did not start");
            sleep(Duration::from_millis(10));
        }
    }

    fn end(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Drop for AdbServer {
    fn drop(&mut self) {
        self.end();
    }
}

fn spawn(address: SocketAddr, home: &TempDir) -> Child {
    let mut command = adb(address, home);
    command.args(["server", "nodaemon"]).stdout(Stdio::null()).stderr(Stdio::null());
    command.spawn().expect("adb is installed")
}

fn adb(address: SocketAddr, home: &TempDir) -> Command {
    let mut command = Command::new("adb");
    command
        .envs([("ADB_MDNS", "0"), ("ADB_EMU", "0"), ("ADB_USB", "0")])
        .env("ANDROID_ADB_SERVER_PORT", address.port().to_string())
        .env("HOME", home.path())
        .env_remove("ADB_SERVER_SOCKET")
        .env_remove("ANDROID_ADB_SERVER_ADDRESS")
        .stdin(Stdio::null());
    command
}

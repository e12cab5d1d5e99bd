//! The adb or hdc server through which devices are reached.

use std::env;
use std::net::{SocketAddr, TcpStream, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Fault;
use super::simulator::Simulator;
use crate::probe::{quote, start_server};
use crate::settings::System;

const ADB_PORT: u16 = 5037;
const HDC_PORT: u16 = 8710;
const START_WITHIN: Duration = Duration::from_secs(30);
const LISTENS_WITHIN: Duration = Duration::from_secs(3);

#[derive(Clone, Debug)]
pub struct Server {
    pub system: System,
    pub address: SocketAddr,
    origin: Origin,
}

#[derive(Clone, Debug)]
enum Origin {
    /// The user's default or variables name it, so kea may start it.
    Environment,
    Given,
    Simulated(Arc<Simulator>),
}

impl Server {
    /// The server that `adb` or `hdc` would use here.
    pub fn find(system: System) -> Result<Self, Fault> {
        let address = address_from(system, |name| env::var(name).ok()).map_err(Fault::Fatal)?;
        Ok(Self { system, address, origin: Origin::Environment })
    }

    /// A server that somebody else runs. kea never starts it.
    pub fn at(system: System, address: SocketAddr) -> Self {
        Self { system, address, origin: Origin::Given }
    }

    pub(super) fn simulated(system: System, simulator: Arc<Simulator>) -> Self {
        Self { system, address: simulator.server_addr(), origin: Origin::Simulated(simulator) }
    }

    pub(super) fn simulator(&self) -> Option<&Arc<Simulator>> {
        match &self.origin {
            Origin::Simulated(simulator) => Some(simulator),
            Origin::Environment | Origin::Given => None,
        }
    }

    /// `adb` or `hdc`.
    pub fn tool(&self) -> &'static str {
        match self.system {
            System::Android => "adb",
            System::HarmonyOs => "hdc",
        }
    }

    /// The host's `adb` or `hdc` program, or the simulator's stand-in for it.
    pub fn program(&self) -> Result<PathBuf, Fault> {
        if let Some(simulator) = self.simulator() {
            return Ok(simulator.host_program());
        }
        let on_path = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect::<Vec<_>>();
        let in_sdk = ["ANDROID_HOME", "ANDROID_SDK_ROOT"]
            .into_iter()
            .filter_map(env::var_os)
            .map(|sdk| Path::new(&sdk).join("platform-tools"));
        let mut candidates = on_path.into_iter().chain(in_sdk).map(|folder| folder.join(self.tool()));
        candidates.find(|path| path.is_file()).ok_or_else(|| {
            let cure = match self.system {
                System::Android => {
                    "install Android's platform-tools, and add them to PATH or set ANDROID_HOME"
                }
                System::HarmonyOs => "add the `toolchains` folder of the HarmonyOS SDK to PATH",
            };
            Fault::Fatal(format!("there is no `{}` program here; {cure}", self.tool()))
        })
    }

    /// Starts the server through the host's program, if it is the user's own local one and nothing listens.
    pub(super) fn start_if_absent(&self) -> Result<(), Fault> {
        let may_start = matches!(self.origin, Origin::Environment) && self.address.ip().is_loopback();
        if !may_start || self.listens() {
            return Ok(());
        }
        let absent = self.absence();
        let program = self.program().map_err(|cause| {
            Fault::Fatal(format!(
                "{absent}, and {cause}. With no phone, `device: jvm` runs an APK, and `device: sim` tries kea"
            ))
        })?;
        self.start_with(&program, LISTENS_WITHIN)
    }

    fn listens(&self) -> bool {
        TcpStream::connect_timeout(&self.address, START_WITHIN).is_ok()
    }

    fn absence(&self) -> String {
        format!("no {} server listens at {}", self.tool(), self.address)
    }

    fn start_with(&self, program: &Path, listens_within: Duration) -> Result<(), Fault> {
        let (program, absent) = (quote(&program.to_string_lossy()), self.absence());
        let command = match self.system {
            // adb starts no server for a socket that names a host, even this one.
            System::Android => {
                format!("ADB_SERVER_SOCKET=tcp:{} {program} start-server", self.address.port())
            }
            System::HarmonyOs => format!("{program} start"),
        };
        let cause = match start_server(&command, START_WITHIN) {
            Ok(finished) if finished.status == 0 && self.system == System::HarmonyOs => {
                return self.await_hdc(listens_within);
            }
            Ok(finished) if finished.status == 0 => return Ok(()),
            Ok(finished) => finished.output.trim().to_owned(),
            Err(error) => error.to_string(),
        };
        Err(Fault::Fatal(format!("{absent}, and `{command}` failed: {cause}. Start the server by hand")))
    }

    /// hdc runs one server for all ports. Asked for a second, it does nothing and exits with 0.
    fn await_hdc(&self, within: Duration) -> Result<(), Fault> {
        let began = Instant::now();
        while !self.listens() {
            if began.elapsed() >= within {
                return Err(Fault::Fatal(format!(
                    "{}, even after `hdc start`. hdc runs only one server, so if one is on another port, name that \
                     port in OHOS_HDC_SERVER_PORT (the default is {HDC_PORT})",
                    self.absence()
                )));
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        Ok(())
    }
}

fn address_from(system: System, variable: impl Fn(&str) -> Option<String>) -> Result<SocketAddr, String> {
    let variable = |name: &str| variable(name).map(|value| value.trim().to_owned()).filter(|v| !v.is_empty());
    let port_in = |name: &str, text: &str| {
        let port = text.parse::<u16>().ok().filter(|port| *port != 0);
        port.ok_or_else(|| format!("{name} has `{text}` for a port; give a number from 1 to 65535"))
    };
    let port_of = |name: &str, default| variable(name).map_or(Ok(default), |text| port_in(name, &text));
    let (host, port) = match (system, variable("ADB_SERVER_SOCKET")) {
        (System::HarmonyOs, _) => (None, port_of("OHOS_HDC_SERVER_PORT", HDC_PORT)?),
        (System::Android, Some(socket)) => {
            let Some(place) = socket.strip_prefix("tcp:") else {
                return Err(format!(
                    "ADB_SERVER_SOCKET is `{socket}`; kea needs `tcp:PORT` or `tcp:HOST:PORT`"
                ));
            };
            let (host, port) = place.rsplit_once(':').unwrap_or(("", place));
            (Some(host.to_owned()).filter(|host| !host.is_empty()), port_in("ADB_SERVER_SOCKET", port)?)
        }
        (System::Android, None) => {
            (variable("ANDROID_ADB_SERVER_ADDRESS"), port_of("ANDROID_ADB_SERVER_PORT", ADB_PORT)?)
        }
    };
    let host = host.as_deref().unwrap_or("127.0.0.1").trim_matches(['[', ']']);
    // adb listens on IPv4 first, and `localhost` often resolves to IPv6 first.
    let found = (host, port).to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| {
        format!("the adb server's host `{host}` is unknown; check ADB_SERVER_SOCKET and ANDROID_ADB_SERVER_ADDRESS")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(system: System, variables: &[(&str, &str)]) -> Result<String, String> {
        let value = |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, v)| v.to_string());
        address_from(system, value).map(|address| address.to_string())
    }

    #[test]
    fn the_server_is_found_as_adb_finds_it() {
        let adb = |variables| found(System::Android, variables).unwrap();
        assert_eq!(adb(&[]), "127.0.0.1:5037");
        assert_eq!(
            adb(&[("ANDROID_ADB_SERVER_PORT", " 6000 "), ("ADB_SERVER_SOCKET", "")]),
            "127.0.0.1:6000"
        );
        assert_eq!(
            adb(&[("ANDROID_ADB_SERVER_PORT", "6000"), ("ADB_SERVER_SOCKET", "tcp:7")]),
            "127.0.0.1:7"
        );
        assert_eq!(adb(&[("ADB_SERVER_SOCKET", "tcp:[::1]:7")]), "[::1]:7");
        assert_eq!(adb(&[("ANDROID_ADB_SERVER_ADDRESS", "127.0.0.2")]), "127.0.0.2:5037");
        assert_eq!(found(System::HarmonyOs, &[("OHOS_HDC_SERVER_PORT", "9")]).unwrap(), "127.0.0.1:9");
    }

    #[test]
    fn the_status_of_hdc_start_is_not_believed() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let start =
            |address| Server::at(System::HarmonyOs, address).start_with("true".as_ref(), Duration::ZERO);
        assert_eq!(start(address), Ok(()));
        // The near end of a connection holds a port on which nothing can listen.
        let connection = TcpStream::connect(address).unwrap();
        let message = start(connection.local_addr().unwrap()).unwrap_err().to_string();
        assert!(message.contains("only one server"), "{message}");
    }

    #[test]
    fn a_bad_variable_is_named() {
        for bad in [
            ("ANDROID_ADB_SERVER_PORT", "x"),
            ("ADB_SERVER_SOCKET", "local:x"),
            ("ADB_SERVER_SOCKET", "tcp:0"),
        ] {
            assert!(found(System::Android, &[bad]).unwrap_err().contains(bad.0));
        }
    }
}

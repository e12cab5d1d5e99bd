//! A simulator that `cargo-kea` serves for this process, which then need not compile one.

use std::env;
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use serde::Deserialize;

use super::CARGO_KEA_VARIABLE;
use crate::device::clock::{HostClock, SharedClock};
use crate::settings::System;

const CURE: &str =
    "install the cargo-kea of this kea, or turn on the `sim` feature of `kea-test` in Cargo.toml";

/// It has the methods of `kea_sim::Simulator` that the library uses.
#[derive(Debug)]
pub struct Simulator {
    served: Served,
    process: Child,
}

/// The line that `cargo kea sim --json --attached` prints.
#[derive(Debug, Deserialize)]
struct Served {
    server: SocketAddr,
    program: PathBuf,
    phones: [Phone; 1],
}

#[derive(Debug, Deserialize)]
struct Phone {
    serial: String,
    package: String,
    instant: bool,
}

pub fn start(spec: &str, system: System) -> Result<Simulator, String> {
    let mut command = Command::new(env::var_os(CARGO_KEA_VARIABLE).unwrap_or_else(|| "cargo-kea".into()));
    let system = if system == System::HarmonyOs { "harmonyos" } else { "android" };
    command.args(["sim", "--json", "--attached", "--system", system]).arg(format!("sim:{spec}"));
    // Ctrl-C must not take the phone away from a run that is ending in order.
    command.process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut process = command.spawn().map_err(|error| format!("cannot start cargo-kea: {error}; {CURE}"))?;
    let line = process.stdout.take().and_then(|stdout| BufReader::new(stdout).lines().next()?.ok());
    if let Ok(served) = serde_json::from_str(&line.unwrap_or_default()) {
        return Ok(Simulator { served, process });
    }
    let said = process.wait_with_output().map_err(|error| error.to_string())?.stderr;
    match String::from_utf8_lossy(&said).trim().trim_start_matches("error: ") {
        "" => Err(format!("cargo-kea did not serve it; {CURE}")),
        cause => Err(cause.to_owned()),
    }
}

/// Another process's clock cannot be read.
pub fn own_clock(_: &Arc<Simulator>) -> SharedClock {
    Arc::new(HostClock)
}

impl Simulator {
    pub fn server_addr(&self) -> SocketAddr {
        self.served.server
    }

    pub fn host_program(&self) -> PathBuf {
        self.served.program.clone()
    }

    pub fn serial(&self) -> &str {
        &self.served.phones[0].serial
    }

    pub fn package(&self) -> &str {
        &self.served.phones[0].package
    }

    pub fn is_instant(&self) -> bool {
        self.served.phones[0].instant
    }
}

impl Drop for Simulator {
    /// Waiting closes its standard input, which ends it. So does the death of this process.
    fn drop(&mut self) {
        self.process.wait().ok();
    }
}

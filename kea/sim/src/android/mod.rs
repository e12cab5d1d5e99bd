//! The Android face of the phone: adb's two protocols, the shell's commands, the log and the agent.

mod adbd;
mod agent;
mod apk;
mod commands;
mod hierarchy;
mod log;
mod log_lines;
mod server;
mod services;
mod stand_in;
mod sync;
#[cfg(test)]
mod tests;

use std::io;
use std::sync::{Arc, Mutex, Weak};

pub use apk::Apk;
pub(crate) use stand_in::run as stand_in;

use crate::Fault;
use crate::device::Device;
use crate::net::{Connections, Listener, lock};

const MODEL: &str = "Kea Simulator";
const PRODUCT: &str = "kea_sim";

/// One phone's Android system.
struct Android {
    device: Arc<Device>,
    api: u32,
    log: Arc<log::Log>,
    agent: Mutex<agent::Slot>,
    installer: Mutex<commands::Installer>,
    dumps: Mutex<hierarchy::Cache>,
    /// Every stream to the phone, and adbd's own connections.
    streams: Connections,
    this: Weak<Android>,
}

/// Serves the adb server's protocol for these phones, and adbd's for each. Port 0 is any free port.
pub(crate) fn serve(
    devices: &[Arc<Device>],
    port: u16,
    adbd_port: u16,
) -> io::Result<(Listener, Vec<Listener>)> {
    let phones: Vec<_> = devices.iter().map(Android::boot).collect();
    let daemons = (0..).zip(&phones).map(|(at, phone)| {
        let phone = phone.clone();
        let port = if adbd_port == 0 { 0 } else { adbd_port.saturating_add(at) };
        Listener::spawn(port, move |stream| adbd::serve(&phone, stream))
    });
    let daemons = daemons.collect::<io::Result<_>>()?;
    Ok((server::spawn(phones, port)?, daemons))
}

impl Android {
    fn boot(device: &Arc<Device>) -> Arc<Self> {
        let android = Arc::new_cyclic(|this| Self {
            device: device.clone(),
            api: device.spec.api,
            log: Arc::default(),
            agent: Mutex::default(),
            installer: Mutex::default(),
            dumps: Mutex::default(),
            streams: Connections::default(),
            this: this.clone(),
        });
        log_lines::start(&android.log, device);
        commands::boot(&android);
        if device.spec.agent {
            device.phone().files.write(agent::JAR_PATH, agent::JAR_PLACEHOLDER);
        }
        let hooked = android.clone();
        device.on_fault(move |fault| hooked.suffer(fault));
        android
    }

    fn shared(&self) -> Arc<Self> {
        self.this.upgrade().expect("it is only ever made in an Arc")
    }

    /// What adbd says that it can do.
    fn features(&self) -> &'static str {
        if self.api >= 24 { "shell_v2,cmd" } else { "" }
    }

    fn suffer(&self, fault: Fault) {
        match fault {
            Fault::ServerRestart | Fault::Offline | Fault::Unplug => self.streams.cut(),
            Fault::Reboot => {
                self.streams.cut();
                self.kill_agent();
                self.log.clear(log::ALL_BUFFERS);
                lock(&self.installer).abandon_sessions();
            }
            Fault::LogcatEnds => {
                self.log.end_readers();
                self.device.wake();
            }
            _ => self.harm_agent(fault),
        }
    }
}

/// A stable number that stands for an object's identity in the system's output.
fn identity(name: &str) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(name.as_bytes());
    crc.sum() >> 4
}

/// `package/.Activity`, with the class shortened where it can be.
fn component(package: &str, activity: &str) -> String {
    let (package, activity) = activity.split_once('/').unwrap_or((package, activity));
    let short = activity.strip_prefix(package).filter(|rest| rest.starts_with('.'));
    format!("{package}/{}", short.unwrap_or(activity))
}

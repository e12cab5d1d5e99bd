//! The device's one automation client: kea's own agent, or openatx's u2.jar.

mod gestures;
mod http;
mod own;
mod rpc;
mod selector;

use std::io;
use std::net::TcpStream;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::Android;
use crate::net::{Connections, lock};
use crate::shell::Io;
use crate::timing::cost;
use crate::{Fault, Quirk};

pub(super) const JAR_PATH: &str = "/data/local/tmp/u2.jar";
/// Stands for the real jar, which is not ours to ship. The shell gives it the real one's hashes.
pub(super) const JAR_PLACEHOLDER: &[u8] = b"PK\x03\x04 stands for u2.jar 0.4.1 in kea's simulator";
pub(super) const JAR_MD5: &str = "d4f2cb5299dfd894a40fdde067b56bc9";
pub(super) const JAR_SHA256: &str = "87c8ac9505970d42aa5922baa90114808fda6f47f9e5fbd4caa0f621c2c8d30d";
/// Stands for the jar of uiautomator2 3.2.2, which has no folder to keep a long request in.
pub(super) const OLD_JAR_PLACEHOLDER: &[u8] = b"PK u2.jar 0.1.2";
pub(super) const OLD_JAR_MD5: &str = "8601a319cfd8c5b04c3d0b75ee2a697e";
const U2_CLASS: &str = "com.wetest.uia2.Main";
const OWN_CLASS: &str = "kea.agent.Main";
pub(super) const ALREADY_REGISTERED: &str = "java.lang.IllegalStateException: UiAutomationService \
    android.accessibilityservice.IAccessibilityServiceClient$Stub$Proxy@5deffd5already registered!";

/// How many dumps a fault spoils.
const SPOILED_DUMPS: u32 = 2;

/// A phone has room for one automation client.
#[derive(Default)]
pub(super) struct Slot {
    process: Option<Arc<Process>>,
    other_client_until: Option<Instant>,
    /// The fault that the next dumps suffer, and how many of them.
    spoiled: Option<(Fault, u32)>,
}

pub(super) struct Process {
    pub pid: u32,
    /// The service of adb that reaches it, such as `tcp:9008`.
    pub address: String,
    /// Those of `app_process`.
    pub arguments: String,
    is_old: bool,
    connections: Connections,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    listening: bool,
    dead: bool,
    fault: Option<Fault>,
    finger: Option<gestures::Finger>,
    configurator: serde_json::Map<String, serde_json::Value>,
}

impl Process {
    fn is_keas(&self) -> bool {
        self.address.starts_with("localabstract:")
    }

    fn is_dead(&self) -> bool {
        lock(&self.state).dead
    }
}

impl Slot {
    fn is_taken(&self) -> bool {
        self.process.is_some() || self.other_client_until.is_some_and(|until| Instant::now() < until)
    }
}

impl Android {
    pub(super) fn agent(&self) -> Option<Arc<Process>> {
        lock(&self.agent).process.clone()
    }

    pub(super) fn agent_on(&self, address: &str) -> Option<Arc<Process>> {
        self.agent().filter(|process| process.address == address && lock(&process.state).listening)
    }

    /// Whether another automation client would be refused.
    pub(super) fn automation_is_taken(&self) -> bool {
        lock(&self.agent).is_taken()
    }

    /// The fault that this dump suffers, if any.
    pub(super) fn spoil_dump(&self) -> Option<Fault> {
        let spoiled = &mut lock(&self.agent).spoiled;
        let (fault, left) = spoiled.take()?;
        *spoiled = (left > 1).then_some((fault, left - 1));
        Some(fault)
    }

    pub(super) fn kill_agent(&self) {
        self.agent().inspect(|process| self.end_agent(process));
    }

    fn end_agent(&self, process: &Arc<Process>) {
        lock(&process.state).dead = true;
        let mut slot = lock(&self.agent);
        if slot.process.take_if(|current| Arc::ptr_eq(current, process)).is_some() {
            self.device.phone().agent_running = false;
        }
        process.connections.cut();
    }

    pub(super) fn harm_agent(&self, fault: Fault) {
        match fault {
            Fault::AgentKilled => self.kill_agent(),
            Fault::OtherClient => {
                lock(&self.agent).other_client_until = Some(Instant::now() + self.device.outage());
                self.kill_agent();
            }
            Fault::EmptyDumps | Fault::CutDumps => lock(&self.agent).spoiled = Some((fault, SPOILED_DUMPS)),
            Fault::AgentHangs | Fault::AgentDisconnected | Fault::LostReply => {
                self.agent().inspect(|process| lock(&process.state).fault = Some(fault));
            }
            _ => {}
        }
    }

    /// `app_process`: runs the agent until it is killed, or its shell closes.
    pub(super) fn run_agent(&self, args: &[&str], io: &Io) -> i32 {
        let jar = io.variables.get("CLASSPATH").and_then(|path| self.device.phone().files.read(path));
        let is_old = jar.as_deref() == Some(OLD_JAR_PLACEHOLDER);
        let after = |word: &str| args.iter().skip_while(|arg| **arg != word).nth(1);
        let holds = |start: &[u8]| jar.as_ref().is_some_and(|jar| jar.starts_with(start));
        let address = match after(OWN_CLASS) {
            Some(_) if self.device.spec.has(Quirk::BrokenAgent) => {
                return io.fail(1, "java.lang.NoSuchMethodError: No virtual method connect()V");
            }
            Some(socket) if holds(b"dex\n") => format!("localabstract:{socket}"),
            None if args.contains(&U2_CLASS) && holds(b"PK") => {
                format!("tcp:{}", after("-p").unwrap_or(&"9008"))
            }
            _ => return io.fail(134, "Aborted "),
        };
        let pid = self.device.phone().next_pid();
        let process = Arc::new(Process {
            pid,
            address,
            arguments: args.join(" "),
            is_old,
            connections: Connections::default(),
            state: Mutex::default(),
        });
        if !process.is_keas() {
            io.say("[server] INFO: [UiAutomator2Server] Starting Server");
        }
        self.device.spend(cost::COLD_START);
        {
            let mut slot = lock(&self.agent);
            if slot.is_taken() {
                drop(slot);
                return io.fail(
                    1,
                    format!("{ALREADY_REGISTERED}\n\tat android.os.Parcel.createException(Parcel.java:3041)"),
                );
            }
            slot.process = Some(process.clone());
            lock(&process.state).listening = true;
            let mut phone = self.device.phone();
            phone.agent_running = true;
            phone.stats.tcp_listeners += u64::from(!process.is_keas());
        }
        io.say(match process.address.strip_prefix("tcp:") {
            Some(port) => format!("[server] INFO: http server listening on *:{port}"),
            None => format!("kea agent listening as {pid}"),
        });
        io.wait_for(Duration::MAX, |_| process.is_dead());
        self.end_agent(&process);
        io.killed().unwrap_or(137)
    }
}

pub(super) fn serve(android: &Android, process: &Arc<Process>, stream: &TcpStream) -> io::Result<()> {
    let _tracked = process.connections.track(stream)?;
    if !process.is_keas() {
        return http::serve(android, process, stream);
    }
    // It serves one connection, and exits.
    lock(&process.state).listening = false;
    let served = own::serve(android, process, stream);
    android.end_agent(process);
    android.device.wake();
    served
}

/// The answer to a call, or `None` if the process dies without giving one.
fn call(android: &Android, process: &Arc<Process>, answer: impl FnOnce() -> String) -> Option<String> {
    let (fault, device) = (lock(&process.state).fault, &android.device);
    if fault == Some(Fault::AgentHangs) {
        device.wait_for(Duration::MAX, |_| process.is_dead());
        return None;
    }
    let inputs = || device.phone().stats.inputs;
    let before = (fault == Some(Fault::LostReply)).then(inputs);
    let answer = answer();
    if before.is_some_and(|before| inputs() > before) {
        android.end_agent(process);
    }
    if process.is_dead() { None } else { Some(answer) }
}

//! openatx's u2.jar: its process, and its HTTP server.

mod gestures;
mod rpc;
mod selector;

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::Android;
use crate::net::{Connections, lock};
use crate::shell::Io;
use crate::timing::cost;
use crate::{Fault, draw};

pub(super) const JAR_PATH: &str = "/data/local/tmp/u2.jar";
/// Stands for the real jar, which is not ours to ship. The shell gives it the real one's hashes.
pub(super) const JAR_PLACEHOLDER: &[u8] = b"PK\x03\x04 stands for u2.jar 0.4.1 in kea's simulator";
pub(super) const JAR_MD5: &str = "d4f2cb5299dfd894a40fdde067b56bc9";
pub(super) const JAR_SHA256: &str = "87c8ac9505970d42aa5922baa90114808fda6f47f9e5fbd4caa0f621c2c8d30d";
/// Stands for the jar of uiautomator2 3.2.2, which has no folder to keep a long request in.
pub(super) const OLD_JAR_PLACEHOLDER: &[u8] = b"PK u2.jar 0.1.2";
pub(super) const OLD_JAR_MD5: &str = "8601a319cfd8c5b04c3d0b75ee2a697e";
pub(super) const MAIN_CLASS: &str = "com.wetest.uia2.Main";
pub(super) const ALREADY_REGISTERED: &str = "java.lang.IllegalStateException: UiAutomationService \
    android.accessibilityservice.IAccessibilityServiceClient$Stub$Proxy@5deffd5already registered!";

const IDLE_LIMIT: Duration = Duration::from_secs(5);
const MAX_HEADER: u64 = 8192;
const MAX_BODY: u64 = 16 * 1024 * 1024;
/// From this size NanoHTTPD keeps a body in a temporary file.
const BODY_IN_FILE: usize = 1024;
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
    port: u16,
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

    pub(super) fn agent_on(&self, port: u16) -> Option<Arc<Process>> {
        self.agent().filter(|process| process.port == port && lock(&process.state).listening)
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
        if !args.contains(&MAIN_CLASS) || !jar.is_some_and(|jar| jar.starts_with(b"PK")) {
            return io.fail(134, "Aborted ");
        }
        let port = args
            .iter()
            .skip_while(|arg| **arg != "-p")
            .nth(1)
            .and_then(|port| port.parse().ok())
            .unwrap_or(9008);
        let pid = self.device.phone().next_pid();
        let process = Arc::new(Process {
            pid,
            port,
            is_old,
            connections: Connections::default(),
            state: Mutex::default(),
        });
        io.say("[server] INFO: [UiAutomator2Server] Starting Server");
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
            self.device.phone().agent_running = true;
        }
        io.say(format!("[server] INFO: http server listening on *:{port}"));
        io.wait_for(Duration::MAX, |_| process.is_dead());
        self.end_agent(&process);
        io.killed().unwrap_or(137)
    }
}

#[derive(Default)]
struct Request {
    method: String,
    path: String,
    keep_alive: bool,
    gzip: bool,
    body: String,
}

fn read_request(reader: &mut impl BufRead) -> io::Result<Request> {
    let mut head = reader.take(MAX_HEADER).lines();
    let first = head.next().ok_or(io::ErrorKind::UnexpectedEof)??;
    let mut words = first.split(' ').map(str::to_owned);
    let mut request = Request {
        method: words.next().unwrap_or_default(),
        path: words.next().unwrap_or_default(),
        ..Request::default()
    };
    request.keep_alive = words.next().is_some_and(|version| version == "HTTP/1.1");
    let (mut length, mut utf8, mut form) = (0, false, false);
    for line in head {
        let line = line?.to_ascii_lowercase();
        match line.split_once(':').map(|(name, value)| (name, value.trim())) {
            None => break,
            Some(("content-length", value)) => length = value.parse().unwrap_or(0),
            Some(("content-type", value)) => {
                (utf8, form) = (value.contains("charset=utf-8"), value.contains("urlencoded"))
            }
            Some(("accept-encoding", value)) => request.gzip = value.contains("gzip"),
            Some(("connection", value)) => request.keep_alive &= !value.contains("close"),
            Some(_) => {}
        }
    }
    let mut body = vec![0; length.min(MAX_BODY) as usize];
    reader.read_exact(&mut body)?;
    request.body = match (form, utf8 || body.is_ascii()) {
        (true, _) => String::new(),
        (_, true) => String::from_utf8_lossy(&body).into_owned(),
        // NanoHTTPD decodes as US-ASCII unless told otherwise.
        (_, false) => {
            body.iter().map(|&byte| if byte.is_ascii() { byte.into() } else { '\u{fffd}' }).collect()
        }
    };
    Ok(request)
}

fn response(request: &Request, status: &str, kind: &str, body: &[u8]) -> io::Result<Vec<u8>> {
    let connection = if request.keep_alive { "keep-alive" } else { "close" };
    let head = format!("HTTP/1.1 {status} \r\nContent-Type: {kind}\r\nConnection: {connection}\r\n");
    if !request.gzip || kind.starts_with("image") {
        return Ok([format!("{head}Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }
    let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(body)?;
    let body = encoder.finish()?;
    let head =
        format!("{head}Content-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n{:x}\r\n", body.len());
    Ok([head.as_bytes(), &body, b"\r\n0\r\n\r\n"].concat())
}

pub(super) fn serve(android: &Android, process: &Arc<Process>, mut stream: &TcpStream) -> io::Result<()> {
    let _tracked = process.connections.track(stream)?;
    stream.set_read_timeout(Some(IDLE_LIMIT))?;
    let mut reader = BufReader::new(stream);
    loop {
        let request = read_request(&mut reader)?;
        if process.is_dead() || process.is_old && request.body.len() >= BODY_IN_FILE {
            return Ok(());
        }
        let reply = |status, kind, body: &[u8]| response(&request, status, kind, body);
        let reply = match request.path.split('?').next().unwrap_or_default() {
            "/ping" => reply("200 OK", "text/html", b"pong"),
            "/stop" => {
                // Its main thread ends, but another keeps the process alive, and it still holds the phone.
                lock(&process.state).listening = false;
                process.connections.cut();
                return Ok(());
            }
            "/screenshot/0" => {
                let frame = android.device.phone().frame();
                reply("200 OK", "image/png", &draw::png(&frame))
            }
            "/jsonrpc/0" if request.method != "POST" || request.body.trim().is_empty() => {
                reply("500 Internal Server Error", "text/plain", b"Invalid http post data!")
            }
            "/jsonrpc/0" => match call(android, process, &request.body) {
                Some(answer) => reply("200 OK", "application/json", answer.as_bytes()),
                None => return Ok(()),
            },
            _ => reply("404 Not Found", "text/plain", b"Not Found!!!"),
        };
        stream.write_all(&reply?)?;
        if !request.keep_alive {
            return Ok(());
        }
    }
}

/// The answer to a call, or `None` if the process dies without giving one.
fn call(android: &Android, process: &Arc<Process>, body: &str) -> Option<String> {
    let (fault, device) = (lock(&process.state).fault, &android.device);
    if fault == Some(Fault::AgentHangs) {
        device.wait_for(Duration::MAX, |_| process.is_dead());
        return None;
    }
    let inputs = || device.phone().stats.inputs;
    let before = (fault == Some(Fault::LostReply)).then(inputs);
    let answer = rpc::answer(android, process, body);
    if before.is_some_and(|before| inputs() > before) {
        android.end_agent(process);
    }
    if process.is_dead() { None } else { Some(answer) }
}

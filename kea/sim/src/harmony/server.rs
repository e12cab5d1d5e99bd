//! The hdc server, as its clients see it: a handshake, then one command for each connection.

use std::io;
use std::net::TcpStream;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::VERSION;
use super::files::app_report;
use super::system::{System, TcpSession};
use super::wire::{self, say};
use crate::device::Device;
use crate::net::{Connections, Listener, lock};
use crate::{Fault, Link, Quirk};

const NO_KEY: &str = "[Fail]ExecuteCommand need connect-key? please confirm a device by help info";
const BAD_KEY: &str = "[Fail]Not match target founded, check connect-key please";
const GONE: &str = "[Fail][E001005] Device not found or connected";
const UNAUTHORIZED: &str = "[Fail][E000002]:The device unauthorized.\r\n\
    This server's public key is not set.\r\n\
    Please check for a confirmation dialog on your device.\r\n\
    Otherwise try 'hdc kill' if that seems wrong.";
const UNKNOWN: &str = "[Fail]Unknown command...\n";
const CONNECTING: &str = "[Fail][E000004]:The communication channel is being established.\r\n\
    Please wait for several seconds and try again.";
const COMMANDS_DURING_HANDSHAKE: u32 = 3;
/// The little-endian command code before the server's version.
const CHECK_SERVER: [u8; 2] = [13, 0];
const DEVICE_COMMANDS: [&str; 6] = ["shell", "hilog", "file", "install", "uninstall", "target"];

struct Server {
    phones: Vec<Arc<System>>,
    connections: Connections,
    away_until: Arc<Mutex<Option<Instant>>>,
    last_channel: AtomicU32,
}

/// Serves hdc's protocol for these phones. Port 0 is any free port.
pub(crate) fn serve(devices: &[Arc<Device>], port: u16) -> io::Result<Listener> {
    let mut phones: Vec<_> = devices.iter().map(System::start).collect();
    phones.sort_by(|a, b| a.device.serial.cmp(&b.device.serial));
    let (connections, away_until, last_channel) = Default::default();
    let server = Server { phones, connections, away_until, last_channel };
    for device in devices {
        let (connections, away_until) = (server.connections.clone(), server.away_until.clone());
        let on_tcp: Vec<_> = server.phones.iter().filter(|phone| phone.is_on_tcp()).cloned().collect();
        let outage = device.outage();
        device.on_fault(move |fault| {
            if fault == Fault::ServerRestart {
                *lock(&away_until) = Some(Instant::now() + outage);
                on_tcp.iter().for_each(|phone| phone.state().tcp_session = TcpSession::Forgotten);
                connections.cut();
            }
        });
    }
    Listener::spawn(port, move |stream| server.converse(stream))
}

/// How hdc lists a phone. One that was pulled out stays on the list, as offline.
fn listed_link(system: &System) -> Link {
    let session = system.state().tcp_session;
    let phone = system.device.phone();
    match phone.link() {
        _ if session == TcpSession::Broken => Link::Offline,
        _ if session == TcpSession::Forgotten => Link::Unplugged,
        Link::Unplugged if phone.faults.contains(&Fault::Unplug) => Link::Offline,
        link => link,
    }
}

impl Server {
    fn converse(&self, mut stream: TcpStream) -> io::Result<()> {
        let _tracked = self.connections.track(&stream)?;
        if lock(&self.away_until).is_some_and(|until| Instant::now() < until) {
            return Ok(());
        }
        let channel = self.last_channel.fetch_add(1, Ordering::Relaxed) + 1;
        wire::write_frame(&mut stream, &wire::handshake(&channel.to_be_bytes()))?;
        let Some(key) = wire::read_frame(&mut stream)?.and_then(|frame| wire::connect_key(&frame)) else {
            return Ok(());
        };
        let phone = match self.bind(&key) {
            Ok(phone) => phone,
            Err(refusal) => return refuse(stream, refusal),
        };
        let _bound = phone.map(|phone| phone.connections.track(&stream)).transpose()?;
        let Some(command) = wire::read_frame(&mut stream)?.map(|frame| wire::c_string(&frame)) else {
            return Ok(());
        };
        let asked = self.phones.iter().filter(|other| phone.is_none_or(|phone| Arc::ptr_eq(phone, other)));
        asked.for_each(|phone| phone.device.count(|stats| stats.hdc_round_trips += 1));
        match phone.map(|phone| (phone, listed_link(phone))) {
            None => self.answer(&command, stream),
            Some((phone, Link::Online)) if phone.is_shaking_hands() => refuse(stream, CONNECTING),
            Some((phone, Link::Online)) => phone.answer(&command, stream),
            Some((_, Link::Unauthorized)) => refuse(stream, UNAUTHORIZED),
            Some(_) => refuse(stream, GONE),
        }
    }

    /// The phone that a key names. An empty key names none, as does `any` unless there is just one.
    fn bind(&self, key: &str) -> Result<Option<&Arc<System>>, &'static str> {
        let connected =
            |phone: &&Arc<System>| matches!(listed_link(phone), Link::Online | Link::Unauthorized);
        let listed = |phone: &&Arc<System>| listed_link(phone) != Link::Unplugged;
        match key {
            "" => Ok(None),
            "any" => Ok(match self.phones.iter().filter(connected).collect::<Vec<_>>()[..] {
                [only] => Some(only),
                _ => None,
            }),
            key => {
                let phone = self.phones.iter().filter(listed).find(|phone| phone.device.serial == key);
                Some(phone.ok_or(BAD_KEY)?).filter(connected).map(Some).ok_or(GONE)
            }
        }
    }

    /// Answers a connection that is bound to no phone.
    fn answer(&self, command: &str, mut stream: TcpStream) -> io::Result<()> {
        match command.split_whitespace().collect::<Vec<_>>()[..] {
            ["list", "targets", ref options @ ..] => say(&mut stream, &self.targets(options == ["-v"])),
            ["checkserver"] => wire::write_frame(&mut stream, &[&CHECK_SERVER, VERSION.as_bytes()].concat()),
            ["tconn", key] => say(&mut stream, self.connect(key)),
            ["tconn", key, "-remove"] => {
                self.on_tcp(key).into_iter().for_each(|phone| phone.state().tcp_session = TcpSession::Broken);
                Ok(())
            }
            ["version"] => say(&mut stream, VERSION),
            ["fport", "ls"] => say(&mut stream, "[Empty]"),
            [first, ..] if DEVICE_COMMANDS.contains(&first) => refuse(stream, NO_KEY),
            _ => say(&mut stream, UNKNOWN),
        }
    }

    fn on_tcp(&self, key: &str) -> Option<&Arc<System>> {
        self.phones.iter().find(|phone| phone.is_on_tcp() && phone.device.serial == key)
    }

    /// The key is only a name here. Nothing connects to that address.
    fn connect(&self, key: &str) -> &'static str {
        let is_up =
            |phone: &&Arc<System>| matches!(phone.device.phone().link(), Link::Online | Link::Unauthorized);
        let Some(phone) = self.on_tcp(key).filter(is_up) else { return "[Fail]Connect failed" };
        match std::mem::take(&mut phone.state().tcp_session) {
            TcpSession::Open => "[Info]Target is connected, repeat operation",
            _ => "Connect OK",
        }
    }

    fn targets(&self, verbose: bool) -> String {
        let line = |phone: &Arc<System>| {
            let key = &phone.device.serial;
            let kind = if phone.is_on_tcp() { "TCP" } else { "USB" };
            Some(match (listed_link(phone), verbose) {
                (Link::Online, false) => format!("{key}\n"),
                (Link::Unauthorized, false) => format!("{key}\tUnauthorized\n"),
                (Link::Online, true) => format!("{key}\t\t{kind}\tConnected\tlocalhost\n"),
                (Link::Unauthorized, true) => format!("{key}\t\t{kind}\tUnauthorized\tlocalhost\n"),
                (Link::Offline, true) => format!("{key}\t\t{kind}\tOffline\tlocalhost\n"),
                _ => return None,
            })
        };
        let list: String = self.phones.iter().filter_map(line).collect();
        if list.is_empty() { "[Empty]".into() } else { list }
    }
}

/// Says why, and closes. What the client still sends is read, or a reset could discard the reason.
fn refuse(mut stream: TcpStream, reason: &str) -> io::Result<()> {
    say(&mut stream, reason)?;
    stream.shutdown(std::net::Shutdown::Write)?;
    io::copy(&mut stream, &mut io::sink()).map(drop)
}

/// The phone trims a shell command, and drops a pair of double quotes around the whole of it.
fn unquote(line: &str) -> &str {
    let line = line.trim();
    line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(line)
}

impl System {
    fn is_shaking_hands(&self) -> bool {
        let refused = &mut self.state().early_commands;
        let is_early = self.device.spec.has(Quirk::LateHandshake) && *refused < COMMANDS_DURING_HANDSHAKE;
        *refused += u32::from(is_early);
        is_early
    }

    /// Answers a connection that is bound to this phone.
    fn answer(self: &Arc<Self>, command: &str, mut stream: TcpStream) -> io::Result<()> {
        let (verb, rest) = command.split_once(' ').unwrap_or((command, ""));
        match (verb, rest) {
            ("uninstall", _) => {
                let result = self.uninstall(rest.rsplit(' ').next().unwrap_or(rest));
                say(&mut stream, &app_report("uninstall", "", &result))
            }
            ("shell", "") if command == verb => self.shell(None, stream),
            ("shell", _) if rest.starts_with('-') => {
                let option = rest.split(' ').next().unwrap_or(rest);
                say(&mut stream, &format!("[Fail][E003003] Unsupport shell option: {option}"))
            }
            ("shell", line) => self.shell(Some(unquote(line)), stream),
            // This form ignores filters.
            ("hilog", _) => self.shell(Some("hilog"), stream),
            ("target", "boot") => {
                self.device.inject(Fault::Reboot);
                Ok(())
            }
            ("install" | "file", _) => self.move_file(verb, rest, stream),
            // The server's own commands need a connection that is bound to no phone.
            ("list" | "checkserver", _) => {
                say(&mut stream, "[Fail][E002106] Failed to communicate with daemon")
            }
            _ => say(&mut stream, UNKNOWN),
        }
    }
}

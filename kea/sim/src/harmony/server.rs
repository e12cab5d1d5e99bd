//! The hdc server, as its clients see it: a handshake, then one command for each connection.

use std::io;
use std::net::TcpStream;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::system::System;
use super::wire::{self, Parcel, say};
use super::{VERSION, fault_log};
use crate::device::Device;
use crate::net::{Connections, Listener, lock};
use crate::phone::canonical;
use crate::{Fault, Link};

const NO_KEY: &str = "[Fail]ExecuteCommand need connect-key? please confirm a device by help info";
const BAD_KEY: &str = "[Fail]Not match target founded, check connect-key please";
const GONE: &str = "[Fail][E001005] Device not found or connected";
const UNAUTHORIZED: &str = "[Fail][E000002]:The device unauthorized.\r\n\
    This server's public key is not set.\r\n\
    Please check for a confirmation dialog on your device.\r\n\
    Otherwise try 'hdc kill' if that seems wrong.";
const UNKNOWN: &str = "[Fail]Unknown command...\n";
const NEEDS_PROGRAM: &str = "[Fail]The simulator moves files only for its own hdc program";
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
        let outage = device.outage();
        device.on_fault(move |fault| {
            if fault == Fault::ServerRestart {
                *lock(&away_until) = Some(Instant::now() + outage);
                connections.cut();
            }
        });
    }
    Listener::spawn(port, move |stream| server.converse(stream))
}

/// How hdc lists a phone. One that was pulled out stays on the list, as offline.
fn listed_link(system: &System) -> Link {
    let phone = system.device.phone();
    match phone.link() {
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
            ["version"] => say(&mut stream, VERSION),
            ["fport", "ls"] => say(&mut stream, "[Empty]"),
            [first, ..] if DEVICE_COMMANDS.contains(&first) => refuse(stream, NO_KEY),
            _ => say(&mut stream, UNKNOWN),
        }
    }

    fn targets(&self, verbose: bool) -> String {
        let line = |phone: &Arc<System>| {
            let key = &phone.device.serial;
            let kind = if key.contains(':') { "TCP" } else { "USB" };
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

/// What `bm` said, on one line. Even a refusal is `[Info]`, and finishes.
fn app_report(action: &str, path: &str, result: &str) -> String {
    format!("[Info]App {action} path:{path} msg:{} \r\nAppMod finish", result.replace('\n', " "))
}

impl System {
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
            ("install", "remote") => self.receive(stream, |package| {
                app_report("install", package.name, &self.install(package.contents))
            }),
            ("file", _) => match (rest.strip_prefix("send remote "), rest.strip_prefix("recv remote ")) {
                (Some(path), _) => self.receive(stream, |file| self.store(path, file)),
                (_, Some(path)) => self.hand_over(path, stream),
                _ => say(&mut stream, NEEDS_PROGRAM),
            },
            ("install", _) => say(&mut stream, NEEDS_PROGRAM),
            // The server's own commands need a connection that is bound to no phone.
            ("list" | "checkserver", _) => {
                say(&mut stream, "[Fail][E002106] Failed to communicate with daemon")
            }
            _ => say(&mut stream, UNKNOWN),
        }
    }

    fn receive(&self, mut stream: TcpStream, take: impl FnOnce(Parcel) -> String) -> io::Result<()> {
        let frame = wire::read_frame(&mut stream)?.unwrap_or_default();
        say(&mut stream, &Parcel::unpack(&frame).map_or(NEEDS_PROGRAM.into(), take))
    }

    fn store(&self, path: &str, file: Parcel) -> String {
        let path = if self.device.phone().files.is_folder(path) {
            format!("{path}/{}", file.name.rsplit('/').next().unwrap_or_default())
        } else {
            path.into()
        };
        match self.write_file(&path, file.contents) {
            Ok(()) => wire::transfer_finished(file.contents.len()),
            Err(cause) => format!("[Fail]Error opening file: {}, path:{path}", cause.to_lowercase()),
        }
    }

    fn hand_over(&self, path: &str, mut stream: TcpStream) -> io::Result<()> {
        let report = canonical(path)
            .strip_prefix(fault_log::FOLDER)
            .and_then(|name| self.logs.reports().into_iter().find(|report| report.file_name == name));
        let file = report.map(|report| report.text.into()).or_else(|| self.device.phone().files.read(path));
        match file {
            Some(contents) => {
                wire::write_frame(&mut stream, &Parcel { name: path, contents: &contents }.pack())
            }
            None => {
                say(&mut stream, &format!("[Fail]Error opening file: no such file or directory, path:{path}"))
            }
        }
    }
}

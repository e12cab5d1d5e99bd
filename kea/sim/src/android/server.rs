//! The adb server's protocol, as clients on the host speak it.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::{Android, MODEL, PRODUCT, services};
use crate::net::{Connections, Listener, lock};
use crate::{Fault, Link};

const UNAUTHORIZED: &str = "device unauthorized.\nThis adb server's $ADB_VENDOR_KEYS is not set\n\
    Try 'adb kill-server' if that seems wrong.\nOtherwise check for a confirmation dialog on your device.";
/// How often a client that waits for a change of state is checked for having gone.
const WATCH: Duration = Duration::from_millis(50);

struct Server {
    phones: Vec<Arc<Android>>,
    /// By local port: the phone's serial, and the service.
    forwards: Mutex<BTreeMap<u16, (String, String, Listener)>>,
    away_until: Mutex<Option<Instant>>,
}

/// Which phone a request is for.
#[derive(Clone, Copy)]
enum Choice<'a> {
    Any,
    Serial(&'a str),
    Id(&'a str),
}

pub(super) fn spawn(phones: Vec<Arc<Android>>, port: u16) -> io::Result<Listener> {
    let server = Arc::new(Server { phones, forwards: Mutex::default(), away_until: Mutex::default() });
    let serving = server.clone();
    let listener = Listener::spawn(port, move |stream| serving.serve(stream))?;
    for phone in &server.phones {
        let (server, clients, phone) = (server.clone(), listener.connections(), phone.clone());
        phone.device.clone().on_fault(move |fault| server.suffer(fault, &phone, &clients));
    }
    Ok(listener)
}

pub(super) fn read_message(stream: &mut impl Read) -> io::Result<String> {
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    let length = str::from_utf8(&length).ok().and_then(|hex| usize::from_str_radix(hex, 16).ok());
    let mut text = vec![0; length.ok_or(io::ErrorKind::InvalidData)?];
    stream.read_exact(&mut text)?;
    Ok(String::from_utf8_lossy(&text).trim_end_matches('\0').into())
}

pub(super) fn framed(text: &str) -> String {
    format!("{:04x}{text}", text.len())
}

fn state(link: Link) -> &'static str {
    match link {
        Link::Online => "device",
        Link::Offline => "offline",
        Link::Unauthorized => "unauthorized",
        Link::Unplugged => "",
    }
}

/// Waits a moment. An error means that the client has gone.
fn pause(stream: &TcpStream) -> io::Result<()> {
    stream.set_read_timeout(Some(WATCH))?;
    match stream.peek(&mut [0]) {
        Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut) => Ok(()),
        _ => Err(io::ErrorKind::UnexpectedEof.into()),
    }
}

impl Server {
    fn suffer(&self, fault: Fault, phone: &Android, clients: &Connections) {
        if fault == Fault::ServerRestart {
            *lock(&self.away_until) = Some(Instant::now() + phone.device.outage());
            clients.cut();
            lock(&self.forwards).clear();
        } else if matches!(fault, Fault::Offline | Fault::Unplug | Fault::Reboot) {
            lock(&self.forwards).retain(|_, (serial, ..)| *serial != phone.device.serial);
        }
    }

    /// Each phone that is plugged in, with its transport id.
    fn listed(&self) -> impl Iterator<Item = (u64, &Arc<Android>, Link)> {
        let phones = (1..).zip(&self.phones).map(|(id, phone)| (id, phone, phone.device.phone().link()));
        phones.filter(|(.., link)| *link != Link::Unplugged)
    }

    fn list(&self, long: bool) -> String {
        let row = |(id, phone, link): (u64, &Arc<Android>, Link)| {
            let (serial, state, model) = (&phone.device.serial, state(link), MODEL.replace(' ', "_"));
            match (long, link) {
                (false, _) => format!("{serial}\t{state}\n"),
                (true, Link::Online) => format!(
                    "{serial:<22} {state} usb:1-{id} product:{PRODUCT} model:{model} device:{PRODUCT} transport_id:{id}\n"
                ),
                (true, _) => format!("{serial:<22} {state} usb:1-{id} transport_id:{id}\n"),
            }
        };
        self.listed().map(row).collect()
    }

    fn choose(&self, choice: Choice) -> Result<(u64, &Arc<Android>), String> {
        let mut found = self.listed().filter(|(id, phone, _)| match choice {
            Choice::Any => true,
            Choice::Serial(serial) => phone.device.serial == serial,
            Choice::Id(wanted) => id.to_string() == wanted,
        });
        Err(match (found.next(), found.next(), choice) {
            (Some((id, phone, Link::Online)), None, _) => return Ok((id, phone)),
            (Some((.., Link::Unauthorized)), None, _) => UNAUTHORIZED.into(),
            (Some(_), None, _) => "device offline".into(),
            (Some(_), Some(_), _) => "more than one device/emulator".into(),
            (None, _, Choice::Any) => "no devices/emulators found".into(),
            (None, _, Choice::Serial(serial)) => format!("device '{serial}' not found"),
            (None, _, Choice::Id(id)) => format!("no device with transport id '{id}'"),
        })
    }

    /// Parts a request into its phone and its command. A serial may hold colons.
    fn address<'a>(&self, request: &'a str) -> Option<(Choice<'a>, &'a str)> {
        Some(match request.split_once(':')? {
            ("host" | "host-usb" | "host-local", command) => (Choice::Any, command),
            ("host-transport-id", rest) => {
                rest.split_once(':').map(|(id, command)| (Choice::Id(id), command))?
            }
            ("host-serial", rest) => {
                let mut serials = self.phones.iter().map(|phone| &phone.device.serial);
                let known = serials
                    .find(|serial| rest.strip_prefix(*serial).is_some_and(|rest| rest.starts_with(':')));
                let end = known.map(String::len).or(rest.find(':'))?;
                (Choice::Serial(&rest[..end]), &rest[end + 1..])
            }
            _ => return None,
        })
    }

    fn serve(&self, mut stream: TcpStream) -> io::Result<()> {
        if lock(&self.away_until).is_some_and(|until| Instant::now() < until) {
            return Ok(());
        }
        let mut chosen: Option<&Arc<Android>> = None;
        let reply = loop {
            let request = read_message(&mut stream)?;
            let Some((choice, command)) = self.address(&request) else {
                let Some(phone) = chosen else { break Err("device offline (no transport)".into()) };
                let Some(service) = services::open(phone, &request) else { break Err("closed".into()) };
                stream.write_all(b"OKAY")?;
                return service.run(phone, stream);
            };
            let switch = match command.split_once(':').unwrap_or((command, "")) {
                ("transport", serial) => Choice::Serial(serial),
                ("transport-id", id) => Choice::Id(id),
                ("tport", which) => which.strip_prefix("serial:").map_or(Choice::Any, Choice::Serial),
                ("transport-any" | "transport-usb", _) => Choice::Any,
                _ => {
                    let choice = chosen.map_or(choice, |phone| Choice::Serial(&phone.device.serial));
                    break self.answer(choice, command, &mut stream)?;
                }
            };
            match self.choose(switch) {
                Ok((id, phone)) => {
                    let id = if command.starts_with("tport") { &id.to_le_bytes()[..] } else { &[] };
                    stream.write_all(&[b"OKAY", id].concat())?;
                    chosen = Some(phone);
                }
                Err(cause) => break Err(cause),
            }
        };
        let reply = reply.unwrap_or_else(|cause| format!("FAIL{}", framed(&cause)));
        stream.write_all(reply.as_bytes())
    }

    /// The whole reply to a request that the server answers itself, or the cause of its failure.
    fn answer(
        &self,
        choice: Choice,
        command: &str,
        stream: &mut TcpStream,
    ) -> io::Result<Result<String, String>> {
        let text = |text: &str| format!("OKAY{}", framed(text));
        let phone = || self.choose(choice).map(|(_, phone)| phone);
        Ok(match command.split_once(':').unwrap_or((command, "")) {
            ("version", _) => Ok(text("0029")),
            ("devices" | "devices-l", _) => Ok(text(&self.list(command == "devices-l"))),
            ("host-features", _) => Ok(text("shell_v2,cmd")),
            ("features", _) => phone().map(|phone| text(phone.features())),
            ("get-state", _) => phone().map(|_| text("device")),
            ("get-serialno", _) => phone().map(|phone| text(&phone.device.serial)),
            ("kill", _) => Ok("OKAY".into()),
            ("reconnect" | "reconnect-offline", _) => Ok(text("")),
            ("connect", address) => {
                Ok(text(&format!("failed to connect to '{address}': Connection refused")))
            }
            ("track-devices" | "track-devices-l", _) => {
                stream.write_all(b"OKAY")?;
                let mut told = None;
                loop {
                    let list = self.list(command.ends_with("-l"));
                    if told.as_ref() != Some(&list) {
                        stream.write_all(framed(told.insert(list)).as_bytes())?;
                    }
                    pause(stream)?;
                }
            }
            (wait, _) if wait.starts_with("wait-for-") => {
                stream.write_all(b"OKAY")?;
                while phone().is_ok() == wait.ends_with("disconnect") {
                    pause(stream)?;
                }
                Ok("OKAY".into())
            }
            ("list-forward", _) => {
                let forwards = lock(&self.forwards);
                let rows = forwards
                    .iter()
                    .map(|(port, (serial, service, _))| format!("{serial} tcp:{port} {service}\n"));
                Ok(text(&rows.collect::<String>()))
            }
            ("forward", ends) => phone().and_then(|phone| self.forward(phone, ends)),
            ("killforward-all", _) => {
                lock(&self.forwards).clear();
                Ok("OKAYOKAY".into())
            }
            ("killforward", local) => {
                let removed = tcp_port(local).and_then(|port| lock(&self.forwards).remove(&port));
                removed.map(|_| "OKAYOKAY".into()).ok_or(format!("listener '{local}' not found"))
            }
            _ => Err("unknown host service".into()),
        })
    }

    fn forward(&self, phone: &Arc<Android>, ends: &str) -> Result<String, String> {
        let rebind = ends.strip_prefix("norebind:");
        let parts = rebind
            .unwrap_or(ends)
            .split_once(';')
            .and_then(|(local, remote)| Some((tcp_port(local)?, remote)));
        let (port, remote) = parts.ok_or(format!("bad forward: {ends}"))?;
        let mut forwards = lock(&self.forwards);
        if rebind.is_some() && forwards.contains_key(&port) {
            return Err("cannot rebind existing socket".into());
        }
        forwards.remove(&port);
        let (target, service) = (phone.clone(), remote.to_owned());
        // As with adb, the local port accepts even when nothing listens on the phone, and then closes.
        let listener = Listener::spawn(port, move |stream| match services::open(&target, &service) {
            Some(service) => service.run(&target, stream),
            None => stream.shutdown(Shutdown::Both),
        });
        let listener = listener.map_err(|_| "cannot bind listener: Address already in use")?;
        let bound = listener.addr().port();
        forwards.insert(bound, (phone.device.serial.clone(), remote.into(), listener));
        Ok(format!("OKAYOKAY{}", framed(&bound.to_string())))
    }
}

fn tcp_port(end: &str) -> Option<u16> {
    end.strip_prefix("tcp:")?.parse().ok()
}

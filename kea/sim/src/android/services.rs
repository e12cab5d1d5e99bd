//! What adbd offers on a stream.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use super::{Android, agent, sync};
use crate::net::lock;
use crate::shell::{Io, SIGHUP, SIGINT, Shell, Sink};
use crate::{Fault, Link};

/// The kinds of packet in version 2 of the shell protocol.
pub(super) const STDIN: u8 = 0;
pub(super) const STDOUT: u8 = 1;
pub(super) const STDERR: u8 = 2;
pub(super) const EXIT: u8 = 3;
pub(super) const CLOSE_STDIN: u8 = 4;
const MAX_PACKET: usize = 1024 * 1024;
const MAX_OUTPUT_PACKET: usize = 32 * 1024;

pub(super) enum Service {
    Shell { line: String, packets: bool, terminal: bool },
    Sync,
    Agent(Arc<agent::Process>),
    Reboot,
    Say(&'static str),
}

/// The service that a request names, or `None` if the phone would refuse it.
pub(super) fn open(android: &Android, request: &str) -> Option<Service> {
    let (name, argument) = request.split_once(':')?;
    let mut options = name.split(',');
    if android.device.phone().link() != Link::Online {
        return None;
    }
    Some(match options.next()? {
        // Before Android 7 the shell has no options, and is always a terminal.
        "shell" if android.api < 24 && name != "shell" => return None,
        "shell" => {
            let has = |option| options.clone().any(|given| given == option);
            let terminal = android.api < 24 || has("pty") || argument.is_empty() && !has("raw");
            Service::Shell { line: argument.into(), packets: has("v2"), terminal }
        }
        "exec" => Service::Shell { line: argument.into(), packets: false, terminal: false },
        "sync" => Service::Sync,
        "tcp" | "localabstract" => Service::Agent(android.agent_on(request)?),
        "reboot" => Service::Reboot,
        "root" => Service::Say("adbd cannot run as root in production builds\n"),
        _ => return None,
    })
}

impl Service {
    pub fn run(self, android: &Arc<Android>, mut stream: TcpStream) -> io::Result<()> {
        let _tracked = android.streams.track(&stream)?;
        let result = match self {
            Self::Shell { line, packets, terminal } => shell(android, &stream, &line, packets, terminal),
            Self::Sync => sync::serve(android, &stream),
            Self::Agent(process) => agent::serve(android, &process, &stream),
            Self::Reboot => {
                android.device.inject(Fault::Reboot);
                Ok(())
            }
            Self::Say(text) => stream.write_all(text.as_bytes()),
        };
        let _ = stream.shutdown(Shutdown::Both);
        result
    }
}

pub(super) fn packet(kind: u8, bytes: &[u8]) -> Vec<u8> {
    [&[kind], &(bytes.len() as u32).to_le_bytes()[..], bytes].concat()
}

pub(super) fn read_packet(mut stream: &TcpStream) -> io::Result<(u8, Vec<u8>)> {
    let mut header = [0; 5];
    stream.read_exact(&mut header)?;
    let [kind, length @ ..] = header;
    let length = u32::from_le_bytes(length) as usize;
    if length > MAX_PACKET {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut bytes = vec![0; length];
    stream.read_exact(&mut bytes)?;
    Ok((kind, bytes))
}

fn shell(
    android: &Arc<Android>,
    stream: &TcpStream,
    line: &str,
    packets: bool,
    terminal: bool,
) -> io::Result<()> {
    let writer = Arc::new(Mutex::new(stream.try_clone()?));
    let sink = |kind: u8| -> Sink {
        let writer = writer.clone();
        Arc::new(move |bytes| {
            let cooked =
                terminal.then(|| bytes.split(|byte| *byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]));
            let bytes = cooked.as_deref().unwrap_or(bytes);
            let framed = packets.then(|| {
                bytes.chunks(MAX_OUTPUT_PACKET).map(|part| packet(kind, part)).collect::<Vec<_>>().concat()
            });
            lock(&writer).write_all(framed.as_deref().unwrap_or(bytes)).is_ok()
        })
    };
    let mut io = Io::new(&android.device, sink(STDOUT), sink(if terminal { STDOUT } else { STDERR }));
    io.terminal = terminal;
    let (input, reader) = (io.clone(), stream.try_clone()?);
    let done = Arc::new(Mutex::new(false));
    let finished = done.clone();
    thread::Builder::new().spawn(move || {
        let _ = feed(&input, &reader, packets);
        // adb has no half-closed streams: the end of the input is the end of the session.
        if !*lock(&finished) {
            input.kill(SIGHUP);
        }
        input.stdin.close();
    })?;
    let status = Shell::new(android.clone(), io).run(line);
    *lock(&done) = true;
    if packets { lock(&writer).write_all(&packet(EXIT, &[status as u8])) } else { Ok(()) }
}

/// Passes what the client sends to the shell, until the client goes.
fn feed(io: &Io, mut stream: &TcpStream, packets: bool) -> io::Result<()> {
    let mut buffer = vec![0; if packets { 0 } else { 64 * 1024 }];
    loop {
        match if packets {
            read_packet(stream)?
        } else {
            (STDIN, stream.read(&mut buffer).map(|n| buffer[..n].to_vec())?)
        } {
            (STDIN, bytes) if bytes.is_empty() && !packets => return Ok(()),
            (STDIN, bytes) if io.terminal => type_on_terminal(io, &bytes),
            (STDIN, bytes) => drop(io.stdin.write(&bytes)),
            (CLOSE_STDIN, _) if !io.terminal => io.stdin.close(),
            _ => {}
        }
    }
}

/// What a terminal does with keys: it echoes them, and acts on Ctrl-C and Ctrl-D.
fn type_on_terminal(io: &Io, bytes: &[u8]) {
    for part in bytes.split_inclusive(|byte| matches!(byte, 3 | 4)) {
        let text = part.iter().filter(|byte| !matches!(byte, 3 | 4));
        let text: Vec<_> = text.map(|byte| if *byte == b'\r' { b'\n' } else { *byte }).collect();
        io.print(&text);
        io.stdin.write(&text);
        match part.last() {
            Some(3) => {
                io.print("^C\n");
                io.kill(SIGINT);
            }
            Some(4) => io.stdin.close(),
            _ => {}
        }
    }
}

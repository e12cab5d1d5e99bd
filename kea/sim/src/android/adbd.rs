//! adbd's wire protocol, as a real adb server speaks it after `adb connect`.

use std::collections::HashMap;
use std::io::{self, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;

use super::{Android, MODEL, PRODUCT, services};
use crate::Link;
use crate::net::lock;

const VERSION: u32 = 0x0100_0000;
/// The version from which packets carry no checksum.
const UNCHECKED_VERSION: u32 = 0x0100_0001;
const MAX_PAYLOAD: usize = 1024 * 1024;

#[derive(Clone)]
struct Wire {
    socket: Arc<Mutex<TcpStream>>,
    checksums: bool,
    max_payload: usize,
}

impl Wire {
    fn send(&self, command: &[u8; 4], first: u32, second: u32, payload: &[u8]) -> io::Result<()> {
        let command = u32::from_le_bytes(*command);
        let sum = if self.checksums { payload.iter().map(|byte| u32::from(*byte)).sum() } else { 0 };
        let header = [command, first, second, payload.len() as u32, sum, !command].map(u32::to_le_bytes);
        lock(&self.socket).write_all(&[header.as_flattened(), payload].concat())
    }
}

/// The daemon's end of a stream. Dropping it closes the stream.
struct Stream {
    socket: UnixStream,
    /// Each `OKAY` lets one more packet go to the host.
    acknowledged: Sender<()>,
}

impl Drop for Stream {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
    }
}

pub(super) fn serve(android: &Arc<Android>, socket: TcpStream) -> io::Result<()> {
    let _tracked = android.streams.track(&socket)?;
    let mut reader = BufReader::new(socket.try_clone()?);
    let mut wire = Wire { socket: Arc::new(Mutex::new(socket)), checksums: true, max_payload: 4096 };
    let (mut streams, mut last_id, mut online) = (HashMap::<u32, Stream>::new(), 0, false);
    loop {
        let mut header = [[0; 4]; 6];
        reader.read_exact(header.as_flattened_mut())?;
        let [command, theirs, ours, length, _, magic] = header.map(u32::from_le_bytes);
        if magic != !command || length as usize > MAX_PAYLOAD {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let mut payload = vec![0; length as usize];
        reader.read_exact(&mut payload)?;
        match &header[0] {
            b"CNXN" => online = greet(android, &mut wire, theirs, ours as usize)?,
            // An unknown key: the host offers another signature and then its public key, in vain.
            b"AUTH" if theirs == 2 => wire.send(b"AUTH", 1, 0, &[7; 20])?,
            b"OPEN" if online => {
                let request = String::from_utf8_lossy(&payload);
                let Some(service) = services::open(android, request.trim_end_matches('\0')) else {
                    wire.send(b"CLSE", 0, theirs, &[])?;
                    continue;
                };
                last_id += 1;
                wire.send(b"OKAY", last_id, theirs, &[])?;
                streams.insert(last_id, start(android, service, &wire, (last_id, theirs))?);
            }
            b"WRTE" => {
                if let Some(stream) = streams.get_mut(&ours) {
                    let _ = stream.socket.write_all(&payload);
                    wire.send(b"OKAY", ours, theirs, &[])?;
                }
            }
            b"OKAY" => drop(streams.get(&ours).map(|stream| stream.acknowledged.send(()))),
            b"CLSE" => drop(streams.remove(&ours)),
            _ => {}
        }
    }
}

/// Answers the host's greeting. True if the phone is now online.
fn greet(android: &Android, wire: &mut Wire, version: u32, max_payload: usize) -> io::Result<bool> {
    let link = android.device.phone().link();
    let (own_version, own_payload) = match android.api {
        ..=23 => (VERSION, 4096),
        24..=27 => (VERSION, 256 * 1024),
        _ => (UNCHECKED_VERSION, MAX_PAYLOAD),
    };
    match link {
        Link::Online => {
            let features = android.features();
            let banner = format!(
                "device::ro.product.name={PRODUCT};ro.product.model={MODEL};ro.product.device={PRODUCT};features={features}"
            );
            wire.send(b"CNXN", own_version, own_payload as u32, banner.as_bytes())?;
        }
        Link::Unauthorized => wire.send(b"AUTH", 1, 0, &[7; 20])?,
        Link::Offline | Link::Unplugged => return Err(io::ErrorKind::NotConnected.into()),
    }
    wire.checksums = version.min(own_version) < UNCHECKED_VERSION;
    wire.max_payload = max_payload.clamp(1, own_payload.min(256 * 1024));
    Ok(link == Link::Online)
}

fn start(
    android: &Arc<Android>,
    service: services::Service,
    wire: &Wire,
    ids: (u32, u32),
) -> io::Result<Stream> {
    let (ours, theirs) = UnixStream::pair()?;
    let (acknowledged, acknowledgements) = mpsc::channel();
    let (android, wire, output) = (android.clone(), wire.clone(), ours.try_clone()?);
    thread::Builder::new().spawn(move || {
        // Services only read, write and shut down, which works alike on any stream socket.
        service.run(&android, TcpStream::from(OwnedFd::from(theirs)))
    })?;
    thread::Builder::new().spawn(move || {
        let _ = pump(output, &wire, ids, &acknowledgements);
        wire.send(b"CLSE", ids.0, ids.1, &[])
    })?;
    Ok(Stream { socket: ours, acknowledged })
}

/// Sends a service's output to the host, one acknowledged packet at a time.
fn pump(
    mut output: UnixStream,
    wire: &Wire,
    ids: (u32, u32),
    acknowledgements: &Receiver<()>,
) -> io::Result<()> {
    let mut buffer = vec![0; wire.max_payload];
    while let length @ 1.. = output.read(&mut buffer)? {
        wire.send(b"WRTE", ids.0, ids.1, &buffer[..length])?;
        acknowledgements.recv().map_err(io::Error::other)?;
    }
    Ok(())
}

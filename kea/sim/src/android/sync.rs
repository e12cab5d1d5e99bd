//! adb's file transfer.

use std::io::{self, BufReader, Read, Write};
use std::net::TcpStream;

use super::Android;
use crate::phone::{Files, canonical};
use crate::shell::check_writable;

const MAX_CHUNK: usize = 64 * 1024;
const MAX_PATH: usize = 1024;
/// The phone's storage is the host's memory.
const MAX_FILE: usize = 512 * 1024 * 1024;
const MODIFIED: u32 = 1_735_724_460;

fn message(id: &[u8; 4], numbers: &[u32], bytes: &[u8]) -> Vec<u8> {
    let numbers: Vec<_> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    [id, &numbers[..], bytes].concat()
}

fn failure(cause: &str) -> Vec<u8> {
    message(b"FAIL", &[cause.len() as u32], cause.as_bytes())
}

/// Mode, size and time; all zero if there is no such file.
fn stat(files: &Files, path: &str) -> [u32; 3] {
    match files.read(path) {
        Some(bytes) => [0o100_666, bytes.len() as u32, MODIFIED],
        None if files.is_folder(path) => [0o040_771, 4096, MODIFIED],
        None => [0; 3],
    }
}

fn read_header(reader: &mut impl Read) -> io::Result<([u8; 4], usize)> {
    let mut header = [[0; 4]; 2];
    reader.read_exact(header.as_flattened_mut())?;
    Ok((header[0], u32::from_le_bytes(header[1]) as usize))
}

pub(super) fn serve(android: &Android, mut stream: &TcpStream) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    loop {
        let (id, length) = read_header(&mut reader)?;
        if length > MAX_PATH {
            return stream.write_all(&failure("path too long"));
        }
        let mut path = vec![0; length];
        reader.read_exact(&mut path)?;
        let path = String::from_utf8_lossy(&path);
        let reply = match &id {
            b"STAT" => Ok(message(b"STAT", &stat(&android.device.phone().files, &path), &[])),
            b"LIST" => {
                let files = &android.device.phone().files;
                let entries = files.list(&path).into_iter().map(|name| {
                    let [mode, size, time] = stat(files, &format!("{path}/{name}"));
                    message(b"DENT", &[mode, size, time, name.len() as u32], name.as_bytes())
                });
                Ok(entries.chain([message(b"DONE", &[0; 4], &[])]).collect::<Vec<_>>().concat())
            }
            b"RECV" => match android.device.phone().files.read(&path) {
                Some(bytes) => {
                    let chunks =
                        bytes.chunks(MAX_CHUNK).map(|chunk| message(b"DATA", &[chunk.len() as u32], chunk));
                    Ok(chunks.chain([message(b"DONE", &[0], &[])]).collect::<Vec<_>>().concat())
                }
                None => Err("open failed: No such file or directory".into()),
            },
            b"SEND" => {
                receive(android, &mut reader, path.rsplit_once(',').map_or(&path, |(path, _mode)| path))?
            }
            b"QUIT" => return Ok(()),
            _ => Err(format!("unknown command {:08x}", u32::from_le_bytes(id))),
        };
        match reply {
            Ok(reply) => stream.write_all(&reply)?,
            Err(cause) => return stream.write_all(&failure(&cause)),
        }
    }
}

fn receive(android: &Android, reader: &mut impl Read, path: &str) -> io::Result<Result<Vec<u8>, String>> {
    let mut bytes = Vec::new();
    loop {
        match read_header(reader)? {
            (id, _) if &id == b"DONE" => break,
            (id, _) if &id != b"DATA" => return Ok(Err("invalid data message".into())),
            (_, length) if length > MAX_CHUNK => return Ok(Err("oversize data message".into())),
            _ if bytes.len() > MAX_FILE => return Ok(Err("write failed: No space left on device".into())),
            (_, length) => drop(reader.take(length as u64).read_to_end(&mut bytes)?),
        }
    }
    let (path, files) = (canonical(path), &mut android.device.phone().files);
    let allowed = if files.is_folder(&path) { Err("Is a directory") } else { check_writable(&path) };
    Ok(allowed.map_err(|cause| format!("couldn't create file: {cause}")).map(|()| {
        files.write(&path, &bytes);
        message(b"OKAY", &[0], &[])
    }))
}

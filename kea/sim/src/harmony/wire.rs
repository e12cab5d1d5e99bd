//! The frames between hdc's clients and its server: a big-endian length, then that many bytes.

use std::io::{self, Read, Write};

pub(super) const BANNER: &[u8] = b"OHOS HDC";
const BANNER_SIZE: usize = 12;
pub(super) const KEY_SIZE: usize = 32;
/// Room for the largest package that the stand-in sends.
const MAX_FRAME: u32 = 512 << 20;
/// Output is cut as a pipe's reads cut it, with no regard for lines or characters.
const OUTPUT_CHUNK: usize = 4096;

pub(super) fn write_frame(stream: &mut impl Write, payload: &[u8]) -> io::Result<()> {
    stream.write_all(&[&(payload.len() as u32).to_be_bytes(), payload].concat())
}

/// The next frame, or `None` once the peer has closed. hdc takes an empty frame for an error.
pub(super) fn read_frame(stream: &mut impl Read) -> io::Result<Option<Vec<u8>>> {
    let mut length = [0; 4];
    match stream.read_exact(&mut length) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
        other => other?,
    }
    let length = u32::from_be_bytes(length);
    if length == 0 || length > MAX_FRAME {
        return Err(io::Error::new(io::ErrorKind::InvalidData, format!("a frame of {length} bytes")));
    }
    let mut payload = Vec::new();
    stream.take(length.into()).read_to_end(&mut payload)?;
    Ok((payload.len() == length as usize).then_some(payload))
}

/// The first frame of either side. The server's `field` is a channel's id, and the client's a key.
pub(super) fn handshake(field: &[u8]) -> Vec<u8> {
    let mut payload = BANNER.to_vec();
    payload.resize(BANNER_SIZE - 1, 0);
    // Offers large buffers.
    payload.push(b'H');
    payload.extend(field);
    payload.resize(BANNER_SIZE + KEY_SIZE, 0);
    payload
}

/// The key in a client's handshake, if it is one.
pub(super) fn connect_key(handshake: &[u8]) -> Option<String> {
    if !handshake.starts_with(BANNER) {
        return None;
    }
    let key = handshake.get(BANNER_SIZE..)?;
    Some(c_string(&key[..key.len().min(KEY_SIZE)]))
}

/// The text before the first NUL.
pub(super) fn c_string(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|byte| *byte == 0).next().unwrap_or_default()).into_owned()
}

/// Sends one of hdc's own messages, which ends in CRLF unless it ends in LF already.
pub(super) fn say(stream: &mut impl Write, message: &str) -> io::Result<()> {
    let end = if message.ends_with('\n') { "" } else { "\r\n" };
    write_frame(stream, format!("{message}{end}").as_bytes())
}

/// Sends whatever is written to it as frames.
pub(super) struct Framed<W>(pub W);

impl<W: Write> Write for Framed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut frames = Vec::with_capacity(bytes.len() + 4 * bytes.len().div_ceil(OUTPUT_CHUNK));
        for chunk in bytes.chunks(OUTPUT_CHUNK) {
            write_frame(&mut frames, chunk)?;
        }
        self.0.write_all(&frames).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A file on its way between the stand-in and the server, in one frame. hdc's own transfer
/// protocol is not simulated.
pub(super) struct Parcel<'a> {
    pub name: &'a str,
    pub contents: &'a [u8],
}

impl<'a> Parcel<'a> {
    pub fn pack(&self) -> Vec<u8> {
        [b"\0", self.name.as_bytes(), b"\0", self.contents].concat()
    }

    /// `None` if the frame is a message.
    pub fn unpack(frame: &'a [u8]) -> Option<Self> {
        let mut parts = frame.strip_prefix(b"\0")?.splitn(2, |byte| *byte == 0);
        Some(Self { name: str::from_utf8(parts.next()?).ok()?, contents: parts.next()? })
    }
}

/// What hdc says when a file has been moved.
pub(super) fn transfer_finished(size: usize) -> String {
    // 72 kB were seen to take 12 ms.
    let ms = size / 6000 + 1;
    let rate = size as f64 / ms as f64;
    format!("FileTransfer finish, Size:{size}, File count = 1, time:{ms}ms rate:{rate:.2}kB/s")
}

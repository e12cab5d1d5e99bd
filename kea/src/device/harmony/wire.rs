//! One connection to the hdc server. It carries one command, and then that command's output in frames.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

const BANNER: &[u8] = b"OHOS HDC";
/// The banner with its flags; the device's key follows.
const KEY_OFFSET: usize = 12;
pub(super) const KEY_LENGTH: usize = 32;
/// hdc's own buffers hold 511 KiB.
const FRAME_LIMIT: usize = 16 << 20;

pub(super) struct Channel {
    socket: TcpStream,
    /// `None` for a stream, which may be silent for any time.
    deadline: Option<Instant>,
}

impl Channel {
    /// Sends `command` for the device `key`, which is empty for the server itself.
    pub(super) fn open(server: SocketAddr, key: &str, command: &str, within: Duration) -> io::Result<Self> {
        let deadline = Instant::now().checked_add(within);
        let socket = TcpStream::connect_timeout(&server, within.max(Duration::from_millis(1)))?;
        socket.set_nodelay(true)?;
        socket.set_write_timeout(Some(within.max(Duration::from_millis(1))))?;
        let mut channel = Self { socket, deadline };
        let greeting = channel.frame()?.ok_or(ErrorKind::UnexpectedEof)?;
        channel.send(&answer(greeting, key)?)?;
        channel.send(&[command.as_bytes(), b"\0"].concat()).or_else(|error| match error.kind() {
            // A server that refuses the key has said why and closed. The reason is still there to read.
            ErrorKind::BrokenPipe | ErrorKind::ConnectionReset => Ok(()),
            _ => Err(error),
        })?;
        Ok(channel)
    }

    /// Lifts the deadline, and gives a handle whose `shutdown` ends the stream.
    pub(super) fn make_endless(&mut self) -> io::Result<TcpStream> {
        self.deadline = None;
        self.socket.try_clone()
    }

    /// The next frame, or `None` once the server has closed.
    pub(super) fn frame(&mut self) -> io::Result<Option<Vec<u8>>> {
        read_frame(self)
    }

    fn send(&mut self, payload: &[u8]) -> io::Result<()> {
        let length = u32::try_from(payload.len()).map_err(|_| ErrorKind::InvalidInput)?;
        self.socket.write_all(&[&length.to_be_bytes(), payload].concat())
    }
}

impl Read for Channel {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        if left.is_some_and(|left| left.is_zero()) {
            return Err(ErrorKind::TimedOut.into());
        }
        // macOS refuses this on a socket that the peer has closed, where a read cannot block anyway.
        let _ = self.socket.set_read_timeout(left);
        self.socket.read(buffer).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => ErrorKind::TimedOut.into(),
            _ => error,
        })
    }
}

/// The server's greeting with the key in place of the channel's id. A server built to check versions adds
/// its own, and is content to get that back.
fn answer(mut greeting: Vec<u8>, key: &str) -> io::Result<Vec<u8>> {
    if !greeting.starts_with(BANNER) || greeting.len() < KEY_OFFSET + KEY_LENGTH {
        return Err(not_hdc());
    }
    let field = &mut greeting[KEY_OFFSET..KEY_OFFSET + KEY_LENGTH];
    field.fill(0);
    field.get_mut(..key.len()).ok_or(ErrorKind::InvalidInput)?.copy_from_slice(key.as_bytes());
    // The server reads the key as a C string, so one that fills its field needs a NUL after it.
    if key.len() == KEY_LENGTH {
        greeting.truncate(KEY_OFFSET + KEY_LENGTH);
    }
    Ok(greeting)
}

fn read_frame(source: &mut impl Read) -> io::Result<Option<Vec<u8>>> {
    let mut length = [0; 4];
    match source.read_exact(&mut length) {
        Err(error) if matches!(error.kind(), ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset) => {
            return Ok(None);
        }
        other => other?,
    }
    let length = u32::from_be_bytes(length) as usize;
    if length > FRAME_LIMIT {
        return Err(not_hdc());
    }
    let mut payload = vec![0; length];
    source.read_exact(&mut payload)?;
    Ok(Some(payload))
}

fn not_hdc() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "it does not speak hdc's protocol")
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::super::samples::mutations;
    use super::*;

    fn greeting() -> Vec<u8> {
        [&b"OHOS HDC\0\0\0H\x01\x02\x03\x04"[..], &[0; 28]].concat()
    }

    #[test]
    fn the_answer_carries_the_key_and_any_version() {
        let expected = [&b"OHOS HDC\0\0\0Hab"[..], &[0; 30], b"Ver: 3.1.0e"].concat();
        assert_eq!(answer([&greeting()[..], b"Ver: 3.1.0e"].concat(), "ab").unwrap(), expected);
        assert!(answer(greeting(), &"k".repeat(33)).is_err());
    }

    #[test]
    fn damaged_frames_never_panic_or_invent_bytes() {
        let sample = [&[0, 0, 0, 44][..], &greeting(), &[0, 0, 0, 3], b"ok\n"].concat();
        for bytes in mutations(&sample, 2000) {
            let mut source = &bytes[..];
            let mut taken = 0;
            while let Ok(Some(frame)) = read_frame(&mut source) {
                assert_eq!(frame, bytes[taken + 4..][..frame.len()]);
                taken += 4 + frame.len();
                let _ = answer(frame, "key");
            }
        }
    }

    #[test]
    fn a_silent_server_meets_the_deadline() {
        let silent = TcpListener::bind("127.0.0.1:0").unwrap();
        let opened =
            Channel::open(silent.local_addr().unwrap(), "", "list targets", Duration::from_millis(50));
        assert_eq!(opened.err().map(|error| error.kind()), Some(ErrorKind::TimedOut));
    }
}

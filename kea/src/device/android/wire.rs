//! The adb server's protocol: requests, and the two forms of the shell.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

use crate::device::{Listed, ShellOutput, State};

/// The most that one command may print.
pub const MAX_OUTPUT_BYTES: usize = 64 << 20;
/// Before Android 7 a shell has no exit status, so the command prints it after this.
const STATUS_MARK: &str = "KEA_STATUS:";

const STDOUT: u8 = 1;
const STDERR: u8 = 2;
const EXIT: u8 = 3;
const CLOSE_STDIN: u8 = 4;

pub async fn connect(server: SocketAddr) -> io::Result<TcpStream> {
    let stream = TcpStream::connect(server).await.map_err(|error| {
        io::Error::new(error.kind(), format!("no adb server answers at {server} ({error})"))
    })?;
    stream.set_nodelay(true)?;
    Ok(stream)
}

/// Asks for a service. The server's refusal becomes the error's text.
pub async fn request(stream: &mut TcpStream, service: &str) -> io::Result<()> {
    stream.write_all(format!("{:04x}{service}", service.len()).as_bytes()).await?;
    read_verdict(stream).await
}

async fn read_verdict(stream: &mut (impl AsyncRead + Unpin)) -> io::Result<()> {
    let mut verdict = [0; 4];
    stream.read_exact(&mut verdict).await.map_err(closed)?;
    match &verdict {
        b"OKAY" => Ok(()),
        b"FAIL" => Err(io::Error::other(read_block(stream).await?)),
        _ => Err(not_adb()),
    }
}

/// Text after its length in four hex digits.
pub async fn read_block(stream: &mut (impl AsyncRead + Unpin)) -> io::Result<String> {
    let mut digits = [0; 4];
    stream.read_exact(&mut digits).await.map_err(closed)?;
    let length = usize::from_str_radix(&String::from_utf8_lossy(&digits), 16).map_err(|_| not_adb())?;
    let mut text = vec![0; length];
    stream.read_exact(&mut text).await.map_err(closed)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

pub async fn read_all(stream: impl AsyncRead + Unpin) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(MAX_OUTPUT_BYTES as u64 + 1).read_to_end(&mut bytes).await?;
    if bytes.len() > MAX_OUTPUT_BYTES { Err(too_much()) } else { Ok(bytes) }
}

pub async fn shell_v2(mut stream: TcpStream, command: &str) -> io::Result<ShellOutput> {
    request(&mut stream, &format!("shell,v2,raw:{command}")).await?;
    // A quick command may have closed the stream already.
    let _ = stream.write_all(&[CLOSE_STDIN, 0, 0, 0, 0]).await;
    read_packets(BufReader::new(stream)).await
}

async fn read_packets(mut stream: impl AsyncRead + Unpin) -> io::Result<ShellOutput> {
    let mut output = Vec::new();
    loop {
        let kind = stream.read_u8().await.map_err(closed)?;
        let length = stream.read_u32_le().await.map_err(closed)? as usize;
        let start = output.len();
        if start + length > MAX_OUTPUT_BYTES {
            return Err(too_much());
        }
        if (&mut stream).take(length as u64).read_to_end(&mut output).await? < length {
            return Err(closed(ErrorKind::UnexpectedEof.into()));
        }
        match kind {
            STDOUT | STDERR => {}
            EXIT => {
                let status = i32::from(*output.get(start).ok_or_else(not_adb)?);
                return Ok(ShellOutput {
                    output: String::from_utf8_lossy(&output[..start]).into_owned(),
                    status,
                });
            }
            _ => output.truncate(start),
        }
    }
}

/// `command` must be one simple command.
pub async fn shell_v1(mut stream: TcpStream, command: &str) -> io::Result<ShellOutput> {
    request(&mut stream, &format!("shell:{command}; echo {STATUS_MARK}$?")).await?;
    split_status(&read_all(stream).await?)
}

fn split_status(bytes: &[u8]) -> io::Result<ShellOutput> {
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
    let parts = text.rsplit_once(STATUS_MARK).and_then(|(output, rest)| {
        Some(ShellOutput { output: output.to_owned(), status: rest.lines().next()?.trim().parse().ok()? })
    });
    parts.ok_or_else(|| closed(ErrorKind::UnexpectedEof.into()))
}

/// Only the short list parts a serial from a state unmistakably: both can hold spaces.
pub fn parse_devices(short: &str, long: &str) -> Vec<Listed> {
    let listed = |(serial, state): (&str, &str)| {
        let details = long
            .lines()
            .filter_map(|line| line.strip_prefix(serial))
            .find(|rest| rest.starts_with(char::is_whitespace));
        let model =
            details.and_then(|rest| rest.split_whitespace().find_map(|word| word.strip_prefix("model:")));
        let state = match state.trim() {
            "device" => State::Ready,
            "offline" => State::Offline,
            "unauthorized" => State::Unauthorized,
            other => State::Other(other.to_owned()),
        };
        Listed { serial: serial.to_owned(), state, model: model.unwrap_or_default().replace('_', " ") }
    };
    short.lines().filter_map(|line| line.split_once('\t')).map(listed).collect()
}

pub fn closed(error: io::Error) -> io::Error {
    match error.kind() {
        ErrorKind::UnexpectedEof => io::Error::new(ErrorKind::UnexpectedEof, "the connection was closed"),
        _ => error,
    }
}

fn not_adb() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "the answer is not in adb's protocol")
}

fn too_much() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, format!("the answer is larger than {} MB", MAX_OUTPUT_BYTES >> 20))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::samples::mutants;

    const PACKETS: &[u8] =
        b"\x01\x02\0\0\0a\xe4\x01\x02\0\0\0\xb8\xad\x05\x01\0\0\0?\x02\x01\0\0\0!\x03\x01\0\0\0\x07";

    #[tokio::test]
    async fn packets_give_the_output_and_the_status() {
        assert_eq!(read_packets(PACKETS).await.unwrap(), ShellOutput { output: "a中!".into(), status: 7 });
    }

    #[tokio::test]
    async fn a_shell_that_is_cut_off_has_no_status() {
        for length in 0..PACKETS.len() {
            assert!(read_packets(&PACKETS[..length]).await.is_err());
        }
        assert!(split_status(b"Success\r\n").is_err());
        assert_eq!(
            split_status(b"a\r\nbKEA_STATUS:3\r\n").unwrap(),
            ShellOutput { output: "a\nb".into(), status: 3 }
        );
    }

    #[tokio::test]
    async fn damaged_frames_never_panic() {
        let mut refused = 0;
        for sample in [PACKETS, b"FAIL0007offline", b"a\tdevice\nb\tx model:y\nKEA_STATUS:1\n"] {
            for bytes in mutants(sample, 1000) {
                refused += usize::from(read_packets(&bytes[..]).await.is_err());
                let _ = (read_verdict(&mut &bytes[..]).await, split_status(&bytes));
                let text = String::from_utf8_lossy(&bytes);
                parse_devices(&text, &text);
            }
        }
        assert!((2000..3000).contains(&refused), "{refused}");
    }

    #[test]
    fn serials_and_states_may_hold_spaces() {
        let listed = parse_devices(
            "a\tno permissions (missing udev rules?)\nab (2)._adb\tdevice\n",
            "ab (2)._adb  device product:p model:Pixel_7 transport_id:1\na   no permissions usb:1\n",
        );
        assert_eq!(listed[0].state, State::Other("no permissions (missing udev rules?)".into()));
        assert_eq!(listed[0].model, "");
        assert_eq!(
            listed[1],
            Listed { serial: "ab (2)._adb".into(), state: State::Ready, model: "Pixel 7".into() }
        );
    }
}

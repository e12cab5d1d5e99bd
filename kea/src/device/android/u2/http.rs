//! HTTP to the agent, on a connection that is kept between calls. No request is ever sent twice.

use std::io::{self, ErrorKind};
use std::time::{Duration, Instant};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::device::android::adb::Route;
use crate::device::android::wire::{MAX_OUTPUT_BYTES, closed};

const SERVICE: &str = "tcp:9008";
/// The agent closes a connection that is idle for 5 s. A request that crossed that close would be lost, and
/// nothing would tell it from one that was carried out; so a connection is given up well before.
const REUSE_WITHIN: Duration = Duration::from_secs(3);
/// The agent writes a reply's head and body apart. On a kept connection, TCP can then hold the body back until a
/// delayed acknowledgement, 40 ms later. Where that keeps happening, a new connection for each call is quicker.
const HELD_BACK: Duration = Duration::from_millis(35);
const MOST_HELD_BACK_IN_A_ROW: u32 = 6;
const LONGEST_HEAD: usize = 16 << 10;

#[derive(Default)]
pub struct Connection {
    /// With the time of its last request.
    kept: Option<(std::net::TcpStream, Instant)>,
    held_back_in_a_row: u32,
}

impl Connection {
    /// The body of the reply. If nothing listens, the error's kind is `NotConnected`.
    pub async fn request(&mut self, route: &Route, path: &str, body: Option<&str>) -> io::Result<Vec<u8>> {
        let mut stream = match self.kept.take().filter(|(stream, used)| is_reusable(stream, *used)) {
            Some((stream, _)) => TcpStream::from_std(stream)?,
            None => {
                route.open(SERVICE).await.map_err(|error| io::Error::new(ErrorKind::NotConnected, error))?
            }
        };
        let keep = self.held_back_in_a_row < MOST_HELD_BACK_IN_A_ROW;
        let head = format!(
            "{path} HTTP/1.1\r\nHost: localhost\r\n{}",
            if keep { "" } else { "Connection: close\r\n" }
        );
        let request = match body {
            // Without the charset the agent reads the body as ASCII.
            Some(body) => format!(
                "POST {head}Content-Type: application/json; charset=UTF-8\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            ),
            None => format!("GET {head}\r\n"),
        };
        let sent = Instant::now();
        stream.write_all(request.as_bytes()).await?;
        let (head, mut reply) = read_head(&mut stream).await?;
        let head_came = Instant::now();
        let missing = head.length.unwrap_or(MAX_OUTPUT_BYTES).saturating_sub(reply.len());
        reply.reserve(missing.min(1 << 20));
        (&mut stream).take(missing as u64).read_to_end(&mut reply).await?;
        if head.length.is_some_and(|length| reply.len() != length) {
            return Err(closed(ErrorKind::UnexpectedEof.into()));
        }
        if keep && head.keeps_open {
            self.held_back_in_a_row =
                if head_came.elapsed() < HELD_BACK { 0 } else { self.held_back_in_a_row + 1 };
            self.kept = Some((stream.into_std()?, sent));
        }
        match head.status {
            200 => Ok(reply),
            status => Err(invalid(format!("the agent answered with HTTP status {status}"))),
        }
    }

    pub fn close(&mut self) {
        self.kept = None;
    }
}

fn is_reusable(stream: &std::net::TcpStream, used: Instant) -> bool {
    used.elapsed() < REUSE_WITHIN
        && stream.peek(&mut [0]).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
}

struct Head {
    status: u16,
    length: Option<usize>,
    keeps_open: bool,
}

/// Also returns as much of the body as came with it.
async fn read_head(stream: &mut TcpStream) -> io::Result<(Head, Vec<u8>)> {
    let mut bytes = Vec::with_capacity(4096);
    while bytes.len() < LONGEST_HEAD {
        if stream.read_buf(&mut bytes).await? == 0 {
            return Err(closed(ErrorKind::UnexpectedEof.into()));
        }
        if let Some((head, size)) = parse_head(&bytes)? {
            return Ok((head, bytes.split_off(size)));
        }
    }
    Err(invalid("the agent's answer has no end to its head".to_owned()))
}

fn parse_head(bytes: &[u8]) -> io::Result<Option<(Head, usize)>> {
    let mut headers = [httparse::EMPTY_HEADER; 32];
    let mut reply = httparse::Response::new(&mut headers);
    let parsed =
        reply.parse(bytes).map_err(|error| invalid(format!("the agent's answer is not HTTP ({error})")))?;
    let httparse::Status::Complete(size) = parsed else { return Ok(None) };
    let header = |name: &str| {
        let found = reply.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value).trim().to_ascii_lowercase())
    };
    let length = header("content-length").and_then(|length| length.parse::<usize>().ok());
    if length.is_some_and(|length| length > MAX_OUTPUT_BYTES) {
        return Err(invalid(format!("the agent's answer is larger than {} MB", MAX_OUTPUT_BYTES >> 20)));
    }
    let keeps_open =
        length.is_some() && reply.version == Some(1) && header("connection").as_deref() != Some("close");
    Ok(Some((Head { status: reply.code.unwrap_or_default(), length, keeps_open }, size)))
}

fn invalid(message: String) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, message)
}

//! u2.jar's HTTP server.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::time::Duration;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::{Process, call, rpc};
use crate::android::Android;
use crate::draw;
use crate::net::lock;

const IDLE_LIMIT: Duration = Duration::from_secs(5);
const MAX_HEADER: u64 = 8192;
const MAX_BODY: u64 = 16 * 1024 * 1024;
/// From this size NanoHTTPD keeps a body in a temporary file.
const BODY_IN_FILE: usize = 1024;

#[derive(Default)]
struct Request {
    method: String,
    path: String,
    keep_alive: bool,
    gzip: bool,
    body: String,
}

fn read_request(reader: &mut impl BufRead) -> io::Result<Request> {
    let mut head = reader.take(MAX_HEADER).lines();
    let first = head.next().ok_or(io::ErrorKind::UnexpectedEof)??;
    let mut words = first.split(' ').map(str::to_owned);
    let mut request = Request {
        method: words.next().unwrap_or_default(),
        path: words.next().unwrap_or_default(),
        ..Request::default()
    };
    request.keep_alive = words.next().is_some_and(|version| version == "HTTP/1.1");
    let (mut length, mut utf8, mut form) = (0, false, false);
    for line in head {
        let line = line?.to_ascii_lowercase();
        match line.split_once(':').map(|(name, value)| (name, value.trim())) {
            None => break,
            Some(("content-length", value)) => length = value.parse().unwrap_or(0),
            Some(("content-type", value)) => {
                (utf8, form) = (value.contains("charset=utf-8"), value.contains("urlencoded"))
            }
            Some(("accept-encoding", value)) => request.gzip = value.contains("gzip"),
            Some(("connection", value)) => request.keep_alive &= !value.contains("close"),
            Some(_) => {}
        }
    }
    let mut body = vec![0; length.min(MAX_BODY) as usize];
    reader.read_exact(&mut body)?;
    request.body = match (form, utf8 || body.is_ascii()) {
        (true, _) => String::new(),
        (_, true) => String::from_utf8_lossy(&body).into_owned(),
        // NanoHTTPD decodes as US-ASCII unless told otherwise.
        (_, false) => {
            body.iter().map(|&byte| if byte.is_ascii() { byte.into() } else { '\u{fffd}' }).collect()
        }
    };
    Ok(request)
}

fn response(request: &Request, status: &str, kind: &str, body: &[u8]) -> io::Result<Vec<u8>> {
    let connection = if request.keep_alive { "keep-alive" } else { "close" };
    let head = format!("HTTP/1.1 {status} \r\nContent-Type: {kind}\r\nConnection: {connection}\r\n");
    if !request.gzip || kind.starts_with("image") {
        return Ok([format!("{head}Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }
    let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(body)?;
    let body = encoder.finish()?;
    let head =
        format!("{head}Content-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n{:x}\r\n", body.len());
    Ok([head.as_bytes(), &body, b"\r\n0\r\n\r\n"].concat())
}

pub(super) fn serve(android: &Android, process: &Arc<Process>, mut stream: &TcpStream) -> io::Result<()> {
    stream.set_read_timeout(Some(IDLE_LIMIT))?;
    let mut reader = BufReader::new(stream);
    loop {
        let request = read_request(&mut reader)?;
        if process.is_dead() || process.is_old && request.body.len() >= BODY_IN_FILE {
            return Ok(());
        }
        let reply = |status, kind, body: &[u8]| response(&request, status, kind, body);
        let reply = match request.path.split('?').next().unwrap_or_default() {
            "/ping" => reply("200 OK", "text/html", b"pong"),
            "/stop" => {
                // Its main thread ends, but another keeps the process alive, and it still holds the phone.
                lock(&process.state).listening = false;
                process.connections.cut();
                return Ok(());
            }
            "/screenshot/0" => {
                let frame = android.device.phone().frame();
                reply("200 OK", "image/png", &draw::png(&frame))
            }
            "/jsonrpc/0" if request.method != "POST" || request.body.trim().is_empty() => {
                reply("500 Internal Server Error", "text/plain", b"Invalid http post data!")
            }
            "/jsonrpc/0" => match call(android, process, || rpc::answer(android, process, &request.body)) {
                Some(answer) => reply("200 OK", "application/json", answer.as_bytes()),
                None => return Ok(()),
            },
            _ => reply("404 Not Found", "text/plain", b"Not Found!!!"),
        };
        stream.write_all(&reply?)?;
        if !request.keep_alive {
            return Ok(());
        }
    }
}

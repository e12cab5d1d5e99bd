//! The devices that an hdc server has.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use super::shell::{QUICK, TIDY_WITHIN, brief, is_on_tcp};
use super::wire::Channel;
use crate::device::{Fault, Listed, Server, State};

const LIST_LIMIT: usize = 1 << 20;

pub(in crate::device) fn list(server: &Server) -> Result<Vec<Listed>, Fault> {
    ask(server.address, "list targets -v", QUICK).map_err(|error| error.to_string()).and_then(|answer| parse(&answer)).map_err(|cause| {
        Fault::Fatal(format!(
            "cannot list the devices of the hdc server at {}: {cause}. Run `hdc start -r`, or check OHOS_HDC_SERVER_PORT",
            server.address
        ))
    })
}

/// Has the server connect to a device on TCP, which it never does again by itself. That does nothing to one that is
/// connected. The next command or listing tells whether it worked.
pub(in crate::device) fn connect(server: SocketAddr, serial: &str) {
    if is_on_tcp(serial) {
        let _ = ask(server, &format!("tconn {serial}"), TIDY_WITHIN);
    }
}

fn ask(server: SocketAddr, request: &str, within: Duration) -> io::Result<String> {
    let mut channel = Channel::open(server, "", request, within)?;
    let mut answer = Vec::new();
    while answer.len() < LIST_LIMIT
        && let Some(frame) = channel.frame()?
    {
        answer.extend(frame);
    }
    Ok(String::from_utf8_lossy(&answer).into_owned())
}

fn parse(answer: &str) -> Result<Vec<Listed>, String> {
    if answer.trim().is_empty() || answer.starts_with("[Fail]") {
        return Err(brief(answer));
    }
    let rows =
        answer.lines().map(|line| line.split('\t').filter(|cell| !cell.is_empty()).collect::<Vec<_>>());
    let devices = rows.filter_map(|row| {
        let [serial, link, state, ..] = row[..] else { return None };
        let state = match state.trim() {
            "Connected" => State::Ready,
            "Unauthorized" => State::Unauthorized,
            // The server lists every serial port of the host, and every device that it has ever seen.
            _ if link == "UART" => return None,
            "Offline" => State::Offline,
            other => State::Other(format!("`{}`, not connected yet", brief(other))),
        };
        Some(Listed { serial: serial.to_owned(), state, model: String::new() })
    });
    let mut devices: Vec<_> = devices.collect();
    // A phone that was unplugged last week must not make the one that is here ambiguous.
    if devices.iter().any(|device| device.state != State::Offline) {
        devices.retain(|device| device.state != State::Offline);
    }
    Ok(devices)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_devices_that_are_there_are_listed() {
        let states = |answer| {
            parse(answer).unwrap().into_iter().map(|row| (row.serial, row.state)).collect::<Vec<_>>()
        };
        assert_eq!(states("[Empty]\r\n"), []);
        assert_eq!(
            states("COM1\t\tUART\tReady\tunknown...\nA\t\tUSB\tOffline\tlocalhost\n"),
            [("A".into(), State::Offline)]
        );
        let three = "A\t\tUSB\tOffline\tlocalhost\nB\t\tUSB\tUnauthorized\tlocalhost\n127.0.0.1:5555\t\tTCP\tConnected\tlocalhost\n";
        assert_eq!(
            states(three),
            [("B".into(), State::Unauthorized), ("127.0.0.1:5555".into(), State::Ready)]
        );
        assert!(parse("[Fail]Unknown command\r\n").is_err());
    }
}

//! Enough of the `adb` program to run a shell.

use std::io::{self, IsTerminal, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::thread;

use super::server::{framed, read_message};
use super::services::{CLOSE_STDIN, EXIT, STDERR, STDIN, STDOUT, packet, read_packet};

fn ask(stream: &mut TcpStream, request: &str) -> io::Result<()> {
    stream.write_all(framed(request).as_bytes())?;
    let mut status = [0; 4];
    stream.read_exact(&mut status)?;
    if &status == b"OKAY" { Ok(()) } else { Err(io::Error::other(read_message(stream)?)) }
}

/// Acts as `adb` with these arguments, and gives its exit code. It only ever talks to `port`, the
/// simulator's.
pub(crate) fn run(port: u16, args: &[String]) -> io::Result<i32> {
    let args: Vec<_> = args.iter().map(String::as_str).collect();
    let (mut args, mut serial) = (&args[..], None);
    while let [option @ ("-s" | "-P" | "-H" | "-L"), value, rest @ ..] = args {
        serial = serial.or((*option == "-s").then_some(*value));
        args = rest;
    }
    let connect = || TcpStream::connect((Ipv4Addr::LOCALHOST, port));
    let query = |request: &str| {
        let mut stream = connect()?;
        ask(&mut stream, request).and_then(|()| read_message(&mut stream))
    };
    let host = serial.map_or("host".into(), |serial| format!("host-serial:{serial}"));
    let text = match args {
        ["start-server"] => return Ok(0),
        ["version"] => "Android Debug Bridge version 1.0.41\nThe stand-in of kea's simulator".into(),
        ["devices", ..] => format!("List of devices attached\n{}", query("host:devices")?),
        ["get-state"] => query(&format!("{host}:get-state"))?,
        [verb @ ("shell" | "exec-out"), words @ ..] => {
            let options = words.iter().take_while(|word| word.starts_with('-')).count();
            let (flags, line) = (words[..options].concat(), words[options..].join(" "));
            let wants_terminal = line.is_empty() && !flags.contains('T') || flags.contains('t');
            let terminal = wants_terminal && io::stdin().is_terminal() || flags.matches('t').count() > 1;
            let packets = *verb == "shell" && query(&format!("{host}:features"))?.contains("shell_v2");
            let service = match (*verb, packets) {
                ("shell", true) => {
                    if terminal {
                        "shell,v2,pty"
                    } else {
                        "shell,v2,raw"
                    }
                }
                ("shell", false) => "shell",
                _ => "exec",
            };
            let mut stream = connect()?;
            stream.set_nodelay(true)?;
            ask(
                &mut stream,
                &serial.map_or("host:transport-any".into(), |serial| format!("host:transport:{serial}")),
            )?;
            ask(&mut stream, &format!("{service}:{line}"))?;
            return converse(stream, packets);
        }
        _ => {
            return Err(io::Error::other(
                "the simulator's stand-in has only shell, exec-out, devices, get-state and version",
            ));
        }
    };
    writeln!(io::stdout(), "{text}").map(|()| 0)
}

fn converse(mut stream: TcpStream, packets: bool) -> io::Result<i32> {
    let mut writer = stream.try_clone()?;
    thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(length @ 1..) = io::stdin().read(&mut buffer) {
            let bytes = &buffer[..length];
            writer.write_all(&if packets { packet(STDIN, bytes) } else { bytes.to_vec() })?;
        }
        if packets { writer.write_all(&packet(CLOSE_STDIN, &[])) } else { Ok(()) }
    });
    let show = |bytes: &[u8]| io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
    if !packets {
        let mut buffer = [0; 4096];
        while let Ok(length @ 1..) = stream.read(&mut buffer) {
            show(&buffer[..length])?;
        }
        return Ok(0);
    }
    loop {
        match read_packet(&stream) {
            Ok((STDOUT, bytes)) => show(&bytes)?,
            Ok((STDERR, bytes)) => io::stderr().write_all(&bytes)?,
            Ok((EXIT, status)) => return Ok(status.first().copied().unwrap_or(255).into()),
            Ok(_) => {}
            Err(_) => return Ok(255),
        }
    }
}

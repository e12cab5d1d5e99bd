//! `hdc shell`: one line on a pipe, or a conversation on a terminal, and the tools that it finds.

use std::io::{self, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, Mutex};
use std::{mem, thread};

use super::system::{Reply, System};
use super::wire::{self, Framed};
use super::{cost, fault_log};
use crate::net::lock;
use crate::shell::{Commands, Io, SIGHUP, SIGINT, Shell, Sink};
use crate::{Fault, timing};

/// One connection's shell.
struct Session {
    system: Arc<System>,
    output: Mutex<Framed<TcpStream>>,
    /// A terminal echoes, and ends lines with CRLF. Nothing on the phone can turn that off.
    terminal: bool,
}

impl System {
    /// Runs a line, or with none converses. Both streams are one, and the exit status is dropped.
    pub(super) fn shell(self: &Arc<Self>, line: Option<&str>, mut stream: TcpStream) -> io::Result<()> {
        let terminal = line.is_none();
        let session =
            Arc::new(Session { system: self.clone(), output: Framed(stream.try_clone()?).into(), terminal });
        let writer = session.clone();
        let sink: Sink = Arc::new(move |bytes| writer.show(bytes));
        let mut io = Io::new(&self.device, sink.clone(), sink);
        io.terminal = terminal;
        let (listener, typed_to, own) = (session.clone(), io.clone(), stream.try_clone()?);
        thread::Builder::new().name("kea-sim".into()).spawn(move || {
            let mut unfinished = Vec::new();
            while let Ok(Some(keys)) = wire::read_frame(&mut stream) {
                // A one-shot command gets no input, nor even its end.
                if terminal {
                    keys.into_iter().for_each(|key| listener.press(key, &mut unfinished, &typed_to));
                }
            }
            typed_to.kill(SIGHUP);
        })?;
        self.device.spend(cost::SHELL - timing::cost::SHELL);
        Shell::new(session, io).run(line.map_or("", |line| if line.is_empty() { ":" } else { line }));
        own.shutdown(Shutdown::Write)
    }

    fn processes(&self) -> Vec<(u32, String)> {
        let phone = self.device.phone();
        let apps = phone.packages.iter().filter_map(|(bundle, app)| Some((app.pid?, bundle.clone())));
        [(1204, "foundation".into()), (2823, super::nodes::SCENE_BOARD.into())]
            .into_iter()
            .chain(apps)
            .collect()
    }

    fn date(&self, format: &str) -> String {
        let now = self.logs.now();
        let (digits, seconds, nanos) =
            (now.digits(), (now.0 / 1000).to_string(), format!("{:03}000000", now.0 % 1000));
        let fields =
            [("%Y", 0..4), ("%m", 4..6), ("%d", 6..8), ("%H", 8..10), ("%M", 10..12), ("%S", 12..14)];
        let fields = fields.into_iter().map(|(code, place)| (code, &digits[place]));
        let fields = fields.chain([("%s", seconds.as_str()), ("%N", nanos.as_str())]);
        fields.fold(format.into(), |text: String, (code, value)| text.replace(code, value))
    }
}

impl Session {
    fn show(&self, bytes: &[u8]) -> bool {
        let mut output = lock(&self.output);
        if self.terminal {
            output
                .write_all(&bytes.split(|byte| *byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]))
                .is_ok()
        } else {
            output.write_all(bytes).is_ok()
        }
    }

    /// What a terminal does with a key: commands see whole lines.
    fn press(&self, key: u8, line: &mut Vec<u8>, io: &Io) {
        let echo = |bytes: &[u8]| self.show(bytes);
        match key {
            b'\r' | b'\n' => {
                echo(b"\n");
                line.push(b'\n');
                io.stdin.write(&mem::take(line));
            }
            0x03 => {
                echo(b"^C\n");
                line.clear();
                io.kill(SIGINT);
            }
            0x04 if line.is_empty() => io.stdin.close(),
            0x04 => drop(io.stdin.write(&mem::take(line))),
            0x7F => drop(line.pop().is_some() && echo(b"\x08 \x08")),
            _ => {
                echo(&[key]);
                line.push(key);
            }
        }
    }
}

impl Commands for Session {
    fn run(&self, name: &str, args: &[&str], io: &Io) -> Option<i32> {
        let system = &self.system;
        let is_fault_log = |path: &&str| format!("{}/", io.path(path)).starts_with(fault_log::FOLDER);
        let reply = match name {
            "uitest" => system.uitest(args, io.variables.get("$").map_or("", String::as_str)),
            "kill" => {
                let ["-9", "--", group] = args else { return None };
                system.end_dump(group.strip_prefix('-')?);
                Reply::default()
            }
            "snapshot_display" => system.snapshot_display(args),
            "aa" => system.aa(args),
            "bm" => system.bm(args),
            "hidumper" => system.hidumper(args),
            "power-shell" => system.power_shell(args),
            "param" => system.param(args),
            "hilog" => return Some(system.hilog(args, io)),
            // OpenHarmony builds toybox without it.
            "stty" => {
                return Some(io.fail(127, format!("{}: stty: {}", self.shell_name(), self.not_found())));
            }
            "date" => Reply::line(
                system.date(args.iter().find_map(|arg| arg.strip_prefix('+')).unwrap_or("%Y-%m-%d %H:%M:%S")),
            ),
            "pidof" => match system.processes().iter().find(|(_, name)| args.contains(&name.as_str())) {
                Some((pid, _)) => Reply::line(pid.to_string()),
                None => Reply { status: 1, ..Reply::default() },
            },
            "ps" => {
                let rows = system
                    .processes()
                    .into_iter()
                    .map(|(pid, name)| format!("\n{pid:5} ?    00:00:00 {name}"));
                Reply::line(format!("  PID TTY      TIME CMD{}", rows.collect::<String>()))
            }
            "reboot" => {
                system.device.inject(Fault::Reboot);
                Reply::default()
            }
            "cat" | "ls" | "rm" => {
                let path = args.iter().copied().find(is_fault_log)?;
                return Some(io.fail(1, format!("{name}: {path}: Permission denied")));
            }
            _ => return None,
        };
        io.print(reply.text);
        Some(reply.status)
    }

    fn shell_name(&self) -> &'static str {
        "/bin/sh"
    }
}

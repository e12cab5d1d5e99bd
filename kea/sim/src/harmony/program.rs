//! The stand-in for the `hdc` program. Like the real one, it exits with 0 whatever happened.

use std::io::{self, IsTerminal, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, thread};

use super::wire::{self, Parcel};
use super::{VERSION, hap};

const NO_PACKAGE: &str = "[Fail][E006001] Not any installation package was found";

struct Client {
    server: SocketAddr,
    key: String,
}

/// Acts as the `hdc` program with these arguments, and gives its exit code. `port` is the server's,
/// for when the arguments name none.
pub(crate) fn stand_in(port: u16, args: &[String]) -> io::Result<i32> {
    let port = env::var("OHOS_HDC_SERVER_PORT").ok().and_then(|port| port.parse().ok()).unwrap_or(port);
    let mut client = Client { server: (Ipv4Addr::LOCALHOST, port).into(), key: "any".into() };
    let args: Vec<_> = args.iter().map(String::as_str).collect();
    let outcome = match client.take_options(&args) {
        Ok(command) => client.run(command),
        Err(message) => print(message),
    };
    if outcome.is_err_and(|error| error.kind() == io::ErrorKind::NotConnected) {
        eprintln!("Connect server failed");
    }
    Ok(0)
}

fn print(line: &str) -> io::Result<()> {
    writeln!(io::stdout(), "{line}")
}

/// Prints a message as the server would have sent it.
fn report(message: &str) -> io::Result<()> {
    print(&format!("{message}\r"))
}

/// hdc wraps an argument that has a space in double quotes, and escapes nothing.
fn join(words: &[&str]) -> String {
    let quote = |word: &&str| if word.contains(' ') { format!("\"{word}\"") } else { word.to_string() };
    words.iter().map(quote).collect::<Vec<_>>().join(" ")
}

fn open_failure(error: &io::Error, path: &str) -> String {
    let reason = error.to_string().to_lowercase();
    let reason = reason.split(" (os error").next().unwrap_or_default();
    format!("[Fail]Error opening file: {reason}, path:{path}")
}

/// The package at `path`, or the entry module in that folder, which stands for all of an app's modules.
fn package_at(path: &Path) -> Option<PathBuf> {
    let ends_in = |path: &Path, ends: &[&str]| ends.iter().any(|end| path.extension() == Some(end.as_ref()));
    match fs::read_dir(path) {
        Ok(folder) => (folder.flatten().map(|entry| entry.path()).filter(|path| ends_in(path, &["hap"])))
            .min_by_key(|path| !fs::read(path).is_ok_and(|package| hap::is_entry(&package))),
        Err(_) => (path.exists() && ends_in(path, &["hap", "hsp", "app"])).then(|| path.into()),
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

impl Client {
    /// Reads the options, and gives the command that follows them.
    fn take_options<'a>(&mut self, mut args: &'a [&'a str]) -> Result<&'a [&'a str], &'static str> {
        loop {
            args = match args {
                ["-t", key, ..] if key.len() > wire::KEY_SIZE => {
                    return Err("The key after -t is too long");
                }
                ["-t", key, rest @ ..] => {
                    self.key = key.to_string();
                    rest
                }
                ["-s", address, rest @ ..] => {
                    let local = address.parse::<u16>().map(|port| (Ipv4Addr::LOCALHOST, port).into());
                    self.server = local.or(address.parse()).map_err(|_| "-s content IP incorrect.")?;
                    rest
                }
                ["-l", _, rest @ ..] | ["-p", rest @ ..] => rest,
                command => return Ok(command),
            };
        }
    }

    fn run(&mut self, command: &[&str]) -> io::Result<()> {
        match command {
            [] => print("Unknown operation command..."),
            ["-v" | "version", ..] => print(VERSION),
            // The simulator owns the server.
            ["start", ..] => Ok(()),
            ["kill", ..] => print("Kill server finish"),
            ["checkserver"] => {
                self.key.clear();
                let reply = wire::read_frame(&mut self.ask("checkserver")?)?.unwrap_or_default();
                let version = wire::c_string(reply.get(2..).unwrap_or_default());
                print(&format!("Client version:{VERSION}, server version:{version}"))
            }
            ["list", "targets", options @ ..] => self.list_targets(options),
            ["shell"] => self.interactive_shell(),
            ["install", words @ ..] => self.install(words),
            ["file", "send", .., local, remote] => match fs::read(local) {
                Ok(contents) => self.upload(&format!("file send parcel {remote}"), local, &contents),
                Err(error) => report(&open_failure(&error, local)),
            },
            ["file", "recv", remote] => self.download(remote, "."),
            ["file", "recv", .., remote, local] => self.download(remote, local),
            ["file", "send" | "recv", ..] => report("[Fail]There is no local and remote path"),
            words @ ["tconn", ..] => {
                self.key.clear();
                relay(&mut self.ask(&join(words))?)
            }
            words => relay(&mut self.ask(&join(words))?),
        }
    }

    fn ask(&self, command: &str) -> io::Result<TcpStream> {
        let greeted = TcpStream::connect(self.server).and_then(|mut stream| {
            wire::read_frame(&mut stream)?.ok_or(io::ErrorKind::UnexpectedEof)?;
            Ok(stream)
        });
        let mut stream = greeted.map_err(|_| io::ErrorKind::NotConnected)?;
        stream.set_nodelay(true)?;
        wire::write_frame(&mut stream, &wire::handshake(self.key.as_bytes()))?;
        wire::write_frame(&mut stream, format!("{command}\0").as_bytes())?;
        Ok(stream)
    }

    fn list_targets(&mut self, options: &[&str]) -> io::Result<()> {
        self.key.clear();
        let verbose = options.contains(&"-v");
        let mut stream = self.ask(if verbose { "list targets -v" } else { "list targets" })?;
        relay(&mut stream)
    }

    fn interactive_shell(&self) -> io::Result<()> {
        let mut stream = self.ask("shell")?;
        if !io::stdin().is_terminal() {
            print("[W][2025-03-14 09:26:00.000] Not support stdio TTY mode")?;
            return relay(&mut stream);
        }
        // The phone's terminal echoes and edits, so this one must not.
        let saved = stty(&["-g"])?;
        stty(&["raw", "-echo", "opost"])?;
        let mut keys = stream.try_clone()?;
        thread::spawn(move || {
            let mut typed = [0; 1024];
            while let Ok(count @ 1..) = io::stdin().read(&mut typed) {
                if wire::write_frame(&mut keys, &typed[..count]).is_err() {
                    break;
                }
            }
        });
        let outcome = relay(&mut stream);
        stty(&[saved.trim()])?;
        outcome
    }

    fn install(&self, words: &[&str]) -> io::Result<()> {
        let Some(path) = words.iter().find(|word| !word.starts_with('-')) else {
            return report(NO_PACKAGE);
        };
        let name = std::path::absolute(path)?.to_string_lossy().into_owned();
        match package_at(Path::new(path)).map(fs::read) {
            Some(Ok(contents)) => self.upload("install parcel", &name, &contents),
            Some(Err(error)) => report(&open_failure(&error, &name)),
            None => report(NO_PACKAGE),
        }
    }

    fn upload(&self, command: &str, name: &str, contents: &[u8]) -> io::Result<()> {
        let mut stream = self.ask(command)?;
        // If the server has refused already, its reason is still there to read.
        let _ = wire::write_frame(&mut stream, &Parcel { name, contents }.pack());
        relay(&mut stream)
    }

    fn download(&self, remote: &str, local: &str) -> io::Result<()> {
        let mut stream = self.ask(&format!("file recv parcel {remote}"))?;
        let reply = wire::read_frame(&mut stream)?.unwrap_or_default();
        let Some(file) = Parcel::unpack(&reply) else {
            return io::stdout().write_all(&reply);
        };
        let target = Path::new(local);
        let target = if target.is_dir() { target.join(file_name(remote)) } else { target.into() };
        report(&match fs::write(target, file.contents) {
            Ok(()) => wire::transfer_finished(file.contents.len()),
            Err(error) => open_failure(&error, local),
        })
    }
}

/// Prints the server's frames. hdc prints each as a C string, so what follows a NUL is lost.
fn relay(stream: &mut TcpStream) -> io::Result<()> {
    while let Some(frame) = wire::read_frame(stream)? {
        let mut stdout = io::stdout();
        stdout.write_all(frame.split(|byte| *byte == 0).next().unwrap_or_default())?;
        stdout.flush()?;
    }
    Ok(())
}

fn stty(args: &[&str]) -> io::Result<String> {
    let output = Command::new("stty").args(args).stdin(Stdio::inherit()).output()?;
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

//! Files and packages on their way, in frames of the stand-in's own. hdc's transfer protocol is refused.

use std::io;
use std::net::TcpStream;

use super::fault_log;
use super::system::System;
use super::wire::{self, Parcel, say};
use crate::phone::canonical;

const NEEDS_PROGRAM: &str = "[Fail]The simulator moves files only for its own hdc program";

/// What `bm` said, on one line. Even a refusal is `[Info]`, and finishes.
pub(super) fn app_report(action: &str, path: &str, result: &str) -> String {
    format!("[Info]App {action} path:{path} msg:{} \r\nAppMod finish", result.replace('\n', " "))
}

impl System {
    /// Answers `install` or `file`. The real client never says `parcel`, and so is not left waiting.
    pub(super) fn move_file(&self, verb: &str, rest: &str, mut stream: TcpStream) -> io::Result<()> {
        match (verb, rest.strip_prefix("send parcel "), rest.strip_prefix("recv parcel ")) {
            ("install", ..) if rest == "parcel" => self.receive(stream, |package| self.take_package(package)),
            ("file", Some(path), _) => self.receive(stream, |file| self.store(path, file)),
            ("file", _, Some(path)) => self.hand_over(path, stream),
            _ => say(&mut stream, NEEDS_PROGRAM),
        }
    }

    /// The daemon copies a package under a random name, and leaves it there if the storage fills up.
    fn take_package(&self, package: Parcel) -> String {
        let mut phone = self.device.phone();
        if !phone.files.has_room_for(package.contents.len()) {
            let name = format!("/data/local/tmp/{:09x}.hap", phone.next_pid());
            phone.files.write(&name, &package.contents[..1]);
            let size = package.contents.len();
            return format!("[Fail]Transfer App at:1/{size}(Bytes), Reason: no space left on device");
        }
        drop(phone);
        app_report("install", package.name, &self.install(package.contents))
    }

    fn receive(&self, mut stream: TcpStream, take: impl FnOnce(Parcel) -> String) -> io::Result<()> {
        let frame = wire::read_frame(&mut stream)?.unwrap_or_default();
        say(&mut stream, &Parcel::unpack(&frame).map_or(NEEDS_PROGRAM.into(), take))
    }

    fn store(&self, path: &str, file: Parcel) -> String {
        let path = if self.device.phone().files.is_folder(path) {
            format!("{path}/{}", file.name.rsplit('/').next().unwrap_or_default())
        } else {
            path.into()
        };
        match self.write_file(&path, file.contents) {
            Ok(()) => wire::transfer_finished(file.contents.len()),
            Err(cause) => format!("[Fail]Error opening file: {}, path:{path}", cause.to_lowercase()),
        }
    }

    fn hand_over(&self, path: &str, mut stream: TcpStream) -> io::Result<()> {
        let report = canonical(path)
            .strip_prefix(fault_log::FOLDER)
            .and_then(|name| self.logs.reports().into_iter().find(|report| report.file_name == name));
        let file = report.map(|report| report.text.into()).or_else(|| self.device.phone().files.read(path));
        match file {
            Some(contents) => {
                wire::write_frame(&mut stream, &Parcel { name: path, contents: &contents }.pack())
            }
            None => {
                say(&mut stream, &format!("[Fail]Error opening file: no such file or directory, path:{path}"))
            }
        }
    }
}

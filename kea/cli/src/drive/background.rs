//! A session that outlives the command that started it. A file in the cache says where each folder's is.

use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{ExitCode, Stdio};
use std::sync::Arc;
use std::time::Duration;

use kea::internal::engine::drive::{Command, HELP, Reply, SessionCommand, Status};
use kea::internal::settings::{self, Sources};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tempfile::NamedTempFile;

use super::Held;
use super::server::{Server, Session};
use crate::outcome::{Failure, Outcome, remark};
use crate::own;

/// A session that has been forgotten must not keep a phone for ever.
const LONGEST_IDLE: Duration = Duration::from_secs(30 * 60);
const LOOK_EVERY: Duration = Duration::from_millis(100);
const LONGEST_REPLY: u64 = 256 << 20;
/// Begins the line by which a new session says that it serves.
const READY: &str = "kea drive is ready: ";

#[derive(Serialize, Deserialize)]
struct Listing {
    session: Session,
    flags: Vec<String>,
}

impl Listing {
    fn fits(&self, sources: &Sources) -> bool {
        sources.flag_args().iter().all(|flag| self.flags.contains(flag))
    }
}

/// Its lock says that the session lives, since a killed one leaves its file behind.
pub struct Listed(#[expect(dead_code, reason = "dropping it removes the file")] NamedTempFile);

fn listing_file(sources: &Sources) -> Outcome<PathBuf> {
    let name = BuildHasherDefault::<DefaultHasher>::new().hash_one(&sources.package_dir);
    Ok(settings::read(sources)?.settings.cache_dir.join("drive").join(format!("{name:016x}.json")))
}

/// Only its owner can read the file, and so the token.
pub fn list(server: &Server, sources: &Sources) -> Outcome<Listed> {
    let path = listing_file(sources)?;
    let (folder, name) = (path.parent().unwrap_or(&path), path.file_name().unwrap_or_default());
    let write = || {
        fs::create_dir_all(folder)?;
        fs::remove_file(&path).ok();
        let mut file = tempfile::Builder::new().prefix(name).rand_bytes(0).tempfile_in(folder)?;
        file.as_file().lock()?;
        write!(file, "{}", json!(Listing { session: server.session.clone(), flags: sources.flag_args() }))?;
        Ok(Listed(file))
    };
    write().map_err(Failure::writing(&path))
}

fn listing(sources: &Sources) -> Outcome<Option<Listing>> {
    let live = File::open(listing_file(sources)?).ok().filter(|file| file.try_lock_shared().is_err());
    Ok(live.and_then(|file| serde_json::from_reader(file).ok()))
}

pub fn session(sources: &Sources) -> Outcome<Option<Session>> {
    Ok(listing(sources)?.map(|listing| listing.session))
}

/// Starts a session if this folder has none.
pub fn send(line: &str, suite_flags: &[String], sources: &Sources) -> Outcome<Reply> {
    let is_quit = match Command::parse(line) {
        Ok(Command::Help) => return Ok(Reply::saying(HELP.to_owned())),
        Ok(command) => command == Command::Session(SessionCommand::Quit),
        Err(mistake) => return Ok(Reply::refusal(mistake)),
    };
    let session = match listing(sources)? {
        Some(listing) if is_quit || listing.fits(sources) => listing.session,
        Some(_) => {
            return Err(Failure::bad_input(
                "this folder's session has other settings; leave the flags out, or end it first with `drive quit`",
            ));
        }
        None if is_quit => return Ok(Reply::saying("This folder has no session.".to_owned())),
        None => start(suite_flags, sources)?,
    };
    let reply = post(&session, line)?;
    while is_quit && listing(sources)?.is_some() {
        std::thread::sleep(LOOK_EVERY);
    }
    Ok(reply)
}

/// `None` if this folder has no session with these settings.
pub fn ask_session(line: &str, sources: &Sources) -> Outcome<Option<Reply>> {
    listing(sources)?.filter(|listing| listing.fits(sources)).map(|it| post(&it.session, line)).transpose()
}

fn post(session: &Session, line: &str) -> Outcome<Reply> {
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    let answered = agent.post(session.url("command")).send(line);
    let body = answered.and_then(|mut it| it.body_mut().with_config().limit(LONGEST_REPLY).read_to_string());
    let body =
        body.map_err(|error| Failure::other(format!("the session does not answer: {error}; try again")))?;
    serde_json::from_str(&body).map_err(Failure::other)
}

/// Passes on what the new session prints until it serves.
fn start(suite_flags: &[String], sources: &Sources) -> Outcome<Session> {
    let mut command = own::command(["drive", "--role=background"], sources)?;
    command.args(suite_flags).stdout(Stdio::null()).stderr(Stdio::piped()).process_group(0);
    let mut process = command.spawn().map_err(Failure::other)?;
    for line in BufReader::new(process.stderr.take().expect("it is piped")).lines().map_while(Result::ok) {
        let Some(session) = line.strip_prefix(READY).and_then(|it| serde_json::from_str::<Session>(it).ok())
        else {
            remark(line);
            continue;
        };
        let (address, program) = (session.address(), own::name());
        remark(format_args!("The screen is at {address}\nThe session goes on until `{program} drive quit`."));
        return Ok(session);
    }
    let status = process.wait().ok().and_then(|status| status.code()).unwrap_or(1);
    Err(Failure::with_status(String::new(), status as u8).told())
}

pub fn serve(suite_flags: &[String], sources: &Sources) -> Outcome {
    let (held, first) = Held::open(suite_flags, sources)?;
    if first.status != Status::Done {
        remark(format_args!("warning: {}", first.text));
    }
    let server = Server::start(Arc::new(held))?;
    let _listed = list(&server, sources)?;
    remark(format_args!("{READY}{}", json!(server.session)));
    while server.held.is_open() && server.idle_for() < LONGEST_IDLE {
        std::thread::sleep(LOOK_EVERY);
    }
    Ok(ExitCode::SUCCESS)
}

//! `cargo kea drive`
//!
//! The properties' own program holds the device (`program`, `held`). The terminal, the browser (`server`) and later commands
//! (`background`) all send it the same lines.

mod background;
mod held;
mod program;
mod server;

use std::io::{self, BufRead, IsTerminal};
use std::path::{self, Path};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

pub use background::ask_session;
use base64::prelude::{BASE64_STANDARD, Engine};
pub use held::Held;
use kea::internal::engine::drive::{Command, HELP, Reply, Status, is_selector};
use kea::internal::settings::Sources;
use kea::internal::trace::Author;
use server::Server;

use crate::built_in::demo;
use crate::outcome::{Failure, Outcome, TEST_FAILED, print, remark};
use crate::suite;

/// How soon the terminal notices that the browser or another terminal has ended the session.
const LOOK_FOR_THE_END: Duration = Duration::from_millis(200);

/// Use the app by hand, try a property on its screen, and record what you do as Rust
///
/// With no command, it reads commands until `quit`, and serves the screen to a browser. With one, it sends that to the
/// session of this folder, and starts one in the background if there is none.
#[derive(clap::Args)]
#[command(after_help = format!("Commands:\n{HELP}\n\nExamples:
  cargo kea drive -d jvm -a app.apk
  cargo kea drive tap 'id(\"add\")'
  cargo kea drive check search_survives_rotation
  cargo kea drive quit"))]
pub struct Args {
    /// One command, such as `tap Save`
    #[arg(value_name = "COMMAND", allow_negative_numbers = true)]
    words: Vec<String>,
    /// Use the demo's app and properties
    #[arg(long)]
    demo: bool,
    #[command(flatten)]
    build: suite::BuildOptions,
    /// The part that this process plays for another.
    #[arg(long, hide = true)]
    role: Option<Role>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Role {
    /// Builds the properties, and becomes their program.
    Holder,
    /// Serves with no terminal.
    Background,
}

pub fn run(args: Args, sources: Sources) -> Outcome {
    let mut flags = args.build.as_args();
    flags.extend(args.demo.then(|| demo::DRIVE_FLAG.to_owned()));
    match args.role {
        Some(Role::Holder) if args.demo => demo::be_driven(&sources),
        Some(Role::Holder) => suite::become_driven(&args.build, sources),
        Some(Role::Background) => background::serve(&flags, &sources),
        None if args.words.is_empty() => converse(&flags, &sources),
        None => {
            let line = line_of(&args.words);
            show(&line, &background::send(&line, &flags, &sources)?).map(exit_code)
        }
    }
}

/// The shell has taken the quotes off, so a label or a text gets its own again. The session may be in another folder.
fn line_of(words: &[String]) -> String {
    let quoted = |widget: &String| if is_selector(widget) { widget.clone() } else { format!("{widget:?}") };
    match words {
        [verb, text] if verb == "type" => format!("type {text:?}"),
        [verb, widget] if verb == "expect" => format!("expect {}", quoted(widget)),
        [verb, widget, text @ ..] if verb == "type" || verb == "expect" => {
            format!("{verb} {} {:?}", quoted(widget), text.join(" "))
        }
        [verb, file] if verb == "replay" && Path::new(file).is_file() => {
            format!("replay {}", path::absolute(file).unwrap_or_default().display())
        }
        _ => words.join(" "),
    }
}

fn converse(flags: &[String], sources: &Sources) -> Outcome {
    if let Some(session) = background::session(sources)? {
        let address = session.address();
        return Err(Failure::bad_input(format!(
            "this folder already has a session, at {address}. Give `drive` a command for it, or end it with `drive quit`"
        )));
    }
    let (held, first) = Held::open(flags, sources)?;
    let (server, is_person) = (Server::start(Arc::new(held))?, io::stdin().is_terminal());
    let _listed = background::list(&server, sources)?;
    let mut worst = show("", &first)?;
    remark(format_args!(
        "The screen is at {}\n`help` lists the commands, and `quit` ends.",
        server.session.address()
    ));
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        io::stdin().lock().split(b'\n').map_while(Result::ok).try_for_each(|it| sender.send(it))
    });
    while server.held.is_open() {
        if is_person {
            eprint!("kea> ");
        }
        let line = loop {
            match lines.recv_timeout(LOOK_FOR_THE_END) {
                Err(RecvTimeoutError::Timeout) if server.held.is_open() => {}
                received => break received.unwrap_or(b"quit".to_vec()),
            }
        };
        let line = String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned();
        if !line.is_empty() && !line.starts_with('#') {
            worst = worst.max(show(&line, &server.held.obey(&line, Author::User))?);
        }
    }
    Ok(if is_person { ExitCode::SUCCESS } else { exit_code(worst) })
}

/// The screen comes first, so that what was said is still in sight below it.
pub fn as_text(reply: &Reply) -> String {
    let lines = reply.screen.iter().flat_map(|screen| &screen.widgets).map(|widget| widget.line.as_str());
    lines.chain(Some(reply.text.as_str()).filter(|it| !it.is_empty())).collect::<Vec<_>>().join("\n")
}

/// The kind and the Base64 of a reply's picture.
pub fn picture(reply: &Reply) -> Option<(&str, &str)> {
    reply.image.as_deref()?.strip_prefix("data:")?.split_once(";base64,")
}

fn show(line: &str, reply: &Reply) -> Outcome<Status> {
    let (Ok(Command::Screenshot(file)), Status::Done) = (Command::parse(line), reply.status) else {
        let text = as_text(reply);
        return if text.is_empty() { Ok(()) } else { print(text) }.map(|()| reply.status);
    };
    let saved = match picture(reply).and_then(|(kind, data)| Some((kind, BASE64_STANDARD.decode(data).ok()?)))
    {
        None => Err("the device gave no picture of this screen".to_owned()),
        Some((kind, _)) if file.is_empty() => {
            Err(format!("name a new file for the picture, which is an {kind}"))
        }
        Some((kind, bytes)) => std::fs::File::create_new(&file)
            .and_then(|mut new| io::Write::write_all(&mut new, &bytes))
            .map(|()| format!("Saved the {kind} in {file}."))
            .map_err(|error| format!("cannot write {file}: {error}; name a new file")),
    };
    let status = if saved.is_ok() { Status::Done } else { Status::Refused };
    print(saved.unwrap_or_else(|why| why)).map(|()| status)
}

fn exit_code(status: Status) -> ExitCode {
    match status {
        Status::Done => ExitCode::SUCCESS,
        Status::Refused => ExitCode::FAILURE,
        Status::Failed => TEST_FAILED.into(),
    }
}

//! A test program's part in `cargo kea drive`: it reads a request from each line of its input, and writes a reply.

use std::collections::BTreeSet;
use std::env;
use std::io::{self, BufRead, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::process::{self, Signals};
use crate::device::{self, Image};
use crate::engine::Run;
use crate::engine::drive::{Console, Reply};
use crate::engine::event::{Event, Level, Sink};
use crate::property::Suite;
use crate::python;
use crate::screen::place::hash_of;
use crate::settings::Settings;
use crate::trace::Author;

/// Where it is set, a test program is driven and does not explore.
pub const DRIVEN_VARIABLE: &str = "CARGO_KEA_DRIVES";
/// As the first line, it is answered before the device is opened, with a text that tells one build from the next.
pub const ASK_FOR_VERSION: &str = "version";
const LOOK_FOR_SIGNALS: Duration = Duration::from_millis(100);

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub line: String,
    pub author: Author,
}

/// Nothing of a driven device is stored.
struct Passing;

impl Sink for Passing {
    fn emit(&self, event: Event) -> io::Result<()> {
        match event {
            Event::Device(it) => {
                eprintln!("Driving {:?} on {} ({}).", it.app, it.serial, it.system.escape_debug())
            }
            Event::Notice { level: Level::Warning, text } => eprintln!("warning: {text}"),
            Event::Notice { text, .. } => eprintln!("note: {text}"),
            _ => {}
        }
        Ok(())
    }

    fn store_image(&self, _: &Image) -> io::Result<String> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn device_log(&self, _: usize, _: &[String]) -> io::Result<()> {
        Ok(())
    }
}

pub fn be_driven(mut suite: Suite, settings: Settings) -> Result<(), String> {
    suite.build_main_paths()?;
    // A property may print.
    let diverted = process::divert_stdout();
    let mut output = diverted.original().map_err(|error| error.to_string())?;
    let mut answer = |reply: Reply| writeln!(output, "{}", serde_json::json!(reply)).is_ok();
    let (signals, (sender, lines)) = (Signals::catch(), mpsc::channel());
    std::thread::spawn(move || {
        io::stdin().lock().lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let stop = signals.stop_flag();
    let mut orders = std::iter::from_fn(|| next_line(&lines, &stop))
        .map(|it| serde_json::from_str::<Order>(&it))
        .peekable();
    // The program that this one may replace still holds the device.
    if orders.next_if(|order| order.as_ref().is_ok_and(|it| it.line == ASK_FOR_VERSION)).is_some() {
        answer(Reply::saying(version(&settings)));
    }
    if orders.peek().is_none() {
        return Ok(());
    }
    let choices = device::choose(&settings).map_err(|fault| fault.to_string())?;
    let Ok([choice]) = <[_; 1]>::try_from(choices) else {
        return Err("`drive` holds one device; choose it with `-d SERIAL`".to_owned());
    };
    let run = Arc::new(Run::new(settings, suite, 0, Arc::new(Passing), stop.clone()));
    Console::with(&run, choice, |console| {
        orders.all(|order| {
            answer(match order {
                Ok(Order { line, author }) => console.obey(&line, author),
                Err(error) => {
                    Reply::refusal(format!("{error}; cargo-kea and kea-test may be of different versions"))
                }
            })
        });
    })
}

/// `None` at the end of the input, or after a signal.
fn next_line(lines: &Receiver<String>, stop: &AtomicBool) -> Option<String> {
    while !stop.load(Ordering::Relaxed) {
        match lines.recv_timeout(LOOK_FOR_SIGNALS) {
            Err(RecvTimeoutError::Timeout) => {}
            received => return received.ok(),
        }
    }
    None
}

/// It changes when this program is built anew, and when a Python file is saved that its properties may import.
fn version(settings: &Settings) -> String {
    let loaded = python::files_in(&settings.properties).unwrap_or_default();
    let folders: BTreeSet<&Path> = loaded.iter().filter_map(|file| file.parent()).collect();
    let beside = folders.into_iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    let files =
        beside.map(|entry| entry.path()).filter(|path| python::is_python(path)).chain(env::current_exe());
    let times: BTreeSet<_> =
        files.map(|file| (file.metadata().and_then(|it| it.modified()).ok(), file)).collect();
    format!("{:016x}", hash_of(times))
}

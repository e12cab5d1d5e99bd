//! `cargo kea inspect`

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use kea::internal::device::{self, CrashSearch, Driver, Fault, MAX_DUMP_BYTES};
use kea::internal::screen::{Label, Row, Widget, nearest, rows_of};
use kea::internal::settings::{Origin, Sources};
use kea::{Screen, Selector};
use serde_json::{Value, json};

use crate::outcome::{Failure, Outcome, print, remark};
use crate::{drive, settings};

const LAUNCH_WITHIN: Duration = Duration::from_secs(20);
const POLL: Duration = Duration::from_millis(50);

/// Show the screen, with a selector to paste for each widget
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo kea inspect
  cargo kea inspect -a com.example.app
  cargo kea inspect -d jvm -a app.apk
  cargo kea inspect --select 'id(\"title\").text_contains(\"milk\")'
  cargo kea inspect window_dump.xml --json")]
pub struct Args {
    /// A saved dump of either system, or `-` for standard input [default: the device's screen now]
    file: Option<PathBuf>,
    /// Show only what this selector matches
    #[arg(long, value_name = "SELECTOR")]
    select: Option<String>,
    /// Print {"nodes": [...]}, flat and in document order
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, sources: &Sources) -> Outcome {
    let selector = args.select.as_deref().map(parse_selector).transpose()?;
    let of_screen = |screen: Screen| Listing::of(&screen, selector.as_ref(), args.json);
    let Listing { lines, nodes, why_none } = match &args.file {
        Some(_) if ["app_path", "device"].iter().any(|key| sources.flags.contains_key(key)) => {
            return Err(Failure::bad_input(
                "a saved dump needs no app and no device; leave out the file, or -a and -d",
            ));
        }
        Some(file) => of_screen(saved_screen(file)?),
        None => match Listing::of_session(selector.as_ref(), sources)? {
            Some(listing) => listing,
            None => of_screen(live_screen(sources)?),
        },
    };
    if args.json {
        print(format_args!("{:#}", json!({"nodes": nodes})))?;
        return Ok(ExitCode::SUCCESS);
    }
    lines.iter().try_for_each(print)?;
    match (selector, lines.len()) {
        (Some(_), 0) => return Err(Failure::other(why_none)),
        (Some(_), 1) => remark("1 widget matches."),
        (Some(_), count) => remark(format_args!("{count} widgets match; `app.find` takes the first.")),
        (None, _) => {}
    }
    Ok(ExitCode::SUCCESS)
}

/// The widgets that were asked for, in at least the form that was asked for.
#[derive(Default)]
struct Listing {
    lines: Vec<String>,
    nodes: Vec<Value>,
    why_none: String,
}

impl Listing {
    fn of(screen: &Screen, selector: Option<&Selector>, as_json: bool) -> Self {
        let (mut rows, mut listing) = (rows_of(screen), Self::default());
        if let Some(selector) = selector {
            let mut matches = screen.all(selector).into_iter().peekable();
            rows.retain(|row| matches.next_if_eq(&row.node).is_some());
            listing.why_none.extend(rows.is_empty().then(|| no_match(selector, screen)));
        }
        if as_json {
            listing.nodes = rows.iter().map(Row::to_json).collect();
        } else {
            listing.lines =
                rows.iter().map(if selector.is_some() { Row::line } else { Row::indented_line }).collect();
        }
        listing
    }

    /// A session of `drive` holds the device, and has the screen that its user means.
    fn of_session(selector: Option<&Selector>, sources: &Sources) -> Outcome<Option<Self>> {
        let line = selector.map_or("screen".to_owned(), |selector| format!("find {selector}"));
        let Some(reply) = drive::ask_session(&line, sources)? else { return Ok(None) };
        let Some(screen) = reply.screen else { return Err(Failure::other(reply.text)) };
        let (lines, nodes) = screen.widgets.into_iter().map(|widget| (widget.line, widget.node)).unzip();
        Ok(Some(Self { lines, nodes, why_none: reply.text }))
    }
}

fn parse_selector(text: &str) -> Outcome<Selector> {
    text.parse().map_err(|error| {
        let example = r#"write it as in Rust, in single quotes: --select 'text("Save")'"#;
        Failure::bad_input(format!("`{text}` is not a selector: {error}; {example}"))
    })
}

fn saved_screen(file: &Path) -> Outcome<Screen> {
    let refuse = |cause: String| Failure::bad_input(format!("cannot inspect {}: {cause}", file.display()));
    let source: Box<dyn Read> = if file == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(file).map_err(|error| refuse(error.to_string()))?)
    };
    let mut bytes = Vec::new();
    source
        .take(MAX_DUMP_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| refuse(error.to_string()))?;
    device::parse_dump(&bytes).map_err(refuse)
}

fn live_screen(sources: &Sources) -> Outcome<Screen> {
    let resolved = settings::read(sources)?;
    let names_app = matches!(resolved.origin("app_path"), Origin::Flag(_));
    if names_app {
        settings::check(&resolved)?;
    }
    let settings = resolved.settings;
    let Ok([choice]) = <[_; 1]>::try_from(device::choose(&settings)?) else {
        return Err(Failure::bad_input("inspect shows one device; choose it with `-d SERIAL`"));
    };
    // A device that was made just now shows only its home screen, which nobody wants to see.
    let starts_app = names_app || choice.is_simulated() || choice.is_jvm();
    let mut driver = if starts_app {
        choice.open(&settings, &remark, &|| false)?
    } else {
        choice.open_without_app(&settings, &remark, &|| false)?
    };
    let screen = if starts_app { first_screen(&mut *driver) } else { driver.dump() };
    driver.close().into_iter().for_each(remark);
    screen.map_err(|fault| match fault {
        Fault::Lacking(need) => Failure::other(format!(
            "the app cannot start on this device. Unsupported: {need}\n{}",
            need.stack
        )),
        other => other.into(),
    })
}

fn first_screen(driver: &mut dyn Driver) -> Result<Screen, Fault> {
    driver.launch()?;
    let started = driver.now();
    loop {
        let screen = driver.dump()?;
        if let Some(crash) = driver.take_crashes(CrashSearch::Arrived)?.first() {
            return Err(Fault::Fatal(format!("the app crashes as it starts:\n{}", crash.stack)));
        }
        if screen.shows_app() || driver.now() - started > LAUNCH_WITHIN {
            return Ok(screen);
        }
        driver.wait(POLL)?;
    }
}

fn no_match(selector: &Selector, screen: &Screen) -> String {
    let labels = screen.nodes().flat_map(|node| {
        let (id, text, desc, hint) =
            (node.id().into(), node.text().into(), node.desc().into(), node.hint().into());
        Label::all_of(&Widget { id, text, desc, hint, ..Widget::default() }).collect::<Vec<_>>()
    });
    match nearest(selector, labels).join(", ") {
        none if none.is_empty() => {
            format!("nothing matches {selector}; leave out --select to see every widget")
        }
        near => format!("nothing matches {selector}; the nearest on this screen: {near}"),
    }
}

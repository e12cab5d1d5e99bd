//! `cargo kea probe`: the exec probe, spoken in JSON lines.

use std::io::{self, BufRead, BufWriter, Read, Write};
use std::process::ExitCode;
use std::time::Duration;

use kea::probe::{AsyncProbe, Error, Notification, Options, quote};
use serde_json::Value;
use tokio::runtime::{Builder, Runtime};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::mpsc;

/// With this much input waiting for the command, stdin is left unread.
const QUEUE_LIMIT: usize = 16 << 20;
const LONGEST_REQUEST: usize = 16 << 20;

/// Run a command on a pseudo-terminal and converse with it in JSON lines
///
/// Reads {"input": TEXT} and {"signal": NUMBER} lines. Prints {"output", "stream", "matched_NAME"} lines,
/// and {"status": NUMBER} when the command has ended.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// Notify only whole pieces that end in this; \n, \r, \t, \0 and \\ are understood
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    separator: Option<String>,
    /// Notify only pieces in which this regular expression is found; may be repeated
    #[arg(long = "pattern", value_name = "RE", allow_hyphen_values = true)]
    patterns: Vec<String>,
    /// With no separator, how long output must pause before it is notified
    #[arg(long, value_name = "SECONDS", default_value = "0.5", value_parser = seconds)]
    timeout: Duration,
    /// The encoding of the command's input and output
    #[arg(long, value_name = "NAME", default_value = "utf-8")]
    encoding: String,
    /// Report stderr as "stderr", not within "stdout"
    #[arg(long, alias = "stderr")]
    separate_stderr: bool,
    /// A shell command line, or a program and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

/// Exits with 0 once the status is printed, whatever that is, and with 2 after a bad option or request.
pub fn run(args: Args) -> ExitCode {
    let serve = |runtime: Runtime| {
        let outcome = runtime.block_on(serve(args));
        // After a signal, the printer may be stuck on a stdout that nobody reads.
        runtime.shutdown_background();
        outcome
    };
    Builder::new_current_thread().enable_all().build().map_err(Error::from).and_then(serve).unwrap_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::from(2)
        },
    )
}

async fn serve(args: Args) -> Result<ExitCode, Error> {
    let options = Options::new()
        .separator(unescape(&args.separator.unwrap_or_default()))
        .timeout(args.timeout)
        .encoding(args.encoding)
        .separate_stderr(args.separate_stderr);
    let command = match &args.command[..] {
        [line] => line.clone(),
        words => words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" "),
    };
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    let mut probe = AsyncProbe::new(options)?;
    probe.start(&command, &args.patterns.iter().map(String::as_str).collect::<Vec<_>>())?;

    // Returning drops the probe, which kills the command.
    Ok(tokio::select! {
        code = converse(&mut probe) => code?,
        _ = hangup.recv() => ExitCode::from(129),
        _ = interrupt.recv() => ExitCode::from(130),
        _ = terminate.recv() => ExitCode::from(143),
    })
}

async fn converse(probe: &mut AsyncProbe) -> Result<ExitCode, Error> {
    // Stdin and stdout have threads of their own, so that a peer which writes much before it reads, or
    // does not read at all, can still send a signal.
    let (request_sender, mut requests) = mpsc::channel(1);
    std::thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        std::iter::from_fn(|| next_request(&mut stdin))
            .try_for_each(|line| request_sender.blocking_send(line))
    });
    let (notifications, unprinted) = mpsc::channel(2);
    let printer = tokio::task::spawn_blocking(move || print(unprinted));

    let mut code = ExitCode::SUCCESS;
    let mut stdin_open = true;
    let mut line_number = 0;
    loop {
        let has_room = probe.queued_input() < QUEUE_LIMIT;
        tokio::select! {
            request = requests.recv(), if stdin_open && has_room => {
                let Some(line) = request else {
                    stdin_open = false;
                    // This fails only if the command has ended, and its status is on the way.
                    let _ = probe.close_input();
                    continue;
                };
                line_number += 1;
                if let Err(reason) = obey(probe, &line) {
                    eprintln!("error: line {line_number} of stdin: {reason}");
                    code = ExitCode::from(2);
                }
            }
            () = tokio::time::sleep(Duration::from_millis(5)), if !has_room => {}
            more = forward(probe, &notifications) => if !more? { break },
        }
    }
    drop(notifications);
    Ok(if matches!(printer.await, Ok(Ok(()))) { code } else { ExitCode::FAILURE })
}

/// The next line. One that is too long is cut just past the limit.
fn next_request(stdin: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    if stdin.take(LONGEST_REQUEST as u64 + 1).read_until(b'\n', &mut line).ok()? == 0 {
        return None;
    }
    if line.pop_if(|last| *last == b'\n').is_none() && line.len() > LONGEST_REQUEST {
        stdin.skip_until(b'\n').ok()?;
    }
    Some(line)
}

/// Passes on the next notifications; false after the status, or if nobody reads them.
async fn forward(probe: &mut AsyncProbe, printer: &mpsc::Sender<Vec<Notification>>) -> Result<bool, Error> {
    let Ok(permit) = printer.reserve().await else { return Ok(false) };
    let mut batch = vec![probe.receive().await?];
    batch.extend(std::iter::from_fn(|| probe.try_receive()));
    let ended = matches!(batch.last(), Some(Notification::Status(_)));
    permit.send(batch);
    Ok(!ended)
}

fn print(mut batches: mpsc::Receiver<Vec<Notification>>) -> io::Result<()> {
    let mut stdout = BufWriter::with_capacity(64 << 10, io::stdout());
    while let Some(batch) = batches.blocking_recv() {
        for notification in batch {
            serde_json::to_writer(&mut stdout, &notification)?;
            stdout.write_all(b"\n")?;
        }
        stdout.flush()?;
    }
    Ok(())
}

fn obey(probe: &mut AsyncProbe, line: &[u8]) -> Result<(), String> {
    const USAGE: &str = r#"expected {"input": "text"} or {"signal": 2}"#;
    if line.len() > LONGEST_REQUEST {
        return Err(format!("it is over {} MiB; send the input in several requests", LONGEST_REQUEST >> 20));
    }
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    if line.trim_ascii().is_empty() {
        return Ok(());
    }
    let request: Value = serde_json::from_slice(line).map_err(|error| format!("{USAGE}: {error}"))?;
    let only_field =
        request.as_object().filter(|fields| fields.len() == 1).and_then(|fields| fields.iter().next());
    match only_field.map(|(name, value)| (name.as_str(), value)) {
        Some(("input", Value::String(text))) => probe.input(text),
        Some(("signal", number)) => probe.signal(serde_json::from_value(number.clone()).map_err(|_| USAGE)?),
        _ => return Err(USAGE.to_owned()),
    }
    .map_err(|error| error.to_string())
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds, such as 0.5")
}

/// Shells make a real newline awkward to type.
fn unescape(text: &str) -> String {
    let between_backslashes = text
        .split(r"\\")
        .map(|part| part.replace(r"\n", "\n").replace(r"\r", "\r").replace(r"\t", "\t").replace(r"\0", "\0"));
    between_backslashes.collect::<Vec<_>>().join(r"\")
}

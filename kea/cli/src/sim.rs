//! `cargo kea sim`

use std::io;
use std::net::SocketAddr;
use std::process::ExitCode;

use kea::internal::harness::ending_signals;
use kea::internal::settings::{Sources, System, simulator_spec};
use kea_sim::{Handset, Simulator, Spec};
use serde_json::{Value, json};
use signal_hook::iterator::Signals;

use crate::outcome::{Failure, Outcome, print, remark};
use crate::settings;

/// Serve simulated phones on loopback, for other tools, until Ctrl-C
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo kea sim
  cargo kea sim notes+phone+api=30 --adbd-port 5599     then: adb connect 127.0.0.1:5599
  cargo kea sim --system harmonyos")]
pub struct Args {
    /// A phone: APP_OR_FOLDER[+option]..., as after `sim:` in the `device` setting [default: the bundled app]
    #[arg(value_name = "PHONE")]
    phones: Vec<String>,
    /// The port of the adb or hdc server [default: a free one]
    #[arg(long)]
    port: Option<u16>,
    /// The port of the first phone's adbd, for `adb connect` [default: a free one]
    #[arg(long, value_name = "PORT")]
    adbd_port: Option<u16>,
    /// Print one line: {"server", "port", "phones": [{"serial", "package", "adbd", "instant"}]}
    #[arg(long)]
    json: bool,
    /// Serve a test program that has no simulator of its own, until it closes standard input.
    #[arg(long, hide = true)]
    attached: bool,
}

pub fn run(args: Args, sources: &Sources) -> Outcome {
    let mut sources = sources.clone();
    if args.attached {
        // The program has resolved the settings, and passes on what matters.
        sources = sources.without_file();
        sources.variables.clear();
    }
    let is_harmonyos = settings::read(&sources)?.settings.system == System::HarmonyOs;
    let mut builder = Simulator::builder()
        .harmonyos(is_harmonyos)
        .server_port(args.port.unwrap_or(0))
        .adbd_port(args.adbd_port.unwrap_or(0));
    let named = [&args.phones[..], sources.flags.get("device").map_or(&[], Vec::as_slice)].concat();
    for phone in if named.is_empty() { vec![String::new()] } else { named } {
        let spec: Spec = simulator_spec(&phone).unwrap_or(&phone).parse().map_err(Failure::bad_input)?;
        builder = builder.phone(&spec);
    }
    let simulator = builder.start().map_err(|error| match error.kind() {
        io::ErrorKind::InvalidInput => Failure::bad_input(error),
        _ => Failure::other(format!("cannot serve: {error}; leave out the ports to get free ones")),
    })?;

    if args.attached {
        let mut description = to_json(&simulator, is_harmonyos);
        description["program"] = json!(simulator.host_program().to_string_lossy());
        print(description)?;
        io::copy(&mut io::stdin(), &mut io::sink()).map_err(Failure::other)?;
        return Ok(ExitCode::SUCCESS);
    }
    // Listening comes first: whoever reads the address may signal at once.
    let mut signals = Signals::new(ending_signals()).map_err(Failure::other)?;
    if args.json {
        print(to_json(&simulator, is_harmonyos))?;
    } else {
        announce(&simulator, is_harmonyos)?;
    }
    signals.forever().next();
    Ok(ExitCode::SUCCESS)
}

fn adbd(phone: &Handset, is_harmonyos: bool) -> Option<SocketAddr> {
    (!is_harmonyos).then(|| phone.adbd_addr())
}

fn to_json(simulator: &Simulator, is_harmonyos: bool) -> Value {
    let entry = |phone: &Handset| {
        json!({
            "serial": phone.serial(), "package": phone.package(), "adbd": adbd(phone, is_harmonyos),
            "instant": phone.is_instant(),
        })
    };
    let phones: Value = simulator.phones().iter().map(entry).collect();
    json!({"server": simulator.server_addr(), "port": simulator.server_addr().port(), "phones": phones})
}

fn announce(simulator: &Simulator, is_harmonyos: bool) -> Outcome<()> {
    let server = simulator.server_addr();
    let (tool, variable) =
        if is_harmonyos { ("hdc", "OHOS_HDC_SERVER_PORT") } else { ("adb", "ANDROID_ADB_SERVER_PORT") };
    print(format_args!("An {tool} server is at {server}. To use it: export {variable}={}", server.port()))?;
    for phone in simulator.phones() {
        let connect =
            adbd(phone, is_harmonyos).map(|at| format!(" For your own adb server: adb connect {at}"));
        print(format_args!(
            "Phone {} has {}.{}",
            phone.serial(),
            phone.package(),
            connect.unwrap_or_default()
        ))?;
    }
    remark("Serving until Ctrl-C.");
    Ok(())
}

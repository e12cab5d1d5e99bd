//! `cargo kea sim`

use std::io;
use std::process::ExitCode;

use kea::internal::settings::{Sources, System, simulator_spec};
use kea_sim::{Handset, Simulator, Spec};
use serde_json::{Value, json};
use tokio::signal::unix::{SignalKind, signal};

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
    /// Print one line: {"server", "port", "phones": [{"serial", "package", "adbd"}]}
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, sources: &Sources) -> Outcome {
    let is_harmonyos = settings::read(sources)?.settings.system == System::HarmonyOs;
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

    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Failure::other)?;
    runtime.block_on(async {
        // Listening comes first: whoever reads the address may signal at once.
        let mut interrupt = signal(SignalKind::interrupt()).map_err(Failure::other)?;
        let mut terminate = signal(SignalKind::terminate()).map_err(Failure::other)?;
        announce(&simulator, is_harmonyos, args.json)?;
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
        Ok(ExitCode::SUCCESS)
    })
}

fn announce(simulator: &Simulator, is_harmonyos: bool, as_json: bool) -> Outcome<()> {
    let server = simulator.server_addr();
    let adbd = |phone: &Handset| (!is_harmonyos).then(|| phone.adbd_addr());
    if as_json {
        let entry = |phone: &Handset| json!({"serial": phone.serial(), "package": phone.package(), "adbd": adbd(phone)});
        let phones: Value = simulator.phones().iter().map(entry).collect();
        return print(json!({"server": server, "port": server.port(), "phones": phones}));
    }
    let (tool, variable) =
        if is_harmonyos { ("hdc", "OHOS_HDC_SERVER_PORT") } else { ("adb", "ANDROID_ADB_SERVER_PORT") };
    print(format_args!("An {tool} server is at {server}. To use it: export {variable}={}", server.port()))?;
    for phone in simulator.phones() {
        let connect = adbd(phone).map(|at| format!(" For your own adb server: adb connect {at}"));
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

//! kea's own agent, as `docs/protocol.md` and its Java describe it. Its calls take as long as u2.jar's.

mod actions;
mod screen;
mod watch;

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::time::Instant;

use base64::Engine as _;
use serde_json::{Value, json};

use self::watch::Watch;
use super::{Process, call};
use crate::android::Android;
use crate::net::lock;
use crate::timing::cost;
use crate::{Fault, draw};

const DISCONNECTED: &str = "java.lang.IllegalStateException: UiAutomation not connected";

enum Failure {
    Refused(&'static str),
    Thrown(&'static str),
}

pub(super) fn serve(android: &Android, process: &Arc<Process>, mut stream: &TcpStream) -> io::Result<()> {
    stream.write_all(b"{\"protocol\":1}\n")?;
    android.device.phone().toasts.unheard.clear();
    let mut watch = Watch::default();
    for line in BufReader::new(stream).lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let Some(reply) = call(android, process, || reply(android, process, &request, &mut watch)) else {
            break;
        };
        stream.write_all(reply.as_bytes())?;
    }
    Ok(())
}

fn reply(android: &Android, process: &Process, request: &Value, watch: &mut Watch) -> String {
    let (device, began) = (&android.device, android.device.clock.now());
    device.count(|stats| stats.agent_calls += 1);
    let mut fields = json!({});
    let is_disconnected = lock(&process.state).fault == Some(Fault::AgentDisconnected);
    let answered = if is_disconnected {
        Err(Failure::Thrown(DISCONNECTED))
    } else {
        answer(android, request, &mut fields, watch, began)
    };
    let looks = answered.unwrap_or_else(|failure| {
        match failure {
            Failure::Refused(why) => fields["refused"] = why.into(),
            Failure::Thrown(what) => {
                watch.forget();
                fields["error"] = what.into();
            }
        }
        Vec::new()
    });
    let since_request = |at: Instant| {
        at.saturating_duration_since(began).as_millis() as i64
            - began.saturating_duration_since(at).as_millis() as i64
    };
    let toasts = std::mem::take(&mut device.phone().toasts.unheard).into_iter();
    fields["events"] = toasts
        .map(|(at, toast)| json!({"kind": "toast", "text": toast.text, "package": toast.package, "at": since_request(at)}))
        .collect();
    fields["elapsed"] = since_request(device.clock.now()).into();
    format!("{{\"looks\":[{}],{}\n", looks.join(","), &fields.to_string()[1..])
}

fn answer(
    android: &Android,
    request: &Value,
    fields: &mut Value,
    watch: &mut Watch,
    began: Instant,
) -> Result<Vec<String>, Failure> {
    let device = &android.device;
    match request["do"].as_str().unwrap_or_default() {
        "nothing" => {}
        "screenshot" => {
            device.count(|stats| stats.screenshots += 1);
            let frame = device.phone().frame();
            fields["jpeg"] = base64::engine::general_purpose::STANDARD.encode(draw::jpeg(&frame)).into();
            device.spend(cost::AGENT_SCREENSHOT.saturating_sub(device.clock.since(began)));
        }
        verb => {
            device.spend(cost::AGENT_CALL);
            watch.take_change(android);
            actions::act(android, verb, request)?;
        }
    }
    fields["acted"] = (device.clock.since(began).as_millis() as u64).into();
    match request["watch"]["ms"].as_u64() {
        Some(ms) => watch.looks(android, ms, request["watch"]["still"] == true, began),
        None => Ok(Vec::new()),
    }
}

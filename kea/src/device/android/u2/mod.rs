//! openatx's u2.jar on the device: its process, and its calls.

mod http;
mod input;
mod jar;
mod text;

use std::io;
use std::thread;
use std::time::{Duration, Instant};

use regex::bytes::Regex;
use serde_json::{Value, json};

use self::http::Connection;
pub use self::input::swipe_step;
pub use self::jar::{ON_DEVICE, check as check_jar};
use super::adb::{Adb, Follower};
use super::launch::{Launched, NoStart};
use crate::device::Fault;
use crate::device::clock::Clock;

const MAIN_CLASS: &str = "com.wetest.uia2.Main";
const STOP_WITHIN: Duration = Duration::from_secs(3);
const PING_WITHIN: Duration = Duration::from_secs(3);
const ASK_EVERY: Duration = Duration::from_millis(100);
/// A frozen app keeps each question about one of its windows waiting for 5 s.
const CALL_WITHIN: Duration = Duration::from_secs(25);

pub struct U2 {
    connection: Connection,
    process: Option<Follower>,
    call_within: Duration,
    /// How long each step of its swipes takes.
    pub swipe_step: Duration,
    /// What the user had copied before kea pasted. It may be secret, so it stays out of the journal.
    pub clipboard: Option<String>,
    /// When a toast was last taken. u2.jar does not say when it showed.
    pub last_toast_time: Option<Instant>,
}

pub enum CallError {
    /// No node matched the selector, so nothing was done.
    NotFound,
    Fault(Fault),
}

impl From<CallError> for Fault {
    fn from(error: CallError) -> Self {
        match error {
            CallError::NotFound => Self::Lost("u2.jar did not find the widget".to_owned()),
            CallError::Fault(fault) => fault,
        }
    }
}

impl U2 {
    pub fn new(clock: &dyn Clock) -> Self {
        Self {
            connection: Connection::default(),
            process: None,
            call_within: clock.deadline_for(CALL_WITHIN),
            swipe_step: swipe_step(None),
            clipboard: None,
            last_toast_time: None,
        }
    }

    /// Whether something listens. That does not show that its calls work.
    pub fn answers(&mut self, adb: &Adb) -> bool {
        self.get(adb, "/ping").is_ok_and(|reply| reply.trim_ascii() == b"pong")
    }

    fn get(&mut self, adb: &Adb, path: &str) -> io::Result<Vec<u8>> {
        adb.run(PING_WITHIN, self.connection.request(adb.route(), path, None))
    }

    pub fn start(&mut self, adb: &Adb, give_up: &dyn Fn() -> bool) -> Result<(), NoStart> {
        // Somebody else's would answer in its place.
        if self.answers(adb) {
            return Err(NoStart::Occupied);
        }
        let launched = Launched::new(adb, ON_DEVICE, &format!("{MAIN_CLASS} -p 9008"))?;
        self.process = Some(launched.wait(adb, give_up, |_| self.answers(adb))?);
        Ok(())
    }

    /// Returns whether it is gone.
    pub fn stop(&mut self, adb: &Adb) -> bool {
        self.connection.close();
        // It closes the connection as it stops, often before it has replied.
        let is_absent =
            self.get(adb, "/stop").is_err_and(|error| error.kind() == io::ErrorKind::NotConnected);
        self.process = None;
        if !is_absent {
            // That only closes its port. The process lives on, and keeps the device's one place for a client.
            let _ = adb.shell(&format!("pkill -9 -f {MAIN_CLASS}"));
        }
        self.goes(adb)
    }

    fn goes(&mut self, adb: &Adb) -> bool {
        let began = Instant::now();
        while began.elapsed() < STOP_WITHIN {
            self.connection.close();
            if self.get(adb, "/ping").is_err_and(|error| error.kind() != io::ErrorKind::TimedOut) {
                return true;
            }
            thread::sleep(ASK_EVERY);
        }
        false
    }

    pub fn call(&mut self, adb: &Adb, method: &str, params: Value) -> Result<Value, CallError> {
        self.call_lasting(adb, method, params, Duration::ZERO)
    }

    /// For a gesture that itself takes time.
    pub fn call_lasting(
        &mut self,
        adb: &Adb,
        method: &str,
        params: Value,
        lasting: Duration,
    ) -> Result<Value, CallError> {
        let reply = self
            .post(adb, method, params, lasting)
            .map_err(|error| CallError::Fault(lost(adb, method, &error)))?;
        result_of(adb, method, &reply)
    }

    /// The reply as it came. The id never changes, so equal results give equal bytes.
    pub fn post(&mut self, adb: &Adb, method: &str, params: Value, lasting: Duration) -> io::Result<Vec<u8>> {
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string();
        let request = self.connection.request(adb.route(), "/jsonrpc/0", Some(&body));
        adb.run(self.call_within.saturating_add(lasting.saturating_mul(4)), request)
    }
}

pub fn lost(adb: &Adb, method: &str, error: &io::Error) -> Fault {
    match error.kind() {
        io::ErrorKind::NotConnected => adb.lost(method, format_args!("u2.jar cannot be reached ({error})")),
        _ => adb.lost(method, format_args!("u2.jar did not answer ({error})")),
    }
}

pub fn result_of(adb: &Adb, method: &str, reply: &[u8]) -> Result<Value, CallError> {
    let failed = |cause: &str| CallError::Fault(adb.lost(method, cause));
    let Some(Value::Object(mut reply)) = parse_reply(reply) else {
        return Err(failed("u2.jar's answer is cut off or is not JSON"));
    };
    let Some(error) = reply.get("error").filter(|error| !error.is_null()) else {
        return Ok(reply.remove("result").unwrap_or_default());
    };
    let [class, trace] = ["message", "data"].map(|field| error[field].as_str().unwrap_or_default());
    if class.ends_with("UiObjectNotFoundException") {
        Err(CallError::NotFound)
    } else if trace.contains("INJECT_EVENTS") {
        Err(CallError::Fault(super::input::injection_refused(adb)))
    } else {
        Err(failed(trace.lines().next().filter(|line| line.contains(class)).unwrap_or(class)))
    }
}

/// An app that cuts an emoji in two leaves a surrogate that no Rust string can hold. The text then reads as it is
/// dumped, with a dot for each surrogate.
fn parse_reply(reply: &[u8]) -> Option<Value> {
    serde_json::from_slice(reply).ok().or_else(|| {
        let surrogate = Regex::new(r"\\u[dD][89a-fA-F][0-9a-fA-F]{2}").expect("this pattern is valid");
        serde_json::from_slice(&surrogate.replace_all(reply, &b"."[..])).ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_an_emoji_is_no_fault() {
        assert_eq!(parse_reply(br#""a\uD83D\uDE00""#), Some(json!("a😀")));
        assert_eq!(parse_reply(br#""a\uD83D\uDE00\uD83D""#), Some(json!("a...")));
        assert_eq!(parse_reply(br#""a\uD83D"#), None);
    }
}

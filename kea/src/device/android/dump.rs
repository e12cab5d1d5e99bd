//! Reading the screen.

use std::io::ErrorKind;
use std::time::Duration;

use serde_json::json;

use super::adb::Adb;
use super::hierarchy::{self, BadDump};
use super::keyboard;
use super::phone::{Automation, Phone};
use super::u2;
use crate::device::{Fault, MAX_DUMP_BYTES};
use crate::screen::{Bounds, MAX_DEPTH, Screen};

pub const STOCK_FILE: &str = "/data/local/tmp/kea-dump.xml";
/// Between two activities, and while an app starts, there is no window to dump.
const RETRY_FOR: Duration = Duration::from_secs(8);
/// An app whose main thread hangs shows no window either. Android declares that an ANR, and shows its dialog,
/// only once an input has waited 5 s; so after this long one is sent that does nothing.
const NUDGE_AFTER: Duration = Duration::from_secs(5);
const NUDGE_WITH_SHIFT: &str = "input keyevent 59";
/// Before this level the 5 s run only for an input that queues behind another.
const ONE_NUDGE_FROM_API: u32 = 30;
const ANR_WITHIN: Duration = Duration::from_secs(15);
const LONGEST_PAUSE: Duration = Duration::from_millis(200);
const FEWEST_TRIES: u32 = 3;

/// A dump that another try may better.
pub struct Retry(String);

pub type Attempt = Result<Result<Screen, Retry>, Fault>;

impl Retry {
    pub fn if_bad(adb: &Adb, parsed: Result<Screen, BadDump>) -> Attempt {
        match parsed {
            Err(BadDump::TooLarge) => Err(adb.lost("dump", BadDump::TooLarge)),
            parsed => Ok(parsed.map_err(|bad| Self(bad.to_string()))),
        }
    }

    /// An automation client's link to the system never comes back.
    pub fn unless_disconnected(adb: &Adb, cause: String) -> Attempt {
        let is_gone = cause.contains("not connected") || cause.contains("os.Dead");
        if is_gone { Err(adb.lost("dump", cause)) } else { Ok(Err(Self(cause))) }
    }
}

impl Phone {
    pub fn read_screen(&mut self) -> Result<Screen, Fault> {
        let (began, mut tries) = (self.clock.now(), 0);
        let (mut patience, mut nudges) = (RETRY_FOR, Vec::new());
        loop {
            let attempt = match &mut self.automation {
                Automation::Agent(agent) => agent.dump(&self.adb),
                Automation::U2(_) => self.u2_dump(),
                Automation::Stock => self.stock_dump(),
            };
            let Retry(cause) = match attempt? {
                Ok(screen) => return Ok(screen),
                Err(again) => again,
            };
            tries += 1;
            let is_blank = cause == BadDump::Empty.to_string();
            if is_blank
                && nudges.is_empty()
                && self.package.is_some()
                && self.clock.since(began) >= NUDGE_AFTER
            {
                // It would not return until the app had taken the key.
                for _ in 0..if self.api < ONE_NUDGE_FROM_API { 2 } else { 1 } {
                    nudges.push(self.adb.follow(NUDGE_WITH_SHIFT, |_| {})?);
                }
                patience = self.clock.since(began) + ANR_WITHIN;
            }
            if self.clock.since(began) >= patience && tries >= FEWEST_TRIES {
                return Err(Fault::Lost(format!(
                    "cannot read the screen of device {}: {cause}",
                    self.adb.serial()
                )));
            }
            self.clock.sleep(LONGEST_PAUSE.min(Duration::from_millis(10) * tries));
        }
    }

    fn u2_dump(&mut self) -> Attempt {
        const METHOD: &str = "dumpWindowHierarchy";
        // It silently drops what is deeper. This lets one level too many through, to be refused aloud.
        let reply =
            match self.automation.u2()?.post(&self.adb, METHOD, json!([false, MAX_DEPTH]), Duration::ZERO) {
                Ok(reply) => reply,
                Err(error) if matches!(error.kind(), ErrorKind::NotConnected | ErrorKind::TimedOut) => {
                    return Err(u2::lost(&self.adb, METHOD, &error));
                }
                Err(error) => return Ok(Err(Retry(error.to_string()))),
            };
        if let Some(screen) = self.same_as_last(&reply) {
            return Ok(Ok(screen));
        }
        match u2::result_of(&self.adb, METHOD, &reply).map_err(Fault::from) {
            Ok(xml) => self.parse(xml.as_str().unwrap_or_default(), None, reply),
            Err(fault) => Retry::unless_disconnected(&self.adb, fault.to_string()),
        }
    }

    fn stock_dump(&mut self) -> Attempt {
        let ran = self.adb.shell(&format!("uiautomator dump {STOCK_FILE}"))?;
        let said = ran.output.trim();
        if said.contains("could not get idle state") {
            return Ok(Err(Retry(
                "it never stands still, and `uiautomator dump` waits until it does; use kea's agent, which does not".into(),
            )));
        } else if ran.status == 137 || said.contains("Killed") || said.contains("already registered") {
            return Err(super::recover::occupied(&self.adb));
        } else if said.contains("null root node") {
            return Ok(Err(Retry(BadDump::Empty.to_string())));
        } else if !said.contains("dumped to") {
            return Ok(Err(Retry(format!("`uiautomator dump` said: {said}"))));
        }
        let xml = self.adb.shell(&format!("cat {STOCK_FILE}"))?.output;
        // It claims success even if it wrote nothing, and an old file would pass for the screen.
        self.adb.shell(&format!("rm -f {STOCK_FILE}"))?;
        // This dump keeps what the keyboard covers and leaves the keyboard out, so a tap could land on a key.
        let keyboard = if xml.contains(r#" focused="true""#) {
            keyboard::region(&self.adb.shell("dumpsys window windows")?.output)
        } else {
            None
        };
        let bytes = format!("{xml}{keyboard:?}").into_bytes();
        match self.same_as_last(&bytes) {
            Some(screen) => Ok(Ok(screen)),
            None => self.parse(&xml, keyboard, bytes),
        }
    }

    fn same_as_last(&self, bytes: &[u8]) -> Option<Screen> {
        self.last_dump.as_ref().filter(|(last, _)| last == bytes).map(|(_, screen)| screen.clone())
    }

    fn parse(&mut self, xml: &str, keyboard: Option<Bounds>, bytes: Vec<u8>) -> Attempt {
        let parsed = match xml.len() {
            0 => Err(BadDump::Empty),
            1..=MAX_DUMP_BYTES => hierarchy::parse_with_keyboard(xml, &self.known, keyboard),
            _ => Err(BadDump::TooLarge),
        };
        if let Ok(screen) = &parsed {
            self.last_dump = Some((bytes, screen.clone()));
        }
        Retry::if_bad(&self.adb, parsed)
    }
}

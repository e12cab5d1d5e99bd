//! kea's own agent on the device. Its Java is in `kea/java`, and its messages in `docs/protocol.md`.

mod layers;
mod process;

use std::time::{Duration, Instant};

use serde::Serialize;

use self::process::Process;
pub use self::process::{DEX_ON_DEVICE, Starting};
use super::adb::Adb;
use super::dump::{Attempt, Retry};
use super::hierarchy::BadDump;
use super::input::injection_refused;
use super::launch::NoStart;
use super::phone::Phone;
use super::root::Known;
use crate::device::clock::SharedClock;
use crate::device::protocol::{self, Event, Reply, Request, point_at};
use crate::device::{Dump, Fault, Input, Wait};
use crate::screen::Screen;

/// A frozen app keeps each question about one of its windows waiting for 5 s.
const CALL_WITHIN: Duration = Duration::from_secs(25);
const DRAG: Duration = Duration::from_millis(600);
/// A list makes room for what is dragged only while the finger rests.
const REST_BEFORE_DROP: Duration = Duration::from_millis(100);

pub struct Agent {
    process: Process,
    clock: SharedClock,
    known: Known,
    long_press: Duration,
    /// What the agent last saw. It sends a screen only when that changes.
    screen: Result<Screen, BadDump>,
    pub toast: Option<String>,
    pub last_toast_time: Option<Instant>,
}

#[derive(Serialize)]
struct Watching<'a> {
    #[serde(flatten)]
    request: &'a Request<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    watch: Option<Watch>,
}

#[derive(Serialize)]
struct Watch {
    ms: u64,
    still: bool,
}

struct Answer {
    /// `None` if the request itself failed.
    acted: Option<Instant>,
    /// Up to the first that shows no screen.
    dumps: Vec<Dump>,
    jpeg: Option<String>,
    error: Option<String>,
}

impl Agent {
    /// It counts as started once it has read the screen.
    pub fn start(starting: Starting, phone: &Phone, give_up: &dyn Fn() -> bool) -> Result<Self, NoStart> {
        let (adb, clock, known, long_press) =
            (&phone.adb, phone.clock.clone(), phone.known.clone(), phone.long_press);
        let process = starting.connect(adb, give_up)?;
        let screen = Err(BadDump::Empty);
        let mut agent =
            Self { process, clock, known, long_press, screen, toast: None, last_toast_time: None };
        let cause = match agent.ask(adb, &Request::Nothing, Some(Wait::default()), Duration::ZERO) {
            // A `LinkageError` will come again. An exception may pass.
            Ok(Answer { error: Some(error), .. }) if error.contains("Error") => error,
            Ok(_) => return Ok(agent),
            Err(fault) => fault.to_string(),
        };
        agent.stop(adb);
        adb.shell("true")?;
        Err(NoStart::Broken(cause))
    }

    pub fn is_alive(&self) -> bool {
        self.process.is_alive()
    }

    pub fn stop(&mut self, adb: &Adb) {
        self.process.stop(adb);
    }

    pub fn screen(&self) -> Option<&Screen> {
        self.screen.as_ref().ok()
    }

    pub fn dump(&mut self, adb: &Adb) -> Attempt {
        let answer = self.ask(adb, &Request::Nothing, Some(Wait::default()), Duration::ZERO)?;
        match answer.error {
            Some(cause) => Retry::unless_disconnected(adb, cause),
            None => Retry::if_bad(adb, self.screen.clone()),
        }
    }

    pub fn watch(&mut self, adb: &Adb, wait: Wait) -> Result<Vec<Dump>, Fault> {
        Ok(self.ask(adb, &Request::Nothing, Some(wait), Duration::ZERO)?.dumps)
    }

    /// Gives when the input ended, and the dumps after it.
    pub fn send(
        &mut self,
        adb: &Adb,
        input: &Input,
        wait: Option<Wait>,
    ) -> Result<(Instant, Vec<Dump>), Fault> {
        let request = self.request_for(input);
        let lasting = match &request {
            Request::Strokes { paths } => paths.iter().flatten().map(|[.., time]| *time as u64).max(),
            _ => None,
        };
        let answer = self.ask(adb, &request, wait, Duration::from_millis(lasting.unwrap_or(0)))?;
        match (answer.acted, answer.error.unwrap_or_default()) {
            (Some(acted), _) => Ok((acted, answer.dumps)),
            (None, error) if error.contains("INJECT_EVENTS") => Err(injection_refused(adb)),
            (None, error) => Err(adb.lost("input", error)),
        }
    }

    /// In Base64. `None` where the system gives the agent none.
    pub fn screenshot(&mut self, adb: &Adb) -> Result<Option<String>, Fault> {
        match self.ask(adb, &Request::Screenshot, None, Duration::ZERO) {
            Err(Fault::Unsupported(_)) => Ok(None),
            answer => Ok(answer?.jpeg),
        }
    }

    /// The agent knows every gesture but a tap as strokes.
    fn request_for<'a>(&self, input: &'a Input) -> Request<'a> {
        let (start, held) = (Duration::ZERO, self.long_press);
        let path = match *input {
            Input::LongPress(at) => vec![(at, start), (at, held)],
            Input::Swipe { from, to, lasting } => vec![(from, start), (to, lasting)],
            Input::Drag { from, to } => {
                vec![(from, start), (from, held), (to, held + DRAG), (to, held + DRAG + REST_BEFORE_DROP)]
            }
            _ => return Request::of(input),
        };
        Request::Strokes {
            paths: vec![path.into_iter().map(|(point, time)| point_at(point, time)).collect()],
        }
    }

    fn ask(
        &mut self,
        adb: &Adb,
        request: &Request,
        wait: Option<Wait>,
        lasting: Duration,
    ) -> Result<Answer, Fault> {
        let watch =
            wait.map(|it| Watch { ms: it.within.as_micros().div_ceil(1000) as u64, still: it.until_still });
        let line =
            serde_json::to_string(&Watching { request, watch }).map_err(|error| adb.lost("agent", error))?;
        let within = self.clock.deadline_for(CALL_WITHIN) + lasting + wait.unwrap_or_default().within;
        let began = self.clock.now();
        let line = self.process.exchange(adb, line, within);
        let line = line.map_err(|error| adb.lost("agent", format_args!("it did not answer ({error})")))?;
        let reply: Reply = protocol::parse(&line).map_err(|cause| adb.lost("agent", cause))?;
        self.absorb(reply, began)
    }

    fn absorb(&mut self, reply: Reply, began: Instant) -> Result<Answer, Fault> {
        let now = self.clock.now();
        let time = |ms: u32| now.min(began + Duration::from_millis(ms.into()));
        for event in reply.events {
            let Event::Toast { text, package, at } = event else { continue };
            let before_request = Duration::from_millis(at.min(0).unsigned_abs());
            self.last_toast_time = time(at.try_into().unwrap_or(0)).checked_sub(before_request);
            if self.known.app.is_none() || package == self.known.app {
                self.toast = Some(text);
            }
        }
        let (mut dumps, mut is_unbroken) = (Vec::new(), true);
        for look in reply.looks {
            if let Some(display) = look.screen {
                self.screen = layers::build(display, &self.known);
            }
            is_unbroken &= self.screen.is_ok();
            if let (true, Ok(screen)) = (is_unbroken, &self.screen) {
                dumps.push(Dump { screen: screen.clone(), began: time(look.from), ended: time(look.to) });
            }
        }
        match reply.refused {
            Some(why) => Err(Fault::Unsupported(why)),
            None => Ok(Answer { acted: reply.acted.map(time), dumps, jpeg: reply.jpeg, error: reply.error }),
        }
    }
}

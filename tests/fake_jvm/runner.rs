//! A runner with a made-up app, which speaks the `jvm` device's protocol.

use std::sync::{Arc, Mutex};

use kea::internal::device::{Choice, Need, Runner};
use serde_json::{Value, json};

const ROW_HEIGHT: i64 = 100;
const INPUT_MS: u64 = 16;
const SPLASH_MS: u64 = 3000;
const DELAY_MS: u64 = 600;
const STACK: &str = "java.lang.IllegalStateException: armed\n\tat org.example.Main.fire(Main.java:7)";

/// One page of buttons, each of which does what its name says.
#[derive(Clone, Default)]
pub struct App {
    pub buttons: &'static [&'static str],
    /// The button whose effect the launch has too.
    pub at_launch: Option<&'static str>,
    pub has_splash: bool,
    pub lacks_rotation: bool,
    /// Whether `fire` needs a WebView where it would crash.
    pub lacks_fire: bool,
}

/// Every request so far, with `start` for each new runner and the button's name for a tap.
pub type Requests = Arc<Mutex<Vec<String>>>;

impl App {
    pub fn with(buttons: &'static [&'static str]) -> Self {
        Self { buttons, ..Self::default() }
    }

    pub fn device(self, requests: Requests) -> Choice {
        Choice::jvm_on(Arc::new(move || {
            requests.lock().unwrap().push("start".to_owned());
            let greeting = json!({"protocol": 1, "app": "org.example", "activities": ["org.example.Main"]});
            let (app, requests) = (self.clone(), requests.clone());
            Ok(Box::new(Fake { app, requests, answer: Some(greeting), process: None, events: Vec::new() }))
        }))
    }
}

struct Fake {
    app: App,
    requests: Requests,
    /// `None` once it has died.
    answer: Option<Value>,
    process: Option<Process>,
    events: Vec<Value>,
}

#[derive(Default)]
struct Process {
    is_behind: bool,
    is_starting: bool,
    is_armed: bool,
    status: &'static str,
    /// What happens after how much more time.
    timer: Option<(u64, &'static str)>,
}

impl Runner for Fake {
    fn send(&mut self, line: String) {
        let request: Value = serde_json::from_str(&line).unwrap();
        let row = request["y"].as_i64().and_then(|y| self.app.buttons.get((y / ROW_HEIGHT) as usize));
        let what = match request["do"].as_str().unwrap() {
            "tap" => row.copied().unwrap_or("tap"),
            "key" => request["key"].as_str().unwrap(),
            other => other,
        };
        self.requests.lock().unwrap().push(what.to_owned());
        self.cause(what);
        let elapsed = match what {
            "wait" => self.pass(request["ms"].as_u64().unwrap()),
            "screenshot" | "dump" => 0,
            _ => self.pass(INPUT_MS),
        };
        let events = std::mem::take(&mut self.events);
        let reply = json!({"elapsed": elapsed, "screen": self.screen(), "events": events, "jpeg": "/9j/"});
        self.answer = (what != "die").then_some(reply);
    }

    fn receive(&mut self, _: &dyn Fn() -> bool) -> Result<Vec<u8>, Need> {
        self.answer.take().map(|answer| answer.to_string().into()).ok_or(Need::new("the JVM ended"))
    }
}

impl Fake {
    fn cause(&mut self, what: &str) {
        if what == "launch" {
            let is_starting = self.app.has_splash;
            let timer = is_starting.then_some((SPLASH_MS, "started"));
            self.process.get_or_insert(Process { is_starting, timer, ..Process::default() }).is_behind =
                false;
            return self.cause(self.app.at_launch.unwrap_or_default());
        }
        let Some(process) = &mut self.process else { return };
        let need = |need| json!({"kind": "unsupported", "need": need, "at": "org.example.Main.open"});
        let ending = match what {
            "help" => Some(need("a WebView")),
            "rotate" if self.app.lacks_rotation => Some(need("a sensor")),
            "fire" if process.is_armed && self.app.lacks_fire => Some(need("a WebView")),
            "fire" if process.is_armed => Some(json!({"kind": "crash", "stack": STACK})),
            "crash" => Some(json!({"kind": "crash", "stack": STACK})),
            _ => None,
        };
        match what {
            "started" => process.is_starting = false,
            "home" => process.is_behind = true,
            "web" => process.status = "blank",
            "arm" => process.is_armed = true,
            "search" => (process.status, process.timer) = ("searching", Some((DELAY_MS, "found"))),
            "found" => process.status = "found",
            "help_later" => process.timer = Some((DELAY_MS, "help")),
            "toast_later" => process.timer = Some((DELAY_MS, "toast")),
            "toast" => self.events.push(json!({"kind": "toast", "text": "Saved"})),
            "locate" => self.events.push(json!({"kind": "unmodelled", "call": "location.getLastLocation"})),
            _ => {}
        }
        if ending.is_some() || ["stop", "clear", "back"].contains(&what) {
            self.process = None;
        }
        self.events.extend(ending);
    }

    /// Returns how much has passed: less, if the timer fires.
    fn pass(&mut self, ms: u64) -> u64 {
        let Some(timer) = self.process.as_mut().map(|process| &mut process.timer) else { return ms };
        match timer.take() {
            Some((left, what)) if left <= ms => {
                self.cause(what);
                left
            }
            other => {
                *timer = other.map(|(left, what)| (left - ms, what));
                ms
            }
        }
    }

    fn screen(&self) -> Value {
        let process = self.process.as_ref().filter(|process| !process.is_behind);
        let row =
            |position: usize| [0, position as i64 * ROW_HEIGHT, 500, (position as i64 + 1) * ROW_HEIGHT];
        let mut children = Vec::new();
        if let Some(process) = process.filter(|process| !process.is_starting) {
            children.extend(self.app.buttons.iter().enumerate().map(|(position, name)| {
                json!({"class": "Button", "id": name, "text": name, "bounds": row(position), "flags": ["enabled", "clickable"]})
            }));
            children.push(json!({"class": "Text", "id": "status", "text": process.status, "bounds": row(9)}));
        }
        let (kind, whole) = (if process.is_some() { "app" } else { "foreign" }, [0, 0, 500, 1000]);
        let root = json!({"class": "Frame", "bounds": whole, "children": children});
        json!({"width": 500, "height": 1000, "activity": process.map(|_| "org.example.Main"),
            "lacks": process.is_some_and(|process| process.status == "blank").then_some("a WebView page"),
            "windows": [{"kind": kind, "package": "org.example", "bounds": whole, "root": root}]})
    }
}

//! Tests of the Android face, through its sockets, on an app that has one of everything.

mod agent;
mod commands;
mod faults;
mod protocol;
mod screens;
mod shell;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::server::{framed, read_message};
use super::services::{EXIT, STDERR, STDOUT, read_packet};
use crate::{App, Crash, Effects, Event, Manifest, Page, Simulator, Spec, Widget};

const PACKAGE: &str = "org.example.lab";
const CAMERA: &str = "android.permission.CAMERA";
const START_AGENT: &str = "CLASSPATH=/data/local/tmp/u2.jar app_process / com.wetest.uia2.Main -p 9008";

#[derive(Clone, Default)]
struct Lab {
    name: String,
    secret: String,
    dialog: bool,
    video: bool,
    events: Vec<String>,
}

impl App for Lab {
    fn manifest(&self) -> Manifest {
        Manifest::new(PACKAGE, "Lab").permission(CAMERA)
    }

    fn view(&self) -> Page {
        let buttons = |ids: [&str; 5]| Widget::row(ids.map(|id| Widget::button(id).id(id).grow()));
        let row =
            |n| Widget::row([Widget::text(format!("Row {n}")).id("title")]).id("row").key(n).clickable();
        let content = Widget::column([
            Widget::text(self.events.last().cloned().unwrap_or_default()).id("last"),
            Widget::row([
                Widget::field(&self.name).id("name").hint("Your name"),
                Widget::field(&self.secret).id("secret").password(),
            ]),
            buttons(["ask", "crash", "native", "hang", "sync"]),
            buttons(["camera", "notify", "export", "web", "video"]),
            Widget::list((0..60).map(|n| row(n).long_clickable().swipeable())).id("rows"),
        ]);
        let page = Page::new(".MainActivity", content);
        match (self.dialog, self.video) {
            (true, _) => page.dialog(Widget::alert("Sure?", Widget::text("Really"), ["OK"])),
            (_, true) => page.never_idle(),
            _ => page,
        }
    }

    fn handle(&mut self, event: Event, effects: &mut Effects) {
        self.events.push(format!("{event:?}").replace('"', ""));
        let crash =
            Crash::java("java.lang.IllegalStateException", "boom").at("org.example.Lab.run(Lab.java:7)");
        match event {
            Event::Text { id: "name", text, .. } => self.name = text.into(),
            Event::Text { text, .. } => self.secret = text.into(),
            Event::Click { id: "ask", .. } => self.dialog = true,
            Event::Click { id: "button1", .. } | Event::Dismiss => self.dialog = false,
            Event::Click { id: "crash", .. } => effects.crash(crash),
            Event::Click { id: "sync", .. } => effects.crash(crash.in_process(":sync")),
            Event::Click { id: "native", .. } => effects.crash(Crash::native("liblab.so", "decode")),
            Event::Click { id: "hang", .. } => effects.hang(),
            Event::Click { id: "camera", .. } => effects.request_permission(CAMERA),
            Event::Click { id: "notify", .. } => {
                effects.notify(5, "Done", "It is ready");
                effects.toast("Posted");
            }
            Event::Click { id: "export", .. } => effects.write_shared("Lab/out.txt", "kept"),
            Event::Click { id: "web", .. } => effects.open_browser(),
            Event::Click { id: "video", .. } => self.video = true,
            Event::Back => effects.finish(),
            _ => {}
        }
    }
}

/// A phone, and a client of it.
struct Bench {
    sim: Simulator,
    /// The agent lives while this shell is open.
    agent: Option<TcpStream>,
}

fn ask(stream: &mut TcpStream, request: &str) -> Result<(), String> {
    let mut status = [0; 4];
    stream
        .write_all(framed(request).as_bytes())
        .and_then(|()| stream.read_exact(&mut status))
        .map_err(|e| e.to_string())?;
    if &status == b"OKAY" { Ok(()) } else { Err(read_message(stream).unwrap()) }
}

fn connect(sim: &Simulator) -> TcpStream {
    let stream = TcpStream::connect(sim.server_addr()).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    stream
}

fn query(sim: &Simulator, request: &str) -> Result<String, String> {
    let mut stream = connect(sim);
    ask(&mut stream, request).map(|()| read_message(&mut stream).unwrap())
}

fn rest(mut stream: impl Read) -> String {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).unwrap();
    String::from_utf8_lossy(&bytes).into()
}

/// Reads until `wanted` has come, and gives all that did.
fn read_until(mut stream: &TcpStream, wanted: &str) -> String {
    let mut bytes = Vec::new();
    while !bytes.ends_with(wanted.as_bytes()) {
        let mut byte = [0];
        let read = stream.read_exact(&mut byte);
        assert!(read.is_ok(), "no `{wanted}` in: {}", String::from_utf8_lossy(&bytes));
        bytes.extend(byte);
    }
    String::from_utf8_lossy(&bytes).into()
}

#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(30), "it never came to hold");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[track_caller]
fn assert_has(text: impl AsRef<str>, part: &str) {
    assert!(text.as_ref().contains(part), "no `{part}` in:\n{}", text.as_ref());
}

fn by_id(id: &str) -> Value {
    json!({"mask": 0x20_0000, "resourceId": if id.contains(':') { id.into() } else { format!("{PACKAGE}:id/{id}") }})
}

fn by_text(text: &str) -> Value {
    json!({"mask": 1, "text": text})
}

impl Bench {
    fn new(options: &str) -> Self {
        let spec = options.parse::<Spec>().unwrap().with_app(Lab::default());
        Self { sim: Simulator::start(&spec).unwrap(), agent: None }
    }

    /// With the app in front and the agent running.
    fn running(options: &str) -> Self {
        let mut bench = Self::new(options);
        bench.out(&format!("am start -W {PACKAGE}/.MainActivity"));
        bench.start_agent();
        bench
    }

    fn start_agent(&mut self) {
        let shell = self.open(&format!("shell:{START_AGENT}")).unwrap();
        read_until(&shell, "listening on *:9008");
        self.agent = Some(shell);
    }

    fn open(&self, service: &str) -> Result<TcpStream, String> {
        let mut stream = connect(&self.sim);
        ask(&mut stream, &format!("host:transport:{}", self.sim.serial()))?;
        ask(&mut stream, service).map(|()| stream)
    }

    /// Both streams of a command, on any API level.
    fn out(&self, line: &str) -> String {
        rest(self.open(&format!("exec:{line}")).unwrap())
    }

    /// Stdout, stderr and the exit status.
    fn shell(&self, line: &str) -> (String, String, u8) {
        let (stream, mut out, mut err) =
            (self.open(&format!("shell,v2,raw:{line}")).unwrap(), Vec::new(), Vec::new());
        loop {
            match read_packet(&stream).unwrap() {
                (STDOUT, bytes) => out.extend(bytes),
                (STDERR, bytes) => err.extend(bytes),
                (EXIT, status) => return (rest(&out[..]), rest(&err[..]), status[0]),
                other => panic!("{other:?}"),
            }
        }
    }

    /// The body of the agent's answer, or `None` if it gives none.
    fn post(&self, kind: &str, body: &str) -> Option<String> {
        let mut stream = self.open("tcp:9008").ok()?;
        let head = format!("POST /jsonrpc/0 HTTP/1.1\r\nContent-Type: {kind}\r\nConnection: close");
        write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).ok()?;
        BufReader::new(stream).lines().map_while(Result::ok).last()
    }

    fn try_call(&self, method: &str, params: Value) -> Option<Value> {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        Some(
            serde_json::from_str(&self.post("application/json; charset=UTF-8", &request.to_string())?)
                .unwrap(),
        )
    }

    #[track_caller]
    fn call(&self, method: &str, params: Value) -> Value {
        let reply = self.try_call(method, params).unwrap();
        assert!(reply.get("error").is_none(), "{reply}");
        reply["result"].clone()
    }

    fn dump(&self) -> String {
        self.call("dumpWindowHierarchy", json!([false, 50])).as_str().unwrap().into()
    }

    #[track_caller]
    fn centre(&self, selector: Value) -> (i64, i64) {
        let bounds = &self.call("objInfo", json!([selector]))["bounds"];
        let middle =
            |low: &str, high: &str| (bounds[low].as_i64().unwrap() + bounds[high].as_i64().unwrap()) / 2;
        (middle("left", "right"), middle("top", "bottom"))
    }

    #[track_caller]
    fn tap(&self, selector: Value) {
        let (x, y) = self.centre(selector);
        self.call("click", json!([x, y, 10]));
    }

    #[track_caller]
    fn text(&self, id: &str) -> String {
        self.call("getText", json!([by_id(id)])).as_str().unwrap().into()
    }
}

//! A bare hdc client, and an app with one of everything.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use kea_sim::{App, Crash, Effects, Event, Manifest, Page, Simulator, Spec, Widget};
use serde_json::Value;

pub const BUNDLE: &str = "org.example.sampler";
/// Reached only by a test that fails.
pub const LONG: Duration = Duration::from_secs(60);

#[derive(Clone, Default)]
struct Sampler {
    name: String,
    secret: String,
    asking: bool,
}

impl App for Sampler {
    fn manifest(&self) -> Manifest {
        Manifest::new(BUNDLE, "Sampler").permission("READ_CONTACTS")
    }

    fn view(&self) -> Page {
        let buttons = |ids: [&str; 3]| Widget::row(ids.map(|id| Widget::button(id).id(id)));
        let content = Widget::column([
            Widget::field(&self.name).id("name").hint("账号"),
            Widget::field(&self.secret).id("secret").password(),
            buttons(["ask", "permit", "caught"]),
            buttons(["script", "native", "hang"]),
            Widget::switch("Dark", true),
            Widget::list((0..100).map(|row| Widget::text(format!("row {row}")).id("row"))).id("rows"),
        ]);
        let page = Page::new(".MainActivity", content);
        if self.asking { page.dialog(Widget::alert("Sure?", Widget::text("\"a\"\n"), ["OK"])) } else { page }
    }

    fn handle(&mut self, event: Event, effects: &mut Effects) {
        let error = Crash::java("java.lang.NullPointerException", "no cart").at("a.Cart.pay(Cart.java:7)");
        match event {
            Event::Text { id: "name", text, .. } => self.name = text.into(),
            Event::Text { text, .. } => self.secret = text.into(),
            Event::Click { id: "ask" | "button1", .. } | Event::Dismiss => self.asking = !self.asking,
            Event::Click { id: "permit", .. } => effects.request_permission("READ_CONTACTS"),
            Event::Permission { granted, .. } => self.name = format!("granted: {granted}"),
            Event::Click { id: "caught", .. } => effects.log_caught(error),
            Event::Click { id: "script", .. } => effects.crash(error),
            Event::Click { id: "native", .. } => effects.crash(Crash::native("libpay.so", "Sign")),
            Event::Click { id: "hang", .. } => effects.hang(),
            Event::Back => effects.finish(),
            _ => {}
        }
    }
}

pub fn spec() -> Spec {
    Spec::default().harmonyos(true).with_app(Sampler::default())
}

pub fn start(spec: Spec) -> Simulator {
    Simulator::start(&spec).unwrap()
}

/// A phone with the app in front.
pub fn launched(spec: Spec) -> Simulator {
    let sim = start(spec);
    sim.launch();
    sim
}

pub fn corpus(name: &str) -> String {
    let folder = env::var("KEA_CORPUS").expect("KEA_CORPUS names the corpus");
    fs::read_to_string(format!("{folder}/harmonyos/{name}")).unwrap()
}

pub fn until(mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + LONG;
    while !done() {
        assert!(Instant::now() < deadline, "it never happened");
        thread::sleep(Duration::from_millis(10));
    }
}

/// A server that has closed shows in the frames that follow.
pub fn send(stream: &mut TcpStream, payload: &[u8]) {
    let _ = stream.write_all(&[&(payload.len() as u32).to_be_bytes(), payload].concat());
}

fn frame(stream: &mut TcpStream) -> Option<Vec<u8>> {
    stream.set_read_timeout(Some(LONG)).unwrap();
    let mut length = [0; 4];
    if let Err(error) = stream.read_exact(&mut length) {
        assert!(matches!(error.kind(), ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset), "{error}");
        return None;
    }
    let mut payload = vec![0; u32::from_be_bytes(length) as usize];
    stream.read_exact(&mut payload).ok().map(|()| payload)
}

/// Every frame until the server closes.
pub fn frames(stream: &mut TcpStream) -> Vec<Vec<u8>> {
    std::iter::from_fn(|| frame(stream)).collect()
}

pub fn greet(sim: &Simulator, key: &str) -> TcpStream {
    let mut stream = TcpStream::connect(sim.server_addr()).unwrap();
    stream.set_nodelay(true).unwrap();
    if let Some(mut handshake) = frame(&mut stream) {
        assert_eq!((handshake.len(), &handshake[..12]), (44, &b"OHOS HDC\0\0\0H"[..]));
        handshake[12..].fill(0);
        handshake[12..12 + key.len()].copy_from_slice(key.as_bytes());
        send(&mut stream, &handshake);
    }
    stream
}

pub fn ask(sim: &Simulator, key: &str, command: &str) -> String {
    let mut stream = greet(sim, key);
    send(&mut stream, command.as_bytes());
    String::from_utf8_lossy(&frames(&mut stream).concat()).into_owned()
}

/// A node and its descendants, in document order.
pub fn walk(node: &Value) -> Vec<&Value> {
    [node].into_iter().chain(node["children"].as_array().unwrap().iter().flat_map(walk)).collect()
}

pub fn get<'a>(node: &'a Value, attribute: &str) -> &'a str {
    node["attributes"][attribute].as_str().unwrap_or_default()
}

pub fn find<'a>(top: &'a Value, attribute: &str, value: &str) -> Option<&'a Value> {
    walk(top).into_iter().find(|node| get(node, attribute) == value)
}

/// Left, top, right and bottom.
pub fn bounds(node: &Value) -> [i32; 4] {
    let numbers = get(node, "bounds").split(['[', ']', ',']).filter_map(|number| number.parse().ok());
    numbers.collect::<Vec<_>>().try_into().unwrap()
}

pub trait Hdc {
    fn sh(&self, line: &str) -> String;

    fn launch(&self) {
        assert_eq!(
            self.sh(&format!("aa start -b {BUNDLE} -a EntryAbility")),
            "start ability successfully.\n"
        );
    }

    fn dump(&self) -> Value {
        let json = self.sh("F=/data/local/tmp/d.json; uitest dumpLayout -p $F >/dev/null; cat $F");
        serde_json::from_str(&json).unwrap()
    }

    fn tap(&self, attribute: &str, value: &str) {
        let [left, top, right, bottom] = bounds(find(&self.dump(), attribute, value).expect(value));
        let line = format!("uitest uiInput click {} {}", (left + right) / 2, (top + bottom) / 2);
        assert_eq!(self.sh(&line), "No Error\n");
    }

    fn text_of(&self, id: &str) -> String {
        get(find(&self.dump(), "id", id).expect(id), "text").into()
    }
}

impl Hdc for Simulator {
    fn sh(&self, line: &str) -> String {
        ask(self, self.serial(), &format!("shell {line}"))
    }
}

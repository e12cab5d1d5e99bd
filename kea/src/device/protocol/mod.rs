//! The messages of `docs/protocol.md`. What a runner sends is a stranger's data.

pub mod screen;

use std::thread;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::screen::{Key, MAX_DEPTH, TooLarge};

pub const VERSION: u32 = 1;
/// A node is an object in an array, and a few levels lie around the tree.
const DEEPEST_JSON: usize = 2 * MAX_DEPTH + 8;
const DEEP_STACK_BYTES: usize = 64 << 20;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Greeting {
    pub protocol: u32,
    pub refused: Option<String>,
    pub app: String,
    pub system: String,
    pub activities: Vec<String>,
}

#[derive(Debug, Serialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Request<'a> {
    Launch,
    Stop,
    Kill,
    Clear,
    Save,
    Restore,
    Tap { x: i32, y: i32 },
    LongPress { x: i32, y: i32 },
    Swipe { x: i32, y: i32, to_x: i32, to_y: i32, ms: u128 },
    Drag { x: i32, y: i32, to_x: i32, to_y: i32 },
    SetText { x: i32, y: i32, text: &'a str },
    TypeText { text: &'a str },
    Key { key: Key },
    Rotate { landscape: bool },
    OpenNotifications,
    Wait { ms: u128 },
    Dump,
    Screenshot,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Reply {
    pub elapsed: u32,
    pub screen: Option<Display>,
    pub events: Vec<Event>,
    pub log: Vec<String>,
    pub error: Option<String>,
    pub spent: bool,
    pub jpeg: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    Crash {
        stack: String,
    },
    Anr {
        reason: String,
        #[serde(default)]
        stack: String,
    },
    Unsupported {
        need: String,
        at: Option<String>,
        stack: Option<String>,
    },
    Unmodelled {
        call: String,
    },
    Toast {
        text: String,
    },
}

#[derive(Debug, Deserialize)]
pub struct Display {
    pub width: i32,
    pub height: i32,
    #[serde(default)]
    pub landscape: bool,
    pub activity: Option<String>,
    pub lacks: Option<String>,
    pub windows: Vec<Window>,
}

#[derive(Debug, Deserialize)]
pub struct Window {
    pub kind: WindowKind,
    #[serde(default)]
    pub package: String,
    pub bounds: [i32; 4],
    pub root: Node,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WindowKind {
    App,
    Foreign,
    Permission,
    Keyboard,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub class: String,
    pub id: String,
    pub text: String,
    pub hint: String,
    pub desc: String,
    pub bounds: [i32; 4],
    pub flags: Vec<String>,
    pub children: Vec<Node>,
}

pub fn parse<T: DeserializeOwned + Send>(line: &[u8]) -> Result<T, String> {
    // serde_json stops at 128 levels, which a real screen can pass.
    serde_json::from_slice(line).or_else(|_| {
        if depth_of(line) > DEEPEST_JSON {
            return Err(TooLarge.to_string());
        }
        let parse_deep = || {
            let mut reader = serde_json::Deserializer::from_slice(line);
            reader.disable_recursion_limit();
            T::deserialize(&mut reader)
                .and_then(|value| reader.end().map(|()| value))
                .map_err(|e| e.to_string())
        };
        thread::scope(|scope| {
            let spawned = thread::Builder::new().stack_size(DEEP_STACK_BYTES).spawn_scoped(scope, parse_deep);
            spawned.map_err(|error| error.to_string())?.join().unwrap_or_else(|_| Err(TooLarge.to_string()))
        })
    })
}

fn depth_of(json: &[u8]) -> usize {
    let (mut depth, mut deepest, mut is_in_string) = (0usize, 0, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => drop(bytes.next()),
            b'{' | b'[' if !is_in_string => depth += 1,
            b'}' | b']' if !is_in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

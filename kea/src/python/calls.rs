//! Answering what a Python function asks while it runs.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Raised;
use super::interpreter::Interpreter;
use crate::app::{App, Halt};
use crate::draw::string_of;
use crate::screen::{Action, Flag, Node, Orientation, Screen, Selector};

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    App(&'a App),
    /// A precondition reads one screen, and touches no device.
    Screen(&'a Screen),
}

#[derive(Deserialize)]
pub struct Done {
    #[serde(default)]
    pub holding: usize,
    pub error: Option<Raised>,
    pub missing: Option<Raised>,
}

/// Times are in seconds.
#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
enum Ask {
    Done(Done),
    Exists { selector: Selector },
    Count { selector: Selector },
    Widget { selector: Selector, within: Option<f64> },
    Wait { selector: Selector, exists: bool, within: Option<f64> },
    Display,
    Act { action: Action, within: Option<f64> },
    Integer { least: i64, greatest: i64 },
    Characters { alphabet: String, shortest: usize, longest: usize },
    Discard,
    Note { text: String },
    Sleep { seconds: f64 },
    Toast,
    Current,
    PutFile { path: String, base64: String },
    ReadFile { path: String },
    Screenshot,
    Shell { command: String },
}

type Unwinding = Box<dyn Any + Send>;

/// Also gives what stopped the function, if kea did. Python unwinds first, so that it is ready for the next one.
pub fn serve(interpreter: &mut Interpreter, subject: Subject) -> Result<(Done, Option<Unwinding>), String> {
    let mut halt = None;
    loop {
        let reply = match Ask::deserialize(interpreter.receive::<Value>()?) {
            Ok(Ask::Done(done)) => return Ok((done, halt)),
            _ if halt.is_some() => json!({"halted": true}),
            Err(error) => json!({"refused": error.to_string()}),
            Ok(ask) => catch_unwind(AssertUnwindSafe(|| answer(ask, subject))).unwrap_or_else(|unwinding| {
                // The function may catch this one.
                if let Some(Halt::Missing(why)) = unwinding.downcast_ref() {
                    return json!({"missing": why});
                }
                halt = Some(unwinding);
                json!({"halted": true})
            }),
        };
        interpreter.send(&reply)?;
    }
}

fn answer(ask: Ask, subject: Subject) -> Value {
    let value = match subject {
        Subject::App(app) => Some(on_app(ask, app)),
        Subject::Screen(screen) => on_screen(ask, screen),
    };
    value.map_or_else(
        || json!({"refused": "a precondition can only read the screen"}),
        |value| json!({"value": value}),
    )
}

fn on_screen(ask: Ask, screen: &Screen) -> Option<Value> {
    Some(match ask {
        Ask::Exists { selector } => screen.has(selector).into(),
        Ask::Wait { selector, exists, .. } => (screen.has(selector) == exists).into(),
        Ask::Count { selector } => screen.count(selector).into(),
        Ask::Widget { selector, .. } => {
            let node = screen.find(&selector).unwrap_or_else(|| Halt::Missing(selector.to_string()).unwind());
            describe(&node, node.text())
        }
        Ask::Display => {
            let (bounds, is_landscape) = (screen.bounds(), screen.orientation() == Orientation::Landscape);
            json!({"width": bounds.width(), "height": bounds.height(), "is_landscape": is_landscape})
        }
        _ => return None,
    })
}

fn on_app(ask: Ask, app: &App) -> Value {
    let duration = |seconds: f64| Duration::try_from_secs_f64(seconds).unwrap_or_default();
    let wait = |within: Option<f64>| within.map_or_else(|| app.lock().timing.wait_timeout, duration);
    match ask {
        Ask::Done(_) => Value::Null,
        Ask::Exists { selector } => app.find(selector).exists().into(),
        Ask::Count { selector } => app.find(selector).count().into(),
        Ask::Widget { selector, within } => {
            // Python Kea sleeps after each action, and `info` counts on that.
            if within == Some(0.0) {
                app.screen();
            }
            let node = app.find(selector).within(wait(within)).node();
            describe(&node, &app.with(|session| Ok(session.driver.exact_text(&node)?)))
        }
        Ask::Wait { selector, exists, within } => {
            let (within, holds) =
                (wait(within), |screen: &Screen| (screen.has(&selector) == exists).then_some(()));
            app.with(|session| session.wait_for(within, holds)).0.is_some().into()
        }
        Ask::Display => on_screen(ask, &app.screen()).into(),
        Ask::Act { action, within } => act(app, action, wait(within)).into(),
        Ask::Integer { least, greatest } => app.draw(least..=greatest).into(),
        Ask::Characters { alphabet, shortest, longest } => {
            app.draw(string_of(&alphabet, shortest..=longest)).into()
        }
        Ask::Discard => Halt::Discarded.unwind(),
        Ask::Note { text } => {
            app.note(text);
            Value::Null
        }
        Ask::Sleep { seconds } => {
            app.sleep(duration(seconds));
            Value::Null
        }
        Ask::Toast => app.toast().into(),
        Ask::Current => {
            let (front, tested) = (app.screen().nodes().next(), app.lock().driver.info().app.clone());
            json!({"package": front.as_ref().map(Node::package), "activity": app.activity(), "app": tested})
        }
        Ask::PutFile { path, base64 } => {
            app.put_file(path, BASE64_STANDARD.decode(base64).unwrap_or_default());
            Value::Null
        }
        Ask::ReadFile { path } => app.read_file(path).map(|bytes| BASE64_STANDARD.encode(bytes)).into(),
        Ask::Screenshot => BASE64_STANDARD.encode(app.screenshot()).into(),
        Ask::Shell { command } => {
            let ran = app.shell(command);
            json!([ran.output, ran.status])
        }
    }
}

/// Returns what uiautomator2's scrolling does: whether the list moved, or whether the widget was found.
fn act(app: &App, action: Action, within: Duration) -> bool {
    match action {
        Action::ScrollTo { target, wanted } => return app.find(target).scroll_to(wanted),
        Action::Rotate { to } => app.rotate(to),
        Action::Swipe { .. } | Action::Fling { .. } => {
            let before = app.screen();
            app.with(|session| session.act(&action, within));
            return !app.screen().content().eq(before.content());
        }
        _ => app.with(|session| session.act(&action, within)),
    }
    true
}

/// As uiautomator2's `info`.
fn describe(node: &Node, text: &str) -> Value {
    let bounds = node.bounds();
    let bounds =
        json!({"left": bounds.left, "top": bounds.top, "right": bounds.right, "bottom": bounds.bottom});
    let mut info = json!({
        "text": if text.is_empty() { node.hint() } else { text }, "contentDescription": node.desc(),
        "resourceName": node.id(), "className": node.class(), "packageName": node.package(),
        "bounds": bounds, "visibleBounds": bounds, "childCount": node.children().len(),
    });
    for (name, flag) in
        Flag::NAMED.into_iter().filter(|(_, flag)| !matches!(flag, Flag::Editable | Flag::Password))
    {
        info[name.replace("_c", "C")] = node.widget().flags.has(flag).into();
    }
    info
}

//! The agent's JSON-RPC methods.

use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::Engine as _;
use serde_json::{Value, json};

use super::Process;
use super::gestures::{self, Point};
use super::selector::{Engine, Found, Selector};
use crate::android::{Android, PRODUCT, commands, hierarchy};
use crate::net::lock;
use crate::phone::{Frame, Phone, Rect, View};
use crate::shell::{Io, Pipe, Shell};
use crate::timing::cost;
use crate::widget::Role;
use crate::{Fault, Input, Key, draw};

const NOT_FOUND: &str = "androidx.test.uiautomator.UiObjectNotFoundException";
const MAX_SWIPES: u64 = 30;

enum Error {
    Protocol(i32, &'static str),
    /// A Java class, and the details.
    Thrown(&'static str, String),
}

const BAD_PARAMETERS: Error = Error::Protocol(-32602, "method parameters invalid");

type Answer<T = Value> = Result<T, Error>;

struct Call<'a> {
    android: &'a Android,
    process: &'a Process,
    params: &'a [Value],
}

pub(super) fn answer(android: &Android, process: &Process, body: &str) -> String {
    let reply = match serde_json::from_str(body) {
        Ok(Value::Array(batch)) => {
            format!(
                "[{}]",
                batch
                    .iter()
                    .map(|request| answer_one(android, process, request))
                    .collect::<Vec<_>>()
                    .join(",")
            )
        }
        Ok(request) => answer_one(android, process, &request),
        Err(_) => envelope(&"null".into(), Err(Error::Protocol(-32700, "JSON parse error"))),
    };
    reply + "\n"
}

fn envelope(id: &Value, result: Answer<String>) -> String {
    let (name, value) = match result {
        Ok(result) => ("result", result),
        Err(Error::Protocol(code, message)) => {
            ("error", json!({"code": code, "message": message}).to_string())
        }
        Err(Error::Thrown(class, data)) => {
            ("error", json!({"code": -32001, "message": class, "data": data}).to_string())
        }
    };
    format!(r#"{{"jsonrpc":"2.0","id":{id},"{name}":{value}}}"#)
}

fn answer_one(android: &Android, process: &Process, request: &Value) -> String {
    android.device.count(|stats| stats.agent_calls += 1);
    let call = Call { android, process, params: request["params"].as_array().map_or(&[], Vec::as_slice) };
    let disconnected = lock(&process.state).fault == Some(Fault::AgentDisconnected);
    let result = match request["method"].as_str() {
        None => Err(Error::Protocol(-32600, "invalid request")),
        Some(_) if disconnected => {
            let class = "java.lang.IllegalStateException";
            Err(Error::Thrown(
                class,
                format!("{class}: UiAutomation not connected, UiAutomation@4f3c1a2[id=-1, flags=0]"),
            ))
        }
        Some("dumpWindowHierarchy") => call.dump(),
        Some("takeScreenshot") => call.screenshot(),
        Some(method) => {
            android.device.spend(cost::AGENT_CALL);
            call.run(method).map(|result| result.to_string())
        }
    };
    envelope(&request["id"], result)
}

fn bounds(rect: Rect) -> Value {
    json!({"left": rect.left, "top": rect.top, "right": rect.right, "bottom": rect.bottom})
}

impl Call<'_> {
    fn number(&self, at: usize) -> Answer<i64> {
        self.params.get(at).and_then(Value::as_f64).map(|number| number as i64).ok_or(BAD_PARAMETERS)
    }

    fn count(&self, at: usize) -> Answer<u64> {
        Ok(self.number(at)?.max(0) as u64)
    }

    fn point(&self, at: usize) -> Answer<Point> {
        Ok((self.number(at)? as i32, self.number(at + 1)? as i32))
    }

    fn flag(&self, at: usize) -> Answer<bool> {
        self.params.get(at).and_then(Value::as_bool).ok_or(BAD_PARAMETERS)
    }

    fn text(&self, at: usize) -> Answer<&str> {
        self.params
            .get(at)
            .and_then(|text| text.as_str().or(text.as_null().map(|()| "")))
            .ok_or(BAD_PARAMETERS)
    }

    fn selector(&self, at: usize) -> Answer<Selector> {
        self.params.get(at).and_then(Selector::parse).ok_or(BAD_PARAMETERS)
    }

    fn frame(&self) -> Arc<Frame> {
        self.android.device.wait_for(cost::ANR, |phone| !phone.is_frozen());
        self.android.device.phone().frame()
    }

    /// Waits on the phone; on `instant`, where nothing changes by itself, it only looks.
    fn wait(&self, ms: u64, done: impl FnMut(&mut Phone) -> bool) -> bool {
        let device = &self.android.device;
        device.wait_for(device.spec.profile.scale(Duration::from_millis(ms)), done)
    }

    fn input(&self, input: Input) -> Value {
        self.android.device.input(input);
        true.into()
    }

    fn dump(&self) -> Answer<String> {
        self.flag(0)?;
        let depth = if self.params.len() > 1 { self.count(1)? } else { 50 };
        let (frame, start) = (self.android.device.frame_for_dump(), Instant::now());
        let fault = self.android.spoil_dump();
        let empty = Frame { rotation: frame.rotation, ..Frame::default() };
        let shown = if fault == Some(Fault::EmptyDumps) { &empty } else { &*frame };
        let mut xml = self.android.agent_xml(shown, depth as usize, self.flag(2).unwrap_or(false));
        if fault == Some(Fault::CutDumps) {
            xml.truncate(xml[..xml.floor_char_boundary(xml.len() / 2)].rfind(' ').unwrap_or(0));
        }
        self.android.device.spend(cost::AGENT_DUMP.saturating_sub(start.elapsed()));
        Ok(format!("\"{xml}\""))
    }

    fn screenshot(&self) -> Answer<String> {
        let (device, start) = (&self.android.device, Instant::now());
        self.number(1)?;
        device.count(|stats| stats.screenshots += 1);
        let frame = device.phone().frame();
        let encoded = base64::engine::general_purpose::STANDARD.encode(draw::jpeg(&frame));
        let lines = (0..encoded.len()).step_by(76).map(|at| &encoded[at..encoded.len().min(at + 76)]);
        let result = format!("\"{}\\n\"", lines.collect::<Vec<_>>().join("\\n"));
        device.spend(cost::AGENT_SCREENSHOT.saturating_sub(start.elapsed()));
        Ok(result)
    }

    fn run(&self, method: &str) -> Answer {
        let (android, device) = (self.android, &*self.android.device);
        let done = |()| Value::Null;
        let by_point = self.params.first().is_some_and(Value::is_number);
        Ok(match method {
            "ping" => "pong".into(),
            "click" if by_point => {
                let (at, hold_ms) =
                    (self.point(0)?, if self.params.len() > 2 { self.count(2)? } else { 100 });
                (at.0 >= 0 && at.1 >= 0)
                    .then(|| gestures::send(device, hold_ms, Input::Touch { at, hold_ms }))
                    .is_some()
                    .into()
            }
            "injectInputEvent" => {
                gestures::inject(device, self.process, self.number(0)?, self.point(1)?).into()
            }
            "swipe" | "drag" if by_point => {
                let gesture = if method == "swipe" { gestures::swipe } else { gestures::drag };
                gesture(device, self.point(0)?, self.point(2)?, self.count(4)?);
                true.into()
            }
            "swipePoints" => {
                let points = Call {
                    params: self.params.first().and_then(Value::as_array).ok_or(BAD_PARAMETERS)?,
                    ..*self
                };
                let segments = (points.params.len() / 2).max(1) - 1;
                gestures::swipe(
                    device,
                    points.point(0)?,
                    points.point(segments * 2)?,
                    self.count(1)?.saturating_mul(segments as u64),
                );
                true.into()
            }
            "pressKey" => self.press(&self.text(0)?.to_lowercase()).into(),
            "pressKeyCode" => {
                self.input(commands::key_input(self.number(0)? as i32, self.number(1).unwrap_or(0)))
            }
            "setClipboard" => done(device.phone().clipboard = Some(self.text(1)?.into())),
            "getClipboard" => device.phone().clipboard.clone().into(),
            "pasteClipboard" => done(device.input(Input::Key(Key::Paste))),
            "clearInputText" => {
                done([Key::SelectAll, Key::Delete].into_iter().for_each(|key| device.input(Input::Key(key))))
            }
            "deviceInfo" => self.device_info(),
            "setOrientation" => done(match self.text(0)?.to_lowercase().as_str() {
                "natural" | "n" => self.turn(0),
                "left" | "l" => self.turn(1),
                "right" | "r" => self.turn(3),
                _ => {}
            }),
            "freezeRotation" => {
                let rotation = device.phone().rotation();
                done(android.lock_rotation(self.flag(0)?.then_some(rotation)))
            }
            "waitForIdle" => {
                android.wait_for_idle(Duration::from_millis(500), Duration::from_millis(self.count(0)?));
                Value::Null
            }
            "waitForWindowUpdate" => {
                let (package, before) = (self.text(0)?, self.frame());
                let in_front =
                    package.is_empty() || before.active().is_some_and(|window| window.package == package);
                (in_front && self.wait(self.count(1)?, |phone| phone.frame() != before)).into()
            }
            "getConfigurator" | "setConfigurator" => {
                let changed = &mut lock(&self.process.state).configurator;
                changed.extend(self.params.first().and_then(Value::as_object).cloned().unwrap_or_default());
                let mut all = json!({"actionAcknowledgmentTimeout": 500, "keyInjectionDelay": 0, "uiAutomationFlags": 0,
                    "scrollAcknowledgmentTimeout": 200, "waitForIdleTimeout": 0, "waitForSelectorTimeout": 0});
                changed.iter().for_each(|(key, value)| all[key] = value.clone());
                all
            }
            "getLastToast" => device.phone().toast.clone().into(),
            "clearLastToast" => done(device.phone().toast = None),
            "openNotification" | "openQuickSettings" => self.input(Input::OpenNotifications),
            "isScreenOn" => device.phone().is_screen_on().into(),
            "wakeUp" | "sleep" => {
                let wake = method == "wakeUp";
                if device.phone().is_screen_on() != wake {
                    device.phone().set_screen_on(wake);
                    device.spend(Duration::from_millis(if wake { 500 } else { 0 }));
                }
                Value::Null
            }
            "launchApp" => device.phone().launch(self.text(0)?).is_some().into(),
            "executeShellCommand" => {
                let (stdout, stderr) = (Pipe::default(), Pipe::default());
                let io = Io::new(&android.device, stdout.sink(), stderr.sink());
                io.stdin.close();
                let status = Shell::new(android.shared(), io).run(self.text(0)?);
                let text = |pipe: Pipe| String::from_utf8_lossy(&pipe.drain()).into_owned();
                json!({"stdout": text(stdout), "stderr": text(stderr), "returnCode": status})
            }
            _ if method.starts_with("scroll") || method.starts_with("fling") => self.scroll(method)?.into(),
            _ => self.run_on_selector(method)?,
        })
    }

    fn turn(&self, rotation: u8) {
        self.android.lock_rotation(Some(rotation));
        self.wait(2000, |phone| phone.rotation() == rotation);
    }

    fn press(&self, name: &str) -> bool {
        let name = match name {
            "left" | "right" | "up" | "down" | "center" => &format!("dpad_{name}"),
            "delete" => "del",
            "recent" => "app_switch",
            "home" | "back" | "menu" | "search" | "enter" | "del" | "camera" | "power" => name,
            _ if name.starts_with("volume_") => name,
            _ => return false,
        };
        let (Some(code), before) = (commands::key_code(&name.to_uppercase()), self.frame()) else {
            return false;
        };
        self.input(commands::key_input(code, 0));
        // These wait for a change, and say false without one, though the key was sent.
        !matches!(name, "home" | "back" | "menu") || self.wait(1000, |phone| phone.frame() != before)
    }

    fn device_info(&self) -> Value {
        let frame = self.android.device.phone().frame();
        let (width, height) = (frame.screen.width(), frame.screen.height());
        json!({
            "currentPackageName": frame.active().map(|window| &window.package),
            "displayWidth": width, "displayHeight": height, "displayRotation": frame.rotation,
            "displaySizeDpX": width * 160 / frame.density, "displaySizeDpY": height * 160 / frame.density,
            "productName": PRODUCT, "naturalOrientation": frame.rotation.is_multiple_of(2),
            "screenOn": frame.screen_on, "sdkInt": self.android.api,
        })
    }

    fn by<'f>(&self, selector: &Selector, frame: &'f Frame) -> Answer<Option<Found<'f>>> {
        if let Some(class) = selector.by_error() {
            return Err(Error::Thrown(class, format!("{class}\n\tat androidx.test.uiautomator.BySelector")));
        }
        Ok(self
            .android
            .windows(frame)
            .into_iter()
            .find_map(|window| selector.find_by(window, self.android.api)))
    }

    fn all<'f>(&self, selector: &Selector, frame: &'f Frame) -> Vec<Found<'f>> {
        frame.active().map(|window| selector.find_all(window, self.android.api)).unwrap_or_default()
    }

    fn first<'f>(&self, selector: &Selector, frame: &'f Frame) -> Answer<Found<'f>> {
        self.all(selector, frame)
            .first()
            .copied()
            .ok_or_else(|| Error::Thrown(NOT_FOUND, selector.describe()))
    }

    /// `By` if the selector is simple and it finds something, else `UiSelector`.
    fn either<'f>(&self, selector: &Selector, frame: &'f Frame) -> Answer<(Found<'f>, Engine)> {
        match if selector.is_simple() { self.by(selector, frame)? } else { None } {
            Some(found) => Ok((found, Engine::By)),
            None => Ok((self.first(selector, frame)?, Engine::UiSelector)),
        }
    }

    fn exists(&self, selector: &Selector, frame: &Frame, use_by: bool) -> Answer<bool> {
        Ok(if use_by { self.by(selector, frame)?.is_some() } else { !self.all(selector, frame).is_empty() })
    }

    fn info(&self, (view, package): Found, engine: Engine) -> Value {
        let or_null = |text: &str| {
            Some(text.to_owned()).filter(|text| !text.is_empty() || engine == Engine::UiSelector)
        };
        let id = (engine == Engine::By).then(|| or_null(&hierarchy::resource_id(view, package)));
        let flags = view.flags;
        json!({
            "bounds": bounds(view.bounds), "visibleBounds": bounds(view.bounds), "childCount": view.children.len(),
            "className": hierarchy::class(view), "contentDescription": or_null(&view.desc), "packageName": package,
            "resourceName": id, "text": or_null(&hierarchy::text(view, self.android.api)),
            "checkable": flags.checkable, "checked": flags.checked, "clickable": flags.clickable,
            "enabled": !flags.disabled, "focusable": flags.focusable, "focused": flags.focused,
            "longClickable": flags.long_clickable, "scrollable": flags.scrollable, "selected": flags.selected,
        })
    }

    /// The accessibility action, which returns once the app has done it. False if it is refused.
    fn set_text(&self, view: &View, text: &str) -> bool {
        let editable = view.role == Role::Field && !view.flags.disabled;
        if editable {
            self.input(Input::SetText { field: view.address.clone(), text: text.into() });
            self.android.device.wait_for(cost::ANR, |phone| !phone.is_busy());
        }
        editable
    }

    fn run_on_selector(&self, method: &str) -> Answer {
        let (device, frame, selector) = (&*self.android.device, self.frame(), || self.selector(0));
        Ok(match method {
            "exist" => self.exists(&selector()?, &frame, selector()?.suits_by())?.into(),
            "count" => self.all(&selector()?, &frame).len().into(),
            "waitForExists" | "waitUntilGone" => {
                let (selector, wanted) = (selector()?, method == "waitForExists");
                self.exists(&selector, &frame, selector.is_simple())?;
                let exists =
                    |frame: &Frame| self.exists(&selector, frame, selector.is_simple()).unwrap_or(false);
                self.wait(self.count(1)?, |phone| exists(&phone.frame()) == wanted).into()
            }
            "objInfo" => self.either(&selector()?, &frame).map(|(found, engine)| self.info(found, engine))?,
            "objInfoOfAllInstances" => self
                .all(&selector()?, &frame)
                .into_iter()
                .map(|found| self.info(found, Engine::UiSelector))
                .collect(),
            "getText" => hierarchy::text(self.either(&selector()?, &frame)?.0.0, self.android.api).into(),
            "setText" => {
                let (text, ((view, _), engine)) = (self.text(1)?, self.either(&selector()?, &frame)?);
                if engine == Engine::By {
                    gestures::send(device, 0, Input::Touch { at: view.bounds.centre(), hold_ms: 0 });
                }
                (self.set_text(view, text) || engine == Engine::By).into()
            }
            "clearTextField" => {
                self.set_text(self.either(&selector()?, &frame)?.0.0, "");
                Value::Null
            }
            "click" | "longClick" => {
                let (at, hold_ms) = (
                    self.either(&selector()?, &frame)?.0.0.bounds.centre(),
                    if method == "click" { 100 } else { 750 },
                );
                gestures::send(device, hold_ms, Input::Touch { at, hold_ms });
                true.into()
            }
            "dragTo" => {
                let centre = |selector| self.first(&selector, &frame).map(|(view, _)| view.bounds.centre());
                let to = self.point(1).or_else(|_| centre(self.selector(1)?))?;
                gestures::drag(device, centre(selector()?)?, to, self.count(self.params.len() - 1)?);
                true.into()
            }
            _ => return Err(Error::Protocol(-32601, "method not found")),
        })
    }

    fn scroll(&self, method: &str) -> Answer<bool> {
        let (fling, verb) = method
            .strip_prefix("fling")
            .map_or((false, method.trim_start_matches("scroll")), |verb| (true, verb));
        let (container, vertical) = (self.selector(0)?, self.flag(if verb == "To" { 2 } else { 1 })?);
        let steps =
            if fling { 5 } else { self.count(if verb.starts_with("To") { 3 } else { 2 }).unwrap_or(55) };
        // True while there is more to scroll to, as the scroll events tell.
        let step = |forward: bool| {
            gestures::scroll(
                &self.android.device,
                self.first(&container, &self.frame())?.0.bounds,
                vertical,
                forward,
                steps,
            );
            let frame = self.frame();
            let (offset, most) = self.first(&container, &frame)?.0.scroll;
            Ok(if forward { offset < most } else { offset > 0 })
        };
        let to_end = |forward, most: u64| {
            (0..most).map(|_| step(forward)).find(|more| !matches!(more, Ok(true))).transpose().map(|_| true)
        };
        match verb {
            "Forward" | "Backward" => step(verb == "Forward"),
            "ToEnd" | "ToBeginning" => to_end(verb == "ToEnd", self.count(2)?),
            "To" => {
                let target = self.selector(1)?;
                let shows = || {
                    let frame = self.frame();
                    let (list, package) = self.first(&container, &frame)?;
                    Ok(list
                        .walk()
                        .skip(1)
                        .any(|view| target.accepts((view, package), Engine::UiSelector, self.android.api)))
                };
                if shows()? || to_end(false, MAX_SWIPES)? && shows()? {
                    return Ok(true);
                }
                for _ in 0..MAX_SWIPES {
                    if !step(true)? || shows()? {
                        break;
                    }
                }
                shows()
            }
            _ => Err(Error::Protocol(-32601, "method not found")),
        }
    }
}

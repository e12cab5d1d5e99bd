//! The agent's JSON-RPC methods.

mod on_selectors;

use std::sync::Arc;
use std::time::Duration;

use base64::Engine as _;
use serde_json::{Value, json};

use super::Process;
use super::gestures::{self, Point};
use super::selector::Selector;
use crate::android::{Android, PRODUCT, commands};
use crate::net::lock;
use crate::phone::{Frame, Phone};
use crate::shell::{Io, Pipe, Shell};
use crate::timing::cost;
use crate::{Fault, Input, Key, draw};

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
        let (frame, start) = (self.android.device.frame_for_dump(), self.android.device.clock.now());
        let (frame, fault) = (self.android.visible_part(frame), self.android.spoil_dump());
        let empty = Frame { rotation: frame.rotation, ..Frame::default() };
        let shown = if fault == Some(Fault::EmptyDumps) { &empty } else { &*frame };
        let mut xml = self.android.agent_xml(shown, depth as usize, self.flag(2).unwrap_or(false));
        if fault == Some(Fault::CutDumps) {
            xml.truncate(xml[..xml.floor_char_boundary(xml.len() / 2)].rfind(' ').unwrap_or(0));
        }
        self.android.device.spend(cost::AGENT_DUMP.saturating_sub(self.android.device.clock.since(start)));
        Ok(format!("\"{xml}\""))
    }

    fn screenshot(&self) -> Answer<String> {
        let (device, start) = (&self.android.device, self.android.device.clock.now());
        self.number(1)?;
        device.count(|stats| stats.screenshots += 1);
        let frame = device.phone().frame();
        let encoded = base64::engine::general_purpose::STANDARD.encode(draw::jpeg(&frame));
        let lines = (0..encoded.len()).step_by(76).map(|at| &encoded[at..encoded.len().min(at + 76)]);
        let result = format!("\"{}\\n\"", lines.collect::<Vec<_>>().join("\\n"));
        device.spend(cost::AGENT_SCREENSHOT.saturating_sub(self.android.device.clock.since(start)));
        Ok(result)
    }

    fn run(&self, method: &str) -> Answer {
        let (android, device) = (self.android, &*self.android.device);
        if self.run_void(method)? {
            return Ok(Value::Null);
        }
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
            "getClipboard" => device.phone().clipboard.clone().into(),
            "deviceInfo" => self.device_info(),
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
            "getLastToast" => device.phone().toasts.last.clone().into(),
            "openNotification" | "openQuickSettings" => self.input(Input::OpenNotifications),
            "isScreenOn" => device.phone().is_screen_on().into(),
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

    /// Runs a method that returns nothing. False if `method` is not one.
    fn run_void(&self, method: &str) -> Answer<bool> {
        let (android, device) = (self.android, &*self.android.device);
        let press = |keys: &[Key]| keys.iter().for_each(|key| device.input(Input::Key(*key)));
        match method {
            "setClipboard" => device.phone().clipboard = Some(self.text(1)?.into()),
            "pasteClipboard" => press(&[Key::Paste]),
            "clearInputText" => press(&[Key::SelectAll, Key::Delete]),
            "clearLastToast" => device.phone().toasts.last = None,
            "setOrientation" => match self.text(0)?.to_lowercase().as_str() {
                "natural" | "n" => self.turn(0),
                "left" | "l" => self.turn(1),
                "right" | "r" => self.turn(3),
                _ => {}
            },
            "freezeRotation" => {
                let rotation = device.phone().rotation();
                android.lock_rotation(self.flag(0)?.then_some(rotation));
            }
            "waitForIdle" => {
                android.wait_for_idle(Duration::from_millis(500), Duration::from_millis(self.count(0)?));
            }
            "wakeUp" if device.phone().is_screen_on() => {}
            "wakeUp" => {
                device.phone().set_screen_on(true);
                device.spend(Duration::from_millis(500));
            }
            "sleep" => device.phone().set_screen_on(false),
            _ => return Ok(false),
        }
        Ok(true)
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
}

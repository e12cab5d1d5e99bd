//! What the agent's requests do to the phone.

use std::time::Duration;

use serde_json::Value;

use super::Failure;
use crate::android::Android;
use crate::android::agent::gestures::{Point, send};
use crate::device::Device;
use crate::phone::{Phone, View, WindowKind};
use crate::widget::Role;
use crate::{Input, Key};

const TAP_MS: u64 = 10;
const FOCUS_WITHIN: Duration = Duration::from_secs(1);

pub(super) fn act(android: &Android, verb: &str, request: &Value) -> Result<(), Failure> {
    let device = &*android.device;
    let at = (request["x"].as_i64().unwrap_or(0) as i32, request["y"].as_i64().unwrap_or(0) as i32);
    let text = request["text"].as_str().unwrap_or_default().to_owned();
    match verb {
        "tap" => send(device, TAP_MS, Input::Touch { at, hold_ms: TAP_MS }),
        "strokes" => {
            let paths = serde_json::from_value(request["paths"].clone());
            play(device, paths.map_err(|_| Failure::Thrown("org.json.JSONException"))?);
        }
        "set_text" => set_text(device, at, text),
        "type_text" => device.input(Input::Type(text)),
        "set_progress" => {
            let slider = view_at(device, at, Role::Slider).filter(|_| android.api >= 24);
            let slider = slider.ok_or(Failure::Refused("the slider cannot be set, only touched"))?.address;
            let percent = (request["share"].as_f64().unwrap_or(0.0) * 100.0).round() as u8;
            device.input(Input::SetProgress { slider, percent });
        }
        "key" => device.input(Input::Key(key(request["key"].as_str().unwrap_or_default(), android.api)?)),
        "rotate" => android.lock_rotation(Some(u8::from(request["landscape"] == true))),
        "open_notifications" => device.input(Input::OpenNotifications),
        _ => return Err(Failure::Refused("there is no such request")),
    }
    Ok(())
}

fn key(name: &str, api: u32) -> Result<Key, Failure> {
    Ok(match name {
        "search" if api >= 30 => Key::Action,
        "search" | "enter" => Key::Enter,
        "back" => Key::Back,
        "home" => Key::Home,
        "recents" => Key::Recents,
        "menu" => Key::Menu,
        "delete" => Key::Delete,
        "tab" => Key::Tab,
        "volume_up" => Key::Other(24),
        "volume_down" => Key::Other(25),
        _ => return Err(Failure::Refused("there is no such key")),
    })
}

/// Each point is x, y and a time.
fn play(device: &Device, paths: Vec<Vec<(i32, i32, u64)>>) {
    let (long_press, mut now) = (device.phone().long_press_ms(), 0);
    let ends = paths.iter().filter_map(|path| Some((*path.first()?, *path.last()?, path)));
    for ((x, y, start), (to_x, to_y, end), path) in ends {
        let (from, to, ms) = ((x, y), (to_x, to_y), end.saturating_sub(start));
        let is_held = path.iter().any(|&(x, y, time)| (x, y) == from && time >= start + long_press);
        let overlap = |other: &&Vec<(i32, i32, u64)>| {
            other.first().is_some_and(|first| (start..end).contains(&first.2))
        };
        let input = if paths.iter().filter(overlap).count() > 1 {
            Input::SeveralFingers { from, to }
        } else if from == to {
            Input::Touch { at: from, hold_ms: ms }
        } else if is_held {
            Input::Drag { from, to }
        } else {
            Input::Swipe { from, to, ms }
        };
        send(device, end.saturating_sub(now), input);
        now = now.max(end);
    }
}

fn view_at(device: &Device, at: Point, role: Role) -> Option<View> {
    let frame = device.phone().frame();
    let window =
        frame.reachable().rfind(|it| it.kind != WindowKind::Keyboard && it.root.bounds.contains(at))?;
    window.root.hit(at, &|view| view.role == role).cloned()
}

fn set_text(device: &Device, at: Point, text: String) {
    let focus = |phone: &mut Phone| phone.frame().focused_field().map(|field| field.address.clone());
    let (field, former) = (view_at(device, at, Role::Field), focus(&mut device.phone()));
    if field.as_ref().is_none_or(|field| !field.flags.focused) {
        send(device, TAP_MS, Input::Touch { at, hold_ms: TAP_MS });
    }
    let mut target = field.filter(|it| it.flags.focused || !it.flags.needs_focus).map(|field| field.address);
    if target.is_none() {
        device.wait_for(device.spec.profile.scale(FOCUS_WITHIN), |phone| {
            target = focus(phone).filter(|focused| Some(focused) != former.as_ref());
            target.is_some()
        });
    }
    if let Some(field) = target {
        device.input(Input::SetText { field, text });
    }
}

//! The agent's touches and scrolling.

use std::time::{Duration, Instant};

use super::Process;
use crate::device::Device;
use crate::net::lock;
use crate::phone::Rect;
use crate::{Input, Quirk};

pub(super) type Point = (i32, i32);

const STEP_MS: u64 = 5;

/// A finger that `injectInputEvent` has put down.
pub(super) struct Finger {
    from: Point,
    down: Instant,
    first_move: Option<Instant>,
}

/// An input arrives when the finger lifts, so after the time that it takes.
pub(super) fn send(device: &Device, ms: u64, input: Input) {
    device.spend(Duration::from_millis(ms));
    device.input(input);
}

pub(super) fn swipe(device: &Device, from: Point, to: Point, steps: u64) {
    let steps = steps.clamp(2, 100_000);
    let ms = if device.spec.has(Quirk::Frames) { steps * 1000 / 60 } else { steps * STEP_MS };
    send(device, ms, Input::Swipe { from, to, ms });
}

pub(super) fn drag(device: &Device, from: Point, to: Point, steps: u64) {
    let hold = device.phone().long_press_ms() * 3 / 2;
    send(device, hold + steps.min(100_000) * STEP_MS + 100, Input::Drag { from, to });
}

/// One swipe between a list's margins.
pub(super) fn scroll(device: &Device, list: Rect, vertical: bool, forward: bool, steps: u64) {
    let (inner, (x, y)) = (list.inset(list.width() / 10, list.height() / 10), list.centre());
    let (start, end) =
        if vertical { ((x, inner.top), (x, inner.bottom)) } else { ((inner.left, y), (inner.right, y)) };
    if forward {
        swipe(device, end, start, steps)
    } else {
        swipe(device, start, end, steps)
    }
    device.wait_for(Duration::from_secs(10), |phone| !phone.is_busy());
}

/// 0 is down, 1 is up and 2 is a move.
pub(super) fn inject(device: &Device, process: &Process, action: i64, at: Point) -> bool {
    let mut state = lock(&process.state);
    match (action, &mut state.finger) {
        (0, finger) => *finger = Some(Finger { from: at, down: device.clock.now(), first_move: None }),
        (2, Some(finger)) => drop(finger.first_move.get_or_insert(device.clock.now())),
        (1, finger @ Some(_)) => {
            let Some(Finger { from, down, first_move }) = finger.take() else { return false };
            drop(state);
            let (ms, long_press) =
                (device.clock.since(down).as_millis() as u64, device.phone().long_press_ms());
            device.input(match first_move {
                _ if from == at => Input::Touch { at, hold_ms: ms },
                Some(moved) if (moved - down).as_millis() as u64 >= long_press => {
                    Input::Drag { from, to: at }
                }
                _ => Input::Swipe { from, to: at, ms },
            });
        }
        _ => return false,
    }
    true
}

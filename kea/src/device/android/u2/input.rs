//! Touches, keys and turns through u2.jar.

use std::time::Duration;

use serde_json::{Value, json};

use crate::device::android::input::key_code;
use crate::device::android::phone::Phone;
use crate::device::{Fault, Input, Stroke};
use crate::screen::{Orientation, Point};

/// Android asks for no least time, and u2.jar's own default is 100 ms.
const TAP_HOLD_MS: u64 = 10;
/// It sleeps this long after each move of a swipe.
const SHORTEST_STEP: Duration = Duration::from_millis(5);
const DRAG_STEPS: u32 = 40;

/// Each move waits until the app has taken it, which it does once a frame. A display runs at its best while touched.
pub fn swipe_step(best_frame_rate: Option<u32>) -> Duration {
    best_frame_rate.map_or(SHORTEST_STEP, |rate| Duration::from_secs(1) / rate.clamp(60, 120))
}

impl Phone {
    pub fn call(&mut self, method: &str, params: Value) -> Result<Value, Fault> {
        Ok(self.automation.u2()?.call(&self.adb, method, params)?)
    }

    pub fn send_to_u2(&mut self, input: &Input) -> Result<(), Fault> {
        let at_once = Duration::ZERO;
        match input {
            Input::Tap(Point { x, y }) => self.act("click", json!([x, y, TAP_HOLD_MS]), at_once),
            Input::LongPress(at) => self.hold(*at, self.long_press),
            Input::Swipe { from, to, lasting } => {
                let steps = (lasting.as_nanos() / self.automation.u2()?.swipe_step.as_nanos()).max(2);
                self.act("swipe", json!([from.x, from.y, to.x, to.y, steps]), *lasting)
            }
            Input::Drag { from, to } => {
                self.act("drag", json!([from.x, from.y, to.x, to.y, DRAG_STEPS]), self.long_press)
            }
            Input::Strokes(strokes) => match strokes[..] {
                [Stroke { from, to, lasting, .. }] if from == to => self.hold(from, lasting),
                _ => Err(Fault::Unsupported("double taps and pinches need kea's own agent".to_owned())),
            },
            Input::SetProgress { .. } => Err(Fault::Unsupported("u2.jar cannot set a slider".to_owned())),
            Input::SetText { field, at, text } => self.set_text(field, *at, text),
            Input::TypeText { field, text } => self.type_text(field.as_ref(), text),
            // By code, because its named keys wait up to a second for the screen to change.
            Input::Key(key) => self.act("pressKeyCode", json!([key_code(*key)]), at_once),
            Input::Rotate(Orientation::Portrait) => self.act("setOrientation", json!(["natural"]), at_once),
            Input::Rotate(Orientation::Landscape) => self.act("setOrientation", json!(["left"]), at_once),
            Input::OpenNotifications => self.act("openNotification", json!([]), at_once),
        }
    }

    fn hold(&mut self, Point { x, y }: Point, lasting: Duration) -> Result<(), Fault> {
        self.act("click", json!([x, y, lasting.as_millis()]), lasting)
    }

    /// Its `false` is no failure: it also says so when the window that took the input has gone.
    fn act(&mut self, method: &str, params: Value, lasting: Duration) -> Result<(), Fault> {
        Ok(self.automation.u2()?.call_lasting(&self.adb, method, params, lasting).map(drop)?)
    }
}

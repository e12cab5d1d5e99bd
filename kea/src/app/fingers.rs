//! What fingers do beyond one tap.

use std::time::Duration;

use super::{Halt, Session};
use crate::device::{Fault, Input, Stroke};
use crate::screen::{Bounds, Flag, Node, Point, Share, Swipe, touch_time};

const TAP: Duration = Duration::from_millis(40);
/// Android takes two taps for one double tap if the second comes 40 to 300 ms after the first ends.
const SECOND_TAP_AT: Duration = Duration::from_millis(140);
const PINCH: Duration = Duration::from_millis(400);

impl Session {
    pub(super) fn swipe(&mut self, area: Bounds, swipe: Swipe) -> Result<(), Halt> {
        let (from, to) = swipe.ends(area);
        self.send(Input::Swipe { from, to, lasting: touch_time(swipe.ms) })
    }

    /// One finger, which moves or stays.
    pub(super) fn stroke(&mut self, from: Point, to: Point, lasting: Duration) -> Result<(), Halt> {
        if from == to {
            return self.send(Input::Strokes(vec![Stroke { from, to, start: Duration::ZERO, lasting }]));
        }
        self.send(Input::Swipe { from, to, lasting })
    }

    pub(super) fn double_tap(&mut self, at: Point) -> Result<(), Halt> {
        let tap = |start| Stroke { from: at, to: at, start, lasting: TAP };
        self.send(Input::Strokes(vec![tap(Duration::ZERO), tap(SECOND_TAP_AT)]))
    }

    pub(super) fn pinch(&mut self, area: Bounds, opens: bool, distance: Share) -> Result<(), Halt> {
        let strokes = area.pinch_ends(distance).map(|(inner, outer)| {
            let (from, to) = if opens { (inner, outer) } else { (outer, inner) };
            Stroke { from, to, start: Duration::ZERO, lasting: PINCH }
        });
        self.send(Input::Strokes(strokes.into()))
    }

    /// A widget that the dump does not call a slider may still be drawn as one, and only a touch can move that.
    pub(super) fn set_progress(&mut self, node: Node, to: Share) -> Result<(), Halt> {
        let slider = node.self_or_inner(Flag::Slider).unwrap_or(node);
        let area = slider.exposed().unwrap_or(slider.bounds());
        let touch = slider.bounds().along_slider(to);
        if slider.is_slider() {
            match self.send(Input::SetProgress { slider, at: area.center(), share: to.get() }) {
                Err(Halt::Fault(Fault::Unsupported(_))) => {}
                sent => return sent,
            }
        }
        // What covers a part of it must not get the touch.
        self.send(Input::Tap(area.nearest_to(touch)))
    }
}

//! How far, how long and which way a finger moves.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Bounds, Direction, Point};

/// No input can be interrupted, so none may last for long.
const LONGEST_TOUCH: Duration = Duration::from_secs(60);

/// A part of a whole, in thousandths, so that steps compare exactly and hold on any display.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Share(u16);

impl Share {
    /// Panics unless `share` is from 0 to 1.
    #[track_caller]
    pub fn new(share: f64) -> Self {
        assert!(
            (0.0..=1.0).contains(&share),
            "expected a share from 0.0 to 1.0, such as 0.8, but got {share}"
        );
        Self((share * 1000.0).round() as u16)
    }

    #[track_caller]
    pub fn pair((across, down): (f64, f64)) -> (Self, Self) {
        (Self::new(across), Self::new(down))
    }

    pub fn get(self) -> f64 {
        f64::from(self.0.min(1000)) / 1000.0
    }
}

/// As a percentage.
impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", f64::from(self.0) / 10.0)
    }
}

/// An edge of a list's contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Edge {
    /// The first row.
    Top,
    /// The last row.
    Bottom,
    /// The leftmost item or page.
    Left,
    /// The rightmost item or page.
    Right,
}

impl Edge {
    /// The swipe that brings it nearer.
    pub(crate) fn direction(self) -> Direction {
        match self {
            Self::Top => Direction::Down,
            Self::Bottom => Direction::Up,
            Self::Left => Direction::Right,
            Self::Right => Direction::Left,
        }
    }
}

/// A swipe with its own distance or duration: `Swipe::new(Direction::Left).distance(0.9)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[must_use]
pub struct Swipe {
    pub(crate) direction: Direction,
    pub(crate) distance: Share,
    pub(crate) ms: u32,
}

impl Swipe {
    /// The usual swipe: over the middle 60% of its area, in 250 ms.
    pub fn new(direction: Direction) -> Self {
        // It stays clear of the edges, where the system's own gestures begin.
        Self { direction, distance: Share(600), ms: 250 }
    }

    /// Covers this share of its area, around the centre. Panics unless it is from 0 to 1.
    #[track_caller]
    pub fn distance(self, share: f64) -> Self {
        Self { distance: Share::new(share), ..self }
    }

    /// Takes this long. Panics if that is over a minute.
    #[track_caller]
    pub fn lasting(self, time: Duration) -> Self {
        Self { ms: touch_ms(time), ..self }
    }

    /// Where it begins and ends in `area`.
    pub(crate) fn ends(self, area: Bounds) -> (Point, Point) {
        let half = f64::from(self.distance.0) / 2.0;
        let (near, far) = ((500.0 - half) / 1000.0, (500.0 + half) / 1000.0);
        match self.direction {
            Direction::Up => (area.at(0.5, far), area.at(0.5, near)),
            Direction::Down => (area.at(0.5, near), area.at(0.5, far)),
            Direction::Left => (area.at(far, 0.5), area.at(near, 0.5)),
            Direction::Right => (area.at(near, 0.5), area.at(far, 0.5)),
        }
    }
}

impl From<Direction> for Swipe {
    fn from(direction: Direction) -> Self {
        Self::new(direction)
    }
}

#[track_caller]
pub(crate) fn touch_ms(time: Duration) -> u32 {
    assert!(time <= LONGEST_TOUCH, "a touch can last a minute at most, but got {time:?}");
    time.as_millis() as u32
}

/// A stored step may have been edited.
pub(crate) fn touch_time(ms: u32) -> Duration {
    Duration::from_millis(ms.into()).clamp(Duration::from_millis(1), LONGEST_TOUCH)
}

impl Bounds {
    pub(crate) fn at_shares(self, (across, down): (Share, Share)) -> Point {
        self.at(across.get(), down.get())
    }

    /// For each of two fingers, its place near the centre and its place `distance` of the way to a side.
    pub(crate) fn pinch_ends(self, distance: Share) -> [(Point, Point); 2] {
        // The fingers neither meet nor reach the sides, where the system's own gestures begin.
        let (inner, outer) = (0.05, 0.05 + 0.35 * distance.get());
        [-1.0, 1.0].map(|side| (self.at(0.5 + side * inner, 0.5), self.at(0.5 + side * outer, 0.5)))
    }

    /// Where a touch moves a slider of these bounds to `share`. An upright slider has its least value at the bottom.
    pub(crate) fn along_slider(self, share: Share) -> Point {
        if self.height() > self.width() { self.at(0.5, 1.0 - share.get()) } else { self.at(share.get(), 0.5) }
    }
}

use serde::{Deserialize, Serialize};

/// A position in pixels of the current rotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

/// A rectangle in pixels of the current rotation. The right and bottom edges lie outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bounds {
    /// The x of the left edge.
    pub left: i32,
    /// The y of the top edge.
    pub top: i32,
    /// The x of the right edge.
    pub right: i32,
    /// The y of the bottom edge.
    pub bottom: i32,
}

/// Dumps hold `i32::MAX` and the like for views far off the screen; multiples of edges and of areas must not
/// overflow.
const FARTHEST: i32 = 1 << 22;

impl Bounds {
    /// The rectangle with these edges.
    pub fn new(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        let near = |edge: i32| edge.clamp(-FARTHEST, FARTHEST);
        Self { left: near(left), top: near(top), right: near(right), bottom: near(bottom) }
    }

    /// Reads `[left,top][right,bottom]`, the form that both platforms print.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (left, rest) = text.strip_prefix('[')?.strip_suffix(']')?.split_once(',')?;
        let (top, rest) = rest.split_once(']')?;
        let (right, bottom) = rest.strip_prefix('[')?.split_once(',')?;
        Some(Self::new(left.parse().ok()?, top.parse().ok()?, right.parse().ok()?, bottom.parse().ok()?))
    }

    /// The width, or 0 if the edges cross.
    pub fn width(self) -> i32 {
        (self.right - self.left).max(0)
    }

    /// The height, or 0 if the edges cross.
    pub fn height(self) -> i32 {
        (self.bottom - self.top).max(0)
    }

    /// Whether it holds no pixel.
    pub fn is_empty(self) -> bool {
        self.width() == 0 || self.height() == 0
    }

    pub(crate) fn area(self) -> i64 {
        i64::from(self.width()) * i64::from(self.height())
    }

    pub(crate) fn center(self) -> Point {
        self.at(0.5, 0.5)
    }

    /// The point at these fractions of the width and height, always inside.
    pub(crate) fn at(self, across: f64, down: f64) -> Point {
        let along =
            |length: i32, share: f64| ((f64::from(length) * share) as i32).clamp(0, (length - 1).max(0));
        Point { x: self.left + along(self.width(), across), y: self.top + along(self.height(), down) }
    }

    /// Its point that lies nearest to `point`.
    pub(crate) fn nearest_to(self, point: Point) -> Point {
        Point { x: point.x.min(self.right - 1).max(self.left), y: point.y.min(self.bottom - 1).max(self.top) }
    }

    pub(crate) fn contains(self, point: Point) -> bool {
        (self.left..self.right).contains(&point.x) && (self.top..self.bottom).contains(&point.y)
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// The largest rectangle of `self` that lies clear of `cover`.
    pub(crate) fn without(self, cover: Self) -> Self {
        if self.intersection(cover).is_empty() {
            return self;
        }
        let sides = [
            Self { left: cover.right, ..self },
            Self { right: cover.left, ..self },
            Self { top: cover.bottom, ..self },
            Self { bottom: cover.top, ..self },
        ];
        sides.into_iter().max_by_key(|side| side.area()).unwrap_or(self)
    }
}

impl std::fmt::Display for Bounds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "[{},{}][{},{}]", self.left, self.top, self.right, self.bottom)
    }
}

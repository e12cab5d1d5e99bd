//! Where a finger can touch a widget.

use super::{Bounds, Direction, Flag, Node, Point, Screen, Swipe, Window, WindowKind};

/// Anything thinner is a sliver at the edge of a list, which a touch may miss.
const THINNEST_TOUCH_PX: i32 = 4;

impl Screen {
    /// The widget that a touch here goes to, or else the one that it lies on.
    pub(crate) fn receiver_at(&self, point: Point) -> Option<Node> {
        let window = self.windows().iter().find(|window| window.bounds.contains(point))?;
        let under =
            || window.nodes.clone().rev().filter(|it| self.entries()[*it].widget.bounds.contains(point));
        let receiver = under().map(|position| self.node(position)).find(Node::takes_touches);
        receiver.or_else(|| Some(self.node(under().next()?)))
    }

    /// The display without the keyboard, on which a swipe would type.
    pub(crate) fn free_area(&self) -> Bounds {
        let keyboards = self.windows().iter().filter(|window| window.kind == WindowKind::Keyboard);
        keyboards.fold(self.bounds(), |area, keyboard| area.without(keyboard.bounds))
    }
}

impl Bounds {
    /// Where a swipe across it begins and ends: clear of the edges, where the system's own gestures begin.
    pub(crate) fn swipe_ends(self, direction: Direction) -> (Point, Point) {
        Swipe::new(direction).ends(self)
    }
}

impl Node {
    pub(crate) fn takes_touches(&self) -> bool {
        self.is_clickable() || self.is_long_clickable()
    }

    /// Itself, or the nearest widget around it, that takes touches.
    pub(crate) fn receiver(&self) -> Option<Node> {
        std::iter::once(self.clone()).chain(self.ancestors()).find(Node::takes_touches)
    }

    /// The text field that it is, that it frames, or that it is the label in, as in Compose.
    pub(crate) fn field(&self) -> Option<Node> {
        self.self_or_inner(Flag::Editable).or_else(|| self.ancestors().find(Node::is_editable))
    }

    /// Whether it is `outer`, or lies in it and leaves its touches to it.
    pub(crate) fn is_label_of(&self, outer: &Node) -> bool {
        let mut between = std::iter::once(self.clone()).chain(self.ancestors()).take_while(|it| it != outer);
        outer.subtree().contains(&self.position()) && !between.any(|it| it.takes_touches())
    }

    /// The part that is on the display, inside its scrolling parents and clear of the windows above it.
    pub(crate) fn exposed(&self) -> Option<Bounds> {
        let screen = self.screen();
        let mut area = self.bounds().intersection(screen.bounds());
        for list in self.ancestors().filter(Node::is_scrollable) {
            area = area.intersection(list.bounds());
        }
        let own = self.entry().window;
        let own_is_overlay = self.window().kind.is_overlay();
        for (order, window) in screen.windows().iter().enumerate() {
            if !own_is_overlay && (order < own || window.kind.is_overlay()) {
                area = area.without(window.bounds);
            }
        }
        let enough = |exposed: i32, whole: i32| exposed >= THINNEST_TOUCH_PX.min(whole).max(1);
        (enough(area.width(), self.bounds().width()) && enough(area.height(), self.bounds().height()))
            .then_some(area)
    }

    /// Itself if it has the flag, or else the first such widget in it. A selector often names a control's frame.
    pub(crate) fn self_or_inner(&self, flag: Flag) -> Option<Node> {
        std::iter::once(self.clone()).chain(self.descendants()).find(|node| node.widget().flags.has(flag))
    }

    /// A snackbar lies in its page's own window, and takes every touch on it.
    pub(crate) fn is_under_snackbar(&self) -> bool {
        let later = (self.subtree().end..self.window().nodes.end).map(|it| self.screen().node(it));
        let mut bars =
            later.filter(|it| it.widget().bare_id() == "snackbar_text").filter_map(|it| it.parent());
        self.tap_point().is_some_and(|point| {
            bars.any(|bar| bar.bounds().contains(point) && !bar.subtree().contains(&self.position()))
        })
    }

    /// Whether a touch on it would go to a widget that is drawn over it, such as an entry of an open drawer.
    pub(crate) fn is_overlaid(&self) -> bool {
        let receiver = self.tap_point().and_then(|point| self.screen().receiver_at(point));
        receiver.is_some_and(|it| it.takes_touches() && it.position() >= self.subtree().end)
    }

    pub(crate) fn is_under_keyboard(&self) -> bool {
        let covers = |window: &Window| {
            window.kind == WindowKind::Keyboard && window.bounds.contains(self.bounds().center())
        };
        self.exposed().is_none() && self.screen().windows().iter().any(covers)
    }

    /// The swipes that move it towards its end and towards its start, judged by how its items lie.
    pub(crate) fn scroll_directions(&self) -> [Direction; 2] {
        let mut items = self.children();
        // One item that fills it is a wrapper; a smaller one is the only row.
        while let [only] = items.as_slice()
            && only.bounds().area() * 10 >= self.bounds().area() * 9
        {
            items = only.children();
        }
        let side_by_side = |pair: &[Node]| pair[1].bounds().left >= pair[0].bounds().right;
        let is_horizontal = items.len() > 1 && items.windows(2).all(side_by_side);
        if is_horizontal { [Direction::Left, Direction::Right] } else { [Direction::Up, Direction::Down] }
    }

    /// Where to tap it: its centre, unless a floating button or one of its own buttons would take that touch.
    pub(crate) fn tap_point(&self) -> Option<Point> {
        let area = self.exposed()?;
        Some(self.free_point(area).unwrap_or(area.center()))
    }

    /// A point of `area` that no other clickable widget, drawn later, lies on.
    pub(crate) fn free_point(&self, area: Bounds) -> Option<Point> {
        // A container that takes no click itself stands for whatever is inside it.
        let first_rival = if self.is_clickable() { self.position() + 1 } else { self.subtree().end };
        let later = &self.screen().entries()[first_rival..self.window().nodes.end];
        let is_free = |point: &Point| {
            !later
                .iter()
                .any(|rival| rival.widget.flags.has(Flag::Clickable) && rival.widget.bounds.contains(*point))
        };
        [(0.5, 0.5), (0.25, 0.5), (0.75, 0.5), (0.5, 0.2), (0.5, 0.8), (0.1, 0.2), (0.9, 0.8)]
            .into_iter()
            .map(|(across, down)| area.at(across, down))
            .find(is_free)
    }
}

#[cfg(test)]
mod tests {
    use crate::screen::sketch::sketch;
    use crate::screen::start::id;
    use crate::screen::{Bounds, Point};

    #[test]
    fn the_keyboard_and_scrolling_parents_cut_what_can_be_touched() {
        let screen = sketch(
            "Frame [0,0][100,200]
               List #list scrollable [0,0][100,80]
                 Row #half [0,60][100,100]
               Button #under [0,130][100,170]
               Button #peeking [0,100][100,140]
             Keyboard [0,120][100,200]",
        );
        let exposed = |name| screen.find(id(name)).unwrap().exposed();
        assert_eq!(exposed("half"), Some(Bounds::new(0, 60, 100, 80)));
        assert_eq!(exposed("under"), None);
        assert_eq!(exposed("peeking"), Some(Bounds::new(0, 100, 100, 120)));
    }

    #[test]
    fn a_snackbar_covers_what_lies_beneath_it_and_not_its_own_button() {
        let screen = sketch(
            "Frame [0,0][100,200]
               Row #high clickable [0,0][100,40]
               Row #low clickable [0,160][100,200]
               Box clickable [0,150][100,200]
                 Text #snackbar_text [0,150][80,200]
                 Button #undo clickable [80,150][100,200]",
        );
        let is_covered = |name| screen.find(id(name)).unwrap().is_under_snackbar();
        assert_eq!(["high", "low", "undo"].map(is_covered), [false, true, false]);
        assert_eq!(["high", "low"].map(|name| screen.find(id(name)).unwrap().is_overlaid()), [false, true]);
    }

    #[test]
    fn a_tap_steps_aside_from_a_floating_button() {
        let screen = sketch(
            "Frame [0,0][100,200]
               Row #row clickable [0,0][100,40]
               Button #floating clickable [40,0][60,40]",
        );
        assert_eq!(screen.find(id("row")).unwrap().tap_point(), Some(Point { x: 25, y: 20 }));
    }
}

//! What an input would reach.

use super::offer::Offer;
use crate::screen::start::{editable, focused};
use crate::screen::{Action, Direction, Flag, Key, Node, Point, Screen, Swipe};
use crate::settings::EventKind;

pub enum Touch {
    /// A finger that works a control: the widget that is meant, and where it comes down.
    Press(Option<Node>, Option<Point>),
    /// A finger that only moves a list.
    Scroll(Node),
    /// The keyboard's action in a field.
    Submit(Node),
}

impl Touch {
    /// `target` is that of the action, on `screen`.
    pub fn all_of_action(action: &Action, target: Option<&Node>, screen: &Screen) -> Vec<Self> {
        let focus = || screen.find(focused(true).editable(true)).or_else(|| screen.find(focused(true)));
        let typing = |field: Node, text: &str| {
            let submit = text.contains(['\n', '\r']).then(|| Self::Submit(field.clone()));
            [Self::on(&field)].into_iter().chain(submit).collect()
        };
        match (action, target) {
            (Action::SetText { text, .. }, Some(node)) => {
                let inner = if node.is_editable() { None } else { node.find(editable(true)) };
                typing(inner.unwrap_or(node.clone()), text)
            }
            (Action::Swipe { direction, .. } | Action::Fling { direction, .. }, Some(node)) => {
                Self::swipe(node, Swipe::new(*direction))
            }
            (Action::SwipeBy { swipe, .. }, Some(node)) => Self::swipe(node, *swipe),
            (Action::ScrollToEdge { edge, .. }, Some(node)) => {
                let list = node.self_or_inner(Flag::Scrollable).unwrap_or(node.clone());
                Self::swipe(&list, Swipe::new(edge.direction()))
            }
            (Action::Pinch { opens, distance, .. }, Some(node)) => {
                let fingers = node.exposed().into_iter().flat_map(|area| area.pinch_ends(*distance));
                let starts = fingers.map(|(inner, outer)| if *opens { inner } else { outer });
                starts.map(|start| Self::Press(Some(node.clone()), Some(start))).collect()
            }
            (Action::SetProgress { to, .. }, Some(node)) => {
                let slider = node.self_or_inner(Flag::Slider).unwrap_or(node.clone());
                let touch = slider.exposed().map(|area| area.nearest_to(slider.bounds().along_slider(*to)));
                vec![Self::Press(Some(slider), touch)]
            }
            (Action::ScrollTo { .. }, Some(node)) => vec![Self::Scroll(node.clone())],
            (Action::DragTo { onto, .. }, Some(node)) => {
                [node].into_iter().chain(&screen.find(onto)).map(Self::on).collect()
            }
            (_, Some(node)) => vec![Self::on(node)],
            (Action::TypeText { text }, None) => focus().map(|field| typing(field, text)).unwrap_or_default(),
            (Action::Press { key: Key::Enter | Key::Search }, None) => {
                focus().map(Self::Submit).into_iter().collect()
            }
            (Action::SwipeScreen { direction }, None) => {
                vec![Self::Press(None, Some(screen.free_area().swipe_ends(*direction).0))]
            }
            (Action::SwipeScreenBy { swipe }, None) => {
                vec![Self::Press(None, Some(swipe.ends(screen.free_area()).0))]
            }
            (Action::ClickAt { at }, None) => vec![Self::Press(None, Some(screen.bounds().at_shares(*at)))],
            (Action::SwipeBetween { from, to, .. }, None) => {
                [from, to].map(|it| Self::Press(None, Some(screen.bounds().at_shares(*it)))).into()
            }
            (Action::Drag { from, to }, None) => {
                let points =
                    [from, to].map(|it| Action::fractions(*it)).map(|(x, y)| screen.bounds().at(x, y));
                points.into_iter().map(|point| Self::Press(None, Some(point))).collect()
            }
            (_, None) => Vec::new(),
        }
    }

    pub fn all_of_offer(offer: &Offer, screen: &Screen) -> Vec<Self> {
        match (&offer.node, offer.direction) {
            (Some(node), Some(direction)) => Self::swipe(node, Swipe::new(direction)),
            (Some(node), None) => vec![Self::on(node)],
            (None, _) if offer.kind == EventKind::Search => {
                Self::all_of_action(&Action::Press { key: Key::Search }, None, screen)
            }
            (None, _) => Vec::new(),
        }
    }

    pub fn point(&self) -> Option<Point> {
        if let Self::Press(_, point) = self { *point } else { None }
    }

    pub fn on(node: &Node) -> Self {
        Self::Press(Some(node.clone()), node.tap_point())
    }

    fn swipe(node: &Node, swipe: Swipe) -> Vec<Self> {
        let (start, direction) = (node.exposed().map(|area| swipe.ends(area).0), swipe.direction);
        if !node.is_scrollable() {
            return vec![Self::Press(Some(node.clone()), start)];
        }
        // Across a list, a swipe acts on the row under it.
        let is_across = matches!(direction, Direction::Left | Direction::Right)
            && !node.scroll_directions().contains(&direction);
        [Self::Scroll(node.clone())]
            .into_iter()
            .chain(is_across.then_some(Self::Press(None, start)))
            .collect()
    }
}

//! A widget as other tools can find it. They know none of kea's selectors, only what a dump says.

use serde::{Deserialize, Serialize};

use super::secrets;
use crate::screen::place::{app_nodes, is_list};
use crate::screen::{Bounds, Node, Point, Screen, Selector, Share, lasting};

/// A container with more inside it is not a row or a button.
const LARGEST_ROW: usize = 24;
const MOST_OF_A_SCREEN: usize = 40;
const LONGEST_START: usize = 20;

/// An empty text asks for nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Landmark {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub desc: String,
    /// Only for a widget that has none of those three.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub class: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
    /// For a field that is empty, the start of its hint, which some dumps show as its text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub empty_but_for: Option<String>,
    /// Its position among the widgets of its window that fit all that.
    #[serde(skip_serializing_if = "is_first")]
    pub index: usize,
    /// Where it was touched, as shares of its own width and height, and of the display's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub touch: Option<[(Share, Share); 2]>,
}

fn is_first(index: &usize) -> bool {
    *index == 0
}

/// Tools spell it in different ways.
fn is_odd(c: char) -> bool {
    c.is_control() || c == '"' || c.len_utf16() > 1
}

/// `text`, if every tool reads it the same, and it will read the same in a later run.
fn findable(text: &str) -> String {
    let is_secret = secrets::shows_in(text) || secrets::has_stand_in(text);
    lasting(text).filter(|_| !text.contains(is_odd) && !is_secret).unwrap_or_default().to_owned()
}

fn findable_start(text: &str) -> String {
    // A secret that is cut short may no longer be recognised.
    let masked = secrets::mask(text);
    let start = masked.chars().take_while(|c| !is_odd(*c) && *c != '<').take(LONGEST_START);
    findable(&start.collect::<String>())
}

impl Landmark {
    /// For a touch. A row says nothing itself, so the label in it is the better guide.
    pub fn to_touch(node: &Node) -> Self {
        let is_row = node.subtree().len() <= LARGEST_ROW && !is_list(node) && !Self::bare(node).has_words();
        let is_label = |it: &Node| {
            !it.is_editable() && Self::bare(it).has_words() && it.is_label_of(node) && it.exposed().is_some()
        };
        Self::of(&node.descendants().filter(|_| is_row).find(is_label).unwrap_or(node.clone()))
    }

    pub fn of(node: &Node) -> Self {
        let mut own = Self::bare(node);
        let earlier =
            (node.window().nodes.start..node.position()).map(|position| node.screen().node(position));
        own.index = earlier.filter(|other| own.fits(other)).count();
        let shares = |area: Bounds, Point { x, y }| {
            let share = |at: i32, length: i32| (f64::from(at) / f64::from(length.max(1))).clamp(0.0, 1.0);
            Share::pair((share(x - area.left, area.width()), share(y - area.top, area.height())))
        };
        own.touch =
            node.tap_point().map(|at| [shares(node.bounds(), at), shares(node.screen().bounds(), at)]);
        own
    }

    /// The widget with all that it shows. `None` if other tools could not tell that.
    pub fn as_shown(node: &Node) -> Option<Self> {
        let shown = Self {
            text: findable(node.text()),
            checked: node.is_checkable().then_some(node.is_checked()),
            empty_but_for: (node.is_editable() && node.text().is_empty())
                .then(|| findable_start(node.hint())),
            ..Self::bare(node)
        };
        (shown.text == node.text() && !node.is_password()).then_some(shown)
    }

    /// What the app shows on a screen. One that shows twice is there twice, since that may be the fault.
    pub fn all_on(screen: &Screen) -> Vec<Self> {
        let shown = app_nodes(screen).filter_map(|node| Self::as_shown(&node));
        let shown: Vec<Self> = shown.filter(Self::has_words).take(MOST_OF_A_SCREEN).collect();
        let numbered = shown.iter().enumerate().map(|(position, own)| Self {
            index: shown[..position].iter().filter(|earlier| *earlier == own).count(),
            ..own.clone()
        });
        numbered.collect()
    }

    /// `None` if the selector asks for more than other tools can.
    pub fn of_selector(selector: &Selector) -> Option<Self> {
        let [id, text, desc] = selector.as_plain_words()?;
        let own = Self { id: id.to_owned(), text: findable(text), desc: findable(desc), ..Self::default() };
        (own.text == text && own.desc == desc && own != Self::default()).then_some(own)
    }

    /// The same widget, once it shows `text`.
    pub fn showing(self, text: &str) -> Option<Self> {
        (!text.is_empty() && findable(text) == text).then(|| Self { text: text.to_owned(), ..self })
    }

    /// The widget, whatever it holds and wherever it is.
    pub fn bare(node: &Node) -> Self {
        let text = if node.is_editable() { String::new() } else { findable(node.text()) };
        let desc = if text.is_empty() { findable(node.desc()) } else { String::new() };
        let is_mute = node.id().is_empty() && text.is_empty() && desc.is_empty();
        let class = if is_mute { node.class().to_owned() } else { String::new() };
        Self { id: node.id().to_owned(), text, desc, class, ..Self::default() }
    }

    fn has_words(&self) -> bool {
        !self.text.is_empty() || !self.desc.is_empty()
    }

    fn fits(&self, node: &Node) -> bool {
        let wanted = [&self.id, &self.text, &self.desc, &self.class];
        let shown = [node.id(), node.text(), node.desc(), node.class()];
        wanted.into_iter().zip(shown).all(|(wanted, shown)| wanted.is_empty() || wanted == shown)
    }
}

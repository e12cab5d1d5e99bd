//! Gives each widget its place.

use std::collections::HashMap;

use super::view::{Address, Rect, View};
use crate::Widget;
use crate::widget::Role;

/// The least size of something to touch, in dp.
const TOUCH: i32 = 48;
const MAX_FIELD_LINES: i32 = 4;
const MAX_TEXT_LINES: i32 = 8;

/// The size of a role's letters, in dp.
pub(crate) fn font_size(role: Role) -> i32 {
    match role {
        Role::Heading => 20,
        Role::Caption => 13,
        Role::Button => 14,
        _ => 16,
    }
}

/// The room left and right of a role's text, in dp.
pub(crate) fn text_margins(role: Role) -> (i32, i32) {
    match role {
        Role::Checkbox | Role::Radio => (TOUCH, 12),
        Role::Switch => (12, TOUCH + 12),
        Role::Button => (14, 14),
        _ => (12, 12),
    }
}

/// The width of a letter and the height of a line, for letters of this size.
pub(crate) fn letter_box(font: i32) -> (i32, i32) {
    ((font * 54 / 100).max(1), (font * 13 / 10).max(1))
}

/// The letter boxes that a character takes: two for Chinese, Japanese, Korean and emoji.
pub(crate) fn boxes(letter: char) -> usize {
    if letter >= '\u{2e80}' { 2 } else { 1 }
}

pub(crate) fn text_boxes(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(boxes).sum() }
}

pub(super) struct Layout<'a> {
    pub density: i32,
    pub scroll: Option<&'a HashMap<Address, i32>>,
    pub focus: Option<&'a Address>,
    pub clock: &'a str,
}

/// What a widget takes from its ancestors.
#[derive(Clone, Copy)]
struct Inherited {
    clip: Rect,
    key: usize,
    /// The clip outside the web page that this is in.
    web: Option<Rect>,
}

impl Layout<'_> {
    pub fn dp(&self, dp: i32) -> i32 {
        dp * self.density / 160
    }

    /// Lays a widget out to fill `rect`.
    pub fn place(&self, widget: &Widget, rect: Rect) -> View {
        self.view(widget, rect, Inherited { clip: rect, key: 0, web: None })
    }

    fn label<'a>(&'a self, widget: &'a Widget) -> &'a str {
        match widget.role {
            Role::Clock => self.clock,
            Role::Field if widget.text.is_empty() => &widget.hint,
            _ => &widget.text,
        }
    }

    fn margins(&self, role: Role) -> i32 {
        let (left, right) = text_margins(role);
        self.dp(left + right) + 2
    }

    /// The width that a widget would like.
    pub fn width(&self, widget: &Widget) -> i32 {
        let widths = widget.children.iter().map(|child| self.width(child));
        match widget.role {
            Role::Icon | Role::Image | Role::Spinner => self.dp(TOUCH),
            Role::Space => 0,
            Role::Slider | Role::Progress | Role::Field => self.dp(120),
            Role::Row | Role::Toolbar | Role::HorizontalList => widths.sum(),
            Role::Column | Role::List | Role::Scroll | Role::Web | Role::Frame => widths.max().unwrap_or(0),
            role => {
                let letters = self.label(widget).lines().map(text_boxes).max();
                let (letter, _) = letter_box(self.dp(font_size(role)));
                letters.unwrap_or(0).min(200) as i32 * letter + self.margins(role)
            }
        }
    }

    /// The height that a widget would like at this width.
    pub fn height(&self, widget: &Widget, width: i32) -> i32 {
        let tallest = |widths: Vec<i32>| {
            widget.children.iter().zip(widths).map(|(child, width)| self.height(child, width)).max()
        };
        let height = match widget.role {
            Role::Icon | Role::Image | Role::Spinner | Role::Slider => self.dp(TOUCH),
            Role::Progress => self.dp(16),
            Role::Space => 0,
            Role::Toolbar => self.dp(56),
            Role::Row => tallest(self.row_widths(widget, width)).unwrap_or(0),
            Role::HorizontalList => tallest(self.item_widths(widget, width)).unwrap_or(0),
            Role::Column | Role::List | Role::Scroll | Role::Web | Role::Frame => {
                widget.children.iter().map(|child| self.height(child, width)).sum()
            }
            role => {
                let (letter, line) = letter_box(self.dp(font_size(role)));
                let per_line = ((width - self.margins(role)) / letter).max(1) as usize;
                let lines = self.label(widget).lines().map(|line| text_boxes(line).div_ceil(per_line).max(1));
                let most = match role {
                    Role::Field if widget.flags.multiline => MAX_FIELD_LINES,
                    Role::Field | Role::Button => 1,
                    _ => MAX_TEXT_LINES,
                };
                (lines.sum::<usize>() as i32).clamp(1, most) * line + self.dp(10)
            }
        };
        if widget.flags.clickable { height.max(self.dp(TOUCH)) } else { height }
    }

    fn item_widths(&self, list: &Widget, width: i32) -> Vec<i32> {
        list.children.iter().map(|item| self.width(item).min(width)).collect()
    }

    fn row_widths(&self, row: &Widget, width: i32) -> Vec<i32> {
        let grows = |child: &Widget| child.grows || matches!(child.role, Role::Field | Role::HorizontalList);
        let wishes = row.children.iter().map(|child| match child.role {
            Role::Space => (0, true),
            _ if grows(child) => (self.dp(TOUCH), true),
            _ => (self.width(child), false),
        });
        let mut widths = share(wishes.collect(), width);
        // When the row is too full, the widest give way first, so that icons keep their size.
        let (mut left, mut order) = (width, (0..widths.len()).collect::<Vec<_>>());
        order.sort_by_key(|&at| widths[at]);
        if widths.iter().sum::<i32>() > width {
            for (done, &at) in order.iter().enumerate() {
                widths[at] = widths[at].min(left / (order.len() - done) as i32);
                left -= widths[at];
            }
        }
        widths
    }

    fn column_heights(&self, column: &Widget, rect: Rect) -> Vec<i32> {
        let wish = |child: &Widget| {
            let grows = fills_height(child);
            (if grows { 0 } else { self.height(child, rect.width()) }, grows)
        };
        // In a list, or a dialog, everything has room for its own height.
        let natural: Vec<_> = column.children.iter().map(|child| self.height(child, rect.width())).collect();
        if natural.iter().sum::<i32>() == rect.height() {
            return natural;
        }
        share(column.children.iter().map(wish).collect(), rect.height())
    }

    fn view(&self, widget: &Widget, whole: Rect, from: Inherited) -> View {
        let key = widget.key.unwrap_or(from.key);
        let address = (widget.name().to_owned(), key);
        let mut view = View {
            role: widget.role,
            class: widget.class.clone(),
            id: widget.id.clone(),
            text: if widget.role == Role::Clock { self.clock.into() } else { widget.text.clone() },
            desc: widget.desc.clone(),
            hint: widget.hint.clone(),
            percent: widget.percent,
            flags: widget.flags,
            bounds: whole.clip(from.web.unwrap_or(from.clip)),
            whole,
            ..View::default()
        };
        view.flags.bare_id |= from.web.is_some();
        view.flags.focused = widget.role == Role::Field && self.focus == Some(&address);
        view.address = address;
        if !widget.children.is_empty() {
            let web = from.web.or((widget.role == Role::Web).then_some(from.clip));
            self.add_children(&mut view, widget, Inherited { clip: whole.clip(from.clip), key, web });
        }
        view
    }

    fn add_children(&self, view: &mut View, widget: &Widget, inherited: Inherited) {
        let rect = view.whole;
        let sideways = matches!(widget.role, Role::Row | Role::Toolbar | Role::HorizontalList);
        let recycles = matches!(widget.role, Role::List | Role::HorizontalList);
        let sizes = match widget.role {
            Role::Row | Role::Toolbar => self.row_widths(widget, rect.width()),
            Role::HorizontalList => self.item_widths(widget, rect.width()),
            Role::Column => self.column_heights(widget, rect),
            _ => widget.children.iter().map(|child| self.height(child, rect.width())).collect(),
        };
        if recycles || matches!(widget.role, Role::Scroll | Role::Web) {
            let room = if sideways { rect.width() } else { rect.height() };
            let most = (sizes.iter().sum::<i32>() - room).max(0);
            let wanted = self.scroll.and_then(|scroll| scroll.get(&view.address)).copied();
            view.scroll = (wanted.unwrap_or(0).clamp(0, most), most);
            view.flags.scrollable = most > 0;
        }
        // A column that was made tall enough to touch holds its content in the middle.
        let centred = widget.role == Role::Column && widget.flags.clickable;
        let spare = if centred { (rect.height() - sizes.iter().sum::<i32>()).max(0) } else { 0 };
        let mut along = spare / 2 - view.scroll.0;
        for (slot, (child, size)) in widget.children.iter().zip(sizes).enumerate() {
            let place = if sideways {
                let height = self.height(child, size).min(rect.height());
                Rect::at(rect.left + along, rect.top + (rect.height() - height) / 2, size, height)
            } else {
                Rect::at(rect.left, rect.top + along, rect.width(), size)
            };
            along += size;
            if child.role != Role::Space && !place.clip(inherited.clip).is_empty() {
                let index = if recycles { view.children.len() } else { slot };
                view.children.push(View { index, ..self.view(child, place, inherited) });
            }
        }
    }
}

/// Whether a widget in a column takes the height that is left: a list does, even a nested one.
fn fills_height(widget: &Widget) -> bool {
    widget.grows && widget.role != Role::Slider
        || widget.role == Role::Column && widget.children.iter().any(fills_height)
}

/// Each one's size, with what is left of `room` shared among those that grow.
fn share(wishes: Vec<(i32, bool)>, room: i32) -> Vec<i32> {
    let left = (room - wishes.iter().map(|(size, _)| size).sum::<i32>()).max(0);
    let growing = wishes.iter().filter(|(_, grows)| *grows).count().max(1) as i32;
    wishes.into_iter().map(|(size, grows)| if grows { size + left / growing } else { size }).collect()
}

//! Screenshots.

mod canvas;
mod icons;
mod jpeg;
mod png;

use canvas::{Canvas, blend};

use crate::phone::layout::{boxes, font_size, letter_box, text_boxes, text_margins};
use crate::phone::{Frame, Rect, View, Window, WindowKind};
use crate::widget::Role;

const WHITE: u32 = 0xFFFFFF;
const INK: u32 = 0x202020;
const NIGHT: u32 = 0x1F2933;

pub(crate) fn png(frame: &Frame) -> Vec<u8> {
    png::encode(&paint(frame))
}

pub(crate) fn jpeg(frame: &Frame) -> Vec<u8> {
    jpeg::encode(&paint(frame))
}

#[derive(Clone, Copy)]
struct Colours {
    background: u32,
    text: u32,
    accent: u32,
}

impl Colours {
    fn faint(self, parts: u32) -> u32 {
        blend(self.background, self.text, parts)
    }
}

struct Painter {
    canvas: Canvas,
    density: i32,
    kind: WindowKind,
}

fn paint(frame: &Frame) -> Canvas {
    let mut painter =
        Painter { canvas: Canvas::new(frame.screen), density: frame.density, kind: WindowKind::Activity };
    let mut bar = NIGHT;
    for window in &frame.windows {
        if window.kind == WindowKind::Activity {
            bar = blend(window.colour, 0, 25);
        }
        painter.window(window, frame.screen, bar);
    }
    painter.canvas
}

/// Breaks text into lines of at most `width` letters, between words where that needs no more lines
/// than there is room for.
fn wrap(text: &str, width: usize, room: usize) -> Vec<&str> {
    let lines = |between_words: bool| {
        let mut lines = Vec::new();
        for paragraph in text.lines() {
            let mut rest = paragraph;
            while lines.len() <= room && text_boxes(rest) > width {
                let mut used = 0;
                let overflows = |(at, letter): &(usize, char)| {
                    used += boxes(*letter);
                    used > width && *at > 0
                };
                let Some((end, next)) = rest.char_indices().find(overflows) else { break };
                let space = if between_words { rest[..end + next.len_utf8()].rfind(' ') } else { None };
                lines.push(&rest[..space.unwrap_or(end)]);
                rest = &rest[space.map_or(end, |at| at + 1)..];
            }
            lines.push(rest);
        }
        lines
    };
    let mut lines = Some(lines(true)).filter(|lines| lines.len() <= room).unwrap_or_else(|| lines(false));
    lines.truncate(room);
    lines
}

impl Painter {
    fn dp(&self, dp: i32) -> i32 {
        (dp * self.density / 160).max(1)
    }

    /// A square of this many dp around a point.
    fn square(&self, (x, y): (i32, i32), side: i32) -> Rect {
        let side = self.dp(side);
        Rect::at(x - side / 2, y - side / 2, side, side)
    }

    fn window(&mut self, window: &Window, screen: Rect, bar: u32) {
        use WindowKind::*;
        let (background, text) = match window.kind {
            Launcher => (0x35618C, WHITE),
            Recents | Shade | LockScreen => (NIGHT, WHITE),
            StatusBar => (bar, WHITE),
            NavigationBar => (0x101010, WHITE),
            Keyboard => (0xE4E4E4, INK),
            _ => (WHITE, INK),
        };
        let floats = matches!(window.kind, Dialog | Popup | Sheet | Permission | SystemDialog);
        if floats {
            self.canvas.dim();
        }
        (self.kind, self.canvas.clip) = (window.kind, screen);
        self.canvas.round(window.root.bounds, if floats { self.dp(14) } else { 0 }, background);
        self.view(&window.root, screen, Colours { background, text, accent: window.colour });
    }

    fn view(&mut self, view: &View, clip: Rect, mut colours: Colours) {
        self.canvas.clip = view.bounds.clip(clip);
        let clip = if view.role == Role::Web { self.canvas.clip } else { clip };
        if view.flags.disabled {
            colours = Colours { text: colours.faint(40), accent: colours.faint(30), ..colours };
        }
        let colours = self.backdrop(view, colours);
        self.control(view, colours);
        self.label(view, colours);
        for child in &view.children {
            self.view(child, clip, colours);
            if view.role == Role::List {
                self.canvas.clip = view.bounds.clip(clip);
                self.canvas
                    .fill(Rect { top: child.whole.bottom - self.dp(1), ..child.whole }, colours.faint(10));
            }
        }
    }

    /// Paints what is behind a view's content, and gives the colours to use on it.
    fn backdrop(&mut self, view: &View, colours: Colours) -> Colours {
        let on_accent =
            Colours { background: colours.accent, text: colours.background, accent: colours.background };
        let tinted =
            |parts| Colours { background: blend(colours.background, colours.accent, parts), ..colours };
        let (inset, radius, colours) = match view.role {
            _ if view.flags.floating => (0, 18, on_accent),
            _ if self.kind == WindowKind::Keyboard && view.flags.clickable => {
                (3, 6, Colours { background: WHITE, ..colours })
            }
            Role::Toolbar => (0, 0, on_accent),
            Role::Button if view.flags.selected => (5, 20, on_accent),
            Role::Button => (5, 20, Colours { text: colours.accent, ..tinted(14) }),
            Role::Field => (4, 6, Colours { background: colours.faint(6), ..colours }),
            _ if view.flags.selected => (0, 0, tinted(20)),
            _ => return colours,
        };
        let [inset, radius] = [inset, radius].map(|dp| dp * self.density / 160);
        self.canvas.round(view.whole.inset(inset, inset), radius, colours.background);
        colours
    }

    /// Paints the part of a widget that is not text.
    fn control(&mut self, view: &View, colours: Colours) {
        let (rect, (_, middle)) = (view.whole, view.whole.centre());
        let state = if view.flags.checked || view.flags.focused { colours.accent } else { colours.faint(40) };
        match view.role {
            Role::Checkbox | Role::Radio => {
                let centre = (rect.left + self.dp(24).min(rect.width() / 2), middle);
                let radius = self.dp(if view.role == Role::Radio { 10 } else { 2 });
                self.canvas.round(self.square(centre, 20), radius, state);
                if view.flags.checked {
                    icons::draw(&mut self.canvas, "done", centre, self.density / 2, colours.background);
                } else {
                    self.canvas.round(self.square(centre, 16), radius, colours.background);
                }
            }
            Role::Switch => {
                let track =
                    Rect::at(rect.right - self.dp(56), middle - self.dp(12), self.dp(44), self.dp(24));
                let thumb =
                    if view.flags.checked { track.right - self.dp(12) } else { track.left + self.dp(12) };
                self.canvas.round(track, track.height(), state);
                self.canvas.round(self.square((thumb, middle), 18), track.height(), colours.background);
            }
            Role::Slider | Role::Progress => {
                let track = Rect::at(
                    rect.left + self.dp(12),
                    middle - self.dp(2),
                    rect.width() - self.dp(24),
                    self.dp(4),
                );
                let end = track.left + track.width() * i32::from(view.percent) / 100;
                self.canvas.fill(track, colours.faint(20));
                self.canvas.fill(Rect { right: end, ..track }, colours.accent);
                if view.role == Role::Slider {
                    self.canvas.round(self.square((end, middle), 18), self.dp(9), colours.accent);
                }
            }
            Role::Spinner => {
                let ring = self.square(rect.centre(), 28);
                self.canvas.round(ring, ring.width(), colours.accent);
                self.canvas.round(self.square(rect.centre(), 21), ring.width(), colours.background);
                self.canvas.fill(Rect { left: rect.centre().0, bottom: middle, ..ring }, colours.background);
            }
            Role::Field => {
                let inner = rect.inset(self.dp(4), self.dp(4));
                self.canvas.fill(Rect { top: inner.bottom - self.dp(2), ..inner }, state);
            }
            Role::Icon | Role::Image => self.picture(view, colours),
            Role::Text if view.text.is_empty() && !view.desc.is_empty() => self.picture(view, colours),
            _ => {}
        }
    }

    fn picture(&mut self, view: &View, colours: Colours) {
        let density = if self.kind == WindowKind::StatusBar { self.density * 2 / 3 } else { self.density };
        let is_key = self.kind == WindowKind::Keyboard;
        let name = if self.kind == WindowKind::NavigationBar {
            format!("nav{}", view.desc)
        } else {
            view.desc.clone()
        };
        if !is_key && icons::draw(&mut self.canvas, &name, view.whole.centre(), density, colours.text) {
            return;
        }
        let background = if is_key { colours.background } else { colours.faint(12) };
        self.canvas.round(view.whole.inset(self.dp(5), self.dp(5)), self.dp(8), background);
        let room = view.whole.inset(self.dp(5), 0);
        let longest_word = view.desc.split(' ').map(text_boxes).max().unwrap_or(0).max(1) as i32;
        let font = (room.width() * 9 / 5 / longest_word).clamp(self.dp(7), self.dp(11));
        let font = if view.desc.len() == 1 { self.dp(20) } else { font };
        self.lines(&view.desc, room, font, true, Colours { background, ..colours });
    }

    fn label(&mut self, view: &View, mut colours: Colours) {
        let masked = view.flags.password.then(|| "*".repeat(view.text.chars().count()));
        let text = if view.text.is_empty() { &view.hint } else { masked.as_ref().unwrap_or(&view.text) };
        if view.text.is_empty() || view.role == Role::Caption && self.kind != WindowKind::StatusBar {
            colours.text = colours.faint(60);
        }
        let (left, right) = text_margins(view.role);
        let mut room = Rect {
            left: view.whole.left + self.dp(left),
            right: view.whole.right - self.dp(right),
            ..view.whole
        };
        let mut font = self.dp(font_size(view.role)).min(room.height() * 10 / 13).max(4);
        if view.flags.multiline {
            let lines = wrap(text, (room.width() / letter_box(font).0).max(1) as usize, 100).len() as i32;
            room.bottom = room.bottom.min(room.top + lines * letter_box(font).1 + self.dp(26));
        } else if view.bounds.height() >= letter_box(font).1 {
            // Only its padding is cut off, as a toolbar does to a subtitle.
            (room.top, room.bottom) = (view.bounds.top, view.bounds.bottom);
        }
        if self.kind == WindowKind::Launcher && view.flags.clickable {
            let icon = self.square((view.whole.centre().0, view.whole.top + self.dp(38)), 52);
            self.canvas.round(icon, icon.width(), WHITE);
            let initial: String = text.chars().take(1).collect();
            self.lines(
                &initial,
                icon,
                self.dp(26),
                true,
                Colours { background: WHITE, text: colours.background, ..colours },
            );
            (room, font) = (Rect { top: icon.bottom, ..view.whole }, self.dp(13));
        }
        // A recorded view was measured for a narrower font, and for no margins.
        let (letters, (letter, line)) = (text_boxes(text) as i32, letter_box(font));
        if view.class.is_some() && letters * letter > room.width() * (room.height() / line).max(1) {
            room = if left == right { view.whole } else { room };
            font = (font * room.width() * (room.height() / line).max(1) / (letters * letter).max(1))
                .clamp(font / 2, font);
        }
        let centred =
            view.role == Role::Button || matches!(self.kind, WindowKind::Launcher | WindowKind::LockScreen);
        self.lines(text, room, font, centred, colours);
    }

    fn lines(&mut self, text: &str, room: Rect, font: i32, centred: bool, colours: Colours) {
        let (letter, height) = letter_box(font);
        let lines =
            wrap(text, (room.width() / letter).max(1) as usize, (room.height() / height).max(1) as usize);
        let top = room.centre().1 - lines.len() as i32 * height / 2;
        for (at, line) in (0..).zip(&lines) {
            let left =
                if centred { room.centre().0 - text_boxes(line) as i32 * letter / 2 } else { room.left };
            self.canvas.text(line, (left, top + at * height), font, colours.text, colours.background);
        }
    }
}

//! Puts the windows on the screen.

use std::sync::Arc;

use super::layout::Layout;
use super::{Frame, Package, Panel, Phone, Rect, View, Window, WindowKind, system_ui};
use crate::Widget;
use crate::app::Overlay;
use crate::widget::Role;

/// Its thickness, in dp.
pub(super) const NAVIGATION_BAR: i32 = 48;
/// The time of day at which the phone starts, in seconds.
const START_OF_DAY: u64 = (9 * 60 + 41) * 60;

#[derive(Default)]
pub(super) struct Cache {
    pub stale: bool,
    frame: Option<Arc<Frame>>,
    /// The uptime, in seconds, at which a clock on the screen next changes.
    next_tick: u64,
    /// The bars and the keyboard, by what they depend on.
    parts: Vec<(WindowKind, (u8, u64), Arc<Window>)>,
}

/// Where the system's bars are, and what they leave for apps.
struct Areas {
    screen: Rect,
    status: Rect,
    navigation: Rect,
    app: Rect,
    keyboard: Rect,
}

impl Phone {
    /// What is on the screen now.
    pub fn frame(&mut self) -> Arc<Frame> {
        let now = self.uptime().as_secs();
        if !self.cache.stale
            && now < self.cache.next_tick
            && let Some(frame) = &self.cache.frame
        {
            return frame.clone();
        }
        let old = self.cache.frame.take().unwrap_or_default();
        let mut frame = self.compose(START_OF_DAY + now);
        for window in &mut frame.windows {
            if let Some(same) = old.windows.iter().find(|old| *old == window) {
                *window = same.clone();
            }
        }
        let ticks =
            frame.active().is_some_and(|window| window.root.walk().any(|view| view.role == Role::Clock));
        self.cache.next_tick = if ticks { now + 1 } else { (now / 60 + 1) * 60 };
        self.cache.stale = false;
        self.cache.frame.insert(if frame == *old { old } else { Arc::new(frame) }).clone()
    }

    fn areas(&self, layout: &Layout) -> Areas {
        let (rotation, bar) = (self.rotation(), layout.dp(NAVIGATION_BAR));
        let (width, height) = if rotation % 2 == 1 { (self.size.1, self.size.0) } else { self.size };
        let screen = Rect::at(0, 0, width, height);
        let (navigation, rest) = match rotation {
            1 => (Rect { left: width - bar, ..screen }, Rect { right: width - bar, ..screen }),
            3 => (Rect { right: bar, ..screen }, Rect { left: bar, ..screen }),
            _ => (Rect { top: height - bar, ..screen }, Rect { bottom: height - bar, ..screen }),
        };
        let status = Rect { bottom: layout.dp(24), ..rest };
        let keyboard = Rect { top: rest.bottom - layout.dp(240).min(height * 2 / 5), ..rest };
        Areas { screen, status, navigation, app: Rect { top: status.bottom, ..rest }, keyboard }
    }

    fn compose(&mut self, time: u64) -> Frame {
        let clock = format!("{:02}:{:02}:{:02}", time / 3600 % 24, time / 60 % 60, time % 60);
        let layout = Layout { density: self.density, scroll: None, focus: None, clock: &clock };
        let areas = self.areas(&layout);
        let (rotation, screen_on) = (self.rotation(), self.screen_on);
        let mut frame =
            Frame { windows: Vec::new(), rotation, screen: areas.screen, density: self.density, screen_on };
        if !screen_on {
            return frame;
        }
        let (mut stack, keyboard) = self.stack(&layout, &areas);
        let top = stack.len() - 1;
        stack[top].reachable =
            !(stack[top].kind.belongs_to_app() && self.front().is_some_and(|app| app.hung));
        let covers_bars = matches!(stack[top].kind, WindowKind::Shade | WindowKind::LockScreen);
        frame.windows.extend(stack.into_iter().map(Arc::new));
        let mut add = |kind, key, make: &dyn Fn() -> Window| {
            let parts = &mut self.cache.parts;
            parts.retain(|(other, old, _)| *other != kind || *old == key);
            let kept = parts.iter().find(|(other, ..)| *other == kind).map(|(.., window)| window.clone());
            frame.windows.push(kept.unwrap_or_else(|| {
                let window = Arc::new(make());
                parts.push((kind, key, window.clone()));
                window
            }));
        };
        if keyboard {
            add(WindowKind::Keyboard, (rotation, 0), &|| {
                system_ui::keyboard(areas.keyboard, areas.app, &self.quirks)
            });
        }
        if !covers_bars {
            add(WindowKind::StatusBar, (rotation, time / 60), &|| {
                system_ui::status_bar(&layout, areas.status)
            });
        }
        add(WindowKind::NavigationBar, (rotation, 0), &|| system_ui::navigation_bar(areas.navigation));
        frame
    }

    /// The windows that can be active, from the bottom up, and whether the keyboard shows.
    fn stack(&self, layout: &Layout, areas: &Areas) -> (Vec<Window>, bool) {
        let with_status = Rect { top: 0, ..areas.app };
        if self.locked {
            return (vec![system_ui::lock_screen(layout, with_status)], false);
        }
        let mut keyboard = self.keyboard && self.prompts.is_empty() && self.panel.is_none();
        let mut stack = match self.front() {
            Some(app) => {
                // The keyboard goes when its field does, but not when it merely covers the field.
                let has_focus =
                    |widget: &Widget| app.focus.as_ref().is_some_and(|(name, _)| has_field(widget, name));
                keyboard &= match (&app.page.recorded, &app.page.overlay) {
                    (Some(_), _) => false,
                    (None, Some((_, overlay))) => has_focus(overlay),
                    (None, None) => has_focus(&app.page.content),
                };
                app_windows(app, layout, areas, keyboard)
            }
            None => vec![self.launcher(layout, areas.screen, areas.app)],
        };
        stack.extend(self.prompts.last().map(|prompt| {
            let (window, content) = self.prompt(prompt);
            Window { root: overlay(Overlay::Dialog, &content, layout, areas.app), ..window }
        }));
        stack.extend(self.panel.map(|panel| match panel {
            Panel::Shade => self.shade(layout, with_status),
            Panel::Recents => self.recents(layout, areas.screen, areas.app),
        }));
        (stack, keyboard)
    }
}

fn has_field(widget: &Widget, name: &str) -> bool {
    widget.role == Role::Field && widget.name() == name
        || widget.children.iter().any(|child| has_field(child, name))
}

fn app_windows(app: &Package, layout: &Layout, areas: &Areas, keyboard: bool) -> Vec<Window> {
    let page = &app.page;
    let scroll = app.activities.last().map(|activity| &activity.scroll);
    let layout = Layout { scroll, focus: app.focus.as_ref(), ..*layout };
    let above_keyboard = if keyboard { Rect { bottom: areas.keyboard.top, ..areas.app } } else { areas.app };
    let window = |kind, root| Window {
        kind,
        package: app.manifest.package.clone(),
        title: match kind {
            WindowKind::Popup => "PopupWindow:5d1c0e2".into(),
            _ if page.activity.contains('/') => page.activity.clone(),
            _ => format!("{}/{}", app.manifest.package, app.class_of(&page.activity)),
        },
        reachable: false,
        colour: app.manifest.colour,
        root,
    };
    if let Some((package, recorded)) = &page.recorded {
        let mut root = recorded.clone();
        if let Some(focus) = &app.focus {
            root.change(&mut |view| view.flags.focused = view.address == *focus);
        }
        return vec![Window { package: package.clone(), ..window(WindowKind::Activity, root) }];
    }
    let area = if page.under_keyboard || page.overlay.is_some() { areas.app } else { above_keyboard };
    let mut content = vec![layout.place(&page.content, area)];
    content.extend(page.floating.as_ref().map(|widget| {
        let (margin, width) = (layout.dp(16), layout.width(widget).max(layout.dp(56)));
        let height = layout.height(widget, width).max(layout.dp(56));
        let mut view = layout.place(
            widget,
            Rect::at(area.right - margin - width, area.bottom - margin - height, width, height),
        );
        view.flags.floating = true;
        view
    }));
    let mut windows = vec![window(WindowKind::Activity, decorate(areas.screen, area, content))];
    windows.extend(page.overlay.as_ref().map(|(kind, content)| {
        let root = overlay(*kind, content, &layout, above_keyboard);
        match kind {
            Overlay::Dialog => window(WindowKind::Dialog, root),
            Overlay::Popup => window(WindowKind::Popup, root),
            Overlay::Sheet => window(WindowKind::Sheet, root),
        }
    }));
    windows
}

/// Wraps an activity's views in the containers that every activity has.
pub(super) fn decorate(screen: Rect, area: Rect, content: Vec<View>) -> View {
    let content = View::frame("android:id/content", area, content);
    let column = View { role: Role::Column, ..View::frame("", Rect { top: 0, ..area }, vec![content]) };
    View::frame("", screen, vec![column])
}

fn overlay(kind: Overlay, content: &Widget, layout: &Layout, area: Rect) -> View {
    let (margin, padding) = match kind {
        Overlay::Dialog => (layout.dp(24), layout.dp(10)),
        Overlay::Popup | Overlay::Sheet => (layout.dp(4), layout.dp(4)),
    };
    let width = match kind {
        Overlay::Dialog => (area.width() - 2 * margin).min(layout.dp(480)),
        Overlay::Popup => {
            (layout.width(content) + 2 * padding).max(layout.dp(196)).min(area.width() - 2 * margin)
        }
        Overlay::Sheet => area.width(),
    };
    let height = (layout.height(content, width - 2 * padding) + 2 * padding).min(area.height());
    let (left, top) = match kind {
        Overlay::Dialog => (area.centre().0 - width / 2, area.centre().1 - height / 2),
        Overlay::Popup => (area.right - margin - width, area.top),
        Overlay::Sheet => (area.left, area.bottom - height),
    };
    let bounds = Rect::at(left, top, width, height);
    let content = vec![layout.place(content, bounds.inset(padding, padding))];
    let id = if kind == Overlay::Popup { "" } else { "android:id/content" };
    View::frame("", bounds, vec![View::frame(id, bounds, content)])
}

//! Tells what each of the agent's windows is to kea, from its layer, type and focus.

use crate::device::android::hierarchy::{self, BadDump};
use crate::device::android::root::{Known, Root, SYSTEM_UI};
use crate::device::protocol::screen::{self, Pane};
use crate::device::protocol::{self, Display};
use crate::screen::{Bounds, Flag, Screen, TooLarge, Widget, WindowKind};

pub fn build(display: Display, known: &Known) -> Result<Screen, BadDump> {
    let (builder, mut layout, panes) = screen::read(display).map_err(|TooLarge| BadDump::TooLarge)?;
    let widgets: Vec<Vec<&Widget>> = builder.roots().map(Iterator::collect).collect();
    let roots = widgets.iter().enumerate().filter_map(|(position, widgets)| Root::new(position, widgets));
    let windows: Vec<(Root, Pane)> = roots.zip(panes).collect();
    let app = known.app.as_deref().or_else(|| app_in_front(&windows));
    let mut is_above_app = windows.iter().any(|(root, pane)| is_own(root, pane, app));
    layout.windows.clear();
    for (root, pane) in &windows {
        let kind = kind_of(root, pane, app, is_above_app, layout.display);
        is_above_app &= kind != WindowKind::App;
        // These are modal, so nothing beside them can be touched either.
        let is_modal = matches!(kind, WindowKind::Alert | WindowKind::Permission);
        layout.windows.push((root.position, kind, if is_modal { layout.display } else { pane.bounds }));
    }
    hierarchy::finish(builder, layout, known, None)
}

fn app_in_front<'a>(windows: &[(Root<'a>, Pane)]) -> Option<&'a str> {
    let is_app = |(root, pane): &&(Root, Pane)| {
        pane.kind == protocol::WindowKind::App
            && ![SYSTEM_UI, "android"].contains(&root.package)
            && !root.asks_consent()
    };
    windows.iter().filter(is_app).min_by_key(|(_, pane)| !pane.is_focused).map(|(root, _)| root.package)
}

fn is_own(root: &Root, pane: &Pane, app: Option<&str>) -> bool {
    Some(root.package) == app && (pane.kind == protocol::WindowKind::App || pane.is_focused)
}

fn kind_of(root: &Root, pane: &Pane, app: Option<&str>, is_above_app: bool, display: Bounds) -> WindowKind {
    if pane.kind == protocol::WindowKind::Keyboard {
        return WindowKind::Keyboard;
    }
    if is_own(root, pane, app) {
        // A text cursor's handle is a window, which comes and goes by itself.
        let is_tiny = pane.bounds.area() * 50 < display.area();
        let is_handle = !pane.is_focused && is_tiny && root.content().next().is_none();
        return if is_handle { WindowKind::Bar } else { WindowKind::App };
    }
    if root.is_alert() {
        return WindowKind::Alert;
    }
    if root.asks_consent() {
        return WindowKind::Permission;
    }
    let can_be_pressed = root.widgets.iter().any(|widget| widget.flags.has(Flag::Clickable));
    let covers_most = pane.bounds.area() * 2 > display.area() && can_be_pressed;
    let is_other_app = pane.kind == protocol::WindowKind::App && !is_above_app;
    // What is left takes no keys and leaves the app in use: a bar, a bubble, a video in a corner.
    if pane.is_focused || covers_most || is_other_app { WindowKind::Foreign } else { WindowKind::Bar }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const FULL: [i32; 4] = [0, 0, 1000, 2000];
    const MIDDLE: [i32; 4] = [100, 800, 900, 1200];

    /// A `kind` that ends in `!` has the focus. Its one button has this id.
    fn window(kind: &str, package: &str, bounds: [i32; 4], id: &str) -> Value {
        let button = json!({"id": id, "text": id, "bounds": bounds, "flags": ["clickable"]});
        let root = json!({"bounds": bounds, "children": if id.is_empty() { vec![] } else { vec![button] }});
        json!({"kind": kind.trim_end_matches('!'), "focused": kind.ends_with('!'), "package": package, "bounds": bounds, "root": root})
    }

    fn kinds(windows: &[Value]) -> Result<Vec<WindowKind>, BadDump> {
        let display =
            serde_json::from_value(json!({"width": 1000, "height": 2000, "windows": windows})).unwrap();
        let screen = build(display, &Known { app: Some("app".into()), ..Known::default() })?;
        Ok(screen.windows().iter().map(|window| window.kind).collect())
    }

    #[test]
    fn the_focus_and_not_the_shape_tells_a_cover_from_an_overlay() {
        use WindowKind::{Alert, App, Bar, Foreign, Keyboard, Permission};
        let corner = [700, 1500, 990, 1700];
        for (above, expected) in [
            (window("app", "video", MIDDLE, "pause"), [App, Bar]),
            (window("app!", "chat", corner, "reply"), [Foreign, App]),
            (window("system", "android", MIDDLE, "android:id/autofill_dataset_list"), [App, Bar]),
            (window("system!", SYSTEM_UI, FULL, "row"), [Foreign, App]),
            (window("system", "lock", FULL, "pin"), [Foreign, App]),
            (window("system!", "android", MIDDLE, "android:id/aerr_close"), [Alert, App]),
            (window("app!", "a.permissioncontroller", MIDDLE, "permission_allow_button"), [Permission, App]),
            (window("keyboard", "app", [0, 1200, 1000, 2000], "key"), [App, Keyboard]),
            (window("app", "app", [50, 50, 90, 90], ""), [App, Bar]),
            (window("app", "app", corner, "suggestion"), [App, App]),
        ] {
            assert_eq!(
                kinds(&[above.clone(), window("app", "app", FULL, "ok")]).unwrap(),
                expected,
                "{above}"
            );
        }
    }

    #[test]
    fn bars_alone_are_no_screen_and_another_app_alone_is_one() {
        let bar = window("system", SYSTEM_UI, [0, 0, 1000, 60], "clock");
        assert_eq!(kinds(std::slice::from_ref(&bar)), Err(BadDump::Empty));
        assert_eq!(
            kinds(&[bar, window("app", "home", MIDDLE, "")]),
            Ok(vec![WindowKind::Foreign, WindowKind::Bar])
        );
    }
}

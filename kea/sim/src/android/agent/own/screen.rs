//! A frame as the agent's JSON.

use std::fmt::Write;
use std::sync::Arc;

use serde_json::Value;

use crate::android::hierarchy;
use crate::phone::{Frame, Rect, View, Window, WindowKind};
use crate::widget::Role;

/// Keeps the JSON of the last frame's windows.
#[derive(Default)]
pub(super) struct Writer(Vec<(Arc<Window>, String)>);

impl Writer {
    pub fn screen(&mut self, frame: &Frame, api: u32) -> String {
        self.0.retain(|(old, _)| frame.reachable().any(|window| Arc::ptr_eq(window, old)));
        let mut windows = Vec::new();
        for window in frame.reachable().rev() {
            let at = self.0.iter().position(|(old, _)| Arc::ptr_eq(window, old)).unwrap_or_else(|| {
                let mut root = String::new();
                write_view(&mut root, &window.root, &window.package, api);
                self.0.push((window.clone(), root));
                self.0.len() - 1
            });
            let kind = match window.kind {
                WindowKind::Keyboard => "keyboard",
                WindowKind::Launcher | WindowKind::Recents | WindowKind::Permission => "app",
                kind if kind.belongs_to_app() => "app",
                _ => "system",
            };
            windows.push(format!(
                r#"{{"kind":"{kind}","focused":{},"package":{},"bounds":{},"root":{}}}"#,
                frame.active().is_some_and(|active| Arc::ptr_eq(active, window)),
                Value::from(window.package.as_str()),
                bounds(window.root.bounds),
                self.0[at].1
            ));
        }
        let (width, height, is_landscape) =
            (frame.screen.width(), frame.screen.height(), frame.rotation % 2 == 1);
        format!(
            r#"{{"width":{width},"height":{height},"landscape":{is_landscape},"windows":[{}]}}"#,
            windows.join(",")
        )
    }
}

fn bounds(Rect { left, top, right, bottom }: Rect) -> String {
    format!("[{left},{top},{right},{bottom}]")
}

fn write_view(out: &mut String, view: &View, package: &str, api: u32) {
    let (class, flags, marks_hints) = (hierarchy::class(view), view.flags, api >= 26);
    let text = if marks_hints && view.text.is_empty() { "".into() } else { hierarchy::text(view, api) };
    let id = hierarchy::resource_id(view, package);
    let _ = write!(out, r#"{{"bounds":{}"#, bounds(view.bounds));
    let hint = if marks_hints { view.hint.as_str() } else { "" };
    for (name, value) in
        [("class", class), ("id", &id), ("text", &text), ("desc", &view.desc), ("hint", hint)]
    {
        if !value.is_empty() {
            let _ = write!(out, r#","{name}":{}"#, Value::from(value));
        }
    }
    if view.role == Role::Slider && api >= 24 {
        let _ = write!(out, r#","range":[0,100,{}]"#, view.percent);
    }
    let named = [
        ("checkable", flags.checkable),
        ("checked", flags.checked),
        ("clickable", flags.clickable),
        ("long_clickable", flags.long_clickable),
        ("scrollable", flags.scrollable),
        ("enabled", !flags.disabled),
        ("focusable", flags.focusable),
        ("focused", flags.focused),
        ("selected", flags.selected),
        ("editable", view.role == Role::Field),
        ("password", flags.password),
        ("progress", class.ends_with("ProgressBar")),
        ("slider", view.role == Role::Slider),
    ];
    let set: Vec<_> = named.into_iter().filter_map(|(name, is_set)| is_set.then_some(name)).collect();
    let _ = write!(out, r#","flags":{set:?},"children":["#);
    for (at, child) in view.children.iter().enumerate() {
        out.push_str(if at == 0 { "" } else { "," });
        write_view(out, child, package, api);
    }
    out.push_str("]}");
}

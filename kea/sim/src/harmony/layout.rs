//! The JSON that `uitest dumpLayout` writes: one line, with sorted keys and strings for values.

use std::fmt::Write;

use super::Release;
use super::nodes::{Node, Scene};
use crate::phone::Rect;

/// The top node's attributes, and whether each is new since 5.0.
const TOP_ATTRIBUTES: [(&str, bool); 26] = [
    ("accessibilityId", false),
    ("backgroundColor", false),
    ("backgroundImage", false),
    ("blur", false),
    ("bounds", false),
    ("checkable", false),
    ("checked", false),
    ("clickable", false),
    ("clip", true),
    ("description", false),
    ("displayId", true),
    ("enabled", false),
    ("focused", false),
    ("hitTestBehavior", false),
    ("hostWindowId", false),
    ("id", false),
    ("key", false),
    ("longClickable", false),
    ("opacity", false),
    ("origBounds", false),
    ("originalText", true),
    ("scrollable", false),
    ("selected", false),
    ("text", false),
    ("type", false),
    ("zIndex", false),
];

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Options {
    /// `-i`: an array of windows, with no node above them.
    pub list: bool,
    /// `-a`
    pub fonts: bool,
    /// `-m false`: windows do not clip one another.
    pub unmerged: bool,
    pub bundle: Option<String>,
    pub window: Option<String>,
}

struct Writer<'a> {
    json: String,
    release: Release,
    options: &'a Options,
    next_id: u32,
}

fn corners(rect: Rect) -> String {
    format!("[{},{}][{},{}]", rect.left, rect.top, rect.right, rect.bottom)
}

fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

pub(super) fn to_json(scenes: &[Scene], screen: Rect, release: Release, options: &Options) -> String {
    let chosen = scenes.iter().filter(|scene| {
        options.bundle.as_ref().is_none_or(|bundle| *bundle == scene.bundle)
            && options.window.as_ref().is_none_or(|id| *id == scene.id.to_string())
    });
    let mut writer = Writer { json: String::new(), release, options, next_id: 0 };
    for (at, scene) in chosen.enumerate() {
        writer.json.push_str(if at == 0 { "" } else { "," });
        writer.next_id = 0;
        let clip = if options.list || options.unmerged { screen } else { scene.visible };
        writer.node(&scene.root, scene, clip, &format!("ROOT{}", scene.id));
    }
    let windows = writer.json;
    if options.list {
        return format!("[{windows}]");
    }
    let bounds = corners(if windows.is_empty() { Rect::default() } else { screen });
    let attributes: Vec<_> = (TOP_ATTRIBUTES.iter().filter(|(_, new)| !new || release == Release::V6))
        .map(|(name, _)| format!(r#""{name}":"{}""#, if *name == "bounds" { &bounds } else { "" }))
        .collect();
    format!(r#"{{"attributes":{{{}}},"children":[{windows}]}}"#, attributes.join(","))
}

impl Writer<'_> {
    /// Written by hand, since a debug build spends most of a step on building a `serde_json::Value`.
    fn node(&mut self, node: &Node, scene: &Scene, clip: Rect, hierarchy: &str) {
        let (number, window, flags) = (self.next_id, scene.id, node.flags);
        self.next_id += 1;
        let (id, text) = (quoted(&node.id), quoted(&node.text));
        let of_root = |name, value| match number {
            0 => format!(r#""{name}":{},"#, quoted(value)),
            _ => String::new(),
        };
        let since_5 = |name, value: &str| match self.release {
            Release::V5 => String::new(),
            Release::V6 => format!(r#""{name}":{value},"#),
        };
        let clips = matches!(node.kind, "List" | "Scroll");
        let _ = write!(
            self.json,
            concat!(
                r##"{{"attributes":{{{ability}"accessibilityId":"{number}","backgroundColor":"#00000000","##,
                r#""backgroundImage":"","blur":"","bounds":"{bounds}",{bundle}"checkable":"{checkable}","#,
                r#""checked":"{checked}","clickable":"{clickable}",{clip}"description":{description},"#,
                r#"{display}"enabled":"{enabled}","focused":"{focused}","hashcode":"{window}:{number}","#,
                r#""hierarchy":"{hierarchy}","hint":{hint},"hitTestBehavior":"HitTestMode.Default","#,
                r#""hostWindowId":"{window}","id":{id},"key":{id},"longClickable":"{long}","#,
                r#""opacity":"1.000000","origBounds":"{whole}",{original}{page}"scrollable":"{scrollable}","#,
                r#""selected":"{selected}","text":{text},"type":"{kind}","visible":"true","zIndex":"0"}},"#,
                r#""children":["#,
            ),
            ability = of_root("abilityName", &scene.ability),
            bundle = of_root("bundleName", &scene.bundle),
            page = of_root("pagePath", &scene.page),
            clip = since_5("clip", if clips { r#""true""# } else { r#""false""# }),
            display = since_5("displayId", r#""0""#),
            original = since_5("originalText", &text),
            bounds = corners(node.bounds.clip(clip)),
            whole = corners(node.whole),
            checkable = flags.checkable,
            checked = flags.checked,
            clickable = flags.clickable,
            enabled = !flags.disabled,
            focused = flags.focused,
            long = flags.long_clickable,
            scrollable = flags.scrollable,
            selected = flags.selected,
            description = quoted(&node.description),
            hint = quoted(&node.hint),
            kind = node.kind,
            number = number,
            window = window,
            hierarchy = hierarchy,
            id = id,
            text = text,
        );
        let shown = node.children.iter().enumerate().filter(|(_, child)| !child.bounds.clip(clip).is_empty());
        for (at, (index, child)) in shown.enumerate() {
            self.json.push_str(if at == 0 { "" } else { "," });
            self.node(child, scene, clip, &format!("{hierarchy},{index}"));
        }
        self.json.push(']');
        if self.options.fonts && node.kind == "Text" {
            let fonts = r##""FontColor":"#E5000000","FontSize":"16.00fp""##;
            let _ = write!(self.json, r#","extraAttrs":{{"Content":{text},{fonts}}}"#);
        }
        self.json.push('}');
    }
}

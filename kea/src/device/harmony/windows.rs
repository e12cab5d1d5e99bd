//! Tells what each part of a layout is: a page, a dialog, the keyboard, a bar.
//!
//! ArkUI draws dialogs, menus and even permission prompts inside the app's window, and the dump still
//! lists the page beneath them. Each becomes a window of its own here, and a modal one hides the page, as
//! on Android.

use super::tree::{Attributes, RawNode, Switch};
use crate::screen::{Bounds, WindowKind};

/// What draws the bars, the desktop and the lock screen.
const SYSTEM_UI: [&str; 3] = ["com.ohos.sceneboard", "com.ohos.systemui", "com.ohos.launcher"];
const MODAL: [&str; 6] = ["Dialog", "AlertDialog", "ActionSheet", "ModalPage", "MenuWrapper", "SheetWrapper"];
const FLOATING: [&str; 2] = ["Popup", "Toast"];

pub(super) struct Scene<'a> {
    /// Front first.
    pub(super) panes: Vec<Pane<'a>>,
    pub(super) display: Bounds,
    pub(super) ability: Option<&'a str>,
}

/// A subtree that becomes one window of the screen.
pub(super) struct Pane<'a> {
    pub(super) root: usize,
    /// The subtrees inside it that are panes themselves, in document order.
    pub(super) without: Vec<usize>,
    pub(super) bundle: &'a str,
    pub(super) kind: WindowKind,
    pub(super) covers: Bounds,
}

pub(super) fn bounds(node: &Attributes) -> Bounds {
    Bounds::parse(&node.bounds).unwrap_or_default()
}

/// The node at `root`, and then its descendants.
pub(super) fn subtree<'a>(nodes: &'a [RawNode], root: usize) -> impl Iterator<Item = &'a Attributes<'a>> {
    nodes[root..nodes[root].end].iter().map(|node| &node.attributes)
}

pub(super) fn arrange<'a>(nodes: &'a [RawNode], app: Option<&'a str>) -> Scene<'a> {
    // The top of an ordinary dump is not a widget, and has no type.
    let first = nodes.first().map(|top| usize::from(top.attributes.kind.is_empty()));
    let mut roots: Vec<usize> = std::iter::successors(first, |&root| Some(nodes.get(root)?.end))
        .filter(|&root| root < nodes.len())
        .collect();
    let area = |root: usize| bounds(&nodes[root].attributes);
    let bundle = |root: usize| nodes[root].attributes.bundle_name.as_str();
    let display = roots.iter().chain(first.map(|_| &0)).fold(Bounds::default(), |display, &root| {
        Bounds::new(0, 0, display.right.max(area(root).right), display.bottom.max(area(root).bottom))
    });
    let is_an_app = |root: &usize| {
        !SYSTEM_UI.contains(&bundle(*root)) && kind(nodes, *root, None, display) == WindowKind::Foreign
    };
    let app = app.or_else(|| roots.iter().copied().find(is_an_app).map(bundle));

    // uitest lists the active window first, whatever its layer, and leaves out those that are covered. So
    // one that is listed inside the active window's area lies over it.
    if let Some(&active) = roots.first() {
        let floats = |root: usize| {
            bundle(root) == bundle(active)
                && area(root) != area(active)
                && area(root).intersection(area(active)) == area(root)
        };
        roots.sort_by_key(|&root| !(app == Some(bundle(active)) && floats(root)));
    }
    let panes = roots.iter().flat_map(|&root| split(nodes, root, kind(nodes, root, app, display))).collect();
    let mut abilities = roots.iter().map(|&root| nodes[root].attributes.ability_name.as_str());
    Scene { panes, display, ability: abilities.find(|name| !name.is_empty()) }
}

fn kind(nodes: &[RawNode], root: usize, app: Option<&str>, display: Bounds) -> WindowKind {
    let window = &nodes[root].attributes;
    let bundle = window.bundle_name.as_str();
    let is_small = bounds(window).area() * 3 < display.area();
    let is_status_bar = || subtree(nodes, root).any(|node| node.id.starts_with("StatusBar"));
    if app == Some(bundle) {
        WindowKind::App
    } else if is_keyboard(nodes, root) {
        WindowKind::Keyboard
    } else if SYSTEM_UI.contains(&bundle) && is_small && (window.focused != Switch::On || is_status_bar()) {
        WindowKind::Bar
    } else if bundle == "com.ohos.permissionmanager" {
        WindowKind::Permission
    } else {
        WindowKind::Foreign
    }
}

/// A keyboard never takes the focus, unlike the settings page of the same bundle.
fn is_keyboard(nodes: &[RawNode], root: usize) -> bool {
    let window = &nodes[root].attributes;
    let named = ["input", "keyboard"].iter().any(|word| window.bundle_name.contains(word));
    (named && window.focused != Switch::On) || window.id.starts_with("keyboardPanel")
}

/// The panes of one window that can be seen and used, front first.
fn split<'a>(nodes: &'a [RawNode], root: usize, kind: WindowKind) -> Vec<Pane<'a>> {
    let window = &nodes[root].attributes;
    let whole = bounds(window);
    let pane =
        |root, kind, covers| Pane { root, without: Vec::new(), bundle: &window.bundle_name, kind, covers };
    if kind.is_overlay() {
        return vec![pane(root, kind, whole)];
    }
    let layers = layers(nodes, root);
    let mut panes = Vec::new();
    for &layer in layers.iter().rev() {
        let node = &nodes[layer].attributes;
        let lets_touches_through =
            ["Transparent", "None"].iter().any(|mode| node.hit_test_behavior.ends_with(mode));
        let fills_window = bounds(node).intersection(whole).area() >= whole.area() / 4 * 3;
        if node.kind == "Toast" {
            panes.push(pane(layer, WindowKind::Bar, Bounds::default()));
        } else if MODAL.contains(&node.kind.as_str()) && fills_window && !lets_touches_through {
            panes.push(pane(layer, system_prompt(nodes, layer).unwrap_or(kind), whole));
            return panes;
        } else {
            // Its frame may fill the window while only what it holds takes touches.
            let content = subtree(nodes, layer).map(bounds).find(|area| area.area() < whole.area() / 4 * 3);
            panes.push(pane(layer, kind, content.unwrap_or_default()));
        }
    }
    // A window made only to carry a toast or a popup has no page.
    let in_layers: usize = layers.iter().map(|&layer| nodes[layer].end - layer).sum();
    if layers.is_empty() || root + 1 + in_layers < nodes[root].end {
        panes.push(Pane { without: layers, ..pane(root, kind, whole) });
    }
    panes
}

/// The outermost dialogs, menus and the like in a window, back first.
fn layers(nodes: &[RawNode], root: usize) -> Vec<usize> {
    let mut layers = Vec::new();
    let mut index = root + 1;
    while index < nodes[root].end {
        let node = &nodes[index].attributes;
        let kind = node.kind.as_str();
        if (MODAL.contains(&kind) || FLOATING.contains(&kind)) && node.visible != Switch::Off {
            layers.push(index);
            index = nodes[index].end;
        } else {
            index += 1;
        }
    }
    layers
}

/// What a modal layer is, if another process draws it.
fn system_prompt(nodes: &[RawNode], layer: usize) -> Option<WindowKind> {
    let mut inside = subtree(nodes, layer).skip(1).peekable();
    inside.next().filter(|first| first.kind == "UIExtensionComponent")?;
    // uitest often cannot see into a permission prompt.
    let asks = inside.peek().is_none()
        || inside.any(|node| {
            node.text.contains("允许") || node.text.contains("允許") || node.text.starts_with("Allow")
        });
    Some(if asks { WindowKind::Permission } else { WindowKind::Foreign })
}

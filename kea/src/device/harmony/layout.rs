//! Turns a uitest layout into a [`Screen`].

use std::borrow::Cow;

use super::tree::{self, RawNode, Switch};
use super::windows::{self, Pane, bounds, subtree};
use crate::screen::{Flag, Flags, Layout, Orientation, Screen, ScreenBuilder, TooLarge, Widget};

const PASSWORD_WORDS: [&str; 7] = ["password", "passwd", "passcode", "pwd", "密码", "密碼", "口令"];

/// Reads what `uitest dumpLayout` wrote. With no `app`, the first window that is not the system's is taken
/// for the app's.
pub(super) fn parse_layout(json: &str, app: Option<&str>) -> Result<Screen, String> {
    let nodes = tree::read(json)?;
    let scene = windows::arrange(&nodes, app);
    if scene.panes.is_empty() || scene.display.is_empty() {
        return Err("the layout has no windows".to_owned());
    }
    let mut builder = ScreenBuilder::default();
    for pane in &scene.panes {
        add(&mut builder, &nodes, pane).map_err(|error| error.to_string())?;
    }
    let is_wide = scene.display.width() > scene.display.height();
    Ok(builder.finish(Layout {
        windows: scene.panes.iter().enumerate().map(|(root, pane)| (root, pane.kind, pane.covers)).collect(),
        display: scene.display,
        orientation: if is_wide { Orientation::Landscape } else { Orientation::Portrait },
        as_dumped: |text| Cow::Borrowed(text),
        activity: scene.ability.map(str::to_owned),
    }))
}

fn add(builder: &mut ScreenBuilder, nodes: &[RawNode], pane: &Pane) -> Result<(), TooLarge> {
    let mut open_ends = Vec::new();
    let mut index = pane.root;
    while index < nodes[pane.root].end {
        if pane.without.binary_search(&index).is_ok() {
            index = nodes[index].end;
            continue;
        }
        while open_ends.pop_if(|end| *end <= index).is_some() {
            builder.close();
        }
        // Only `dumpLayout -i` lists what is invisible.
        if index == pane.root || nodes[index].attributes.visible != Switch::Off {
            builder.open(widget(nodes, index, pane.bundle))?;
            open_ends.push(nodes[index].end);
        }
        index += 1;
    }
    open_ends.iter().for_each(|_| builder.close());
    Ok(())
}

fn widget(nodes: &[RawNode], index: usize, bundle: &str) -> Widget {
    let node = &nodes[index].attributes;
    let inside = || subtree(nodes, index).skip(1);
    let editable = match node.kind.as_str() {
        "TextInput" | "TextArea" | "RichEditor" | "SearchField" | "textField" | "searchBox" => true,
        "Search" => inside().all(|inner| inner.kind != "SearchField"),
        _ => false,
    };
    // ArkUI marks the whole way from the window to the focused widget.
    let focused = node.focused == Switch::On
        && node.bundle_name.is_empty()
        && (editable || inside().all(|inner| inner.focused != Switch::On));
    let flags = Flags::default()
        .with(Flag::Checkable, node.checkable == Switch::On)
        .with(Flag::Checked, node.checked == Switch::On)
        .with(Flag::Clickable, node.clickable == Switch::On)
        .with(Flag::LongClickable, node.long_clickable == Switch::On)
        .with(Flag::Scrollable, node.scrollable == Switch::On)
        .with(Flag::Enabled, node.enabled != Switch::Off)
        .with(Flag::Selected, node.selected == Switch::On)
        .with(Flag::Focused, focused)
        .with(Flag::Focusable, editable || focused)
        .with(Flag::Editable, editable)
        .with(Flag::Password, editable && is_password(nodes, index))
        .with(Flag::Slider, node.kind == "Slider")
        .with(Flag::Progress, matches!(node.kind.as_str(), "LoadingProgress" | "Progress"));
    Widget {
        id: if node.id.is_empty() { node.key.clone() } else { node.id.clone() },
        text: node.text.clone(),
        desc: node.description.clone(),
        hint: node.hint.clone(),
        class: node.kind.clone(),
        package: bundle.to_owned(),
        bounds: bounds(node),
        flags,
        range: None,
    }
}

/// A layout has no flag for it. An empty field is known by the eye that ArkUI puts in it, or by what it is called.
fn is_password(nodes: &[RawNode], index: usize) -> bool {
    let node = &nodes[index].attributes;
    if !node.text.is_empty() {
        return node.text.chars().all(|c| "•●*".contains(c));
    }
    let inside: Vec<&str> = subtree(nodes, index).skip(1).map(|inner| inner.kind.as_str()).collect();
    let names = [&node.hint, &node.id, &node.key, &node.description].map(|name| name.to_lowercase());
    let is_called_so = names.iter().any(|name| PASSWORD_WORDS.iter().any(|word| name.contains(word)));
    match node.kind.as_str() {
        "TextInput" => inside == ["Stack", "Image"] || is_called_so,
        "textField" => is_called_so,
        _ => false,
    }
}

#[cfg(test)]
mod tests;

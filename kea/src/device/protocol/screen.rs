//! From the protocol's tree to a [`Screen`].

use std::borrow::Cow;

use crate::device::protocol::{self, Display, Node};
use crate::screen::{
    Bounds, Flag, Flags, Layout, Orientation, Screen, ScreenBuilder, TooLarge, Widget, WindowKind,
};

pub fn build(display: Display) -> Result<Screen, TooLarge> {
    let (mut builder, mut windows) = (ScreenBuilder::default(), Vec::new());
    for (position, window) in display.windows.into_iter().enumerate() {
        let kind = match window.kind {
            protocol::WindowKind::App => WindowKind::App,
            protocol::WindowKind::Foreign => WindowKind::Foreign,
            protocol::WindowKind::Permission => WindowKind::Permission,
            protocol::WindowKind::Keyboard => WindowKind::Keyboard,
        };
        windows.push((position, kind, bounds(window.bounds)));
        // `None` closes the node that was opened last.
        let mut pending = vec![Some(window.root)];
        while let Some(next) = pending.pop() {
            let Some(mut node) = next else {
                builder.close();
                continue;
            };
            pending.push(None);
            pending.extend(node.children.drain(..).rev().map(Some));
            builder.open(widget(node, &window.package))?;
        }
    }
    builder.lacks = display.lacks.filter(|lacks| !lacks.is_empty());
    Ok(builder.finish(Layout {
        windows,
        display: Bounds::new(0, 0, display.width, display.height),
        orientation: if display.landscape { Orientation::Landscape } else { Orientation::Portrait },
        as_dumped: |text| Cow::Borrowed(text),
        activity: display.activity.filter(|activity| !activity.is_empty()),
    }))
}

fn widget(node: Node, package: &str) -> Widget {
    let mut flags = Flags::default();
    for name in &node.flags {
        let mut known = Flag::NAMED.iter().chain(&[("progress", Flag::Progress)]);
        if let Some((_, flag)) = known.find(|(known, _)| known == name) {
            flags.set(*flag, true);
        }
    }
    let Node { class, id, text, hint, desc, .. } = node;
    Widget {
        id,
        text,
        desc,
        hint,
        class,
        package: package.to_owned(),
        bounds: bounds(node.bounds),
        flags,
        range: None,
    }
}

fn bounds([left, top, right, bottom]: [i32; 4]) -> Bounds {
    Bounds::new(left, top, right, bottom)
}

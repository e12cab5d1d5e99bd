//! A screen as `inspect` and `drive` list it.

use serde_json::{Value, json};

use super::{Node, Screen};

const DEEPEST_INDENT: usize = 40;

/// A widget with its place in the document.
pub struct Row {
    pub node: Node,
    pub index: usize,
    pub parent: Option<usize>,
    pub depth: usize,
}

pub fn rows_of(screen: &Screen) -> Vec<Row> {
    let row = |node: Node| Row {
        index: node.position(),
        parent: node.parent().map(|parent| parent.position()),
        depth: node.depth(),
        node,
    };
    screen.nodes().map(row).collect()
}

impl Row {
    fn flags(&self) -> [(&'static str, bool); 11] {
        let node = &self.node;
        [
            ("clickable", node.is_clickable()),
            ("long_clickable", node.is_long_clickable()),
            ("editable", node.is_editable()),
            ("scrollable", node.is_scrollable()),
            ("checkable", node.is_checkable()),
            ("checked", node.is_checked()),
            ("selected", node.is_selected()),
            ("focused", node.is_focused()),
            ("password", node.is_password()),
            ("focusable", node.is_focusable()),
            ("enabled", node.is_enabled()),
        ]
    }

    /// The selector, and then a comment, so that a whole line can be pasted.
    pub fn line(&self) -> String {
        let node = &self.node;
        let mut line = format!("{}  // {}", node.selector(), node.widget().short_class());
        for (name, value) in [("text", node.text()), ("desc", node.desc()), ("hint", node.hint())] {
            if !value.is_empty() {
                line += &format!(" {name}={value:?}");
            }
        }
        for flag in self.flags() {
            match flag {
                ("enabled", false) => line += " disabled",
                ("enabled" | "focusable", _) | (_, false) => {}
                (name, true) => line += &format!(" {name}"),
            }
        }
        format!("{line} {}", node.bounds())
    }

    pub fn to_json(&self) -> Value {
        let Self { node, index, parent, depth } = self;
        let mut entry = json!({
            "index": index, "parent": parent, "depth": depth, "selector": node.selector(),
            "id": node.id(), "text": node.text(), "desc": node.desc(), "hint": node.hint(),
            "class": node.class(), "package": node.package(), "bounds": node.bounds(),
        });
        self.flags().into_iter().for_each(|(name, is_set)| entry[name] = is_set.into());
        entry
    }

    pub fn indented_line(&self) -> String {
        " ".repeat(self.depth.min(DEEPEST_INDENT)) + &self.line()
    }
}

//! Reads the JSON of `uitest dumpLayout` into a flat list.
//!
//! serde_json recurses, and so stops at 64 levels of nodes, which real pages pass. The nesting is walked
//! here with a stack, and serde_json reads everything in between.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::screen::{MAX_DEPTH, MAX_NODES, TooLarge};

/// uitest gives every value as a string, and which keys there are depends on its version.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Attributes<'a> {
    #[serde(rename = "type")]
    pub(super) kind: String,
    pub(super) id: String,
    pub(super) key: String,
    pub(super) text: String,
    pub(super) hint: String,
    pub(super) description: String,
    pub(super) bundle_name: String,
    pub(super) ability_name: String,
    #[serde(borrow)]
    pub(super) bounds: Cow<'a, str>,
    #[serde(borrow)]
    pub(super) hit_test_behavior: Cow<'a, str>,
    pub(super) checkable: Switch,
    pub(super) checked: Switch,
    pub(super) clickable: Switch,
    pub(super) long_clickable: Switch,
    pub(super) scrollable: Switch,
    pub(super) enabled: Switch,
    pub(super) focused: Switch,
    pub(super) selected: Switch,
    pub(super) visible: Switch,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq, Eq)]
pub(super) enum Switch {
    #[serde(rename = "true")]
    On,
    #[serde(rename = "false")]
    Off,
    #[default]
    #[serde(other)]
    Unsaid,
}

#[derive(Default)]
pub(super) struct RawNode<'a> {
    pub(super) attributes: Attributes<'a>,
    /// One past its last descendant.
    pub(super) end: usize,
}

/// The nodes of a tree, or of an array of trees, in document order.
pub(super) fn read(json: &str) -> Result<Vec<RawNode<'_>>, String> {
    let mut cursor = Cursor { json, rest: json };
    let mut nodes: Vec<RawNode> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    cursor.eat('[');
    // Whether the cursor is among nodes, or among the fields of the last open one.
    let mut among_nodes = true;
    loop {
        if among_nodes && cursor.eat('{') {
            if nodes.len() > MAX_NODES || open.len() > MAX_DEPTH {
                return Err(TooLarge.to_string());
            }
            open.push(nodes.len());
            nodes.push(RawNode::default());
            among_nodes = false;
            continue;
        }
        match open.last() {
            // What follows may be the array's bracket, or a prompt that was saved with the dump.
            None if nodes.is_empty() => return Err(cursor.damaged()),
            None => return Ok(nodes),
            Some(_) if among_nodes => {
                among_nodes = false;
                cursor.expect(']')?;
            }
            Some(&node) if cursor.eat('}') => {
                nodes[node].end = nodes.len();
                open.pop();
                among_nodes = true;
            }
            Some(&node) => {
                let key: String = cursor.value()?;
                cursor.expect(':')?;
                match key.as_str() {
                    "attributes" => nodes[node].attributes = cursor.value()?,
                    "children" if cursor.eat('[') => among_nodes = true,
                    _ => drop(cursor.value::<IgnoredAny>()?),
                }
            }
        }
        cursor.eat(',');
    }
}

struct Cursor<'a> {
    json: &'a str,
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    fn eat(&mut self, token: char) -> bool {
        self.rest = self.rest.trim_ascii_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: char) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { Err(self.damaged()) }
    }

    fn value<T: Deserialize<'a>>(&mut self) -> Result<T, String> {
        let mut values = serde_json::Deserializer::from_str(self.rest).into_iter();
        let value = values.next().and_then(Result::ok).ok_or_else(|| self.damaged())?;
        self.rest = &self.rest[values.byte_offset()..];
        Ok(value)
    }

    fn damaged(&self) -> String {
        let offset = self.json.len() - self.rest.len();
        format!("the layout is cut off, or is not the JSON that uitest writes, after byte {offset}")
    }
}

//! The agent's two selector engines, which disagree.

use std::borrow::Cow;
use std::ops::Range;

use regex::RegexBuilder;
use serde_json::Value;

use crate::android::hierarchy::{class, resource_id, text};
use crate::phone::{View, Window};

/// In the order of their bits in the mask.
const FIELDS: [&str; 25] = [
    "text",
    "textContains",
    "textMatches",
    "textStartsWith",
    "className",
    "classNameMatches",
    "description",
    "descriptionContains",
    "descriptionMatches",
    "descriptionStartsWith",
    "checkable",
    "checked",
    "clickable",
    "longClickable",
    "scrollable",
    "enabled",
    "focusable",
    "focused",
    "selected",
    "packageName",
    "packageNameMatches",
    "resourceId",
    "resourceIdMatches",
    "index",
    "instance",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Engine {
    /// Looks in the active window, ancestors first; `Contains` and `StartsWith` ignore case.
    UiSelector,
    /// Looks in every window, descendants first.
    By,
}

/// A view and its window's package.
pub(super) type Found<'a> = (&'a View, &'a str);

struct Condition {
    attribute: &'static str,
    /// `Contains`, `Matches`, `StartsWith` or nothing.
    test: &'static str,
    value: Value,
}

#[derive(Default)]
pub(super) struct Selector {
    conditions: Vec<Condition>,
    instance: Option<usize>,
    /// Each link, and whether it is a sibling and not a child.
    chain: Vec<(bool, Selector)>,
}

/// A window's views in document order, each with its parent and the end of its descendants.
struct Flat<'a>(Vec<(&'a View, Option<usize>, usize)>, &'a str);

impl<'a> Flat<'a> {
    fn add(&mut self, view: &'a View, parent: Option<usize>) {
        let at = self.0.len();
        self.0.push((view, parent, 0));
        view.children.iter().for_each(|child| self.add(child, Some(at)));
        self.0[at].2 = self.0.len();
    }
}

impl Selector {
    /// A field counts only if its bit is set.
    pub fn parse(json: &Value) -> Option<Self> {
        let (mask, mut selector) =
            (json.as_object()?.get("mask").and_then(Value::as_u64).unwrap_or(0), Self::default());
        for (_, &name) in FIELDS.iter().enumerate().filter(|(bit, _)| mask >> bit & 1 == 1) {
            let test = ["Contains", "Matches", "StartsWith"]
                .into_iter()
                .find(|test| name.ends_with(test))
                .unwrap_or_default();
            match name {
                "instance" => selector.instance = Some(json[name].as_u64().unwrap_or(0) as usize),
                _ => selector.conditions.push(Condition {
                    attribute: &name[..name.len() - test.len()],
                    test,
                    value: json[name].clone(),
                }),
            }
        }
        let list = |name| json[name].as_array().into_iter().flatten();
        for (kind, link) in list("childOrSibling").zip(list("childOrSiblingSelector")) {
            selector.chain.push((kind == "sibling", Self::parse(link)?));
        }
        Some(selector)
    }

    fn has(&self, attribute: &str) -> bool {
        self.conditions.iter().any(|condition| condition.attribute == attribute)
    }

    /// Whether `By` can express it, if its `instance` is ignored.
    pub fn suits_by(&self) -> bool {
        self.chain.is_empty() && !self.has("index")
    }

    pub fn is_simple(&self) -> bool {
        self.suits_by() && self.instance.is_none()
    }

    /// Why `By` would throw.
    pub fn by_error(&self) -> Option<&'static str> {
        let twice = self.conditions.windows(2).any(|pair| pair[0].attribute == pair[1].attribute);
        match () {
            _ if self.conditions.is_empty() => Some("java.lang.NullPointerException"),
            _ if twice || self.has("checkable") && self.has("checked") => {
                Some("java.lang.IllegalStateException")
            }
            _ => None,
        }
    }

    /// As `UiSelector` prints itself.
    pub fn describe(&self) -> String {
        let parts = self.conditions.iter().map(|condition| {
            let value = condition.value.as_str().map_or_else(|| condition.value.to_string(), str::to_owned);
            let name = condition.attribute.replace("Name", "").replace("Id", "_id").to_uppercase();
            format!("{name}={value}")
        });
        format!("UiSelector[{}]", parts.collect::<Vec<_>>().join(", "))
    }

    pub fn accepts(&self, found: Found, engine: Engine, api: u32) -> bool {
        self.conditions.iter().all(|condition| condition.holds(found, engine, api))
    }

    pub fn find_by<'a>(&self, window: &'a Window, api: u32) -> Option<Found<'a>> {
        fn descend<'a>(view: &'a View, accepts: &dyn Fn(&View) -> bool) -> Option<&'a View> {
            view.children
                .iter()
                .find_map(|child| descend(child, accepts))
                .or_else(|| accepts(view).then_some(view))
        }
        let package = window.package.as_str();
        descend(&window.root, &|view| self.accepts((view, package), Engine::By, api))
            .map(|view| (view, package))
    }

    /// Every match of `UiSelector`: for a chain, those under the parent that has the most.
    pub fn find_all<'a>(&self, window: &'a Window, api: u32) -> Vec<Found<'a>> {
        let mut flat = Flat(Vec::new(), &window.package);
        flat.add(&window.root, None);
        let links: Vec<_> = self.chain.iter().map(|(sibling, link)| (*sibling, link)).collect();
        self.search(&flat, 0..flat.0.len(), &links, api)
            .into_iter()
            .map(|at| (flat.0[at].0, flat.1))
            .collect()
    }

    fn search(&self, flat: &Flat, range: Range<usize>, links: &[(bool, &Selector)], api: u32) -> Vec<usize> {
        let matches = range.filter(|at| self.accepts((flat.0[*at].0, flat.1), Engine::UiSelector, api));
        let matches = matches.skip(self.instance.unwrap_or(0));
        let Some(((sibling, link), rest)) = links.split_first() else {
            return matches.take(if self.instance.is_some() { 1 } else { usize::MAX }).collect();
        };
        // The nth result comes from the first parent that has an nth, even past this link's instance.
        let mut found = Vec::new();
        for parent in matches.filter_map(|at| if *sibling { flat.0[at].1 } else { Some(at) }) {
            let under = link.search(flat, parent + 1..flat.0[parent].2, rest, api);
            found.extend(under.into_iter().skip(found.len()));
        }
        found
    }
}

impl Condition {
    fn holds(&self, (view, package): Found, engine: Engine, api: u32) -> bool {
        let flag = |flag: bool| self.value.as_bool().unwrap_or(false) == flag;
        let actual: Cow<str> = match self.attribute {
            "text" => text(view, api),
            "className" => class(view).into(),
            "description" => view.desc.as_str().into(),
            "packageName" => package.into(),
            "resourceId" => resource_id(view, package),
            "checkable" => return flag(view.flags.checkable),
            "checked" => return flag(view.flags.checked),
            "clickable" => return flag(view.flags.clickable),
            "longClickable" => return flag(view.flags.long_clickable),
            "scrollable" => return flag(view.flags.scrollable),
            "enabled" => return flag(!view.flags.disabled),
            "focusable" => return flag(view.flags.focusable),
            "focused" => return flag(view.flags.focused),
            "selected" => return flag(view.flags.selected),
            _ => return self.value.as_u64().unwrap_or(0) == view.index as u64,
        };
        let (wanted, legacy) = (self.value.as_str().unwrap_or_default(), engine == Engine::UiSelector);
        let fold = |text: &str| if legacy { text.to_lowercase() } else { text.to_owned() };
        match self.test {
            _ if legacy && actual.is_empty() => false,
            "Contains" => fold(&actual).contains(&fold(wanted)),
            "StartsWith" => fold(&actual).starts_with(&fold(wanted)),
            "Matches" => {
                let regex =
                    RegexBuilder::new(&format!("^(?:{wanted})$")).dot_matches_new_line(legacy).build();
                regex.is_ok_and(|regex| regex.is_match(&actual))
            }
            _ if !legacy && self.attribute == "className" && wanted.starts_with('.') => {
                actual == format!("android.widget{wanted}")
            }
            _ => actual == wanted,
        }
    }
}

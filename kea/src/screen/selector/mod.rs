//! Selectors: descriptions of widgets, matched on the host.

mod evaluate;
mod pattern;
mod syntax;
#[cfg(test)]
mod tests;

use pattern::Pattern;
pub use syntax::ParseSelectorError;

use super::Flag;

/// A description of widgets, such as `id("title").text("Milk")`.
///
/// Each call narrows the matches so far, or moves from them to related widgets. A selector prints as the
/// Rust that builds it, and parses from that text.
#[derive(Clone, PartialEq, Eq, Hash)]
#[must_use]
pub struct Selector {
    parts: Vec<Part>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Part {
    Text(Field, Comparison, String),
    Matches(Field, Pattern),
    Flag(Flag, bool),
    Related(Relation, Selector),
    Or(Selector),
    Parent,
    Nth(usize),
    Last,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Field {
    Id,
    Text,
    Desc,
    Class,
    Hint,
    Shown,
    RawId,
    Package,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Comparison {
    Equals,
    Contains,
    StartsWith,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Relation {
    Child,
    Sibling,
    Containing,
    Left,
    Right,
    Up,
    Down,
}

/// Declares each test once, as a function that starts a selector and as a method that refines one.
macro_rules! widget_tests {
    ($($(#[$doc:meta])* $name:ident($arg:ident: $type:ty) => $part:expr;)*) => {
        impl Selector {$(
            $(#[$doc])*
            #[track_caller]
            pub fn $name(self, $arg: $type) -> Self {
                self.with($part)
            }
        )*}

        /// The functions that start a selector.
        pub mod start {
            use super::Selector;

            /// Any widget, as in `id("list").child(any_widget())`.
            pub fn any_widget() -> Selector {
                Selector { parts: Vec::new() }
            }

            $(
                $(#[$doc])*
                #[track_caller]
                pub fn $name($arg: $type) -> Selector {
                    any_widget().$name($arg)
                }
            )*
        }
    };
}

fn compare(field: Field, comparison: Comparison, value: impl AsRef<str>) -> Part {
    Part::Text(field, comparison, value.as_ref().to_owned())
}

#[track_caller]
fn matches(field: Field, pattern: impl AsRef<str>) -> Part {
    match Pattern::new(pattern.as_ref()) {
        Ok(pattern) => Part::Matches(field, pattern),
        Err(error) => panic!("this selector's pattern is not a regular expression: {error}"),
    }
}

widget_tests! {
    /// The id is this: bare (`save`) or full (`com.example:id/save`).
    id(id: impl AsRef<str>) => compare(Field::Id, Comparison::Equals, id);
    /// The full id contains this.
    id_contains(part: impl AsRef<str>) => compare(Field::Id, Comparison::Contains, part);
    /// The bare or the full id starts with this.
    id_starts_with(prefix: impl AsRef<str>) => compare(Field::Id, Comparison::StartsWith, prefix);
    /// The whole bare or full id matches this regular expression. Panics if it is not one.
    id_matches(pattern: impl AsRef<str>) => matches(Field::Id, pattern);
    /// The text is exactly this.
    text(text: impl AsRef<str>) => compare(Field::Text, Comparison::Equals, text);
    /// The text contains this, in any case.
    text_contains(part: impl AsRef<str>) => compare(Field::Text, Comparison::Contains, part);
    /// The text starts with this, in any case.
    text_starts_with(prefix: impl AsRef<str>) => compare(Field::Text, Comparison::StartsWith, prefix);
    /// The whole text matches this regular expression. Panics if it is not one.
    text_matches(pattern: impl AsRef<str>) => matches(Field::Text, pattern);
    /// The accessibility description is exactly this.
    desc(desc: impl AsRef<str>) => compare(Field::Desc, Comparison::Equals, desc);
    /// The description contains this, in any case.
    desc_contains(part: impl AsRef<str>) => compare(Field::Desc, Comparison::Contains, part);
    /// The description starts with this, in any case.
    desc_starts_with(prefix: impl AsRef<str>) => compare(Field::Desc, Comparison::StartsWith, prefix);
    /// The whole description matches this regular expression. Panics if it is not one.
    desc_matches(pattern: impl AsRef<str>) => matches(Field::Desc, pattern);
    /// The class is this: short (`Button`) or full (`android.widget.Button`).
    class(class: impl AsRef<str>) => compare(Field::Class, Comparison::Equals, class);
    /// The full class contains this.
    class_contains(part: impl AsRef<str>) => compare(Field::Class, Comparison::Contains, part);
    /// The short or the full class starts with this.
    class_starts_with(prefix: impl AsRef<str>) => compare(Field::Class, Comparison::StartsWith, prefix);
    /// The whole short or full class matches this regular expression. Panics if it is not one.
    class_matches(pattern: impl AsRef<str>) => matches(Field::Class, pattern);
    /// The field's placeholder is exactly this.
    hint(hint: impl AsRef<str>) => compare(Field::Hint, Comparison::Equals, hint);
    /// The text is exactly this, or the widget is an empty field with this placeholder.
    shown(text: impl AsRef<str>) => compare(Field::Shown, Comparison::Equals, text);
    /// The text, or an empty field's placeholder, contains this, in any case.
    shown_contains(part: impl AsRef<str>) => compare(Field::Shown, Comparison::Contains, part);
    /// The text, or an empty field's placeholder, starts with this, in any case.
    shown_starts_with(prefix: impl AsRef<str>) => compare(Field::Shown, Comparison::StartsWith, prefix);
    /// The whole text, or an empty field's placeholder, matches this regular expression. Panics if it is not one.
    shown_matches(pattern: impl AsRef<str>) => matches(Field::Shown, pattern);
    /// The id is this as the platform gives it: a web page's `content`, and not `android:id/content`.
    raw_id(id: impl AsRef<str>) => compare(Field::RawId, Comparison::Equals, id);
    /// This package or bundle shows the widget.
    package(package: impl AsRef<str>) => compare(Field::Package, Comparison::Equals, package);
    /// It is, or is not, a switch, check box or the like.
    checkable(wanted: bool) => Part::Flag(Flag::Checkable, wanted);
    /// It is, or is not, checked.
    checked(wanted: bool) => Part::Flag(Flag::Checked, wanted);
    /// It does, or does not, take clicks itself.
    clickable(wanted: bool) => Part::Flag(Flag::Clickable, wanted);
    /// It does, or does not, take long clicks itself.
    long_clickable(wanted: bool) => Part::Flag(Flag::LongClickable, wanted);
    /// It can, or cannot, scroll now.
    scrollable(wanted: bool) => Part::Flag(Flag::Scrollable, wanted);
    /// It is, or is not, enabled.
    enabled(wanted: bool) => Part::Flag(Flag::Enabled, wanted);
    /// It can, or cannot, take the input focus.
    focusable(wanted: bool) => Part::Flag(Flag::Focusable, wanted);
    /// It has, or has not, the input focus.
    focused(wanted: bool) => Part::Flag(Flag::Focused, wanted);
    /// It is, or is not, selected.
    selected(wanted: bool) => Part::Flag(Flag::Selected, wanted);
    /// It is, or is not, a text field.
    editable(wanted: bool) => Part::Flag(Flag::Editable, wanted);
    /// It is, or is not, a password field.
    password(wanted: bool) => Part::Flag(Flag::Password, wanted);
}

impl Selector {
    /// Descendants, at any depth, that match `inner`.
    pub fn child(self, inner: impl Into<Selector>) -> Self {
        self.with(Part::Related(Relation::Child, inner.into()))
    }

    /// Other widgets under the same parent, at any depth, that match `inner`.
    pub fn sibling(self, inner: impl Into<Selector>) -> Self {
        self.with(Part::Related(Relation::Sibling, inner.into()))
    }

    /// Keeps the matches that have a descendant matching `inner`: a row, by its title.
    pub fn containing(self, inner: impl Into<Selector>) -> Self {
        self.with(Part::Related(Relation::Containing, inner.into()))
    }

    /// The nearest match of `other` to the left that shares some height.
    pub fn left(self, other: impl Into<Selector>) -> Self {
        self.with(Part::Related(Relation::Left, other.into()))
    }

    /// The nearest match of `other` to the right that shares some height.
    pub fn right(self, other: impl Into<Selector>) -> Self {
        self.with(Part::Related(Relation::Right, other.into()))
    }

    /// The nearest match of `other` above that shares some width.
    pub fn up(self, other: impl Into<Selector>) -> Self {
        self.with(Part::Related(Relation::Up, other.into()))
    }

    /// The nearest match of `other` below that shares some width.
    pub fn down(self, other: impl Into<Selector>) -> Self {
        self.with(Part::Related(Relation::Down, other.into()))
    }

    /// The matches so far and those of `other`, in document order.
    pub fn or(self, other: impl Into<Selector>) -> Self {
        self.with(Part::Or(other.into()))
    }

    /// The direct parent of each match.
    pub fn parent(self) -> Self {
        self.with(Part::Parent)
    }

    /// One of the matches so far, counted from 0 in document order.
    pub fn nth(self, index: usize) -> Self {
        self.with(Part::Nth(index))
    }

    /// The last of the matches so far.
    pub fn last(self) -> Self {
        self.with(Part::Last)
    }

    fn with(mut self, part: Part) -> Self {
        self.parts.push(part);
        self
    }

    /// The words by which a person would find it, if words are what tell it apart.
    pub(crate) fn label(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [.., Part::Text(Field::Text | Field::Shown | Field::Desc, Comparison::Equals, words)] => {
                Some(words)
            }
            [_, .., Part::Related(Relation::Containing, inner)] => inner.label(),
            [Part::Text(_, Comparison::Equals, words), Part::Or(other)] => {
                other.label().filter(|it| it == words)
            }
            _ => None,
        }
    }

    /// Such as `"Milk", checked,` or `the widget with the id "list"`, to begin a sentence.
    pub(crate) fn in_words(&self) -> String {
        let (mut name, mut flags) = ("a widget".to_owned(), String::new());
        let mut has_label = false;
        for part in &self.parts {
            match part {
                Part::Text(Field::Id | Field::RawId, Comparison::Equals, _) if has_label => {}
                Part::Text(Field::Id | Field::RawId, Comparison::Equals, id) => {
                    name = format!("the widget with the id {id:?}");
                }
                Part::Text(Field::Text | Field::Shown | Field::Desc | Field::Hint, how, label) => {
                    has_label = true;
                    name = match how {
                        Comparison::Equals => format!("{label:?}"),
                        Comparison::Contains => format!("a text with {label:?} in it"),
                        Comparison::StartsWith => format!("a text that starts with {label:?}"),
                    };
                }
                Part::Flag(flag, wanted) => {
                    flags += &format!(", {}{flag:?}", if *wanted { "" } else { "not " }).to_lowercase();
                }
                Part::Related(_, inner) => (name, flags, has_label) = (inner.in_words(), String::new(), true),
                _ => return format!("the widget {self}"),
            }
        }
        if flags.is_empty() { name } else { format!("{name}{flags},") }
    }

    /// The id, the text and the description that it asks for, if it asks for nothing else.
    pub(crate) fn as_plain_words(&self) -> Option<[&str; 3]> {
        self.parts.iter().try_fold([""; 3], |mut words, part| {
            let Part::Text(field, Comparison::Equals, value) = part else { return None };
            words[[Field::Id, Field::Text, Field::Desc].iter().position(|it| it == field)?] = value;
            Some(words)
        })
    }

    pub(crate) fn counts_positions(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Nth(_) | Part::Last))
    }

    /// The ids, texts and descriptions that it asks for, inner selectors included.
    pub(crate) fn literals(&self) -> Vec<&str> {
        let literals = self.parts.iter().flat_map(|part| match part {
            Part::Text(
                Field::Id | Field::RawId | Field::Text | Field::Desc | Field::Hint | Field::Shown,
                _,
                value,
            ) => vec![value.as_str()],
            Part::Related(_, inner) | Part::Or(inner) => inner.literals(),
            _ => Vec::new(),
        });
        literals.collect()
    }

    /// The same selector with each text, description and hint passed through `change`.
    pub(crate) fn map_texts(&self, change: &dyn Fn(&str) -> String) -> Self {
        let parts = self.parts.iter().map(|part| match part {
            Part::Text(field @ (Field::Text | Field::Desc | Field::Hint | Field::Shown), how, value) => {
                Part::Text(*field, *how, change(value))
            }
            Part::Related(relation, inner) => Part::Related(*relation, inner.map_texts(change)),
            Part::Or(other) => Part::Or(other.map_texts(change)),
            other => other.clone(),
        });
        Self { parts: parts.collect() }
    }
}

impl From<&Selector> for Selector {
    fn from(selector: &Selector) -> Self {
        selector.clone()
    }
}

//! A widget as one person would point it out to another.

use super::Node;
use super::outline::Censor;
use super::place::is_list;

const LONGEST_CAPTION: usize = 60;
/// A container with more inside it is not a row or a button.
const LARGEST_ROW: usize = 24;
/// The first whose key is in the name of the class wins.
const NOUNS: [(&str, &str); 7] = [
    ("Switch", "switch"),
    ("Toggle", "switch"),
    ("CheckBox", "check box"),
    ("Radio", "radio button"),
    ("Spinner", "drop-down list"),
    ("Button", "button"),
    ("Image", "icon"),
];

impl Node {
    /// Such as `"Download" in the row "Deep Field #1"`. Each text passes through `censor` before it is cut short.
    pub(crate) fn in_words(&self, censor: Censor) -> String {
        let quoted = |text: &str| {
            let text = censor(text);
            let first_line = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
            let cut: String = first_line.chars().take(LONGEST_CAPTION).collect();
            format!("{:?}", if cut.len() < text.len() { cut + "…" } else { cut })
        };
        let (caption, id) = (self.caption(), self.widget().bare_id().replace('_', " "));
        let name = match &caption {
            Some(caption) if self.is_editable() => format!("the field {}", quoted(caption)),
            Some(caption) => quoted(caption),
            None if id.is_empty() || self.noun() == "list" => format!("the {}", self.noun()),
            None => format!("the {} {}", quoted(&id), self.noun()),
        };
        let (before, after) = self.lookalikes(caption.as_deref());
        let rivals = [before.as_slice(), &after].concat();
        if rivals.is_empty() && (caption.is_some() || self.noun() == "list") {
            return name;
        }
        if self.is_editable() && self.others_in_window().all(|other| !other.is_editable()) {
            return "the text field".to_owned();
        }
        let whereabouts = self.whereabouts();
        match self.row_label(&rivals) {
            Some(label) if self.is_editable() && caption.is_none() => format!("the field {}", quoted(&label)),
            Some(label)
                if self.ancestors().any(|it| is_list(&it))
                    || rivals.iter().any(|it| self.is_in_like_row(it)) =>
            {
                format!("{name} in the row {}", quoted(&label))
            }
            // Outside a list, a number is a count or a time, which the reader's screen may not have.
            Some(label) if !label.contains(char::is_numeric) => format!("{name} beside {}", quoted(&label)),
            _ if rivals.iter().all(|rival| rival.whereabouts() != whereabouts) => {
                format!("{name} {whereabouts}")
            }
            _ => format!("{name} (number {} of {})", before.len() + 1, rivals.len() + 1),
        }
    }

    fn own_words(&self) -> Option<String> {
        // A field's text is what was typed, and a bare switch's is its state.
        let is_state =
            self.is_checkable() && ["on", "off"].iter().any(|it| self.text().eq_ignore_ascii_case(it));
        let text = if self.is_editable() || is_state { self.hint() } else { self.text() };
        [text, self.desc()].into_iter().find(|it| !it.trim().is_empty()).map(str::to_owned)
    }

    fn caption(&self) -> Option<String> {
        let is_row = self.subtree().len() <= LARGEST_ROW && !is_list(self);
        let inner = || self.descendants().filter(|_| is_row);
        (self.own_words())
            .or_else(|| inner().filter(|it| !it.text().is_empty()).find_map(|it| it.own_words()))
            .or_else(|| inner().find_map(|it| it.own_words()))
    }

    fn noun(&self) -> &'static str {
        let by_class = NOUNS.iter().find(|(key, _)| self.widget().short_class().contains(key));
        match by_class {
            _ if self.is_editable() => "field",
            _ if self.is_slider() => "slider",
            Some((_, noun)) => noun,
            None if is_list(self) => "list",
            None if self.is_checkable() => "switch",
            None if self.is_clickable() => "button",
            None => "area",
        }
    }

    /// The widgets of its window that would get the same name: those before it, and those after.
    fn lookalikes(&self, caption: Option<&str>) -> (Vec<Node>, Vec<Node>) {
        let is_alike = |other: &Node| match caption {
            Some(caption) => {
                [other.text(), other.desc(), other.hint()].contains(&caption)
                    && other.is_editable() == self.is_editable()
            }
            None => {
                (other.id(), other.class(), other.is_clickable())
                    == (self.id(), self.class(), self.is_clickable())
                    && other.caption().is_none()
            }
        };
        // A list's title and preview often say the same, and a tap on either does the same.
        let receiver = self.receiver();
        let is_apart = |other: &Node| receiver.is_none() || other.receiver() != receiver;
        let others = self.others_in_window().filter(|other| is_alike(other) && is_apart(other));
        others.partition(|other| other.position() < self.position())
    }

    fn others_in_window(&self) -> impl Iterator<Item = Node> + '_ {
        let all = self.window().nodes.clone().map(|position| self.screen().node(position));
        all.filter(|other| !self.is_nested_with(other))
    }

    fn is_nested_with(&self, other: &Node) -> bool {
        self.subtree().contains(&other.position()) || other.subtree().contains(&self.position())
    }

    /// Whether their containers are alike, up to the one that holds both. A short list in Compose is known only by that.
    fn is_in_like_row(&self, other: &Node) -> bool {
        let mut apart = self.ancestors().zip(other.ancestors()).take_while(|(own, others)| own != others);
        self.depth() == other.depth() && apart.all(|(a, b)| (a.id(), a.class()) == (b.id(), b.class()))
    }

    /// What the smallest row around it says, if that row holds none of its `rivals`.
    fn row_label(&self, rivals: &[Node]) -> Option<String> {
        let is_own_row = |row: &Node| {
            row.subtree().len() <= LARGEST_ROW
                && !is_list(row)
                && row.bounds().height() * 3 <= self.screen().bounds().height()
                && rivals.iter().all(|rival| !row.subtree().contains(&rival.position()))
        };
        let labels = self.ancestors().take_while(is_own_row).flat_map(|row| {
            let labels = row.descendants().filter(|it| !it.text().is_empty() && !it.is_editable());
            // Another button of the row says what can be done, and not which row it is.
            let is_button = |label: &Node| label.receiver().is_some_and(|it| !it.is_nested_with(self));
            labels.filter(|it| !self.is_nested_with(it)).map(|it| (is_button(&it), it)).collect::<Vec<_>>()
        });
        labels.min_by_key(|(is_button, _)| *is_button)?.1.own_words()
    }

    fn whereabouts(&self) -> String {
        let (centre, display) = (self.bounds().center(), self.screen().bounds());
        let third = |at: i32, length: i32| (at * 3 / length.max(1)).clamp(0, 2) as usize;
        let down = ["top", "middle", "bottom"][third(centre.y, display.height())];
        let across = [" left", "", " right"][third(centre.x, display.width())];
        if (down, across) == ("middle", "") {
            "in the middle".to_owned()
        } else {
            format!("at the {down}{across}")
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::screen::sketch::sketch;

    #[test]
    fn a_name_is_no_longer_than_it_needs_to_be() {
        let screen = sketch(
            "Frame\n  Row clickable\n    Text 'Tea'\n    Text 'Tea'\n  Field #edit editable\n  Text 'a|b'",
        );
        let screen = screen.with_widgets(|widget| widget.text = widget.text.replace('|', "\n"));
        let words = [3, 4, 5].map(|position| screen.node(position).in_words(str::to_owned));
        assert_eq!(words, [r#""Tea""#, "the text field", r#""a…""#]);
    }

    #[test]
    fn a_row_is_known_by_its_title_even_where_no_list_shows() {
        let row = |title: &str| {
            format!(
                "\n  View\n    View\n      Button 'Play' clickable\n      Icon @Download clickable\n    Text '{title}'"
            )
        };
        let screen =
            sketch(&format!("Frame [0,0][1000,2000]{}{}", row("Deep_Field_#1"), row("Deep_Field_#2")));
        assert_eq!(screen.node(4).in_words(str::to_owned), r#""Download" in the row "Deep Field #1""#);
    }

    #[test]
    fn a_widget_is_named_by_what_it_says_and_then_by_what_is_around_it() {
        let row = |title: &str| {
            format!(
                "\n    View clickable\n      Text '{title}'\n      View clickable @Download\n      Switch checkable"
            )
        };
        let screen = sketch(&format!(
            "Frame [0,0][1000,2000]\n  List scrollable{}{}\n  ImageButton #new_note clickable [900,1900][1000,2000]\n  \
             Field editable 'typed'\n  Field editable",
            row("Deep_Field_#1"),
            row("Orbit")
        ));
        let words = [1, 2, 4, 9, 10, 12].map(|position| screen.node(position).in_words(str::to_owned));
        assert_eq!(
            words,
            [
                "the list",
                r#""Deep Field #1""#,
                r#""Download" in the row "Deep Field #1""#,
                r#"the switch in the row "Orbit""#,
                r#"the "new note" button at the bottom right"#,
                "the field (number 2 of 2)",
            ]
        );
    }
}

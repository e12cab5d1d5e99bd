//! A widget as a person names it: by a selector, or by the words that it shows.

use crate::app::describe_missing;
use crate::screen::start::{desc, editable, shown, text};
use crate::screen::{Node, Screen, Selector, WindowKind};

#[derive(Clone, Debug, PartialEq)]
pub enum Named {
    Selector(Selector),
    Label(String),
}

impl Named {
    /// For a label, one that does not depend on any screen.
    pub fn selector(&self) -> Selector {
        match self {
            Self::Selector(selector) => selector.clone(),
            Self::Label(label) => shown(label).or(desc(label)),
        }
    }

    pub fn matches(&self, screen: &Screen) -> Vec<Node> {
        match self {
            Self::Selector(selector) => screen.all(selector),
            Self::Label(label) => saying(label, screen),
        }
    }

    /// A selector that asks for the label itself, and not for the widget that happens to show it now.
    pub fn as_words(&self, screen: &Screen) -> Selector {
        let Self::Label(label) = self else { return self.selector() };
        match saying(label, screen).first() {
            Some(node) if is_like(node.text(), label) => text(node.text()),
            Some(node) if is_like(node.desc(), label) => desc(node.desc()),
            Some(node) => node.selector(),
            None => text(label),
        }
    }

    pub fn describe_missing(&self, screen: &Screen) -> String {
        let selector = self.selector();
        let why = describe_missing(&selector, screen);
        match self {
            Self::Selector(_) => why,
            Self::Label(label) => why.replacen(&selector.to_string(), &format!("{label:?}"), 1),
        }
    }
}

/// The widget to touch. A dialog's title often says the same as its button.
pub fn to_touch(label: &str, screen: &Screen) -> Option<Node> {
    saying(label, screen).into_iter().min_by_key(|node| (node.exposed().is_none(), node.receiver().is_none()))
}

/// The field that has this label in it, beside it or above it.
pub fn field(label: &str, screen: &Screen) -> Option<Node> {
    let labels = saying(label, screen);
    let next_to = |label: &Node| {
        let label = label.selector();
        screen.find(label.clone().right(editable(true))).or_else(|| screen.find(label.down(editable(true))))
    };
    labels.iter().find_map(Node::field).or_else(|| labels.iter().find_map(next_to))
}

/// Those that say exactly this, or else in any case, since buttons are often drawn in capitals. A keyboard has keys
/// such as Delete and Search, so it counts only where nothing else says so.
fn saying(label: &str, screen: &Screen) -> Vec<Node> {
    let among = |is_wanted: fn(WindowKind) -> bool| {
        let with = |fits: &dyn Fn(&str) -> bool| -> Vec<Node> {
            let nodes = screen.nodes().filter(|node| is_wanted(node.window().kind));
            nodes.filter(|node| [node.text(), node.desc(), node.hint()].into_iter().any(fits)).collect()
        };
        let exact = with(&|words| !words.is_empty() && words == screen.as_dumped(label));
        if exact.is_empty() { with(&|words| is_like(words, label)) } else { exact }
    };
    let own = among(|kind| !kind.is_overlay());
    if own.is_empty() { among(|kind| kind == WindowKind::Keyboard) } else { own }
}

fn is_like(words: &str, label: &str) -> bool {
    !words.is_empty() && words.trim().to_lowercase() == label.trim().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::sketch::sketch;

    #[test]
    fn a_key_of_the_keyboard_does_not_stand_for_the_apps_button() {
        let screen = sketch(
            "Frame [0,0][1000,2000]
               Button #capitals 'DELETE' clickable [0,0][200,100]
               Button #covered 'Search' clickable [0,1900][200,2000]
             Keyboard [0,1200][1000,2000]
               Key #key @Delete clickable [0,1200][100,1300]
               Key #key @Search clickable [100,1200][200,1300]
               Key #key @Shift clickable [200,1200][300,1300]",
        );
        let touched = ["Delete", "Search", "Shift"].map(|it| to_touch(it, &screen).unwrap().id().to_owned());
        assert_eq!(touched, ["capitals", "covered", "key"]);
    }

    #[test]
    fn a_label_finds_the_widget_that_a_person_means() {
        let screen = sketch(
            "Frame [0,0][1000,2000]
               Text #title 'Delete' [0,0][500,100]
               Text 'Name' [0,100][200,200]
               Field #name editable [200,100][900,200]
               Field #inside editable [0,300][900,400]
                 Text 'Note' [0,300][200,400]
               Button #yes 'Delete' clickable [0,500][200,600]
               Button #no 'CANCEL' clickable [200,500][400,600]",
        );
        let id_of = |node: Option<Node>| node.map(|it| it.id().to_owned()).unwrap_or_default();
        assert_eq!(["Delete", "cancel", "OK"].map(|it| id_of(to_touch(it, &screen))), ["yes", "no", ""]);
        assert_eq!(["Name", "note", "Cancel"].map(|it| id_of(field(it, &screen))), ["name", "inside", ""]);
        assert_eq!(Named::Label("cancel".to_owned()).as_words(&screen), text("CANCEL"));
    }
}

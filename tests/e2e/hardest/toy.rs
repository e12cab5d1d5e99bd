//! An app small enough to write inside a test: some items, a page's name, and two functions.

use kea_sim::{Effects, Event, Manifest, Page, Widget};

#[derive(Clone, Default)]
pub struct Item {
    pub name: String,
    pub extra: String,
    pub marked: bool,
}

#[derive(Clone, Default)]
pub struct State {
    /// Turns on the one mistake that the test's property is there to catch.
    pub faulty: bool,
    /// Empty on the first page, to which Back returns.
    pub page: &'static str,
    pub items: Vec<Item>,
    pub others: Vec<Item>,
    pub chosen: usize,
    /// The text of the field on show.
    pub entry: String,
    pub password: Option<String>,
}

impl State {
    pub fn add(&mut self, name: &str, extra: &str) {
        self.items.push(Item { name: name.into(), extra: extra.into(), marked: false });
    }

    /// A list with a row for each item, keyed by its position.
    pub fn list(&self, row: impl Fn(&Item) -> Widget) -> Widget {
        Widget::list(self.items.iter().enumerate().map(|(at, item)| row(item).id("row").key(at))).id("list")
    }
}

#[derive(Clone)]
pub struct Toy {
    pub state: State,
    view: fn(&State) -> Vec<Widget>,
    react: fn(&mut State, Event, &mut Effects),
}

impl Toy {
    pub fn new(
        items: &[(&str, &str)],
        view: fn(&State) -> Vec<Widget>,
        react: fn(&mut State, Event, &mut Effects),
    ) -> Self {
        let mut state = State::default();
        items.iter().for_each(|(name, extra)| state.add(name, extra));
        Self { state, view, react }
    }
}

impl kea_sim::App for Toy {
    fn manifest(&self) -> Manifest {
        Manifest::new("org.example.toy", "Toy").permission("android.permission.WRITE_EXTERNAL_STORAGE")
    }

    fn view(&self) -> Page {
        Page::new(format!(".Page{}", self.state.page), Widget::column((self.view)(&self.state)))
            .portrait_only()
    }

    fn handle(&mut self, event: Event, effects: &mut Effects) {
        match event {
            Event::Launch | Event::Back => self.state.page = "",
            Event::Text { text, .. } => self.state.entry = text.into(),
            _ => {}
        }
        (self.react)(&mut self.state, event, effects);
    }
}

/// A text, or nothing in place of an empty one.
pub fn optional(id: &str, text: &str) -> Option<Widget> {
    (!text.is_empty()).then(|| Widget::caption(text).id(id))
}

pub fn button(id: &str) -> Widget {
    Widget::button(id).id(id)
}

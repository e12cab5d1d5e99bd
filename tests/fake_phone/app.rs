//! A small notes app, whose bugs and delays are chosen by each test.

/// Times are in milliseconds, and 0 turns a quirk off.
#[derive(Clone, Copy, Default)]
pub struct Quirks {
    pub rows_after: u64,
    pub results_after: u64,
    pub badge_after: u64,
    /// How long Undo shows after a deletion.
    pub undo_for: u64,
    /// How long Save slides after typing.
    pub slides_for: u64,
    pub keeps_only_first_note: bool,
    pub never_deletes: bool,
    pub is_locked_upright: bool,
    /// What the Nth tap on Save of the run does in place of saving. With 0, every tap does.
    pub on_save: Option<(u32, Mishap)>,
    pub suggests_while_typing: bool,
    pub has_alert_at_launch: bool,
    pub freezes_after_inputs: u32,
    /// This input of the run takes 2 s to land, and holds up those behind it.
    pub stalls_at_input: u32,
    pub hides_freezes: bool,
    /// Add becomes a button that buys while the first screenshot is taken.
    pub starts_selling: bool,
    pub has_pixels: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mishap {
    Closes,
    LosesText,
    /// A system dialog takes the tap, and goes after 2 s.
    Dialog,
    /// The process ends, with nothing in the log.
    Dies,
    /// The system shows its dialog, with nothing in the log.
    Hangs,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    List,
    Editor,
    Note(usize),
}

#[derive(Clone, Copy)]
pub enum Later {
    Rows,
    Results,
    Badge,
    UndoGoes,
    Slide,
}

/// A line of the screen. A `title` is a row of the list.
pub struct Line {
    pub id: &'static str,
    pub text: String,
    pub left: i32,
}

pub struct Notes {
    quirks: Quirks,
    pub is_selling: bool,
    pub notes: Vec<String>,
    page: Page,
    shows_rows: bool,
    draft: String,
    query: String,
    results: String,
    badge: usize,
    deleted: Option<String>,
    slide: i32,
    pub timers: Vec<(u64, Later)>,
}

impl Notes {
    pub fn start(quirks: Quirks, notes: Vec<String>) -> Self {
        let [draft, query, results] = Default::default();
        let mut app = Self {
            quirks,
            is_selling: false,
            badge: notes.len(),
            notes,
            page: Page::List,
            shows_rows: false,
            draft,
            query,
            results,
            deleted: None,
            slide: 0,
            timers: Vec::new(),
        };
        app.open_list();
        app
    }

    pub fn lines(&self) -> Vec<Line> {
        let line = |id, text: &str| Line { id, text: text.to_owned(), left: 0 };
        match self.page {
            Page::Editor => {
                vec![line("body", &self.draft), Line { left: self.slide, ..line("save", "Save") }]
            }
            Page::Note(position) => vec![line("heading", &self.notes[position]), line("delete", "Delete")],
            Page::List => {
                let mut lines = vec![
                    line("add", if self.is_selling { "Buy now, Ada" } else { "Add" }),
                    line("query", &self.query),
                    line("results", &self.results),
                    line("badge", &format!("{} notes", self.badge)),
                ];
                lines.extend(self.deleted.iter().map(|_| line("undo", "Undo")));
                if self.shows_rows {
                    lines.extend(self.notes.iter().map(|note| line("title", note)));
                }
                lines
            }
        }
    }

    pub fn tap(&mut self, line: &Line) {
        match (line.id, self.page) {
            ("add", _) => {
                self.page = Page::Editor;
                self.draft.clear();
            }
            ("title", _) => {
                self.page = Page::Note(self.notes.iter().position(|it| *it == line.text).unwrap())
            }
            ("save", _) => {
                if !self.quirks.keeps_only_first_note || self.notes.len() < 2 {
                    self.notes.insert(0, self.draft.clone());
                }
                self.open_list();
            }
            ("delete", Page::Note(position)) => {
                if !self.quirks.never_deletes {
                    self.deleted = Some(self.notes.remove(position));
                    self.after(self.quirks.undo_for, Later::UndoGoes);
                }
                self.open_list();
            }
            ("undo", _) => {
                self.notes.splice(..0, self.deleted.take());
                self.timers.retain(|(_, later)| !matches!(later, Later::UndoGoes));
                self.after(self.quirks.badge_after, Later::Badge);
            }
            _ => {}
        }
    }

    pub fn set_text(&mut self, id: &str, text: &str) {
        if id == "query" {
            text.clone_into(&mut self.query);
            return self.after(self.quirks.results_after, Later::Results);
        }
        text.clone_into(&mut self.draft);
        for frame in 0..self.quirks.slides_for / 20 {
            self.slide += 20;
            self.after((frame + 1) * 20, Later::Slide);
        }
    }

    /// Returns whether the app stays in front.
    pub fn back(&mut self) -> bool {
        let stays = self.page != Page::List;
        self.open_list();
        stays
    }

    pub fn happen(&mut self, later: Later) {
        match later {
            Later::Rows => self.shows_rows = true,
            Later::Results => self.results = format!("about {}", self.query),
            Later::Badge => self.badge = self.notes.len(),
            Later::UndoGoes => self.deleted = None,
            Later::Slide => self.slide -= 20,
        }
    }

    fn open_list(&mut self) {
        self.page = Page::List;
        self.shows_rows = false;
        self.timers.retain(|(_, later)| !matches!(later, Later::Rows | Later::Badge));
        self.after(self.quirks.rows_after, Later::Rows);
        self.after(self.quirks.badge_after, Later::Badge);
    }

    fn after(&mut self, ms: u64, later: Later) {
        if ms == 0 { self.happen(later) } else { self.timers.push((ms, later)) }
    }
}

//! What the notes app shows.

use super::store::{Note, Shelf};
use super::{Bug, Notes, Overlay, REMINDERS, SORT_ORDERS, Screen};
use crate::apps::parts::{
    child_bar, choices, counted, list_or, menu, message, overflow, preference, tabs, titles, up,
};
use crate::{Page, Widget};

const LONGEST_PREVIEW: usize = 36;
const TABS: [(&str, &str); 2] = [("nav_notes", "Notes"), ("nav_tags", "Tags")];
const WELCOME: [(&str, &str); 3] = [
    ("Welcome to Notes", "Write things down before you forget them."),
    ("Stay organised", "Put a # before any word to make it a tag."),
    ("Keep it private", "Lock a note with a password."),
];
const LIBRARIES: [&str; 4] = ["AndroidX", "Kotlin", "Material Components", "OkHttp"];

fn count(count: usize, noun: &str) -> Widget {
    Widget::caption(counted(count, noun)).id("count")
}

impl Notes {
    pub(super) fn page(&self) -> Page {
        let page = match self.screen() {
            Screen::Welcome(step) => welcome(*step),
            Screen::List => self.list(),
            Screen::Tags => self.tag_list(),
            Screen::Tagged(tag) => {
                let mut notes = self.store.on(Shelf::Notes);
                notes.retain(|note| note.tags().contains(tag.as_str()));
                self.shelf(".TagActivity", tag, "tagged_list", &notes, None)
            }
            Screen::Editor => self.editor(),
            Screen::Search => self.search(),
            Screen::Archive => self.shelf(
                ".ArchiveActivity",
                "Archive",
                "archive_list",
                &self.store.on(Shelf::Archive),
                None,
            ),
            Screen::Trash => {
                let shown =
                    |note: &&Note| note.shelf == Shelf::Trash || self.session.restored.contains(&note.id);
                let notes: Vec<_> = self.store.notes.iter().filter(shown).collect();
                let empty = Widget::icon("Empty trash").id("empty_trash").enabled(!notes.is_empty());
                self.shelf(".TrashActivity", "Trash", "trash_list", &notes, Some(empty))
            }
            Screen::Settings => self.settings(),
            Screen::Backup => self.backup_page(),
            Screen::About => about(),
            Screen::Licences => {
                let rows = LIBRARIES.map(|library| Widget::text(format!("{library}: Apache 2.0")));
                Page::new(
                    ".LicencesActivity",
                    Widget::column([child_bar("Licences", None), Widget::web(rows)]),
                )
            }
        };
        match &self.session.overlay {
            Some(overlay) => self.overlaid(page, overlay),
            None => page,
        }
    }

    fn rows(&self, notes: &[&Note]) -> Vec<Widget> {
        notes.iter().map(|note| self.row(note)).collect()
    }

    fn row(&self, note: &Note) -> Widget {
        let large = self.preferences.large_cards;
        let hidden = note.locked && !(large && self.bugs.has(Bug::CardsShowLockedText));
        let words = note.body.split_whitespace().flat_map(|word| word.chars().chain([' ']));
        let preview: String = words.take(LONGEST_PREVIEW * if large { 2 } else { 1 }).collect();
        let preview =
            (!hidden && !preview.is_empty()).then(|| Widget::caption(preview.trim_end()).id("preview"));
        let words = Widget::column([Widget::text(&note.title).id("title")])
            .child(preview)
            .child(note.reminder.map(|when| Widget::caption(when).id("reminder_time")));
        Widget::row([words.grow()])
            .child(note.pinned.then(|| Widget::image("Pinned").id("pin_icon")))
            .child(note.locked.then(|| Widget::image("Locked").id("lock_icon")))
            .id(if large { "card" } else { "row" })
            .tag("note")
            .key(note.id)
            .clickable()
            .long_clickable()
            .swipeable()
    }

    fn list(&self) -> Page {
        let notes = self.listed(self.preferences.sort);
        let bar = Widget::toolbar([
            titles("Notes", count(notes.len(), "note")),
            Widget::icon("Search").id("search"),
            Widget::icon("Sort").id("sort"),
            overflow(),
        ]);
        let list = list_or("list", self.rows(&notes), "Nothing here yet");
        Page::new(".MainActivity", Widget::column([bar.id("toolbar"), tabs(&TABS, "nav_notes"), list]))
            .floating(Widget::icon("New note").id("add"))
    }

    fn tag_list(&self) -> Page {
        let with_trash = self.bugs.has(Bug::TagCountsTrash);
        let counts =
            self.store.tags(if with_trash { &[Shelf::Notes, Shelf::Trash] } else { &[Shelf::Notes] });
        let row = |(position, tag): (usize, &str)| {
            let notes = Widget::caption(counted(counts[tag], "note")).id("tag_count");
            let row = Widget::row([Widget::text(tag).id("tag_name").grow(), notes]);
            row.id("tag_row").key(position).clickable().long_clickable()
        };
        let rows: Vec<_> = self.tags().into_iter().enumerate().map(row).collect();
        let bar = Widget::toolbar([titles("Tags", count(rows.len(), "tag")), overflow()]).id("toolbar");
        let list = list_or("tag_list", rows, "No tags yet");
        Page::new(".MainActivity", Widget::column([bar, tabs(&TABS, "nav_tags"), list]))
    }

    fn shelf(&self, activity: &str, title: &str, id: &str, notes: &[&Note], action: Option<Widget>) -> Page {
        let bar = child_bar(title, count(notes.len(), "note")).child(action);
        Page::new(activity, Widget::column([bar, list_or(id, self.rows(notes), "Nothing here")]))
    }

    fn search(&self) -> Page {
        let query = &self.session.query;
        let field = Widget::field(query).id("query").hint("Search your notes").autofocus().grow();
        let clear = (!query.is_empty()).then(|| Widget::icon("Clear query").id("search_close_btn"));
        let empty = if query.trim().is_empty() { "Type to search" } else { "No notes found" };
        let results = list_or("results", self.rows(&self.found()), empty);
        let bar = Widget::toolbar([up(), field]).id("toolbar").child(clear);
        Page::new(".SearchActivity", Widget::column([bar, results]))
    }

    fn editor(&self) -> Page {
        let draft = &self.session.draft;
        let (status, content) = match &draft.ticked {
            Some(ticked) => {
                let items: Vec<_> = draft.items().collect();
                let item = |at: usize| Widget::checkbox(items[at], ticked.contains(&at)).id("item").key(at);
                let next = Widget::field(&self.session.entry).id("new_item").hint("Add an item").grow();
                let list = Widget::list(self.item_order().into_iter().map(item))
                    .child(Widget::row([next, Widget::icon("Add item").id("add_item")]));
                let progress = format!("{} of {} done", ticked.len(), items.len());
                (Widget::caption(progress).id("progress"), list.id("checklist"))
            }
            None => {
                let words = if self.bugs.has(Bug::SpacesCountAsWords) && !draft.body.is_empty() {
                    draft.body.split([' ', '\n']).count()
                } else {
                    draft.body.split_whitespace().count()
                };
                let body = Widget::field(&draft.body).id("body").hint("Note").multiline().grow();
                (Widget::caption(counted(words, "word")).id("word_count"), body)
            }
        };
        let bar = child_bar(if draft.id == 0 { "New" } else { "Edit" }, status)
            .child(Widget::icon("Checklist").id("toggle_checklist").selected(draft.ticked.is_some()))
            .child(Widget::icon("Reminder").id("reminder").selected(draft.reminder.is_some()))
            .child(overflow());
        let title = Widget::field(&draft.title).id("note_title").hint("Title");
        Page::new(".EditorActivity", Widget::column([bar, title, content]))
    }

    fn settings(&self) -> Page {
        let chosen = &self.preferences;
        let entries = [
            ("Large cards", "Show more of each note", Some(chosen.large_cards)),
            ("Ticked items last", "Move them to the end of a checklist", Some(chosen.ticked_last)),
            ("Sync", "Keep a copy in your account", Some(chosen.sync)),
            ("Swipe to archive", "", Some(chosen.swipe_archives)),
            ("Dark theme", "", Some(chosen.dark)),
            ("Password", if chosen.password.is_some() { "Set" } else { "Not set" }, None),
            ("Backup", "", None),
            ("About", "", None),
        ];
        let query = self.session.query.trim().to_lowercase();
        let shown = entries.iter().filter(|(title, ..)| title.to_lowercase().contains(&query));
        let rows = shown.map(|&(title, summary, switch)| preference(title, summary, switch)).collect();
        let field = Widget::field(&self.session.query).id("query").hint("Search settings").grow();
        let content =
            [child_bar("Settings", None).child(field), list_or("recycler_view", rows, "No results")];
        Page::new(".SettingsActivity", Widget::column(content))
    }

    fn backup_page(&self) -> Page {
        let last =
            self.backup.as_ref().map_or("No backup yet".into(), |saved| counted(saved.notes.len(), "note"));
        let rows = [
            preference("Back up now", &last, None),
            preference("Restore backup", "Replaces all your notes", None).enabled(self.backup.is_some()),
        ];
        Page::new(".BackupActivity", Widget::column([child_bar("Backup", None), Widget::scroll(rows)]))
    }

    fn overlaid(&self, page: Page, overlay: &Overlay) -> Page {
        let entry = |id: &str, hint: &str| Widget::field(&self.session.entry).id(id).hint(hint);
        let form = |title: &str, field: Widget| {
            let error = self.session.error.map(|error| Widget::caption(error).id("textinput_error"));
            Widget::alert(title, Widget::column([field]).child(error), ["OK", "Cancel"])
        };
        match overlay {
            Overlay::Overflow if *self.screen() == Screen::Editor => {
                page.popup(menu(["Share", "Info", "Discard changes"]))
            }
            Overlay::Overflow => page.popup(menu(["Archive", "Trash", "Settings", "Help"])),
            Overlay::Sort => page.dialog(choices("Sort by", &SORT_ORDERS, self.preferences.sort)),
            Overlay::NoteMenu(id) => {
                let note = self.store.get(*id).cloned().unwrap_or_default();
                page.popup(menu([
                    "Delete",
                    if note.shelf == Shelf::Archive { "Unarchive" } else { "Move to archive" },
                    if note.locked { "Unlock" } else { "Lock" },
                    if note.pinned { "Unpin" } else { "Pin" },
                    "Duplicate",
                ]))
            }
            Overlay::TagMenu(_) => page.popup(menu(["Rename tag", "Remove tag"])),
            Overlay::RenameTag(_) => page.dialog(form("Rename tag", entry("tag_input", "New name"))),
            Overlay::Trashed(_) => {
                let body = message("Restore this note to open it.");
                page.dialog(Widget::alert("In the trash", body, ["Restore", "Delete forever"]))
            }
            Overlay::EmptyTrash => page.dialog(Widget::alert(
                "Empty trash?",
                message("This cannot be undone."),
                ["Empty", "Cancel"],
            )),
            Overlay::Reminder => page
                .sheet(menu(REMINDERS.into_iter().chain(self.session.draft.reminder.map(|_| "No reminder")))),
            Overlay::Info => page.dialog(self.info()),
            Overlay::Share => page.sheet(menu(["Copy to clipboard", "Publish as a web page"])),
            Overlay::NewPassword(_) => {
                page.dialog(form("Choose a password", entry("password", "Password").password()))
            }
            Overlay::Password { .. } => {
                page.dialog(form("This note is locked", entry("password", "Password").password()))
            }
        }
    }

    fn info(&self) -> Widget {
        let draft = &self.session.draft;
        let missing = if self.bugs.has(Bug::NullReminder) { "null" } else { "None" };
        let line = |label: &str, id: &str, value: String| {
            Widget::row([Widget::caption(label).grow(), Widget::text(value).id(id)])
        };
        let lines = [
            line("Reminder", "info_reminder", draft.reminder.unwrap_or(missing).into()),
            line("Characters", "info_characters", draft.body.chars().count().to_string()),
            line("Tags", "info_tags", draft.tags().len().to_string()),
        ];
        Widget::alert("Note info", Widget::column(lines), ["Close"])
    }
}

fn welcome(step: usize) -> Page {
    let (heading, words) = WELCOME[step];
    let last = step + 1 == WELCOME.len();
    let buttons =
        Widget::row([Widget::button(if last { "Get started" } else { "Skip" }).id("done"), Widget::space()])
            .child((!last).then(|| Widget::button("Next").id("next")));
    let slide =
        Widget::scroll([Widget::heading(heading).id("intro_title"), Widget::text(words).id("intro_text")]);
    Page::new(".IntroActivity", Widget::column([slide, buttons]))
}

fn about() -> Page {
    let rows = [
        preference("Version", "4.2.1", None),
        preference("Check for updates", "", None),
        preference("Licences", "", None),
        preference("Website", "", None),
    ];
    Page::new(".AboutActivity", Widget::column([child_bar("About", None), Widget::scroll(rows)]))
}

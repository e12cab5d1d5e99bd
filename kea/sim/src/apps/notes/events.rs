//! What the notes app does.

use std::collections::BTreeSet;

use super::store::{Note, Shelf, is_tag};
use super::{BY_TITLE, Bug, Notes, Overlay, REMINDERS, Screen, Session};
use crate::{Crash, Direction, Effects, Event};

impl Notes {
    pub(super) fn react(&mut self, event: Event, effects: &mut Effects) {
        match event {
            Event::Launch => self.launch(effects),
            Event::Recreate { .. }
                if *self.screen() == Screen::Search && self.bugs.has(Bug::SearchLostOnRotation) =>
            {
                self.session.query.clear();
            }
            Event::Foreground if self.bugs.has(Bug::DraftLostInBackground) => self.reload_draft(),
            Event::Text { id, text, .. } => self.typed(id, text),
            Event::Dismiss => self.close_overlay(),
            Event::Click { id, key } => match self.session.overlay.take() {
                Some(overlay) => self.answer(overlay, id, key, effects),
                None => self.click(id, key, effects),
            },
            Event::Submit { id, .. } => match self.session.overlay.take() {
                Some(overlay) => self.answer(overlay, "button1", 0, effects),
                None if id == "new_item" => self.add_item(),
                None => effects.hide_keyboard(),
            },
            Event::LongClick { id: "note", key } if *self.screen() == Screen::Trash => {
                self.show(Overlay::Trashed(key))
            }
            Event::LongClick { id: "note", key } => self.show(Overlay::NoteMenu(key)),
            Event::LongClick { id: "tag_row", key } => {
                self.session.overlay = self.tags().get(key).map(|tag| Overlay::TagMenu(tag.to_string()));
            }
            Event::Swipe { id: "note", key, direction: Direction::Left | Direction::Right }
                if self.preferences.swipe_archives && *self.screen() == Screen::List =>
            {
                self.archive(key, effects);
            }
            Event::Back => self.back(effects),
            _ => {}
        }
    }

    fn launch(&mut self, effects: &mut Effects) {
        self.bugs.launch();
        let first = if self.welcomed { Screen::List } else { Screen::Welcome(0) };
        self.session = Session { stack: vec![first], ..Session::default() };
        effects.log_caught(
            Crash::java("java.lang.ClassNotFoundException", "org.example.notes.billing.Store")
                .at("org.example.notes.NotesApp.findOptionalModules(NotesApp.kt:58)"),
        );
    }

    fn open(&mut self, screen: Screen) {
        if matches!(screen, Screen::Search | Screen::Settings) {
            self.session.query.clear();
        }
        self.session.stack.push(screen);
    }

    fn show(&mut self, overlay: Overlay) {
        self.close_overlay();
        self.session.overlay = Some(overlay);
    }

    fn close_overlay(&mut self) {
        (self.session.overlay, self.session.error) = (None, None);
        self.session.entry.clear();
    }

    fn back(&mut self, effects: &mut Effects) {
        self.session.restored.clear();
        match self.session.stack.pop() {
            Some(Screen::Editor) => self.save_draft(effects),
            Some(Screen::Tags) => self.open(Screen::List),
            Some(Screen::Welcome(step @ 1..)) => self.open(Screen::Welcome(step - 1)),
            Some(root @ (Screen::List | Screen::Welcome(_))) => {
                self.open(root);
                effects.finish();
            }
            _ => {}
        }
    }

    fn typed(&mut self, id: &str, text: &str) {
        let field = match id {
            "query" => &mut self.session.query,
            "note_title" => &mut self.session.draft.title,
            "body" => &mut self.session.draft.body,
            _ => &mut self.session.entry,
        };
        *field = text.into();
    }

    fn click(&mut self, id: &str, key: usize, effects: &mut Effects) {
        match (id, self.screen().clone()) {
            ("up", _) => self.back(effects),
            ("next", Screen::Welcome(step)) => self.session.stack = vec![Screen::Welcome(step + 1)],
            ("done" | "nav_notes", _) => (self.welcomed, self.session.stack) = (true, vec![Screen::List]),
            ("nav_tags", _) => self.session.stack = vec![Screen::Tags],
            ("overflow", _) => self.show(Overlay::Overflow),
            ("sort", _) => self.show(Overlay::Sort),
            ("search", _) => self.open(Screen::Search),
            ("search_close_btn", _) => self.session.query.clear(),
            ("add", _) => self.edit(0),
            ("note", Screen::Trash) => self.show(Overlay::Trashed(key)),
            ("note", _) if self.store.get(key).is_some_and(|note| note.locked) => {
                self.show(Overlay::Password { note: key, unlock: false });
            }
            ("note", _) => self.edit(key),
            ("tag_row", _) => {
                let tagged = self.tags().get(key).map(|tag| Screen::Tagged(tag.to_string()));
                self.session.stack.extend(tagged);
            }
            ("empty_trash", _) => self.show(Overlay::EmptyTrash),
            ("reminder", _) => self.show(Overlay::Reminder),
            ("toggle_checklist", _) => {
                let ticked = &mut self.session.draft.ticked;
                *ticked = ticked.is_none().then(BTreeSet::new);
            }
            ("item", _) => self.tick(key),
            ("add_item", _) => self.add_item(),
            _ => self.choose_preference(id, effects),
        }
    }

    fn choose_preference(&mut self, title: &str, effects: &mut Effects) {
        match title {
            "Large cards" => self.preferences.large_cards ^= true,
            "Ticked items last" => self.preferences.ticked_last ^= true,
            "Sync" => self.preferences.sync ^= true,
            "Swipe to archive" => self.preferences.swipe_archives ^= true,
            "Dark theme" => self.preferences.dark ^= true,
            "Password" => self.show(Overlay::NewPassword(None)),
            "Backup" => self.open(Screen::Backup),
            "About" => self.open(Screen::About),
            "Licences" => self.open(Screen::Licences),
            "Website" => effects.open_browser(),
            "Back up now" => self.backup = Some(self.store.clone()),
            "Restore backup" => {
                self.store = self.backup.clone().unwrap_or_default();
                effects.toast("Backup restored");
            }
            "Check for updates" => {
                effects.log_caught(
                    Crash::java("java.net.UnknownHostException", "Unable to resolve host \"notes.example\"")
                        .at("org.example.notes.about.UpdateChecker.fetch(UpdateChecker.kt:31)"),
                );
                effects.toast("No connection");
            }
            _ => {}
        }
    }

    /// A click in a menu, dialog or sheet, which closes unless it is put back.
    fn answer(&mut self, overlay: Overlay, id: &str, key: usize, effects: &mut Effects) {
        match (overlay, id) {
            (overlay, "password" | "tag_input") => self.session.overlay = Some(overlay),
            (Overlay::Overflow, "Archive") => self.open(Screen::Archive),
            (Overlay::Overflow, "Trash") => self.open(Screen::Trash),
            (Overlay::Overflow, "Settings") => self.open(Screen::Settings),
            (Overlay::Overflow, "Help") | (Overlay::Share, "Publish as a web page") => effects.open_browser(),
            (Overlay::Overflow, "Info") => self.show(Overlay::Info),
            (Overlay::Overflow, "Share") => self.share(effects),
            (Overlay::Overflow, "Discard changes") => drop(self.session.stack.pop()),
            (Overlay::Share, _) => effects.toast("Copied"),
            (Overlay::Sort, "choice") => {
                self.preferences.sort = key;
                effects.scroll_to_start("list");
            }
            (Overlay::NoteMenu(note), item) => self.act_on(note, item, effects),
            (Overlay::TagMenu(tag), "Rename tag") => self.show(Overlay::RenameTag(tag)),
            (Overlay::TagMenu(tag), "Remove tag") => self.remove_tag(&tag),
            (Overlay::Trashed(note), "button1") => {
                self.store.edit(note, |note| note.shelf = Shelf::Notes);
                self.session.restored.extend(self.bugs.has(Bug::StaleTrash).then_some(note));
            }
            (Overlay::Trashed(id), "button2") => self.store.notes.retain(|note| note.id != id),
            (Overlay::EmptyTrash, "button1") => self.store.notes.retain(|note| note.shelf != Shelf::Trash),
            (Overlay::Reminder, label) => {
                self.session.draft.reminder = REMINDERS.into_iter().find(|when| *when == label);
            }
            (form, "button1") => match self.submit(&form) {
                Ok(()) => self.close_overlay(),
                Err(error) => (self.session.overlay, self.session.error) = (Some(form), Some(error)),
            },
            _ => self.close_overlay(),
        }
    }

    fn submit(&mut self, form: &Overlay) -> Result<(), &'static str> {
        let entry = self.session.entry.clone();
        match *form {
            Overlay::RenameTag(ref tag) => {
                let renamed = format!("#{}", entry.trim().trim_start_matches('#'));
                if !is_tag(&renamed) {
                    return Err("Use letters and digits only");
                }
                self.store.notes.iter_mut().for_each(|note| note.replace_tag(tag, &renamed));
            }
            Overlay::NewPassword(_) if entry.is_empty() => return Err("Enter a password"),
            Overlay::NewPassword(note) => {
                self.preferences.password = Some(entry);
                note.into_iter().for_each(|note| self.store.edit(note, |note| note.locked = true));
            }
            Overlay::Password { .. } if self.preferences.password != Some(entry) => {
                return Err("Wrong password");
            }
            Overlay::Password { note, unlock: true } => self.store.edit(note, |note| note.locked = false),
            Overlay::Password { note, unlock: false } => self.edit(note),
            _ => {}
        }
        Ok(())
    }

    fn act_on(&mut self, id: usize, item: &str, effects: &mut Effects) {
        match item {
            "Delete" => self.delete(id, effects),
            "Move to archive" => self.archive(id, effects),
            "Unarchive" => self.store.edit(id, |note| note.shelf = Shelf::Notes),
            "Pin" | "Unpin" => self.store.edit(id, |note| note.pinned ^= true),
            "Lock" if self.preferences.password.is_none() => self.show(Overlay::NewPassword(Some(id))),
            "Lock" => self.store.edit(id, |note| note.locked = true),
            "Unlock" => self.show(Overlay::Password { note: id, unlock: true }),
            "Duplicate" => {
                let original = self.store.get(id).cloned().unwrap_or_default();
                self.store.save(Note { id: 0, ..original });
            }
            _ => {}
        }
    }

    fn delete(&mut self, mut id: usize, effects: &mut Effects) {
        let sorted = *self.screen() == Screen::List && self.preferences.sort == BY_TITLE;
        if sorted && self.bugs.has(Bug::SortedDeleteHitsOther) {
            let position = self.listed(BY_TITLE).iter().position(|note| note.id == id);
            id = position.map_or(id, |position| self.listed(0)[position].id);
        }
        self.store.edit(id, |note| (note.shelf, note.pinned) = (Shelf::Trash, false));
        effects.toast("Moved to trash");
    }

    fn archive(&mut self, id: usize, effects: &mut Effects) {
        self.store.edit(id, |note| note.shelf = Shelf::Archive);
        effects.toast("Archived");
        if self.preferences.sync && self.bugs.has(Bug::SyncArchiveCrash) {
            effects.crash(
                Crash::java("java.lang.IllegalArgumentException", "No remote folder for ARCHIVE")
                    .at("org.example.notes.sync.RemoteFolders.of(RemoteFolders.kt:24)")
                    .at("org.example.notes.sync.SyncAdapter.onPerformSync(SyncAdapter.kt:77)")
                    .in_process(":sync"),
            );
        }
    }

    fn remove_tag(&mut self, tag: &str) {
        let word = &tag[1..];
        for note in &mut self.store.notes {
            if self.bugs.has(Bug::TagRemovedByPrefix) {
                note.body = note.body.replace(tag, word);
            } else {
                note.replace_tag(tag, word);
            }
        }
    }

    fn edit(&mut self, id: usize) {
        self.session.draft.id = id;
        self.session.entry.clear();
        self.reload_draft();
        self.open(Screen::Editor);
    }

    fn reload_draft(&mut self) {
        self.session.draft = self.store.get(self.session.draft.id).cloned().unwrap_or_default();
    }

    fn save_draft(&mut self, effects: &mut Effects) {
        let draft = std::mem::take(&mut self.session.draft);
        if draft.id == 0 && draft.is_blank() {
            effects.toast("Empty note discarded");
        } else if self.store.get(draft.id) != Some(&draft) {
            self.store.save(draft);
            effects.scroll_to_start("list");
        }
    }

    fn add_item(&mut self) {
        let item = std::mem::take(&mut self.session.entry);
        if !item.trim().is_empty() {
            self.session.draft.body += &format!("\n{item}");
        }
    }

    fn tick(&mut self, mut item: usize) {
        if self.bugs.has(Bug::TickHitsOther) {
            item = self.item_order().iter().position(|shown| *shown == item).unwrap_or(item);
        }
        if let Some(ticked) = &mut self.session.draft.ticked
            && !ticked.remove(&item)
        {
            ticked.insert(item);
        }
    }

    fn share(&mut self, effects: &mut Effects) {
        if !self.session.draft.is_blank() {
            self.show(Overlay::Share);
        } else if self.bugs.has(Bug::ShareBlankCrash) {
            let message =
                "Attempt to invoke virtual method 'int java.lang.String.length()' on a null object reference";
            effects.crash(
                Crash::java("java.lang.NullPointerException", message)
                    .at("org.example.notes.editor.ShareHelper.subjectOf(ShareHelper.java:41)")
                    .at("org.example.notes.EditorActivity.onOptionsItemSelected(EditorActivity.java:212)"),
            );
        } else {
            effects.toast("Nothing to share");
        }
    }
}

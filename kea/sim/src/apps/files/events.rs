//! What the file manager does.

use super::storage::{ROOT, is_hidden, is_within, moved, name, parent};
use super::{Bug, Files, Overlay, PERMISSION, Screen, Session};
use crate::{Crash, Effects, Event};

const TAKEN: &str = "That name is taken";

impl Files {
    pub(super) fn react(&mut self, event: Event, effects: &mut Effects) {
        match event {
            Event::Launch => {
                self.bugs.launch();
                self.session = Session { folder: ROOT.into(), ..Session::default() };
                if effects.has_permission(PERMISSION) {
                    self.open(Screen::Browser);
                } else {
                    effects.request_permission(PERMISSION);
                }
            }
            Event::Permission { granted: true, .. } => self.session.stack = vec![Screen::Browser],
            Event::Text { text, .. } => {
                self.session.entry = text.into();
                if *self.screen() == Screen::Search && self.bugs.has(Bug::StaleSearchIndex) {
                    self.session.index.get_or_insert_with(|| self.tree.keys().cloned().collect());
                }
            }
            Event::Dismiss => self.session.overlay = None,
            Event::Click { id: "name_input", .. } => {}
            Event::Click { id, key } => match self.session.overlay.take() {
                Some(overlay) => self.answer(overlay, id, key, effects),
                None => self.click(id, key, effects),
            },
            Event::Submit { .. } => {
                if let Some(form) = self.session.overlay.take() {
                    self.answer(form, "button1", 0, effects);
                }
            }
            Event::LongClick { id: "entry", key } => {
                self.session.overlay = self.listed().get(key).map(|path| Overlay::Actions(path.to_string()));
            }
            Event::Back => self.back(effects),
            _ => {}
        }
    }

    fn open(&mut self, screen: Screen) {
        if screen == Screen::Search {
            self.session.entry.clear();
        }
        self.session.stack.push(screen);
    }

    fn browse(&mut self, folder: &str, effects: &mut Effects) {
        (self.session.stack, self.session.folder) = (vec![Screen::Browser], folder.into());
        effects.scroll_to_start("file_list");
    }

    fn back(&mut self, effects: &mut Effects) {
        let folder = self.session.folder.clone();
        match self.screen() {
            Screen::Browser if folder != ROOT => self.browse(parent(&folder), effects),
            Screen::Browser | Screen::NoAccess => effects.finish(),
            Screen::Favourites => self.browse(&folder, effects),
            _ => drop(self.session.stack.pop()),
        }
    }

    fn click(&mut self, id: &str, key: usize, effects: &mut Effects) {
        match id {
            "up" => self.back(effects),
            "grant" => effects.request_permission(PERMISSION),
            "tab_storage" => self.session.stack = vec![Screen::Browser],
            "tab_favourites" => self.session.stack = vec![Screen::Favourites],
            "overflow" => self.session.overlay = Some(Overlay::Overflow),
            "sort" => self.session.overlay = Some(Overlay::Sort),
            "fab" => self.session.overlay = Some(Overlay::New),
            "search" => self.open(Screen::Search),
            "entry" => self.choose_row(key, effects),
            "restore" if key < self.bin.len() => self.restore(key, effects),
            "empty_bin" => self.bin.clear(),
            "share" => effects.toast("No app can share this file"),
            "Show hidden files" => self.preferences.hidden_files ^= true,
            "Use the recycle bin" => self.preferences.recycle_bin ^= true,
            "Folders first" => self.preferences.mix_folders ^= true,
            "Show sizes" => self.preferences.hide_sizes ^= true,
            "Clear favourites" => self.favourites.clear(),
            "Privacy policy" => effects.open_browser(),
            _ => {}
        }
    }

    fn choose_row(&mut self, position: usize, effects: &mut Effects) {
        let Some(path) = self.listed().get(position).map(|path| path.to_string()) else { return };
        match self.screen().clone() {
            Screen::Bin => effects.toast("Restore it first"),
            Screen::MoveTo(source) => {
                let target = format!("{path}/{}", name(&source));
                if self.tree.contains_key(&target) {
                    return effects.toast(TAKEN);
                }
                self.relocate(&source, &target, true);
                self.session.stack.pop();
            }
            _ if self.is_folder(&path) => self.browse(&path, effects),
            _ if self.tree.contains_key(&path) => self.open(Screen::Viewer(path)),
            _ => effects.toast("File not found"),
        }
    }

    /// A click in a menu, dialog or sheet, which closes unless it is put back.
    fn answer(&mut self, overlay: Overlay, id: &str, key: usize, effects: &mut Effects) {
        match (overlay, id) {
            (Overlay::Overflow, "Recycle bin") => self.open(Screen::Bin),
            (Overlay::Overflow, "Settings") => self.open(Screen::Settings),
            (Overlay::Overflow, _) if self.preferences.hidden_files && self.bugs.has(Bug::AnalyserHangs) => {
                effects.hang();
            }
            (Overlay::Overflow, _) => self.open(Screen::Analyser),
            (Overlay::Sort, "choice") => self.preferences.sort = key,
            (Overlay::New, kind) => self.ask_name(Overlay::Create { folder: kind == "New folder" }, ""),
            (Overlay::Actions(path), action) => self.act_on(path, action),
            (Overlay::Delete(path), "button1") => self.delete(&path),
            (Overlay::OpenAs(path), "Text") => self.open(Screen::Viewer(path)),
            (Overlay::OpenAs(path), "Image")
                if self.size(&path) == 0 && self.bugs.has(Bug::EmptyImageCrash) =>
            {
                effects.crash(Crash::native("libimagecodec.so", "read_header").at("decode_file"));
            }
            (Overlay::OpenAs(_), _) => effects.toast("This file cannot be opened so"),
            (form @ (Overlay::Create { .. } | Overlay::Rename(_)), "button1") => {
                self.session.error = self.submit(&form).err();
                self.session.overlay = self.session.error.map(|_| form);
            }
            _ => {}
        }
    }

    fn ask_name(&mut self, form: Overlay, suggested: &str) {
        (self.session.overlay, self.session.entry, self.session.error) = (Some(form), suggested.into(), None);
    }

    fn act_on(&mut self, path: String, action: &str) {
        match action {
            "Rename" => self.ask_name(Overlay::Rename(path.clone()), name(&path)),
            "Move" => self.open(Screen::MoveTo(path)),
            "Delete" => self.session.overlay = Some(Overlay::Delete(path)),
            "Details" => self.session.overlay = Some(Overlay::Details(path)),
            "Open as" => self.session.overlay = Some(Overlay::OpenAs(path)),
            "Add to favourites" => self.favourites.push(path),
            _ => self.favourites.retain(|favourite| *favourite != path),
        }
    }

    fn submit(&mut self, form: &Overlay) -> Result<(), &'static str> {
        let name = self.session.entry.trim();
        if name.trim_matches('.').is_empty() || name.contains('/') || name.len() > 255 {
            return Err("Not a valid name");
        }
        let path = format!("{}/{name}", self.session.folder);
        let taken = self.tree.contains_key(&path);
        match form {
            Overlay::Create { folder } => {
                let binned = self.bin.iter().any(|(deleted, _)| *deleted == path);
                if taken || binned && self.bugs.has(Bug::BinHoldsName) {
                    return Err(TAKEN);
                }
                self.tree.insert(path, (!folder).then_some(""));
            }
            Overlay::Rename(old) if *old != path => {
                if taken && !self.bugs.has(Bug::RenameOverwrites) {
                    return Err(TAKEN);
                }
                self.tree.retain(|other, _| !is_within(other, &path));
                self.relocate(old, &path, !self.bugs.has(Bug::FavouriteLeftBehind));
            }
            _ => {}
        }
        Ok(())
    }

    fn relocate(&mut self, from: &str, to: &str, with_inner_favourites: bool) {
        self.tree = self.tree.iter().map(|(path, contents)| (moved(path, from, to), *contents)).collect();
        for favourite in self.favourites.iter_mut().filter(|path| with_inner_favourites || *path == from) {
            *favourite = moved(favourite, from, to);
        }
    }

    fn delete(&mut self, top: &str) {
        let by_prefix = self.bugs.has(Bug::DeleteByPrefix);
        let goes = |path: &str| if by_prefix { path.starts_with(top) } else { is_within(path, top) };
        let (gone, kept) = std::mem::take(&mut self.tree).into_iter().partition(|(path, _)| goes(path));
        self.tree = kept;
        self.favourites.retain(|path| !goes(path));
        if self.preferences.recycle_bin && !is_hidden(top) {
            self.bin.push((top.into(), gone));
        }
    }

    fn restore(&mut self, position: usize, effects: &mut Effects) {
        let (path, _) = &self.bin[position];
        if self.tree.contains_key(path) || !self.is_folder(parent(path)) {
            effects.toast("It cannot go back where it was");
        } else {
            self.tree.extend(self.bin.remove(position).1);
        }
    }
}

//! What the file manager shows.

use super::storage::{ROOT, is_hidden, name, parent};
use super::{Files, Overlay, SORT_ORDERS, Screen};
use crate::apps::parts::{
    child_bar, choices, counted, list_or, menu, message, overflow, preference, tabs, titles, up,
};
use crate::{Page, Widget};

const TABS: [(&str, &str); 2] = [("tab_storage", "Storage"), ("tab_favourites", "Favourites")];

impl Files {
    pub(super) fn page(&self) -> Page {
        let (activity, content) = match self.screen() {
            Screen::NoAccess => {
                let why = Widget::text("Files needs access to your storage.").id("rationale");
                let bar = Widget::toolbar([titles("Files", None)]);
                (".MainActivity", vec![bar, why, Widget::button("Grant access").id("grant")])
            }
            Screen::Browser => (".MainActivity", self.browser()),
            Screen::Favourites => {
                let bar = Widget::toolbar([titles("Favourites", None), overflow()]).id("toolbar");
                let list = list_or("favourites", self.path_rows("favourite_path"), "No favourites yet");
                (".MainActivity", vec![bar, tabs(&TABS, "tab_favourites"), list])
            }
            Screen::Search => {
                let field =
                    Widget::field(&self.session.entry).id("search_src_text").hint("Search").autofocus();
                let count = Widget::caption(counted(self.listed().len(), "result")).id("result_count");
                let list = list_or("results", self.path_rows("result_path"), "Nothing found");
                (".SearchActivity", vec![Widget::toolbar([up(), field, count]).id("toolbar"), list])
            }
            Screen::Viewer(path) => {
                let contents = self.tree.get(path).copied().flatten().unwrap_or_default();
                let bar = child_bar(name(path), None).child(Widget::icon("Share").id("share"));
                (".ViewerActivity", vec![bar, Widget::scroll([Widget::text(contents).id("contents")])])
            }
            Screen::MoveTo(_) => {
                let list = list_or("destinations", self.path_rows("destination"), "There is no other folder");
                (".PickerActivity", vec![child_bar("Move to", None), list])
            }
            Screen::Bin => {
                let restorable = |row: Widget| row.child(Widget::icon("Restore").id("restore"));
                let rows = self.path_rows("deleted_path").into_iter().map(restorable).collect();
                let bar = child_bar("Recycle bin", None).child(Widget::icon("Empty bin").id("empty_bin"));
                (".BinActivity", vec![bar, list_or("bin", rows, "The bin is empty")])
            }
            Screen::Analyser => (".AnalyserActivity", vec![child_bar("Storage", None), self.usage()]),
            Screen::Settings => (".SettingsActivity", vec![child_bar("Settings", None), self.settings()]),
        };
        let mut page = Page::new(activity, Widget::column(content));
        if *self.screen() == Screen::Browser {
            page = page.floating(Widget::icon("Create").id("fab"));
        }
        match &self.session.overlay {
            Some(overlay) => self.overlaid(page, overlay),
            None => page,
        }
    }

    fn count(&self, folder: &str) -> String {
        counted(self.children(folder).into_iter().filter(|path| !is_hidden(path)).count(), "item")
    }

    fn browser(&self) -> Vec<Widget> {
        let folder = &self.session.folder;
        let bar = Widget::toolbar((folder != ROOT).then(up))
            .child(titles("Files", Widget::caption(self.count(folder)).id("item_count")))
            .child(Widget::icon("Search").id("search"))
            .child(Widget::icon("Sort").id("sort"))
            .child(overflow());
        let row = |(position, path): (usize, &str)| {
            let (kind, details) = if self.is_folder(path) {
                ("Folder", self.count(path))
            } else {
                ("File", format!("{} B", self.size(path)))
            };
            let details = (!self.preferences.hide_sizes).then(|| Widget::caption(details).id("details"));
            Widget::row([Widget::image(kind).id("icon"), Widget::text(name(path)).id("name").grow()])
                .child(details)
                .id("entry")
                .key(position)
                .clickable()
                .long_clickable()
        };
        let rows = self.listed().into_iter().enumerate().map(row).collect();
        vec![
            bar.id("toolbar"),
            tabs(&TABS, "tab_storage"),
            Widget::caption(folder).id("path"),
            list_or("file_list", rows, "This folder is empty"),
        ]
    }

    fn path_rows(&self, id: &str) -> Vec<Widget> {
        let row = |(position, path): (usize, &str)| {
            Widget::row([Widget::text(path).id(id).grow()]).tag("entry").key(position).clickable()
        };
        self.listed().into_iter().enumerate().map(row).collect()
    }

    fn usage(&self) -> Widget {
        let whole = self.size(ROOT).max(1);
        let bar = |path: &str| {
            let share = (self.size(path) * 100 / whole) as u8;
            Widget::column([Widget::text(name(path)).id("usage_name"), Widget::progress(share).id("usage")])
        };
        Widget::scroll(self.sorted(self.children(ROOT)).into_iter().map(bar))
    }

    fn settings(&self) -> Widget {
        let chosen = &self.preferences;
        Widget::list([
            preference("Show hidden files", "Those whose names start with a dot", Some(chosen.hidden_files)),
            preference("Use the recycle bin", "Deleted files can be restored", Some(chosen.recycle_bin)),
            preference("Folders first", "", Some(!chosen.mix_folders)),
            preference("Show sizes", "", Some(!chosen.hide_sizes)),
            preference("Clear favourites", "", None),
            preference("Privacy policy", "", None),
        ])
        .id("recycler_view")
    }

    fn overlaid(&self, page: Page, overlay: &Overlay) -> Page {
        let form = |title: &str| {
            let field = Widget::field(&self.session.entry).id("name_input").hint("Name").autofocus();
            let error = self.session.error.map(|error| Widget::caption(error).id("textinput_error"));
            Widget::alert(title, Widget::row([field]).child(error), ["OK", "Cancel"])
        };
        match overlay {
            Overlay::Overflow => page.popup(menu(["Recycle bin", "Storage analyser", "Settings"])),
            Overlay::Sort => page.dialog(choices("Sort by", &SORT_ORDERS, self.preferences.sort)),
            Overlay::New => page.sheet(menu(["New file", "New folder"])),
            Overlay::Create { folder } => page.dialog(form(if *folder { "New folder" } else { "New file" })),
            Overlay::Actions(path) => {
                let star = if self.favourites.contains(path) {
                    "Remove from favourites"
                } else {
                    "Add to favourites"
                };
                let open_as = (!self.is_folder(path)).then_some("Open as");
                page.popup(menu(["Rename", "Move", "Delete", star, "Details"].into_iter().chain(open_as)))
            }
            Overlay::Rename(_) => page.dialog(form("Rename")),
            Overlay::Delete(path) => {
                page.dialog(Widget::alert("Delete?", message(name(path)), ["Delete", "Cancel"]))
            }
            Overlay::OpenAs(_) => page.sheet(menu(["Text", "Image", "Audio"])),
            Overlay::Details(path) => {
                let facts = message(format!("In {}\n{} B", parent(path), self.size(path)));
                page.dialog(Widget::alert("Details", facts, ["Close"]))
            }
        }
    }
}

//! Properties that find their way among the rows of a list.

use kea::prelude::*;
use kea_sim::{Event, Widget};

use super::toy::{Item, State, Toy, button, optional};
use super::verify;

fn title(item: &Item) -> Widget {
    Widget::text(&item.name).id("title")
}

/// As omninotes_812: a child of a child of an indexed row, kept across pages; optional fields and prompts.
mod held_locator {
    use super::*;

    #[kea::property(when = |s| s.has(id("row")))]
    fn restoring_a_backup_keeps_each_note(app: &App) {
        let words = app.pick(app.find(id("row")).all()).child(id("words"));
        let (title, alarm) = (words.child(id("title")), words.child(id("alarm")));
        let read = || (title.text(), alarm.exists().then(|| alarm.text()));
        let before = read();
        app.find(id("backup")).click();
        if app.find(id("permission_allow_button")).exists() {
            app.find(id("permission_allow_button")).click();
        }
        app.find(id("restore")).click();
        assert_eq!(read(), before);
    }

    #[test]
    fn a_locator_outlives_the_page_that_it_was_made_on() {
        let view = |state: &State| match state.page {
            "" => {
                let words = |item: &Item| Widget::column([title(item)]).child(optional("alarm", &item.extra));
                vec![button("backup"), state.list(|item| Widget::row([words(item).id("words")]))]
            }
            _ => vec![button("restore")],
        };
        let toy =
            Toy::new(&[("Dentist", "Monday"), ("Poem", "")], view, |state, event, effects| match event {
                Event::Click { id: "backup", .. } => {
                    effects.request_permission("android.permission.WRITE_EXTERNAL_STORAGE")
                }
                Event::Permission { granted: true, .. } => state.page = "Backup",
                Event::Click { id: "restore", .. } => {
                    if state.faulty {
                        state.items.iter_mut().for_each(|item| item.extra.clear());
                    }
                    state.page = "";
                }
                _ => {}
            });
        verify(module_path!(), toy);
    }
}

/// As omninotes_237: a precondition that loops over widgets, and a pick among pairs.
mod picked_pair {
    use super::*;

    fn tagged(s: &Screen) -> Vec<(Node, Vec<String>)> {
        let pattern = regex::Regex::new(r"#\w+").unwrap();
        let tags = |node: &Node| {
            pattern.find_iter(node.text()).map(|tag| tag.as_str().to_owned()).collect::<Vec<_>>()
        };
        let pairs = s.all(id("title")).into_iter().map(|node| (node.clone(), tags(&node)));
        pairs.filter(|(_, tags)| !tags.is_empty()).collect()
    }

    #[kea::property(when = |s| !tagged(s).is_empty())]
    fn every_tag_gets_a_chip(app: &App) {
        let (note, tags) = app.pick(tagged(&app.screen()));
        app.find(note).click();
        tags.iter().for_each(|tag| app.expect(id("chip").text(tag)).to_exist());
    }

    #[test]
    fn a_precondition_is_any_code_over_the_screen() {
        let view = |state: &State| match state.page {
            "" => vec![state.list(|item| Widget::row([title(item)]).clickable())],
            _ => {
                let tags = state.items[state.chosen].name.split(' ').filter(|word| word.starts_with('#'));
                tags.take(if state.faulty { 1 } else { 9 }).map(|tag| Widget::text(tag).id("chip")).collect()
            }
        };
        let toy = Toy::new(&[("no tags", ""), ("soup #quick #vegan", "")], view, |state, event, _| {
            if let Event::Click { key, .. } = event {
                (state.page, state.chosen) = ("Note", key);
            }
        });
        verify(module_path!(), toy);
    }
}

/// As omninotes_381: what a row happens to contain decides where to look next.
mod optional_child {
    use super::*;

    #[kea::property(when = |s| s.has(id("restore")))]
    fn note_goes_back_where_it_came_from(app: &App) {
        let row = app.pick(app.find(id("row")).all());
        let title = row.child(id("title")).text();
        let shelf = if row.child(id("badge")).exists() { "archive" } else { "notes" };
        row.child(id("restore")).click();
        app.find(id(shelf)).click();
        app.expect(text(title)).to_exist();
    }

    #[test]
    fn a_row_is_asked_for_children_that_it_may_lack() {
        let view = |state: &State| match state.page {
            "" => {
                let row = |item: &Item| {
                    Widget::row([title(item), button("restore")]).child(optional("badge", &item.extra))
                };
                vec![button("notes"), button("archive"), state.list(row)]
            }
            page => {
                state.others.iter().filter(|item| item.marked == (page == "Archive")).map(title).collect()
            }
        };
        let items = [("Receipt", "archived"), ("Idea", ""), ("Lease", "archived"), ("Ticket", "archived")];
        let toy = Toy::new(&items, view, |state, event, _| match event {
            Event::Click { id: "restore", key } => {
                let item = state.items.remove(key);
                state.others.push(Item { marked: !item.extra.is_empty() && !state.faulty, ..item });
            }
            Event::Click { id, .. } => state.page = if id == "archive" { "Archive" } else { "Notes" },
            _ => {}
        });
        verify(module_path!(), toy);
    }
}

/// As omninotes_886: an index and then a sibling, and an assertion of what must not both hold.
mod indexed_sibling {
    use super::*;

    #[kea::property(when = |s| s.has(id("lock")))]
    fn locked_note_hides_its_text(app: &App) {
        let title = app.find(id("title")).nth(app.draw(0..app.find(id("title")).count()));
        let content = title.sibling(id("content"));
        app.assume(title.sibling(id("lock").checked(false)).exists());
        let words = content.text();
        title.sibling(id("lock")).click();
        assert!(!(content.exists() && content.text() == words), "{words:?} still shows");
    }

    #[test]
    fn a_sibling_belongs_to_the_indexed_widget() {
        let view = |state: &State| {
            vec![state.list(|item| {
                let shown = !item.marked || state.faulty && item.name == "Diary";
                Widget::row([title(item), Widget::checkbox("", item.marked).id("lock")])
                    .child(optional("content", if shown { &item.extra } else { "" }))
            })]
        };
        let toy = Toy::new(&[("Codes", "1234"), ("Diary", "Dear diary")], view, |state, event, _| {
            if let Event::Click { key, .. } = event {
                state.items[key].marked ^= true;
            }
        });
        verify(module_path!(), toy);
    }
}

/// As omninotes_786: boxes filtered by state, joined by position to labels that start with a heading.
mod joined_lists {
    use super::*;

    #[kea::property(when = |s| s.has(id("tags")))]
    fn ticked_tag_is_added(app: &App) {
        app.find(id("tags")).click();
        let screen = app.screen();
        let pairs =
            screen.all(class("CheckBox")).into_iter().zip(screen.all(id("title")).into_iter().skip(1));
        let unticked: Vec<_> = pairs.filter(|(tick, _)| !tick.is_checked()).collect();
        if unticked.is_empty() {
            app.press(Key::Back);
        }
        let (tick, label) = app.pick(unticked);
        app.find(tick).click();
        app.press(Key::Back);
        app.expect(id("note").text_contains(label.text())).to_exist();
    }

    #[test]
    fn two_lists_of_widgets_are_joined_by_position() {
        let view = |state: &State| match state.page {
            "" => {
                let tags: Vec<_> =
                    state.items.iter().filter(|item| item.marked).map(|item| &*item.name).collect();
                vec![Widget::text(tags.join(" ")).id("note"), button("tags")]
            }
            _ => {
                let row =
                    |item: &Item| Widget::row([Widget::checkbox("", item.marked).tag("tick"), title(item)]);
                vec![Widget::heading("Tags").id("title"), state.list(row)]
            }
        };
        let toy =
            Toy::new(&[("#art", ""), ("#bills", ""), ("#cats", "")], view, |state, event, _| match event {
                Event::Click { id: "tags", .. } => state.page = "Tags",
                Event::Click { key, .. } => state.items[if state.faulty { 0 } else { key }].marked ^= true,
                _ => {}
            });
        verify(module_path!(), toy);
    }
}

/// As markor_1481: a row that has to be scrolled to, and then a widget inside it.
mod scrolled_to {
    use super::*;

    #[kea::property(when = |s| s.has(id("list")))]
    fn each_file_shows_its_own_size(app: &App) {
        let number = app.pick([1, 29]);
        let name = text(format!("file {number}"));
        assert!(app.find(id("list")).scroll_to(&name), "file {number} is not listed");
        app.expect(id("row").containing(name).child(id("size"))).to_have_text(format!("{number} kB"));
        assert!(!app.find(id("list")).scroll_to(text("file 30")), "there are only 30 files");
    }

    #[test]
    fn a_list_is_searched_in_both_directions() {
        let view = |state: &State| {
            let size = |item: &Item| {
                if state.faulty && item.name == "file 29" { "0 kB".into() } else { item.extra.clone() }
            };
            vec![
                state
                    .list(|item| Widget::row([title(item), Widget::text(size(item)).id("size")]).clickable()),
            ]
        };
        let mut toy = Toy::new(&[], view, |_, _, _| {});
        (0..30).for_each(|number| toy.state.add(&format!("file {number}"), &format!("{number} kB")));
        verify(module_path!(), toy);
    }
}

/// As activitydiary_118: the heading above each picture, before and after one is deleted.
mod above_each {
    use super::*;

    fn owners(app: &App) -> Vec<String> {
        app.find(id("picture")).all().iter().map(|picture| picture.up(id("title")).text()).collect()
    }

    #[kea::property(when = |s| s.has(id("picture")))]
    fn deleting_a_picture_leaves_the_others(app: &App) {
        let mut expected = owners(app);
        let index = app.draw(0..expected.len());
        app.find(id("picture")).nth(index).long_click();
        expected.remove(index);
        assert_eq!(owners(app), expected);
    }

    #[test]
    fn geometry_finds_the_nearest_widget_above() {
        let view = |state: &State| {
            let picture = |(at, item): (usize, &Item)| {
                let picture =
                    (!item.marked).then(|| Widget::image("").id("picture").key(at).long_clickable());
                [Some(title(item)), picture]
            };
            state.items.iter().enumerate().flat_map(picture).flatten().collect()
        };
        let toy =
            Toy::new(&[("Run", ""), ("Lunch", ""), ("Walk", ""), ("Nap", "")], view, |state, event, _| {
                if let Event::LongClick { key, .. } = event {
                    let last =
                        if state.faulty { state.items.iter().rposition(|item| !item.marked) } else { None };
                    state.items[last.unwrap_or(key)].marked = true;
                }
            });
        verify(module_path!(), toy);
    }
}

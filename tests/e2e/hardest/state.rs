//! Properties that depend on what has happened before, or on what they drew.

use kea::prelude::*;
use kea_sim::{Event, Widget};

use super::toy::{Item, State, Toy, button};
use super::verify;

/// As omninotes_104: a flow that branches on whether there is a password, a fling, and a field with only its hint.
mod branching_flow {
    use super::*;

    fn open_the_form(app: &App) {
        app.find(id("list")).fling(Direction::Up);
        app.find(text("Password")).click();
    }

    #[kea::property(when = |s| s.has(id("list")))]
    fn form_forgets_the_password(app: &App) {
        open_the_form(app);
        if app.find(id("remove")).exists() {
            app.find(id("remove")).click();
            open_the_form(app);
        }
        app.find(hint("New password")).set_text(app.draw(word()));
        app.find(id("save")).click();
        open_the_form(app);
        app.expect(id("remove")).to_exist();
        app.expect(id("new")).to_have_text("");
    }

    #[test]
    fn a_hint_is_not_taken_for_text() {
        let view = |state: &State| match state.page {
            "" => vec![state.list(|item| Widget::text(&item.name).clickable())],
            _ => {
                let form = [Widget::field(&state.entry).id("new").hint("New password"), button("save")];
                form.into_iter().chain(state.password.as_ref().map(|_| button("remove"))).collect()
            }
        };
        let mut toy = Toy::new(&[], view, |state, event, _| match event {
            Event::Click { id: "row", key } if state.items[key].name == "Password" => {
                state.page = "Password";
                if !state.faulty {
                    state.entry.clear();
                }
            }
            Event::Click { id: "save", .. } => (state.password, state.page) = (Some(state.entry.clone()), ""),
            Event::Click { id: "remove", .. } => (state.password, state.page) = (None, ""),
            _ => {}
        });
        (1..30).for_each(|number| toy.state.add(&format!("Option {number}"), ""));
        toy.state.add("Password", "");
        verify(module_path!(), toy);
    }
}

/// As omninotes_598: one property with no assertion prepares, through the app alone, what another checks.
mod cooperating {
    use super::*;

    #[kea::property(when = |s| s.has(id("lock")))]
    fn lock_the_note(app: &App) {
        app.find(id("password")).set_text("correct horse");
        app.find(id("lock")).click();
    }

    #[kea::property(when = |s| s.has(desc("Locked")) && s.has(id("remove")))]
    fn removing_the_password_unlocks(app: &App) {
        app.find(id("remove")).click();
        app.expect(desc("Locked")).to_be_gone();
    }

    #[test]
    fn two_properties_share_state_through_the_app() {
        let view = |state: &State| {
            let controls = match state.password {
                Some(_) => vec![button("remove")],
                None => vec![Widget::field(&state.entry).id("password").password(), button("lock")],
            };
            controls.into_iter().chain(state.items[0].marked.then(|| Widget::image("Locked"))).collect()
        };
        let toy = Toy::new(&[("Diary", "")], view, |state, event, _| match event {
            Event::Click { id: "lock", .. } if state.entry == "correct horse" => {
                (state.password, state.items[0].marked) = (Some(std::mem::take(&mut state.entry)), true);
            }
            Event::Click { id: "remove", .. } => {
                (state.password, state.items[0].marked) = (None, state.faulty)
            }
            _ => {}
        });
        verify(module_path!(), toy);
    }
}

/// As simpletask_753: three draws that the expected text depends on, which may well be empty.
mod three_draws {
    use super::*;

    #[kea::property(when = |s| s.has(id("add")))]
    fn new_task_starts_with_the_filter(app: &App) {
        let (sign, name, inverted) = (app.pick(["@", "+"]), app.pick(["home", "work"]), app.draw(booleans()));
        app.find(text(format!("{sign}{name}"))).click();
        if app.find(id("invert")).node().is_checked() != inverted {
            app.find(id("invert")).click();
        }
        app.find(id("add")).click();
        assert_eq!(
            app.find(id("task")).text(),
            if inverted { String::new() } else { format!("{sign}{name}") }
        );
        app.press(Key::Back);
    }

    #[test]
    fn the_oracle_follows_what_was_drawn() {
        let view = |state: &State| match state.page {
            "" => {
                let invert = Widget::checkbox("Invert", state.items[0].marked).id("invert");
                vec![invert, button("add"), state.list(|item| Widget::button(&item.name))]
            }
            _ => vec![Widget::field(&state.entry).id("task").hint("What is there to do?")],
        };
        let filters = [("@home", ""), ("@work", ""), ("+home", ""), ("+work", "")];
        let toy = Toy::new(&filters, view, |state, event, _| match event {
            Event::Click { id: "row", key } => state.chosen = key,
            Event::Click { id: "invert", .. } => state.items[0].marked ^= true,
            Event::Click { id: "add", .. } => {
                let filter = &state.items[state.chosen].name;
                let inverted = state.items[0].marked && !(state.faulty && filter.starts_with('+'));
                (state.page, state.entry) = ("Add", if inverted { String::new() } else { filter.clone() });
            }
            _ => {}
        });
        verify(module_path!(), toy);
    }
}

/// As Python Kea's stateful example: a model that preconditions read and three properties change.
mod model {
    use super::*;

    #[derive(Default)]
    struct Folders(Vec<String>);

    fn name_it(app: &App, name: &str) {
        app.type_text(name);
        app.press(Key::Enter);
        assert!(app.find(id("list")).scroll_to(text(name)), "{name} is not listed");
    }

    fn beside_any(app: &App, folders: &mut Folders, action: &str) -> String {
        let name = folders.0.remove(app.draw(0..folders.0.len()));
        assert!(app.find(id("list")).scroll_to(text(&name)), "{name} has gone");
        app.find(text(&name)).right(id(action)).click();
        name
    }

    #[kea::property(when = |s, folders| s.has(id("create")) && folders.0.len() < 3)]
    fn created_folder_is_listed(app: &App, folders: &mut Folders) {
        folders.0.push(app.draw(word()));
        app.find(id("create")).click();
        name_it(app, &folders.0[folders.0.len() - 1]);
    }

    #[kea::property(when = |s, folders| s.has(id("create")) && !folders.0.is_empty())]
    fn renamed_folder_has_one_name(app: &App, folders: &mut Folders) {
        let (old, new) = (beside_any(app, folders, "rename"), app.draw(word()));
        name_it(app, &new);
        assert!(!app.find(id("list")).scroll_to(text(&old)), "{old} is still listed");
        folders.0.push(new);
    }

    #[kea::property(when = |s, folders| s.has(id("create")) && !folders.0.is_empty())]
    fn deleted_folder_is_gone(app: &App, folders: &mut Folders) {
        let name = beside_any(app, folders, "delete");
        assert!(!app.find(id("list")).scroll_to(text(&name)), "{name} is still listed");
    }

    #[test]
    fn three_properties_keep_one_model() {
        let view = |state: &State| match state.page {
            "" => {
                let row = |item: &Item| {
                    if item.extra.is_empty() {
                        Widget::row([Widget::text(&item.name).grow(), button("rename"), button("delete")])
                    } else {
                        Widget::button(&item.name)
                    }
                };
                vec![button("create"), state.list(row)]
            }
            _ => vec![Widget::field(&state.entry).id("name").autofocus()],
        };
        let mut toy = Toy::new(&[], view, |state, event, _| match event {
            Event::Click { id: "create", .. } => (state.page, state.entry) = ("Create", String::new()),
            Event::Click { id: "rename", key } => {
                (state.page, state.entry, state.chosen) = ("Rename", String::new(), key)
            }
            Event::Click { id: "delete", key } => drop(state.items.remove(key)),
            Event::Submit { .. } => {
                if std::mem::take(&mut state.page) == "Rename" && !state.faulty {
                    state.items.remove(state.chosen);
                }
                state.add(&state.entry.clone(), "");
            }
            _ => {}
        });
        (0..20).for_each(|number| toy.state.add(&format!("System {number}"), "fixed"));
        verify(module_path!(), toy);
    }
}

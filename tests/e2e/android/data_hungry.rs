//! Bugs that need much data, or an editor that is left half way.

use kea_sim::{Crash, Effects, Event, Manifest, Page, Spec, Widget};

use super::lab::{Bench, PACKAGE};

/// One tap deletes all that were added, so rows do not pile up by chance.
#[derive(Clone)]
struct Tasks {
    tasks: Vec<String>,
    /// The task that is being edited, if it is not new, and its text.
    editor: Option<(Option<usize>, String)>,
}

impl kea_sim::App for Tasks {
    fn manifest(&self) -> Manifest {
        Manifest::new(PACKAGE, "Tasks")
    }

    fn view(&self) -> Page {
        let Some((_, text)) = &self.editor else {
            let row = |(key, task): (usize, &String)| Widget::button(task).id("task").key(key);
            let buttons =
                Widget::row([Widget::button("Add").id("add"), Widget::button("Delete").id("delete")]);
            return Page::new(
                ".List",
                Widget::column([buttons, Widget::list(self.tasks.iter().enumerate().map(row)).id("list")]),
            );
        };
        Page::new(
            ".Editor",
            Widget::column([Widget::field(text).id("text"), Widget::button("Save").id("save")]),
        )
    }

    fn handle(&mut self, event: Event, effects: &mut Effects) {
        match (event, self.editor.take()) {
            (Event::Click { id: "add", .. }, _) => self.editor = Some((None, String::new())),
            (Event::Click { id: "delete", .. }, _) => self.tasks.retain(|task| task == "Milk"),
            (Event::Click { id: "task", key, .. }, _) => {
                self.editor = Some((Some(key), self.tasks[key].clone()))
            }
            (Event::Text { text, .. }, Some((task, _))) => self.editor = Some((task, text.to_owned())),
            (Event::Click { id: "save", .. }, Some((Some(_), text))) if text.is_empty() => {
                effects.crash(Crash::java("Emptied", ""))
            }
            (Event::Click { id: "save", .. }, Some((None, _))) if self.tasks.len() == 18 => {
                effects.crash(Crash::java("TooMany", ""))
            }
            (Event::Click { id: "save", .. }, Some((None, text))) => self.tasks.push(text),
            (Event::Click { id: "save", .. } | Event::Back | Event::Launch, _) => {}
            (_, editor) => self.editor = editor,
        }
    }
}

#[kea::property(when = |s| s.has(kea::prelude::text("Never shown")))]
fn waits_for_more(app: &kea::App) {
    app.expect(kea::prelude::id("list")).to_exist();
}

fn failures_from(tasks: &[&str]) -> String {
    let tasks = tasks.iter().map(|task| (*task).to_owned()).collect();
    let bench = Bench::of(&Spec::default().with_app(Tasks { tasks, editor: None }));
    let variables = [
        ("KEA_COUNT", "700"),
        ("KEA_POLICY", "adaptive"),
        ("KEA_SHRINK_TIMEOUT", "0"),
        ("KEA_SEED", "1"),
        ("KEA_RESTART_EVERY", "100"),
    ];
    bench.run(module_path!(), &variables).failures()
}

#[test]
fn adaptive_fills_an_empty_list() {
    assert!(failures_from(&[]).contains("TooMany"));
}

#[test]
fn adaptive_empties_an_item() {
    assert!(failures_from(&["Milk"]).contains("Emptied"));
}

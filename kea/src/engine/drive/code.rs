//! A recording as Rust to paste.

use super::recording::{Claim, Done, Entry, Form, Recording};
use crate::screen::place::{app_nodes, is_list};
use crate::screen::start::text;
use crate::screen::{Node, Screen, Selector, lasting};
use crate::trace::{Step, secrets};

/// No app shows it, so it can stand for a variable within a text.
const VARIABLE_MARK: char = '\0';

/// `now` is the screen on which the recording ends.
pub fn print(recording: &Recording, form: Form, name: &str, now: &Screen) -> String {
    match form {
        Form::MainPath => main_path(recording.before_the_mark(), name),
        Form::Initializer => initializer(recording.before_the_mark(), name, now),
        Form::Property => property(recording.after_the_mark(), name, now),
        Form::File => {
            let has_path = recording.is_marked() && !recording.before_the_mark().is_empty();
            let path = has_path.then(|| main_path(recording.before_the_mark(), name) + "\n\n");
            let property = property(recording.after_the_mark(), name, now);
            format!("use kea::prelude::*;\n\n{}{property}", path.unwrap_or_default())
        }
    }
}

fn main_path(entries: &[Entry], name: &str) -> String {
    let steps =
        entries.iter().filter_map(|it| if let Done::Step(step) = &it.done { Some(step) } else { None });
    Step::to_main_path(name.strip_prefix("to_").unwrap_or(name), &steps.cloned().collect::<Vec<_>>())
}

/// It does nothing in an app that has been set up already.
fn initializer(entries: &[Entry], name: &str, now: &Screen) -> String {
    let is_fresh = precondition(entries, now, "app.screen()");
    let calls: String =
        masked(entries).iter().filter_map(Done::to_call).map(|it| format!("        {it};\n")).collect();
    let code =
        format!("#[kea::initializer]\nfn {name}(app: &App) {{\n    if {is_fresh} {{\n{calls}    }}\n}}");
    secrets::read_from_variables(&code)
}

fn property(entries: &[Entry], name: &str, now: &Screen) -> String {
    let mut done = masked(entries);
    let is_guessed = !done.iter().any(|it| matches!(it, Done::Expect(..)));
    let guess = if is_guessed { guess(entries, now) } else { None };
    let (is_vague, mut lines) = (is_guessed && guess.is_none(), Vec::new());
    done.extend(guess);
    let mut variables = Vec::new();
    for position in 0..done.len() {
        if let Some(typed) = drawable(&done, entries, position) {
            let variable = numbered("typed", variables.len());
            let marked =
                |it: &str| if it == typed { format!("{VARIABLE_MARK}{variable}") } else { it.to_owned() };
            done[position..].iter_mut().for_each(|it| *it = it.map_texts(&marked));
            lines.push(format!("let {variable} = app.draw(words());"));
            variables.push(variable);
        }
        lines.extend(done[position].to_call().map(|call| call + ";"));
    }
    lines.extend(is_vague.then(|| "assert!(app.screen().shows_app());".to_owned()));
    if is_guessed {
        lines.insert(lines.len() - 1, "// A guess. Say here what must be true now.".to_owned());
    }
    let body = variables.iter().fold(lines.join("\n    "), |body, variable| {
        body.replace(&format!("{:?}", format!("{VARIABLE_MARK}{variable}")), &format!("&{variable}"))
    });
    let when = precondition(entries, now, "s");
    secrets::read_from_variables(&format!(
        "#[kea::property(when = |s| {when})]\nfn {name}(app: &App) {{\n    {body}\n}}"
    ))
}

fn masked(entries: &[Entry]) -> Vec<Done> {
    entries.iter().map(|entry| entry.done.map_texts(&secrets::mask)).collect()
}

fn numbered(name: &str, earlier: usize) -> String {
    if earlier == 0 { name.to_owned() } else { format!("{name}_{}", earlier + 1) }
}

/// The text that is typed at `position`, if any words would do as well: it is plain, and an expectation follows it up.
fn drawable(done: &[Done], entries: &[Entry], position: usize) -> Option<String> {
    let typed = done[position].typed()?;
    let is_plain =
        typed.split(' ').all(|word| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphabetic()));
    let mentions = |later: &Done| match later {
        Done::Expect(_, Claim::HasText(text)) if text == typed => true,
        Done::Expect(selector, _) => selector.literals().contains(&typed),
        _ => false,
    };
    // Words that the app showed before, as in a search for a row, mean something to it.
    let is_new = || entries[..=position].iter().all(|entry| !entry.before.has(text(typed)));
    (is_plain && done[position..].iter().any(mentions) && is_new()).then(|| typed.to_owned())
}

/// That the first widget which is needed shows. A position fits on many pages, so a label must show too.
fn precondition(entries: &[Entry], now: &Screen, screen: &str) -> String {
    let first = entries.iter().find(|entry| entry.done.to_call().is_some());
    let target = first.and_then(|it| it.done.target()).map(|it| it.map_texts(&secrets::mask));
    let needs_label = target.as_ref().is_none_or(Selector::counts_positions);
    let label = new_label(first.map_or(now, |it| &it.before), None).filter(|_| needs_label);
    let clauses: Vec<String> = label.iter().chain(&target).map(|it| format!("{screen}.has({it})")).collect();
    if clauses.is_empty() { format!("{screen}.shows_app()") } else { clauses.join(" && ") }
}

/// That what was typed shows, or else that the last step brought a label.
fn guess(entries: &[Entry], now: &Screen) -> Option<Done> {
    let typed = entries.iter().rev().filter_map(|entry| entry.done.typed());
    let mut typed = typed.filter(|it| !it.is_empty() && !secrets::shows_in(it));
    let shown = typed.find_map(|typed| {
        Some(match now.find(text(typed))? {
            field if field.is_editable() => Done::Expect(field.selector(), Claim::HasText(typed.to_owned())),
            _ => Done::Expect(text(typed), Claim::Exists),
        })
    });
    shown.or_else(|| Some(Done::Expect(new_label(now, entries.last().map(|it| &it.before))?, Claim::Exists)))
}

/// A label that `screen` has, and `earlier` had not. The page's own come before those of a list's rows.
fn new_label(screen: &Screen, earlier: Option<&Screen>) -> Option<Selector> {
    let screen = secrets::masked_screen(screen);
    let labels = app_nodes(&screen).filter(|node| !node.is_editable() && !secrets::has_stand_in(node.text()));
    let labels = labels.filter_map(|node| Some((lasting(node.text()).map(text)?, node)));
    let new = labels.filter(|(selector, _)| earlier.is_none_or(|earlier| !earlier.has(selector)));
    let is_data =
        |node: &Node| node.text().contains(char::is_numeric) || node.ancestors().any(|it| is_list(&it));
    new.min_by_key(|(_, node)| is_data(node)).map(|(selector, _)| selector)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::Action;
    use crate::screen::sketch::sketch;
    use crate::screen::start::{class, id};

    fn recorded(done: Vec<Done>, now: &str) -> String {
        let mut recording = Recording::default();
        done.into_iter().for_each(|it| recording.add(it, sketch("Frame\n  Text '3_tasks'\n  Text 'Inbox'")));
        print(&recording, Form::Property, "p", &sketch(now))
    }

    fn typing(text: &str) -> Done {
        Done::Step(Step::Act(Action::SetText { target: id("f"), text: text.to_owned() }))
    }

    #[test]
    fn a_typed_text_that_is_expected_becomes_a_draw() {
        let add = Done::Step(Step::Act(Action::Click { target: class("View").nth(1) }));
        assert_eq!(
            recorded(vec![add, typing("milk"), typing("x")], "Frame\n  Text 'Today'\n  Text 'milk'"),
            r#"#[kea::property(when = |s| s.has(text("Inbox")) && s.has(class("View").nth(1)))]
fn p(app: &App) {
    app.find(class("View").nth(1)).click();
    let typed = app.draw(words());
    app.find(id("f")).set_text(&typed);
    app.find(id("f")).set_text("x");
    // A guess. Say here what must be true now.
    app.expect(text(&typed)).to_exist();
}"#
        );
    }

    #[test]
    fn a_text_that_means_something_to_the_app_stays_as_it_is() {
        for typed in ["12", "a@b.c", "two  words", "Inbox"] {
            let expected = Done::Expect(id("f"), Claim::HasText(typed.to_owned()));
            let code = recorded(vec![typing(typed), expected], "Frame");
            assert!(
                code.ends_with(&format!(".to_have_text({typed:?});\n}}")) && !code.contains("guess"),
                "{code}"
            );
        }
    }
}

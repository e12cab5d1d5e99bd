//! What a person or a program can tell `drive` to do.

use std::time::Duration;

use serde::de::DeserializeOwned;

use super::named::Named;
use super::recording::{Claim, Form};
use crate::screen::start::scrollable;
use crate::screen::{Action, Control, Intent, Selector, Share};
use crate::trace::Step;

const LONGEST_WAIT: f64 = 600.0;

pub const HELP: &str = r#"A WIDGET is a selector, such as id("save"), or its label, such as Save or "Save all".

Look:
  screen                    Show the screen
  find WIDGET               Show what matches
  screenshot FILE           Save a picture of the screen

Act:
  tap WIDGET                Also long-press and double-tap
  type WIDGET TEXT          Replace the text of a field
  type "TEXT"               Type into the field that has the focus
  clear WIDGET              Empty a field
  swipe DIRECTION [WIDGET]  up, down, left or right
  scroll-to WIDGET          Scroll the first list until it shows
  slide SHARE WIDGET        Move a slider, from 0 to 1
  press KEY                 back, home, enter, search, recents, menu, delete, tab, volume_up or volume_down
  rotate ORIENTATION        landscape or portrait
  launch                    Bring the app to the front
  restart                   Stop the app and start it again, with its data
  background                Go to the home screen and back
  notifications             Open the notifications
  link URL                  Open a deep link
  grant PERMISSION          Also deny
  wait SECONDS              Let time pass

Go somewhere, from a reset:
  reset                     Start afresh, as a run does, and forget the recording
  undo                      Take all recorded steps again but the last
  rewind                    Take those before the mark again
  follow NAME               Take the steps of a main path
  replay FAILURE            Take the steps of a saved failure

Record:
  mark                      End the main path here; what follows is the property
  expect WIDGET [TEXT]      Say that it must show here, or must have this text
  expect-gone WIDGET        Say that it must not show here
  code [NAME]               Print a whole file, with the main path and the property
  path [NAME]               Print only the main path. Also property and initializer

Try your properties:
  properties                List them, and say which apply here
  check NAME                Run one on this screen, after building what you have edited
  rebuild                   Read the settings and install the app again, and come back here
  quit                      Put the device back, and end"#;

#[derive(Debug, PartialEq)]
pub enum Command {
    /// With the label by which its target was named, if it was.
    Take(Step, Option<String>),
    Expect(Named, Claim),
    Wait(Duration),
    Screen,
    Find(Named),
    /// With the file that the terminal saves it in.
    Screenshot(String),
    Reset,
    Follow(String),
    Replay(String),
    Properties,
    Check(String),
    Mark,
    /// With the name of the function.
    Print(Form, String),
    Help,
    Session(SessionCommand),
}

/// What only the starter of the properties' program can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SessionCommand {
    Undo,
    Rewind,
    Rebuild,
    Quit,
}

impl Command {
    /// A line may also be a step as a saved failure holds it.
    pub fn parse(line: &str) -> Result<Self, String> {
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.starts_with('{') {
            return step(line).map(|step| Self::Take(step, None));
        }
        let (verb, rest) = first_word(line);
        let act = |action| Ok(Self::Take(Step::Act(action), None));
        let bare =
            |command| if rest.is_empty() { Ok(command) } else { Err(format!("`{verb}` takes nothing more")) };
        let bare_act = |action| bare(Self::Take(Step::Act(action), None));
        let on = |text: &str, make: &dyn Fn(Selector) -> Action| Ok(Self::on(whole_widget(text)?, make));
        let name_of = |what: &str| match rest {
            "" => Err(format!("`{verb}` needs the name of {what}")),
            _ => Ok(text_of(rest)),
        };
        let print = |form| Ok(Self::Print(form, function_name(rest)?));
        let permission = |granted| Action::Control(Control::Permission { name: rest.to_owned(), granted });
        match verb.to_lowercase().replace('_', "-").as_str() {
            "tap" | "click" => on(rest, &|target| Action::Click { target }),
            "long-press" | "long-click" => on(rest, &|target| Action::LongClick { target }),
            "double-tap" | "double-click" => on(rest, &|target| Action::DoubleClick { target }),
            "clear" => on(rest, &|target| Action::SetText { target, text: String::new() }),
            "type" => match widget(rest)? {
                (Named::Label(_), "") => act(Action::TypeText { text: text_of(rest) }),
                (_, "") => Err("the text is missing; `clear` empties a field".to_owned()),
                (field, text) => {
                    Ok(Self::on(field, &|target| Action::SetText { target, text: text_of(text) }))
                }
            },
            "swipe" => {
                let (direction, target) = first_word(rest);
                let direction = one_of(direction)?;
                if target.is_empty() {
                    return act(Action::SwipeScreen { direction });
                }
                on(target, &|target| Action::Swipe { target, direction })
            }
            "scroll-to" => {
                act(Action::ScrollTo { target: scrollable(true), wanted: whole_widget(rest)?.selector() })
            }
            "slide" => {
                let (share, target) = first_word(rest);
                let to = Share::new(number(share, 1.0)?);
                on(target, &|target| Action::SetProgress { target, to })
            }
            "press" => act(Action::Press { key: one_of(rest)? }),
            "rotate" => act(Action::Rotate { to: one_of(rest)? }),
            "link" => act(Action::Control(Control::Start { intent: Intent::link(text_of(rest)) })),
            "grant" => act(permission(true)),
            "deny" => act(permission(false)),
            "launch" => bare_act(Action::Resume),
            "restart" => bare_act(Action::Restart),
            "background" => bare_act(Action::Background),
            "notifications" => bare_act(Action::OpenNotifications),
            "wait" => Ok(Self::Wait(Duration::from_secs_f64(number(rest, LONGEST_WAIT)?))),
            "expect" => Ok(match widget(rest)? {
                (widget, text) if text.is_empty() || text.starts_with("//") => {
                    Self::Expect(widget, Claim::Exists)
                }
                (widget, text) => Self::Expect(widget, Claim::HasText(text_of(text))),
            }),
            "expect-gone" => Ok(Self::Expect(whole_widget(rest)?, Claim::IsGone)),
            "find" => Ok(Self::Find(whole_widget(rest)?)),
            "check" => name_of("a property; `properties` lists them").map(Self::Check),
            "follow" => name_of("a main path").map(Self::Follow),
            "replay" => name_of("a saved failure").map(Self::Replay),
            "code" => print(Form::File),
            "path" => print(Form::MainPath),
            "property" => print(Form::Property),
            "initializer" => print(Form::Initializer),
            "screen" | "inspect" => bare(Self::Screen),
            "screenshot" => Ok(Self::Screenshot(text_of(rest))),
            "reset" => bare(Self::Reset),
            "properties" => bare(Self::Properties),
            "mark" => bare(Self::Mark),
            "undo" => bare(Self::Session(SessionCommand::Undo)),
            "rewind" => bare(Self::Session(SessionCommand::Rewind)),
            "rebuild" => bare(Self::Session(SessionCommand::Rebuild)),
            "quit" | "exit" => bare(Self::Session(SessionCommand::Quit)),
            "help" => Ok(Self::Help),
            _ => Err(format!("`{verb}` is no command; `help` lists them")),
        }
    }

    fn on(widget: Named, make: &dyn Fn(Selector) -> Action) -> Self {
        let step = Step::Act(make(widget.selector()));
        Self::Take(step, if let Named::Label(label) = widget { Some(label) } else { None })
    }
}

/// An action first, since the error for a step would not say what is wrong with one.
fn step(line: &str) -> Result<Step, String> {
    serde_json::from_str(line).map(Step::Act).or_else(|error| {
        serde_json::from_str(line).map_err(|_: serde_json::Error| format!("that is no step: {error}"))
    })
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn one_of<T: DeserializeOwned>(word: &str) -> Result<T, String> {
    let word = word.to_lowercase().replace('-', "_");
    serde_json::from_value(word.into()).map_err(|error| error.to_string().replace("variant", "word"))
}

fn number(word: &str, most: f64) -> Result<f64, String> {
    word.parse()
        .ok()
        .filter(|it| (0.0..=most).contains(it))
        .ok_or(format!("`{word}` is no number from 0 to {most}"))
}

fn function_name(name: &str) -> Result<String, String> {
    let is_name = !name.starts_with(|c: char| c.is_ascii_digit())
        && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    match name {
        "" => Ok("recorded".to_owned()),
        _ if is_name => Ok(name.to_owned()),
        _ => Err(format!("`{name}` is no name for a function; write one like `to_the_editor`")),
    }
}

/// Whether it is meant as one, and not as a label.
pub fn is_selector(text: &str) -> bool {
    text.split_once('(')
        .is_some_and(|(name, _)| !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase() || c == '_'))
}

/// A widget, and what follows it.
fn widget(text: &str) -> Result<(Named, &str), String> {
    if text.is_empty() {
        return Err("a widget is missing; name it by a selector or by its label".to_owned());
    }
    let (widget, rest) = if is_selector(text) {
        Selector::parse_start(text).map(|(selector, rest)| (Named::Selector(selector), rest))
    } else if text.starts_with(['"', '\'']) {
        Selector::parse_quoted(text).map(|(label, rest)| (Named::Label(label), rest))
    } else {
        let (label, rest) = first_word(text);
        Ok((Named::Label(label.to_owned()), rest))
    }
    .map_err(|error| error.to_string())?;
    Ok((widget, rest.trim_start()))
}

fn whole_widget(text: &str) -> Result<Named, String> {
    match widget(text)? {
        // A line of the screen may be pasted whole.
        (widget, rest) if rest.is_empty() || rest.starts_with("//") => Ok(widget),
        (Named::Label(_), _) => Ok(Named::Label(text.to_owned())),
        (_, rest) => Err(format!("`{rest}` follows the selector; leave it out")),
    }
}

/// In double quotes, or else as it stands.
fn text_of(text: &str) -> String {
    match text.starts_with('"').then(|| Selector::parse_quoted(text)) {
        Some(Ok((quoted, ""))) => quoted,
        _ => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_read_as_people_type_them() {
        let rust = |line: &str| match Command::parse(line) {
            Ok(Command::Take(Step::Act(action), _)) => action.to_rust(),
            other => format!("{other:?}"),
        };
        for (line, expected) in [
            ("tap id('a')  // Button clickable\r", r#"click(id("a"))"#),
            ("TAP Save all (2)", r#"click(shown("Save all (2)").or(desc("Save all (2)")))"#),
            (r#"type id("a") it's  "so""#, r#"set_text(id("a"), "it's  \"so\"")"#),
            (r#"type id("a") " x\n""#, r#"set_text(id("a"), " x\n")"#),
            (r#"type "two words""#, r#"type_text("two words")"#),
            ("expect Title two words", r#"Ok(Expect(Label("Title"), HasText("two words")))"#),
            ("expect 'Save all'", r#"Ok(Expect(Label("Save all"), Exists))"#),
            (r#"{"do": "check", "property": "a"}"#, r#"Ok(Take(Check { property: "a", draws: [] }, None))"#),
            ("press volume-up", "press(Key::VolumeUp)"),
            (r#"{"do": "swipe_screen", "direction": "up"}"#, "swipe_screen(Direction::Up)"),
        ] {
            assert_eq!(rust(line), expected);
        }
        for (line, cause) in [
            ("tap", "a widget is missing"),
            ("tap idd(\"a\")", "did you mean `id`"),
            ("press up", "expected one of `back`"),
            ("slide NaN x", "no number from 0 to 1"),
            ("path 1st", "no name for a function"),
            (r#"{"do": "click"}"#, "missing field `target`"),
            ("shake", "`help` lists them"),
        ] {
            assert!(rust(line).contains(cause), "{line}: {}", rust(line));
        }
    }
}

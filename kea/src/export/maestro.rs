//! A Maestro flow. Each command is one line of JSON, which is YAML too, whatever the app's texts hold.

use serde_json::{Value, json};

use super::{Piece, heading, one_line, pieces, secret_variables};
use crate::device::full_permission;
use crate::screen::{Action, Control, Direction, Key, Orientation, Share};
use crate::trace::{Instruction, Landmark, Saved, Walkthrough};

const USAGE: &str = "\
#
# Run it with `maestro test FILE`. The steps begin on an app with no data. The flow keeps the app's data unless you add
# `-e CLEAR=true`, which erases it.
";
/// Every keyboard's window has the first. Maestro itself knows a keyboard by the second.
const KEYBOARD_IDS: &str = r"android:id/inputArea|com\.google\.android\.inputmethod\.latin:id/.*";
/// Those of home screens, and of the system's dialog about a crash or a hang.
const IDS_AFTER_A_CRASH: &str = r".*launcher.*:id/.*|com\.miui\.home:id/.*|android:id/aerr_.*";
const MOST_ERASED: u32 = 200;
const MOST_SWIPES: u32 = 15;

pub fn flow(saved: &Saved, walkthrough: &Walkthrough) -> String {
    let mut lines =
        vec![format!("{}{USAGE}appId: {}\n---", heading(saved, walkthrough), json!(literal(&saved.app)))];
    let mut add = |comment: &str, commands: Vec<Value>| {
        lines.push(format!("\n# {}", one_line(comment)));
        lines.extend(commands.iter().map(line));
    };
    for (variable, stand_in, value) in secret_variables(walkthrough) {
        let comment = format!("`-e {variable}=...` gives the secret that the steps call {stand_in}");
        let value = value.map_or(variable.clone(), |it| {
            format!("typeof {variable} !== 'undefined' ? {variable} : '{it}'")
        });
        add(&comment, vec![script(&format!("output.{variable} = {value}"))]);
    }
    let clear = json!({"when": {"true": "${typeof CLEAR !== 'undefined' && CLEAR == 'true'}"}, "commands": ["clearState"]});
    add("Start the app", vec![json!({"runFlow": clear}), launch(true, &walkthrough.permissions)]);
    let mut has_typed = false;
    for (instruction, action, is_optional) in walkthrough.instructions() {
        let mut commands = (action.and_then(|it| commands(it, instruction, walkthrough)))
            .unwrap_or_else(|| vec![give_up("Maestro cannot do this step")]);
        // This device may show a keyboard where kea's did not. It would cover a widget, or take a Back.
        let may_meet_keyboard = match action {
            Some(Action::Press { key: Key::Back }) => true,
            Some(Action::Press { key: Key::Search | Key::Enter } | Action::TypeText { .. }) => false,
            _ => has_typed,
        };
        if may_meet_keyboard && !instruction.keyboard {
            commands.insert(0, close_keyboard());
        }
        has_typed = action.is_some_and(|action| action.text().is_some());
        if let Some(widget) = instruction.widget.as_ref().and_then(selector).filter(|_| is_optional) {
            commands = vec![json!({"runFlow": {"when": {"visible": widget}, "commands": commands}})];
        }
        add(&instruction.words, commands);
    }
    let (comment, check) = check(saved, walkthrough);
    add(comment, [vec![json!("waitForAnimationToEnd")], check].concat());
    lines.join("\n") + "\n"
}

/// Unless it is told which permissions to grant, Maestro grants them all.
fn launch(stops_it: bool, permissions: &[String]) -> Value {
    let granted: serde_json::Map<_, _> =
        permissions.iter().map(|it| (full_permission(it), "allow".into())).collect();
    json!({"launchApp": {"stopApp": stops_it, "permissions": granted}})
}

/// With no keyboard, `hideKeyboard` is a press of Back.
fn close_keyboard() -> Value {
    json!({"runFlow": {"when": {"visible": {"id": KEYBOARD_IDS}}, "commands": ["hideKeyboard"]}})
}

fn give_up(why: &str) -> Value {
    json!({"assertTrue": {"condition": "${false}", "label": why}})
}

fn line(command: &Value) -> String {
    match command.as_object().and_then(|it| it.iter().next()) {
        Some((name, value)) => format!("- {name}: {value}"),
        None => format!("- {}", command.as_str().unwrap_or_default()),
    }
}

/// The commands that fail while the bug is there, and what to say of them.
fn check(saved: &Saved, walkthrough: &Walkthrough) -> (&'static str, Vec<Value>) {
    let ending = &walkthrough.ending;
    if ending.crashed {
        let comment = "This fails if the app has left the screen. It cannot tell if Android has started the app again; \
                       the script of `--as adb` can";
        return (comment, vec![still_in_front(saved, walkthrough)]);
    }
    let assertion = match (&ending.right, &ending.wrong[..]) {
        (Some(right), _) => selector(right).map(|it| json!({"assertVisible": it})),
        (None, [wrong]) if wrong.empty_but_for.is_none() => {
            selector(wrong).map(|it| json!({"assertNotVisible": it}))
        }
        _ => None,
    };
    let shown: Vec<Value> = ending.wrong.iter().filter_map(selector).collect();
    match assertion {
        Some(assertion) => ("This fails while the bug is there", vec![assertion]),
        // `containsDescendants` would be shorter, but matches only the root, which Maestro does not count as visible.
        None if shown.len() > 1 => {
            let count = |widget| json!({"runFlow": {"when": {"visible": widget}, "commands": [script("output.seen++")]}});
            let verdict = json!({"assertTrue": format!("${{output.seen < {}}}", shown.len())});
            let commands =
                [script("output.seen = 0")].into_iter().chain(shown.iter().map(count)).chain([verdict]);
            ("This fails if the screen shows all that it did when kea saw the bug", commands.collect())
        }
        None => (
            "Compare this picture with Expected and Got, above",
            vec![json!({"takeScreenshot": "kea-failure"}), give_up("Only a person can judge this screen")],
        ),
    }
}

/// Maestro reads no log, and cannot ask for a widget's package.
fn still_in_front(saved: &Saved, walkthrough: &Walkthrough) -> Value {
    let own_ids = format!("{}:id/", saved.app);
    let mut widgets = walkthrough.instructions().filter_map(|(it, ..)| it.widget.as_ref());
    if widgets.any(|widget| widget.id.starts_with(&own_ids)) {
        json!({"assertVisible": {"id": pattern(&own_ids) + ".*"}})
    } else {
        json!({"assertNotVisible": {"id": format!("(?!{})({IDS_AFTER_A_CRASH})", pattern(&own_ids))}})
    }
}

fn script(code: &str) -> Value {
    json!({"evalScript": format!("${{{code}}}")})
}

/// `None` if Maestro cannot do it.
fn commands(action: &Action, instruction: &Instruction, walkthrough: &Walkthrough) -> Option<Vec<Value>> {
    let named = || instruction.widget.as_ref().and_then(selector);
    let touched =
        || named().or_else(|| Some(json!({"point": percents(instruction.widget.as_ref()?.touch?[1])})));
    let swipe = |direction: Direction| {
        let mut swipe = json!({"direction": format!("{direction:?}").to_uppercase()});
        named().into_iter().for_each(|widget| swipe["from"] = widget);
        json!({"swipe": swipe})
    };
    let typing = |text: &str| {
        let pieces = pieces(text, walkthrough).into_iter().map(|piece| match piece {
            Piece::Plain(text) => literal(text),
            Piece::Secret(variable) => format!("${{output.{variable}}}"),
        });
        pieces.map(|text| json!({"inputText": text})).collect::<Vec<_>>()
    };
    let (home, resume) = (json!({"pressKey": "Home"}), launch(false, &[]));
    let state = |on: bool| if on { "enabled" } else { "disabled" };
    Some(match action {
        Action::Click { .. } => vec![json!({"tapOn": touched()?})],
        Action::LongClick { .. } | Action::Hold { .. } => vec![json!({"longPressOn": touched()?})],
        Action::DoubleClick { .. } => vec![json!({"doubleTapOn": touched()?})],
        Action::ClickAt { at } => vec![json!({"tapOn": {"point": percents(*at)}})],
        Action::SetProgress { to, .. } => {
            let mut slider = named()?;
            slider["point"] = percents((*to, Share::new(0.5))).into();
            vec![json!({"tapOn": slider})]
        }
        Action::SetText { text, .. } => {
            [vec![json!({"tapOn": touched()?}), json!({"eraseText": MOST_ERASED})], typing(text)].concat()
        }
        Action::TypeText { text } => typing(text),
        Action::Swipe { direction, .. }
        | Action::SwipeScreen { direction }
        | Action::Fling { direction, .. } => {
            vec![swipe(*direction)]
        }
        Action::SwipeBy { swipe: by, .. } | Action::SwipeScreenBy { swipe: by } => vec![swipe(by.direction)],
        Action::SwipeBetween { from, to, ms } => {
            vec![json!({"swipe": {"start": percents(*from), "end": percents(*to), "duration": ms}})]
        }
        Action::ScrollToEdge { edge, .. } => {
            vec![json!({"repeat": {"times": MOST_SWIPES, "commands": [swipe(edge.direction())]}})]
        }
        Action::ScrollTo { wanted, .. } => {
            vec![json!({"scrollUntilVisible": {"element": selector(&Landmark::of_selector(wanted)?)?}})]
        }
        Action::Press { key: Key::Back } if instruction.keyboard => vec![close_keyboard()],
        Action::Press { key } => vec![json!({"pressKey": key_name(*key)?})],
        Action::Rotate { to: Orientation::Portrait } => vec![json!({"setOrientation": "PORTRAIT"})],
        Action::Rotate { .. } => vec![json!({"setOrientation": "LANDSCAPE_LEFT"})],
        Action::OpenNotifications => vec![json!({"swipe": {"start": "50%,0%", "end": "50%,80%"}})],
        Action::Background => vec![home, resume],
        Action::KillInBackground => vec![home, json!("killApp"), resume],
        Action::Resume => vec![resume],
        Action::Restart => vec![launch(true, &[])],
        Action::Control(Control::Start { intent }) => vec![json!({"openLink": link(intent.as_link()?)})],
        Action::Control(Control::Permission { name, granted }) => {
            let permissions = json!({full_permission(name): if *granted { "allow" } else { "deny" }});
            vec![json!({"setPermissions": {"permissions": permissions}})]
        }
        Action::Control(Control::Network { on }) => vec![json!({"setAirplaneMode": state(!on)})],
        Action::Control(Control::DarkTheme { on }) => vec![json!({"setDarkMode": state(*on)})],
        Action::Control(_)
        | Action::Pinch { .. }
        | Action::DragTo { .. }
        | Action::Drag { .. }
        | Action::Optional { .. } => return None,
    })
}

fn key_name(key: Key) -> Option<&'static str> {
    Some(match key {
        Key::Back => "Back",
        Key::Home => "Home",
        Key::Enter | Key::Search => "Enter",
        Key::Menu => "Remote Menu",
        Key::Delete => "Backspace",
        Key::VolumeUp => "Volume Up",
        Key::VolumeDown => "Volume Down",
        // Maestro's Tab is the space bar on Android.
        Key::Recents | Key::Tab => return None,
    })
}

/// Maestro cannot ask for a class, and its `text` matches descriptions too.
fn selector(widget: &Landmark) -> Option<Value> {
    let words = if widget.text.is_empty() { &widget.desc } else { &widget.text };
    let named = [("id", &widget.id), ("text", words)].into_iter().filter(|(_, value)| !value.is_empty());
    let mut fields: serde_json::Map<_, _> =
        named.map(|(name, value)| (name.to_owned(), pattern(value).into())).collect();
    if fields.is_empty() {
        return None;
    }
    fields.extend(widget.checked.map(|checked| ("checked".to_owned(), checked.into())));
    fields.extend((widget.index > 0).then(|| ("index".to_owned(), widget.index.into())));
    Some(fields.into())
}

/// Maestro reads ids and texts as regular expressions. An escaped `{` also keeps `${` from starting a script.
fn pattern(text: &str) -> String {
    let escaped =
        text.chars().flat_map(|c| r"\.+*?()|[]{}^$".contains(c).then_some('\\').into_iter().chain([c]));
    escaped.collect()
}

/// Maestro runs what is within `${` and `}` as JavaScript.
fn literal(text: &str) -> String {
    text.replace("${", "${String.fromCharCode(36)}{")
}

/// Maestro puts a link in a command of the device's shell, between double quotes.
fn link(url: &str) -> String {
    let encoded =
        |c: char| if "$`\"\\".contains(c) { format!("%{:02X}", u32::from(c)) } else { c.to_string() };
    url.chars().map(encoded).collect()
}

fn percents((across, down): (Share, Share)) -> String {
    format!("{:.0}%,{:.0}%", across.get() * 100.0, down.get() * 100.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::Intent;
    use crate::trace::{Ending, Passage};

    fn flow_of(action: Action, ending: Ending) -> String {
        let actions = vec![Instruction { action: Some(action), ..Instruction::told(String::new()) }];
        let walkthrough =
            Walkthrough { steps: vec![Passage { check: None, actions }], ending, ..Walkthrough::default() };
        flow(&Saved { app: "org.app".to_owned(), ..Saved::default() }, &walkthrough)
    }

    #[test]
    fn no_flow_passes_for_want_of_an_assertion() {
        let back = || Action::Press { key: Key::Back };
        let crash = flow_of(back(), Ending { crashed: true, ..Ending::default() });
        assert!(crash.lines().last().unwrap().starts_with("- assertNotVisible"), "{crash}");
        assert!(flow_of(back(), Ending::default()).lines().last().unwrap().contains("${false}"));
    }

    #[test]
    fn a_flow_grants_nothing_of_its_own_and_a_link_stays_text() {
        let open = Action::Control(Control::Start { intent: Intent::link("a://$(id)`id`\"") });
        let flow = flow_of(open, Ending::default());
        assert!(flow.contains(r#""permissions":{}"#) && flow.contains("a://%24(id)%60id%60%22"), "{flow}");
    }
}

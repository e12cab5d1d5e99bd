//! A POSIX shell script that needs only adb.

use std::time::Duration;

use super::{Piece, heading, one_line, pieces, secret_variables};
use crate::device::{full_permission, intent_options, key_code};
use crate::probe::quote;
use crate::screen::{Action, Bounds, Control, Key, Orientation, Share, Swipe};
use crate::trace::{Ending, Instruction, Landmark, Saved, Walkthrough};

const FUNCTIONS: &str = include_str!("adb.sh");
const USAGE: &str = "\
#
# Run it with `sh FILE`; ANDROID_SERIAL chooses the device. The steps begin on an app with no data. The script keeps
# the app's data unless you give it --clear, which erases it.
# It exits with 1 if the failure shows, with 0 if it does not, and with 2 if a step cannot be taken.
# It compares with the very values that kea saw, so a mend that changes what is expected needs `cargo kea replay`.
";
const LONG_PRESS_MS: u32 = 1000;
const FLING: Duration = Duration::from_millis(40);
const MOST_SWIPES: u32 = 30;

pub fn script(saved: &Saved, walkthrough: &Walkthrough) -> String {
    let mut lines = vec![format!("#!/bin/sh\n{}{USAGE}", heading(saved, walkthrough))];
    // The name goes through a second shell, on the device.
    lines.push(format!(
        "app={}",
        quote(&saved.app.replace(|c: char| !c.is_alphanumeric() && !"._".contains(c), ""))
    ));
    for (variable, stand_in, value) in secret_variables(walkthrough) {
        lines.push(format!("# The secret that the steps call {}", one_line(stand_in)));
        lines.push(match value {
            Some(value) => format!(": \"${{{variable}:={value}}}\""),
            None => format!(
                "[ -n \"${{{variable}:-}}\" ] || {{ echo 'Set {variable} to the secret.' >&2; exit 2; }}"
            ),
        });
    }
    lines.push(format!("\n{}", FUNCTIONS.split_once("\n\n").unwrap_or_default().1));
    lines.extend(walkthrough.permissions.iter().map(|name| permission("grant", name)));
    lines.extend(walkthrough.ending.crashed.then(|| "earlier_crash=$(last_crash)".to_owned()));
    lines.push("launch".to_owned());
    for (instruction, action, is_optional) in walkthrough.instructions() {
        lines.push(format!("\nprintf '%s\\n' {}", quote(&one_line(&instruction.words))));
        lines.extend(match action.and_then(|action| body(action, instruction, saved, walkthrough)) {
            Some(body) => aimed(body, instruction, is_optional),
            None => vec!["by_hand".to_owned()],
        });
    }
    lines.push(verdict(&walkthrough.ending));
    lines.join("\n")
}

/// `body`, after what finds its widget.
fn aimed(body: String, instruction: &Instruction, is_optional: bool) -> Vec<String> {
    let types_on = matches!(
        instruction.action,
        Some(Action::TypeText { .. } | Action::Press { key: Key::Search | Key::Enter })
    );
    let mut lines = Vec::from_iter((!instruction.keyboard && !types_on).then(|| "close_keyboard".to_owned()));
    lines.extend(match &instruction.widget {
        Some(widget) if is_optional => vec![format!("if is_there 2 {}; then {body}; fi", search(widget))],
        Some(widget) => vec![format!("await {}", search(widget)), body],
        // A look waits until the screen is still.
        None => vec!["whole_screen".to_owned(), body],
    });
    lines
}

/// `None` if adb cannot do it.
fn body(
    action: &Action,
    instruction: &Instruction,
    saved: &Saved,
    walkthrough: &Walkthrough,
) -> Option<String> {
    if action.target().is_some() && instruction.widget.is_none() {
        return None;
    }
    let touch = instruction.widget.as_ref().and_then(|widget| widget.touch);
    let at = touch.map_or("500 500".to_owned(), |[within, _]| thousandths(within));
    Some(match action {
        Action::Click { .. } => format!("tap {at}"),
        Action::LongClick { .. } => format!("stroke {at} {at} {LONG_PRESS_MS}"),
        Action::Hold { ms, .. } => format!("stroke {at} {at} {ms}"),
        Action::ClickAt { at } => format!("tap {}", thousandths(*at)),
        Action::SetProgress { to, .. } => format!("tap {}", thousandths((*to, Share::new(0.5)))),
        Action::SetText { text, .. } => {
            [vec![format!("focus {at}; erase")], typing(text, walkthrough)?].concat().join("; ")
        }
        Action::TypeText { text } => [vec![":".to_owned()], typing(text, walkthrough)?].concat().join("; "),
        Action::Swipe { direction, .. } | Action::SwipeScreen { direction } => stroke(Swipe::new(*direction)),
        Action::SwipeBy { swipe, .. } | Action::SwipeScreenBy { swipe } => stroke(*swipe),
        Action::Fling { direction, .. } => stroke(Swipe::new(*direction).lasting(FLING)),
        Action::SwipeBetween { from, to, ms } => {
            format!("stroke {} {} {ms}", thousandths(*from), thousandths(*to))
        }
        Action::ScrollToEdge { edge, .. } => {
            format!("for _ in $(seq {MOST_SWIPES}); do {}; done", stroke(Swipe::new(edge.direction())))
        }
        Action::ScrollTo { wanted, .. } => format!(
            "for _ in $(seq {MOST_SWIPES}); do is_there 1 {} && break; stroke 500 800 500 200 500; done",
            search(&Landmark::of_selector(wanted)?)
        ),
        Action::Press { key: Key::Back } if instruction.keyboard => "close_keyboard".to_owned(),
        Action::Press { key } => format!("phone input keyevent {}", key_code(*key)),
        Action::Rotate { to } => format!(
            "setting user_rotation {}; setting accelerometer_rotation 0; sleep 1",
            u8::from(*to == Orientation::Landscape)
        ),
        Action::OpenNotifications => "phone cmd statusbar expand-notifications".to_owned(),
        Action::Background => "phone input keyevent 3; sleep 1; launch".to_owned(),
        Action::KillInBackground => {
            "phone input keyevent 3; sleep 3; phone am kill \"$app\"; launch".to_owned()
        }
        Action::Resume => "launch".to_owned(),
        Action::Restart => "phone am force-stop \"$app\"; launch".to_owned(),
        Action::Control(control) => controlling(control, &saved.app)?,
        Action::DoubleClick { .. }
        | Action::Pinch { .. }
        | Action::DragTo { .. }
        | Action::Drag { .. }
        | Action::Optional { .. } => return None,
    })
}

/// What could not be put back, or would replace a file, is left to the person.
fn controlling(control: &Control, app: &str) -> Option<String> {
    let send = |verb, intent| {
        format!("phone {} >/dev/null", quote(&format!("am {verb} {}", intent_options(intent, app))))
    };
    match control {
        Control::Start { intent } => Some(send("start -W", intent)),
        Control::Broadcast { intent } => Some(send("broadcast", intent)),
        Control::Permission { name, granted: true } => Some(permission("grant", name)),
        Control::Permission { name, granted: false } => {
            Some(format!("phone input keyevent 3; sleep 1; {}; launch", permission("revoke", name)))
        }
        Control::FontScale { percent } => Some(format!("setting font_scale {}", f32::from(*percent) / 100.0)),
        Control::PutFile { .. }
        | Control::Network { .. }
        | Control::DarkTheme { .. }
        | Control::Locale { .. } => None,
    }
}

fn permission(verb: &str, name: &str) -> String {
    format!("phone pm {verb} \"$app\" {}", quote(&quote(&full_permission(name))))
}

/// `input text` types only printable ASCII, and reads `%s` as a space.
fn typing(text: &str, walkthrough: &Walkthrough) -> Option<Vec<String>> {
    let commands = pieces(text, walkthrough).into_iter().flat_map(|piece| match piece {
        Piece::Secret(variable) => vec![format!("type_text \"${variable}\"")],
        Piece::Plain(text) => {
            text.split_inclusive('%').map(|part| format!("type_text {}", quote(part))).collect()
        }
    });
    text.bytes().all(|byte| (b' '..=b'~').contains(&byte)).then(|| commands.collect())
}

fn stroke(swipe: Swipe) -> String {
    let (from, to) = swipe.ends(Bounds::new(0, 0, 1000, 1000));
    format!("stroke {} {} {} {} {}", from.x, from.y, to.x, to.y, swipe.ms)
}

fn thousandths((across, down): (Share, Share)) -> String {
    format!("{:.0} {:.0}", across.get() * 1000.0, down.get() * 1000.0)
}

/// The arguments of `is_there`: the widget's number, and the parts of its line in a dump.
fn search(widget: &Landmark) -> String {
    format!("{} {}", widget.index + 1, parts(widget))
}

fn parts(widget: &Landmark) -> String {
    let attribute =
        |name: &str, value: &str| format!(" {name}=\"{}\"", quick_xml::escape::partial_escape(value));
    let named = [("text", &widget.text), ("content-desc", &widget.desc), ("class", &widget.class)];
    let mut parts: Vec<String> = named
        .into_iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| attribute(name, value))
        .collect();
    // `grep -F` takes each line as one more choice.
    parts.extend(match widget.id.as_str() {
        "" => None,
        id if id.contains(':') => Some(attribute("resource-id", id)),
        id => Some(format!("{}\n:id/{id}\"", attribute("resource-id", id))),
    });
    parts.extend(widget.checked.map(|checked| attribute("checked", &checked.to_string())));
    parts.extend(widget.empty_but_for.as_deref().map(|hint| match hint {
        "" => attribute("text", ""),
        start => format!("{}\n{}", attribute("text", ""), attribute("text", start).trim_end_matches('"')),
    }));
    parts.iter().map(|part| quote(part)).collect::<Vec<_>>().join(" ")
}

fn verdict(Ending { got, crashed, right, wrong, .. }: &Ending) -> String {
    let passes =
        |why: &str| format!("{{ echo {}; exit 0; }}", quote(&format!("The failure did not show: {why}.")));
    let mut lines = vec!["\nsleep 1".to_owned()];
    if *crashed {
        lines.push(
            "for _ in 1 2 3 4 5 6 7 8; do [ \"$(last_crash)\" = \"$earlier_crash\" ] && sleep 1; done"
                .to_owned(),
        );
        lines.push(format!("[ \"$(last_crash)\" != \"$earlier_crash\" ] || {}", passes("the app went on")));
    } else if let Some(right) = right {
        lines.push(format!("! is_there 3 {} || {}", search(right), passes("the screen is as expected")));
    } else if wrong.is_empty() {
        return "\necho 'Now compare the screen with Expected and Got, at the top of this script.'\nexit 2\n"
            .to_owned();
    } else {
        lines.push(format!(
            "differs() {}\nwhole_screen",
            passes("the screen differs from the one that kea saw")
        ));
        lines.extend(wrong.iter().map(|widget| format!("[ -n \"$(nth {})\" ] || differs", search(widget))));
    }
    lines.push(format!(
        "printf '%s\\n' {}\nexit 1\n",
        quote(&format!("The failure shows. {}", one_line(got)))
    ));
    lines.join("\n")
}

#[test]
fn an_empty_field_is_known_by_the_start_of_a_long_hint() {
    let screen = crate::screen::sketch::sketch("Frame\n  Field editable");
    let screen = screen.with_widgets(|widget| widget.hint = "Call Ann\nBuy milk".to_owned());
    let empty = Landmark::as_shown(&screen.node(1)).unwrap();
    assert!(parts(&empty).ends_with("' text=\"\"\n text=\"Call Ann'"), "{}", parts(&empty));
}

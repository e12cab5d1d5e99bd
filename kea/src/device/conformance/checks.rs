//! The checks. Each that needs the first page opens it afresh, so that one failure does not spread.

use std::time::Duration;

use super::{Ended, REACTION_WITHIN, Stop, Trial, describe_windows, labels};
use crate::device::{Capability, CrashSearch, Input};
use crate::probe::quote;
use crate::screen::{Key, Node, Orientation, Point, Screen};

type Check = fn(&mut Trial) -> Ended;

pub(super) const ALL: [(&str, Check); 16] = [
    ("shell", shell),
    ("launch and dump", launch_and_dump),
    ("activity", activity),
    ("screenshot", screenshot),
    ("tap and back", tap_and_back),
    ("tap after a pause", tap_after_a_pause),
    ("swipe", swipe),
    ("ASCII text", ascii_text),
    ("Unicode text", unicode_text),
    ("keyboard", keyboard),
    ("rotation", rotation),
    ("notifications", notifications),
    ("home and return", home_and_return),
    ("recovery", recovery),
    ("stop", stop),
    ("no crash", no_crash),
];

/// Longer than the agent keeps an idle connection.
const PAUSE: Duration = Duration::from_millis(5500);
/// Rows that only lead to a page. On some phones other rows act at once.
const QUIET_ROWS: [&str; 12] = [
    "about", "display", "battery", "storage", "sound", "apps", "关于", "显示", "电池", "存储", "声音", "应用",
];

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), Stop> {
    if holds { Ok(()) } else { Err(Stop::Fail(otherwise())) }
}

fn skip(why: &str) -> Stop {
    Stop::Skip(why.to_owned())
}

fn needs(trial: &Trial, capability: Capability) -> Result<(), Stop> {
    let lack = trial.driver.info().lacks.iter().find(|(lacking, _)| *lacking == capability);
    lack.map_or(Ok(()), |(_, why)| Err(skip(why)))
}

fn shell(trial: &mut Trial) -> Ended {
    let text = "it's $HOME; 中";
    let ran = trial.driver.shell(&format!("echo {}; echo two >&2; exit 7", quote(text)), REACTION_WITHIN)?;
    let mut lines: Vec<_> = ran.output.lines().collect();
    lines.sort_unstable();
    require(lines == [text, "two"] && ran.status == 7, || {
        format!("expected two lines and status 7, got {ran:?}")
    })?;
    Ok(String::new())
}

fn launch_and_dump(trial: &mut Trial) -> Ended {
    let screen = trial.first_page()?;
    let reachable = screen.nodes().filter(|node| node.is_clickable() && node.tap_point().is_some()).count();
    require(reachable > 0, || {
        format!("nothing can be tapped; the windows are {}", describe_windows(&screen))
    })?;
    Ok(format!("{} nodes on {}; {}", screen.nodes().count(), screen.bounds(), describe_windows(&screen)))
}

fn activity(trial: &mut Trial) -> Ended {
    let front =
        trial.driver.activity()?.ok_or_else(|| Stop::Fail("the device names no activity".to_owned()))?;
    Ok(format!("{front}, of {} declared", trial.driver.info().activities.len()))
}

fn screenshot(trial: &mut Trial) -> Ended {
    let image = trial.driver.screenshot()?;
    let start: &[u8] = if image.extension == "png" { b"\x89PNG\r\n" } else { b"\xff\xd8\xff" };
    require(image.bytes.starts_with(start), || format!("its bytes are not a {}", image.extension))?;
    Ok(format!("{} of {} bytes", image.extension, image.bytes.len()))
}

/// The point of a row that holds no switch.
fn quiet_row(screen: &Screen) -> Option<Point> {
    let is_switch =
        |node: Node| node.is_checkable() || node.class().contains("Switch") || node.class() == "Toggle";
    let is_quiet = |label: &Node| QUIET_ROWS.iter().any(|word| label.text().to_lowercase().starts_with(word));
    screen.nodes().filter(|node| !node.window().kind.is_overlay()).filter(is_quiet).find_map(|label| {
        let row = [label.clone()].into_iter().chain(label.ancestors()).find(Node::is_clickable)?;
        if row.is_checkable() || row.descendants().any(is_switch) { None } else { label.tap_point() }
    })
}

fn open_a_page(trial: &mut Trial, pause: Duration) -> Ended {
    let first = trial.first_page()?;
    let row =
        quiet_row(&first).ok_or_else(|| skip("no row is known to be harmless; try in English or Chinese"))?;
    trial.driver.wait(pause)?;
    trial.after(Input::Tap(row), "another page", |screen| labels(screen) != labels(&first))?;
    // One Back is enough only if the tap came once.
    trial.after(Input::Key(Key::Back), "the first page again", |screen| labels(screen) == labels(&first))?;
    Ok(String::new())
}

fn tap_and_back(trial: &mut Trial) -> Ended {
    open_a_page(trial, Duration::ZERO)
}

fn tap_after_a_pause(trial: &mut Trial) -> Ended {
    open_a_page(trial, PAUSE)
}

fn swipe(trial: &mut Trial) -> Ended {
    let first = trial.first_page()?;
    let lists = first.nodes().filter(Node::is_scrollable).filter_map(|list| list.exposed());
    let list = lists.max_by_key(|area| area.area()).ok_or_else(|| skip("the first page does not scroll"))?;
    let (from, to) = (list.at(0.5, 0.75), list.at(0.5, 0.3));
    let swipe = Input::Swipe { from, to, lasting: Duration::from_millis(400) };
    trial.after(swipe, "a scrolled list", |screen| {
        screen.shows_app() && !screen.content().eq(first.content())
    })?;
    Ok(String::new())
}

fn search_field(screen: &Screen) -> Option<Node> {
    screen.nodes().find(|node| node.is_editable() && !node.window().kind.is_overlay())
}

fn open_search(trial: &mut Trial) -> Result<Screen, Stop> {
    let mut screen = trial.first_page()?;
    if search_field(&screen).is_none() {
        let is_search = |node: &Node| {
            let words = format!("{} {} {}", node.id(), node.desc(), node.text()).to_lowercase();
            (words.contains("search") || words.contains("搜索")) && !node.window().kind.is_overlay()
        };
        let at = screen.nodes().filter(is_search).find_map(|node| node.tap_point());
        let at = at.ok_or_else(|| skip("this Settings app has no search"))?;
        screen = trial.after(Input::Tap(at), "a search field", |screen| search_field(screen).is_some())?;
    }
    Ok(screen)
}

/// Sets the text of the search field, then types more. Nothing is submitted.
fn search_for(trial: &mut Trial, set: &str, typed: &str) -> Ended {
    let mut screen = open_search(trial)?;
    let shows =
        |text: String| move |screen: &Screen| search_field(screen).is_some_and(|field| field.has_text(&text));
    let field_of = |screen: &Screen| {
        let field = search_field(screen).and_then(|field| Some((field.tap_point()?, field)));
        field.ok_or_else(|| {
            Stop::Fail(format!("the field is covered; the windows are {}", describe_windows(screen)))
        })
    };
    for text in ["to be replaced", set] {
        let (at, field) = field_of(&screen)?;
        let input = Input::SetText { field, at, text: text.to_owned() };
        screen = trial.after(input, &format!("{text:?} in the field"), shows(text.to_owned()))?;
    }
    let whole = format!("{set}{typed}");
    let input = Input::TypeText { field: search_field(&screen), text: typed.to_owned() };
    screen = trial.after(input, &format!("{whole:?} in the field"), shows(whole.clone()))?;
    let (at, field) = field_of(&screen)?;
    let exact = trial.driver.exact_text(&field)?;
    require(exact == whole, || format!("the exact text is {exact:?}, not {whole:?}"))?;
    let windows = describe_windows(&screen);
    let may_show_hint = trial.driver.info().hints_look_like_text;
    let is_empty =
        |field: Node| field.text().is_empty() || may_show_hint && !field.text().contains(&whole[..2]);
    let input = Input::SetText { field, at, text: String::new() };
    trial.after(input, "an empty field", |screen| search_field(screen).is_some_and(is_empty))?;
    // The search may be another app, which stopping Settings would leave in front.
    trial.driver.send(&Input::Key(Key::Back))?;
    trial.driver.send(&Input::Key(Key::Back))?;
    Ok(windows)
}

fn ascii_text(trial: &mut Trial) -> Ended {
    search_for(trial, r#"zq 'a' "b" $c & 5%s <d>"#, " 100% \\;")
}

fn unicode_text(trial: &mut Trial) -> Ended {
    needs(trial, Capability::UnicodeText)?;
    search_for(trial, "zq é 中文 😀", " ü😀")
}

/// kea presses Back to get a keyboard out of the way. If it saw one that is not there, that would leave the page.
fn keyboard(trial: &mut Trial) -> Ended {
    let field = search_field(&open_search(trial)?).and_then(|field| field.tap_point());
    trial.driver.send(&Input::Tap(field.ok_or_else(|| Stop::Fail("the field is covered".to_owned()))?))?;
    let shown = trial.watch(Screen::has_keyboard)?;
    if shown.is_some() {
        let is_closed = |screen: &Screen| !screen.has_keyboard() && search_field(screen).is_some();
        trial.after(Input::Key(Key::Back), "the field with no keyboard", is_closed)?;
    }
    // The search may be another app, which stopping Settings would leave in front.
    trial.driver.send(&Input::Key(Key::Back))?;
    shown.map(|screen| describe_windows(&screen)).ok_or_else(|| skip("no keyboard was seen"))
}

fn rotation(trial: &mut Trial) -> Ended {
    needs(trial, Capability::Rotation)?;
    trial.first_page()?;
    let is = |orientation| move |screen: &Screen| screen.orientation() == orientation;
    let upright =
        trial.after(Input::Rotate(Orientation::Portrait), "an upright display", is(Orientation::Portrait))?;
    trial.driver.send(&Input::Rotate(Orientation::Landscape))?;
    let turned = trial.watch(is(Orientation::Landscape))?;
    trial.after(Input::Rotate(Orientation::Portrait), "an upright display", is(Orientation::Portrait))?;
    let turned =
        turned.ok_or_else(|| skip("the display did not turn; some Settings apps stay upright"))?.bounds();
    require(turned.width() == upright.bounds().height(), || format!("{} became {turned}", upright.bounds()))?;
    Ok(turned.to_string())
}

fn notifications(trial: &mut Trial) -> Ended {
    needs(trial, Capability::Notifications)?;
    trial.first_page()?;
    let shade = trial.after(Input::OpenNotifications, "the shade in front", |screen| !screen.shows_app())?;
    trial.after(Input::Key(Key::Back), "Settings in front", Screen::shows_app)?;
    Ok(describe_windows(&shade))
}

fn home_and_return(trial: &mut Trial) -> Ended {
    trial.first_page()?;
    let home = trial.after(Input::Key(Key::Home), "the home screen", |screen| !screen.shows_app())?;
    trial.driver.launch()?;
    trial.expect("Settings in front", Screen::shows_app)?;
    Ok(describe_windows(&home))
}

fn recovery(trial: &mut Trial) -> Ended {
    let first = trial.first_page()?;
    trial.driver.recover(REACTION_WITHIN, &|| false)?;
    trial.expect("the page as it was", |screen| labels(screen) == labels(&first))?;
    Ok(String::new())
}

fn stop(trial: &mut Trial) -> Ended {
    trial.first_page()?;
    trial.driver.stop()?;
    trial.expect("Settings to be gone", |screen| !screen.shows_app())?;
    Ok(String::new())
}

fn no_crash(trial: &mut Trial) -> Ended {
    let crashes = trial.driver.take_crashes(CrashSearch::UpToNow)?;
    require(crashes.is_empty(), || format!("Settings is said to have crashed: {}", crashes[0].summary))?;
    Ok(format!("{} lines of the log were kept", trial.driver.take_log().len()))
}

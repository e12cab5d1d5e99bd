//! Reads DroidBot's output: the graph in `utg.js`, and a tree of views for each screen in `states/`.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{Graph, Screen, Trigger};
use crate::Direction;
use crate::phone::{Rect, View};
use crate::widget::{Flags, Role};

const MAX_FILE: u64 = 64 * 1024 * 1024;
const MAX_DEPTH: usize = 100;
const MAX_SIDE: i32 = 4096;

#[derive(Deserialize)]
struct Utg {
    app_package: String,
    app_main_activity: Option<String>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    label: Option<String>,
}

#[derive(Deserialize)]
struct Edge {
    from: String,
    to: String,
    events: Vec<Step>,
}

#[derive(Deserialize)]
struct Step {
    event_id: u64,
    event_str: String,
}

#[derive(Deserialize)]
struct State {
    state_str: String,
    foreground_activity: Option<String>,
    views: Vec<Recorded>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Recorded {
    view_str: String,
    class: Option<String>,
    package: Option<String>,
    resource_id: Option<String>,
    text: Option<String>,
    content_description: Option<String>,
    bounds: [[i32; 2]; 2],
    children: Vec<usize>,
    visible: Option<bool>,
    enabled: Option<bool>,
    checkable: bool,
    checked: bool,
    clickable: bool,
    long_clickable: bool,
    editable: bool,
    focusable: bool,
    focused: bool,
    scrollable: bool,
    selected: bool,
    is_password: bool,
}

/// The JSON in a file, after any `var utg =`.
fn read<T: DeserializeOwned>(path: &Path) -> Result<T, String> {
    let problem = |cause: &dyn std::fmt::Display| format!("{}: {cause}", path.display());
    let metadata = fs::metadata(path).map_err(|error| problem(&error))?;
    if !metadata.is_file() || metadata.len() > MAX_FILE {
        return Err(problem(&"it is not a file of at most 64 MB"));
    }
    let bytes = fs::read(path).map_err(|error| problem(&error))?;
    let text = String::from_utf8_lossy(&bytes);
    let json = text[text.find('{').unwrap_or(0)..].trim_end().trim_end_matches(';');
    serde_json::from_str(json).map_err(|error| problem(&error))
}

pub(super) fn load(folder: &Path) -> Result<Graph, String> {
    let utg: Utg = read(&folder.join("utg.js"))?;
    let states_folder = folder.join("states");
    let entries =
        fs::read_dir(&states_folder).map_err(|error| format!("{}: {error}", states_folder.display()))?;
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    // A copy from macOS has a hidden companion for each file.
    paths.retain(|path| {
        path.file_name()
            .map(|name| name.to_string_lossy())
            .is_some_and(|name| name.ends_with(".json") && !name.starts_with('.'))
    });
    paths.sort();
    let states = paths.iter().map(|path| read::<State>(path)).collect::<Result<Vec<_>, _>>()?;
    let state_of = |node: &Node| {
        let state = states.iter().find(|state| state.state_str == node.id);
        state.ok_or(format!("{} has no file for the screen {} of utg.js", states_folder.display(), node.id))
    };
    let states = utg.nodes.iter().map(state_of).collect::<Result<Vec<_>, _>>()?;
    let side =
        |axis: usize| states.iter().filter_map(|state| Some(state.views.first()?.bounds[1][axis])).max();
    let [width, height] = [0, 1].map(|axis| side(axis).unwrap_or(0).clamp(320, MAX_SIDE));
    let area = Rect::at(0, 0, width, height);
    let mut screens = states.iter().map(|state| screen(state, area)).collect::<Result<Vec<_>, _>>()?;

    let places: HashMap<_, _> = utg.nodes.iter().enumerate().map(|(at, node)| (&node.id, at)).collect();
    let edges = utg
        .edges
        .iter()
        .filter_map(|edge| Some((*places.get(&edge.from)?, *places.get(&edge.to)?, &edge.events)));
    let mut steps: Vec<_> =
        edges.flat_map(|(from, to, steps)| steps.iter().map(move |step| (from, to, step))).collect();
    steps.sort_by_key(|(.., step)| step.event_id);
    for (from, to, step) in &steps {
        connect(&mut screens[*from], states[*from], &step.event_str, *to);
    }
    let launched = steps.iter().find(|(.., step)| step.event_str.contains("am start")).map(|(_, to, _)| *to);
    let first =
        utg.nodes.iter().position(|node| node.label.as_ref().is_some_and(|label| label.contains("<FIRST>")));
    let own = screens.iter().position(|screen| screen.package == utg.app_package);
    let own = own.ok_or(format!("no screen in it belongs to its app, {}", utg.app_package))?;
    let start = [launched, first].into_iter().flatten().find(|at| !screens[*at].is_home()).unwrap_or(own);
    let launcher = utg.app_main_activity.unwrap_or(".MainActivity".into());
    Ok(Graph { package: utg.app_package, launcher, area, start, screens })
}

fn screen(state: &State, area: Rect) -> Result<Screen, String> {
    let activity = state.foreground_activity.clone().unwrap_or_default();
    let package = state.views.first().and_then(|view| view.package.as_deref());
    let package = package
        .or(activity.split('/').next())
        .unwrap_or_default()
        .replace(|c: char| !c.is_alphanumeric() && !"._".contains(c), "");
    let root = if state.views.is_empty() {
        Some(View::frame("", area, Vec::new()))
    } else {
        tree(&state.views, 0, area, 0, &mut vec![false; state.views.len()])
    };
    let root = root.ok_or(format!(
        "the views of the screen {} are not a tree of at most {MAX_DEPTH} levels",
        state.state_str
    ))?;
    Ok(Screen {
        id: state.state_str.clone(),
        package,
        activity,
        root,
        exits: Vec::new(),
        visited: AtomicBool::new(false),
    })
}

/// Each view's key is its place in the recording.
fn tree(views: &[Recorded], at: usize, area: Rect, depth: usize, used: &mut [bool]) -> Option<View> {
    let recorded = views.get(at)?;
    if depth >= MAX_DEPTH || std::mem::replace(&mut used[at], true) {
        return None;
    }
    let mut children = Vec::new();
    for (index, child) in recorded.children.iter().enumerate() {
        let view = View { index, ..tree(views, *child, area, depth + 1, used)? };
        children.extend((views[*child].visible != Some(false) && !view.bounds.is_empty()).then_some(view));
    }
    let [[left, top], [right, bottom]] =
        recorded.bounds.map(|corner| corner.map(|pixel| pixel.clamp(0, MAX_SIDE)));
    let bounds = Rect { left, top, right, bottom }.clip(area);
    let (id, class) =
        (recorded.resource_id.clone().unwrap_or_default(), recorded.class.clone().unwrap_or_default());
    let Recorded {
        checkable,
        checked,
        clickable,
        long_clickable,
        focusable,
        focused,
        scrollable,
        selected,
        ..
    } = *recorded;
    let flags = Flags {
        checkable,
        checked,
        clickable,
        long_clickable,
        focusable,
        focused,
        scrollable,
        selected,
        ..Flags::default()
    };
    Some(View {
        role: role(recorded, &class),
        flags: Flags {
            disabled: recorded.enabled == Some(false),
            password: recorded.is_password,
            bare_id: true,
            ..flags
        },
        address: (id.rsplit('/').next().unwrap_or_default().into(), at),
        id,
        class: Some(class),
        text: recorded.text.clone().unwrap_or_default(),
        desc: recorded.content_description.clone().unwrap_or_default(),
        bounds,
        whole: bounds,
        children,
        ..View::default()
    })
}

fn role(recorded: &Recorded, class: &str) -> Role {
    let by_name = [
        ("EditText", Role::Field),
        ("ImageButton", Role::Icon),
        ("ImageView", Role::Image),
        ("RadioButton", Role::Radio),
        ("CheckBox", Role::Checkbox),
        ("Switch", Role::Switch),
        ("Button", Role::Button),
        ("TextView", Role::Text),
        ("ListView", Role::List),
        ("RecyclerView", Role::List),
    ];
    let named = by_name.into_iter().find(|(name, _)| class.ends_with(name)).map(|(_, role)| role);
    if recorded.editable { Role::Field } else { named.unwrap_or(Role::Frame) }
}

/// Adds the way out of a screen that an event describes, such as `TouchEvent(view=1a2b)`.
fn connect(screen: &mut Screen, state: &State, event: &str, to: usize) {
    let argument = |name: &str| {
        let (_, rest) = event.split_once(&format!("{name}="))?;
        rest.split(|c: char| !c.is_ascii_alphanumeric()).next()
    };
    let kind = event.split('(').next().unwrap_or_default();
    let mut triggers = match (kind, argument("name")) {
        ("KeyEvent", Some("BACK")) => vec![Trigger::Back],
        ("KeyEvent", Some("MENU")) => vec![Trigger::Menu],
        _ => Vec::new(),
    };
    // DroidBot takes views with one `view_str` to be the same, so each of them leads there.
    let named = |view: &&View| {
        state
            .views
            .get(view.address.1)
            .is_some_and(|recorded| Some(recorded.view_str.as_str()) == argument("view"))
    };
    for view in screen.root.walk().filter(named) {
        // It touches the middle of a view, which may be a label inside what takes the touch.
        let taker =
            screen.root.hit(view.bounds.centre(), &|view| view.flags.clickable || view.flags.long_clickable);
        let (own, taker) = (view.address.1, taker.unwrap_or(view).address.1);
        match (kind, argument("direction")) {
            ("TouchEvent" | "SelectEvent" | "UnselectEvent", _) => {
                triggers.extend([if view.flags.clickable { own } else { taker }, taker].map(Trigger::Click))
            }
            ("LongTouchEvent", _) => triggers.extend([own, taker].map(Trigger::LongClick)),
            ("SetTextEvent", _) => triggers.push(Trigger::Text(own)),
            // It names the way that the content is to go on, and the finger moves the other way.
            ("ScrollEvent", Some("UP")) => triggers.push(Trigger::Swipe(own, Direction::Down)),
            ("ScrollEvent", Some("DOWN")) => triggers.push(Trigger::Swipe(own, Direction::Up)),
            ("ScrollEvent", Some("LEFT")) => triggers.push(Trigger::Swipe(own, Direction::Right)),
            ("ScrollEvent", Some("RIGHT")) => triggers.push(Trigger::Swipe(own, Direction::Left)),
            _ => {}
        }
    }
    for trigger in triggers {
        screen.root.change(&mut |view| match trigger {
            Trigger::Click(key) | Trigger::LongClick(key) if key == view.address.1 => {
                view.flags.listens = true
            }
            Trigger::Swipe(key, _) if key == view.address.1 => view.flags.swipeable = true,
            _ => {}
        });
        if !screen.exits.contains(&(trigger, to)) {
            screen.exits.push((trigger, to));
        }
    }
}

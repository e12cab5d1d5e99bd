//! The phone's views as ArkUI's components, in HarmonyOS's windows.

use super::Release;
use crate::phone::{Frame, Rect, View, Window, WindowKind};
use crate::widget::{Flags, Role};

pub(super) const SCENE_BOARD: &str = "com.ohos.sceneboard";
pub(super) const INPUT_METHOD: &str = "com.huawei.hmos.inputmethod";

#[derive(Default)]
pub(super) struct Node {
    pub kind: &'static str,
    pub id: String,
    pub text: String,
    pub hint: String,
    pub description: String,
    /// Not yet clipped to its window.
    pub bounds: Rect,
    pub whole: Rect,
    pub flags: Flags,
    pub children: Vec<Node>,
}

/// A window as uitest lists it.
pub(super) struct Scene {
    pub id: u32,
    pub bundle: String,
    pub ability: String,
    pub page: String,
    /// The part that no other window covers.
    pub visible: Rect,
    pub root: Node,
}

/// What a dump shows that a frame does not hold.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Context {
    pub release: Release,
    pub ability: String,
    /// The app's window, which is a new one for each process.
    pub window_id: u32,
    /// Whether a permission prompt's contents are missing, as they often are.
    pub hides_prompts: bool,
    /// The letters that the keyboard holds back as pinyin.
    pub composing: String,
    pub main_window: MainWindow,
}

/// How much uitest could read of the window that fills the screen. It reports success in each case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MainWindow {
    Read,
    /// Its nodes, but not its bundle.
    Nameless,
    Unread,
}

impl Node {
    fn new(kind: &'static str, bounds: Rect, children: Vec<Node>) -> Self {
        // ArkUI reports every container on the way to the focus as focused.
        let flags = Flags { focused: children.iter().any(|child| child.flags.focused), ..Flags::default() };
        Self { kind, bounds, whole: bounds, flags, children, ..Self::default() }
    }

    fn id(self, id: impl Into<String>) -> Self {
        Self { id: id.into(), ..self }
    }

    fn text(self, text: impl Into<String>) -> Self {
        Self { text: text.into(), ..self }
    }

    fn clickable(mut self) -> Self {
        self.flags.clickable = true;
        self
    }

    fn focused(mut self) -> Self {
        self.flags.focused = true;
        self
    }

    fn each(&mut self, change: &impl Fn(&mut Node)) {
        change(self);
        self.children.iter_mut().for_each(|child| child.each(change));
    }
}

fn component_type(view: &View, in_web: bool) -> &'static str {
    match (view.role, in_web) {
        (Role::Heading, true) => "heading",
        (Role::Text | Role::Caption, true) if view.flags.clickable => "link",
        (Role::Text | Role::Caption | Role::Clock, true) => "staticText",
        (Role::Button | Role::Icon, true) => "button",
        (Role::Field, true) => "textField",
        (Role::Checkbox | Role::Switch, true) => "checkBox",
        (Role::Radio, true) => "radioButton",
        (Role::Image, true) => "image",
        (_, true) => "genericContainer",
        (Role::Text | Role::Heading | Role::Caption, _) => "Text",
        (Role::Button, _) => "Button",
        (Role::Icon | Role::Image, _) => "Image",
        (Role::Field, _) if view.flags.multiline => "TextArea",
        (Role::Field, _) => "TextInput",
        (Role::Checkbox, _) => "Checkbox",
        (Role::Radio, _) => "Radio",
        (Role::Switch, _) => "Toggle",
        (Role::Slider, _) => "Slider",
        (Role::Progress, _) => "Progress",
        (Role::Spinner, _) => "LoadingProgress",
        (Role::Clock, _) => "TextClock",
        (Role::Row | Role::Toolbar, _) => "Row",
        (Role::Column, _) => "Column",
        (Role::List | Role::HorizontalList, _) => "List",
        (Role::Scroll, _) => "Scroll",
        (Role::Web, _) => "Web",
        (Role::Space, _) => "Blank",
        _ => "Stack",
    }
}

fn component(view: &View, release: Release, in_web: bool) -> Node {
    let is_web = view.role == Role::Web && !in_web;
    let kind = component_type(view, in_web);
    let children = view.children.iter().map(|child| {
        let node = component(child, release, in_web || is_web);
        match kind {
            "List" => Node { whole: node.whole, ..Node::new("ListItem", node.bounds, vec![node]) },
            _ => node,
        }
    });
    let children = match view.role {
        Role::Web if is_web => vec![Node::new("rootWebArea", view.bounds, children.collect())],
        // The eye that shows what was typed.
        Role::Field if view.flags.password && !in_web => {
            let eye = Rect {
                left: view.bounds.right - view.bounds.height().min(view.bounds.width()),
                ..view.bounds
            };
            vec![Node::new("Stack", eye, vec![Node::new("Image", eye, Vec::new())])]
        }
        Role::Clock if !in_web => vec![Node::new("Text", view.bounds, Vec::new()).text(&view.text)],
        _ => children.collect(),
    };
    let text = match view.role {
        Role::Field if view.flags.password => "*".repeat(view.text.chars().count()),
        Role::Slider | Role::Progress => format!("{}.000000", view.percent),
        Role::Clock if !in_web => String::new(),
        _ => view.text.clone(),
    };
    // 5.0 clips to the window alone, so a row that is half scrolled away overlaps what is beside its list.
    let node = Node::new(kind, if release == Release::V5 { view.whole } else { view.bounds }, children);
    let id = if view.id == "android:id/content" { "" } else { &view.id };
    Node {
        id: id.rsplit_once(":id/").map_or(id, |(_, bare)| bare).into(),
        text,
        hint: view.hint.clone(),
        description: view.desc.clone(),
        whole: view.whole,
        flags: Flags { focused: view.flags.focused || node.flags.focused, ..view.flags },
        ..node
    }
}

/// `org.example/org.example.CartActivity` is `pages/Cart`.
fn page_path(title: &str) -> String {
    match title.rsplit(['.', '/']).next().unwrap_or_default().trim_end_matches("Activity") {
        "Main" | "" => "pages/Index".into(),
        name => format!("pages/{name}"),
    }
}

fn reword_permission_prompt(node: &mut Node) {
    match std::mem::take(&mut node.id).as_str() {
        "permission_allow_button" => node.text = "允许".into(),
        "permission_allow_foreground_only_button" => node.text = "仅使用期间允许".into(),
        "permission_allow_one_time_button" => node.text = "允许本次使用".into(),
        "permission_deny_button" => node.text = "禁止".into(),
        _ => {}
    }
}

/// What lies over an app's page. It is in the page's window, and the page stays beneath it.
fn overlay(window: &Window, area: Rect, context: &Context) -> Option<Node> {
    let content = || component(&window.root, context.release, false);
    let dialog = |content: Node| Node::new("Dialog", area, vec![Node { kind: "Column", ..content }]);
    Some(match window.kind {
        WindowKind::Dialog => dialog(content()).clickable().focused(),
        WindowKind::Popup => Node::new("MenuWrapper", area, vec![Node { kind: "Menu", ..content() }]),
        WindowKind::Sheet => Node::new("SheetWrapper", area, vec![Node { kind: "SheetPage", ..content() }]),
        WindowKind::Permission => {
            let mut prompt = dialog(content()).clickable().focused();
            prompt.each(&reword_permission_prompt);
            let shown = if context.hides_prompts { Vec::new() } else { vec![prompt] };
            Node::new("ModalPage", area, vec![Node::new("UIExtensionComponent", area, shown).focused()])
        }
        _ => return None,
    })
}

fn system_scene(id: u32, bundle: &str, visible: Rect, root: Node) -> Scene {
    Scene { id, bundle: bundle.into(), ability: String::new(), page: String::new(), visible, root }
}

fn board_scene(id: u32, area: Rect, content: Node) -> Scene {
    let root = Node::new("WindowScene", area, vec![content]).id(format!("session{id}"));
    system_scene(id, SCENE_BOARD, area, root)
}

fn status_bar(window: &Window) -> Scene {
    let area = window.root.bounds;
    let items = window.root.walk().filter_map(|view| {
        let leaf = |kind| Node::new(kind, view.bounds, Vec::new());
        Some(match view.id.as_str() {
            "clock" => Node::new("TextClock", view.bounds, vec![leaf("Text").text(&view.text)])
                .id("TimeView_Text_timeText"),
            "wifi_signal" => leaf("Image").id("WifiComponent-WifiIcon_Image_wifi"),
            "battery" => leaf("Text").id("BatteryComponent-batteryIcon_Text_batterySoc").text("100"),
            _ => return None,
        })
    });
    let bar = Node::new("RelativeContainer", area, items.collect());
    let bar = bar.id("StatusBarComponent_RelativeContainer_container").clickable();
    board_scene(28, area, Node::new("Stack", area, vec![bar]))
}

/// The keyboard, and the strip beneath it that the secure keyboard lacks.
fn keyboard(window: &Window, screen: Rect, secure: bool, composing: &str) -> Vec<Scene> {
    let keys = window.root.walk().filter(|view| view.flags.clickable).map(|key| {
        let label = Node::new("Text", key.bounds, Vec::new()).text(&key.desc);
        Node::new("Stack", key.bounds, vec![label]).clickable()
    });
    let letters: Vec<_> = composing.chars().map(String::from).collect();
    let syllables = Node::new("Text", window.root.bounds, Vec::new()).text(letters.join("'"));
    let keys = keys.chain((!letters.is_empty()).then_some(syllables));
    let whole = Rect { bottom: screen.bottom, ..window.root.bounds };
    let area = if secure { whole } else { window.root.bounds };
    let root = Node::new("root", area, vec![Node::new("RelativeContainer", area, keys.collect())]);
    let mut scenes = vec![system_scene(3, INPUT_METHOD, area, root)];
    if !secure {
        let strip = Node::new("Stack", whole, Vec::new()).id("inputMethodPanel");
        let root = Node::new("WindowScene", whole, vec![strip]).id("keyboardPanel4");
        scenes.push(system_scene(4, SCENE_BOARD, Rect { top: area.bottom, ..whole }, root));
    }
    scenes
}

/// The window that fills the screen: an app's with all that lies over its page, or the system's.
fn main_scene(frame: &Frame, area: Rect, context: &Context) -> Option<Scene> {
    use WindowKind::{Activity, Launcher, LockScreen, Recents, Shade, SystemDialog};
    let fills = |kind| matches!(kind, Activity | Launcher | LockScreen | Recents | Shade | SystemDialog);
    let at = frame.windows.iter().rposition(|window| fills(window.kind))?;
    let window = &frame.windows[at];
    let content = component(&window.root, context.release, false);
    let (id, content) = match window.kind {
        Launcher => (9, content.id("SCBDesktop")),
        Recents => (10, content.id("SCBRecent")),
        Shade => (21, content.id("SCBDropdownPanel")),
        LockScreen => (24, content.id("ScreenLockRootComponent")),
        SystemDialog => (31, Node::new("Dialog", area, vec![content]).clickable()),
        _ => {
            let overlays = frame.windows[at..].iter().filter_map(|window| overlay(window, area, context));
            let page = Node { bounds: area, whole: area, ..content };
            return Some(Scene {
                id: context.window_id,
                bundle: window.package.clone(),
                ability: context.ability.clone(),
                page: page_path(&window.title),
                visible: area,
                root: Node::new("root", frame.screen, [page].into_iter().chain(overlays).collect()).focused(),
            });
        }
    };
    let scene = board_scene(id, frame.screen, content);
    Some(Scene { visible: area, root: scene.root.focused(), ..scene })
}

/// The windows of a frame, the active one first. Those that are fully covered are left out.
pub(super) fn scenes(frame: &Frame, context: &Context) -> Vec<Scene> {
    let find = |kind| frame.windows.iter().find(|window| window.kind == kind);
    let (bar, keys) = (find(WindowKind::StatusBar), find(WindowKind::Keyboard));
    let area = Rect {
        top: bar.map_or(0, |bar| bar.root.bounds.bottom),
        bottom: keys.map_or(frame.screen.bottom, |keys| keys.root.bounds.top),
        ..frame.screen
    };
    let secure = frame.focused_field().is_some_and(|field| field.flags.password);
    let main = main_scene(frame, area, context).and_then(|scene| match context.main_window {
        MainWindow::Read => Some(scene),
        MainWindow::Nameless => Some(Scene { bundle: String::new(), ..scene }),
        MainWindow::Unread => None,
    });
    (main.into_iter())
        .chain(bar.map(|bar| status_bar(bar)))
        .chain(keys.into_iter().flat_map(|keys| keyboard(keys, frame.screen, secure, &context.composing)))
        .collect()
}

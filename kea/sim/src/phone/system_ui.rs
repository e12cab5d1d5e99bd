//! The phone's own windows, and what a tap on each does.

use super::first_use::FirstUse;
use super::layout::Layout;
use super::windows::decorate;
use super::{Key, Panel, Phone, Rect, View, Window, WindowKind};
use crate::{Event, Quirk, Widget};

pub(crate) const SYSTEM_UI: &str = "com.android.systemui";
pub(crate) const LAUNCHER: &str = "com.android.launcher3";
pub(crate) const KEYBOARD: &str = "com.android.inputmethod.latin";
const ACCENT: u32 = 0x1A73E8;

pub(super) struct Notification {
    pub package: String,
    pub key: usize,
    pub title: String,
    pub text: String,
}

/// A dialog of the system's.
pub(super) enum Prompt {
    Permission { package: String, name: String },
    Crash { package: String, repeated: bool },
    Anr { package: String },
    FirstUse { package: String, kind: FirstUse },
    Picker { package: String },
    Notice,
}

impl Prompt {
    pub fn package(&self) -> &str {
        match self {
            Self::Permission { package, .. }
            | Self::Crash { package, .. }
            | Self::Anr { package }
            | Self::Picker { package }
            | Self::FirstUse { package, .. } => package,
            Self::Notice => SYSTEM_UI,
        }
    }
}

fn window(kind: WindowKind, package: &str, title: &str, root: View) -> Window {
    Window { kind, package: package.into(), title: title.into(), reachable: true, colour: ACCENT, root }
}

/// One of the phone's windows that a later one may cover.
fn stacked(kind: WindowKind, package: &str, title: &str, root: View) -> Window {
    Window { reachable: false, ..window(kind, package, title, root) }
}

/// A widget with no children, placed by hand.
fn fixed(widget: Widget, bounds: Rect) -> View {
    Layout { density: 160, scroll: None, focus: None, clock: "" }.place(&widget, bounds)
}

pub(super) fn status_bar(layout: &Layout, area: Rect) -> Window {
    let side = area.height();
    let icon = |place: i32| Rect::at(area.right - place * side - side / 3, area.top, side, side);
    let time = layout.clock[..5].trim_start_matches('0');
    let contents = vec![
        fixed(Widget::caption(time).id("clock").desc(time), Rect { right: area.left + 3 * side, ..area }),
        fixed(Widget::image("Wifi signal full.").id("wifi_signal"), icon(2)),
        fixed(Widget::image("Battery 100 percent.").id("battery"), icon(1)),
    ];
    let root = View::frame("", area, vec![View::frame("status_bar", area, contents)]);
    window(WindowKind::StatusBar, SYSTEM_UI, "StatusBar", root)
}

pub(super) fn navigation_bar(area: Rect) -> Window {
    let buttons = (0..).zip([("back", "Back"), ("home", "Home"), ("recent_apps", "Overview")]).map(
        |(at, (id, desc))| {
            let bounds = if area.width() > area.height() {
                Rect::at(
                    area.left + area.width() * (2 * at + 1) / 8,
                    area.top,
                    area.width() / 4,
                    area.height(),
                )
            } else {
                Rect::at(area.left, area.height() * (5 - 2 * at) / 8, area.width(), area.height() / 4)
            };
            fixed(Widget::icon(desc).id(id).class("android.widget.ImageView"), bounds)
        },
    );
    let root = View::frame("navigation_bar_frame", area, buttons.collect());
    window(WindowKind::NavigationBar, SYSTEM_UI, "NavigationBar0", root)
}

/// `app` is the area that a keyboard takes when it goes full screen.
pub(super) fn keyboard(area: Rect, app: Rect, quirks: &[Quirk]) -> Window {
    let letters = |row: &'static str| (0..row.len()).map(move |at| (&row[at..=at], 2));
    let rows: [(i32, Vec<(&str, i32)>); 4] = [
        (0, letters("qwertyuiop").collect()),
        (1, letters("asdfghjkl").collect()),
        (0, [("Shift", 3)].into_iter().chain(letters("zxcvbnm")).chain([("Delete", 3)]).collect()),
        (0, vec![("Symbols", 3), (",", 2), ("Space", 10), (".", 2), ("Enter", 3)]),
    ];
    let (unit, height) = (area.width() / 20, area.height() / 4);
    let mut keys = Vec::new();
    for (row, (mut along, row_keys)) in (0..).zip(rows) {
        for (column, (name, units)) in row_keys.into_iter().enumerate() {
            let is_action = name == "Enter" && quirks.contains(&Quirk::ActionKey);
            let id = if is_action { "key_pos_ime_action".into() } else { format!("key_pos_{row}_{column}") };
            let key = Widget::icon(name).id(id).tag(name);
            let bounds = Rect::at(area.left + along * unit, area.top + row * height, units * unit, height);
            keys.push(fixed(key.class("android.widget.FrameLayout"), bounds));
            along += units;
        }
    }
    let keys = View::frame("keyboard_view", area, keys);
    let root = if quirks.contains(&Quirk::CoveringKeyboard) && app.width() > app.height() {
        let copy = Widget::field("").id("android:id/inputExtractEditText");
        let mut copy = fixed(copy, Rect { bottom: area.top, ..app });
        copy.flags.focused = true;
        View::frame("", app, vec![copy, View::frame("android:id/inputArea", area, vec![keys])])
    } else {
        View::frame("", area, vec![keys])
    };
    window(WindowKind::Keyboard, KEYBOARD, "InputMethod", root)
}

pub(super) fn lock_screen(layout: &Layout, area: Rect) -> Window {
    let content = Widget::column([
        Widget::space(),
        Widget::heading(&layout.clock[..5]).id("lockscreen_clock_view"),
        Widget::space(),
        Widget::icon("Unlock").id("lock_icon"),
        Widget::caption("Swipe up to open").id("keyguard_indication_text"),
    ]);
    let root = View::frame("", area, vec![layout.place(&content.id("keyguard_status_view"), area)]);
    stacked(WindowKind::LockScreen, SYSTEM_UI, "NotificationShade", root)
}

impl Phone {
    pub(super) fn launcher(&self, layout: &Layout, screen: Rect, area: Rect) -> Window {
        let (width, height) = (area.width() / 4, layout.dp(104));
        let icons = (0..).zip(self.packages.values()).map(|(at, app)| {
            let icon = Widget::text(&app.manifest.label).desc(&app.manifest.label).tag(&app.manifest.package);
            let bounds =
                Rect::at(area.left + at % 4 * width, area.top + height / 2 + at / 4 * height, width, height);
            fixed(icon.clickable().long_clickable(), bounds)
        });
        let root = decorate(screen, area, vec![View::frame("workspace", area, icons.collect())]);
        stacked(WindowKind::Launcher, LAUNCHER, &format!("{LAUNCHER}/{LAUNCHER}.Launcher"), root)
    }

    pub(super) fn recents(&self, layout: &Layout, screen: Rect, area: Rect) -> Window {
        let cards = self.packages.values().filter(|app| !app.activities.is_empty()).map(|app| {
            let card =
                Widget::row([Widget::heading(&app.manifest.label)]).id("task").desc(&app.manifest.label);
            card.tag(&app.manifest.package).clickable()
        });
        let content =
            Widget::column(cards).child(Widget::button("Clear all").id("clear_all")).id("overview_panel");
        let root = decorate(screen, area, vec![layout.place(&content, area)]);
        stacked(WindowKind::Recents, LAUNCHER, &format!("{LAUNCHER}/{LAUNCHER}.Launcher"), root)
    }

    pub(super) fn shade(&self, layout: &Layout, area: Rect) -> Window {
        let rows = self.notifications.iter().enumerate().map(|(at, notification)| {
            let row = Widget::column([
                Widget::caption(self.label(&notification.package)).id("android:id/app_name_text"),
                Widget::text(&notification.title).id("android:id/title"),
                Widget::caption(&notification.text).id("android:id/text"),
            ]);
            row.id("expandableNotificationRow").key(at).clickable()
        });
        let footer = if self.notifications.is_empty() {
            Widget::text("No notifications").id("no_notifications")
        } else {
            Widget::button("Clear all").id("dismiss_text")
        };
        let content = Widget::column([
            Widget::heading(&layout.clock[..5]).id("clock"),
            Widget::column(rows).child(footer).id("notification_stack_scroller"),
        ]);
        let content =
            layout.place(&content.id("notification_panel"), area.inset(layout.dp(8), layout.dp(24)));
        stacked(WindowKind::Shade, SYSTEM_UI, "NotificationShade", View::frame("", area, vec![content]))
    }

    fn label<'a>(&'a self, package: &'a str) -> &'a str {
        self.packages.get(package).map_or(package, |app| &app.manifest.label)
    }

    /// The package that shows permission prompts.
    pub fn permission_controller(&self) -> &'static str {
        if self.api >= 29 { "com.android.permissioncontroller" } else { "com.android.packageinstaller" }
    }

    /// A prompt's window, with no views yet, and its content.
    pub(super) fn prompt(&self, prompt: &Prompt) -> (Window, Widget) {
        let label = self.label(prompt.package());
        let dialog =
            |package, title: &str| stacked(WindowKind::SystemDialog, package, title, View::default());
        let error = |title: String, choices: [(&str, &str); 2]| {
            let buttons = choices.map(|(id, text)| Widget::button(text).id(format!("android:id/{id}")));
            Widget::column([Widget::heading(title).id("android:id/alertTitle")].into_iter().chain(buttons))
        };
        let plain = |message: String, buttons: &[&str]| {
            Widget::alert("", Widget::text(message).id("android:id/message"), buttons.iter().copied())
        };
        match prompt {
            Prompt::Permission { name, .. } => self.permission_prompt(label, name),
            Prompt::Crash { package, repeated } => {
                let close = ("aerr_close", "Close app");
                let content = match (self.api, repeated) {
                    (..=23, _) => plain(format!("Unfortunately, {label} has stopped."), &["OK"]),
                    (28.., _) => {
                        error(format!("{label} keeps stopping"), [("aerr_app_info", "App info"), close])
                    }
                    _ => error(format!("{label} has stopped"), [("aerr_restart", "Open app again"), close]),
                };
                (dialog("android", &format!("Application Error: {package}")), content)
            }
            Prompt::Anr { package } => {
                let content = match self.api {
                    ..=23 => plain(
                        format!("{label} isn't responding.\n\nDo you want to close it?"),
                        &["OK", "Wait"],
                    ),
                    _ => error(
                        format!("{label} isn't responding"),
                        [("aerr_close", "Close app"), ("aerr_wait", "Wait")],
                    ),
                };
                (dialog("android", &format!("Application Not Responding: {package}")), content)
            }
            Prompt::FirstUse { kind, .. } => {
                let (package, content) = self.first_use_prompt(*kind);
                (dialog(package, label), content)
            }
            Prompt::Picker { .. } => {
                let row = |name: String| Widget::text(&name).id("android:id/title").tag(name).clickable();
                let rows = self.files.list("/sdcard/Download").into_iter().map(row);
                (
                    dialog("com.android.documentsui", "Files"),
                    Widget::column([Widget::heading("Downloads")].into_iter().chain(rows)),
                )
            }
            Prompt::Notice => {
                let message = Widget::text("A system update is ready to install.").id("android:id/message");
                (dialog("android", "System update"), Widget::alert("System update", message, ["OK", "Later"]))
            }
        }
    }

    fn permission_prompt(&self, label: &str, permission: &str) -> (Window, Widget) {
        let name = permission.rsplit('.').next().unwrap_or_default();
        let what = name.to_lowercase().replace('_', " ");
        let while_in_use =
            self.api >= 30 && (name.ends_with("LOCATION") || ["CAMERA", "RECORD_AUDIO"].contains(&name));
        let allow: &[_] = if while_in_use {
            &[("allow_foreground_only", "While using the app"), ("allow_one_time", "Only this time")]
        } else if self.api >= 34 && name == "READ_MEDIA_IMAGES" {
            &[("allow_selected", "Allow limited access"), ("allow_all", "Allow all")]
        } else {
            &[("allow", "Allow")]
        };
        let deny = ("deny", if self.api >= 31 { "Don’t allow" } else { "Deny" });
        let buttons = allow
            .iter()
            .chain([&deny])
            .map(|(id, text)| Widget::button(*text).id(format!("permission_{id}_button")));
        let message =
            Widget::text(format!("Allow {label} this permission: {what}?")).id("permission_message");
        let package = self.permission_controller();
        let title = format!("{package}/{package}.permission.ui.GrantPermissionsActivity");
        let window = stacked(WindowKind::Permission, package, &title, View::default());
        (window, Widget::column([message].into_iter().chain(buttons)).id("grant_dialog"))
    }

    pub(super) fn open_panel(&mut self, panel: Panel) {
        if !self.locked {
            let closes = panel != Panel::Shade && self.panel == Some(panel);
            self.panel = if closes { None } else { Some(panel) };
        }
    }

    /// Closes the notification shade or the recent apps.
    pub fn close_panel(&mut self) {
        self.panel = None;
        self.invalidate();
    }

    pub(super) fn click_system(&mut self, kind: WindowKind, id: &str, key: usize) {
        let frame = self.frame();
        match (kind, id) {
            (WindowKind::NavigationBar, "back") => self.press(Key::Back, &frame),
            (WindowKind::NavigationBar, "home") => self.press(Key::Home, &frame),
            (WindowKind::NavigationBar, _) => self.press(Key::Recents, &frame),
            (WindowKind::Keyboard, "Enter") => self.press(Key::Enter, &frame),
            (WindowKind::Keyboard, "Delete") => self.press(Key::Delete, &frame),
            (WindowKind::Keyboard, "Space") => self.type_text(" ", &frame),
            (WindowKind::Keyboard, letter) if letter.len() == 1 => self.type_text(letter, &frame),
            (WindowKind::LockScreen, _) => self.unlock(),
            (WindowKind::Recents, "clear_all") => {
                self.go_home();
                self.packages
                    .keys()
                    .cloned()
                    .collect::<Vec<_>>()
                    .iter()
                    .for_each(|package| self.end(package));
            }
            (WindowKind::Launcher | WindowKind::Recents, package) => drop(self.launch(package)),
            (WindowKind::Shade, "dismiss_text") => {
                self.notifications.clear();
                self.panel = None;
            }
            (WindowKind::Shade, _) if key < self.notifications.len() => {
                let notification = self.notifications.remove(key);
                self.panel = None;
                self.open(&notification.package);
                self.send(&notification.package, Event::Notification { key: notification.key });
            }
            (WindowKind::Permission | WindowKind::SystemDialog, button) => self.answer_prompt(button),
            _ => {}
        }
    }

    fn answer_prompt(&mut self, button: &str) {
        match self.prompts.pop() {
            Some(Prompt::Permission { package, name }) => {
                let granted = button.starts_with("permission_allow") && !button.contains("selected");
                if let Some(app) = self.packages.get_mut(&package) {
                    app.granted.extend(granted.then(|| name.clone()));
                    let flag = if button.contains("one_time") { "ONE_TIME" } else { "USER_SET" };
                    let flags = app.permission_flags.entry(name.clone()).or_default();
                    flags.remove("ONE_TIME");
                    flags.extend(button.starts_with("permission_").then_some(flag));
                }
                self.send(&package, Event::Permission { name: &name, granted });
            }
            Some(Prompt::Picker { package }) if !button.is_empty() => {
                self.send(&package, Event::Picked(button))
            }
            Some(Prompt::FirstUse { package, kind }) => self.answer_first_use(&package, kind, button),
            Some(Prompt::Crash { package, .. }) if button == "aerr_restart" => drop(self.launch(&package)),
            Some(Prompt::Anr { package }) if matches!(button, "aerr_wait" | "button2") => {
                self.packages.get_mut(&package).into_iter().for_each(|app| app.hung = false);
            }
            Some(Prompt::Anr { package }) => {
                self.kill(&package);
                self.end(&package);
            }
            _ => {}
        }
    }

    /// The Back key. The dialog of an app that is not responding ignores it, as the full-screen hint does.
    pub(super) fn cancel_prompt(&mut self) {
        if !matches!(
            self.prompts.last(),
            Some(Prompt::Anr { .. } | Prompt::FirstUse { kind: FirstUse::FullScreen, .. })
        ) {
            self.answer_prompt("");
        }
    }

    /// What Home does to the system's dialogs.
    pub fn close_prompts(&mut self) {
        while !self.prompts.is_empty() {
            self.answer_prompt("");
        }
        self.invalidate();
    }
}

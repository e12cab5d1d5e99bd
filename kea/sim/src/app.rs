//! What a simulated app implements.

use std::fmt;
use std::sync::Arc;

use crate::phone::View;
use crate::recording::Graph;
use crate::{Effects, Widget};

/// An app for the simulated phone: plain state that shows a page and handles events.
///
/// The value given to [`Spec::with_app`](crate::Spec::with_app) is the freshly installed app, and
/// clearing the app's data goes back to a clone of it. The state outlives the app's process, as
/// stored data does, so forget what a process would on [`Event::Launch`].
///
/// ```
/// use kea_sim::{App, Effects, Event, Manifest, Page, Spec, Widget};
///
/// #[derive(Clone, Default)]
/// struct Counter(u32);
///
/// impl App for Counter {
///     fn manifest(&self) -> Manifest {
///         Manifest::new("org.example.counter", "Counter")
///     }
///
///     fn view(&self) -> Page {
///         let count = Widget::heading(self.0.to_string()).id("count");
///         Page::new(".MainActivity", Widget::column([count, Widget::button("Add").id("add")]))
///     }
///
///     fn handle(&mut self, event: Event, effects: &mut Effects) {
///         match event {
///             Event::Click { id: "add", .. } => self.0 += 1,
///             Event::Back => effects.finish(),
///             _ => {}
///         }
///     }
/// }
///
/// let spec = Spec::default().with_app(Counter::default());
/// ```
pub trait App: Clone + Send + Sync + 'static {
    /// The app's names.
    fn manifest(&self) -> Manifest;

    /// What the app shows now.
    fn view(&self) -> Page;

    /// Reacts to an event. A panic is a crash of the app.
    fn handle(&mut self, event: Event, effects: &mut Effects);
}

/// [`App`] as an object.
pub(crate) trait AnyApp: Send + Sync {
    fn describe(&self) -> Manifest;
    fn page(&self) -> Page;
    fn react(&mut self, event: Event, effects: &mut Effects);
    fn duplicate(&self) -> Box<dyn AnyApp>;
}

impl<A: App> AnyApp for A {
    fn describe(&self) -> Manifest {
        self.manifest()
    }

    fn page(&self) -> Page {
        self.view()
    }

    fn react(&mut self, event: Event, effects: &mut Effects) {
        self.handle(event, effects);
    }

    fn duplicate(&self) -> Box<dyn AnyApp> {
        Box::new(self.clone())
    }
}

/// An app as it is just after installing.
#[derive(Clone)]
pub(crate) struct Installable(pub Arc<dyn AnyApp>);

impl Installable {
    pub fn new(app: impl App) -> Self {
        Self(Arc::new(app))
    }

    pub fn manifest(&self) -> Manifest {
        self.0.describe()
    }
}

impl fmt::Debug for Installable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.manifest().package)
    }
}

/// An app's names and the runtime permissions that it asks for.
#[derive(Clone, Debug)]
pub struct Manifest {
    pub(crate) package: String,
    pub(crate) label: String,
    pub(crate) launcher: String,
    pub(crate) other_icon: Option<String>,
    pub(crate) is_for_tv: bool,
    pub(crate) permissions: Vec<String>,
    pub(crate) colour: u32,
    pub(crate) recording: Option<Arc<Graph>>,
}

impl Manifest {
    /// An app whose launcher activity is `.MainActivity`.
    pub fn new(package: impl Into<String>, label: impl Into<String>) -> Self {
        Self {
            package: package.into(),
            label: label.into(),
            launcher: ".MainActivity".into(),
            other_icon: None,
            is_for_tv: false,
            permissions: Vec::new(),
            colour: 0x3F51B5,
            recording: None,
        }
    }

    /// The activity that starts the app. A leading dot stands for the package.
    pub fn launcher(mut self, activity: impl Into<String>) -> Self {
        self.launcher = activity.into();
        self
    }

    /// Declares a second icon ahead of the launcher, which gets the category `DEFAULT`. It cannot be started.
    pub fn other_icon(mut self, activity: impl Into<String>) -> Self {
        self.other_icon = Some(activity.into());
        self
    }

    /// Gives the launcher the category `LEANBACK_LAUNCHER` in place of `LAUNCHER`.
    pub fn for_tv(mut self) -> Self {
        self.is_for_tv = true;
        self
    }

    /// The activities that have the action `MAIN`, with their categories.
    pub(crate) fn entries(&self) -> Vec<(&str, Vec<&str>)> {
        const ICON: &str = "android.intent.category.LAUNCHER";
        let mut own = vec![if self.is_for_tv { "android.intent.category.LEANBACK_LAUNCHER" } else { ICON }];
        own.extend(self.other_icon.is_some().then_some("android.intent.category.DEFAULT"));
        let other = self.other_icon.as_deref().map(|activity| (activity, vec![ICON]));
        other.into_iter().chain([(self.launcher.as_str(), own)]).collect()
    }

    /// Declares a runtime permission, such as `android.permission.CAMERA`.
    pub fn permission(mut self, name: impl Into<String>) -> Self {
        self.permissions.push(name.into());
        self
    }

    /// The colour of toolbars and buttons in screenshots, as `0xRRGGBB`.
    pub fn colour(mut self, rgb: u32) -> Self {
        self.colour = rgb;
        self
    }
}

/// A window above the activity. It is modal, so dumps show it and not the activity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlay {
    Dialog,
    Popup,
    Sheet,
}

/// What an app shows.
#[derive(Clone, Debug)]
pub struct Page {
    pub(crate) activity: String,
    pub(crate) content: Widget,
    pub(crate) floating: Option<Widget>,
    pub(crate) overlay: Option<(Overlay, Widget)>,
    pub(crate) portrait_only: bool,
    pub(crate) under_keyboard: bool,
    pub(crate) never_idle: bool,
    /// A tree that was laid out by a real phone, in place of `content`, and its window's package.
    pub(crate) recorded: Option<(String, View)>,
}

impl Page {
    /// A page of the named activity. A leading dot stands for the package. A change of activity
    /// drops the focus and the keyboard; lists keep their position while their activity is on the
    /// back stack.
    pub fn new(activity: impl Into<String>, content: Widget) -> Self {
        Self {
            activity: activity.into(),
            content,
            floating: None,
            overlay: None,
            portrait_only: false,
            under_keyboard: false,
            never_idle: false,
            recorded: None,
        }
    }

    /// A widget in the lower right corner, which covers what is beneath it.
    pub fn floating(mut self, widget: Widget) -> Self {
        self.floating = Some(widget);
        self
    }

    /// A dialog in the middle of the screen. Dumps show it and not the activity.
    pub fn dialog(mut self, content: Widget) -> Self {
        self.overlay = Some((Overlay::Dialog, content));
        self
    }

    /// A menu in the upper right corner, modal like a dialog.
    pub fn popup(mut self, content: Widget) -> Self {
        self.overlay = Some((Overlay::Popup, content));
        self
    }

    /// A sheet at the bottom of the screen, modal like a dialog.
    pub fn sheet(mut self, content: Widget) -> Self {
        self.overlay = Some((Overlay::Sheet, content));
        self
    }

    /// Refuses to rotate.
    pub fn portrait_only(mut self) -> Self {
        self.portrait_only = true;
        self
    }

    /// Lets the keyboard cover the page, which otherwise shrinks to make room.
    pub fn under_keyboard(mut self) -> Self {
        self.under_keyboard = true;
        self
    }

    /// Animates without a pause, as a video does, so that `uiautomator dump` gives up.
    pub fn never_idle(mut self) -> Self {
        self.never_idle = true;
        self
    }
}

/// The way that a finger moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Direction {
    Left,
    Right,
    Up,
    Down,
}

/// Something that happens to an app. `id` is a widget's [`tag`](Widget::tag) or
/// [`id`](Widget::id), and `key` is its [`key`](Widget::key), or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Event<'a> {
    /// The app starts at its first page: after installing, a stop, a crash or [`Effects::finish`].
    Launch,
    /// The app returns after the system killed its process in the background. A correct app shows
    /// the page that it was on.
    Restore,
    /// The activity is made anew, after a rotation or another change of configuration.
    Recreate { landscape: bool },
    /// Another app, or the home screen, comes in front.
    Background,
    /// The app comes back in front.
    Foreground,
    /// A tap.
    Click { id: &'a str, key: usize },
    /// A long press.
    LongClick { id: &'a str, key: usize },
    /// A field's whole new text.
    Text { id: &'a str, key: usize, text: &'a str },
    /// Enter, or the keyboard's action key, in a field.
    Submit { id: &'a str, key: usize },
    /// A swipe on a [`swipeable`](Widget::swipeable) widget.
    Swipe { id: &'a str, key: usize, direction: Direction },
    /// A slider's new value.
    Slide { id: &'a str, key: usize, percent: u8 },
    /// A [`draggable`](Widget::draggable) widget is dropped on another widget.
    Drag { id: &'a str, key: usize, onto_id: &'a str, onto_key: usize },
    /// The Back key, with no keyboard or dialog to close. Call [`Effects::finish`] to leave.
    Back,
    /// The Back key, or a tap outside, while a dialog, popup or sheet shows.
    Dismiss,
    /// The Menu key.
    Menu,
    /// A timer set with [`Effects::after`].
    Timer(&'a str),
    /// The answer to [`Effects::request_permission`].
    Permission { name: &'a str, granted: bool },
    /// The user tapped a notification, and the app has come in front.
    Notification { key: usize },
    /// The name of the file that was chosen after [`Effects::pick_file`].
    Picked(&'a str),
    /// A link that `am start` has sent to the app, which has come in front.
    Link(&'a str),
    /// The action of a broadcast that `am broadcast` has sent to the running app.
    Broadcast(&'a str),
}

//! What a window's widgets tell of it.

use super::warnings;
use crate::screen::{Bounds, Flag, Widget};

pub const SYSTEM_UI: &str = "com.android.systemui";

/// What the device has said about itself. A saved dump comes with none of it.
#[derive(Clone, Debug, Default)]
pub struct Known {
    /// `None` takes whichever app is in front.
    pub app: Option<String>,
    pub keyboard: Option<String>,
    pub home: Option<String>,
    /// The display's width and height when it is not turned.
    pub size: Option<(i32, i32)>,
}

pub struct Root<'a> {
    pub position: usize,
    pub widgets: &'a [&'a Widget],
    pub package: &'a str,
    pub bounds: Bounds,
}

impl<'a> Root<'a> {
    pub fn new(position: usize, widgets: &'a [&'a Widget]) -> Option<Self> {
        let top = widgets.first()?;
        Some(Self { position, widgets, package: &top.package, bounds: top.bounds })
    }

    /// A permission prompt, or a warning about the app.
    pub fn asks_consent(&self) -> bool {
        self.is_permission() || self.widgets.iter().any(|widget| warnings::is_warning(widget))
    }

    /// The bounds of what a person can read or press, without containers that fill the window.
    pub fn content(&self) -> impl Iterator<Item = Bounds> {
        let is_content = |widget: &Widget| {
            let is_pressed = widget.flags.has(Flag::Clickable) && widget.bounds != self.bounds;
            !widget.bounds.is_empty() && (is_pressed || !widget.text.is_empty() || !widget.desc.is_empty())
        };
        self.widgets.iter().filter(move |widget| is_content(widget)).map(|widget| widget.bounds)
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.widgets.iter().any(|widget| widget.id == id)
    }

    pub fn is_keyboard(&self, known: &Known) -> bool {
        let is_named =
            known.keyboard.as_deref() == Some(self.package) || self.package.contains(".inputmethod.");
        // The keyboard's own settings are an ordinary activity, with a title bar.
        let is_activity = || self.widgets.iter().any(|widget| widget.bare_id().starts_with("action_bar"));
        self.has_id("android:id/inputArea") || is_named && !is_activity()
    }

    pub fn is_home(&self, known: &Known) -> bool {
        known.home.as_deref() == Some(self.package) || self.package.contains("launcher")
    }

    pub fn is_permission(&self) -> bool {
        let asks = |widget: &&Widget| {
            // An app from before Android 6 does not start until its permissions are reviewed.
            ["permission_message", "continue_button"].contains(&widget.bare_id())
                || widget.bare_id().starts_with("permission_allow")
        };
        let hosts = ["permissioncontroller", "packageinstaller", "com.lbe.security.miui"];
        hosts.iter().any(|host| self.package.ends_with(host)) && self.widgets.iter().any(asks)
    }

    /// Android 6 gives these dialogs no ids of their own.
    pub fn is_alert(&self) -> bool {
        let tells = |widget: &&Widget| {
            widget.id.starts_with("android:id/aerr_")
                || widget.text.contains("has stopped")
                || widget.text.contains("isn't responding")
        };
        self.package == "android" && self.widgets.iter().any(tells)
    }
}

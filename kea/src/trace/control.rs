use super::Steps;
use crate::screen::{Action, Control, Intent};

/// These control the device, as [`App`](crate::App)'s methods of the same names do.
impl Steps {
    /// Opens a deep link in the app.
    pub fn open_link(self, url: impl AsRef<str>) -> Self {
        self.start_activity(Intent::link(url.as_ref()))
    }

    /// Starts one of the app's activities.
    pub fn start_activity(self, intent: Intent) -> Self {
        self.control(Control::Start { intent })
    }

    /// Sends a broadcast to the app's receivers.
    pub fn send_broadcast(self, intent: Intent) -> Self {
        self.control(Control::Broadcast { intent })
    }

    /// Puts a file in shared storage.
    pub fn put_file(self, path: impl AsRef<str>, contents: impl AsRef<[u8]>) -> Self {
        self.control(Control::put_file(path.as_ref(), contents.as_ref()))
    }

    /// Grants a runtime permission.
    pub fn grant(self, permission: impl Into<String>) -> Self {
        self.control(Control::Permission { name: permission.into(), granted: true })
    }

    /// Takes a runtime permission away.
    pub fn deny(self, permission: impl Into<String>) -> Self {
        self.control(Control::Permission { name: permission.into(), granted: false })
    }

    /// Turns the network off, or on again.
    pub fn set_network(self, on: bool) -> Self {
        self.control(Control::Network { on })
    }

    /// Turns the system's dark theme on or off.
    pub fn set_dark_theme(self, on: bool) -> Self {
        self.control(Control::DarkTheme { on })
    }

    /// Sets the app's language.
    pub fn set_locale(self, tag: impl Into<String>) -> Self {
        self.control(Control::Locale { tag: tag.into() })
    }

    /// Sets the system's font size.
    pub fn set_font_scale(self, scale: f64) -> Self {
        self.control(Control::font_scale(scale))
    }

    fn control(self, control: Control) -> Self {
        self.act(Action::Control(control))
    }
}

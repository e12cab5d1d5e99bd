//! What an app can do besides changing its own state.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::phone::Files;

const SHARED_STORAGE: &str = "/sdcard";

#[derive(Debug)]
pub(crate) enum Effect {
    Toast(String),
    Notify { key: usize, title: String, text: String },
    CancelNotification(usize),
    Timer(Duration, String),
    RequestPermission(String),
    HideKeyboard,
    ScrollToStart(String),
    OpenBrowser,
    PickFile,
    Finish,
    Crash(Crash),
    Hang,
    Caught(Crash),
    Log(String),
}

/// An app's hold on the phone while it handles an event.
pub struct Effects<'a> {
    pub(crate) queued: Vec<Effect>,
    pub(crate) files: &'a mut Files,
    pub(crate) granted: &'a BTreeSet<String>,
    pub(crate) landscape: bool,
}

impl Effects<'_> {
    /// Shows a toast.
    pub fn toast(&mut self, text: impl Into<String>) {
        self.queued.push(Effect::Toast(text.into()));
    }

    /// Posts a notification, or replaces the one with this key.
    pub fn notify(&mut self, key: usize, title: impl Into<String>, text: impl Into<String>) {
        self.queued.push(Effect::Notify { key, title: title.into(), text: text.into() });
    }

    /// Takes a notification away.
    pub fn cancel_notification(&mut self, key: usize) {
        self.queued.push(Effect::CancelNotification(key));
    }

    /// Sends [`Event::Timer`](crate::Event::Timer) later, unless the process dies first. On
    /// `instant` it is sent at once, so that runs repeat; a chain of timers stops after 32.
    pub fn after(&mut self, delay: Duration, name: impl Into<String>) {
        self.queued.push(Effect::Timer(delay, name.into()));
    }

    /// Asks for a runtime permission, with the system's prompt unless it is granted already.
    /// The answer is an [`Event::Permission`](crate::Event::Permission).
    pub fn request_permission(&mut self, name: impl Into<String>) {
        self.queued.push(Effect::RequestPermission(name.into()));
    }

    /// Whether a runtime permission is granted.
    pub fn has_permission(&self, name: &str) -> bool {
        self.granted.contains(name)
    }

    /// Whether the screen is wider than it is tall.
    pub fn is_landscape(&self) -> bool {
        self.landscape
    }

    /// Hides the keyboard.
    pub fn hide_keyboard(&mut self) {
        self.queued.push(Effect::HideKeyboard);
    }

    /// Scrolls the list with this id back to its first row.
    pub fn scroll_to_start(&mut self, id: impl Into<String>) {
        self.queued.push(Effect::ScrollToStart(id.into()));
    }

    /// Leaves for another app, the browser. Back returns from it.
    pub fn open_browser(&mut self) {
        self.queued.push(Effect::OpenBrowser);
    }

    /// Opens the system's picker on the folder `Download`. A choice is an [`Event::Picked`](crate::Event::Picked).
    pub fn pick_file(&mut self) {
        self.queued.push(Effect::PickFile);
    }

    /// Closes the app's last activity. Its process lives on.
    pub fn finish(&mut self) {
        self.queued.push(Effect::Finish);
    }

    /// Crashes the app, or only one of its [other processes](Crash::in_process).
    pub fn crash(&mut self, crash: Crash) {
        self.queued.push(Effect::Crash(crash));
    }

    /// Blocks the main thread. Android reports that the app is not responding once a further input
    /// has waited 5 s for it; on `instant` it does so at once.
    pub fn hang(&mut self) {
        self.queued.push(Effect::Hang);
    }

    /// Logs the stack of an exception that the app caught. It is not a crash.
    pub fn log_caught(&mut self, exception: Crash) {
        self.queued.push(Effect::Caught(exception));
    }

    /// Writes a line to the system log.
    pub fn log(&mut self, message: impl Into<String>) {
        self.queued.push(Effect::Log(message.into()));
    }

    /// Reads a file of shared storage, which outlives the app's data. `path` is below `/sdcard`.
    pub fn read_shared(&self, path: &str) -> Option<String> {
        let bytes = self.files.read(&format!("{SHARED_STORAGE}/{path}"))?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Writes a file of shared storage, and makes its folders.
    pub fn write_shared(&mut self, path: &str, text: &str) {
        self.files.write(&format!("{SHARED_STORAGE}/{path}"), text.as_bytes());
    }

    /// Removes a file or folder of shared storage.
    pub fn remove_shared(&mut self, path: &str) {
        self.files.remove(&format!("{SHARED_STORAGE}/{path}"));
    }

    /// The names in a folder of shared storage, sorted.
    pub fn list_shared(&self, folder: &str) -> Vec<String> {
        self.files.list(&format!("{SHARED_STORAGE}/{folder}"))
    }
}

/// How a process dies.
#[derive(Clone, Debug)]
pub struct Crash {
    pub(crate) native: bool,
    /// The exception's class, or the library.
    pub(crate) origin: String,
    /// The exception's message, or the function.
    pub(crate) detail: String,
    pub(crate) frames: Vec<String>,
    /// Such as `:sync`, or empty for the main process.
    pub(crate) process: String,
}

impl Crash {
    /// An uncaught exception, such as `java.lang.IllegalStateException`. On HarmonyOS it is a
    /// script error.
    pub fn java(class: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            native: false,
            origin: class.into(),
            detail: message.into(),
            frames: Vec::new(),
            process: String::new(),
        }
    }

    /// A segmentation fault in a function of a library, such as `libcodec.so`.
    pub fn native(library: impl Into<String>, function: impl Into<String>) -> Self {
        Self { native: true, ..Self::java(library, function) }
    }

    /// Adds a frame to the stack, innermost first: `org.example.Editor.save(Editor.java:42)`, or a
    /// function's name for a native crash.
    pub fn at(mut self, frame: impl Into<String>) -> Self {
        self.frames.push(frame.into());
        self
    }

    /// Happens in another process of the app, such as `:sync`. The app stays on the screen.
    pub fn in_process(mut self, suffix: impl Into<String>) -> Self {
        self.process = suffix.into();
        self
    }
}

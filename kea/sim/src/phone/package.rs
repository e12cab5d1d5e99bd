//! An installed app: its data, its process and its back stack.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use super::Address;
use super::first_use::FirstUse;
use crate::app::{AnyApp, Installable};
use crate::{Manifest, Page, Widget};

/// An activity on an app's back stack.
pub(crate) struct Activity {
    /// As the app wrote it: a leading dot stands for the package. Another app's is `package/.Name`.
    pub name: String,
    pub(super) scroll: HashMap<Address, i32>,
}

pub(crate) struct Package {
    pub manifest: Manifest,
    /// It came with the phone, and cannot be uninstalled.
    pub system: bool,
    pub target_sdk: u32,
    pub debuggable: bool,
    pub version: u32,
    /// Counts the phone's first installs, so it differs once the app is removed and installed again.
    pub first_install: u32,
    pub pid: Option<u32>,
    pub granted: BTreeSet<String>,
    /// Such as `USER_SET`, for each permission that a prompt has asked about.
    pub permission_flags: BTreeMap<String, BTreeSet<&'static str>>,
    /// Whether it has run since its state was last written to its folder.
    pub(super) is_ahead_of_files: bool,
    /// The one on top last. It is empty if the app has no task, and outlives a killed process.
    pub activities: Vec<Activity>,
    pub page: Page,
    pub(super) state: Box<dyn AnyApp>,
    pub(super) focus: Option<Address>,
    /// The fields that have had the focus that they asked for.
    pub(super) autofocused: Vec<Address>,
    pub(super) landscape: bool,
    pub(super) hung: bool,
    /// Whether it has been sent an input since it hung.
    pub(super) owes_input: bool,
    pub(super) last_crash: Option<Duration>,
    pub(super) agreed: Vec<FirstUse>,
    pub(super) pristine: Installable,
}

impl Package {
    pub(super) fn new(app: &Installable) -> Self {
        let manifest = app.manifest();
        Self {
            page: Page::new(&manifest.launcher, Widget::column([])),
            manifest,
            system: false,
            target_sdk: 34,
            debuggable: false,
            version: 1,
            first_install: 0,
            permission_flags: BTreeMap::new(),
            is_ahead_of_files: false,
            pid: None,
            granted: BTreeSet::new(),
            activities: Vec::new(),
            state: app.0.duplicate(),
            focus: None,
            autofocused: Vec::new(),
            landscape: false,
            hung: false,
            owes_input: false,
            last_crash: None,
            agreed: Vec::new(),
            pristine: app.clone(),
        }
    }

    /// Ends the process and the task.
    pub(super) fn stop(&mut self) {
        (self.pid, self.hung) = (None, false);
        self.activities.clear();
    }

    pub(super) fn clear_data(&mut self) {
        let Self { system, target_sdk, debuggable, version, first_install, .. } = *self;
        *self = Self { system, target_sdk, debuggable, version, first_install, ..Self::new(&self.pristine) };
    }

    /// Takes the app's new page. True if it is in another window than the last.
    pub(super) fn show(&mut self, page: Page) -> bool {
        let same_activity = self.activities.last().is_some_and(|top| top.name == page.activity);
        let same_window = same_activity && page.overlay.is_some() == self.page.overlay.is_some();
        if !same_activity {
            // The app keeps its own navigation, so the stack is inferred: a return to an activity
            // that is on it pops those above.
            match self.activities.iter().position(|activity| activity.name == page.activity) {
                Some(at) => self.activities.truncate(at + 1),
                None => {
                    self.activities.push(Activity { name: page.activity.clone(), scroll: HashMap::new() })
                }
            }
            self.autofocused.clear();
        }
        if !same_window {
            self.focus = None;
        }
        self.page = page;
        !same_window
    }

    /// Gives the focus to a field that has just appeared and asks for it. True if there is one.
    pub(super) fn autofocus(&mut self) -> bool {
        let mut asking = Vec::new();
        collect_autofocus(&self.page.content, 0, &mut asking);
        if let Some((_, overlay)) = &self.page.overlay {
            collect_autofocus(overlay, 0, &mut asking);
        }
        let new = asking.iter().rfind(|address| !self.autofocused.contains(address)).cloned();
        self.autofocused = asking;
        new.map(|address| self.focus = Some(address)).is_some()
    }

    /// The full class name of an activity.
    pub fn class_of(&self, activity: &str) -> String {
        let package = if activity.starts_with('.') { self.manifest.package.as_str() } else { "" };
        format!("{package}{activity}")
    }
}

fn collect_autofocus(widget: &Widget, key: usize, found: &mut Vec<Address>) {
    let key = widget.key.unwrap_or(key);
    if widget.flags.autofocus {
        found.push((widget.name().to_owned(), key));
    }
    widget.children.iter().for_each(|child| collect_autofocus(child, key, found));
}

//! Installing, starting, running and stopping apps.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use super::system_ui::{Notification, Prompt};
use super::{Package, Pending, Phone, stock_apps};
use crate::app::Installable;
use crate::effects::Effect;
use crate::timing::cost;
use crate::{Crash, Effects, Event, Profile};

const MAX_TIMER_CHAIN: usize = 32;

/// What a face writes in its log. `package` and `pid` are those of the app's main process, except
/// for a crash of another process, which has a pid of its own.
#[derive(Debug)]
pub(crate) enum Happening<'a> {
    Started { package: &'a str, pid: u32, activity: &'a str },
    ForceStopped { package: &'a str, pid: Option<u32> },
    Died { package: &'a str, pid: u32 },
    Crashed { package: &'a str, pid: u32, activity: &'a str, crash: &'a Crash },
    NotResponding { package: &'a str, pid: u32, activity: &'a str },
    Caught { package: &'a str, pid: u32, exception: &'a Crash },
    Logged { package: &'a str, pid: u32, message: &'a str },
}

/// How an app came to the front.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Start {
    /// With a new process. It shows once the phone is no longer busy.
    Cold,
    /// With a new activity in its old process.
    Warm,
    /// From the background.
    Hot,
    AlreadyInFront,
}

impl Phone {
    /// Installs an app, or replaces it and keeps its data.
    pub fn install(&mut self, app: &Installable) -> &mut Package {
        self.install_for(self.user, app)
    }

    pub fn install_for(&mut self, user: u32, app: &Installable) -> &mut Package {
        let package = app.manifest().package;
        self.force_stop(&package);
        self.make_data_folders(user, &package);
        self.first_installs += 1;
        let first_install = self.first_installs;
        self.packages_of_mut(user).entry(package).or_insert_with(|| {
            let mut new = Package::new(app);
            new.first_install = first_install;
            new
        })
    }

    /// False if the app is missing, or came with the phone.
    pub fn uninstall(&mut self, package: &str) -> bool {
        self.uninstall_for(self.user, package)
    }

    pub fn uninstall_for(&mut self, user: u32, package: &str) -> bool {
        let removable = self.packages_of(user).get(package).is_some_and(|app| !app.system);
        if removable {
            self.force_stop_for(user, package);
            self.packages_of_mut(user).remove(package);
            self.remove_data_folders(user, package);
        }
        removable
    }

    /// Stops the app and forgets its data and permissions. Shared storage stays.
    pub fn clear(&mut self, package: &str) -> bool {
        self.clear_for(self.user, package)
    }

    pub fn clear_for(&mut self, user: u32, package: &str) -> bool {
        self.force_stop_for(user, package);
        let is_installed = self.packages_of_mut(user).get_mut(package).map(Package::clear_data).is_some();
        if is_installed {
            self.remove_data_folders(user, package);
            self.make_data_folders(user, package);
        }
        is_installed
    }

    /// Only the user in front runs apps.
    pub fn force_stop_for(&mut self, user: u32, package: &str) {
        if user == self.user {
            self.force_stop(package);
        }
    }

    pub fn force_stop(&mut self, package: &str) {
        let Some(app) = self.packages.get(package) else { return };
        (self.observer)(&Happening::ForceStopped { package, pid: app.pid });
        self.notifications.retain(|notification| notification.package != package);
        self.end(package);
    }

    /// Kills the process. An app in the background keeps its task, and is restored on its return.
    pub fn kill(&mut self, package: &str) {
        let in_front = self.is_in_front(package);
        let Some(app) = self.packages.get_mut(package) else { return };
        let Some(pid) = app.pid.take() else { return };
        (self.observer)(&Happening::Died { package, pid });
        self.tasks.retain(|task| task != package || in_front);
        if in_front {
            self.end(package);
        }
    }

    pub fn is_in_front(&self, package: &str) -> bool {
        self.tasks.last().is_some_and(|task| task == package)
    }

    /// Starts an app as its icon does, or gives `None` if it is not installed.
    pub fn launch(&mut self, package: &str) -> Option<Start> {
        let app = self.packages.get_mut(package)?;
        let (pid, has_task) = (app.pid, !app.activities.is_empty());
        self.panel = None;
        self.invalidate();
        if self.is_in_front(package) {
            return Some(Start::AlreadyInFront);
        }
        let starting =
            |(_, pending): &(_, Pending)| matches!(pending, Pending::Show { pid: p, .. } if Some(*p) == pid);
        if self.pending.iter().any(starting) {
            return Some(Start::Cold);
        }
        if pid.is_some() {
            self.go_home();
            self.bring_to_front(package, if has_task { Event::Foreground } else { Event::Launch });
            return Some(if has_task { Start::Hot } else { Start::Warm });
        }
        let pid = self.start_process(package);
        self.schedule_in(
            self.profile.scale(cost::COLD_START),
            Pending::Show { package: package.into(), pid },
        );
        if self.profile == Profile::Instant {
            self.advance();
        }
        Some(Start::Cold)
    }

    fn start_process(&mut self, package: &str) -> u32 {
        let pid = self.next_pid();
        self.stats.cold_starts += 1;
        self.read_state(package);
        if let Some(app) = self.packages.get_mut(package) {
            app.pid = Some(pid);
            (self.observer)(&Happening::Started { package, pid, activity: &app.manifest.launcher });
        }
        pid
    }

    fn running(&self, package: &str, pid: u32) -> Option<&Package> {
        self.packages.get(package).filter(|app| app.pid == Some(pid))
    }

    pub(super) fn show_started(&mut self, package: &str, pid: u32) {
        let Some(app) = self.running(package, pid) else { return };
        let event = if app.activities.is_empty() { Event::Launch } else { Event::Restore };
        self.go_home();
        self.bring_to_front(package, event);
    }

    /// Opens an app over the one in front, with no wait.
    pub(super) fn open(&mut self, package: &str) {
        if self.is_in_front(package) {
            return;
        }
        let Some(app) = self.packages.get(package) else { return };
        let event = match (app.pid, app.activities.is_empty()) {
            (_, true) => Event::Launch,
            (None, false) => Event::Restore,
            (Some(_), false) => Event::Foreground,
        };
        if app.pid.is_none() {
            self.start_process(package);
        }
        self.send_to_front(Event::Background);
        self.bring_to_front(package, event);
    }

    fn bring_to_front(&mut self, package: &str, event: Event) {
        self.tasks.retain(|task| task != package);
        self.tasks.push(package.into());
        self.keyboard = false;
        if event != Event::Foreground {
            let landscape = self.wanted_rotation % 2 == 1;
            self.front_mut().into_iter().for_each(|app| (app.landscape, app.focus) = (landscape, None));
        }
        self.ask_on_first_use(package);
        self.send(package, event);
        self.follow_rotation();
    }

    pub(super) fn go_home(&mut self) {
        self.send_to_front(Event::Background);
        self.tasks.clear();
        self.prompts.retain(|prompt| !matches!(prompt, Prompt::Permission { .. } | Prompt::FirstUse { .. }));
        (self.panel, self.keyboard) = (None, false);
    }

    /// Makes the activity in front anew if the screen has turned since it was made.
    pub(super) fn follow_rotation(&mut self) {
        let landscape = self.rotation() % 2 == 1;
        if self.front().is_some_and(|app| app.landscape != landscape) {
            self.change_configuration();
        }
    }

    /// Makes the activity in front anew, as a change of night mode, font size or language does.
    pub fn change_configuration(&mut self) {
        let landscape = self.rotation() % 2 == 1;
        self.front_mut().into_iter().for_each(|app| app.landscape = landscape);
        self.keyboard = false;
        self.send_to_front(Event::Recreate { landscape });
    }

    /// Ends the process and the task.
    pub(super) fn end(&mut self, package: &str) {
        self.packages.get_mut(package).into_iter().for_each(Package::stop);
        self.prompts.retain(|prompt| prompt.package() != package);
        self.leave(package);
    }

    fn leave(&mut self, package: &str) {
        let was_in_front = self.is_in_front(package);
        self.tasks.retain(|task| task != package);
        if was_in_front {
            self.keyboard = false;
            self.send_to_front(Event::Foreground);
            self.follow_rotation();
        }
        self.invalidate();
    }

    pub(super) fn fire_timer(&mut self, package: &str, pid: u32, name: &str) {
        if self.running(package, pid).is_some() {
            self.send(package, Event::Timer(name));
        }
    }

    pub(super) fn send_to_front(&mut self, event: Event) {
        if let Some(package) = self.tasks.last().cloned() {
            self.send(&package, event);
        }
    }

    pub fn send(&mut self, package: &str, event: Event) {
        let mut effects = VecDeque::from(self.handle(package, event));
        let mut timers = 0;
        while let Some(effect) = effects.pop_front() {
            match effect {
                Effect::Timer(_, name) if self.profile == Profile::Instant => {
                    timers += 1;
                    if timers <= MAX_TIMER_CHAIN {
                        effects.extend(self.handle(package, Event::Timer(&name)));
                    }
                }
                effect => self.perform(package, effect),
            }
        }
        self.invalidate();
    }

    fn handle(&mut self, package: &str, event: Event) -> Vec<Effect> {
        let (in_front, landscape) = (self.is_in_front(package), self.rotation() % 2 == 1);
        let Some(app) = self.packages.get_mut(package).filter(|app| app.pid.is_some() && !app.hung) else {
            return Vec::new();
        };
        let landscape = if in_front { app.landscape } else { landscape };
        let mut effects =
            Effects { queued: Vec::new(), files: &mut self.files, granted: &app.granted, landscape };
        let state = &mut app.state;
        let handled = panic::catch_unwind(AssertUnwindSafe(|| {
            state.react(event, &mut effects);
            state.page()
        }));
        let queued = effects.queued;
        match handled {
            Ok(page) if in_front || !app.activities.is_empty() => {
                let is_new_activity = app.activities.iter().all(|activity| activity.name != page.activity);
                let had_password = !app.activities.is_empty() && app.page.content.holds_password();
                let (new_window, autofocus) = (app.show(page), app.autofocus());
                if in_front && (new_window || autofocus) {
                    (self.keyboard, self.all_selected) = (autofocus, false);
                }
                if in_front && is_new_activity {
                    self.ask_on_new_activity(package, had_password);
                }
                queued
            }
            Ok(_) => queued,
            Err(panic) => {
                let message = panic.downcast_ref::<String>().map(String::as_str);
                let message = message.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
                vec![Effect::Crash(Crash::java("java.lang.RuntimeException", message))]
            }
        }
    }

    fn perform(&mut self, package: &str, effect: Effect) {
        let Some(app) = self.packages.get_mut(package) else { return };
        let Some(pid) = app.pid else { return };
        match effect {
            Effect::Toast(text) => self.post_toast(package, text),
            Effect::Notify { key, title, text } => {
                self.notifications.retain(|old| (old.package.as_str(), old.key) != (package, key));
                self.notifications.insert(0, Notification { package: package.into(), key, title, text });
            }
            Effect::CancelNotification(key) => {
                self.notifications.retain(|old| (old.package.as_str(), old.key) != (package, key));
            }
            Effect::Timer(delay, name) => {
                self.schedule_in(delay, Pending::Timer { package: package.into(), pid, name });
            }
            Effect::RequestPermission(name) if app.granted.contains(&name) => {
                self.send(package, Event::Permission { name: &name, granted: true });
            }
            Effect::RequestPermission(name) => {
                self.keyboard = false;
                self.prompts.push(Prompt::Permission { package: package.into(), name });
            }
            Effect::PickFile => {
                self.keyboard = false;
                self.prompts.push(Prompt::Picker { package: package.into() });
            }
            Effect::HideKeyboard => self.keyboard = false,
            Effect::ScrollToStart(id) => {
                app.activities
                    .iter_mut()
                    .for_each(|activity| activity.scroll.retain(|(name, _), _| *name != id));
            }
            Effect::OpenBrowser => {
                let browser = self.packages.keys().find(|name| stock_apps::is_browser(name)).cloned();
                self.open(&browser.unwrap_or_default());
            }
            Effect::Finish => {
                app.activities.clear();
                self.leave(package);
            }
            Effect::Crash(crash) => self.crash(package, &crash),
            Effect::Hang => {
                (app.hung, app.owes_input) = (true, false);
                if !self.anr_needs_input || !self.is_in_front(package) {
                    self.time_hang(package);
                }
            }
            Effect::Caught(exception) => {
                (self.observer)(&Happening::Caught { package, pid, exception: &exception })
            }
            Effect::Log(message) => (self.observer)(&Happening::Logged { package, pid, message: &message }),
        }
    }

    /// Crashes an app that is running.
    pub fn crash(&mut self, package: &str, crash: &Crash) {
        let (now, in_front, other_pid) = (self.uptime(), self.is_in_front(package), self.next_pid());
        let Some(app) = self.packages.get_mut(package) else { return };
        let Some(pid) = app.pid else { return };
        let activity = &app.page.activity;
        if !crash.process.is_empty() {
            return (self.observer)(&Happening::Crashed { package, pid: other_pid, activity, crash });
        }
        (self.observer)(&Happening::Crashed { package, pid, activity, crash });
        (self.observer)(&Happening::Died { package, pid });
        let soon = Duration::from_secs(if self.api >= 33 { 120 } else { 60 });
        let repeated = app.last_crash.replace(now).is_some_and(|last| now - last < soon);
        self.end(package);
        if in_front && self.error_dialogs && (self.api < 28 || repeated) {
            self.prompts.push(Prompt::Crash { package: package.into(), repeated });
        }
    }

    /// Starts the wait for an app that hangs, unless it has started or is over.
    pub(super) fn time_hang(&mut self, package: &str) {
        let Some(pid) = self.packages.get(package).filter(|app| app.hung).and_then(|app| app.pid) else {
            return;
        };
        let timed = self
            .pending
            .iter()
            .any(|(_, pending)| matches!(pending, Pending::Anr { pid: p, .. } if *p == pid));
        if !timed && !self.prompts.iter().any(|prompt| prompt.package() == package) {
            self.schedule_in(self.profile.scale(cost::ANR), Pending::Anr { package: package.into(), pid });
        }
    }

    pub(super) fn report_anr(&mut self, package: &str, pid: u32) {
        let Some(app) = self.packages.get(package).filter(|app| app.pid == Some(pid)) else { return };
        (self.observer)(&Happening::NotResponding { package, pid, activity: &app.page.activity });
        self.has_had_anr = true;
        if self.error_dialogs && self.is_in_front(package) {
            self.keyboard = false;
            self.prompts.push(Prompt::Anr { package: package.into() });
        } else {
            self.kill(package);
            self.end(package);
        }
    }

    /// Logs the crash of an app whose name starts like that of the app in front.
    pub fn crash_other_app(&mut self) {
        let package = format!("{}sync", self.tasks.last().map_or("com.example.", String::as_str));
        let crash = Crash::java("java.lang.IllegalStateException", "The account is gone");
        let pid = self.next_pid();
        (self.observer)(&Happening::Crashed { package: &package, pid, activity: "", crash: &crash });
    }

    /// Has an app that is not under test write to the log.
    pub fn log_as(&mut self, package: &str, message: &str) {
        let pid = self.next_pid();
        (self.observer)(&Happening::Started { package, pid, activity: ".MainActivity" });
        (self.observer)(&Happening::Logged { package, pid, message });
    }

    pub fn show_system_dialog(&mut self) {
        self.keyboard = false;
        self.prompts.push(Prompt::Notice);
        self.invalidate();
    }
}

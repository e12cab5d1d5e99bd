//! The phone itself, whichever protocol it is reached by: apps, windows, input and time.

mod app_data;
mod files;
mod first_use;
mod input;
pub(crate) mod layout;
mod lifecycle;
mod package;
mod stock_apps;
mod system_ui;
#[cfg(test)]
mod tests;
mod toasts;
mod view;
mod windows;

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

pub(crate) use app_data::data_folders;
pub(crate) use files::{Files, canonical};
pub(crate) use first_use::AUTOFILL_SERVICE;
pub use input::{Input, Key, Received};
pub(crate) use lifecycle::{Happening, Start};
pub(crate) use package::Package;
pub(crate) use stock_apps::{BROWSER, Blank, SETTINGS};
pub(crate) use system_ui::{KEYBOARD, LAUNCHER, SYSTEM_UI};
pub(crate) use view::{Address, Frame, Rect, View, Window, WindowKind};

use crate::app::{AnyApp, Installable};
use crate::clock::Clock;
use crate::rng::Rng;
use crate::{Fault, Link, Profile, Quirk, Spec, Stats};
use system_ui::{Notification, Prompt};

/// What the phone will do when its time comes.
enum Pending {
    Input(Input),
    /// A starting app shows its first page.
    Show {
        package: String,
        pid: u32,
    },
    Timer {
        package: String,
        pid: u32,
        name: String,
    },
    Anr {
        package: String,
        pid: u32,
    },
    Keyboard,
    ToastGoes,
    Online,
    Booted,
    Thaw,
}

/// A panel of the system's that covers the app.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Panel {
    Shade,
    Recents,
}

pub(crate) struct Phone {
    pub stats: Stats,
    /// Under keys such as `system/user_rotation`. The face fills it and gives it meaning.
    pub settings: BTreeMap<String, String>,
    pub files: Files,
    /// The Android user in front, whose apps `packages` holds.
    pub user: u32,
    pub packages: BTreeMap<String, Package>,
    /// The face keeps this up to date.
    pub agent_running: bool,
    pub faults: Vec<Fault>,
    pub input_log: VecDeque<Received>,
    pub toasts: toasts::Toasts,
    pub clipboard: Option<String>,
    /// Whether crashes and ANRs may show a dialog.
    pub error_dialogs: bool,
    pub has_had_anr: bool,
    /// False if the screen lock is None.
    pub has_lock_screen: bool,
    pub stopped: bool,
    /// Upright.
    pub size: (i32, i32),
    pub density: i32,
    /// When the screen last changed, other than by a clock.
    pub last_change: Instant,

    /// Those of user 0, while another is in front.
    owners_packages: BTreeMap<String, Package>,
    stored_states: Vec<Box<dyn AnyApp>>,
    first_installs: u32,
    profile: Profile,
    api: u32,
    quirks: Vec<Quirk>,
    /// Android calls an app unresponsive only once an input has waited for it.
    anr_needs_input: bool,
    rng: Rng,
    clock: Clock,
    started: Instant,
    pending: Vec<(Instant, Pending)>,
    observer: Box<dyn FnMut(&Happening) + Send>,
    last_pid: u32,
    link: Link,
    booted: bool,
    frozen_until: Option<Instant>,

    screen_on: bool,
    locked: bool,
    wanted_rotation: u8,
    /// The apps that Back returns through, the one in front last. Empty on the home screen.
    tasks: Vec<String>,
    panel: Option<Panel>,
    prompts: Vec<Prompt>,
    notifications: Vec<Notification>,
    keyboard: bool,
    all_selected: bool,
    cache: windows::Cache,
}

impl Phone {
    pub fn new(spec: &Spec, app: &Installable, clock: Clock) -> Self {
        // A recording keeps its own size, with room for the navigation bar below it.
        let recorded = app.manifest().recording.map(|graph| graph.area);
        let size =
            recorded.map_or((spec.size.0 as i32, spec.size.1 as i32), |area| (area.width(), area.height()));
        let density = size.0.min(size.1) * 420 / 1080;
        let size = (size.0, size.1 + recorded.map_or(0, |_| windows::NAVIGATION_BAR * density / 160));
        let mut phone = Self {
            stats: Stats { floor: spec.profile.floor(), ..Stats::default() },
            settings: BTreeMap::new(),
            files: Files::default(),
            user: spec.user,
            packages: BTreeMap::new(),
            owners_packages: BTreeMap::new(),
            stored_states: Vec::new(),
            first_installs: 0,
            agent_running: false,
            faults: Vec::new(),
            input_log: VecDeque::new(),
            toasts: toasts::Toasts::default(),
            clipboard: None,
            error_dialogs: true,
            has_had_anr: false,
            has_lock_screen: true,
            stopped: false,
            size,
            density,
            last_change: clock.now(),
            profile: spec.profile,
            api: spec.api,
            quirks: spec.quirks.clone(),
            anr_needs_input: !spec.harmonyos && spec.profile != Profile::Instant,
            rng: Rng::new(spec.seed),
            started: clock.now(),
            clock,
            pending: Vec::new(),
            observer: Box::new(|_| {}),
            last_pid: 4000,
            link: spec.link,
            booted: true,
            frozen_until: None,
            screen_on: !spec.locked,
            locked: spec.locked,
            wanted_rotation: 0,
            tasks: Vec::new(),
            panel: None,
            prompts: Vec::new(),
            notifications: Vec::new(),
            keyboard: false,
            all_selected: false,
            cache: windows::Cache::default(),
        };
        phone.files.make_folder("/data/local/tmp");
        phone.files.make_folder("/sdcard");
        for stock in stock_apps::all(spec.harmonyos) {
            phone.install(&stock).system = true;
        }
        if spec.installed {
            for user in phone.users() {
                phone.install_for(user, app).debuggable = spec.debuggable;
            }
        }
        phone
    }

    /// Has `observer` told of each [`Happening`]. It runs with the phone locked.
    pub fn observe(&mut self, observer: impl FnMut(&Happening) + Send + 'static) {
        self.observer = Box::new(observer);
    }

    /// The time that the phone shows, since it started. On `instant` each input is a second.
    pub fn uptime(&self) -> Duration {
        match self.profile {
            Profile::Instant => Duration::from_secs(self.stats.inputs),
            _ => self.clock.since(self.started),
        }
    }

    pub fn next_pid(&mut self) -> u32 {
        self.last_pid = if self.last_pid > 32_000 { 4000 } else { self.last_pid + 37 };
        self.last_pid
    }

    /// Does whatever is due, in order. False if nothing was.
    pub fn advance(&mut self) -> bool {
        let mut advanced = false;
        while self.pending.first().is_some_and(|(due, _)| *due <= self.clock.now()) {
            match self.pending.remove(0).1 {
                Pending::Input(input) => self.apply(input),
                Pending::Show { package, pid } => self.show_started(&package, pid),
                Pending::Timer { package, pid, name } => self.fire_timer(&package, pid, &name),
                Pending::Anr { package, pid } => self.report_anr(&package, pid),
                Pending::Keyboard => self.keyboard = true,
                Pending::ToastGoes => self.show_next_toast(),
                Pending::Online if self.link == Link::Offline => self.link = Link::Online,
                Pending::Online => {}
                Pending::Booted => self.booted = true,
                Pending::Thaw => self.frozen_until = self.frozen_until.filter(|at| *at > self.clock.now()),
            }
            self.invalidate();
            advanced = true;
        }
        advanced
    }

    /// How long until something is due.
    pub fn next_change(&self) -> Option<Duration> {
        self.pending.first().map(|(due, _)| due.saturating_duration_since(self.clock.now()))
    }

    /// Whether an input or a start has yet to take effect.
    pub fn is_busy(&self) -> bool {
        self.pending.iter().any(|(_, pending)| matches!(pending, Pending::Input(_) | Pending::Show { .. }))
    }

    fn schedule(&mut self, due: Instant, pending: Pending) {
        let at = self.pending.partition_point(|(other, _)| *other <= due);
        self.pending.insert(at, (due, pending));
    }

    fn schedule_in(&mut self, delay: Duration, pending: Pending) {
        self.schedule(self.clock.now() + delay, pending);
    }

    /// Takes an input, to act on after a reaction time and after those before it. Faces call
    /// `Device::input`, which also injects faults.
    pub fn receive(&mut self, input: Input) {
        self.stats.inputs += 1;
        let reaction = self.clock.now() + self.profile.reaction(&mut self.rng);
        let earlier = self.pending.iter().rfind(|(_, pending)| matches!(pending, Pending::Input(_)));
        let due = earlier.map(|(due, _)| *due).max(self.frozen_until).map_or(reaction, |at| at.max(reaction));
        self.schedule(due, Pending::Input(input));
        self.advance();
    }

    pub fn link(&self) -> Link {
        self.link
    }

    pub fn set_link(&mut self, link: Link) {
        self.link = link;
    }

    pub fn go_offline(&mut self, time: Duration) {
        if self.link != Link::Unplugged {
            self.link = Link::Offline;
            self.schedule_in(time, Pending::Online);
        }
    }

    /// False for a while after a reboot, even once the phone is online again.
    pub fn is_booted(&self) -> bool {
        self.booted
    }

    pub fn reboot(&mut self, time: Duration) {
        self.pending.clear();
        self.packages.values_mut().for_each(Package::stop);
        self.tasks.clear();
        self.prompts.clear();
        self.notifications.clear();
        (self.panel, self.frozen_until, self.toasts) = (None, None, toasts::Toasts::default());
        (self.booted, self.screen_on, self.keyboard, self.has_had_anr) = (false, true, false, false);
        self.locked = self.has_lock_screen;
        self.go_offline(time);
        self.schedule_in(time * 2, Pending::Booted);
        self.invalidate();
    }

    pub fn freeze(&mut self, time: Duration) {
        let until = self.clock.now() + time;
        self.frozen_until = Some(until);
        for (due, _) in &mut self.pending {
            *due = until.max(*due);
        }
        self.schedule(until, Pending::Thaw);
    }

    /// Whether the app in front cannot answer, so that a dump must wait.
    pub fn is_frozen(&self) -> bool {
        self.frozen_until.is_some() || self.prompts.is_empty() && self.front().is_some_and(|app| app.hung)
    }

    pub fn is_screen_on(&self) -> bool {
        self.screen_on
    }

    pub fn is_locked(&self) -> bool {
        self.locked
    }

    /// Turning the screen off also locks it, if it has a lock screen. There is no PIN.
    pub fn set_screen_on(&mut self, on: bool) {
        self.screen_on = on;
        if !on {
            (self.locked, self.keyboard, self.panel) = (self.has_lock_screen, false, None);
        }
        self.invalidate();
    }

    /// Has no effect while the screen is off.
    pub fn unlock(&mut self) {
        self.locked &= !self.screen_on;
        self.invalidate();
    }

    /// The rotation that the screen has, which the app in front may have refused.
    pub fn rotation(&self) -> u8 {
        let turns = !self.locked && self.front().is_some_and(|app| !app.page.portrait_only);
        if turns { self.wanted_rotation } else { 0 }
    }

    /// Stops wanting a rotation that the app in front has refused.
    pub fn forget_refused_rotation(&mut self) {
        self.wanted_rotation = self.rotation();
    }

    /// The app in front, or `None` on the home screen.
    pub fn front(&self) -> Option<&Package> {
        self.packages.get(self.tasks.last()?)
    }

    fn front_mut(&mut self) -> Option<&mut Package> {
        self.packages.get_mut(self.tasks.last()?)
    }

    fn invalidate(&mut self) {
        self.cache.stale = true;
        self.last_change = self.clock.now();
    }
}

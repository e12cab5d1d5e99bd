//! A phone as its connections share it: the lock, the passing of time, counters and faults.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use crate::app::Installable;
use crate::clock::Clock;
use crate::fault::Schedule;
use crate::net::lock;
use crate::phone::{Frame, Input, Phone};
use crate::timing::cost;
use crate::{Fault, Link, Profile, Spec};

const LONGEST_NAP: Duration = Duration::from_secs(3600);

/// How much a phone has been asked to do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Taps, swipes, keys, texts and rotations received.
    pub inputs: u64,
    /// Calls to the agent, dumps included.
    pub agent_calls: u64,
    /// Dumps of the screen, by any means.
    pub dumps: u64,
    /// Screenshots, by any means.
    pub screenshots: u64,
    /// Command lines given to the shell.
    pub shell_commands: u64,
    /// Requests to the hdc server.
    pub hdc_round_trips: u64,
    /// Starts of an app's process.
    pub cold_starts: u64,
    /// Programs started that listen on TCP.
    pub tcp_listeners: u64,
    /// The least mean time for an input whose result is seen: a call, a reaction and a dump.
    pub floor: Duration,
}

type FaultHook = Box<dyn Fn(Fault) + Send + Sync>;

pub(crate) struct Device {
    pub spec: Spec,
    pub serial: String,
    /// The app under test, whether or not it is installed.
    pub app: Installable,
    pub clock: Clock,
    phone: Mutex<Phone>,
    changed: Condvar,
    schedule: Mutex<Schedule>,
    fault_hooks: Mutex<Vec<FaultHook>>,
}

/// The locked phone. Whoever waits on it is woken if it was changed.
pub(crate) struct PhoneGuard<'a> {
    phone: MutexGuard<'a, Phone>,
    changed: &'a Condvar,
    touched: bool,
}

impl Device {
    pub fn start(spec: &Spec, app: Installable, serial: String) -> Arc<Self> {
        let clock = Clock::new(spec.has_virtual_clock);
        let device = Arc::new(Self {
            spec: spec.clone(),
            serial,
            phone: Mutex::new(Phone::new(spec, &app, clock.clone())),
            clock,
            app,
            changed: Condvar::new(),
            schedule: Mutex::new(Schedule::new(&spec.faults, spec.fault_seed)),
            fault_hooks: Mutex::default(),
        });
        let watched = device.clone();
        // Reactions happen when they are due even if nobody looks, so that crashes reach the log.
        thread::spawn(move || watched.wait_for(Duration::MAX, |_| false));
        device
    }

    /// Ends every wait, and lets go of the hooks, which hold the face.
    pub fn stop(&self) {
        let mut phone = self.phone();
        phone.stopped = true;
        phone.observe(|_| {});
        drop(phone);
        lock(&self.fault_hooks).clear();
    }

    /// Locks the phone, as it is now.
    pub fn phone(&self) -> PhoneGuard<'_> {
        let mut phone = lock(&self.phone);
        let touched = phone.advance();
        PhoneGuard { phone, changed: &self.changed, touched }
    }

    /// Waits, on every profile, until `done` or for `limit`. False if it never was.
    pub fn wait_for(&self, limit: Duration, mut done: impl FnMut(&mut Phone) -> bool) -> bool {
        let start = self.clock.now();
        let mut phone = lock(&self.phone);
        loop {
            if phone.advance() {
                self.changed.notify_all();
            }
            if done(&mut phone) {
                return true;
            }
            let left = limit.saturating_sub(self.clock.since(start));
            if left.is_zero() || phone.stopped {
                return false;
            }
            let nap = phone.next_change().map_or(left, |next| next.min(left));
            // A wait with no limit only watches. Any other takes its time.
            if self.clock.is_virtual() && limit != Duration::MAX {
                self.clock.skip(nap);
                continue;
            }
            let nap = if self.clock.is_virtual() { LONGEST_NAP } else { nap.min(LONGEST_NAP) };
            phone = self.changed.wait_timeout(phone, nap).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    /// Has every wait look at its condition again. Do not hold the phone.
    pub fn wake(&self) {
        let _phone = lock(&self.phone);
        self.changed.notify_all();
    }

    /// Spends the time that an operation takes: none on `instant`.
    pub fn spend(&self, time: Duration) {
        let time = self.spec.profile.scale(time);
        if time > Duration::from_millis(200) || self.clock.is_virtual() {
            self.wait_for(time, |_| false);
        } else if !time.is_zero() {
            thread::sleep(time);
        }
    }

    pub fn count(&self, change: impl FnOnce(&mut Stats)) {
        change(&mut lock(&self.phone).stats);
    }

    /// The screen for a dump. Like a real one, it waits a while for an app that stands still.
    pub fn frame_for_dump(&self) -> Arc<Frame> {
        self.wait_for(cost::ANR, |phone| !phone.is_frozen());
        let mut phone = lock(&self.phone);
        phone.stats.dumps += 1;
        phone.frame()
    }

    /// Delivers an input, and then any fault that is due. Do not hold the phone.
    pub fn input(&self, input: Input) {
        let count = {
            let mut phone = self.phone();
            phone.receive(input);
            phone.stats.inputs
        };
        self.inject_due(count);
    }

    pub fn inject_due(&self, inputs: u64) {
        let due = lock(&self.schedule).due(inputs);
        for fault in due {
            self.inject(fault);
        }
    }

    /// Has `hook` do the face's part of each fault, after the phone has done its own.
    pub fn on_fault(&self, hook: impl Fn(Fault) + Send + Sync + 'static) {
        lock(&self.fault_hooks).push(Box::new(hook));
    }

    /// How long a fault that passes lasts. It takes real time even on `instant`.
    pub fn outage(&self) -> Duration {
        Duration::from_millis(if self.spec.profile == Profile::Instant { 150 } else { 2000 })
    }

    pub fn inject(&self, fault: Fault) {
        {
            let mut phone = self.phone();
            phone.faults.push(fault);
            match fault {
                Fault::Offline => phone.go_offline(self.outage()),
                Fault::Unplug => phone.set_link(Link::Unplugged),
                Fault::Reboot => phone.reboot(self.outage()),
                Fault::ScreenLock => phone.set_screen_on(false),
                Fault::Freeze => phone.freeze(self.outage()),
                Fault::SystemDialog => phone.show_system_dialog(),
                Fault::OtherAppCrash => phone.crash_other_app(),
                _ => {}
            }
        }
        for hook in lock(&self.fault_hooks).iter() {
            hook(fault);
        }
    }
}

impl Deref for PhoneGuard<'_> {
    type Target = Phone;

    fn deref(&self) -> &Phone {
        &self.phone
    }
}

impl DerefMut for PhoneGuard<'_> {
    fn deref_mut(&mut self) -> &mut Phone {
        self.touched = true;
        &mut self.phone
    }
}

impl Drop for PhoneGuard<'_> {
    fn drop(&mut self) {
        if self.touched {
            self.changed.notify_all();
        }
    }
}

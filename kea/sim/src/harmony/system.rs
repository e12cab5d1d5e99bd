//! One HarmonyOS phone: what it keeps besides the neutral phone, and its half of each fault.

use std::collections::{HashMap, VecDeque};
use std::iter;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::hap::Entry;
use super::logs::Logs;
use super::uitest::LastDump;
use super::{Release, cost};
use crate::Fault;
use crate::device::Device;
use crate::net::{Connections, lock};
use crate::phone::canonical;

/// A spec whose `api` is below this asks for an old system.
const FIRST_RECENT_API: u32 = 30;
const SPOILED_DUMPS: usize = 2;
/// The setting that holds the timeout of `power-shell timeout -o`, while there is one.
pub(super) const TIMEOUT_OVERRIDE: &str = "power/timeout_override";

pub(super) struct System {
    pub device: Arc<Device>,
    pub release: Release,
    pub logs: Arc<Logs>,
    /// The connections that end when the phone goes away.
    pub connections: Connections,
    state: Mutex<State>,
}

/// Never lock the phone while holding this.
#[derive(Default)]
pub(super) struct State {
    /// The process group of the dump that is under way.
    pub dumping: Option<String>,
    pub tcp_session: TcpSession,
    /// The commands that have been refused during the handshake.
    pub early_commands: u32,
    /// Until when another client has the accessibility connection.
    pub held_until: Option<Instant>,
    /// What goes wrong with each of the next dumps.
    pub spoiled_dumps: VecDeque<Fault>,
    pub loses_reply: bool,
    /// In the keyboard's pinyin mode, the letters that it has not passed on.
    pub pinyin: Option<String>,
    pub last_dump: Option<LastDump>,
    /// The entries of the bundles that were installed from a package.
    pub entries: HashMap<String, Entry>,
}

/// What the server has of a phone on TCP, to which it never connects again by itself.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum TcpSession {
    #[default]
    Open,
    Broken,
    Forgotten,
}

/// What a tool prints, and its exit status.
#[derive(Default)]
pub(super) struct Reply {
    pub text: String,
    pub status: i32,
}

impl Reply {
    pub fn line(text: impl Into<String>) -> Self {
        Self { text: text.into() + "\n", status: 0 }
    }

    pub fn failure(text: impl Into<String>) -> Self {
        Self { status: 1, ..Self::line(text) }
    }
}

/// A tool's options by their letters, or `None` if one is unknown or lacks its value.
pub(super) fn options<'a>(args: &[&'a str], valued: &str, bare: &str) -> Option<HashMap<char, &'a str>> {
    let (mut given, mut args) = (HashMap::new(), args.iter());
    while let Some(arg) = args.next() {
        let Some(letters) = arg.strip_prefix('-') else { continue };
        for (at, letter) in letters.char_indices() {
            if valued.contains(letter) {
                let joined = &letters[at + 1..];
                given.insert(letter, if joined.is_empty() { *args.next()? } else { joined });
                break;
            }
            given.insert(letter, bare.contains(letter).then_some("")?);
        }
    }
    Some(given)
}

impl System {
    pub fn start(device: &Arc<Device>) -> Arc<Self> {
        let profile = device.spec.profile;
        let release = if device.spec.api < FIRST_RECENT_API { Release::V5 } else { Release::V6 };
        let logs = Arc::new(Logs::new(device, release));
        {
            let (mut phone, logs) = (device.phone(), logs.clone());
            // An app that crashes or freezes is killed without a word.
            phone.error_dialogs = false;
            phone.settings.extend(super::rotation::as_sold());
            let click = cost::SHELL + cost::UI_INPUT + Duration::from_millis(100);
            phone.stats.floor = profile.scale(click + cost::SHELL + cost::DUMP);
            phone.observe(move |happening| logs.record(happening));
        }
        let (connections, state) = Default::default();
        let system = Arc::new(Self { device: device.clone(), release, logs, connections, state });
        let hook = system.clone();
        device.on_fault(move |fault| hook.suffer(fault));
        system
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub fn is_on_tcp(&self) -> bool {
        self.device.serial.contains(':')
    }

    /// There is no agent here, so an agent's faults befall the next `uitest`.
    fn suffer(&self, fault: Fault) {
        if self.is_on_tcp() && matches!(fault, Fault::Offline | Fault::Reboot) {
            self.state().tcp_session = TcpSession::Broken;
        }
        match fault {
            Fault::Offline | Fault::Unplug => self.connections.cut(),
            Fault::Reboot => {
                self.connections.cut();
                self.device.phone().settings.remove(TIMEOUT_OVERRIDE);
                self.logs.clear();
                self.logs.end_readers();
            }
            Fault::AgentKilled | Fault::AgentHangs => self.state().spoiled_dumps.push_back(fault),
            Fault::AgentDisconnected | Fault::EmptyDumps | Fault::CutDumps => {
                self.state().spoiled_dumps.extend(iter::repeat_n(fault, SPOILED_DUMPS));
            }
            Fault::LostReply => self.state().loses_reply = true,
            Fault::OtherClient => self.state().held_until = Some(Instant::now() + self.device.outage()),
            Fault::LogcatEnds => self.logs.end_readers(),
            _ => {}
        }
    }

    /// Writes a file as the user `shell` can, or gives the reason why not.
    pub fn write_file(&self, path: &str, contents: &[u8]) -> Result<(), &'static str> {
        let (path, mut phone) = (canonical(path), self.device.phone());
        if phone.files.is_folder(&path) {
            Err("Is a directory")
        } else if !phone.files.is_folder(&format!("{path}/..")) {
            Err("No such file or directory")
        } else if !path.starts_with("/data/local/tmp/") {
            Err("Permission denied")
        } else {
            phone.files.write(&path, contents);
            Ok(())
        }
    }
}

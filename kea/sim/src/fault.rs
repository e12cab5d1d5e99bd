//! What goes wrong with phones overnight, and when.

use std::fmt;
use std::str::FromStr;

use crate::SpecError;
use crate::rng::Rng;

/// Something that goes wrong with the phone or the way to it, and never with the app.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// The adb or hdc server drops every connection and forward, and is away for a moment.
    ServerRestart,
    /// The phone goes offline, and returns.
    Offline,
    /// The phone goes away for good.
    Unplug,
    /// The phone reboots, and returns locked.
    Reboot,
    /// The agent's process is killed.
    AgentKilled,
    /// The agent stops answering calls, until it is restarted.
    AgentHangs,
    /// The agent acts on the next input, then dies before it answers.
    LostReply,
    /// The agent loses its link to the system, and answers with errors until it is restarted.
    AgentDisconnected,
    /// The next few dumps are empty.
    EmptyDumps,
    /// The next few dumps stop in the middle.
    CutDumps,
    /// Another automation client takes the phone for a while.
    OtherClient,
    /// Every reader of the log is ended.
    LogcatEnds,
    /// The screen goes off and locks.
    ScreenLock,
    /// The UI stands still for a while, and dumps wait for it.
    Freeze,
    /// A system dialog covers the app, until it is answered or Back is pressed.
    SystemDialog,
    /// Another app crashes in the background.
    OtherAppCrash,
}

const NAMES: [(Fault, &str); 16] = [
    (Fault::ServerRestart, "server-restart"),
    (Fault::Offline, "offline"),
    (Fault::Unplug, "unplug"),
    (Fault::Reboot, "reboot"),
    (Fault::AgentKilled, "agent-killed"),
    (Fault::AgentHangs, "agent-hangs"),
    (Fault::LostReply, "lost-reply"),
    (Fault::AgentDisconnected, "agent-disconnected"),
    (Fault::EmptyDumps, "empty-dumps"),
    (Fault::CutDumps, "cut-dumps"),
    (Fault::OtherClient, "other-client"),
    (Fault::LogcatEnds, "logcat-ends"),
    (Fault::ScreenLock, "screen-lock"),
    (Fault::Freeze, "freeze"),
    (Fault::SystemDialog, "system-dialog"),
    (Fault::OtherAppCrash, "other-app-crash"),
];

impl Fault {
    /// Every kind of fault.
    pub fn all() -> impl Iterator<Item = Fault> {
        NAMES.iter().map(|(fault, _)| *fault)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(NAMES[*self as usize].1)
    }
}

impl FromStr for Fault {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        NAMES.iter().find(|(_, name)| *name == text).map(|(fault, _)| *fault).ok_or_else(|| {
            let names = NAMES.map(|(_, name)| name).join(", ");
            SpecError(format!("the simulator has no fault `{text}`; choose from {names}"))
        })
    }
}

/// The number of inputs between two seeded faults.
const GAP: (u64, u64) = (10, 60);

/// Which faults follow which input. Counting inputs, not seconds, makes them repeat.
#[derive(Debug)]
pub(crate) struct Schedule {
    chosen: Vec<(Fault, u64)>,
    /// The generator, and the input that its next fault follows.
    seeded: Option<(Rng, u64)>,
}

impl Schedule {
    pub fn new(chosen: &[(Fault, u64)], seed: Option<u64>) -> Self {
        let seeded = seed.map(|seed| {
            let mut rng = Rng::new(seed);
            let first = rng.between(1, GAP.1);
            (rng, first)
        });
        Self { chosen: chosen.to_vec(), seeded }
    }

    /// The faults that follow the `input`th input, counting from 1.
    pub fn due(&mut self, input: u64) -> Vec<Fault> {
        let mut due: Vec<_> =
            self.chosen.iter().filter(|(_, at)| *at == input).map(|(fault, _)| *fault).collect();
        if let Some((rng, next)) = &mut self.seeded
            && *next <= input
        {
            *next = input + rng.between(GAP.0, GAP.1);
            let passing: Vec<_> = Fault::all().filter(|fault| *fault != Fault::Unplug).collect();
            due.push(passing[rng.next() as usize % passing.len()]);
        }
        due
    }
}

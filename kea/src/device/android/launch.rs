//! Starting a program on the device that becomes its automation client.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::adb::{Adb, Follower};
use crate::device::Fault;

const START_WITHIN: Duration = Duration::from_secs(30);
const ASK_EVERY: Duration = Duration::from_millis(100);
const MOST_OUTPUT_PIECES: usize = 64;

/// A process that may not listen yet. It lives as long as its shell's stream, so it dies even if kea is killed.
pub struct Launched {
    process: Follower,
    output: Receiver<Vec<u8>>,
}

pub enum NoStart {
    /// A device has room for one automation client.
    Occupied,
    /// It does not run on this device. Holds the cause.
    Broken(String),
    Fault(Fault),
}

impl From<Fault> for NoStart {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl Launched {
    pub fn new(adb: &Adb, class_path: &str, arguments: &str) -> Result<Self, Fault> {
        let (sender, output) = mpsc::sync_channel(MOST_OUTPUT_PIECES);
        let command = format!("CLASSPATH={class_path} app_process / {arguments}");
        // Its output must be drained for as long as it runs, or it would block.
        Ok(Self {
            process: adb.follow(&command, move |bytes| drop(sender.try_send(bytes.to_vec())))?,
            output,
        })
    }

    /// Waits until `is_ready`, which is given all that the process has printed.
    pub fn wait(
        self,
        adb: &Adb,
        give_up: &dyn Fn() -> bool,
        mut is_ready: impl FnMut(&str) -> bool,
    ) -> Result<Follower, NoStart> {
        let (began, mut printed) = (Instant::now(), String::new());
        while began.elapsed() < START_WITHIN && !give_up() {
            match self.output.recv_timeout(ASK_EVERY) {
                Ok(bytes) => printed += &String::from_utf8_lossy(&bytes),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if is_ready(&printed) {
                return Ok(self.process);
            }
        }
        if printed.contains("already registered") {
            return Err(NoStart::Occupied);
        }
        // The stream also ends when the device goes.
        adb.shell("true")?;
        let cause = printed.lines().find(|line| line.contains("Exception") || line.contains("Error"));
        Err(NoStart::Broken(
            cause.or(printed.lines().last()).unwrap_or("it printed nothing").trim().to_owned(),
        ))
    }
}

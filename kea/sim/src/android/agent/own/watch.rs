//! The agent's wait for the screen to change, with the pauses of its `Watch` class.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Failure;
use super::screen::Writer;
use crate::android::Android;
use crate::phone::Frame;
use crate::timing::cost;
use crate::{Fault, Quirk};

const LONGEST_PAUSE: Duration = Duration::from_millis(100);
const MOST_LOOKS_FOR_STILLNESS: usize = 3;
const CHANGES_TO_REGAIN_TRUST: u32 = 4;

#[derive(Default)]
pub(super) struct Watch {
    writer: Writer,
    screen: Option<String>,
    /// Any other frame has been announced by an event.
    heard: Arc<Frame>,
    doubt: u32,
}

impl Watch {
    pub fn looks(
        &mut self,
        android: &Android,
        ms: u64,
        until_still: bool,
        origin: Instant,
    ) -> Result<Vec<String>, Failure> {
        let (device, mut unchanged) = (&android.device, None);
        let deadline = device.clock.now() + device.spec.profile.scale(Duration::from_millis(ms));
        loop {
            let left = deadline.saturating_duration_since(device.clock.now());
            let pause = if left < LONGEST_PAUSE + cost::AGENT_DUMP { left } else { LONGEST_PAUSE };
            let is_announced =
                self.await_change(android, if self.doubt > 0 { Duration::ZERO } else { pause });
            let (look, mut is_new) = self.look(android, origin)?;
            if !is_new && device.clock.now() < deadline {
                unchanged = Some(look);
                continue;
            }
            if !is_new {
                return Ok(vec![look]);
            }
            if ms > 0 {
                self.doubt =
                    if is_announced { self.doubt.saturating_sub(1) } else { CHANGES_TO_REGAIN_TRUST };
            }
            let mut looks: Vec<_> = unchanged.into_iter().chain([look]).collect();
            for _ in 0..MOST_LOOKS_FOR_STILLNESS {
                if until_still && is_new {
                    let look;
                    (look, is_new) = self.look(android, origin)?;
                    looks.push(look);
                }
            }
            return Ok(looks);
        }
    }

    pub fn take_change(&mut self, android: &Android) {
        self.heard = android.device.phone().frame();
    }

    pub fn forget(&mut self) {
        self.screen = None;
    }

    fn await_change(&self, android: &Android, within: Duration) -> bool {
        let has_events = !android.device.spec.has(Quirk::NoEvents);
        android.device.wait_for(within, |phone| has_events && !Arc::ptr_eq(&phone.frame(), &self.heard))
    }

    /// The look as JSON, and whether its screen is new.
    fn look(&mut self, android: &Android, origin: Instant) -> Result<(String, bool), Failure> {
        let (device, from) = (&android.device, android.device.clock.since(origin));
        self.heard = device.frame_for_dump();
        let start = device.clock.now();
        let screen = match android.spoil_dump() {
            None => self.writer.screen(&self.heard, android.api),
            Some(Fault::EmptyDumps) => self.writer.screen(&Frame::default(), android.api),
            Some(_) => {
                return Err(Failure::Thrown(
                    "java.lang.IllegalStateException: Cannot perform this action on a not sealed instance.",
                ));
            }
        };
        device.spend(cost::AGENT_DUMP.saturating_sub(device.clock.since(start)));
        let times = format!(r#""from":{},"to":{}"#, from.as_millis(), device.clock.since(origin).as_millis());
        if self.screen.as_ref() == Some(&screen) {
            return Ok((format!("{{{times}}}"), false));
        }
        Ok((format!(r#"{{{times},"screen":{}}}"#, self.screen.insert(screen)), true))
    }
}

//! Choosing and starting what drives the device.

use std::path::Path;
use std::time::Duration;

use super::agent::{Agent, Starting};
use super::launch::NoStart;
use super::phone::{Automation, Phone};
use super::u2::{self, U2};
use super::{dump, outputs, recover, stock};
use crate::device::change::Change;
use crate::device::{Capability, Fault};
use crate::settings::Settings;

/// Before this level Android does not mark a hint.
const HINTS_FROM_API: u32 = 26;

impl Phone {
    /// `starting` is kea's agent, if it has been set going.
    pub fn choose_automation(
        &mut self,
        settings: &Settings,
        mut starting: Option<Starting>,
        patience: Duration,
        give_up: &dyn Fn() -> bool,
    ) -> Result<(), Fault> {
        if !settings.use_agent {
            return self.use_stock_commands("`agent` is off");
        }
        if let Some(jar) = &settings.agent {
            u2::check_jar(jar).map_err(Fault::Fatal)?;
        }
        let started = self.keep_trying(patience, give_up, |phone| {
            let started = match &settings.agent {
                Some(jar) => phone.start_u2(jar, give_up),
                None => phone.start_agent(starting.take(), give_up),
            };
            match started {
                Ok(automation) => Ok(Ok(automation)),
                Err(NoStart::Broken(cause)) => Ok(Err(cause)),
                Err(NoStart::Occupied) => Err(recover::occupied(&phone.adb)),
                Err(NoStart::Fault(fault)) => Err(fault),
            }
        })?;
        let name = if settings.agent.is_some() { "u2.jar" } else { "kea's agent" };
        match started {
            Ok(automation) => {
                self.info.omits_what_keyboard_covers = matches!(automation, Automation::U2(_));
                (self.info.mode, self.info.hints_look_like_text) =
                    (name.to_owned(), self.api < HINTS_FROM_API);
                self.automation = automation;
                Ok(())
            }
            Err(cause) => {
                let why = format!("{name} did not start on this device: {cause}");
                self.info
                    .advice
                    .push(format!("running on Android's stock commands, which are much slower, since {why}"));
                self.use_stock_commands(&why)
            }
        }
    }

    fn start_agent(
        &self,
        starting: Option<Starting>,
        give_up: &dyn Fn() -> bool,
    ) -> Result<Automation, NoStart> {
        let starting = starting.map_or_else(|| Starting::new(&self.adb), Ok)?;
        Ok(Automation::Agent(Box::new(Agent::start(starting, self, give_up)?)))
    }

    fn start_u2(&mut self, jar: &Path, give_up: &dyn Fn() -> bool) -> Result<Automation, NoStart> {
        let mut u2 = U2::new(&*self.clock);
        u2.swipe_step = u2::swipe_step(outputs::best_frame_rate(&self.adb.shell("dumpsys display")?.output));
        self.journal.record([Change::file(u2::ON_DEVICE)])?;
        self.adb.push(jar, u2::ON_DEVICE)?;
        // It dies with its shell. It is listed only once it is known to be kea's, since undoing ends any copy.
        u2.start(&self.adb, give_up)?;
        self.journal.record([Change::Agent])?;
        Ok(Automation::U2(Box::new(u2)))
    }

    fn use_stock_commands(&mut self, why: &str) -> Result<(), Fault> {
        self.info.mode = "stock commands".to_owned();
        (self.info.dump_waits_for_idle, self.info.hints_look_like_text) = (true, true);
        self.info.lacks = vec![
            (Capability::Toasts, format!("{}: {why}", stock::NO_TOASTS)),
            (Capability::UnicodeText, format!("{}: {why}", stock::NO_UNICODE)),
        ];
        self.journal.record([Change::file(dump::STOCK_FILE)])
    }
}

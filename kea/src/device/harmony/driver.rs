//! One app on one HarmonyOS device.

use std::time::{Duration, Instant};

use super::bundle::{self, Bundle};
use super::crashes::{Crashes, Intent};
use super::display::{self, Display};
use super::input::{NO_ROTATION, Sender};
use super::pinyin;
use super::program::{self, FILE_PREFIX};
use super::setup;
use super::shell::{Shell, brief};
use crate::device::clock::SharedClock;
use crate::device::journal::Journal;
use crate::device::lease::Lease;
use crate::device::{
    Capability, Crash, CrashSearch, DeviceInfo, Driver, Fault, Image, Input, Opening, Server, ShellOutput,
};
use crate::probe::{Probe, quote};
use crate::screen::{Key, Node, Screen, WindowKind};
use crate::trace::secrets::secret;

/// How long a device that is there may take to wake and unlock at the start.
const WAKE_WITHIN: Duration = Duration::from_secs(15);

struct Harmony {
    info: DeviceInfo,
    server: Server,
    shell: Shell,
    display: Display,
    /// `None` if the device is open only to be looked at.
    app: Option<(Bundle, Crashes)>,
    can_type: bool,
    /// The text of the last input, if it had any.
    typed: Option<String>,
    /// Whether the app has been started since its process was last looked for.
    is_pid_stale: bool,
    clock: SharedClock,
    journal: Journal,
    lease: Option<Lease>,
    closed: bool,
}

pub(in crate::device) fn open(mut opening: Opening) -> Result<Box<dyn Driver>, Fault> {
    let shell = Shell::new(opening.server.address, &opening.serial);
    let fatal = |fault: Fault| Fault::Fatal(fault.to_string());
    let boots = opening.settings.is_emulator == Some(true);
    let patience = if boots { opening.settings.device_timeout } else { Duration::ZERO };
    let (mut info, can_type) = retry(patience, opening.give_up, || identify(&shell)).map_err(fatal)?;
    info.is_emulator = opening.settings.is_emulator.unwrap_or(info.is_emulator);
    setup::undo_earlier_run(&shell, &mut opening)?;

    let provided = opening.app.take().map(|source| setup::provide(&shell, &source, &mut opening)).transpose();
    let name = provided.as_ref().ok().and_then(|bundle| Some(bundle.as_ref()?.0.name.clone()));
    // From here on, dropping the driver undoes what has been done.
    let mut driver = Harmony {
        info,
        server: opening.server,
        shell,
        display: Display::new(name, opening.clock.clone()),
        app: None,
        can_type,
        typed: None,
        is_pid_stale: false,
        clock: opening.clock,
        journal: opening.journal,
        lease: opening.lease,
        closed: false,
    };
    if let Some((bundle, is_new)) = provided.map_err(fatal)? {
        driver.info.is_app_new = is_new;
        if !opening.settings.keep_env {
            setup::record_keep_awake(&mut driver.journal)?;
        }
        driver.adopt(bundle, opening.settings.grant_perm).map_err(fatal)?;
        retry(patience.max(WAKE_WITHIN), opening.give_up, || driver.wake()).map_err(fatal)?;
    }
    Ok(Box::new(driver))
}

/// The device's description, and whether its uitest can type without tapping.
fn identify(shell: &Shell) -> Result<(DeviceInfo, bool), Fault> {
    let parameters = ["const.product.model", "const.product.software.version", "const.ohos.apiversion"];
    let queries = parameters.map(|name| format!("param get {name}; echo '|'; ")).concat();
    let output = shell.text(&format!("{queries}uitest --version"))?;
    let mut answers = output
        .split("|\n")
        .map(|answer| if answer.contains("fail!") { "unknown".to_owned() } else { brief(answer) });
    let [model, system, api, uitest] = std::array::from_fn(|_| answers.next().unwrap_or_default());
    let version: Vec<u32> = uitest.split('.').map_while(|part| part.parse().ok()).collect();
    if uitest.contains("not found") {
        return Err(Fault::Fatal(format!(
            "{} has no `uitest` command; turn on its developer mode",
            shell.serial
        )));
    }
    let info = DeviceInfo {
        serial: shell.serial.clone(),
        is_emulator: model.eq_ignore_ascii_case("emulator"),
        model,
        // Phones put their model before the number.
        system: format!(
            "HarmonyOS {} (API {api})",
            system.split_once(' ').map_or(&*system, |(_, rest)| rest)
        ),
        mode: "uitest".to_owned(),
        lacks: vec![
            (Capability::Rotation, NO_ROTATION.to_owned()),
            (Capability::Toasts, NO_TOASTS.to_owned()),
        ],
        ..DeviceInfo::default()
    };
    Ok((info, version[..] >= [5, 1][..]))
}

const NO_TOASTS: &str = "HarmonyOS has no shell command that reports toasts";

/// Tries `attempt` until it succeeds, its fault is not one that time mends, or the time is up.
fn retry<T>(
    within: Duration,
    give_up: &dyn Fn() -> bool,
    mut attempt: impl FnMut() -> Result<T, Fault>,
) -> Result<T, Fault> {
    let started = Instant::now();
    let mut pause = Duration::from_millis(20);
    loop {
        match attempt() {
            Err(Fault::Lost(_)) if started.elapsed() < within && !give_up() => std::thread::sleep(pause),
            outcome => return outcome,
        }
        pause = (pause * 2).min(Duration::from_millis(500));
    }
}

impl Harmony {
    fn adopt(&mut self, bundle: Bundle, grant_perm: bool) -> Result<(), Fault> {
        let crashes = Crashes::watch(&self.shell, &bundle.name, self.clock.clone())?;
        if !crashes.reads_reports() {
            let advice =
                "this device does not list its fault reports, so native crashes and freezes go unseen";
            self.info.lacks.push((Capability::FreezeReports, advice.to_owned()));
            self.info.advice.push(advice.to_owned());
        }
        if grant_perm {
            let advice =
                "`grant_perm` does nothing on HarmonyOS; kea answers permission prompts as they come";
            self.info.advice.push(advice.to_owned());
        }
        self.info.app.clone_from(&bundle.name);
        self.info.activities.clone_from(&bundle.abilities);
        self.app = Some((bundle, crashes));
        Ok(())
    }

    fn wake(&mut self) -> Result<Screen, Fault> {
        let screen = self.display.wake(&self.shell)?;
        // The lock screen uses the same override, so one that is set before unlocking is lost.
        if self.app.is_some() {
            setup::keep_awake(&self.shell)?;
        }
        Ok(screen)
    }

    fn intend(&mut self, intent: Intent) {
        if let Some((_, crashes)) = &mut self.app {
            crashes.intend(intent);
        }
    }

    fn bundle(&self) -> Result<&Bundle, Fault> {
        let bundle = self.app.as_ref().map(|(bundle, _)| bundle);
        bundle.ok_or_else(|| Fault::Unsupported("the device was opened with no app".to_owned()))
    }

    /// Runs `aa` or `bm`, which exit with 0 even when they fail.
    fn manage(&self, command: &str, success: &str) -> Result<(), Fault> {
        let output = self.shell.text(command)?;
        if output.contains(success) {
            return Ok(());
        }
        // 5.0 has no error codes.
        let says = |signs: &[&str]| signs.iter().any(|sign| output.contains(sign));
        if says(&["10106102", "unlock screen failed"]) {
            return Err(display::locked(&self.shell));
        }
        let message = format!("`{command}` failed on {}: {}", self.shell.serial, brief(&output));
        Err(if says(&["10104001", "10104002", "resolve ability err", "get bundle info failed"]) {
            Fault::Fatal(format!("{message}. Check that the app is still installed"))
        } else if output.contains("failed to clean") {
            Fault::Fatal(format!("{message}. Turn on developer mode, or set `reset: restart`"))
        } else {
            Fault::Lost(message)
        })
    }

    fn reconnect(&mut self) -> Result<(), Fault> {
        self.server.start_if_absent()?;
        let screen = self.wake()?;
        if let Some((_, crashes)) = &mut self.app {
            crashes.log.start(&self.shell)?;
            crashes.suspect();
        }
        // A system dialog would stay over the app even after a launch.
        let is_covered = screen.front().is_some_and(|window| window.kind == WindowKind::Foreign);
        if is_covered { self.send(&Input::Key(Key::Back)) } else { Ok(()) }
    }
}

impl Driver for Harmony {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn now(&self) -> Instant {
        self.clock.now()
    }

    fn wait(&mut self, time: Duration) -> Result<(), Fault> {
        self.clock.sleep(time);
        Ok(())
    }

    fn dump(&mut self) -> Result<Screen, Fault> {
        let screen = self.display.dump(&self.shell)?;
        if let Some((_, crashes)) = &mut self.app {
            if display::shows_lock(&screen) {
                return Err(display::locked(&self.shell));
            }
            crashes.saw(screen.shows_app());
            if screen.shows_app() && std::mem::take(&mut self.is_pid_stale) {
                crashes.log.learn_pids(&self.shell)?;
            }
        }
        // Some password fields give themselves away only once they hold something.
        if let Some(typed) = &self.typed
            && screen.nodes().any(|node| node.is_focused() && node.is_password() && !node.text().is_empty())
        {
            secret(typed);
        }
        if self.typed.as_ref().is_some_and(|typed| pinyin::withholds(&screen, typed)) {
            return Err(Fault::Fatal(format!(
                "the keyboard of {} takes typed letters for pinyin, so they do not reach the app; switch it to English",
                self.shell.serial
            )));
        }
        Ok(screen)
    }

    fn send(&mut self, input: &Input) -> Result<(), Fault> {
        self.intend(if matches!(input, Input::Key(Key::Back | Key::Home)) {
            Intent::MayLeave
        } else {
            Intent::Stay
        });
        self.typed = match input {
            Input::SetText { text, .. } | Input::TypeText { text, .. } => Some(text.clone()),
            _ => None,
        };
        Sender { shell: &self.shell, display: &mut self.display, can_type: self.can_type }.send(input)
    }

    fn launch(&mut self) -> Result<(), Fault> {
        let bundle = self.bundle()?;
        let (module, ability) = bundle.entry.clone().unwrap_or_default();
        let command =
            format!("aa start -b {} -a {} -m {}", quote(&bundle.name), quote(&ability), quote(&module));
        self.intend(Intent::Start);
        self.is_pid_stale = true;
        self.manage(&command, "start ability successfully")
    }

    fn stop(&mut self) -> Result<(), Fault> {
        self.intend(Intent::Stop);
        self.manage(
            &format!("aa force-stop {}", quote(&self.bundle()?.name)),
            "force stop process successfully",
        )
    }

    fn clear(&mut self) -> Result<(), Fault> {
        self.stop()?;
        self.manage(
            &format!("bm clean -n {} -d", quote(&self.bundle()?.name)),
            "clean bundle data files successfully",
        )
    }

    fn activity(&mut self) -> Result<Option<String>, Fault> {
        Ok(bundle::ability_in_front(&self.shell.text("aa dump -l")?).map(str::to_owned))
    }

    fn screenshot(&mut self) -> Result<Image, Fault> {
        display::screenshot(&self.shell)
    }

    fn take_toast(&mut self) -> Result<Option<String>, Fault> {
        Err(Fault::Unsupported(NO_TOASTS.to_owned()))
    }

    fn exact_text(&mut self, node: &Node) -> Result<String, Fault> {
        Ok(node.text().to_owned())
    }

    fn shell(&mut self, command: &str, within: Duration) -> Result<ShellOutput, Fault> {
        // hdc gives a command its own output as its input.
        self.shell.run(&format!("sh -c {} </dev/null", quote(command)), within)
    }

    /// This has no input; [`spawn`](Self::spawn) does.
    fn interactive_command(&mut self, command: &str) -> Result<String, Fault> {
        let line = format!("sh -c {} </dev/null", quote(command));
        Ok(format!("{} shell {}", program::hdc(&self.server, &self.shell.serial)?, quote(&line)))
    }

    fn spawn(&mut self, command: &str) -> Result<Probe, Fault> {
        let hdc = program::hdc(&self.server, &self.shell.serial)?;
        // In a file, the command is safe from the line editor of the device's shell.
        let script = format!("{FILE_PREFIX}{:08x}.sh", rand::random::<u32>());
        self.shell.text(&format!("printf %s {} >{script}", quote(command)))?;
        program::spawn(&hdc, &script)
            .map_err(|error| Fault::Lost(format!("cannot open a shell on {}: {error}", self.shell.serial)))
    }

    fn take_crashes(&mut self, search: CrashSearch) -> Result<Vec<Crash>, Fault> {
        self.app.as_mut().map_or(Ok(Vec::new()), |(_, crashes)| crashes.take(&self.shell, search))
    }

    fn take_log(&mut self) -> Vec<String> {
        self.app
            .as_ref()
            .map(|(_, crashes)| crashes.log.received().lines.drain(..).collect())
            .unwrap_or_default()
    }

    fn recover(&mut self, within: Duration, give_up: &dyn Fn() -> bool) -> Result<(), Fault> {
        retry(within, give_up, || self.reconnect())
    }

    fn close(&mut self) -> Vec<String> {
        if std::mem::replace(&mut self.closed, true) {
            return Vec::new();
        }
        if let Some((_, crashes)) = &mut self.app {
            crashes.log.stop();
        }
        let left = setup::restore(&self.shell, &mut self.journal);
        self.lease = None;
        left
    }
}

impl Drop for Harmony {
    fn drop(&mut self) {
        self.close();
    }
}

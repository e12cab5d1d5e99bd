//! The description of a simulated phone.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use crate::app::Installable;
use crate::recording::Recording;
use crate::{App, Fault, Profile, Quirk, apps};

const API_LEVELS: RangeInclusive<u32> = 23..=36;
const SIDES: RangeInclusive<u32> = 320..=4096;
const OPTIONS: &str = "fixed, instant, phone, slow, virtual, api=23..36, size=WxH, seed=N, no-agent, \
    not-installed, release, user=N, refuse-install[=CODE], locked, offline, unauthorized, serial=NAME, \
    quirk=NAME, faults=SEED, fault=NAME[@INPUT]";

/// Why a text does not describe a simulated phone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpecError(pub(crate) String);

impl fmt::Display for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SpecError {}

/// How the server lists a phone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Link {
    /// Ready for use.
    #[default]
    Online,
    /// Listed, but not answering.
    Offline,
    /// Waiting for its owner to allow debugging.
    Unauthorized,
    /// Not listed.
    Unplugged,
}

/// Describes a simulated phone and the app on it.
///
/// Its text form is `APP_OR_FOLDER[+option]...`, such as `notes+fixed+phone+api=28`. The default
/// is the notes app with its planted bugs, on `instant`, at API 34 and 1080x2400.
#[derive(Clone, Debug)]
pub struct Spec {
    pub(crate) app: String,
    pub(crate) own_app: Option<Installable>,
    pub(crate) app_options: Vec<String>,
    pub(crate) fixed: bool,
    pub(crate) harmonyos: bool,
    pub(crate) profile: Profile,
    pub(crate) has_virtual_clock: bool,
    pub(crate) api: u32,
    pub(crate) size: (u32, u32),
    pub(crate) seed: u64,
    pub(crate) agent: bool,
    pub(crate) installed: bool,
    pub(crate) debuggable: bool,
    pub(crate) user: u32,
    pub(crate) refuse_install: Option<String>,
    pub(crate) locked: bool,
    pub(crate) link: Link,
    pub(crate) serial: Option<String>,
    pub(crate) quirks: Vec<Quirk>,
    pub(crate) fault_seed: Option<u64>,
    pub(crate) faults: Vec<(Fault, u64)>,
}

impl Default for Spec {
    fn default() -> Self {
        Self {
            app: String::new(),
            own_app: None,
            app_options: Vec::new(),
            fixed: false,
            harmonyos: false,
            profile: Profile::Instant,
            has_virtual_clock: false,
            api: 34,
            size: (1080, 2400),
            seed: 0,
            agent: true,
            installed: true,
            debuggable: true,
            user: 0,
            refuse_install: None,
            locked: false,
            link: Link::Online,
            serial: None,
            quirks: Vec::new(),
            fault_seed: None,
            faults: Vec::new(),
        }
    }
}

impl Spec {
    /// Runs a bundled app, or the DroidBot recording in a folder.
    pub fn app(self, name_or_folder: impl Into<String>) -> Self {
        Self { app: name_or_folder.into(), own_app: None, ..self }
    }

    /// Runs an app of your own.
    pub fn with_app(self, app: impl App) -> Self {
        Self { own_app: Some(Installable::new(app)), ..self }
    }

    /// Passes an option to a bundled app.
    pub fn app_option(mut self, option: impl Into<String>) -> Self {
        self.app_options.push(option.into());
        self
    }

    /// Chooses the correct variant of a bundled app, in place of the one with planted bugs.
    pub fn fixed(self, fixed: bool) -> Self {
        Self { fixed, ..self }
    }

    /// Makes it a HarmonyOS phone behind an hdc server.
    pub fn harmonyos(self, harmonyos: bool) -> Self {
        Self { harmonyos, ..self }
    }

    /// Chooses how long things take.
    pub fn profile(self, profile: Profile) -> Self {
        Self { profile, ..self }
    }

    /// Has the profile's delays pass on a clock of the phone's own, so that they cost no real time.
    pub fn virtual_clock(self, has_virtual_clock: bool) -> Self {
        Self { has_virtual_clock, ..self }
    }

    /// The Android API level, from 23 to 36.
    pub fn api(self, api: u32) -> Self {
        Self { api, ..self }
    }

    /// The screen's size in pixels, upright.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: (width, height), ..self }
    }

    /// Seeds reaction times and the order of windows.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Whether u2.jar is on the phone at first. It is by default.
    pub fn agent(self, agent: bool) -> Self {
        Self { agent, ..self }
    }

    /// Whether the app is installed at first. It is by default.
    pub fn installed(self, installed: bool) -> Self {
        Self { installed, ..self }
    }

    /// Whether the app is a debug build, whose files `run-as` can reach. It is by default.
    pub fn debuggable(self, debuggable: bool) -> Self {
        Self { debuggable, ..self }
    }

    /// The Android user in front. User 0 always exists too, with a copy of the app of its own.
    pub fn user(self, user: u32) -> Self {
        Self { user, ..self }
    }

    /// Refuses every install, with a code such as `INSTALL_FAILED_USER_RESTRICTED`.
    pub fn refuse_install(self, code: impl Into<String>) -> Self {
        Self { refuse_install: Some(code.into()), ..self }
    }

    /// Starts with the screen off and locked, with no PIN.
    pub fn locked(self, locked: bool) -> Self {
        Self { locked, ..self }
    }

    /// How the server lists the phone at first.
    pub fn link(self, link: Link) -> Self {
        Self { link, ..self }
    }

    /// The serial. By default it is unique on this machine.
    pub fn serial(self, serial: impl Into<String>) -> Self {
        Self { serial: Some(serial.into()), ..self }
    }

    /// Adds one of the ways of real Android phones that are off by default.
    pub fn quirk(mut self, quirk: Quirk) -> Self {
        self.quirks.push(quirk);
        self
    }

    pub(crate) fn has(&self, quirk: Quirk) -> bool {
        self.quirks.contains(&quirk)
    }

    /// Injects a fault that passes, of a seeded kind, every 10 to 60 inputs.
    pub fn faults(self, seed: u64) -> Self {
        Self { fault_seed: Some(seed), ..self }
    }

    /// Injects one fault just after the given input, counting from 1; 0 is before the first.
    pub fn fault(mut self, fault: Fault, after_input: u64) -> Self {
        self.faults.push((fault, after_input));
        self
    }

    /// Takes a recording's relative folder to be below `base`.
    pub fn relative_to(mut self, base: &Path) -> Self {
        if self.is_recording() {
            self.app = base.join(&self.app).to_string_lossy().into_owned();
        }
        self
    }

    /// Whether the app is named by a folder, and is not a bundled one.
    pub fn is_recording(&self) -> bool {
        self.own_app.is_none() && !self.app.is_empty() && !apps::NAMES.contains(&self.app.as_str())
    }

    fn check_ranges(&self) -> Result<(), SpecError> {
        let (width, height) = self.size;
        if !API_LEVELS.contains(&self.api) {
            Err(SpecError(format!("the simulator has no API level {}; choose 23 to 36", self.api)))
        } else if !SIDES.contains(&width) || !SIDES.contains(&height) {
            Err(SpecError(format!(
                "the simulator has no screen of {width}x{height}; each side is 320 to 4096 pixels"
            )))
        } else if self.has_virtual_clock && self.profile == Profile::Instant {
            Err(SpecError("`virtual` needs delays to pass; add `phone` or `slow`".to_owned()))
        } else if self.has_virtual_clock && (self.fault_seed.is_some() || !self.faults.is_empty()) {
            Err(SpecError("faults take real time; leave out `virtual`, or the faults".to_owned()))
        } else {
            Ok(())
        }
    }

    /// The app under test.
    pub(crate) fn resolve(&self) -> Result<Installable, SpecError> {
        self.check_ranges()?;
        if let Some(app) = &self.own_app {
            return Ok(app.clone());
        }
        let name = match self.app.as_str() {
            "" if self.harmonyos => "shop",
            "" => "notes",
            name => name,
        };
        match apps::find(name, self.fixed, &self.app_options) {
            Some(app) => app.map_err(unknown_option),
            None if Path::new(name).exists() => Recording::load(Path::new(name)).map(Installable::new),
            None => Err(self.unknown_app()),
        }
    }

    fn unknown_app(&self) -> SpecError {
        SpecError(format!(
            "the simulator has no app `{}`, and there is no such folder; choose from {}, or name \
             the folder of a DroidBot recording",
            self.app,
            apps::NAMES.join(", ")
        ))
    }

    fn option(self, option: &str) -> Result<Self, SpecError> {
        Ok(match option.split_once('=').map_or((option, None), |(k, v)| (k, Some(v))) {
            ("", None) => self,
            ("fixed", None) => self.fixed(true),
            ("instant", None) => self.profile(Profile::Instant),
            ("phone", None) => self.profile(Profile::Phone),
            ("slow", None) => self.profile(Profile::Slow),
            ("virtual", None) => self.virtual_clock(true),
            ("no-agent", None) => self.agent(false),
            ("not-installed", None) => self.installed(false),
            ("release", None) => self.debuggable(false),
            ("user", Some(user)) => self.user(number(option, user, "user=10")?),
            ("locked", None) => self.locked(true),
            ("offline", None) => self.link(Link::Offline),
            ("unauthorized", None) => self.link(Link::Unauthorized),
            ("refuse-install", code) => self.refuse_install(code.unwrap_or("INSTALL_FAILED_USER_RESTRICTED")),
            ("serial", Some(serial)) if !serial.is_empty() => self.serial(serial),
            ("api", Some(level)) => self.api(number(option, level, "api=34")?),
            ("seed", Some(seed)) => self.seed(number(option, seed, "seed=7")?),
            ("quirk", Some(name)) => self.quirk(name.parse()?),
            ("faults", Some(seed)) => self.faults(number(option, seed, "faults=7")?),
            ("size", Some(size)) => {
                let (width, height) = size.split_once(['x', 'X']).unwrap_or((size, ""));
                let side = |side| number(option, side, "size=1080x2400");
                self.size(side(width)?, side(height)?)
            }
            ("fault", Some(fault)) => {
                let (name, input) = fault.split_once('@').unwrap_or((fault, "10"));
                self.fault(name.parse()?, number(option, input, "fault=reboot@10")?)
            }
            _ => self.app_option(option),
        })
    }
}

fn number<T: FromStr>(option: &str, text: &str, example: &str) -> Result<T, SpecError> {
    text.trim().parse().map_err(|_| {
        SpecError(format!("the simulator's option `{option}` needs whole numbers, as in `{example}`"))
    })
}

fn unknown_option(cause: String) -> SpecError {
    SpecError(format!("{cause}; the simulator's own options are {OPTIONS}"))
}

impl FromStr for Spec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let mut parts = text.split('+').map(str::trim);
        let spec = Self::default().app(parts.next().unwrap_or_default());
        let spec = parts.try_fold(spec, Self::option)?;
        spec.check_ranges()?;
        // The default app depends on the platform, and a folder on `relative_to`: both are
        // checked at the start.
        if spec.is_recording() {
            if !spec.app.contains(['/', '.']) && !Path::new(&spec.app).is_dir() {
                return Err(spec.unknown_app());
            }
            if let Some(option) = spec.app_options.first() {
                return Err(unknown_option(format!("a recording has no option `{option}`")));
            }
        } else if spec.resolve().is_err() && spec.clone().harmonyos(true).resolve().is_err() {
            spec.resolve()?;
        }
        Ok(spec)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_read_as_people_type_them() {
        let spec: Spec = " notes + fixed+slow+api=28+size=720X1280+fault=reboot@3+".parse().unwrap();
        assert_eq!((spec.app.as_str(), spec.fixed, spec.profile), ("notes", true, Profile::Slow));
        assert_eq!((spec.api, spec.size, spec.faults), (28, (720, 1280), vec![(Fault::Reboot, 3)]));
        assert!(Fault::all().all(|fault| fault.to_string().parse() == Ok(fault)));
    }

    #[test]
    fn errors_name_the_cause_and_the_choices() {
        let cases = [
            ("nots", "`nots`", "notes, "),
            ("notes+fxed", "`fxed`", "fixed, instant"),
            ("+api=22", "22", "23 to 36"),
            ("+api=x", "`api=x`", "api=34"),
            ("+size=1080", "`size=1080`", "size=1080x2400"),
            ("+size=1x99999", "1x99999", "320 to 4096"),
            ("+quirk=fire", "`fire`", "autofill"),
            ("+fault=fire", "`fire`", "reboot"),
            ("./folder+clock", "`clock`", "fixed, instant"),
        ];
        for (text, cause, choices) in cases {
            let message = text.parse::<Spec>().unwrap_err().to_string();
            assert!(message.contains(cause) && message.contains(choices), "{message}");
        }
    }
}

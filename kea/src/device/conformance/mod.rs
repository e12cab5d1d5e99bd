//! Checks that a driver keeps its contract, on the Settings app of any phone.
//!
//! It opens a page, searches, scrolls and turns the display. It presses no switch, clears no data, and puts back
//! what every run changes. It knows no simulator.

mod checks;

use std::fmt;
use std::time::{Duration, Instant};

use super::{Choice, Driver, Fault, Input};
use crate::screen::{Screen, WindowKind};
use crate::settings::{AppSource, Settings, System};

const REACTION_WITHIN: Duration = Duration::from_secs(10);
const DUMP_EVERY: Duration = Duration::from_millis(100);

#[derive(Clone, Debug)]
pub struct Outcome {
    pub name: &'static str,
    pub verdict: Verdict,
    /// What was seen, or why it failed or was skipped.
    pub detail: String,
    pub took: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    Failed,
    /// The driver says that it cannot, or this Settings app offers nothing to try it on.
    Skipped,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = match self.verdict {
            Verdict::Passed => "ok",
            Verdict::Failed => "FAILED",
            Verdict::Skipped => "skipped",
        };
        let detail: String = self.detail.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
        write!(f, "{verdict:<7} {:<20} {:>6} ms  {detail}", self.name, self.took.as_millis())
    }
}

/// Runs every check, and hands each outcome to `report`. The app of `settings` is ignored. Returns whether none
/// failed.
pub fn run(choice: Choice, settings: &Settings, report: &mut dyn FnMut(&Outcome)) -> Result<bool, Fault> {
    let began = Instant::now();
    let mut trial = Trial { driver: open_settings_app(choice, settings)? };
    let mut all_held = true;
    let mut conclude = |name, began: Instant, ended: Ended| {
        let (verdict, detail) = match ended {
            Ok(seen) => (Verdict::Passed, seen),
            Err(Stop::Skip(why)) => (Verdict::Skipped, why),
            Err(Stop::Fail(why)) => (Verdict::Failed, why),
        };
        all_held &= verdict != Verdict::Failed;
        report(&Outcome { name, verdict, detail, took: began.elapsed() });
    };
    let info = trial.driver.info();
    conclude("open", began, Ok(format!("{}, {}, through {}", info.model, info.system, info.mode)));
    for (name, check) in checks::ALL {
        let began = Instant::now();
        let ended = check(&mut trial);
        if matches!(ended, Err(Stop::Fail(_))) {
            // If that fails too, the next check says so.
            let _ = trial.driver.recover(REACTION_WITHIN, &|| false);
        }
        conclude(name, began, ended);
    }
    let began = Instant::now();
    let left = trial.driver.close();
    conclude(
        "close",
        began,
        if left.is_empty() { Ok(String::new()) } else { Err(Stop::Fail(left.join("; "))) },
    );
    Ok(all_held)
}

fn open_settings_app(choice: Choice, settings: &Settings) -> Result<Box<dyn Driver>, Fault> {
    let open = |package: &str| {
        let app = Some(AppSource::Installed(package.to_owned()));
        let harmless = Settings { app, grant_perm: false, keep_env: false, ..settings.clone() };
        choice.clone().open(&harmless, &|_| {}, &|| false)
    };
    match choice.system() {
        System::Android => open("com.android.settings"),
        // Huawei's system, and then OpenHarmony.
        System::HarmonyOs => {
            open("com.huawei.hmos.settings").or_else(|first| open("com.ohos.settings").or(Err(first)))
        }
    }
}

struct Trial {
    driver: Box<dyn Driver>,
}

enum Stop {
    Skip(String),
    Fail(String),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Unsupported(why) => Self::Skip(why),
            Fault::Lacking(need) => Self::Skip(need.to_string()),
            Fault::Lost(why) | Fault::Fatal(why) => Self::Fail(why),
        }
    }
}

/// `Ok` holds what was seen.
type Ended = Result<String, Stop>;

impl Trial {
    /// The first screen that is as `wanted` and stands still, if one comes.
    fn watch(&mut self, wanted: impl Fn(&Screen) -> bool) -> Result<Option<Screen>, Stop> {
        let began = self.driver.now();
        let (mut last, mut dumps) = (self.driver.dump()?, 1);
        loop {
            self.driver.wait(DUMP_EVERY)?;
            let screen = self.driver.dump()?;
            dumps += 1;
            let is_late = dumps >= 4 && self.driver.now() - began >= REACTION_WITHIN;
            if wanted(&screen) && (is_late || screen.content().eq(last.content())) {
                return Ok(Some(screen));
            } else if is_late {
                return Ok(None);
            }
            last = screen;
        }
    }

    fn expect(&mut self, what: &str, wanted: impl Fn(&Screen) -> bool) -> Result<Screen, Stop> {
        if let Some(screen) = self.watch(wanted)? {
            return Ok(screen);
        }
        let windows = describe_windows(&self.driver.dump()?);
        Err(Stop::Fail(format!("expected {what}; the windows are {windows}")))
    }

    fn after(&mut self, input: Input, what: &str, wanted: impl Fn(&Screen) -> bool) -> Result<Screen, Stop> {
        self.driver.send(&input)?;
        self.expect(what, wanted)
    }

    /// The first page of Settings, fresh.
    fn first_page(&mut self) -> Result<Screen, Stop> {
        self.driver.stop()?;
        self.driver.launch()?;
        self.expect("Settings in front", |screen| screen.shows_app() && labels(screen).len() > 1)
    }
}

/// Texts with no digit: the time and the battery's charge change by themselves.
fn labels(screen: &Screen) -> Vec<&str> {
    let texts = screen.content().map(|widget| widget.text.as_str());
    texts.filter(|text| !text.is_empty() && !text.contains(|c: char| c.is_ascii_digit())).collect()
}

fn describe_windows(screen: &Screen) -> String {
    let describe =
        |kind: WindowKind, top: usize, bounds| format!("{kind:?} {} {bounds}", screen.node(top).package());
    let windows =
        screen.windows().iter().map(|window| describe(window.kind, window.nodes.start, window.bounds));
    windows.collect::<Vec<_>>().join(", ")
}

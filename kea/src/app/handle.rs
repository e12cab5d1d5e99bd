use std::fmt::{Debug, Display};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::circumstances::CallSite;
use super::{Expectation, Halt, Locator, Record, Refutation, Session};
use crate::device::{Capability, ShellOutput};
use crate::draw::{Choice, Domain, Draws, Generator};
use crate::probe::Probe;
use crate::screen::start::focused;
use crate::screen::{Action, Key, Node, Orientation, Screen, Selector, Share, Swipe};

const SHELL_DEADLINE: Duration = Duration::from_secs(60);
const LONGEST_PICK_LABEL: usize = 200;

/// The app under test, as properties and initializers hold it.
///
/// No method returns an error. A lost device, a missing target or a crash stops the check by unwinding.
#[derive(Clone)]
pub struct App(Arc<Mutex<Session>>);

impl App {
    /// The screen, once it has settled.
    #[track_caller]
    pub fn screen(&self) -> Screen {
        self.with(Session::read)
    }

    /// A locator for the first widget that matches. Nothing is looked up until it is used.
    pub fn find(&self, selector: impl Into<Selector>) -> Locator {
        Locator::new(self.clone(), selector.into())
    }

    /// Starts a claim about the widgets that match, which is retried until `wait_timeout`.
    pub fn expect(&self, selector: impl Into<Selector>) -> Expectation {
        Expectation::new(self.clone(), selector.into())
    }

    /// Presses a key.
    #[track_caller]
    pub fn press(&self, key: Key) {
        self.act(Action::Press { key });
    }

    /// Turns the display. A reset turns it back. If it does not turn, the check is no pass.
    #[track_caller]
    pub fn rotate(&self, to: Orientation) {
        self.act(Action::Rotate { to });
        self.with(|session| session.confirm_turn(to));
    }

    /// Types into the focused field, at its cursor.
    #[track_caller]
    pub fn type_text(&self, text: impl AsRef<str>) {
        self.act(Action::TypeText { text: text.as_ref().to_owned() });
    }

    /// Replaces the text of the focused field. An empty text clears it.
    #[track_caller]
    pub fn replace_text(&self, text: impl AsRef<str>) {
        self.find(focused(true).editable(true)).set_text(text);
    }

    /// Taps a point, given as fractions of the screen's width and height.
    #[track_caller]
    pub fn click_at(&self, at: (f64, f64)) {
        self.act(Action::ClickAt { at: Share::pair(at) });
    }

    /// Swipes across the screen, in a [`Direction`](crate::Direction) or as a [`Swipe`] says.
    #[track_caller]
    pub fn swipe(&self, swipe: impl Into<Swipe>) {
        self.act(Action::swipe(None, swipe.into()));
    }

    /// Swipes between two points, given as fractions of the screen's width and height. Equal points make a hold.
    #[track_caller]
    pub fn swipe_between(&self, from: (f64, f64), to: (f64, f64), lasting: Duration) {
        self.act(Action::swipe_between(from, to, lasting));
    }

    /// Drags between two points, given as fractions of the screen's width and height.
    #[track_caller]
    pub fn drag(&self, from: (f64, f64), to: (f64, f64)) {
        self.act(Action::drag(from, to));
    }

    /// Pulls the notification shade down. Selectors then see what is in it.
    #[track_caller]
    pub fn open_notifications(&self) {
        self.act(Action::OpenNotifications);
    }

    /// Goes to the home screen and back to the app.
    #[track_caller]
    pub fn background(&self) {
        self.act(Action::Background);
    }

    /// Goes to the home screen, kills the app's process as Android does when memory is short, and goes back to the
    /// app, which must rebuild its screen from its saved state. HarmonyOS cannot do this.
    #[track_caller]
    pub fn kill_in_background(&self) {
        self.act(Action::KillInBackground);
    }

    /// Brings the app to the front, after [`Key::Home`] for example.
    #[track_caller]
    pub fn resume(&self) {
        self.act(Action::Resume);
    }

    /// Stops the app and starts it again, with its data.
    #[track_caller]
    pub fn restart(&self) {
        self.act(Action::Restart);
    }

    /// The latest toast since this check began or last asked. Waits up to `wait_timeout` for one.
    #[track_caller]
    pub fn toast(&self) -> Option<String> {
        self.with(Session::toast)
    }

    /// The whole name of the activity or ability in front, if the device tells it.
    #[track_caller]
    pub fn activity(&self) -> Option<String> {
        self.with(|session| {
            session.read()?;
            Ok(session.driver.activity()?)
        })
    }

    /// Fails the property unless this activity or ability is in front within `wait_timeout`. The name may be whole,
    /// or its last part, such as `EditorActivity`.
    #[track_caller]
    pub fn expect_activity(&self, name: impl AsRef<str>) {
        let (name, began) = (name.as_ref().trim_start_matches('.'), self.lock().now());
        loop {
            let found = self.activity().unwrap_or_default();
            if found.strip_suffix(name).is_some_and(|package| package.is_empty() || package.ends_with('.')) {
                return;
            }
            let left =
                self.with(|session| Ok(session.timing.wait_timeout.saturating_sub(session.since(began))));
            assert!(!left.is_zero(), "expected {name} to be in front, but it is {found}");
            self.with(|session| session.look_again(left));
        }
    }

    /// The settled screen as a JPEG or a PNG. Secrets in it are not masked.
    #[track_caller]
    pub fn screenshot(&self) -> Vec<u8> {
        self.with(|session| {
            session.read()?;
            Ok(session.driver.screenshot()?.bytes)
        })
    }

    /// Lets time pass on the device's clock, which on `jvm` does not follow the host's. Actions and expectations wait
    /// by themselves, so this is only for what shows nothing, such as a timer.
    #[track_caller]
    pub fn sleep(&self, time: Duration) {
        self.with(|session| session.let_pass(time));
    }

    /// A value from a range or another [`Generator`]. It is recorded, so a failure replays and shrinks.
    ///
    /// An empty range discards the check.
    #[track_caller]
    pub fn draw<G: Generator>(&self, generator: G) -> G::Value {
        let place = std::panic::Location::caller();
        let mut choose = |domain| self.choose_at(domain, place);
        generator.generate(&mut Draws::new(&mut choose)).unwrap_or_else(|| Halt::Discarded.unwind())
    }

    /// One of `items`: widgets, locators, a model's entries. It is recorded like a draw.
    ///
    /// No items discards the check.
    #[track_caller]
    pub fn pick<T: Debug>(&self, items: impl IntoIterator<Item = T>) -> T {
        let mut items: Vec<T> = items.into_iter().collect();
        let labels = items.iter().map(|item| format!("{item:?}").chars().take(LONGEST_PICK_LABEL).collect());
        match self.choose_at(Domain::Pick(labels.collect()), std::panic::Location::caller()) {
            Choice::Pick { pick, .. } => items.swap_remove(pick),
            _ => Halt::Discarded.unwind(),
        }
    }

    /// Discards this check unless `condition` holds. A discarded check is not a pass.
    #[track_caller]
    pub fn assume(&self, condition: bool) {
        self.with(|_| if condition { Ok(()) } else { Err(Halt::Discarded) });
    }

    /// Adds a line to this step in the report.
    #[track_caller]
    pub fn note(&self, text: impl Display) {
        let text = text.to_string();
        self.with(|session| {
            session.record(Record::Noted(text));
            Ok(())
        });
    }

    /// Runs a command in the device's shell, for up to a minute. Quote values with [`quote`](crate::probe::quote).
    #[track_caller]
    pub fn shell(&self, command: impl AsRef<str>) -> ShellOutput {
        let command = command.as_ref();
        self.with(|session| {
            let result = session.driver.shell(command, SHELL_DEADLINE)?;
            session.record(Record::Ran(format!("shell: {command} (status {})", result.status)));
            session.disturb();
            Ok(result)
        })
    }

    /// Starts a command in the device's shell, to converse with. Dropping the probe ends it.
    #[track_caller]
    pub fn spawn(&self, command: impl AsRef<str>) -> Probe {
        let command = command.as_ref();
        self.with(|session| {
            session.record(Record::Ran(format!("spawn: {command}")));
            session.disturb();
            Ok(session.driver.spawn(command)?)
        })
    }

    pub(crate) fn new(session: Session) -> Self {
        Self(Arc::new(Mutex::new(session)))
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Session> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tells the report what fails this check, and points it at the widget, if there is one.
    pub(crate) fn blame(&self, node: Option<Node>, refutation: Refutation) {
        let records = node.map(Record::Faulted).into_iter().chain([Record::Refuted(refutation)]);
        records.for_each(|record| self.lock().record(record));
    }

    /// Has the last call count as made at this file and line.
    pub(crate) fn called_from(&self, file: &'static str, line: u32) {
        self.lock().circumstances.call_site = Some(CallSite { file, line });
    }

    /// Runs `operation` for user code, which a halt unwinds through.
    #[track_caller]
    pub(crate) fn with<T>(&self, operation: impl FnOnce(&mut Session) -> Result<T, Halt>) -> T {
        let result = {
            let mut session = self.lock();
            let caller = std::panic::Location::caller();
            session.circumstances.call_site = Some(CallSite { file: caller.file(), line: caller.line() });
            session.may_go_on().and_then(|()| operation(&mut session))
        };
        result.unwrap_or_else(|halt| halt.unwind())
    }

    #[track_caller]
    pub(crate) fn act(&self, action: Action) {
        self.with(|session| session.act(&action, session.timing.wait_timeout));
    }

    fn choose_at(&self, mut domain: Domain, place: &'static std::panic::Location) -> Choice {
        self.with(|session| {
            session.circumstances.call_site = Some(CallSite { file: place.file(), line: place.line() });
            if let Domain::Awkward { ascii_only } = &mut domain {
                *ascii_only = !session.driver.info().can(Capability::UnicodeText);
            }
            let circumstances = &mut session.circumstances;
            match session.source.next_fits(&domain) {
                Some(fits) => circumstances.has_misfit_draw |= !fits,
                None => {
                    circumstances.first_new_draw = circumstances.first_new_draw.or(circumstances.call_site)
                }
            }
            let choice = session.source.draw(domain).ok_or(Halt::Discarded)?;
            session.record(Record::Drew(choice.to_string()));
            Ok(choice)
        })
    }
}

use super::session::describe_missing;
use super::{App, Pace};
use crate::screen::{Action, Screen, Selector};

/// A claim about the screen, from [`App::expect`]. It fails the property unless it holds within `wait_timeout`.
#[must_use = "an expectation checks nothing until one of its methods is called"]
pub struct Expectation {
    app: App,
    selector: Selector,
}

impl Expectation {
    pub(super) fn new(app: App, selector: Selector) -> Self {
        Self { app, selector }
    }

    /// Some widget matches.
    #[track_caller]
    pub fn to_exist(&self) {
        if let Some(screen) = self.refuted(|screen| screen.has(&self.selector)) {
            self.fail(&screen, "to exist", describe_missing(&self.selector, &screen));
        }
    }

    /// No widget matches.
    #[track_caller]
    pub fn to_be_gone(&self) {
        if let Some(screen) = self.refuted_once_loaded(|screen| !screen.has(&self.selector)) {
            self.fail(&screen, "to be gone", "it is still there".to_owned());
        }
    }

    /// The first match has exactly this text.
    #[track_caller]
    pub fn to_have_text(&self, expected: impl AsRef<str>) {
        let expected = expected.as_ref();
        let holds = |screen: &Screen| screen.find(&self.selector).is_some_and(|node| node.has_text(expected));
        let Some(screen) = self.refuted(holds) else { return };
        let found = match screen.find(&self.selector) {
            Some(node) if expected.is_empty() && node.is_editable() && self.shows_only_its_hint() => return,
            Some(node) => format!("it has {:?}", node.text()),
            None => describe_missing(&self.selector, &screen),
        };
        self.fail(&screen, &format!("to have the text {expected:?}"), found);
    }

    /// Exactly this many widgets match.
    #[track_caller]
    pub fn to_have_count(&self, expected: usize) {
        if let Some(screen) = self.refuted_once_loaded(|screen| screen.count(&self.selector) == expected) {
            let found = format!("it matches {}", screen.count(&self.selector));
            let noun = if expected == 1 { "widget" } else { "widgets" };
            self.fail(&screen, &format!("to match {expected} {noun}"), found);
        }
    }

    /// The first match is checked, or is not.
    #[track_caller]
    pub fn to_be_checked(&self, expected: bool) {
        let holds =
            |screen: &Screen| screen.find(&self.selector).is_some_and(|node| node.is_checked() == expected);
        let Some(screen) = self.refuted(holds) else { return };
        let found = if screen.has(&self.selector) {
            "it is not".to_owned()
        } else {
            describe_missing(&self.selector, &screen)
        };
        self.fail(&screen, if expected { "to be checked" } else { "to be unchecked" }, found);
    }

    /// The last screen, if the claim never held.
    #[track_caller]
    fn refuted(&self, holds: impl Fn(&Screen) -> bool) -> Option<Screen> {
        self.app.with(|session| {
            session.uncover(|screen| !screen.has(&self.selector))?;
            session.settle(Pace::Still)?;
            let (held, screen) =
                session.wait_for(session.timing.wait_timeout, |screen| holds(screen).then_some(()))?;
            Ok(held.is_none().then_some(screen))
        })
    }

    /// The same for a claim that a half-loaded page would satisfy.
    #[track_caller]
    fn refuted_once_loaded(&self, holds: impl Fn(&Screen) -> bool) -> Option<Screen> {
        self.app.with(|session| {
            session.uncover(|_| true)?;
            let mut screen = session.loaded()?;
            let began = session.now();
            while !holds(&screen) {
                let left = session.timing.wait_timeout.saturating_sub(session.since(began));
                let (held, last) = session.wait_for(left, |screen| holds(screen).then_some(()))?;
                if held.is_none() {
                    return Ok(Some(last));
                }
                screen = session.loaded()?;
                if left.is_zero() {
                    break;
                }
            }
            Ok((!holds(&screen)).then_some(screen))
        })
    }

    /// Where the dump cannot tell a hint from a text, clearing the field can: only a hint stays.
    fn shows_only_its_hint(&self) -> bool {
        if !self.app.with(|session| Ok(session.driver.info().hints_look_like_text)) {
            return false;
        }
        let field = self.app.find(&self.selector);
        let shown = field.node();
        self.app.act(Action::SetText { target: self.selector.clone(), text: String::new() });
        let is_hint = field.node().hint() == shown.text();
        if !is_hint {
            // The failure's picture, and whatever follows, should have the field as the app left it.
            self.app.act(Action::SetText { target: self.selector.clone(), text: shown.text().to_owned() });
        }
        is_hint
    }

    #[track_caller]
    fn fail(&self, screen: &Screen, claim: &str, found: String) -> ! {
        if let Some(node) = screen.find(&self.selector) {
            self.app.blame(node);
        }
        let found = found.replacen(&format!("{} is not", self.selector), "it is not", 1);
        panic!("expected {} {claim}, but {found}", self.selector);
    }
}

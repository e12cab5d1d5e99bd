use std::time::Duration;

use super::session::describe_missing;
use super::{App, Pace, Refutation, Session, Wanted};
use crate::screen::start::text_matches;
use crate::screen::{Action, Node, Screen, Selector};

/// A claim about the screen, from [`App::expect`]. It fails the property unless it holds within `wait_timeout`.
#[must_use = "an expectation checks nothing until one of its methods is called"]
pub struct Expectation {
    app: App,
    selector: Selector,
    is_negated: bool,
    /// `None` is `wait_timeout`.
    timeout: Option<Duration>,
}

impl Expectation {
    pub(super) fn new(app: App, selector: Selector) -> Self {
        Self { app, selector, is_negated: false, timeout: None }
    }

    /// The opposite claim. One about the first match still needs a match.
    #[allow(clippy::should_implement_trait, reason = "`.not()` must work with no import")]
    pub fn not(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }

    /// Gives it this long to hold, in place of `wait_timeout`.
    pub fn within(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Some widget matches.
    #[track_caller]
    pub fn to_exist(&self) {
        self.presence(!self.is_negated);
    }

    /// No widget matches.
    #[track_caller]
    pub fn to_be_gone(&self) {
        self.presence(self.is_negated);
    }

    /// The first match has exactly this text.
    #[track_caller]
    pub fn to_have_text(&self, expected: impl AsRef<str>) {
        let expected = expected.as_ref();
        let Some(screen) = self.refuted_by_first(|node| node.has_text(expected)) else { return };
        let may_be_hint =
            expected.is_empty() && screen.find(&self.selector).is_some_and(|node| node.is_editable());
        if self.is_negated || !may_be_hint || !self.shows_only_its_hint() {
            let wanted = if self.is_negated { Wanted::Change } else { Wanted::Text(expected.to_owned()) };
            self.fail_on_text(&screen, format!("to have the text {expected:?}"), wanted);
        }
    }

    /// The first match's text contains this, in the same case.
    #[track_caller]
    pub fn to_contain_text(&self, part: impl AsRef<str>) {
        let part = part.as_ref();
        if let Some(screen) =
            self.refuted_by_first(|node| node.text().contains(&*node.screen().as_dumped(part)))
        {
            self.fail_on_text(&screen, format!("to contain the text {part:?}"), Wanted::Change);
        }
    }

    /// The first match's whole text matches this regular expression. Panics if it is not one.
    #[track_caller]
    pub fn to_match_text(&self, pattern: impl AsRef<str>) {
        let test = text_matches(&pattern);
        if let Some(screen) = self.refuted_by_first(|node| node.screen().all(&test).contains(node)) {
            self.fail_on_text(
                &screen,
                format!("to match the pattern {:?}", pattern.as_ref()),
                Wanted::Change,
            );
        }
    }

    /// Exactly this many widgets match.
    #[track_caller]
    pub fn to_have_count(&self, expected: usize) {
        let holds = |screen: &Screen| (screen.count(&self.selector) == expected) != self.is_negated;
        if let Some(screen) = self.refuted_once_loaded(holds) {
            let found = screen.count(&self.selector);
            let noun = if expected == 1 { "widget" } else { "widgets" };
            let claim = self.worded(format!("to match {expected} {noun}"));
            self.fail(&screen, &claim, format!("it matches {found}"), Wanted::Count { expected, found });
        }
    }

    /// The first match is checked, or is not.
    #[track_caller]
    pub fn to_be_checked(&self, expected: bool) {
        self.flag(Node::is_checked, expected, ["to be unchecked", "to be checked"]);
    }

    /// The first match is enabled, or is not.
    #[track_caller]
    pub fn to_be_enabled(&self, expected: bool) {
        self.flag(Node::is_enabled, expected, ["to be disabled", "to be enabled"]);
    }

    /// The first match is selected, or is not.
    #[track_caller]
    pub fn to_be_selected(&self, expected: bool) {
        self.flag(Node::is_selected, expected, ["to be unselected", "to be selected"]);
    }

    /// The first match has the input focus, or has not.
    #[track_caller]
    pub fn to_be_focused(&self, expected: bool) {
        self.flag(Node::is_focused, expected, ["to be unfocused", "to be focused"]);
    }

    #[track_caller]
    fn presence(&self, is_wanted: bool) {
        if is_wanted {
            if let Some(screen) = self.refuted(|screen| screen.has(&self.selector)) {
                self.fail(&screen, "to exist", describe_missing(&self.selector, &screen), Wanted::Presence);
            }
        } else if let Some(screen) = self.refuted_once_loaded(|screen| !screen.has(&self.selector)) {
            self.fail(&screen, "to be gone", "it is still there".to_owned(), Wanted::Change);
        }
    }

    /// `claims` are the words for false and for true.
    #[track_caller]
    fn flag(&self, is_set: fn(&Node) -> bool, expected: bool, claims: [&str; 2]) {
        let Some(screen) = self.refuted_by_first(|node| is_set(node) == expected) else { return };
        let found = if screen.has(&self.selector) {
            "it is not".to_owned()
        } else {
            describe_missing(&self.selector, &screen)
        };
        self.fail(&screen, claims[usize::from(expected != self.is_negated)], found, Wanted::Change);
    }

    /// What a page lacks, it also lacks before it has loaded.
    #[track_caller]
    fn refuted_by_first(&self, holds: impl Fn(&Node) -> bool) -> Option<Screen> {
        let holds =
            |screen: &Screen| screen.find(&self.selector).is_some_and(|node| holds(&node) != self.is_negated);
        if self.is_negated { self.refuted_once_loaded(holds) } else { self.refuted(holds) }
    }

    fn timeout(&self, session: &Session) -> Duration {
        self.timeout.unwrap_or(session.timing.wait_timeout)
    }

    fn worded(&self, claim: String) -> String {
        if self.is_negated { format!("not {claim}") } else { claim }
    }

    #[track_caller]
    fn fail_on_text(&self, screen: &Screen, claim: String, wanted: Wanted) -> ! {
        let found = match screen.find(&self.selector) {
            Some(node) => format!("it has {:?}", node.text()),
            None => describe_missing(&self.selector, screen),
        };
        self.fail(screen, &self.worded(claim), found, wanted)
    }

    /// The last screen, if the claim never held.
    #[track_caller]
    fn refuted(&self, holds: impl Fn(&Screen) -> bool) -> Option<Screen> {
        self.app.with(|session| {
            session.uncover(|screen| !screen.has(&self.selector))?;
            session.settle(Pace::Still)?;
            let (held, screen) =
                session.wait_for(self.timeout(session), |screen| holds(screen).then_some(()))?;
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
                let left = self.timeout(session).saturating_sub(session.since(began));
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
    fn fail(&self, screen: &Screen, claim: &str, found: String, wanted: Wanted) -> ! {
        let found = found.replacen(&format!("{} is not", self.selector), "it is not", 1);
        let (selector, claim) = (self.selector.clone(), claim.to_owned());
        let message = format!("expected {selector} {claim}, but {found}");
        self.app.blame(screen.find(&self.selector), Refutation { selector, claim, found, wanted });
        panic!("{message}");
    }
}

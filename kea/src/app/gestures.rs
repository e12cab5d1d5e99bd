//! Turning an action on a selector into inputs at points.

use std::time::Duration;

use super::session::describe_missing;
use super::{Halt, Pace, Record, Session};
use crate::device::{Fault, Input};
use crate::screen::start::{editable, focused};
use crate::screen::{Action, Key, Node, Orientation, Point, Screen, Selector, Swipe, WindowKind, touch_time};
use crate::trace::secrets::typed_as_password;

/// Less than a dump takes on a phone.
const FRESH_FOR: Duration = Duration::from_millis(50);
const FLING: Duration = Duration::from_millis(40);
const LAUNCH_WAIT: Duration = Duration::from_secs(10);
const EMULATOR_LAUNCH_WAIT: Duration = Duration::from_secs(30);

/// Where an action is about to be done.
pub struct Aim {
    pub target: Option<Node>,
    pub screen: Screen,
    /// How long it may wait for a second widget.
    within: Duration,
}

impl Aim {
    /// For what the explorer chose on `screen`, with no further look.
    pub fn at_once(action: &Action, screen: &Screen) -> Result<Self, Halt> {
        let exposed = |selector: &Selector| {
            let node = screen.find(selector).filter(|node| node.exposed().is_some());
            node.ok_or_else(|| Halt::Missing(describe_missing(selector, screen)))
        };
        Ok(Self {
            target: action.target().map(exposed).transpose()?,
            screen: screen.clone(),
            within: Duration::ZERO,
        })
    }
}

impl Session {
    /// Does `action`, waiting up to `within` for its target. It does not wait for the result.
    pub fn act(&mut self, action: &Action, within: Duration) -> Result<(), Halt> {
        let aim = self.aim(action, within)?;
        self.act_on(action, aim)
    }

    /// Waits up to `within` for the action's target.
    pub fn aim(&mut self, action: &Action, within: Duration) -> Result<Aim, Halt> {
        let target = action.target().map(|selector| self.find_exposed(selector, within)).transpose()?;
        let screen = self.settle(Pace::Still)?;
        Ok(Aim { screen: target.as_ref().map_or(screen, |node| node.screen().clone()), target, within })
    }

    /// The settled screen, from a new dump if a screenshot, a model or the like has taken time since the last.
    pub fn fresh_screen(&mut self, pace: Pace) -> Result<Screen, Halt> {
        if self.settler.is_older_than(FRESH_FOR, self.now()) {
            self.look()?;
        }
        self.settle(pace)
    }

    pub fn act_on(&mut self, action: &Action, Aim { target, screen, within }: Aim) -> Result<(), Halt> {
        let field = || match &target {
            Some(target) => target.field(),
            None => screen.find(focused(true).editable(true)),
        };
        if let Some(text) = action.text()
            && field().is_some_and(|field| field.is_password())
        {
            typed_as_password(text);
        }
        if target
            .as_ref()
            .is_some_and(|node| node.window().kind != WindowKind::App && !node.window().kind.is_overlay())
        {
            self.whereabouts.is_away_on_purpose = true;
            self.circumstances.covered_by = None;
        }
        self.circumstances.is_target_hidden |= target.as_ref().is_some_and(Node::is_overlaid);
        let is_early = self.load_times.reading().is_some_and(|now| self.load_times.was_early(&now));
        self.circumstances.were_loaded.push(!is_early);
        let before = self.shoot(screen.clone());
        self.record(Record::Acted { action: action.clone(), target: target.clone(), before });
        let display = screen.bounds();
        let area = target.as_ref().and_then(Node::exposed).unwrap_or_else(|| screen.free_area());
        let at = target.as_ref().and_then(Node::tap_point).unwrap_or(area.center());
        match action {
            Action::Click { .. } => self.send(Input::Tap(at)),
            Action::LongClick { .. } => self.send(Input::LongPress(at)),
            Action::DoubleClick { .. } => self.double_tap(at),
            Action::Hold { ms, .. } => self.stroke(at, at, touch_time(*ms)),
            Action::ClickAt { at } => self.send(Input::Tap(display.at_shares(*at))),
            Action::SetProgress { target: selector, to } => match target {
                Some(node) => self.set_progress(node, *to),
                None => Err(Halt::Missing(describe_missing(selector, &screen))),
            },
            Action::SetText { target: selector, text } => match target {
                Some(node) => self.set_text(selector, node, at, text),
                None => Err(Halt::Missing(describe_missing(selector, &screen))),
            },
            Action::TypeText { text } => self.send(Input::TypeText { field: field(), text: text.clone() }),
            Action::Swipe { direction, .. } | Action::SwipeScreen { direction } => {
                self.swipe(area, Swipe::new(*direction))
            }
            Action::SwipeBy { swipe, .. } | Action::SwipeScreenBy { swipe } => self.swipe(area, *swipe),
            Action::SwipeBetween { from, to, ms } => {
                self.stroke(display.at_shares(*from), display.at_shares(*to), touch_time(*ms))
            }
            Action::Pinch { opens, distance, .. } => self.pinch(area, *opens, *distance),
            Action::ScrollToEdge { target: list, edge } => self.scroll_to_edge(list, *edge),
            Action::Fling { direction, .. } => self.swipe(area, Swipe::new(*direction).lasting(FLING)),
            Action::ScrollTo { target: list, wanted } => self.scroll_to(list, wanted),
            Action::DragTo { onto, .. } => {
                let to = self.find_exposed(onto, within)?.exposed().unwrap_or(area).center();
                self.send(Input::Drag { from: at, to })
            }
            Action::Drag { from, to } => {
                let [from, to] =
                    [from, to].map(|point| Action::fractions(*point)).map(|(x, y)| display.at(x, y));
                self.send(Input::Drag { from, to })
            }
            Action::Press { key } => self.send(Input::Key(*key)),
            Action::Rotate { to } => {
                self.send(Input::Rotate(*to))?;
                self.is_turned = *to != Orientation::Portrait;
                Ok(())
            }
            Action::OpenNotifications => self.send(Input::OpenNotifications),
            Action::Background => self.go_home_and_back(false),
            Action::KillInBackground => self.go_home_and_back(true),
            Action::Control(control) => self.control(control, &screen),
            Action::Optional { action } => self.act(action, within),
            Action::Resume => self.launch(),
            Action::Restart => {
                self.driver.stop()?;
                self.launch()
            }
        }
    }

    fn go_home_and_back(&mut self, kills: bool) -> Result<(), Halt> {
        let home = self.go_home()?;
        if kills {
            match self.driver.kill_in_background() {
                Ok(()) => {}
                Err(fault @ Fault::Unsupported(_)) => return self.launch().and(Err(fault.into())),
                Err(fault) => return Err(fault.into()),
            }
        }
        self.launch()?;
        match home {
            // A lock screen or a call would have kept the app from coming back.
            Some(home) if self.last_screen().is_some_and(Screen::shows_app) => {
                self.whereabouts.learn_home(&home)
            }
            Some(_) => {}
            None => self.circumstances.undone = Some("the Home key did not put the app in the background"),
        }
        Ok(())
    }

    /// Presses Home, and gives the screen that shows in place of the app. With none, the device takes no input.
    pub fn go_home(&mut self) -> Result<Option<Screen>, Halt> {
        self.send(Input::Key(Key::Home))?;
        let was_away = std::mem::replace(&mut self.whereabouts.is_away_on_purpose, true);
        let left =
            self.wait_for(self.timing.wait_timeout, |screen| (!screen.shows_app()).then(|| screen.clone()));
        self.whereabouts.is_away_on_purpose = was_away;
        Ok(left?.0)
    }

    /// An app may be locked to one orientation, and a frozen phone accepts a turn and does nothing.
    pub(super) fn confirm_turn(&mut self, to: Orientation) -> Result<(), Halt> {
        let has_turned = |screen: &Screen| (screen.orientation() == to).then_some(());
        if self.wait_for(self.timing.wait_timeout, has_turned)?.0.is_none() {
            self.circumstances.undone =
                Some("the display did not rotate; the page may be locked to one orientation");
        }
        Ok(())
    }

    /// Starts the app or brings it back, and waits for it or for its permission prompt.
    pub fn launch(&mut self) -> Result<(), Halt> {
        self.may_go_on()?;
        self.driver.launch()?;
        self.inputs_sent += 1;
        self.disturb();
        self.await_app()
    }

    pub(super) fn await_app(&mut self) -> Result<(), Halt> {
        self.whereabouts.should_be_running = true;
        let within = match (self.is_timeless(), self.driver.info().is_emulator) {
            (true, _) => self.timing.wait_timeout,
            (false, true) => EMULATOR_LAUNCH_WAIT,
            (false, false) => LAUNCH_WAIT,
        };
        let is_up = |kind| matches!(kind, WindowKind::App | WindowKind::Permission | WindowKind::Alert);
        // What shows until the app does is no cover.
        let was_away = std::mem::replace(&mut self.whereabouts.is_away_on_purpose, true);
        let shown =
            self.wait_for(within, |screen| screen.front().filter(|window| is_up(window.kind)).map(drop));
        self.whereabouts.is_away_on_purpose = was_away;
        let (_, screen) = shown?;
        if screen.shows_app() {
            self.learn_process()?;
        } else {
            // What still shows has kept the app from coming.
            if let Some(package) = self.whereabouts.cover(&screen) {
                self.circumstances.covered_by = Some(package);
            }
            // It may not have been let start.
            self.whereabouts.should_be_running = false;
        }
        Ok(())
    }

    /// Turns the display back, if a step has turned it.
    pub(super) fn turn_upright(&mut self) -> Result<(), Fault> {
        if self.is_turned {
            self.driver.send(&Input::Rotate(Orientation::Portrait))?;
            self.is_turned = false;
        }
        Ok(())
    }

    fn set_text(&mut self, selector: &Selector, node: Node, at: Point, text: &str) -> Result<(), Halt> {
        let field = node.field().unwrap_or(node);
        if field.is_slider() {
            return Err(Fault::Unsupported(format!(
                "{selector} is a slider and takes no text; use `set_progress`"
            ))
            .into());
        }
        let at = field.tap_point().unwrap_or(at);
        let may_raise_keyboard = !field.is_focused() && !field.screen().has_keyboard();
        let is_hidden = field.is_password();
        self.send(Input::SetText { field, at, text: text.to_owned() })?;
        if self.settler.is_immediate() && !text.is_empty() {
            return Ok(());
        }
        // The focus may move first, and pass for the whole reaction.
        // The keyboard comes later still, from another process, and the next tap could land on a key.
        let is_done = |screen: &Screen| {
            screen.has(editable(true).text(text)) && (screen.has_keyboard() || !may_raise_keyboard)
        };
        if is_hidden || text.is_empty() || !is_done(&self.settle(Pace::Quick)?) {
            self.settler.expect_more();
        }
        if text.is_empty() && self.driver.info().hints_look_like_text {
            let cleared = self.settle(Pace::Quiet)?.find(selector);
            if let Some(field) = cleared.filter(|field| field.is_editable() && !field.text().is_empty()) {
                self.hints.learn(&field);
                self.look()?;
            }
        }
        Ok(())
    }
}

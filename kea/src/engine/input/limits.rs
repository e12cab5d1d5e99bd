//! What kea may not do of its own accord on one screen. Offers are filtered, and steps refused, by this one rule.

use super::allow;
use super::avoid::Avoided;
use super::touch::Touch;
use crate::screen::risk::{self, Risk};
use crate::screen::{Flag, Node, Screen};
use crate::settings::Allow;

pub struct Limits {
    screen: Screen,
    pub avoided: Avoided,
    /// The kinds that are not allowed, and the widgets that are all the same.
    feared: Vec<Risk>,
    allowed: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    /// By the rule at this position.
    Avoided(usize),
    Risky {
        control: Node,
        risk: Risk,
    },
}

impl Limits {
    pub fn on(screen: &Screen, avoided: Avoided, allow: &Allow) -> Self {
        Self {
            screen: screen.clone(),
            avoided,
            feared: Risk::ALL.into_iter().filter(|risk| !allow.kinds.contains(risk)).collect(),
            allowed: allow.widgets.iter().flat_map(|selector| screen.all(selector)).collect(),
        }
    }

    pub fn are_none(&self) -> bool {
        self.feared.is_empty() && self.avoided.rules.is_empty()
    }

    /// The screen with every widget disabled that may not be tapped, for choosing one in place of another.
    pub fn open_screen(&self) -> Screen {
        if self.are_none() {
            return self.screen.clone();
        }
        let mut refusals = self.screen.nodes().map(|node| self.refusal(&[Touch::on(&node)]));
        self.screen.with_widgets(|widget| {
            if refusals.next().flatten().is_some() {
                widget.flags.set(Flag::Enabled, false);
            }
        })
    }

    /// `avoid` comes first, so that nothing allows what it names.
    pub fn refusal(&self, touches: &[Touch]) -> Option<Refusal> {
        touches.iter().find_map(|touch| match touch {
            Touch::Scroll(list) => self.avoided.rule_around(list).map(Refusal::Avoided),
            Touch::Submit(field) => {
                let judge = if field.is_editable() { risk::of_submit } else { risk::of_touch };
                self.avoided.rule_against(field).map(Refusal::Avoided).or_else(|| self.risk_of(field, judge))
            }
            Touch::Press(meant, point) => {
                let receiver = point.and_then(|point| self.screen.receiver_at(point));
                let reached =
                    || receiver.iter().chain(meant.iter().filter(|it| Some(*it) != receiver.as_ref()));
                let under_finger = || self.avoided.rule_at((*point)?, receiver.as_ref()?);
                let rule = reached().find_map(|node| self.avoided.rule_against(node)).or_else(under_finger);
                rule.map(Refusal::Avoided)
                    .or_else(|| reached().find_map(|it| self.risk_of(it, risk::of_touch)))
            }
        })
    }

    fn risk_of(&self, node: &Node, judge: fn(&Node) -> Option<Risk>) -> Option<Refusal> {
        if self.feared.is_empty() || self.allowed.iter().any(|named| allow::stands_for(named, node)) {
            return None;
        }
        let risk = judge(node).filter(|risk| self.feared.contains(risk))?;
        Some(Refusal::Risky { control: node.clone(), risk })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::sketch::sketch;
    use crate::screen::start::{id, text};
    use crate::screen::{Action, Direction, Key, Selector};
    use crate::settings::Avoid;

    const PAGE: &str = "Frame clickable [0,0][1000,2000]
        Text #heading 'Options' [0,0][1000,100]
        List #list scrollable [0,100][1000,900]
          Row #sync clickable [0,100][1000,300]
            Text 'Sync' [0,100][200,300]
            Switch #on checkable clickable [800,100][1000,300]
          Row #note clickable [0,300][1000,700]
            Text 'Milk' [0,300][200,700]
            Button #pin clickable 'Pin' [900,300][1000,700]
        Box [0,900][1000,1000]
          Text 'Sound' [0,900][200,1000]
          Switch #loud checkable clickable [800,900][1000,1000]
        Box #ads [0,1000][1000,1100]
          Button #close clickable [0,1000][100,1100]
        Text #behind [0,1100][1000,1200]
        Button #buy clickable 'Buy_now' [0,1100][1000,1200]
        Field #message editable focused [0,1300][800,1400]
        Button #send clickable 'Send' [800,1300][1000,1400]";
    const IDS: [&str; 9] = ["heading", "sync", "on", "note", "pin", "loud", "close", "behind", "buy"];

    fn refusal(action: &Action, avoided: Option<Selector>, allow: &Allow) -> Option<Refusal> {
        let screen = sketch(PAGE);
        let rules = Vec::from_iter(avoided.map(|it| Avoid { widget: Some(it), activity: None, when: None }));
        let target = action.target().and_then(|target| screen.find(target));
        let limits = Limits::on(&screen, Avoided::on(&screen, None, &rules), allow);
        limits.refusal(&Touch::all_of_action(action, target.as_ref(), &screen))
    }

    fn refused_taps(avoided: Option<Selector>, allow: &Allow) -> Vec<&'static str> {
        let is_refused =
            |name: &&str| refusal(&Action::Click { target: id(name) }, avoided.clone(), allow).is_some();
        IDS.into_iter().filter(is_refused).collect()
    }

    #[test]
    fn a_label_is_avoided_with_its_whole_row_and_a_button_alone() {
        let refused = |selector| refused_taps(Some(selector), &Allow::all());
        assert_eq!(refused(text("Sync")), ["sync", "on"]);
        assert_eq!(refused(text("Sound")), ["loud"]);
        assert_eq!(refused(id("pin")), ["pin"]);
        assert_eq!(refused(id("ads")), ["close"]);
        assert_eq!(refused(id("heading")), ["heading"]);
    }

    #[test]
    fn a_risk_is_judged_by_what_lies_under_the_finger_until_it_is_allowed() {
        let by_widget = Allow { widgets: vec![text("Buy now")], ..Allow::default() };
        let by_kind = |risk| Allow { kinds: vec![risk], ..Allow::default() };
        assert_eq!(refused_taps(None, &by_kind(Risk::Contact)), ["behind", "buy"]);
        for allow in [by_widget, by_kind(Risk::Money), Allow::all()] {
            assert_eq!(refused_taps(None, &allow), [""; 0]);
            assert_eq!(refused_taps(Some(id("buy")), &allow), ["behind", "buy"]);
        }
    }

    #[test]
    fn keys_drags_and_swipes_are_bound_too() {
        let table = [
            (Action::Press { key: Key::Search }, true),
            (Action::Press { key: Key::Enter }, true),
            (Action::Press { key: Key::Back }, false),
            (Action::SetText { target: id("message"), text: "hi".into() }, false),
            (Action::TypeText { text: "hi\n".into() }, true),
            (Action::drag((0.5, 0.57), (0.5, 0.57)), true),
            (Action::Swipe { target: id("list"), direction: Direction::Up }, false),
            (Action::Swipe { target: id("list"), direction: Direction::Left }, true),
        ];
        for (action, is_refused) in table {
            assert_eq!(
                refusal(&action, Some(text("Milk")), &Allow::default()).is_some(),
                is_refused,
                "{action}"
            );
        }
    }
}

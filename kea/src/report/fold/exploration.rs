use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::engine::event::{NewScreen, StepTaken};
use crate::report::text;
use crate::screen::Bounds;

const MOST_SCREENS: usize = 5000;
const MOST_TRANSITIONS: usize = 20_000;
const MOST_WIDGETS: usize = 50_000;

/// Where exploring has been.
#[derive(Default)]
pub struct Exploration {
    /// In the order of discovery.
    pub screens: Vec<Place>,
    /// By the positions of their two screens.
    pub transitions: BTreeMap<(usize, usize), Transition>,
    declared: BTreeSet<String>,
    positions: FxHashMap<String, usize>,
    widget_count: usize,
}

/// A screen, whatever its lists and texts hold.
pub struct Place {
    pub id: String,
    pub seconds: f64,
    pub activity: Option<String>,
    pub title: String,
    pub image: Option<String>,
    pub display: Bounds,
    pub visits: u64,
    /// Whether each was touched.
    pub widgets: BTreeMap<String, bool>,
}

pub struct Transition {
    /// The first step that took it.
    pub text: String,
    pub times: u64,
}

#[derive(Serialize)]
pub struct Activity<'a> {
    pub name: &'a str,
    pub declared: bool,
    /// When it was first reached.
    pub seconds: Option<f64>,
}

impl Place {
    pub fn untouched(&self) -> impl Iterator<Item = &str> {
        self.widgets.iter().filter(|(_, touched)| !**touched).map(|(widget, _)| widget.as_str())
    }

    /// What to call it.
    pub fn label(&self) -> &str {
        let activity = self.activity.as_deref().and_then(|name| name.rsplit('.').next());
        if self.title.is_empty() { activity.unwrap_or("Untitled") } else { &self.title }
    }
}

impl Exploration {
    pub fn position(&self, id: &str) -> Option<usize> {
        self.positions.get(id).copied()
    }

    /// Those that the app declares and those that were reached, by name.
    pub fn activities(&self) -> Vec<Activity<'_>> {
        let mut first_seen: BTreeMap<&str, Option<f64>> =
            self.declared.iter().map(|name| (name.as_str(), None)).collect();
        for screen in &self.screens {
            if let Some(name) = &screen.activity {
                let seconds = first_seen.entry(name).or_default();
                *seconds = Some(seconds.map_or(screen.seconds, |earlier| earlier.min(screen.seconds)));
            }
        }
        let describe = |(name, seconds)| Activity { name, declared: self.declared.contains(name), seconds };
        first_seen.into_iter().map(describe).collect()
    }

    pub(super) fn declare(&mut self, activities: &[String]) {
        self.declared.extend(activities.iter().cloned());
    }

    pub(super) fn add_screen(&mut self, screen: NewScreen) {
        let position = match self.position(&screen.id) {
            Some(position) => position,
            None if self.screens.len() == MOST_SCREENS => return,
            None => {
                self.positions.insert(screen.id.clone(), self.screens.len());
                self.screens.push(Place {
                    id: screen.id,
                    seconds: screen.seconds,
                    activity: screen.activity,
                    title: text::clip(&screen.title, 80),
                    image: None,
                    display: screen.display,
                    visits: 0,
                    widgets: BTreeMap::new(),
                });
                self.screens.len() - 1
            }
        };
        let place = &mut self.screens[position];
        place.seconds = place.seconds.min(screen.seconds);
        if place.image.is_none() {
            (place.image, place.display) = (screen.image, screen.display);
        }
        let known = place.widgets.len();
        for widget in screen.widgets.into_iter().take(MOST_WIDGETS - self.widget_count) {
            place.widgets.entry(widget).or_default();
        }
        self.widget_count += place.widgets.len() - known;
    }

    pub(super) fn add_step(&mut self, step: &StepTaken) {
        for (screen, widget) in &step.touched {
            if let Some(touched) =
                self.position(screen).and_then(|at| self.screens[at].widgets.get_mut(widget))
            {
                *touched = true;
            }
        }
        let [from, to] = [&step.from, &step.to].map(|id| self.position(id.as_deref()?));
        let Some(from) = from else { return };
        self.screens[from].visits += 1;
        let Some(to) = to.filter(|&to| to != from) else { return };
        if let Some(transition) = self.transitions.get_mut(&(from, to)) {
            transition.times += 1;
        } else if self.transitions.len() < MOST_TRANSITIONS {
            self.transitions.insert((from, to), Transition { text: text::clip(&step.text, 100), times: 1 });
        }
    }
}

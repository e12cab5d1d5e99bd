//! A real app as DroidBot explored it, played back as an app.

mod load;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::phone::{Rect, View};
use crate::{App, Direction, Effects, Event, Manifest, Page, SpecError, Widget};

/// A screen that a recording's graph makes reachable from its start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordedScreen {
    /// DroidBot's name for it.
    pub id: String,
    /// Whose it is: a recording also has permission prompts, and other apps that were opened.
    pub package: String,
    /// The activity that was in front, as `package/.Name`.
    pub activity: String,
    /// Whether it has been shown since the simulator started.
    pub visited: bool,
}

/// What leads out of a screen. The numbers are views' keys.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Trigger {
    Click(usize),
    LongClick(usize),
    Text(usize),
    Swipe(usize, Direction),
    Back,
    Menu,
}

struct Screen {
    id: String,
    package: String,
    activity: String,
    root: View,
    exits: Vec<(Trigger, usize)>,
    visited: AtomicBool,
}

impl Screen {
    fn is_home(&self) -> bool {
        self.package.contains("launcher")
    }
}

pub(crate) struct Graph {
    package: String,
    launcher: String,
    /// The recorded phone's screen.
    pub area: Rect,
    start: usize,
    screens: Vec<Screen>,
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} screens", self.screens.len())
    }
}

impl Graph {
    /// Nearest to the start first.
    pub fn reachable(&self) -> Vec<RecordedScreen> {
        let (mut found, mut next) = (vec![self.start], 0);
        while let Some(&at) = found.get(next) {
            for (_, to) in &self.screens[at].exits {
                if !found.contains(to) && !self.screens[*to].is_home() {
                    found.push(*to);
                }
            }
            next += 1;
        }
        let describe = |screen: &Screen| RecordedScreen {
            id: screen.id.clone(),
            package: screen.package.clone(),
            activity: screen.activity.clone(),
            visited: screen.visited.load(Ordering::Relaxed),
        };
        found.into_iter().map(|at| describe(&self.screens[at])).collect()
    }

    /// Whether a screen is one of the app's own activities, and not a dialog or another app's.
    fn is_activity(&self, at: usize) -> bool {
        let screen = &self.screens[at];
        screen.package == self.package && screen.root.bounds.height() * 4 > self.area.height() * 3
    }
}

#[derive(Clone)]
pub(crate) struct Recording {
    graph: Arc<Graph>,
    /// Where a launch leads: past the permission prompts, once they have been answered.
    entry: usize,
    /// The screens that led here, and last the one that shows.
    trail: Vec<usize>,
    /// How often each exit has been taken. An input that led to several screens takes each in turn.
    taken: BTreeMap<(usize, usize), usize>,
    typed: BTreeMap<usize, String>,
}

impl Recording {
    pub fn load(folder: &Path) -> Result<Self, SpecError> {
        let graph = load::load(folder).map_err(|cause| {
            SpecError(format!(
                "cannot play the recording in {}: {cause}. Name DroidBot's output folder, which holds utg.js and states/",
                folder.display()
            ))
        })?;
        let entry = graph.start;
        Ok(Self {
            graph: Arc::new(graph),
            entry,
            trail: vec![entry],
            taken: BTreeMap::new(),
            typed: BTreeMap::new(),
        })
    }

    fn at(&self) -> usize {
        self.trail.last().copied().unwrap_or(self.entry)
    }

    fn go(&mut self, to: usize, effects: &mut Effects) {
        let screens = &self.graph.screens;
        if screens[to].is_home() {
            return effects.finish();
        }
        if screens[self.entry].package != self.graph.package && screens[to].package == self.graph.package {
            self.entry = to;
        }
        screens[to].visited.store(true, Ordering::Relaxed);
        self.trail.truncate(self.trail.iter().position(|earlier| *earlier == to).unwrap_or(usize::MAX));
        self.trail.push(to);
        self.typed.clear();
    }

    /// Takes a recorded exit. False if there is none.
    fn follow(&mut self, trigger: Trigger, effects: &mut Effects) -> bool {
        let at = self.at();
        let exits = self.graph.screens[at].exits.iter().enumerate().filter(|(_, (exit, _))| *exit == trigger);
        let least_taken = exits.min_by_key(|(exit, _)| self.taken.get(&(at, *exit)));
        let Some((exit, &(_, to))) = least_taken else { return false };
        *self.taken.entry((at, exit)).or_default() += 1;
        self.go(to, effects);
        true
    }

    /// Where Back was not recorded, it does what it does in most apps.
    fn back(&mut self, effects: &mut Effects) {
        let (graph, at) = (&self.graph, self.at());
        let closes = |earlier: usize| {
            !graph.is_activity(at) || graph.screens[earlier].activity != graph.screens[at].activity
        };
        match self.trail.iter().copied().rfind(|earlier| graph.is_activity(*earlier) && closes(*earlier)) {
            Some(earlier) => self.go(earlier, effects),
            None => effects.finish(),
        }
    }
}

impl App for Recording {
    fn manifest(&self) -> Manifest {
        let Graph { package, launcher, .. } = &*self.graph;
        let manifest =
            Manifest::new(package, package.rsplit('.').next().unwrap_or_default()).launcher(launcher);
        Manifest { recording: Some(self.graph.clone()), ..manifest }
    }

    fn view(&self) -> Page {
        let screen = &self.graph.screens[self.at()];
        let mut root = screen.root.clone();
        root.change(&mut |view| {
            self.typed.get(&view.address.1).into_iter().for_each(|text| view.text.clone_from(text))
        });
        let own = screen.activity.strip_prefix(&format!("{}/", self.graph.package));
        let page = Page::new(own.unwrap_or(&screen.activity), Widget::column([])).portrait_only();
        Page { recorded: Some((screen.package.clone(), root)), ..page }
    }

    fn handle(&mut self, event: Event, effects: &mut Effects) {
        let trigger = match event {
            Event::Launch => {
                self.trail.clear();
                return self.go(self.entry, effects);
            }
            Event::Click { key, .. } => Trigger::Click(key),
            Event::LongClick { key, .. } => Trigger::LongClick(key),
            Event::Swipe { key, direction, .. } => Trigger::Swipe(key, direction),
            Event::Text { key, text, .. } => {
                self.typed.insert(key, text.into());
                Trigger::Text(key)
            }
            Event::Back => Trigger::Back,
            Event::Menu => Trigger::Menu,
            _ => return,
        };
        if !self.follow(trigger, effects) && trigger == Trigger::Back {
            self.back(effects);
        }
    }
}

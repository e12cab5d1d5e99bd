//! Makes any app hard to wait for: a spinner, a clock, lists that load in two stages.

use std::time::Duration;

use crate::widget::Role;
use crate::{App, Effects, Event, Manifest, Page, Widget};

const FIRST_STAGE_ROWS: usize = 2;
const SECOND_STAGE_AFTER: Duration = Duration::from_millis(400);
const SECOND_STAGE: &str = "second stage";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Habits {
    pub spinner: bool,
    pub clock: bool,
    pub two_stage: bool,
}

#[derive(Clone)]
pub(super) struct Restless<A> {
    app: A,
    habits: Habits,
    /// The activity and the name of the list on show.
    list: Option<(String, String)>,
    loads_running: usize,
}

impl<A: App> Restless<A> {
    pub fn new(app: A, habits: Habits) -> Self {
        Self { app, habits, list: None, loads_running: 0 }
    }

    fn load_if_new(&mut self, effects: &mut Effects) {
        let mut page = self.app.view();
        let list = first_list(&mut page.content).map(|list| (page.activity, list.name().to_owned()));
        if let Some((_, name)) = list.as_ref()
            && list != self.list
        {
            effects.scroll_to_start(name);
            self.loads_running += 1;
            effects.after(SECOND_STAGE_AFTER, SECOND_STAGE);
        }
        self.list = list;
    }
}

fn first_list(widget: &mut Widget) -> Option<&mut Widget> {
    if widget.role == Role::List { Some(widget) } else { widget.children.iter_mut().find_map(first_list) }
}

impl<A: App> App for Restless<A> {
    fn manifest(&self) -> Manifest {
        self.app.manifest()
    }

    fn view(&self) -> Page {
        let mut page = self.app.view();
        if let Some(list) = first_list(&mut page.content)
            && self.loads_running > 0
        {
            list.children.truncate(FIRST_STAGE_ROWS);
        }
        if self.habits.spinner || self.habits.clock {
            let status = Widget::row([])
                .child(self.habits.spinner.then(|| Widget::spinner().id("sync_progress")))
                .child(self.habits.clock.then(|| Widget::clock().id("time_now")));
            let below_toolbar = page.content.children.len().min(1);
            page.content.children.insert(below_toolbar, status);
        }
        page
    }

    fn handle(&mut self, event: Event, effects: &mut Effects) {
        match event {
            Event::Timer(SECOND_STAGE) => return self.loads_running = self.loads_running.saturating_sub(1),
            // Timers die with the process.
            Event::Launch | Event::Restore => (self.list, self.loads_running) = (None, 0),
            _ => {}
        }
        self.app.handle(event, effects);
        if self.habits.two_stage {
            self.load_if_new(effects);
        }
    }
}

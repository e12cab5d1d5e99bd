//! What the podcast player shows.

use super::{DESTINATIONS, DIRECTORY, Episode, Overlay, Podcasts, SPEEDS, Screen, show_of};
use crate::apps::parts::counted;
use crate::widget::Role;
use crate::{Page, Widget};

/// Compose reports every container and picture as a plain view.
fn composed(mut widget: Widget) -> Widget {
    widget.children = std::mem::take(&mut widget.children).into_iter().map(composed).collect();
    match widget.role {
        Role::Text | Role::Heading | Role::Caption | Role::Field | Role::Slider => widget,
        _ => widget.class("android.view.View"),
    }
}

/// A button whose label is a child of the node that takes the click. It reports the label.
fn button(label: &str) -> Widget {
    Widget::row([Widget::text(label)]).clickable().tag(label)
}

fn icon(description: impl Into<String>, tag: &str) -> Widget {
    Widget::icon(description).tag(tag)
}

fn switch(label: &str, on: bool) -> Widget {
    Widget::row([Widget::text(label).grow(), Widget::switch("", on).tag(label)])
}

fn input(label: &str, field: Widget) -> Widget {
    Widget::row([Widget::caption(label), field.tag(label)])
}

fn lazy_column(name: &str, rows: Vec<Widget>, empty: &str) -> Widget {
    if rows.is_empty() { Widget::text(empty) } else { Widget::list(rows).tag(name) }
}

fn dialog(title: &str, body: Widget, confirm: Widget) -> Widget {
    composed(Widget::column([
        Widget::heading(title),
        body,
        Widget::row([Widget::space(), button("Cancel"), confirm]),
    ]))
}

impl Podcasts {
    pub(super) fn page(&self) -> Page {
        let content =
            if self.session.overlay == Some(Overlay::Drawer) { self.drawer() } else { self.content() };
        let page = Page::new(".MainActivity", composed(Widget::column(content)));
        match self.session.overlay {
            None if self.screen() == Screen::Subscriptions => {
                page.floating(composed(icon("Add a feed", "add feed")))
            }
            None | Some(Overlay::Drawer) => page,
            Some(Overlay::ShowMenu(_)) => {
                page.popup(composed(Widget::column(["Refresh", "Visit website", "Unsubscribe"].map(button))))
            }
            Some(Overlay::Unsubscribe(_)) => page.dialog(dialog(
                "Unsubscribe?",
                Widget::text("Its episodes will be deleted."),
                button("Confirm"),
            )),
            Some(Overlay::SleepTimer) => {
                let valid = self.session.valid_minutes().is_some();
                let wrong = !valid && !self.session.minutes.is_empty();
                let body = input("Minutes", Widget::field(&self.session.minutes))
                    .child(wrong.then(|| Widget::caption("Enter 1 to 999")));
                page.dialog(dialog("Stop playing after", body, button("Start").enabled(valid)))
            }
        }
    }

    fn drawer(&self) -> Vec<Widget> {
        let entry = |(name, screen): (&str, Screen)| button(name).selected(screen == self.screen());
        let header = [Widget::heading("Podcasts").grow(), icon("Close navigation menu", "close drawer")];
        vec![Widget::toolbar(header), Widget::scroll(DESTINATIONS.map(entry)).tag("drawer")]
    }

    fn content(&self) -> Vec<Widget> {
        let bar = |title: &str| {
            let leading = match self.session.stack.len() {
                1 => icon("Open navigation menu", "open drawer"),
                _ => icon("Back", "back"),
            };
            Widget::toolbar([leading, Widget::heading(title).grow()])
        };
        match self.screen() {
            Screen::Subscriptions => {
                vec![bar("Subscriptions").child(icon("Refresh all", "refresh")), self.subscriptions()]
            }
            Screen::Queue => {
                let row = |(at, &episode): (usize, &Episode)| {
                    let title = self.title(episode);
                    self.episode_row(episode)
                        .child(icon(format!("Move {title} up"), "move up").key(at).enabled(at > 0))
                        .child(icon(format!("Remove {title} from queue"), "dequeue").key(at))
                };
                let rows = self.queue.iter().enumerate().map(row).collect();
                vec![
                    bar("Queue").child(icon("Clear queue", "clear queue")),
                    lazy_column("queue", rows, "Nothing is queued"),
                ]
            }
            Screen::Downloads => {
                let row =
                    |&episode: &Episode| self.episode_row(episode).child(icon("Delete download", "download"));
                vec![
                    bar("Downloads"),
                    lazy_column("downloads", self.downloads.iter().map(row).collect(), "No downloads"),
                ]
            }
            Screen::Discover => {
                vec![bar("Discover"), input("Filter", Widget::field(&self.session.filter)), self.directory()]
            }
            Screen::Settings => {
                let rows = [
                    switch("Oldest episodes first", self.oldest_first),
                    switch("Add downloads to the queue", self.queue_downloads),
                    switch("Download over mobile data", self.mobile_data),
                    button("Export subscriptions"),
                ];
                vec![bar("Settings"), Widget::scroll(rows).tag("settings")]
            }
            Screen::Show(show) => {
                let actions = bar(&self.shows[show].name).child(icon("Open queue", "open queue"));
                vec![
                    actions.child(icon("More", "show menu").key(show)),
                    button("Play latest").key(show),
                    self.show(show),
                ]
            }
            Screen::Player(episode) => vec![bar("Now playing"), self.player(episode)],
            Screen::AddFeed => {
                vec![
                    bar("Add a feed").child(button("Save").enabled(self.session.form.is_valid())),
                    self.feed_form(),
                ]
            }
        }
    }

    fn subscriptions(&self) -> Widget {
        let subscribed = self.shows.iter().enumerate().filter(|(_, show)| show.subscribed);
        let rows = subscribed.map(|(at, show)| {
            let words = Widget::column([
                Widget::text(&show.name),
                Widget::caption(counted(show.episodes, "episode")),
            ]);
            Widget::row([Widget::image("Cover"), words.grow()]).clickable().tag("show").key(at)
        });
        lazy_column("subscriptions", rows.collect(), "Find something to listen to in Discover")
    }

    fn directory(&self) -> Widget {
        let filter = self.session.filter.trim().to_lowercase();
        let listed = self.shows[..DIRECTORY.len()].iter().enumerate();
        let rows = listed.filter(|(_, show)| show.name.to_lowercase().contains(&filter)).map(|(at, show)| {
            let action =
                button(if show.subscribed { "Subscribed" } else { "Subscribe" }).enabled(!show.subscribed);
            Widget::row([Widget::text(&show.name).grow(), action]).key(at)
        });
        lazy_column("directory", rows.collect(), "No show has that name")
    }

    fn episode_row(&self, episode: Episode) -> Widget {
        Widget::row([Widget::text(self.title(episode)).grow()]).clickable().tag("episode").key(episode)
    }

    fn show(&self, show: usize) -> Widget {
        let row = |episode: Episode| {
            let queued = self.queue.contains(&episode);
            let download = if self.downloads.contains(&episode) { "Delete download" } else { "Download" };
            self.episode_row(episode)
                .child(icon(if queued { "Queued" } else { "Add to queue" }, "enqueue").enabled(!queued))
                .child(icon(download, "download"))
        };
        let mut rows: Vec<_> = self.episodes(show).map(row).collect();
        if !self.oldest_first {
            rows.reverse();
        }
        lazy_column("episodes", rows, "No episodes yet")
    }

    fn player(&self, episode: Episode) -> Widget {
        if !self.shows[show_of(episode)].subscribed {
            return Widget::text("This episode could not be found");
        }
        let session = &self.session;
        let controls = Widget::row([
            button(SPEEDS[session.speed]).desc("Playback speed").tag("speed"),
            icon("Back 10 seconds", "rewind"),
            icon(if session.paused { "Play" } else { "Pause" }, "pause"),
            icon("Next episode", "next"),
            icon("Sleep timer", "sleep timer"),
        ]);
        let timer = session.sleep_timer.map(|minutes| Widget::caption(format!("Stops in {minutes} min")));
        let heading = Widget::row([Widget::text(self.title(episode)).grow()]).child(timer);
        Widget::column([
            heading,
            Widget::slider(session.percent_played).desc("Position").tag("position"),
            controls,
        ])
    }

    fn feed_form(&self) -> Widget {
        let form = &self.session.form;
        let wrong = !form.address.is_empty() && !form.address_is_valid();
        Widget::scroll([
            input("Address", Widget::field(&form.address))
                .child(wrong.then(|| Widget::caption("Not an address"))),
            input("Name", Widget::field(&form.name)),
            switch("Needs a login", form.needs_login),
        ])
        .child(form.needs_login.then(|| input("Password", Widget::field(&form.password).password())))
        .tag("feed form")
    }
}

//! What the podcast player does.

use super::{
    Bug, DESTINATIONS, EPISODES_A_SHOW, Episode, FeedForm, Overlay, Podcasts, SPEEDS, Screen, Session, Show,
    show_of,
};
use crate::{Crash, Effects, Event};

const PLAYER_NOTIFICATION: usize = 1;

impl Podcasts {
    pub(super) fn react(&mut self, event: Event, effects: &mut Effects) {
        match event {
            Event::Launch => {
                self.bugs.launch();
                self.session = Session { stack: vec![Screen::Subscriptions], ..Session::default() };
            }
            Event::Text { id, text, .. } => {
                let field = match id {
                    "Address" => &mut self.session.form.address,
                    "Name" => &mut self.session.form.name,
                    "Password" => &mut self.session.form.password,
                    "Minutes" => &mut self.session.minutes,
                    _ => &mut self.session.filter,
                };
                *field = text.into();
            }
            Event::Slide { percent, .. } => self.session.percent_played = percent,
            Event::Click { id: "Minutes", .. } => {}
            Event::Click { id, key } => match self.session.overlay.take() {
                Some(overlay) => self.answer(overlay, id, effects),
                None => self.click(id, key, effects),
            },
            Event::Dismiss | Event::Back if self.session.overlay.is_some() => self.session.overlay = None,
            Event::Back => self.back(effects),
            _ => {}
        }
    }

    fn back(&mut self, effects: &mut Effects) {
        match self.session.stack[..] {
            [Screen::Subscriptions] => effects.finish(),
            [_] => self.session.stack = vec![Screen::Subscriptions],
            _ => drop(self.session.stack.pop()),
        }
    }

    fn click(&mut self, id: &str, key: usize, effects: &mut Effects) {
        match id {
            "back" => self.back(effects),
            "open drawer" => self.session.overlay = Some(Overlay::Drawer),
            "show" => self.session.stack.push(Screen::Show(key)),
            "show menu" => self.session.overlay = Some(Overlay::ShowMenu(key)),
            "open queue" => self.session.stack.push(Screen::Queue),
            "add feed" => {
                self.session.form = FeedForm::default();
                self.session.stack.push(Screen::AddFeed);
            }
            "Needs a login" => self.session.form.needs_login ^= true,
            "Save" => self.add_feed(),
            "Subscribe" => self.shows[key].subscribed = true,
            "refresh" => effects.toast("Everything is up to date"),
            "episode" => self.play(key, effects),
            "Play latest" => self.play_latest(key, effects),
            "enqueue" => self.queue.push(key),
            "dequeue" => drop(self.queue.remove(key)),
            "move up" => self.queue.swap(key, key.saturating_sub(1)),
            "clear queue" => self.queue.clear(),
            "download" if self.downloads.contains(&key) => self.downloads.retain(|episode| *episode != key),
            "download" => self.download(key),
            "speed" => self.session.speed = (self.session.speed + 1) % SPEEDS.len(),
            "pause" => self.session.paused ^= true,
            "rewind" => self.session.percent_played = self.session.percent_played.saturating_sub(1),
            "next" => self.next_episode(effects),
            "sleep timer" => {
                (self.session.overlay, self.session.minutes) = (Some(Overlay::SleepTimer), String::new())
            }
            "Oldest episodes first" => self.oldest_first ^= true,
            "Add downloads to the queue" => self.queue_downloads ^= true,
            "Download over mobile data" => self.mobile_data ^= true,
            "Export subscriptions" => effects.toast("Exported"),
            _ => {}
        }
    }

    fn answer(&mut self, overlay: Overlay, id: &str, effects: &mut Effects) {
        match (overlay, id) {
            (Overlay::Drawer, _) => {
                if let Some((_, screen)) = DESTINATIONS.iter().find(|(name, _)| *name == id) {
                    self.session.stack = vec![*screen];
                }
            }
            (Overlay::ShowMenu(_), "Refresh") => effects.toast("No new episodes"),
            (Overlay::ShowMenu(_), "Visit website") => effects.open_browser(),
            (Overlay::ShowMenu(show), _) => self.session.overlay = Some(Overlay::Unsubscribe(show)),
            (Overlay::Unsubscribe(show), "Confirm") => {
                self.shows[show].subscribed = false;
                self.downloads.retain(|episode| show_of(*episode) != show);
                if !self.bugs.has(Bug::OrphanInQueue) {
                    self.queue.retain(|episode| show_of(*episode) != show);
                }
                self.session.stack = vec![Screen::Subscriptions];
            }
            (Overlay::SleepTimer, "Start") => self.session.sleep_timer = self.session.valid_minutes(),
            _ => {}
        }
    }

    fn add_feed(&mut self) {
        let mut name = self.session.form.name.trim().to_owned();
        if self.bugs.has(Bug::NameEscaped) {
            name = name.replace('&', "&amp;").replace('<', "&lt;").replace('\'', "&#39;");
        }
        self.shows.push(Show { name, subscribed: true, episodes: 0 });
        self.session.stack = vec![Screen::Subscriptions, Screen::Show(self.shows.len() - 1)];
    }

    fn download(&mut self, episode: Episode) {
        self.downloads.push(episode);
        if self.queue_downloads && (self.bugs.has(Bug::QueuedTwice) || !self.queue.contains(&episode)) {
            self.queue.push(episode);
        }
    }

    fn play(&mut self, episode: Episode, effects: &mut Effects) {
        (self.session.paused, self.session.percent_played) = (false, 0);
        self.session.stack.push(Screen::Player(episode));
        effects.notify(PLAYER_NOTIFICATION, self.title(episode), "Playing");
    }

    fn play_latest(&mut self, show: usize, effects: &mut Effects) {
        match self.episodes(show).last() {
            Some(episode) => self.play(episode, effects),
            None if self.bugs.has(Bug::EmptyFeedCrash) => effects.crash(
                Crash::java("java.lang.IndexOutOfBoundsException", "Index 0 out of bounds for length 0")
                    .at("org.example.podcasts.show.ShowViewModel.playLatest(ShowViewModel.kt:66)"),
            ),
            None => effects.toast("Nothing to play yet"),
        }
    }

    fn next_episode(&mut self, effects: &mut Effects) {
        let Screen::Player(episode) = self.screen() else { return };
        self.session.stack.pop();
        self.play(self.episodes(show_of(episode)).start + (episode + 1) % EPISODES_A_SHOW, effects);
        if self.bugs.has(Bug::SpeedResets) {
            self.session.speed = 0;
        }
        if self.bugs.has(Bug::TimerLost) {
            self.session.sleep_timer = None;
        }
    }
}

//! A podcast player as Jetpack Compose shows one: a single activity, a drawer, and no ids.

mod events;
mod pages;

use super::bugs::{Bugs, planted};
use crate::{App, Effects, Event, Manifest, Page};

planted! {
    /// A feed's name is escaped for HTML, and shown so.
    NameEscaped = "name-escaped",
    /// Play latest takes the first episode of a feed that has none.
    EmptyFeedCrash = "empty-feed-crash",
    /// Each episode gets a new player, at the default speed.
    SpeedResets = "speed-resets",
    /// The sleep timer belongs to the episode, and ends with it.
    TimerLost = "timer-lost",
    /// Unsubscribing deletes the episodes but not their places in the queue.
    OrphanInQueue = "orphan-in-queue",
    /// A download is queued without a look at what is there.
    QueuedTwice = "queued-twice",
}

const DIRECTORY: [&str; 6] =
    ["Deep Field", "Slow Kitchen", "Night Trains", "Borrowed Words", "Tide Tables", "Small Claims"];
const SUBSCRIBED_AT_FIRST: usize = 2;
const EPISODES_A_SHOW: usize = 5;
const SPEEDS: [&str; 4] = ["1.0×", "1.25×", "1.5×", "2.0×"];
const DESTINATIONS: [(&str, Screen); 5] = [
    ("Subscriptions", Screen::Subscriptions),
    ("Queue", Screen::Queue),
    ("Downloads", Screen::Downloads),
    ("Discover", Screen::Discover),
    ("Settings", Screen::Settings),
];

/// A show's position times [`EPISODES_A_SHOW`], plus the episode's own.
type Episode = usize;

fn show_of(episode: Episode) -> usize {
    episode / EPISODES_A_SHOW
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Screen {
    Subscriptions,
    Queue,
    Downloads,
    Discover,
    Settings,
    Show(usize),
    Player(Episode),
    AddFeed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Overlay {
    Drawer,
    ShowMenu(usize),
    Unsubscribe(usize),
    SleepTimer,
}

#[derive(Clone)]
struct Show {
    name: String,
    subscribed: bool,
    /// A feed that was added by its address has none until it is fetched, and it never is.
    episodes: usize,
}

#[derive(Clone, Default)]
struct FeedForm {
    address: String,
    name: String,
    needs_login: bool,
    password: String,
}

impl FeedForm {
    fn address_is_valid(&self) -> bool {
        let address = self.address.trim();
        !address.contains(char::is_whitespace)
            && address.split('.').filter(|part| !part.is_empty()).count() > 1
    }

    fn is_valid(&self) -> bool {
        self.address_is_valid()
            && !self.name.trim().is_empty()
            && !(self.needs_login && self.password.is_empty())
    }
}

/// What is lost with the process.
#[derive(Clone, Default)]
struct Session {
    stack: Vec<Screen>,
    overlay: Option<Overlay>,
    form: FeedForm,
    filter: String,
    minutes: String,
    sleep_timer: Option<u32>,
    speed: usize,
    paused: bool,
    percent_played: u8,
}

impl Session {
    fn valid_minutes(&self) -> Option<u32> {
        self.minutes.trim().parse().ok().filter(|minutes| (1..=999).contains(minutes))
    }
}

#[derive(Clone, Default)]
pub(super) struct Podcasts {
    bugs: Bugs<Bug>,
    shows: Vec<Show>,
    queue: Vec<Episode>,
    downloads: Vec<Episode>,
    queue_downloads: bool,
    oldest_first: bool,
    mobile_data: bool,
    session: Session,
}

impl Podcasts {
    pub fn new(bugs: Bugs<Bug>) -> Self {
        let show = |(at, name): (usize, &str)| Show {
            name: name.into(),
            subscribed: at < SUBSCRIBED_AT_FIRST,
            episodes: EPISODES_A_SHOW,
        };
        Self { bugs, shows: DIRECTORY.into_iter().enumerate().map(show).collect(), ..Self::default() }
    }

    fn screen(&self) -> Screen {
        self.session.stack.last().copied().unwrap_or(Screen::Subscriptions)
    }

    fn title(&self, episode: Episode) -> String {
        format!("{} #{}", self.shows[show_of(episode)].name, episode % EPISODES_A_SHOW + 1)
    }

    /// A show's episodes, oldest first.
    fn episodes(&self, show: usize) -> std::ops::Range<Episode> {
        let first = show * EPISODES_A_SHOW;
        first..first + self.shows[show].episodes
    }
}

impl App for Podcasts {
    fn manifest(&self) -> Manifest {
        Manifest::new("org.example.podcasts", "Podcasts").colour(0x6750A4)
    }

    fn view(&self) -> Page {
        self.page()
    }

    fn handle(&mut self, event: Event, effects: &mut Effects) {
        self.react(event, effects);
    }
}

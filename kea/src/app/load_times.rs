//! How long each page takes to finish loading. A page may look complete and still be waiting for its rows.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::look::{Look, Restless, has_only_lost_widgets, has_spinner};
use crate::screen::Screen;
use crate::screen::place::{Place, exact_hash};

/// Shorter than any snackbar stays.
const BRIEF_LOOK: Duration = Duration::from_millis(1200);
const LONG_LOOK: Duration = Duration::from_millis(2500);
const PATIENT_LOOK: Duration = Duration::from_millis(3500);
/// Digits that change again within this time are a clock.
const CLOCK_TICK: Duration = Duration::from_millis(1200);
/// A change is timed by the last dump before it.
const MARGIN: Duration = Duration::from_millis(150);
/// A page that goes on changing is an animation.
const MOST_STAGES: u32 = 3;
const MOST_PAGES: usize = 16_384;

/// How long a page is watched beyond the time that it is known to take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watch {
    /// For invariants: briefly, on the first visit and now and then after.
    Brief,
    /// For absence, counts and reads: long, on the first two visits and now and then after.
    Long,
    /// For what seems wrong: long, every time.
    Patient,
}

/// A page loads when it opens, and again when it is typed in or touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Cause {
    Opening,
    Typing,
    Touching,
}

type Page = (Place, Cause);

/// A screen that was believed, and how long its page had been showing.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    page: Page,
    waited: Duration,
}

#[derive(Default)]
struct Learned {
    load_time: Duration,
    brief_visits: u32,
    long_visits: u32,
    /// It shows something that goes by itself, such as a snackbar, which a long look would outlast.
    has_passing_notice: bool,
}

/// One page since it opened, or since it first answered the last input.
struct Visit {
    page: Option<Page>,
    since: Instant,
    /// The look that it is due, on top of its load time.
    due: Duration,
    watches: Vec<Watch>,
    read_after: Option<Duration>,
}

impl Visit {
    fn new(page: Option<Page>, since: Instant) -> Self {
        Self { page, since, due: Duration::ZERO, watches: Vec::new(), read_after: None }
    }
}

enum Digits {
    Unchanged,
    /// A late count, unless they change again.
    ChangedOnce(Reading, Instant),
    Ticking,
}

struct Latest {
    screen: Screen,
    look: Look,
    exact: u64,
}

/// Follows inputs and dumps. It touches no device and reads no clock.
pub struct LoadTimes {
    records: FxHashMap<Page, Learned>,
    longest_wait: Duration,
    /// Whether pages are watched that have given no cause for it.
    samples: bool,
    latest: Option<Latest>,
    seen_at: Instant,
    changed_at: Instant,
    disturbed_at: Instant,
    /// The page that the last input was sent to.
    addressed: Option<Page>,
    has_reacted: bool,
    stages: u32,
    digits: Digits,
    visit: Visit,
    is_lingering: bool,
    has_outwaited_notice: bool,
}

impl LoadTimes {
    pub fn new(longest_wait: Duration, samples: bool, now: Instant) -> Self {
        Self {
            records: FxHashMap::default(),
            longest_wait,
            samples,
            latest: None,
            seen_at: now,
            changed_at: now,
            disturbed_at: now,
            addressed: None,
            has_reacted: false,
            stages: 0,
            digits: Digits::Unchanged,
            visit: Visit::new(None, now),
            is_lingering: false,
            has_outwaited_notice: false,
        }
    }

    pub fn sent(&mut self, now: Instant, is_typing: bool) {
        let cause = if is_typing { Cause::Typing } else { Cause::Touching };
        self.addressed = self.visit.page.map(|(place, _)| (place, cause));
        self.begin(now);
    }

    /// Whatever shows next has been opened anew.
    pub fn disturbed(&mut self, now: Instant) {
        self.addressed = None;
        self.latest = None;
        self.begin(now);
    }

    fn begin(&mut self, now: Instant) {
        self.visit = Visit::new(self.addressed, now);
        self.disturbed_at = now;
        self.changed_at = now;
        self.has_reacted = false;
        self.stages = 0;
        self.digits = Digits::Unchanged;
        self.is_lingering = false;
    }

    /// `is_timed` says that a change came at `now`, and not just at some time since the previous dump.
    pub fn saw(&mut self, screen: &Screen, now: Instant, is_timed: bool) {
        let unchanged_until = if is_timed { now } else { self.seen_at };
        self.seen_at = now;
        if let Digits::ChangedOnce(change, at) = self.digits
            && unchanged_until.saturating_duration_since(at) >= CLOCK_TICK
        {
            self.learn(change);
            self.digits = Digits::Unchanged;
        }
        if self.latest.as_ref().is_some_and(|latest| latest.screen.is_same_dump(screen)) {
            return;
        }
        let (look, exact) = (Restless::default().look_of(screen), exact_hash(screen));
        let previous = self.latest.replace(Latest { screen: screen.clone(), look, exact });
        match previous {
            Some(previous) if previous.exact == exact => return,
            Some(previous) if previous.look == look => self.saw_digits_change(unchanged_until),
            Some(previous) => self.saw_change(&previous.screen, screen, unchanged_until),
            None => {}
        }
        let page = Place::of(screen).map(|place| {
            self.addressed.filter(|(addressed, _)| *addressed == place).unwrap_or((place, Cause::Opening))
        });
        if page != self.visit.page {
            self.visit = Visit::new(page, now);
        } else if !self.has_reacted && self.visit.read_after.is_none() {
            self.visit.since = now;
        }
        self.has_reacted = true;
        self.changed_at = now;
    }

    fn saw_digits_change(&mut self, unchanged_until: Instant) {
        self.digits = match (&self.digits, self.late_change(unchanged_until)) {
            (Digits::Unchanged, Some(change)) => Digits::ChangedOnce(change, self.seen_at),
            (Digits::Unchanged, None) => Digits::Unchanged,
            _ => Digits::Ticking,
        };
    }

    fn saw_change(&mut self, before: &Screen, after: &Screen, unchanged_until: Instant) {
        if !after.shows_app() {
            return;
        }
        let Some(change) = self.late_change(unchanged_until) else { return };
        if change.waited >= BRIEF_LOOK && !has_spinner(before) && has_only_lost_widgets(before, after) {
            self.has_outwaited_notice |= self.is_lingering;
            self.record(change.page).has_passing_notice = true;
            return;
        }
        self.stages += 1;
        // A spinner is waited for anyway, for just as long as it takes each time.
        let was_announced = has_spinner(before) && !has_spinner(after) && self.visit.read_after.is_none();
        if self.stages <= MOST_STAGES && !was_announced {
            self.learn(change);
        }
    }

    /// How late a change is, unless it is the first answer to an input or part of a movement.
    fn late_change(&self, unchanged_until: Instant) -> Option<Reading> {
        let waited = unchanged_until.saturating_duration_since(self.visit.since);
        let waited = match self.visit.read_after {
            Some(read_after) => waited.max(read_after + Duration::from_millis(1)),
            None if self.has_reacted && unchanged_until > self.changed_at => waited,
            None => return None,
        };
        Some(Reading { page: self.visit.page?, waited })
    }

    /// The page has been seen to change this late.
    pub fn learn(&mut self, change: Reading) {
        if change.waited <= self.longest_wait {
            let record = self.record(change.page);
            record.load_time = record.load_time.max(change.waited);
        }
    }

    /// `None` once the latest screen can be believed.
    pub fn still_to_pass(&mut self, watch: Watch) -> Option<Duration> {
        self.is_lingering = false;
        let page = self.visit.page?;
        if !self.visit.watches.contains(&watch) {
            self.visit.watches.push(watch);
            self.visit.due = self.visit.due.max(self.look_due(page, watch));
        }
        let Reading { waited, .. } = self.reading()?;
        let mut due = self.wait_for(page);
        if !self.record(page).has_passing_notice && self.visit.due > due {
            due = self.visit.due.min(self.longest_wait);
            self.is_lingering = due > waited;
        }
        if let (Digits::ChangedOnce(_, at), Watch::Patient) = (&self.digits, watch) {
            due = due.max(at.saturating_duration_since(self.visit.since) + CLOCK_TICK + MARGIN);
        }
        let is_overdue = self.seen_at.saturating_duration_since(self.disturbed_at) >= self.longest_wait * 2;
        (due > waited && !is_overdue).then(|| due - waited)
    }

    fn look_due(&mut self, page: Page, watch: Watch) -> Duration {
        let samples = self.samples;
        let record = self.record(page);
        let (visits, first, look) = match watch {
            Watch::Patient => return PATIENT_LOOK,
            Watch::Brief if samples && page.1 != Cause::Touching => (&mut record.brief_visits, 1, BRIEF_LOOK),
            Watch::Long if samples => (&mut record.long_visits, 2, LONG_LOOK),
            _ => return Duration::ZERO,
        };
        *visits = visits.saturating_add(1);
        // The 16th, the 64th, the 256th and so on.
        let is_sampled = *visits >= 16 && visits.is_power_of_two() && visits.ilog2().is_multiple_of(2);
        if *visits <= first || is_sampled { look } else { Duration::ZERO }
    }

    fn wait_for(&self, page: Page) -> Duration {
        match self.load_time(page) {
            Duration::ZERO => Duration::ZERO,
            time => (time.mul_f64(1.25) + MARGIN).min(self.longest_wait),
        }
    }

    fn load_time(&self, page: Page) -> Duration {
        self.records.get(&page).map_or(Duration::ZERO, |record| record.load_time)
    }

    /// Where the latest screen stands. `None` outside the app.
    pub fn reading(&self) -> Option<Reading> {
        let waited = self.seen_at.saturating_duration_since(self.visit.since);
        Some(Reading { page: self.visit.page?, waited })
    }

    /// The latest screen is being believed.
    pub fn believe(&mut self) -> Option<Reading> {
        let reading = self.reading()?;
        self.visit.read_after = Some(reading.waited);
        Some(reading)
    }

    /// Whether its page has been seen to change later than this, with no input.
    pub fn was_early(&self, reading: &Reading) -> bool {
        self.load_time(reading.page) > reading.waited
    }

    pub fn has_passing_notice(&self, reading: &Reading) -> bool {
        self.records.get(&reading.page).is_some_and(|record| record.has_passing_notice)
    }

    /// Whether a long look has outlasted a notice since the previous call. It does so once on each page.
    pub fn take_outwaited_notice(&mut self) -> bool {
        std::mem::take(&mut self.has_outwaited_notice)
    }

    fn record(&mut self, page: Page) -> &mut Learned {
        if self.records.len() >= MOST_PAGES && !self.records.contains_key(&page) {
            self.records.clear();
        }
        self.records.entry(page).or_default()
    }
}

impl Reading {
    /// The same page, `time` later.
    pub fn later(self, time: Duration) -> Self {
        Self { waited: self.waited + time, ..self }
    }
}

//! What the page's scripts are given. `web/data.js` describes the same shapes.

use std::collections::{BTreeMap, VecDeque};

use serde::Serialize;

use super::{images, layout};
use crate::engine::event::View;
use crate::export::{self, Format};
use crate::report::fold::{Activity, Failure, Fold, Place, RecentStep, Route};
use crate::report::render::{json, wants_graph};
use crate::report::store::RunFolder;
use crate::report::{Summary, Verdict, account};
use crate::screen::{Action, Bounds};
use crate::trace::{Passage, Walkthrough, secrets};

#[derive(Serialize)]
pub struct Page<'a> {
    result: json::Outcome<'a>,
    headline: String,
    /// How the user starts kea, and what else `drive` needs.
    drive_command: String,
    /// One for each run, as text: JavaScript would round them.
    seeds: Vec<String>,
    failures: Vec<ShownFailure<'a>>,
    views: &'a [View],
    screens: Vec<Screen<'a>>,
    activities: Vec<Activity<'a>>,
    may_have_more_activities: bool,
    /// By the name of a test that is broken.
    blocked: BTreeMap<&'a str, Blocked<'a>>,
    legs: Vec<Leg<'a>>,
    classes: Vec<Class<'a>>,
    /// When each of the app's methods that ran first did.
    method_seconds: Vec<f32>,
    graph: Option<layout::Graph<'a>>,
    recent_steps: &'a VecDeque<RecentStep>,
    learned: &'a [String],
    images: BTreeMap<&'a str, String>,
}

#[derive(Serialize)]
struct ShownFailure<'a> {
    #[serde(flatten)]
    failure: &'a Failure,
    name: &'a str,
    occurrences: u64,
    reliability: String,
    replay_command: Option<String>,
    found_on: Option<String>,
    by_hand: ByHand<'a>,
    downloads: Vec<Download>,
}

#[derive(Serialize)]
struct ByHand<'a> {
    setup: Vec<&'a str>,
    /// Each step's line, and then those of its parts.
    steps: Vec<Vec<String>>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Download {
    title: &'static str,
    file: String,
    text: String,
}

#[derive(Serialize)]
struct Blocked<'a> {
    by_hand: ByHand<'a>,
    view: usize,
}

#[derive(Serialize)]
struct Leg<'a> {
    previous: Option<usize>,
    words: &'a str,
    rust: String,
    action: &'a Action,
}

/// With the classes that are nested in it.
#[derive(Serialize)]
struct Class<'a> {
    name: &'a str,
    methods: usize,
    covered: usize,
}

#[derive(Serialize)]
struct Screen<'a> {
    id: &'a str,
    label: &'a str,
    activity: Option<&'a str>,
    seconds: f64,
    image: Option<&'a str>,
    display: Bounds,
    visits: u64,
    widgets: usize,
    untouched: Vec<&'a str>,
    route: Option<Route>,
}

pub fn page<'a>(fold: &'a Fold, summary: &'a Summary, folder: &RunFolder) -> Page<'a> {
    let exploration = &fold.exploration;
    let mut failures = fold.distinct_failures();
    failures.sort_by_key(|(failure, _)| (failure.known.is_some(), failure.test));
    let failed_screens: Vec<_> =
        failures.iter().filter_map(|(failure, _)| exploration.position(failure.screen.as_deref()?)).collect();
    let show = |(failure, occurrences): (&'a Failure, u64)| ShownFailure {
        failure,
        name: &fold.tests[failure.test].info.name,
        occurrences,
        reliability: failure.reliability(),
        replay_command: account::replay_command(fold, failure),
        found_on: account::device_of(fold, failure),
        by_hand: by_hand(failure.by_hand(), &account::passages(failure)),
        downloads: downloads(failure),
    };
    let broken = summary.tests().iter().filter(|test| test.verdict == Verdict::Broken);
    let blocked = broken.filter_map(|test| {
        let (way, view) = fold.tests[test.position].blocked_at.as_ref()?;
        Some((&*test.name, Blocked { by_hand: by_hand(Some(way), &way.steps), view: *view }))
    });
    let legs = exploration.routes.legs.iter();
    let start = &fold.runs[0].start;
    let drive = [start.program(), "drive"].map(str::to_owned);
    Page {
        result: json::outcome(fold, summary),
        headline: summary.headline(),
        drive_command: [&drive[..], start.drive_flag.as_slice(), &start.replay_flags].concat().join(" "),
        seeds: fold.runs.iter().map(|run| run.start.seed.to_string()).collect(),
        failures: failures.into_iter().map(show).collect(),
        views: &fold.views.all,
        screens: (0..)
            .zip(&exploration.screens)
            .map(|(at, it)| screen(it, exploration.routes.to(at)))
            .collect(),
        activities: exploration.activities(),
        may_have_more_activities: fold
            .runs
            .iter()
            .flat_map(|run| &run.devices)
            .any(|it| it.may_have_more_activities),
        blocked: blocked.collect(),
        legs: legs
            .map(|it| Leg {
                previous: it.previous,
                words: &it.words,
                rust: secrets::read_from_variables(&it.action.to_rust()),
                action: &it.action,
            })
            .collect(),
        classes: classes(fold),
        method_seconds: fold.coverage.methods().into_iter().flatten().map(|it| it as f32).collect(),
        graph: wants_graph(fold).then(|| layout::graph(exploration, &failed_screens)),
        recent_steps: &fold.recent_steps,
        learned: &fold.learned,
        images: images::addresses(fold, folder),
    }
}

fn by_hand<'a>(walkthrough: Option<&'a Walkthrough>, steps: &[Passage]) -> ByHand<'a> {
    let lines = |step: &Passage| [step.words()].into_iter().chain(step.parts()).map(str::to_owned).collect();
    ByHand {
        setup: walkthrough.into_iter().flat_map(|it| &it.setup).map(|it| &*it.words).collect(),
        steps: steps.iter().map(lines).collect(),
        notes: walkthrough.map(Walkthrough::notes).unwrap_or_default(),
    }
}

fn downloads(failure: &Failure) -> Vec<Download> {
    let Some((saved, walkthrough)) = failure.saved.as_ref().zip(failure.by_hand()) else { return Vec::new() };
    let formats =
        [("Bug text", Format::Text), ("Maestro flow", Format::Maestro), ("adb script", Format::Adb)];
    let exports = formats.into_iter().filter_map(|(title, format)| {
        Some((title, format.extension(), export::render(saved, walkthrough, format).ok()?))
    });
    let all = exports.chain(saved.to_text().ok().map(|text| ("Saved failure", "json", text)));
    all.map(|(title, extension, text)| Download {
        title,
        file: format!("{}.{extension}", saved.file_stem()),
        text,
    })
    .collect()
}

fn classes(fold: &Fold) -> Vec<Class<'_>> {
    let mut classes = BTreeMap::new();
    for (class, methods) in fold.coverage.classes() {
        let name = class.class.split('$').next().unwrap_or_default();
        let outer = classes.entry(name).or_insert(Class { name, methods: 0, covered: 0 });
        outer.methods += methods.len();
        outer.covered += methods.iter().filter(|method| method.first_ran().is_some()).count();
    }
    classes.into_values().collect()
}

fn screen(place: &Place, route: Option<Route>) -> Screen<'_> {
    Screen {
        id: &place.id,
        label: &place.label,
        activity: place.activity.as_deref(),
        seconds: place.seconds,
        image: place.image.as_deref(),
        display: place.display,
        visits: place.visits,
        widgets: place.widgets.len(),
        untouched: place.untouched().collect(),
        route,
    }
}

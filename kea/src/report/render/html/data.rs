//! What the page's scripts are given. `web/data.js` describes the same shapes.

use std::collections::{BTreeMap, VecDeque};

use serde::Serialize;

use super::{images, layout};
use crate::engine::event::{StepTaken, View};
use crate::report::fold::{Activity, Failure, Fold, Place};
use crate::report::render::{json, wants_graph};
use crate::report::store::RunFolder;
use crate::report::{Summary, account};
use crate::screen::Bounds;

#[derive(Serialize)]
pub struct Page<'a> {
    result: json::Outcome<'a>,
    /// One for each run, as text: JavaScript would round them.
    seeds: Vec<String>,
    failures: Vec<ShownFailure<'a>>,
    views: &'a [View],
    screens: Vec<Screen<'a>>,
    activities: Vec<Activity<'a>>,
    graph: Option<layout::Graph<'a>>,
    recent_steps: &'a VecDeque<StepTaken>,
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
    };
    Page {
        result: json::outcome(fold, summary),
        seeds: fold.runs.iter().map(|run| run.start.seed.to_string()).collect(),
        failures: failures.into_iter().map(show).collect(),
        views: &fold.views.all,
        screens: exploration.screens.iter().map(screen).collect(),
        activities: exploration.activities(),
        graph: wants_graph(fold).then(|| layout::graph(exploration, &failed_screens)),
        recent_steps: &fold.recent_steps,
        learned: &fold.learned,
        images: images::addresses(fold, folder),
    }
}

fn screen(place: &Place) -> Screen<'_> {
    Screen {
        id: &place.id,
        label: place.label(),
        activity: place.activity.as_deref(),
        seconds: place.seconds,
        image: place.image.as_deref(),
        display: place.display,
        visits: place.visits,
        widgets: place.widgets.len(),
        untouched: place.untouched().collect(),
    }
}

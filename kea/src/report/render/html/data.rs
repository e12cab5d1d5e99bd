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
    classes: Vec<Class<'a>>,
    /// When each of the app's methods that ran first did.
    method_seconds: Vec<f32>,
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
        classes: classes(fold),
        method_seconds: fold.coverage.methods().into_iter().flatten().map(|it| it as f32).collect(),
        graph: wants_graph(fold).then(|| layout::graph(exploration, &failed_screens)),
        recent_steps: &fold.recent_steps,
        learned: &fold.learned,
        images: images::addresses(fold, folder),
    }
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

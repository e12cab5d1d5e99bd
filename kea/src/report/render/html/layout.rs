//! Places the transition graph. A screen's row is its distance from the first one.
//!
//! Almost every screen has a way back, and laying those out too would give a tangle, slowly. So only the
//! shortest way to each screen shapes the picture; the page draws the other transitions as curves over it.

use std::collections::{BTreeMap, VecDeque};

use dagre::graph::Graph as Dagre;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, Ranker};
use serde::Serialize;

use crate::report::fold::Exploration;

/// The nearest to the start are drawn, and those with a failure. The DOT file has all.
const MOST_NODES: usize = 200;
const MOST_EDGES: usize = 3000;
const NODE_WIDTH: f64 = 112.0;
const NODE_HEIGHT: f64 = 168.0;

#[derive(Serialize)]
pub struct Graph<'a> {
    node_width: f64,
    node_height: f64,
    nodes: Vec<Node>,
    edges: Vec<Edge<'a>>,
}

/// By its centre.
#[derive(Serialize)]
struct Node {
    screen: usize,
    x: f64,
    y: f64,
}

#[derive(Serialize)]
struct Edge<'a> {
    from: usize,
    to: usize,
    text: &'a str,
    times: u64,
    /// Whether it is on a shortest way from the start.
    onward: bool,
}

pub fn graph<'a>(exploration: &'a Exploration, failed_screens: &[usize]) -> Graph<'a> {
    let order = breadth_first(exploration);
    let is_drawn =
        |(rank, visit): &(usize, &Visit)| *rank < MOST_NODES || failed_screens.contains(&visit.screen);
    let drawn: BTreeMap<usize, &Visit> =
        order.iter().enumerate().filter(is_drawn).map(|(_, visit)| (visit.screen, visit)).collect();

    let mut edges: Vec<_> = (exploration.transitions.iter())
        .filter_map(|(&(from, to), transition)| {
            let onward = drawn.get(&to)?.parent == Some(drawn.get(&from)?.screen);
            Some(Edge { from, to, text: &transition.text, times: transition.times, onward })
        })
        .collect();
    edges.sort_by_key(|edge| (!edge.onward, std::cmp::Reverse(edge.times)));
    edges.truncate(MOST_EDGES);

    let mut dagre = Dagre::new();
    for screen in drawn.keys() {
        dagre.set_node(
            screen.to_string(),
            Some(NodeLabel { width: NODE_WIDTH, height: NODE_HEIGHT, ..NodeLabel::default() }),
        );
    }
    for edge in edges.iter().filter(|edge| edge.onward) {
        dagre.set_edge(edge.from.to_string(), edge.to.to_string(), Some(EdgeLabel::default()), None);
    }
    if !drawn.is_empty() {
        let options = LayoutOptions {
            nodesep: 28.0,
            ranksep: 72.0,
            ranker: Ranker::TightTree,
            ..LayoutOptions::default()
        };
        dagre::layout(&mut dagre, Some(options));
    }
    let place = |&screen: &usize| {
        let node = dagre.node(&screen.to_string())?;
        Some(Node { screen, x: node.x?, y: node.y? })
    };
    Graph {
        node_width: NODE_WIDTH,
        node_height: NODE_HEIGHT,
        nodes: drawn.keys().filter_map(place).collect(),
        edges,
    }
}

struct Visit {
    screen: usize,
    parent: Option<usize>,
}

/// A screen that no recorded transition reaches, such as the first after the initializer, begins a tree of its own.
fn breadth_first(exploration: &Exploration) -> Vec<Visit> {
    let mut seen = vec![false; exploration.screens.len()];
    let mut order = Vec::new();
    for root in 0..seen.len() {
        let mut queue = VecDeque::from([Visit { screen: root, parent: None }]);
        while let Some(visit) = queue.pop_front() {
            if std::mem::replace(&mut seen[visit.screen], true) {
                continue;
            }
            let leaving = exploration.transitions.range((visit.screen, 0)..(visit.screen + 1, 0));
            queue.extend(leaving.map(|(&(from, to), _)| Visit { screen: to, parent: Some(from) }));
            order.push(visit);
        }
    }
    order
}

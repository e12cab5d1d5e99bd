//! Scrolling a list to a widget or to an edge.

use std::time::Duration;

use super::session::describe_missing;
use super::{Halt, Pace, Session};
use crate::screen::start::scrollable;
use crate::screen::{Edge, Flag, Node, Screen, Selector, Swipe, Widget, WindowKind};

/// Slow enough that the list stops about where the finger does, and no row flies past unseen.
const SEARCHING_SWIPE: Duration = Duration::from_millis(500);
const MOST_SEARCHING_SWIPES: usize = 60;

impl Session {
    /// Waits for `wanted`. If it does not come, gives the app's lists.
    pub fn lists_that_may_hide(&mut self, wanted: &Selector, within: Duration) -> Result<Vec<Node>, Halt> {
        let is_near = |node: &Node| node.exposed().is_some() || node.is_under_keyboard();
        let (None, screen) = self.wait_for(within, |screen| screen.find(wanted).filter(is_near))? else {
            return Ok(Vec::new());
        };
        let is_open = |node: &Node| node.is_scrollable() && node.window().kind == WindowKind::App;
        Ok(screen.nodes().filter(|node| is_open(node) && node.exposed().is_some()).collect())
    }

    /// Scrolls until `wanted` is in sight.
    pub fn search_list(&mut self, list: &Node, wanted: &Selector) -> Result<(), Halt> {
        // What a list holds changes as it scrolls, so it is named by its place among those that scroll.
        let rank = list.screen().all(scrollable(true)).iter().position(|other| other == list);
        self.scroll_to(&scrollable(true).nth(rank.unwrap_or(0)), wanted)
    }

    /// Looks towards the end of the list, then towards its start.
    pub(super) fn scroll_to(&mut self, list: &Selector, wanted: &Selector) -> Result<(), Halt> {
        let mut screen = self.settle(Pace::Quiet)?;
        if !is_in_sight(wanted, &screen) {
            screen = self.read()?;
        }
        let directions = screen.find(list).map(|list| list.scroll_directions());
        for direction in directions.into_iter().flatten() {
            for _ in 0..MOST_SEARCHING_SWIPES {
                let Some(node) = screen.find(list) else { break };
                if is_in_sight(wanted, &screen) {
                    return Ok(());
                }
                let has_moved;
                (screen, has_moved) =
                    self.scroll_once(list, &node, Swipe::new(direction).lasting(SEARCHING_SWIPE))?;
                if !has_moved {
                    break;
                }
            }
        }
        if is_in_sight(wanted, &screen) {
            return Ok(());
        }
        Err(Halt::Missing(format!("after scrolling {list}, {}", describe_missing(wanted, &screen))))
    }

    pub(super) fn scroll_to_edge(&mut self, list: &Selector, edge: Edge) -> Result<(), Halt> {
        let mut screen = self.read()?;
        for _ in 0..MOST_SEARCHING_SWIPES {
            let node = screen.find(list).ok_or_else(|| Halt::Missing(describe_missing(list, &screen)))?;
            let has_moved;
            (screen, has_moved) = self.scroll_once(list, &node, Swipe::new(edge.direction()))?;
            if !has_moved {
                // A list may load more rows at its end.
                let stopped = screen.find(list).map(|list| contents(&list));
                screen = self.read()?;
                if screen.find(list).map(|list| contents(&list)) == stopped {
                    return Ok(());
                }
            }
        }
        Err(Halt::Missing(format!(
            "{list} still scrolls after {MOST_SEARCHING_SWIPES} swipes; it may be endless"
        )))
    }

    /// Gives the screen after one swipe, and whether `list`, which was `node`, has moved.
    fn scroll_once(&mut self, list: &Selector, node: &Node, swipe: Swipe) -> Result<(Screen, bool), Halt> {
        let Some(area) = node.self_or_inner(Flag::Scrollable) else {
            return Ok((node.screen().clone(), false));
        };
        self.swipe(area.exposed().unwrap_or(area.bounds()), swipe)?;
        let screen = self.settle(Pace::Still)?;
        let has_moved = screen.find(list).is_some_and(|after| contents(&after) != contents(node));
        Ok((screen, has_moved))
    }
}

fn is_in_sight(wanted: &Selector, screen: &Screen) -> bool {
    screen.find(wanted).is_some_and(|node| node.exposed().is_some())
}

fn contents(list: &Node) -> Vec<Widget> {
    list.descendants().map(|node| node.widget().clone()).collect()
}
